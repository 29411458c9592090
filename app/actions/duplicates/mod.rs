//! Finds the question that another one repeats, despite case, punctuation, typos and a dropped or moved word.
//!
//! An [`Index`] narrows a bank to the few questions that share a rare word or the answer, a
//! [`Sketch`] of their letters discards most of those, and [`compare`] judges the rest word by word.

#[cfg(test)]
mod accuracy;
mod compare;
mod english;
mod postings;
#[cfg(test)]
mod reword;
mod sketch;
#[cfg(test)]
mod tests;
mod unshared;
mod words;

use std::borrow::Cow;
use std::ops::Range;
use std::panic::resume_unwind;

use doorwright_formats::Question;
use doorwright_formats::questions::QuestionFile;

use compare::Wording;
use postings::{Keys, Postings};
use sketch::Sketch;

/// Keys are followed, rarest first, until they would lead to this many questions.
/// With `MAX_COMPARED` it bounds the work for one question, so a whole bank takes linear time.
const MAX_CANDIDATES: usize = 500;
const MAX_COMPARED: usize = 100;
const LEAST_FOR_A_THREAD: usize = 4000;

/// Told how much of how much is done. Returning `false` cancels the work.
pub type Progress<'a> = &'a dyn Fn(usize, usize) -> bool;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// The same question with the same answer.
    Duplicate,
    /// The same question with another answer.
    Conflict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Match {
    /// The place of the repeated question among those indexed.
    pub index: usize,
    pub likeness: Likeness,
}

/// The indexed questions. Those of a file are decoded again when needed, rather than all kept.
#[derive(Clone, Copy)]
enum Store<'a> {
    Decoded(&'a [Question]),
    File(&'a QuestionFile<'a>),
}

impl<'a> Store<'a> {
    fn get(self, index: usize) -> Option<Cow<'a, Question>> {
        match self {
            Self::Decoded(questions) => questions.get(index).map(Cow::Borrowed),
            Self::File(file) => file.question(index).map(Cow::Owned),
        }
    }
}

pub struct Index<'a> {
    store: Store<'a>,
    sketches: Vec<Sketch>,
    postings: Postings,
}

impl<'a> Index<'a> {
    pub fn new(questions: &'a [Question]) -> Self {
        Self::build(Store::Decoded(questions), questions.len())
    }

    pub fn of_file(file: &'a QuestionFile<'a>) -> Self {
        Self::build(Store::File(file), file.len())
    }

    fn build(store: Store<'a>, count: usize) -> Self {
        let sketch = |part: Range<usize>| {
            let mut keys = Keys::default();
            let questions = part.filter_map(|index| store.get(index));
            (
                questions.map(|question| keys.of_next(|key| Sketch::of(&question, key))).collect::<Vec<_>>(),
                keys,
            )
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let share = count.div_ceil(cores).max(LEAST_FOR_A_THREAD);
        let mut parts = (0..count).step_by(share).map(|start| start..count.min(start + share));
        let (sketches, keys): (Vec<_>, Vec<_>) = std::thread::scope(|scope| {
            let own = parts.next();
            let threads: Vec<_> = parts.map(|part| scope.spawn(move || sketch(part))).collect();
            let others =
                threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
            own.map(sketch).into_iter().chain(others).unzip()
        });
        Self { store, sketches: sketches.into_iter().flatten().collect(), postings: Postings::new(&keys) }
    }

    /// The indexed question that `question` repeats. A duplicate is preferred to a conflict.
    pub fn find(&self, question: &Question) -> Option<Match> {
        self.find_before(question, self.sketches.len())
    }

    /// The earlier question that the indexed one at `index` repeats.
    pub fn find_earlier(&self, index: usize) -> Option<Match> {
        self.find_before(&*self.store.get(index)?, index)
    }

    fn find_before(&self, question: &Question, end: usize) -> Option<Match> {
        let mut lists = Vec::new();
        let sketch = Sketch::of(question, |key| lists.push(self.postings.holders_of(key)));
        lists.sort_by_key(|holders| holders.len());
        let mut wording = None;
        let mut compared = Vec::new();
        let mut conflict = None;
        for index in candidates(&lists, end).filter(|index| sketch.may_match(&self.sketches[*index])) {
            if compared.len() == MAX_COMPARED {
                break;
            } else if compared.contains(&index) {
                continue;
            }
            compared.push(index);
            let wording = wording.get_or_insert_with(|| Wording::of(question));
            let is_known = |word: &str| self.postings.holders_of(words::hash(word.as_bytes())).len() >= 2;
            match compare::likeness(wording, &Wording::of(&*self.store.get(index)?), &is_known) {
                Some(likeness @ Likeness::Duplicate) => return Some(Match { index, likeness }),
                Some(likeness) => conflict = conflict.or(Some(Match { index, likeness })),
                None => {}
            }
        }
        conflict
    }
}

/// The place of each question that repeats an earlier one, with that one; `None` if cancelled.
pub fn inside(questions: &[Question], progress: Progress) -> Option<Vec<(usize, Match)>> {
    let index = Index::new(questions);
    let mut repeats = Vec::new();
    for at in 0..questions.len() {
        progress(at, questions.len()).then_some(())?;
        repeats.extend(index.find_earlier(at).map(|found| (at, found)));
    }
    Some(repeats)
}

/// The holders before `end` of the first lists. The first list that has any is never too long.
fn candidates(lists: &[&[u32]], end: usize) -> impl Iterator<Item = usize> {
    let earlier =
        lists.iter().map(move |list| &list[..list.partition_point(|holder| (*holder as usize) < end)]);
    let affordable = earlier.scan(0, |taken, list| {
        let first = *taken == 0;
        *taken += list.len();
        (first || *taken <= MAX_CANDIDATES).then_some(list)
    });
    affordable.flatten().take(MAX_CANDIDATES * 20).map(|holder| *holder as usize)
}
