//! The open board. [`Board`] is wholly in memory; [`disk`] fills it and writes it back.

mod cache;
mod category_names;
mod change;
mod delta;
pub mod diff;
mod digest;
pub mod disk;
mod document;
mod door_file;
pub mod door_kinds;
mod drives;
mod history;
mod installed;
mod installs;
mod kind;
pub mod launched;
mod listing;
mod marks;
mod merge;
mod outside_changes;
mod path;

mod replay;
mod running;
pub mod settings;
pub mod settings_edits;
#[cfg(test)]
mod tests;
mod undo_step;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use change::{Change, Refusal};
pub use digest::digest;
pub use door_file::{FileGroup, is_download_list, is_text};
pub use drives::{Located, SoftwareFolders, paths_in};
pub use history::{History, UnsavedStep};
pub use installed::InstalledFile;
pub use installs::{Install, Program};
pub use kind::{FileKind, TRIVIA_SCREENS};
pub use launched::{LaunchedDoor, Processor};
pub use listing::{Entry, EntryKind, is_windows_program};
pub use marks::FileMarks;
pub use merge::{Keep, with_last_line_ended};
pub use outside_changes::{Content, FileOutcome, Update};
pub use path::BoardPath;
pub use running::BoardState;
pub use settings::Settings;

use document::Document;

/// A file's contents, shared rather than copied.
pub type Bytes = Arc<Vec<u8>>;

/// Every known file of a board, as saved and as edited. A clone is a cheap snapshot for another thread.
#[derive(Clone, Default)]
pub struct Board {
    root: PathBuf,
    documents: Arc<BTreeMap<BoardPath, Document>>,
    folders: Arc<BTreeMap<BoardPath, Arc<[Entry]>>>,
    settings: Arc<Settings>,
    door_kinds: Arc<door_kinds::DoorKinds>,
    guessed_drive_c: PathBuf,
    software_folders: Arc<SoftwareFolders>,
    revision: u64,
    cache: cache::Cache,
}

impl Board {
    /// A board at the absolute path `root` of which nothing is read yet.
    pub fn empty(root: PathBuf) -> Self {
        Self { guessed_drive_c: root.clone(), root, revision: document::next_revision(), ..Self::default() }
    }

    /// A board that exists only in memory, from paths such as `SF/SF.BAT`.
    pub fn from_files<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        let mut board = Self::empty(PathBuf::from("/board"));
        let update = Update::of_files(files.iter().map(|(path, bytes)| (*path, bytes.as_ref())));
        History::default().absorb(&mut board, update);
        board
    }

    /// The folder that was opened.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn host_path(&self, path: &BoardPath) -> PathBuf {
        path.under(&self.root)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Differs after any change to any file or folder, and between boards: a key for caches.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Differs after any change to one file; 0 for a file that was never there.
    pub fn revision_of(&self, path: &BoardPath) -> u64 {
        self.documents.get(path).map_or(0, |document| document.revision)
    }

    /// A file with its unsaved edits; `None` if it is missing or refused.
    pub fn bytes(&self, path: &BoardPath) -> Option<&Bytes> {
        self.documents.get(path).filter(|document| document.fault.is_none())?.current.as_ref()
    }

    /// As [`bytes`](Self::bytes), with the reason when there are none.
    pub fn read(&self, path: &BoardPath) -> Result<&Bytes, Refusal> {
        self.bytes(path)
            .ok_or_else(|| Refusal::at(path, self.fault(path).unwrap_or("The file is not there.")))
    }

    /// A file as it stands on disk.
    pub fn saved_bytes(&self, path: &BoardPath) -> Option<&Bytes> {
        self.documents.get(path)?.saved.as_ref()
    }

    /// Why a file that exists is refused: too large, unreadable or not text.
    pub fn fault(&self, path: &BoardPath) -> Option<&str> {
        self.documents.get(path)?.fault.as_deref()
    }

    /// When a known file was last written on disk.
    pub fn modified(&self, path: &BoardPath) -> Option<SystemTime> {
        self.documents.get(path)?.modified
    }

    /// The date and read-only mark that a change gave a file.
    pub fn marks(&self, path: &BoardPath) -> Option<FileMarks> {
        self.documents.get(path)?.marks
    }

    pub fn kind(&self, path: &BoardPath) -> Option<FileKind> {
        self.documents.get(path).map(|document| document.kind)
    }

    /// Every known file that exists, counting unsaved creations and deletions, and refused files.
    pub fn files(&self) -> impl Iterator<Item = (&BoardPath, FileKind)> {
        let existing = self.documents.iter().filter(|(_, document)| document.exists());
        existing.map(|(path, document)| (path, document.kind))
    }

    pub fn files_of(&self, kind: FileKind) -> impl Iterator<Item = &BoardPath> {
        self.files().filter(move |(_, found)| *found == kind).map(|(path, _)| path)
    }

    pub fn is_unsaved(&self, path: &BoardPath) -> bool {
        self.documents.get(path).is_some_and(|document| document.unsaved)
    }

    /// The files that saving would write, create or delete.
    pub fn unsaved(&self) -> impl Iterator<Item = &BoardPath> {
        self.documents.iter().filter(|(_, document)| document.unsaved).map(|(path, _)| path)
    }

    /// The unsaved files, each as it was read and as it is now.
    pub fn unsaved_versions(&self) -> Vec<FileVersions> {
        let unsaved = self.documents.iter().filter(|(_, document)| document.unsaved);
        unsaved
            .map(|(path, document)| FileVersions {
                path: path.clone(),
                before: document.saved.clone(),
                after: document.current.clone(),
            })
            .collect()
    }

    /// The board as it would be after `change`, for building one change out of several.
    pub fn with(&self, change: &Change) -> Result<Self, Refusal> {
        let mut board = self.clone();
        History::default().take_in(&mut board, change);
        change.files().try_for_each(|(path, _)| board.check_writable(path, change))?;
        change
            .files()
            .for_each(|(path, bytes)| board.set_current(path, bytes.cloned(), change.marks_of(path)));
        Ok(board)
    }

    fn check_writable(&self, path: &BoardPath, change: &Change) -> Result<(), Refusal> {
        if !self.is_within_drives(path) {
            return Err(Refusal::at(path, "This is outside the board's folder and its mapped drives."));
        }
        match self.documents.get(path) {
            Some(Document { fault: Some(fault), saved, .. })
                if saved.is_none() || !change.replaces_whole(path) =>
            {
                Err(Refusal::at(path, fault))
            }
            None if self.exists(path) => Err(Refusal::at(path, "A file of this name is already there.")),
            _ => Ok(()),
        }
    }

    /// A file's bytes even when they are refused as not text.
    pub fn current(&self, path: &BoardPath) -> Option<Bytes> {
        self.documents.get(path)?.current.clone()
    }

    fn set_current(&mut self, path: &BoardPath, bytes: Option<Bytes>, marks: Option<FileMarks>) {
        let kind = FileKind::of(path, bytes.as_deref().map_or(&[], Vec::as_slice));
        self.edit_document(path, kind, |document| (document.current, document.marks) = (bytes, marks));
    }

    /// The one way to alter a document, so that what is derived from it stays true.
    fn edit_document(&mut self, path: &BoardPath, kind: FileKind, edit: impl FnOnce(&mut Document)) {
        let documents = Arc::make_mut(&mut self.documents);
        let document =
            documents.entry(path.clone()).or_insert_with(|| Document { kind, ..Document::default() });
        edit(document);
        document.refresh();
        let revision = document.revision;
        let affects_layouts = matches!(document.kind, FileKind::Settings | FileKind::TriviaConfig);
        if document.kind == FileKind::Settings {
            let parsed = document.current.as_deref().map(|bytes| Settings::parse(bytes)).transpose();
            if let Err(fault) = &parsed {
                document.fault = Some(fault.to_string());
            }
            self.settings = Arc::new(parsed.ok().flatten().unwrap_or_default());
        } else if document.kind == FileKind::DoorKind {
            self.read_door_kinds();
        }
        if affects_layouts {
            self.give_layouts_their_category_names();
        }
        self.set_revision(revision);
    }
}

/// One file before and after a save. `None` means that it does not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileVersions {
    pub path: BoardPath,
    pub before: Option<Bytes>,
    pub after: Option<Bytes>,
}
