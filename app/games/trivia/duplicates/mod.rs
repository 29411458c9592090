//! Finds the question that another one repeats, despite case, punctuation, typos and a dropped or moved word.
//!
//! An [`DuplicateIndex`] narrows a bank to the few questions that share a rare word or the answer, a
//! [`WordSet`] and a [`QuestionSummary`] of their letters discard most of those, and [`compare`] judges the rest word by word.
//! [`similar`] finds the same question in other words.

#[cfg(test)]
mod accuracy;
mod by_key;
mod compare;
pub(super) mod english;
#[cfg(test)]
mod reword;
mod similar;
mod summary;
#[cfg(test)]
mod tests;
mod unmatched_words;
pub(super) mod words;

use std::borrow::Cow;
use std::hint::black_box;
use std::ops::Range;

use doorwright_formats::trivia::questions::{Gist, QuestionFile};
use doorwright_formats::{Category, Question};
use rayon::prelude::*;

use by_key::{Keys, QuestionsByKey};
use compare::QuestionWords;
use summary::{AnswerWords, QuestionSummary, WordKinds, WordSet};

/// The most questions that are looked at for one question, starting with those that share its rarest word.
/// With `MAX_COMPARED` it bounds the work for one question, so a whole bank takes linear time.
const MAX_CANDIDATES: usize = 250;
/// Only those with the closest summaries are compared word by word, which is the slow part.
const MAX_COMPARED: usize = 5;
/// How many questions are handed out to the cores at a time.
const RUN: usize = 2000;
const BATCH: usize = 32;

/// Told how much of how much is done. Returning `false` cancels the work.
pub type Progress<'a> = &'a dyn Fn(usize, usize) -> bool;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// The same question with the same answer.
    Duplicate,
    /// The same question with another answer.
    Conflict,
    /// Probably the same question in other words. Only [`DuplicateIndex::find_similar`] says so.
    Similar,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Match {
    /// The place of the repeated question among those indexed.
    pub index: usize,
    pub likeness: Likeness,
}

/// The indexed questions. Those of a file are decoded again when needed, rather than all kept.
#[derive(Clone, Copy)]
enum IndexedQuestions<'a> {
    Decoded(&'a [Question]),
    File(&'a QuestionFile<'a>),
}

impl<'a> IndexedQuestions<'a> {
    fn gist(self, index: usize) -> Option<Gist<'a>> {
        match self {
            Self::Decoded(questions) => questions.get(index).map(Question::gist),
            Self::File(file) => file.record(index).map(|record| file.layout().gist(record)),
        }
    }

    fn get(self, index: usize) -> Option<Cow<'a, Question>> {
        match self {
            Self::Decoded(questions) => questions.get(index).map(Cow::Borrowed),
            Self::File(file) => file.question(index).map(Cow::Owned),
        }
    }
}

/// A question with the indexed ones that share something with it.
struct LookedUp<'a> {
    question: &'a Question,
    summary: QuestionSummary,
    words: WordSet,
    /// Those that differ only in case, spacing and punctuation.
    same_letters: &'a [u32],
    /// The holders of each word and of the answer, the rarest first.
    lists: Vec<&'a [u32]>,
}

pub struct DuplicateIndex<'a> {
    store: IndexedQuestions<'a>,
    summaries: Vec<QuestionSummary>,
    word_sets: Vec<WordSet>,
    answer_words: Vec<AnswerWords>,
    by_key: QuestionsByKey,
}

impl<'a> DuplicateIndex<'a> {
    pub fn new(questions: &'a [Question]) -> Self {
        Self::build(IndexedQuestions::Decoded(questions), questions.len())
    }

    pub fn of_file(file: &'a QuestionFile<'a>) -> Self {
        Self::build(IndexedQuestions::File(file), file.len())
    }

    fn build(store: IndexedQuestions<'a>, count: usize) -> Self {
        let (mut summaries, mut word_sets) = (Vec::new(), vec![WordSet::default(); count]);
        summaries.par_extend(rayon::iter::repeat_n(QuestionSummary::default(), count));
        let summarise_run = |(run, (summaries, sets)): (usize, (&mut [QuestionSummary], &mut [WordSet]))| {
            let (mut keys, mut kinds) =
                (Keys::for_questions(sets.len()), WordKinds::for_questions(sets.len()));
            for ((index, summary), set) in (run * RUN..).zip(summaries).zip(sets) {
                if let Some(gist) = store.gist(index) {
                    (*summary, *set) = QuestionSummary::of(&gist, &mut kinds, |key| keys.file(key, index));
                }
            }
            keys
        };
        let runs = summaries.par_chunks_mut(RUN).zip(word_sets.par_chunks_mut(RUN));
        let by_key = QuestionsByKey::new(runs.enumerate().map(summarise_run).collect());
        let answer_words = summaries.iter().map(|summary| summary.answer_words).collect();
        Self { store, summaries, word_sets, answer_words, by_key }
    }

    fn look_up<'s>(&'s self, question: &'s Question) -> LookedUp<'s> {
        let mut keys = Vec::with_capacity(32);
        let kinds = &mut WordKinds::for_questions(1);
        let (summary, words) = QuestionSummary::of(&question.gist(), kinds, |key| keys.push(key));
        // Looked up together, the keys wait for memory at the same time.
        let mut lists: Vec<_> = keys.into_iter().map(|key| self.by_key.questions_with(key)).collect();
        let same_letters = lists.pop().unwrap_or_default();
        lists.sort_by_key(|holders| holders.len());
        LookedUp { question, summary, words, same_letters, lists }
    }

    pub fn question_count(&self) -> usize {
        self.summaries.len()
    }

    /// The places of the questions whose text holds this word, which is in small letters and no filler.
    pub fn questions_with(&self, word: &str) -> &[u32] {
        self.by_key.questions_with(words::hash(word.as_bytes()))
    }

    pub fn category(&self, index: usize) -> Option<Category> {
        self.summaries.get(index)?.category
    }

    /// The indexed question that `question` repeats. A duplicate is preferred to a conflict.
    pub fn find(&self, question: &Question) -> Option<Match> {
        self.find_before(&self.look_up(question), self.summaries.len())
    }

    /// The earlier question that the indexed one at `index` repeats.
    pub fn find_earlier(&self, index: usize) -> Option<Match> {
        self.find_before(&self.look_up(&*self.store.get(index)?), index)
    }

    /// For each of `places`, the earlier question that it repeats or else is similar to. It uses every core,
    /// and is `None` if cancelled.
    pub fn find_all_earlier(&self, places: Range<usize>, progress: Progress) -> Option<Vec<Option<Match>>> {
        let find = |at| {
            let question = self.store.get(at)?;
            let new = self.look_up(&question);
            self.find_before(&new, at).or_else(|| self.find_similar_before(&new, at))
        };
        // Questions with one answer look at the same others, which so stay in the processor's cache.
        let mut order: Vec<_> = places.clone().collect();
        order.par_sort_by_cached_key(|at| self.answer_words.get(*at).copied());
        let (mut found, mut done) = (vec![None; places.len()], 0);
        for run in order.chunks(RUN) {
            let find_batch = |batch: &[usize]| {
                // Read together, the questions wait for memory at the same time.
                let ends = |gist: Gist| (gist.text.bytes().last(), gist.answer.bytes().last());
                batch.iter().for_each(|at| _ = black_box(self.store.gist(*at).map(ends)));
                Vec::from_iter(batch.iter().copied().map(find))
            };
            let matches: Vec<_> = run.par_chunks(BATCH).flat_map_iter(find_batch).collect();
            run.iter().zip(matches).for_each(|(at, repeated)| found[at - places.start] = repeated);
            done += run.len();
            progress(done, places.len()).then_some(())?;
        }
        Some(found)
    }

    fn find_before(&self, new: &LookedUp, end: usize) -> Option<Match> {
        let LookedUp { question, summary, words, same_letters, lists } = new;
        let mut likely: Vec<_> = candidates(&[same_letters], end).flatten().map(|at| *at as usize).collect();
        for holders in candidates(lists, end) {
            let holders = holders.iter().map(|at| *at as usize);
            likely.extend(holders.filter(|index| words.may_match(self.word_sets[*index])));
        }
        let mut closest = Vec::new();
        for index in likely.into_iter().filter(|index| summary.may_match(&self.summaries[*index])) {
            let candidate = (summary.distance(&self.summaries[index]), index);
            let place = closest.partition_point(|(distance, _)| *distance <= candidate.0);
            if place < MAX_COMPARED && !closest.contains(&candidate) {
                closest.insert(place, candidate);
                closest.truncate(MAX_COMPARED);
            }
        }
        let (mut wording, mut conflict) = (None, None);
        for (_, index) in closest {
            let wording = wording.get_or_insert_with(|| QuestionWords::of(question));
            let is_known = |word: &str| self.questions_with(word).len() >= 2;
            match compare::likeness(wording, &QuestionWords::of(&*self.store.get(index)?), &is_known) {
                Some(likeness @ Likeness::Duplicate) => return Some(Match { index, likeness }),
                Some(likeness) => conflict = conflict.or(Some(Match { index, likeness })),
                None => {}
            }
        }
        conflict
    }
}

/// The place of each question that repeats or is similar to an earlier one, with that one; `None` if cancelled.
pub fn find_repeats(questions: &[Question], progress: Progress) -> Option<Vec<(usize, Match)>> {
    let found = DuplicateIndex::new(questions).find_all_earlier(0..questions.len(), progress)?;
    Some(found.into_iter().enumerate().filter_map(|(at, found)| Some((at, found?))).collect())
}

/// The holders before `end` of the first lists. The first list that has any is cut short if need be.
fn candidates<'a>(lists: &[&'a [u32]], end: usize) -> impl Iterator<Item = &'a [u32]> {
    let earlier =
        lists.iter().map(move |list| &list[..list.partition_point(|holder| (*holder as usize) < end)]);
    earlier.scan(0, |taken, list| {
        let first = *taken == 0;
        *taken += list.len();
        (first || *taken <= MAX_CANDIDATES).then(|| &list[..list.len().min(MAX_CANDIDATES)])
    })
}
