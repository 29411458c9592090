//! Judges every entry of a source, and turns the verdicts into one change.

use std::collections::{BTreeMap, BTreeSet};

use doorwright_formats::trivia::banks::{Bank, Entry};
use doorwright_formats::trivia::questions::{Layout, QuestionFile};
use doorwright_formats::{Category, Question};
use rayon::prelude::*;

use super::source::category_called;
use super::wrong_choices::SimilarAnswers;
use super::{Choices, Row, RowOutcome, corrections, fitting, place_of};
use crate::board::diff::count;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::games::trivia::categories::{self, unnamed};
use crate::games::trivia::duplicates::{DuplicateIndex, Likeness, Match, Progress};
use crate::games::trivia::questions::{append, bank_path, replace_records, writable};

#[derive(Debug, Clone)]
pub struct Plan {
    /// One for each entry of the source.
    pub rows: Vec<Row>,
    /// What the sysop should know before it is applied.
    pub warnings: Vec<String>,
    pub layout: Layout,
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
        let (layout, known_names) = (bank.layout().clone(), names.clone().unwrap_or_default());
        let row = |(at, entry)| first_verdict(at, entry, choices, &known_names, &layout);
        let mut rows: Vec<_> = source.entries.par_iter().enumerate().map(row).collect();
        let correcting = rows.iter_mut().zip(&source.entries);
        let correcting = correcting
            .filter_map(|(row, entry)| Some((row, entry.correction.as_ref()?, entry.category.as_str())));
        corrections::judge(&bank, &known_names, correcting);
        let mut stored: Vec<_> = bank.questions().collect();
        for row in &rows {
            if let RowOutcome::Changed { place, .. } = row.verdict {
                stored[place].clone_from(&row.question);
            }
        }
        propose(&mut rows, source, &stored, &layout, choices.takes_proposals);
        find_repeats(&mut rows, source, stored, choices, progress)?;
        Ok(Self { warnings: warnings(&rows, &bank, names.as_ref()), rows, layout, new_names })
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

    /// Names the new categories, corrects questions where they stand, and appends the new ones.
    pub fn change(&self, board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
        let mut change = name_categories(board, folder, &self.new_names)?;
        let (named, path) = (board.with(&change)?, bank_path(board, folder));
        let bank = writable(&named, &path)?;
        let is_stale = |(_, place, before): (_, _, &Question)| bank.question(place).as_ref() != Some(before);
        if *bank.layout() != self.layout || self.changed().any(is_stale) {
            return Err(Refusal::at(&path, "The file or its layout has changed. Start the import again."));
        }
        let corrected: BTreeMap<_, _> =
            self.changed().map(|(row, place, _)| (place, &row.question)).collect();
        if !corrected.is_empty() {
            let places: BTreeSet<_> = corrected.keys().copied().collect();
            let correct = |place, old: &[u8]| self.layout.encode(corrected[&place], Some(old));
            change = change.write(&path, replace_records(&named, &path, &bank, &places, correct)?);
        }
        let records: Vec<_> = self.added().map(|(_, record)| record).collect();
        if !records.is_empty() {
            let appended = append(&path, &writable(&board.with(&change)?, &path)?, &records)?;
            change = change.and(appended);
        }
        let description = match (records.len(), corrected.len()) {
            (added, 0) => format!("Imported {}", count(added, "question")),
            (0, changed) => format!("Corrected {}", count(changed, "question")),
            (added, changed) => format!("Imported {} and corrected {changed}", count(added, "question")),
        };
        Ok(self.warnings.iter().fold(change.described(description), Change::warn))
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
fn first_verdict(at: usize, entry: &Entry, choices: &Choices, names: &[String; 16], layout: &Layout) -> Row {
    // Sending a whole file to one category must not move the questions that it corrects.
    let own = entry.correction.and_then(|_| category_called(&entry.category, names));
    let mapped = own.or_else(|| choices.categories.get(&entry.category).copied());
    let category = mapped.and(choices.edits.get(&at).and_then(|edited| edited.category)).or(mapped);
    let mut question = Question { category, ..choices.edits.get(&at).unwrap_or(&entry.question).clone() };
    let respelled = fitting::respell(&mut question, layout);
    let verdict = match category {
        None => RowOutcome::LeftOut,
        Some(_) => fitting::record(layout, &question, None).map_or_else(RowOutcome::Misfit, RowOutcome::New),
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
    stored: Vec<Question>,
    choices: &Choices,
    progress: Progress,
) -> Result<(), Refusal> {
    let fitting: Vec<_> =
        (0..rows.len()).filter(|at| matches!(rows[*at].verdict, RowOutcome::New(_))).collect();
    let (in_bank, mut all) = (stored.len(), stored);
    all.extend(fitting.iter().map(|at| rows[*at].question.clone()));
    let found = DuplicateIndex::new(&all).find_all_earlier(in_bank..all.len(), progress);
    for (&at, found) in fitting.iter().zip(found.ok_or_else(|| Refusal::new("The import was cancelled."))?) {
        if let Some(Match { index, likeness }) = found
            && !choices.despite_repeating.contains(&at)
        {
            let place = match index.checked_sub(in_bank) {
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
    Ok(())
}

fn warnings(rows: &[Row], bank: &QuestionFile, names: Option<&[String; 16]>) -> Vec<String> {
    let written = || rows.iter().filter(|row| row.is_written()).map(|row| &row.question);
    let (room, mut warnings) = (bank.layout().choice_count(), Vec::new());
    let with_choices = written().filter(|question| question.choices.len() > 1).count();
    if room == 1 && with_choices > 0 {
        let affected = count(with_choices, "question");
        warnings.push(format!(
            "Callers type their answers in this bank, so the wrong choices of {affected} are left out."
        ));
    }
    let has_blanks = |question: &Question| !question.text.is_empty() && question.wrong().count() + 1 < room;
    let with_blanks = written().filter(|question| has_blanks(question)).count();
    if with_blanks > 0 && !bank.is_empty() && !bank.questions().any(|question| has_blanks(&question)) {
        warnings.push(format!(
            "{} would have fewer than {room} choices, unlike those in the bank. The door may show blank \
             choices to callers.",
            count(with_blanks, "question")
        ));
    }
    let used = written().filter_map(|question| question.category);
    warnings.extend(
        unnamed(names, used).into_iter().map(|category| {
            format!("Category {category} has no name yet. Name it, or callers cannot pick it.")
        }),
    );
    warnings
}
