//! What every action returns: a named edit of one or more files, or a refusal.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::sync::Arc;

use doorwright_formats::Invalid;

use super::{Board, BoardPath, Bytes, FileMarks};

/// Edits that are applied, undone and saved together.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Change {
    description: String,
    files: BTreeMap<BoardPath, Option<Bytes>>,
    pub(super) marks: BTreeMap<BoardPath, FileMarks>,
    /// What the disk held for files that the board may not have read.
    pub(super) known: Vec<WholeFile>,
    warnings: Vec<String>,
    /// The names of the callers' screens among `files` that were redrawn.
    redrawn: BTreeSet<String>,
    typing: Option<u64>,
    restoring: bool,
    retyped: bool,
    pub(super) intents: Intents,
}

/// A file as it was read from the disk.
#[derive(Debug, Clone)]
pub(super) struct WholeFile {
    pub path: BoardPath,
    pub bytes: Bytes,
    pub marks: FileMarks,
}

impl Change {
    /// `description` says what happened, without a full stop: "Removed Super Guppy".
    pub fn new(description: impl Into<String>) -> Self {
        Self { description: description.into(), ..Self::default() }
    }

    /// Gives a file these bytes, creating it and its folders if need be.
    pub fn write(self, path: &BoardPath, bytes: Vec<u8>) -> Self {
        self.set(path, Some(Arc::new(bytes)))
    }

    /// Writes a caller's screen, which [`outcome`](Self::outcome) then names.
    pub fn redraw(mut self, path: &BoardPath, bytes: Vec<u8>) -> Self {
        self.redrawn.insert(path.dos_name());
        self.write(path, bytes)
    }

    pub fn delete(self, path: &BoardPath) -> Self {
        self.set(path, None)
    }

    pub fn set(mut self, path: &BoardPath, bytes: Option<Bytes>) -> Self {
        if self.intents.files.contains(path) {
            self.intents = Intents::default();
        }
        self.files.insert(path.clone(), bytes);
        self.marked(path, None)
    }

    /// Gives the bytes that were just set their date and read-only mark. A file with marks is replaced or deleted
    /// even if it is read-only or damaged.
    pub fn marked(mut self, path: &BoardPath, marks: Option<FileMarks>) -> Self {
        match marks {
            Some(marks) => self.marks.insert(path.clone(), marks),
            None => self.marks.remove(path),
        };
        self
    }

    pub(super) fn knowing(mut self, files: impl IntoIterator<Item = WholeFile>) -> Self {
        self.known.extend(files);
        self
    }

    /// Adds a sentence that the sysop must see before saving.
    pub fn warn(mut self, warning: impl Into<String>) -> Self {
        self.warnings.push(warning.into());
        self
    }

    /// Adds the files and warnings of `later`, which was worked out on [`Board::with`] this change.
    pub fn and(mut self, later: Self) -> Self {
        // If only one of the two edits of a file has an intent, replaying it would lose the other. Drop the intents.
        let is_mixed = |path| self.intents.files.contains(path) != later.intents.files.contains(path);
        let mixes = later.files.keys().any(|path| self.files.contains_key(path) && is_mixed(path));
        self.intents = if mixes { Intents::default() } else { self.intents.then(later.intents) };
        self.marks.retain(|path, _| !later.files.contains_key(path));
        self.marks.extend(later.marks);
        self.known.extend(later.known);
        self.files.extend(later.files);
        self.warnings.extend(later.warnings);
        self.redrawn.extend(later.redrawn);
        self
    }

    /// Gives the change an intent: a function that makes it again. If its files, a menu or an SF.BAT change on disk
    /// before the save, that is called instead of merging lines. What it returns should have an intent too.
    pub fn with_intent(
        mut self,
        intent: impl Fn(&Board) -> Result<Self, Refusal> + Send + Sync + 'static,
    ) -> Self {
        self.intents = Intents::new(Arc::new(intent), self.files.keys().cloned().collect());
        self
    }

    pub fn described(mut self, description: impl Into<String>) -> Self {
        self.description = description.into();
        self
    }

    /// Marks a keystroke: successive changes with the same `run` undo as one.
    pub fn typed(mut self, run: u64) -> Self {
        self.typing = Some(run);
        self
    }

    /// Marks a keystroke whose change replaces those of the earlier keystrokes, instead of adding to them.
    pub fn retyped(mut self) -> Self {
        self.retyped = true;
        self
    }

    /// Lets the change replace a file that is refused as damaged.
    pub(super) fn restoring(mut self) -> Self {
        self.restoring = true;
        self
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    /// The description, and the screens that the sysop would not otherwise know to have changed.
    pub fn outcome(&self) -> String {
        let unnamed = self.redrawn.iter().map(String::as_str).filter(|name| !self.description.contains(name));
        match unnamed.collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => self.description.clone(),
            names => format!("{}. Redrew {names}", self.description),
        }
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each file with its new bytes, or `None` where it is deleted.
    pub fn files(&self) -> impl Iterator<Item = (&BoardPath, Option<&Bytes>)> {
        self.files.iter().map(|(path, bytes)| (path, bytes.as_ref()))
    }

    /// How many files were read from the disk for it, and their size.
    pub fn files_read(&self) -> (usize, u64) {
        let real = self.known.iter().filter(|file| file.marks.stands_for.is_none());
        (real.clone().count(), real.map(|file| file.bytes.len() as u64).sum())
    }

    pub(super) fn typing(&self) -> Option<u64> {
        self.typing
    }

    pub(super) fn is_retyped(&self) -> bool {
        self.retyped
    }

    pub(super) fn marks_of(&self, path: &BoardPath) -> Option<FileMarks> {
        self.marks.get(path).copied()
    }

    /// Whether what the file held does not matter, so that it may be a damaged one.
    pub(super) fn replaces_whole(&self, path: &BoardPath) -> bool {
        self.restoring || self.marks.contains_key(path)
    }
}

type Intent = Arc<dyn Fn(&Board) -> Result<Change, Refusal> + Send + Sync>;

/// How to make a change, or some of its files, again on another state of the board.
#[derive(Clone, Default)]
pub(super) struct Intents {
    pub all: Vec<Intent>,
    /// The files that they wrote.
    pub files: BTreeSet<BoardPath>,
}

impl Intents {
    pub fn new(intent: Intent, files: BTreeSet<BoardPath>) -> Self {
        Self { all: vec![intent], files }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn then(mut self, later: Self) -> Self {
        self.all.extend(later.all);
        self.files.extend(later.files);
        self
    }
}

impl fmt::Debug for Intents {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.fmt(out)
    }
}

/// Why something was not done, in sentences for the sysop.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    reason: String,
    needs_stopped_board: bool,
}

impl Refusal {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), needs_stopped_board: false }
    }

    /// A reason that no longer holds once the board is stopped.
    pub(super) fn while_running(reason: String) -> Self {
        Self { reason, needs_stopped_board: true }
    }

    pub fn needs_stopped_board(&self) -> bool {
        self.needs_stopped_board
    }

    /// A reason that names its file first.
    pub fn at(place: impl Display, reason: impl Display) -> Self {
        Self::new(format!("{place}: {reason}"))
    }
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::new(invalid.to_string())
    }
}
