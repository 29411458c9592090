//! A door's folder as it will be: the archive's files, those already there, and what was adapted.

use std::collections::BTreeMap;

use doorwright_formats::{DosPath, DosText};
use serde::Serialize;

use super::archive::stem;
use super::{Package, drop_files};
use crate::board::diff::count;
use crate::board::{Board, BoardPath, Bytes, Change, FileGroup, Located};

/// A change holds only files, so this one keeps a folder that the door expects.
const PLACEHOLDER: &str = "EMPTY.DIR";
/// What a newer version of a door may replace unasked.
/// These would make the folder look like a SPITFIRE node, or like a download area.
const MISLEADING: [&str; 5] = ["SF.BAT", "SFDOOR.MNU", "SFMAIN.MNU", "FILES.BBS", "SFFILES.BBS"];

/// One line that differs from the door's sample.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ChangedLine {
    pub file: BoardPath,
    pub line: usize,
    pub from: String,
    pub to: String,
}

pub(super) struct InstalledFiles<'a> {
    board: &'a Board,
    package: &'a Package,
    folder: BoardPath,
    replaces_all: bool,
    rewritten: BTreeMap<String, Bytes>,
    /// Files that are installed as .SAM, since under their own names they would mislead.
    set_aside: Vec<String>,
    pub changed: Vec<ChangedLine>,
    pub notes: Vec<String>,
    /// Whether a name was left as it is, because a key may depend on it.
    pub keeps_names: bool,
}

impl<'a> InstalledFiles<'a> {
    pub fn new(board: &'a Board, package: &'a Package, folder: BoardPath, replaces_all: bool) -> Self {
        let notes = package.notes.clone();
        Self {
            board,
            package,
            folder,
            replaces_all,
            rewritten: BTreeMap::new(),
            set_aside: MISLEADING.map(str::to_owned).into(),
            changed: Vec::new(),
            notes,
            keeps_names: false,
        }
    }

    /// Where a file of the door is or will be, in the spelling of any that is already there.
    fn path(&self, name: &str) -> BoardPath {
        name.split('\\').fold(self.folder.clone(), |folder, name| self.board.path_for(&folder, name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.package.archive.files.contains_key(name) || self.board.exists(&self.path(name))
    }

    /// Whether any file that is already in the folder is kept instead of the archive's.
    pub fn keeps_any(&self) -> bool {
        self.package.archive.files.keys().any(|name| self.is_sysops(name))
    }

    /// Whether a file is already on the board with other bytes than the archive's, and so must stay.
    pub fn is_sysops(&self, name: &str) -> bool {
        let (path, sample) = (self.path(name), self.package.archive.files.get(name));
        let may_go = |old| {
            Some(old) == sample
                || sample.is_some() && (self.replaces_all || FileGroup::of(name).is_machine_code())
        };
        self.board.exists(&path) && !self.board.bytes(&path).is_some_and(may_go)
    }

    /// A file before it was adapted: the sysop's if there is one, else the archive's.
    pub fn as_found(&self, name: &str) -> Option<Vec<u8>> {
        let bytes = if self.is_sysops(name) {
            self.board.bytes(&self.path(name))
        } else {
            self.package.archive.files.get(name)
        };
        bytes.map(|bytes| bytes.to_vec())
    }

    /// Whether the folder of a path in a sample exists on this board.
    pub fn leads_somewhere(&self, path: &str) -> bool {
        let Some(path) = path.parse::<DosPath>().ok().filter(DosPath::is_rooted) else { return false };
        let folder =
            if path.names().last().is_some_and(|name| name.contains('.')) { path.parent() } else { path };
        matches!(self.board.locate(&folder), Located::Found(_))
    }

    /// Gives a file new bytes, and notes each line that differs from `sample`.
    pub fn rewrite(&mut self, name: &str, sample: &[u8], bytes: Vec<u8>) {
        let (old, file) = (DosText::parse(sample), self.path(name));
        for (index, to) in DosText::parse(&bytes).lines().enumerate() {
            let from = old.line(index).unwrap_or_default();
            if from != to {
                self.changed.push(ChangedLine { file: file.clone(), line: index + 1, from, to });
            }
        }
        self.create(name, bytes);
    }

    pub fn create(&mut self, name: &str, bytes: Vec<u8>) {
        self.rewritten.insert(name.to_owned(), bytes.into());
    }

    /// A door that looks for any drop file in its folder could take its author's test call for the caller's.
    pub fn set_aside_drop_files_but(&mut self, own: &str) {
        let names = self.package.archive.files.keys();
        let others =
            names.filter(|name| !name.contains('\\') && drop_files::of_name(name).is_some() && *name != own);
        self.set_aside.extend(others.cloned());
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Every file to write, with the notes as its warnings.
    pub fn to_change(&self) -> Change {
        let archive = &self.package.archive;
        let (kept, new): (Vec<_>, Vec<_>) = archive.files.iter().partition(|(name, _)| self.is_sysops(name));
        let mut change = Change::default();
        for (name, bytes) in new.into_iter().chain(&self.rewritten) {
            let is_set_aside = self.set_aside.contains(name) && !self.board.exists(&self.path(name));
            let name = if is_set_aside { format!("{}.SAM", stem(name)) } else { name.clone() };
            change = change.set(&self.path(&name), Some(bytes.clone()));
        }
        for folder in &archive.folders {
            let start = format!("{folder}\\");
            let is_below = |path: &String| path.starts_with(&start);
            let holds_any =
                archive.files.range(start.clone()..).next().is_some_and(|(path, _)| is_below(path))
                    || archive.folders.range(start.clone()..).next().is_some_and(is_below);
            if !holds_any && !self.board.exists(&self.path(folder)) {
                change = change.write(&self.path(folder).join(PLACEHOLDER), Vec::new());
            }
        }
        let kept_note = some_of(kept.iter().map(|(name, _)| *name)).map(|names| {
            format!(
                "These files were already in the folder and differ from the archive's, so they were kept: \
                 {names}."
            )
        });
        let long_note =
            some_of(archive.long_names()).map(|names| format!("DOS cannot open these long names: {names}."));
        self.notes.iter().cloned().chain(kept_note).chain(long_note).fold(change, Change::warn)
    }
}

/// The first few names, and how many more there are.
fn some_of<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<String> {
    let first: Vec<_> = names.by_ref().take(8).map(String::as_str).collect();
    let more = match names.count() {
        0 => String::new(),
        more => format!(" and {}", count(more, "other file")),
    };
    (!first.is_empty()).then(|| first.join(", ") + &more)
}
