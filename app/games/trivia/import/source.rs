//! The file that is imported, and what the sysop chooses to do with it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use doorwright_formats::trivia::banks::{Bank, Columns, Encoding, Fingerprint};
use doorwright_formats::{Category, Problem, Question};

use crate::board::diff::visible;
use crate::board::{Refusal, disk};

/// Reads a bank from the host's disk.
pub fn load(path: &Path, encoding: Encoding, columns: Option<&Columns>) -> Result<Bank, Refusal> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(Bank::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Refusal::at(path.display(), disk::explain(&error)))?;
    Bank::parse_with(&bytes, encoding, columns).map_err(|invalid| Refusal::at(path.display(), invalid))
}

/// The sysop's choices for one import. Entries are named by their place in the source.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choices {
    /// Where each of the source's categories goes. The others are left out.
    pub categories: BTreeMap<String, Category>,
    /// Names for categories that the board does not use yet.
    pub new_names: BTreeMap<Category, String>,
    /// The entries to add although they repeat a question, or need their choices.
    pub added_anyway: BTreeSet<usize>,
    pub left_out: BTreeSet<usize>,
    /// The questions to delete, of those whose rows are missing from an exported spreadsheet.
    pub deleted: HashSet<Fingerprint>,
    /// New questions go to the queue of uploads, to be reviewed, and not to the bank.
    pub to_uploads: bool,
    /// What the sysop has made of entries that did not fit.
    pub edits: BTreeMap<usize, Question>,
    /// Whether every proposal for an entry that does not fit is taken.
    pub takes_proposals: bool,
}

impl Choices {
    /// Maps each source category that is one of the board's.
    pub fn by_name(source: &Bank, names: &[String; 16]) -> Self {
        let pairs = source_categories(source)
            .into_keys()
            .filter_map(|name| Some((name.to_owned(), category_called(name, names)?)));
        Self { categories: pairs.collect(), ..Self::default() }
    }

    /// The board's category names, with the new ones.
    pub fn names_after(&self, names: &[String; 16]) -> [String; 16] {
        let mut names = names.clone();
        self.new_names.iter().for_each(|(category, name)| names[category.index()].clone_from(name));
        names
    }
}

/// By its name, or by its number as an export writes it. "007" is a name.
pub(super) fn category_called(name: &str, names: &[String; 16]) -> Option<Category> {
    let small = name.to_lowercase();
    let is_named =
        |category: &Category| !name.is_empty() && names[category.index()].trim().to_lowercase() == small;
    let numbered = || name.parse().ok().filter(|category: &Category| category.to_string() == name);
    Category::all().find(is_named).or_else(numbered)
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

/// Whether a question is left out because the file is in another encoding.
pub fn is_misread(problem: &Problem) -> bool {
    problem.rule == "bank-encoding"
}

/// Names the columns that nothing was read from.
pub fn unused(source: &Bank) -> Option<String> {
    (!source.unused.is_empty()).then(|| format!("Not used: {}.", visible(&source.unused.join(", "))))
}

/// Each line that could not be read, with the reason. A wrong encoding is said once, ending in `how_to_pick`.
pub fn unread(source: &Bank, how_to_pick: &str) -> Vec<(usize, String)> {
    let (misread, others): (Vec<_>, Vec<_>) = source.problems.iter().partition(|problem| is_misread(problem));
    let once = misread.first().map(|first| {
        let more = match misread.len() {
            1 => String::new(),
            all => format!(" {all} questions are left out for this reason."),
        };
        (first.line.unwrap_or(1), format!("{}{how_to_pick}{more}", first.message))
    });
    once.into_iter()
        .chain(others.iter().map(|problem| (problem.line.unwrap_or(1), problem.message.clone())))
        .collect()
}
