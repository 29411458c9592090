//! Bringing a published question bank into BSDATA.DAT, and writing questions out again.
//!
//! A [`Plan`] says what would become of each question. The sysop sees it before it becomes a change.

mod export;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use doorwright_formats::banks::{Bank, Encoding, Entry, dos_spelling};
use doorwright_formats::questions::Layout;
use doorwright_formats::{Category, Question};

pub use export::{Exported, Written};

use super::categories::{category_names, unnamed};
use super::duplicates::{Index, Likeness, Match, Progress};
use super::questions::{append, bank_path, writable};
use crate::board::diff::count;
use crate::board::{Board, BoardPath, Change, Refusal, disk};

/// Reads a bank from the host's disk.
pub fn load(path: &Path, encoding: Encoding) -> Result<Bank, Refusal> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(Bank::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Refusal::at(path.display(), disk::explain(&error)))?;
    Bank::parse(&bytes, encoding).map_err(|invalid| Refusal::at(path.display(), invalid))
}

/// The sysop's choices for one import.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Choices {
    /// Where each of the source's categories goes. The others are left out.
    pub categories: BTreeMap<String, Category>,
    /// The entries to add although they repeat a question, by their place in the source.
    pub despite_repeating: BTreeSet<usize>,
}

impl Choices {
    /// Maps each source category that has the name or the number of one of the board's.
    pub fn by_name(source: &Bank, names: &[String; 16]) -> Self {
        let matching = |source: &str| {
            let is_named = |category: &Category| {
                !source.is_empty() && names[category.index()].trim().to_lowercase() == source.to_lowercase()
            };
            Category::all().find(is_named).or_else(|| source.parse().ok())
        };
        let pairs =
            source_categories(source).into_keys().filter_map(|name| Some((name.to_owned(), matching(name)?)));
        Self { categories: pairs.collect(), ..Self::default() }
    }
}

/// The source's categories, with the number of questions in each.
pub fn source_categories(source: &Bank) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    source.entries.iter().for_each(|entry| *counts.entry(entry.category.as_str()).or_default() += 1);
    counts
}

/// An entry's line; or its number, if the whole file is one line, as JSON often is.
pub fn place_of(source: &Bank, index: usize) -> String {
    let line = |index: usize| source.entries.get(index).map(|entry| entry.line);
    match line(index).filter(|_| line(0) != line(1)) {
        Some(line) => format!("line {line}"),
        None => format!("no. {}", index + 1),
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// It is added, as this record.
    New(Vec<u8>),
    /// Its category goes nowhere.
    LeftOut,
    Misfit(String),
    Repeats {
        likeness: Likeness,
        question: Question,
        place: String,
    },
}

/// What becomes of one of the source's entries.
#[derive(Debug, Clone)]
pub struct Row {
    pub line: usize,
    /// As it would be stored.
    pub question: Question,
    /// Each text that DOS spells otherwise, before and after.
    pub respelled: Vec<(String, String)>,
    pub verdict: Verdict,
}

impl Row {
    /// Why it is not added.
    pub fn reason(&self) -> Option<String> {
        Some(match &self.verdict {
            Verdict::New(_) => return None,
            Verdict::LeftOut => "Its category is not mapped to one of the sixteen.".to_owned(),
            Verdict::Misfit(reason) => format!("It does not fit. {reason}"),
            Verdict::Repeats { likeness: Likeness::Duplicate, question, place } => {
                format!("It is a duplicate of {place}: {}", question.text)
            }
            Verdict::Repeats { question, place, .. } => {
                format!(
                    "It is in conflict with {place}, whose answer is {}: {}",
                    question.answer(),
                    question.text
                )
            }
        })
    }
}

#[derive(Debug, Clone)]
pub struct Plan {
    /// One for each entry of the source.
    pub rows: Vec<Row>,
    layout: Layout,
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
        let bank = writable(board, &bank_path(board, folder))?;
        let layout = bank.layout().clone();
        let mut rows: Vec<_> = source.entries.iter().map(|entry| fitted(entry, choices, &layout)).collect();
        let fitting: Vec<_> =
            (0..rows.len()).filter(|at| matches!(rows[*at].verdict, Verdict::New(_))).collect();
        let all: Vec<_> =
            bank.questions().chain(fitting.iter().map(|at| rows[*at].question.clone())).collect();
        let found = Index::new(&all).find_all_earlier(bank.len()..all.len(), progress);
        for (&at, found) in
            fitting.iter().zip(found.ok_or_else(|| Refusal::new("The import was cancelled."))?)
        {
            if let Some(Match { index, likeness }) = found
                && !choices.despite_repeating.contains(&at)
            {
                let place = match index.checked_sub(bank.len()) {
                    None => format!("question {} of the bank", index + 1),
                    Some(earlier) => format!("{} of the file", place_of(source, fitting[earlier])),
                };
                rows[at].verdict = Verdict::Repeats { likeness, question: all[index].clone(), place };
            }
        }
        Ok(Self { rows, layout })
    }

    pub fn added(&self) -> impl Iterator<Item = (&Row, &[u8])> {
        self.rows.iter().filter_map(|row| match &row.verdict {
            Verdict::New(record) => Some((row, record.as_slice())),
            _ => None,
        })
    }

    /// What the sysop should know about the added questions.
    pub fn warnings(&self, names: Option<&[String; 16]>) -> Vec<String> {
        let mut warnings = Vec::new();
        let with_choices = self.added().filter(|(row, _)| row.question.choices.len() > 1).count();
        if self.layout.choice_count() == 1 && with_choices > 0 {
            let affected = count(with_choices, "question");
            warnings.push(format!(
                "This bank's answers are typed, so the wrong choices of {affected} are left out."
            ));
        }
        let used = self.added().filter_map(|(row, _)| row.question.category);
        warnings.extend(unnamed(names, used).into_iter().map(|category| {
            format!("Category {category} has no name yet. Name it, or callers cannot pick it.")
        }));
        warnings
    }

    /// Appends the new questions to the bank.
    pub fn change(&self, board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
        let path = bank_path(board, folder);
        let bank = writable(board, &path)?;
        if *bank.layout() != self.layout {
            return Err(Refusal::at(&path, "The layout has changed. Start the import again."));
        }
        let records: Vec<_> = self.added().map(|(_, record)| record).collect();
        let change = Change::new(format!("Imported {}", count(records.len(), "question")));
        let change = if records.is_empty() { change } else { change.and(append(&path, &bank, &records)?) };
        Ok(self.warnings(category_names(board, folder).as_ref()).into_iter().fold(change, Change::warn))
    }
}

/// The entry in DOS's spelling, with its record if the layout can hold it whole.
fn fitted(entry: &Entry, choices: &Choices, layout: &Layout) -> Row {
    let mut question =
        Question { category: choices.categories.get(&entry.category).copied(), ..entry.question.clone() };
    let mut respelled = Vec::new();
    for text in [&mut question.text, &mut question.author].into_iter().chain(&mut question.choices) {
        let spelled = dos_spelling(text).into_owned();
        if spelled != *text {
            respelled.push((std::mem::replace(text, spelled.clone()), spelled));
        }
    }
    let (offered, room) = (question.choices.len(), layout.choice_count());
    let verdict = if question.category.is_none() {
        Verdict::LeftOut
    } else if offered > room && room > 1 {
        Verdict::Misfit(format!("It has {offered} choices, and this file has room for {room}."))
    } else {
        layout
            .encode(&question, None)
            .map_or_else(|invalid| Verdict::Misfit(invalid.to_string()), Verdict::New)
    };
    Row { line: entry.line, question, respelled, verdict }
}
