//! What every action returns: a named edit of one or more files, or a refusal.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::sync::Arc;

use doorwright_formats::Invalid;

use super::{Board, BoardPath, Bytes};

/// Edits that are applied, undone and saved together.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Change {
    description: String,
    files: BTreeMap<BoardPath, Option<Bytes>>,
    warnings: Vec<String>,
    typing: Option<u64>,
    restoring: bool,
    retyped: bool,
    pub(super) intents: Intents,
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

    pub fn delete(self, path: &BoardPath) -> Self {
        self.set(path, None)
    }

    pub fn set(mut self, path: &BoardPath, bytes: Option<Bytes>) -> Self {
        if self.intents.files.contains(path) {
            self.intents = Intents::default();
        }
        self.files.insert(path.clone(), bytes);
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
        self.files.extend(later.files);
        self.warnings.extend(later.warnings);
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

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each file with its new bytes, or `None` where it is deleted.
    pub fn files(&self) -> impl Iterator<Item = (&BoardPath, Option<&Bytes>)> {
        self.files.iter().map(|(path, bytes)| (path, bytes.as_ref()))
    }

    pub(super) fn typing(&self) -> Option<u64> {
        self.typing
    }

    pub(super) fn is_retyped(&self) -> bool {
        self.retyped
    }

    pub(super) fn is_restoring(&self) -> bool {
        self.restoring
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
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// A reason that names its file first.
    pub fn at(place: impl Display, reason: impl Display) -> Self {
        Self(format!("{place}: {reason}"))
    }
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self(invalid.to_string())
    }
}
