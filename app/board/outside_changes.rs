//! Taking in what the disk says: files that appear, change and go, perhaps under unsaved edits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use super::change::WholeFile;
use super::document::next_revision;
use super::merge::Keep;
use super::undo_step::SettledClash;
use super::{Board, BoardPath, Bytes, Change, Entry, EntryKind, FileKind, FileVersions, History, Refusal};

/// What a file holds on disk.
#[derive(Debug, Clone)]
pub enum Content {
    Absent,
    Read { bytes: Bytes, modified: Option<SystemTime> },
    Unreadable(String),
}

/// The folders and files that the scanner has found changed.
#[derive(Debug, Default)]
pub struct Update {
    /// A folder's entries, or `None` when it is gone.
    pub folders: Vec<(BoardPath, Option<Arc<[Entry]>>)>,
    pub files: Vec<(BoardPath, FileKind, Content)>,
}

/// What an [`Update`] did to one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileOutcome {
    Created,
    Changed,
    Deleted,
    /// The unsaved edits were carried onto the new bytes.
    Merged,
    /// The sysop must choose; see [`Board::clashes`].
    Clashed,
}

impl Content {
    pub(super) fn bytes(&self) -> Option<&Bytes> {
        if let Self::Read { bytes, .. } = self { Some(bytes) } else { None }
    }
}

impl Update {
    pub fn is_empty(&self) -> bool {
        self.folders.is_empty() && self.files.is_empty()
    }

    /// What scanning a folder of just these files would report.
    pub(super) fn of_files<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut folders = BTreeMap::from([(BoardPath::root(), BTreeSet::new())]);
        let mut update = Self::default();
        for (path, bytes) in files {
            let path = BoardPath::new(path);
            let (mut child, mut kind) = (path.clone(), EntryKind::File);
            while child != child.parent() {
                folders.entry(child.parent()).or_default().insert(Entry::new(child.name().into(), kind));
                (child, kind) = (child.parent(), EntryKind::Folder);
            }
            let content = Content::Read { bytes: Arc::new(bytes.to_vec()), modified: None };
            update.files.push((path.clone(), FileKind::of(&path, bytes), content));
        }
        update.folders =
            folders.into_iter().map(|(path, entries)| (path, Some(entries.into_iter().collect()))).collect();
        update
    }
}

impl Board {
    /// Files whose unsaved edits collide with an outside change. `before` is the disk's version.
    pub fn clashes(&self) -> Vec<FileVersions> {
        let clash = |(path, document): (&BoardPath, &super::Document)| {
            Some(FileVersions {
                path: path.clone(),
                before: document.clash.clone()?,
                after: document.current.clone(),
            })
        };
        self.documents.iter().filter_map(clash).collect()
    }

    /// A file of [`clashes`](Self::clashes) as each choice would leave it. The two differ only where the edits collide.
    pub(super) fn choices_in(&self, clash: &FileVersions) -> FileVersions {
        let (merger, base) = (self.merger(&clash.path), self.saved_bytes(&clash.path).cloned());
        let [before, after] =
            [Keep::Disk, Keep::Mine].map(|keep| merger.settle(&base, &clash.after, &clash.before, keep));
        FileVersions { path: clash.path.clone(), before, after }
    }
}

impl History {
    /// Brings `board` up to date with the disk, carrying unsaved edits and undo along.
    pub fn absorb(&mut self, board: &mut Board, mut update: Update) -> Vec<(BoardPath, FileOutcome)> {
        if update.is_empty() {
            return Vec::new();
        }
        let folders = Arc::make_mut(&mut board.folders);
        for (path, entries) in update.folders {
            match entries {
                Some(entries) => folders.insert(path, entries),
                None => folders.remove(&path),
            };
        }
        board.set_revision(next_revision());
        // Settings first: they hold the layouts by which question files merge.
        update.files.sort_by_key(|(_, kind, _)| *kind != FileKind::Settings);
        let linked = self.linked_door_files(board);
        let (linked, others): (Vec<_>, Vec<_>) = update.files.into_iter().partition(|(path, _, content)| {
            let is_clashing = board.documents.get(path).is_some_and(|document| document.clash.is_some());
            let is_news = content.bytes() != board.saved_bytes(path) || is_clashing;
            linked.contains(path) && is_news && !matches!(content, Content::Unreadable(_))
        });
        let outcomes = others.into_iter().filter_map(|(path, kind, content)| {
            self.absorb_file(board, &path, kind, content).map(|outcome| (path, outcome))
        });
        let mut outcomes: Vec<_> = outcomes.collect();
        if !linked.is_empty() {
            outcomes.extend(self.absorb_linked(board, linked));
        }
        board.guessed_drive_c = board.guess_drive_c();
        outcomes
    }

    /// Gives `board` the files that were read for `change`, but for those that it keeps current itself.
    pub(super) fn take_in(&mut self, board: &mut Board, change: &Change) {
        for WholeFile { path, bytes, marks } in &change.known {
            let kind = FileKind::of(path, bytes);
            if board.modified(path).is_none() && !board.is_unsaved(path) {
                self.absorb_file(board, path, kind, Content::Read { bytes: bytes.clone(), modified: None });
            }
            if board.current(path).as_ref() == Some(bytes) && !board.is_unsaved(path) {
                board.edit_document(path, kind, |document| document.marks = Some(*marks));
            }
        }
    }

    pub(super) fn absorb_file(
        &mut self,
        board: &mut Board,
        path: &BoardPath,
        kind: FileKind,
        content: Content,
    ) -> Option<FileOutcome> {
        let (on_disk, modified, unreadable) = match content {
            Content::Absent => (None, None, None),
            Content::Read { bytes, modified } => (Some(bytes), modified, None),
            Content::Unreadable(reason) => (None, None, Some(reason)),
        };
        let (saved, current) = (board.saved_bytes(path).cloned(), board.current(path));
        // A file that is locked for a moment must not cost the sysop their edits.
        if on_disk == saved || (unreadable.is_some() && saved != current) {
            board.edit_document(path, kind, |document| {
                (document.modified, document.clash) = (modified, None);
                document.unreadable = unreadable.filter(|_| saved == current);
            });
            return None;
        }
        let merged = board.merger(path).merge(&saved, &current, &on_disk);
        let outcome = match (&merged, &saved, &on_disk) {
            (Err(_), ..) => FileOutcome::Clashed,
            _ if saved != current => FileOutcome::Merged,
            (_, None, _) => FileOutcome::Created,
            (.., None) if unreadable.is_none() => FileOutcome::Deleted,
            _ => FileOutcome::Changed,
        };
        if merged.is_ok() {
            self.remember_version(path, current);
        }
        board.edit_document(path, kind, |document| {
            (document.modified, document.unreadable, document.marks) = (modified, unreadable, None);
            match merged {
                Ok(merged) => (document.saved, document.current, document.clash) = (on_disk, merged, None),
                Err(_) => document.clash = Some(on_disk),
            }
        });
        Some(outcome)
    }

    /// Settles a clash: where the edits collide, or for the whole of files that belong together. Taking the disk's
    /// side is a step, so undo brings the edits back.
    pub fn resolve(&mut self, board: &mut Board, path: &BoardPath, keep: Keep) -> Result<(), Refusal> {
        let together = self.settled_with(board, path);
        let is_whole = self.may_cross_doors(board, path);
        let clashes = board.clashes().into_iter().filter(|file| together.contains(&file.path));
        let clashes: Vec<_> = clashes.map(|file| (self.choices_in(board, &file), file)).collect();
        let mut theirs = Change::new(format!("Took {} from the disk", path.name()));
        for (choices, file) in clashes {
            let base = board.saved_bytes(&file.path).cloned();
            self.remember_version(&file.path, file.after);
            if base != file.before {
                self.remember_clash(&file.path, SettledClash { base, theirs: file.before.clone(), is_whole });
            }
            board.edit_document(&file.path, FileKind::Other, |document| {
                (document.saved, document.current, document.clash) = (file.before, choices.after, None)
            });
            theirs = theirs.set(&file.path, choices.before);
        }
        let mut mine = Change::new("Kept your version of the doors");
        if together.len() > 1 {
            theirs = theirs.described("Took the doors from the disk");
            let only_disks = self.stop_replaying().into_iter().filter(|_| is_whole);
            mine = only_disks.fold(mine, |mine, (path, bytes)| mine.set(&path, bytes));
        }
        self.apply(board, if keep == Keep::Disk { &theirs } else { &mine }).map(drop)
    }

    /// Notes that `files`, and the first `steps` unsaved steps, are on disk. Edits made meanwhile stay unsaved.
    pub fn mark_saved(&mut self, board: &mut Board, files: &[FileVersions], steps: usize) {
        for file in files {
            board.edit_document(&file.path, FileKind::Other, |document| {
                (document.saved, document.clash) = (file.after.clone(), None);
            });
        }
        self.forget_saved(steps);
    }
}
