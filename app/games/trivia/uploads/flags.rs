//! Looks at every upload, and raises its flags and suggestions.

use std::collections::BTreeSet;

use doorwright_formats::Question;
use doorwright_formats::trivia::questions::{Layout, QuestionFile};
use rayon::prelude::*;

use super::suggestions::BankKnowledge;
use super::word_list::WordList;
use super::{Flag, RepeatedQuestion, choices, junk, rejected};
use crate::board::{Board, BoardPath};
use crate::games::trivia::duplicates::{DuplicateIndex, Likeness, Match, english};
use crate::games::trivia::questions::{bank_path, readable, uploads_path};
use crate::games::trivia::tidy::Case;
use crate::games::trivia::typed;

pub(super) const DAMAGED: &str = "A quote or comma that the caller typed has mixed up its fields.";

/// The flags of each upload, and after them its suggestions, less those that are switched off.
/// The layouts need not be confirmed. On a large bank this takes a moment.
pub fn flags(
    board: &Board,
    folder: &BoardPath,
    bank: Option<&QuestionFile>,
    uploads: &QuestionFile,
) -> Vec<Vec<Flag>> {
    if uploads.is_empty() {
        return Vec::new();
    }
    let waiting: Vec<_> = uploads.questions().collect();
    let rejected = rejected::list(board, folder);
    let rejected: Vec<_> =
        rejected.into_iter().filter(|old| !old.second_copy).map(|old| old.question).collect();
    let bank_index = bank.map_or_else(|| DuplicateIndex::new(&[]), DuplicateIndex::of_file);
    let sample = bank.map(sample).unwrap_or_default();
    let bank_has = |case| sample.iter().filter(|old| Case::of(&old.text) == case).count() * 2 > sample.len();
    let checker = UploadChecker {
        bank,
        uploads,
        bank_index: &bank_index,
        waiting_index: DuplicateIndex::new(&waiting),
        rejected_index: DuplicateIndex::new(&rejected),
        knowledge: BankKnowledge::new(&bank_index),
        names: board.category_names(folder),
        words: WordList::of(board),
        aliases: junk::aliases(&waiting),
        usual_counts: usual_choice_counts(&sample, uploads.layout()),
        usual_case: [Case::Capitals, Case::Small].into_iter().find(|case| bank_has(*case)),
    };
    let switched_off = &board.settings().flags_off;
    let flags_of = |(at, question): (usize, &Question)| {
        let mut flags = checker.faults_of_record(at, question);
        let mut advice = checker.faults_of_content(at, &question.without_control_codes());
        advice.retain(|flag| !switched_off.contains(flag.name()));
        if advice.iter().any(Flag::is_worthless) {
            advice.retain(|flag| !flag.is_cosmetic());
        }
        flags.extend(advice);
        flags
    };
    waiting.par_iter().enumerate().map(flags_of).collect()
}

/// The question of the bank or the queue that the sysop's own repeats. `own_place` is where the bank has that one.
pub fn repeated_by(
    board: &Board,
    folder: &BoardPath,
    question: &Question,
    own_place: Option<usize>,
) -> Option<RepeatedQuestion> {
    let read =
        |path| readable(board, &path).map(|file| file.questions().collect::<Vec<_>>()).unwrap_or_default();
    let mut all = read(bank_path(board, folder));
    own_place.and_then(|place| all.get_mut(place)).map(std::mem::take);
    let bank_size = all.len();
    all.extend(read(uploads_path(board, folder)));
    let all_index = DuplicateIndex::new(&all);
    let Match { index, likeness } =
        all_index.find(question).or_else(|| all_index.find_similar(question, usize::MAX))?;
    let number = index.checked_sub(bank_size).unwrap_or(index) + 1;
    let repeated =
        RepeatedQuestion { likeness, question: all[index].clone(), in_bank: index < bank_size, number };
    (!board.settings().flags_off.contains(Flag::Repeats(repeated.clone()).name())).then_some(repeated)
}

/// The bank, lists and indexes that every upload is checked against.
struct UploadChecker<'a> {
    bank: Option<&'a QuestionFile<'a>>,
    uploads: &'a QuestionFile<'a>,
    bank_index: &'a DuplicateIndex<'a>,
    waiting_index: DuplicateIndex<'a>,
    rejected_index: DuplicateIndex<'a>,
    knowledge: BankKnowledge<'a>,
    names: Option<[String; 16]>,
    words: WordList,
    aliases: BTreeSet<String>,
    usual_counts: BTreeSet<usize>,
    /// Set if most of the bank is written without small letters, or without capitals.
    usual_case: Option<Case>,
}

impl UploadChecker<'_> {
    /// What would break the bank or the game. These cannot be switched off.
    fn faults_of_record(&self, at: usize, question: &Question) -> Vec<Flag> {
        let layout = self.uploads.layout();
        let is_damaged = self.uploads.record(at).is_some_and(|record| layout.is_damaged(record));
        let gap = is_damaged
            .then_some(DAMAGED)
            .or_else(|| unplayable(question))
            .or_else(|| lacks_choices(question, &self.usual_counts));
        let stray = question.category.is_none_or(|category| self.name_of(category.index()) == Some(""));
        let misfit = (self.bank.map(QuestionFile::layout))
            .filter(|bank| gap.is_none() && !stray && !bank.shares_records_with(layout))
            .and_then(|bank| bank.encode(&question.without_control_codes(), None).err());
        let faults = [
            question.has_control_codes().then_some(Flag::ControlCodes),
            gap.map(Flag::Incomplete),
            stray.then_some(Flag::Category(question.category)),
            misfit.map(|reason| Flag::Misfit(reason.to_string())),
        ];
        faults.into_iter().flatten().collect()
    }

    fn faults_of_content(&self, at: usize, question: &Question) -> Vec<Flag> {
        let was_rejected =
            self.rejected_index.find(question).is_some_and(|found| found.likeness == Likeness::Duplicate);
        let case = Some(Case::of(&question.text)).filter(|case| Some(*case) != self.usual_case);
        let better_category = self.knowledge.better_category(question).and_then(|category| {
            let name = self.name_of(category.index()).filter(|name| !name.is_empty())?;
            Some(Flag::BetterCategory(category, name.to_owned()))
        });
        let is_typed = self.bank.unwrap_or(self.uploads).layout().choice_count() == 1;
        let word = self.words.find(question);
        let insult = junk::insult(question, &self.aliases).filter(|rude| word.as_ref() != Some(rude));
        let faults = [
            self.repeated(at, question).map(Flag::Repeats),
            was_rejected.then_some(Flag::RejectedBefore),
            word.map(Flag::Language),
            insult.map(Flag::Insult),
            junk::is_advert(question).then_some(Flag::Advert),
            junk::why_junk(question, |word| self.knowledge.knows(word)).map(Flag::Junk),
            choices::alike(question).map(Flag::ChoicesAlike),
            choices::given_away(question).map(Flag::GivenAway),
            is_typed.then(|| typed::needs_choices(question)).flatten().map(Flag::NeedsChoices),
            (case == Some(Case::Capitals)).then_some(Flag::Capitals),
            self.knowledge.typos(question).map(Flag::Typos),
            better_category,
            (case == Some(Case::Small)).then_some(Flag::NoCapitals),
        ];
        faults.into_iter().flatten().collect()
    }

    fn repeated(&self, at: usize, question: &Question) -> Option<RepeatedQuestion> {
        let in_bank = |found: Option<Match>| RepeatedQuestion::of(found?, self.bank?, true);
        let waiting = |found: Option<Match>| RepeatedQuestion::of(found?, self.uploads, false);
        in_bank(self.bank_index.find(question))
            .or_else(|| waiting(self.waiting_index.find_earlier(at)))
            .or_else(|| in_bank(self.bank_index.find_similar(question, usize::MAX)))
            .or_else(|| waiting(self.waiting_index.find_similar(question, at)))
    }

    /// `None` if the door has no config to say.
    fn name_of(&self, category: usize) -> Option<&str> {
        Some(self.names.as_ref()?.get(category)?.trim())
    }
}

/// Questions spread through the bank.
fn sample(bank: &QuestionFile) -> Vec<Question> {
    const SAMPLE: usize = 1000;
    (0..bank.len()).step_by(bank.len() / SAMPLE + 1).filter_map(|at| bank.question(at)).collect()
}

/// Why no caller could answer this.
pub(super) fn unplayable(question: &Question) -> Option<&'static str> {
    if question.text.trim().is_empty() {
        Some("It has no question.")
    } else if question.answer().trim().is_empty() {
        Some("It has no right answer.")
    } else {
        None
    }
}

fn offered(question: &Question) -> usize {
    question.choices.iter().filter(|choice| !choice.is_empty()).count()
}

/// How many choices a whole question may offer: as the layout, or as questions of the bank.
fn usual_choice_counts(bank: &[Question], layout: &Layout) -> BTreeSet<usize> {
    bank.iter().map(offered).filter(|count| *count > 1).chain([layout.choice_count()]).collect()
}

/// Blank choices are fine for true or false, and where the bank has as few.
fn lacks_choices(question: &Question, usual_counts: &BTreeSet<usize>) -> Option<&'static str> {
    let two_way = english::is_two_way(question.answer());
    let count = offered(question);

    (!(usual_counts.contains(&count) || (two_way && count == 2))).then_some("Some of its choices are blank.")
}
