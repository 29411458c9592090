//! Judges every entry of a source, and turns the verdicts into one change.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::trivia::banks::{Bank, BankEntry, Fingerprint};
use doorwright_formats::trivia::questions::{Layout, OtherAnswers, QuestionFile, Role};
use doorwright_formats::{Category, Question};
use rayon::prelude::*;

use super::source::category_called;
use super::wrong_choices::SimilarAnswers;
use super::{Choices, Missing, Row, RowOutcome, corrections, fitting, missing, place_of, warnings};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::games::trivia::duplicates::{DuplicateIndex, Likeness, Match, Progress};
use crate::games::trivia::questions::{append, bank_path, delete, replace_records, uploads_path, writable};
use crate::games::trivia::{categories, typed};
use crate::words::count;

#[derive(Debug, Clone)]
pub struct Plan {
    /// One for each entry of the source.
    pub rows: Vec<Row>,
    pub missing: Vec<Missing>,
    /// What the sysop should know before it is applied.
    pub warnings: Vec<String>,
    /// Of the file that the new questions go to.
    pub layout: Layout,
    bank_layout: Layout,
    to_uploads: bool,
    new_names: BTreeMap<Category, String>,
}

impl Plan {
    /// Judges every entry against the bank of `folder`, and against the entries added before it.
    pub fn new(
        board: &Board,
        folder: &BoardPath,
        source: &Bank,
        choices: &Choices,
        progress: Progress,
    ) -> Result<Self, Refusal> {
        let mut new_names = choices.new_names.clone();
        new_names.retain(|category, _| choices.categories.values().any(|used| used == category));
        let board = &board.with(&name_categories(board, folder, &new_names)?)?;
        let (bank, names) = (writable(board, &bank_path(board, folder))?, board.category_names(folder));
        check_other_answers(&bank).map_err(|reason| Refusal::at(bank_path(board, folder), reason))?;
        let queue = choices.to_uploads.then(|| writable(board, &uploads_path(board, folder))).transpose()?;
        let (target, known_names) = (queue.as_ref().unwrap_or(&bank), names.clone().unwrap_or_default());
        let (layout, is_typed) = (target.layout().clone(), bank.layout().choice_count() == 1);
        let row = |(at, entry)| first_verdict(at, entry, choices, &known_names, (&layout, is_typed));
        let mut rows: Vec<_> = source.entries.par_iter().enumerate().map(row).collect();
        let correcting = rows.iter_mut().zip(&source.entries);
        let correcting = correcting
            .filter_map(|(row, entry)| Some((row, entry.correction.as_ref()?, entry.category.as_str())));
        let traced = corrections::judge(&bank, &known_names, correcting);
        for (_, row) in rows.iter_mut().enumerate().filter(|(at, _)| choices.left_out.contains(at)) {
            row.verdict = RowOutcome::Declined;
        }
        let mut stored: Vec<_> = bank.questions().collect();
        let missing = missing::places(source, &stored, &traced).into_iter().map(|place| {
            let is_deleted = choices.deleted.contains(&Fingerprint::of(&stored[place]));
            Missing { place, question: stored[place].clone(), is_deleted }
        });
        let mut missing: Vec<_> = missing.collect();
        for row in &rows {
            if let RowOutcome::Changed { place, .. } = row.verdict {
                stored[place].clone_from(&row.question);
            }
        }
        let mut warnings = Vec::new();
        if !missing.is_empty() && !source.problems.is_empty() {
            missing.clear();
            warnings.push(
                "Some rows could not be read, so no question is offered for deletion. Mend those first."
                    .to_owned(),
            );
        }
        missing
            .iter()
            .filter(|gone| gone.is_deleted)
            .for_each(|gone| stored[gone.place] = Question::default());
        propose(&mut rows, source, &stored, &layout, choices.takes_proposals);
        let waiting = queue.iter().flat_map(QuestionFile::questions).collect();
        find_repeats(&mut rows, source, [stored, waiting], choices, progress)?;
        warnings.extend(warnings::of(&rows, source, target, names.as_ref()));
        let (bank_layout, to_uploads) = (bank.layout().clone(), choices.to_uploads);
        Ok(Self { rows, missing, warnings, layout, bank_layout, to_uploads, new_names })
    }

    pub fn deleted(&self) -> impl Iterator<Item = &Missing> {
        self.missing.iter().filter(|gone| gone.is_deleted)
    }

    pub fn added(&self) -> impl Iterator<Item = (&Row, &[u8])> {
        self.rows.iter().filter_map(|row| match &row.verdict {
            RowOutcome::New(record) => Some((row, record.as_slice())),
            _ => None,
        })
    }

    /// Each corrected row, with the place of its question and what that is now.
    pub fn changed(&self) -> impl Iterator<Item = (&Row, usize, &Question)> {
        self.rows.iter().filter_map(|row| match &row.verdict {
            RowOutcome::Changed { place, before, .. } => Some((row, *place, before)),
            _ => None,
        })
    }

    /// Names the new categories, corrects questions where they stand, deletes the chosen ones, and appends the new ones.
    pub fn change(&self, board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
        let mut change = name_categories(board, folder, &self.new_names)?;
        let (named, path) = (board.with(&change)?, bank_path(board, folder));
        let bank = writable(&named, &path)?;
        let target = if self.to_uploads { uploads_path(board, folder) } else { path.clone() };
        let touched = self.changed().map(|(_, place, before)| (place, before));
        let mut touched = touched.chain(self.deleted().map(|gone| (gone.place, &gone.question)));
        if (bank.layout(), writable(&named, &target)?.layout()) != (&self.bank_layout, &self.layout)
            || touched.any(|(place, before)| bank.question(place).as_ref() != Some(before))
        {
            return Err(Refusal::at(&path, "The file or its layout has changed. Start the import again."));
        }
        let corrected: BTreeMap<_, _> =
            self.changed().map(|(row, place, _)| (place, &row.question)).collect();
        if !corrected.is_empty() {
            let places: BTreeSet<_> = corrected.keys().copied().collect();
            let correct = |place, old: &[u8]| self.bank_layout.encode(corrected[&place], Some(old));
            change = change.write(&path, replace_records(&named, &path, &bank, &places, correct)?);
        }
        let deleted: BTreeSet<_> = self.deleted().map(|gone| gone.place).collect();
        if !deleted.is_empty() {
            let deletion = delete(&board.with(&change)?, &path, &deleted)?;
            change = change.and(deletion);
        }
        let records: Vec<_> = self.added().map(|(_, record)| record).collect();
        if !records.is_empty() {
            let appended = append(&target, &writable(&board.with(&change)?, &target)?, &records)?;
            change = change.and(appended);
        }
        let for_review = if self.to_uploads { " for review" } else { "" };
        let description = match (records.len(), corrected.len(), deleted.len()) {
            (added, 0, 0) => format!("Imported {}{for_review}", count(added, "question")),
            (0, changed, 0) => format!("Corrected {}", count(changed, "question")),
            (0, 0, deleted) => format!("Deleted {}", count(deleted, "question")),
            (added, changed, 0) => {
                format!("Imported {}{for_review} and corrected {changed}", count(added, "question"))
            }
            (added, changed, deleted) => {
                format!(
                    "Imported {}{for_review}, corrected {changed} and deleted {deleted}",
                    count(added, "question")
                )
            }
        };
        Ok(self.warnings.iter().fold(change.described(description), Change::warn))
    }
}

/// Through a layout that takes a second answer for a wrong one, every imported wrong choice would be accepted.
fn check_other_answers(bank: &QuestionFile) -> Result<(), &'static str> {
    const ENOUGH_TO_TELL: usize = 20;
    let is_mistaken = bank.layout().count_of(Role::Wrong) > 0
        && bank.len() >= ENOUGH_TO_TELL
        && bank.other_answers() == Some(OtherAnswers::Accepted);
    match is_mistaken {
        true => Err(
            "Its layout has a wrong answer where the file holds second answers that the door accepts. Correct \
                     that field on the Layout page, or run: doorwright trivia layout BOARD --accept --other-answers accepted",
        ),
        false => Ok(()),
    }
}

fn name_categories(
    board: &Board,
    folder: &BoardPath,
    names: &BTreeMap<Category, String>,
) -> Result<Change, Refusal> {
    names.iter().try_fold(Change::default(), |change, (category, name)| {
        let renamed = categories::rename(&board.with(&change)?, folder, *category, name)?;
        Ok(change.and(renamed))
    })
}

/// The entry in the bank's spelling, with its record if the layout can hold it whole.
fn first_verdict(
    at: usize,
    entry: &BankEntry,
    choices: &Choices,
    names: &[String; 16],
    (layout, is_typed): (&Layout, bool),
) -> Row {
    // Sending a whole file to one category must not move the questions that it corrects.
    let own = entry.correction.and_then(|_| category_called(&entry.category, names));
    let mapped = own.or_else(|| choices.categories.get(&entry.category).copied());
    let category = mapped.and(choices.edits.get(&at).and_then(|edited| edited.category)).or(mapped);
    let mut question = Question { category, ..choices.edits.get(&at).unwrap_or(&entry.question).clone() };
    let respelled = fitting::respell(&mut question, layout);
    if entry.correction.is_none() {
        question
            .second_answers
            .retain(|answer| answer.chars().count() <= layout.capacity(Role::SecondAnswer));
        question.second_answers.truncate(layout.count_of(Role::SecondAnswer));
    }
    let is_checked = is_typed && !choices.added_anyway.contains(&at);
    let verdict = match (category, is_checked.then(|| typed::needs_choices(&question)).flatten()) {
        (None, _) => RowOutcome::LeftOut,
        (_, Some(reason)) => RowOutcome::NeedsChoices(reason),
        _ => fitting::record(layout, &question, None).map_or_else(RowOutcome::Misfit, RowOutcome::New),
    };
    Row { line: entry.line, question, respelled, proposal: None, similar: None, verdict }
}

fn propose(rows: &mut [Row], source: &Bank, stored: &[Question], layout: &Layout, is_taken: bool) {
    let needs_one = |at: &usize| {
        matches!(rows[*at].verdict, RowOutcome::Misfit(_)) && source.entries[*at].correction.is_none()
    };
    let misfits: Vec<_> = (0..rows.len()).filter(needs_one).collect();
    if misfits.is_empty() {
        return;
    }
    let like = SimilarAnswers::among(stored.iter().chain(rows.iter().map(|row| &row.question)), layout);
    let proposal = |at: usize| {
        let mended = like.mend(&rows[at].question);
        Some((at, fitting::record(layout, &mended, None).ok()?, mended))
    };
    let proposals: Vec<_> = misfits.into_par_iter().filter_map(proposal).collect();
    for (at, record, mended) in proposals {
        if is_taken {
            (rows[at].question, rows[at].verdict) = (mended.clone(), RowOutcome::New(record));
        }
        rows[at].proposal = Some(mended);
    }
}

fn find_repeats(
    rows: &mut [Row],
    source: &Bank,
    [stored, waiting]: [Vec<Question>; 2],
    choices: &Choices,
    progress: Progress,
) -> Result<(), Refusal> {
    let fitting: Vec<_> =
        (0..rows.len()).filter(|at| matches!(rows[*at].verdict, RowOutcome::New(_))).collect();
    let (in_bank, mut all) = (stored.len(), stored);
    all.extend(waiting);
    let on_board = all.len();
    // Lent and given back, which is quicker than copying them.
    all.extend(fitting.iter().map(|at| std::mem::take(&mut rows[*at].question)));
    let found = DuplicateIndex::new(&all).find_all_earlier(on_board..all.len(), progress);
    for (&at, found) in fitting.iter().zip(found.ok_or_else(|| Refusal::new("The import was cancelled."))?) {
        if let Some(Match { index, likeness }) = found
            && !choices.added_anyway.contains(&at)
        {
            let place = match index.checked_sub(on_board) {
                None if index >= in_bank => format!("upload {}", index - in_bank + 1),
                None => format!("question {} of the bank", index + 1),
                Some(earlier) => format!("{} of the file", place_of(source, fitting[earlier])),
            };
            if likeness == Likeness::Similar {
                rows[at].similar = Some(format!("It is similar to {place}: {}", all[index].text));
            } else {
                rows[at].verdict = RowOutcome::Repeats { likeness, question: all[index].clone(), place };
            }
        }
    }
    fitting.iter().zip(all.drain(on_board..)).for_each(|(at, question)| rows[*at].question = question);
    Ok(())
}
