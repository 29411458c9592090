//! Unsaved door edits when the disk changes under them.
//!
//! A door's letter is its place in the menu, so merging the menu and SF.BAT line by line, each on its
//! own, crosses doors. The edits are made again on the new files instead, or the sysop chooses one
//! side for all the files together.

use std::collections::{BTreeMap, BTreeSet};

use super::history::UnsavedStep;
use super::kind::{has_menu_and_batch, is_door_file};
use super::merge::is_menu_with_same_letters;
use super::undo_step::Target;
use super::{
    Board, BoardPath, Bytes, Change, Content, FileKind, FileOutcome, FileVersions, History, Refusal,
};

type DiskFile = (BoardPath, FileKind, Content);

impl UnsavedStep {
    /// The same step, made on `board`. Files that no intent wrote are merged.
    fn replay(&self, board: &Board) -> Result<Change, Refusal> {
        let mut change = Change::new(&self.description);
        for file in self.versions.iter().filter(|file| !self.intents.files.contains(&file.path)) {
            let merged =
                board.merger(&file.path).merge(&file.before, &file.after, &board.current(&file.path));
            change = change.set(
                &file.path,
                merged.map_err(|_| Refusal::at(&file.path, "It was changed in the same place."))?,
            );
            change = change.marked(&file.path, self.marks.get(&file.path).copied());
        }
        if change.files().next().is_some() {
            change = self.warnings.iter().fold(change, Change::warn);
        }
        let is_one_edit = self.intents.all.len() == 1 && change.files().next().is_none();
        for intent in &self.intents.all {
            let again = intent(&board.with(&change)?)?;
            change = if is_one_edit { again } else { change.and(again) };
        }
        Ok(change)
    }
}

impl History {
    /// The files that must not be merged one by one with a change on disk, as things stand.
    pub(super) fn linked_door_files(&self, board: &Board) -> BTreeSet<BoardPath> {
        let mut linked: BTreeSet<_> =
            self.steps_to_replay().flat_map(|step| step.paths.iter().cloned()).collect();
        if !linked.is_empty() || has_menu_and_batch(board.unsaved()) {
            linked.extend(
                board.files_of(FileKind::DoorMenu).chain(board.files_of(FileKind::MainBatch)).cloned(),
            );
        }
        linked
    }

    /// Takes in outside changes to linked files: by making the edits again, or else by leaving the choice to the sysop.
    pub(super) fn absorb_linked(
        &mut self,
        board: &mut Board,
        files: Vec<DiskFile>,
    ) -> Vec<(BoardPath, FileOutcome)> {
        let steps: Vec<_> = self.steps_to_replay().cloned().collect();
        if board.clashes().is_empty() {
            self.versions_before_clash.clear();
        }
        let taken: Vec<_> = self.versions_before_clash.keys().cloned().collect();
        let outcome = match try_replay(board, &steps, &files, &taken) {
            Some(changes) => {
                self.forget_steps(&steps);
                self.rewind(board, &steps, &files, &taken);
                // The same changes have just been made on a copy of this board.
                changes.iter().for_each(|change| drop(self.apply(board, change)));
                self.versions_before_clash.clear();
                FileOutcome::Merged
            }
            None => self.clash_together(board, &files),
        };
        files.into_iter().map(|(path, ..)| (path, outcome)).collect()
    }

    /// Takes `steps` back, and the disk's `files` in. Those in `taken` came from the disk during a clash.
    fn rewind(&mut self, board: &mut Board, steps: &[UnsavedStep], files: &[DiskFile], taken: &[BoardPath]) {
        let versions = steps.iter().rev().flat_map(|step| &step.versions);
        let earliest: BTreeMap<_, _> =
            versions.map(|file| (file.path.clone(), file.before.clone())).collect();
        let edited = earliest.into_iter().filter(|(path, _)| !taken.contains(path));
        self.move_to(board, edited.map(|(path, bytes)| Target { path, bytes, marks: None }).collect());
        for (path, kind, content) in files {
            self.absorb_file(board, path, *kind, content.clone());
        }
    }

    fn clash_together(&mut self, board: &mut Board, files: &[DiskFile]) -> FileOutcome {
        let linked = self.linked_door_files(board);
        for (path, kind, content) in files {
            if board.is_unsaved(path) {
                board.edit_document(path, *kind, |document| document.clash = Some(content.bytes().cloned()));
            } else {
                self.versions_before_clash.entry(path.clone()).or_insert_with(|| board.current(path));
                self.absorb_file(board, path, *kind, content.clone());
            }
        }
        let unsaved: Vec<_> = linked.iter().filter(|path| board.is_unsaved(path)).collect();
        for path in &unsaved {
            board.edit_document(path, FileKind::Other, |document| {
                document.clash.get_or_insert_with(|| document.saved.clone());
            });
        }
        if unsaved.is_empty() {
            self.stop_replaying();
            return FileOutcome::Changed;
        }
        FileOutcome::Clashed
    }

    /// The files whose clashes are settled by one choice, `path` among them.
    pub fn settled_with(&self, board: &Board, path: &BoardPath) -> BTreeSet<BoardPath> {
        Some(self.linked_door_files(board))
            .filter(|linked| linked.contains(path))
            .unwrap_or_else(|| [path.clone()].into())
    }

    /// Whether a clash in `path` is between two sets of doors that could be crossed by merging them.
    pub(super) fn may_cross_doors(&self, board: &Board, path: &BoardPath) -> bool {
        let (together, clashes) = (self.settled_with(board, path), board.clashes());
        let may_cross = |path: &BoardPath| {
            let (saved, current) = (board.saved_bytes(path).cloned(), board.current(path));
            let base = self.versions_before_clash.get(path).unwrap_or(&saved);
            let disks = clashes.iter().find(|file| file.path == *path).map_or(&saved, |file| &file.before);
            match FileKind::by_name(path) {
                Some(FileKind::DoorMenu) => !is_menu_with_same_letters(path, &[base, &current, disks]),
                Some(FileKind::MainBatch) => base != disks,
                _ => false,
            }
        };
        together.len() > 1 && together.iter().any(may_cross)
    }

    /// A file of [`Board::clashes`] as each choice would leave it. Door edits are dropped whole, since they span files.
    pub fn choices_in(&self, board: &Board, clash: &FileVersions) -> FileVersions {
        if self.settled_with(board, &clash.path).len() == 1 {
            board.choices_in(clash)
        } else if self.may_cross_doors(board, &clash.path) {
            clash.clone()
        } else {
            FileVersions { after: board.choices_in(clash).after, ..clash.clone() }
        }
    }

    /// Call once the sysop has chosen: the edits no longer start from what is on disk.
    /// Gives the sysop's versions of the files that only the disk changed.
    pub(super) fn stop_replaying(&mut self) -> BTreeMap<BoardPath, Option<Bytes>> {
        for step in &mut self.unsaved {
            (step.intents, step.versions) = Default::default();
        }
        std::mem::take(&mut self.versions_before_clash)
    }
}

/// What `steps` come to on the disk's `files`, if every one of them can be made there.
fn try_replay(
    board: &Board,
    steps: &[UnsavedStep],
    files: &[DiskFile],
    taken: &[BoardPath],
) -> Option<Vec<Change>> {
    let mut board = board.clone();
    History::default().rewind(&mut board, steps, files, taken);
    let merged_steps =
        steps.iter().flat_map(|step| step.paths.iter().filter(|path| !step.intents.files.contains(path)));
    if has_menu_and_batch(board.unsaved().chain(merged_steps)) || steps.is_empty() {
        return None;
    }
    let is_involved =
        |path: &BoardPath| is_door_file(path) || steps.iter().any(|step| step.paths.contains(path));
    if board.clashes().iter().any(|file| is_involved(&file.path)) {
        return None;
    }
    let replay = |step: &UnsavedStep| {
        let change = step.replay(&board).ok()?;
        board = board.with(&change).ok()?;
        Some(change)
    };
    steps.iter().map(replay).collect()
}
