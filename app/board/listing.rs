//! The names in each folder, looked up as DOS does: without regard to case.

pub(super) mod executable;

use std::ffi::OsString;

use super::{Board, BoardPath, FileKind};
pub use executable::is_windows_program;

/// A name in a folder. Entries sort by their DOS name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The name in capitals.
    pub dos_name: String,
    pub name: OsString,
    pub kind: EntryKind,
    /// Whether the file is a program that DOS cannot run.
    pub is_windows_program: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    File,
    Folder,
    /// A link to a folder that the board knows by another path.
    Link(BoardPath),
}

impl Entry {
    pub(super) fn new(name: OsString, kind: EntryKind) -> Self {
        Self { dos_name: name.to_string_lossy().to_ascii_uppercase(), name, kind, is_windows_program: false }
    }
}

impl Board {
    /// What a folder holds on disk; `None` if it is missing or not scanned yet.
    pub fn entries(&self, folder: &BoardPath) -> Option<&[Entry]> {
        self.folders.get(folder).map(|entries| &**entries)
    }

    /// Whether a file is a program for Windows or OS/2.
    pub fn is_windows_program(&self, path: &BoardPath) -> bool {
        let is_marked = |entry: &Entry| entry.is_windows_program && entry.name == *path.name();
        match self.bytes(path) {
            Some(bytes) => is_windows_program(bytes),
            None => self.entries(&path.parent()).unwrap_or_default().iter().any(is_marked),
        }
    }

    /// Every scanned folder.
    pub fn folders(&self) -> impl Iterator<Item = &BoardPath> {
        self.folders.keys()
    }

    /// Whether a file or folder of exactly this path exists, counting unsaved creations and deletions.
    pub fn exists(&self, path: &BoardPath) -> bool {
        self.folders.contains_key(path) || self.spellings(&path.parent(), &path.name()).contains(path)
    }

    /// The file or folder in `folder` that DOS would open for `name`.
    pub fn find(&self, folder: &BoardPath, name: &str) -> Option<BoardPath> {
        let on_disk = self.spellings_on_disk(folder, &name.to_ascii_uppercase()).into_iter().min();
        on_disk.or_else(|| self.spellings(folder, name).into_iter().next())
    }

    /// As [`find`](Self::find), or else the path for a new file: in capitals, since a running DOSBox
    /// finds no other name that it has not listed before.
    pub fn path_for(&self, folder: &BoardPath, name: &str) -> BoardPath {
        self.find(folder, name).unwrap_or_else(|| folder.join(name.to_ascii_uppercase()))
    }

    /// Everything in `folder` called `name` in any case, capitals first. Only a host can have more than one.
    pub fn spellings(&self, folder: &BoardPath, name: &str) -> Vec<BoardPath> {
        let name = name.to_ascii_uppercase();
        let mut found = self.spellings_on_disk(folder, &name);
        if !found.is_empty() && self.unsaved().next().is_none() {
            found.sort();
            found.dedup();
            return found;
        }
        // A file that is not on disk yet brings its folders with it.
        let mut below = self.documents.range(folder.clone()..);
        while let Some((path, document)) = below.next() {
            let Ok(inside) = path.as_path().strip_prefix(folder.as_path()) else { break };
            let mut names = inside.iter();
            let Some(child) = names.next().filter(|_| !inside.has_root()) else { continue };
            if child.eq_ignore_ascii_case(&name) && document.current.is_some() {
                found.push(folder.join(child));
            } else if child.eq_ignore_ascii_case(&name) {
                continue;
            }
            if names.next().is_some() {
                // The rest of this child's files can say nothing more, and a door has hundreds.
                let mut after_child = child.to_owned();
                after_child.push("\0");
                below = self.documents.range(folder.join(after_child)..);
            }
        }
        found.sort();
        found.dedup();
        found
    }

    fn spellings_on_disk(&self, folder: &BoardPath, name: &str) -> Vec<BoardPath> {
        let entries = self.entries(folder).unwrap_or_default();
        let first = entries.partition_point(|entry| entry.dos_name.as_str() < name);
        let on_disk = entries.iter().skip(first).take_while(|entry| entry.dos_name == name);
        on_disk
            .map(|entry| match &entry.kind {
                EntryKind::Link(target) => target.clone(),
                _ => folder.join(&entry.name),
            })
            .filter(|path| self.documents.get(path).is_none_or(super::Document::exists))
            .collect()
    }

    /// Every .ANS and .ASC file, whether or not it has been read.
    pub fn screens(&self) -> impl Iterator<Item = BoardPath> {
        self.folders.iter().flat_map(|(folder, entries)| {
            let is_screen = |entry: &&Entry| {
                entry.kind == EntryKind::File
                    && FileKind::by_dos_name(&entry.dos_name) == Some(FileKind::Screen)
            };
            entries.iter().filter(is_screen).map(|entry| folder.join(&entry.name))
        })
    }
}
