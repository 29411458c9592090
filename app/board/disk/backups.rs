//! The saves that a board has kept, and restoring the files as they were before one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{Disk, LARGEST_FILE};
use super::read::read_limited;
use super::save_record::{SaveRecord, SaveStage, numbered};
use crate::board::kind::{has_menu_and_batch, is_door_file};
use crate::board::merge::Merger;
use crate::board::settings::OWN_FOLDER;
use crate::board::{
    Board, BoardPath, Bytes, Change, Content, FileKind, FileVersions, History, Refusal, Settings, Update,
};

/// One save, with every file as it was before and after.
#[derive(Debug, Clone)]
pub struct Backup {
    root: PathBuf,
    record: SaveRecord,
    /// The bytes that it takes on disk.
    pub size: u64,
}

/// The backups of the board in `root`, newest first, with the reason in place of a damaged one.
pub fn backups(root: &Path) -> Vec<Result<Backup, Refusal>> {
    all(root).filter(|backup| !backup.as_ref().is_ok_and(|backup| backup.record.manifest.automatic)).collect()
}

fn all(root: &Path) -> impl Iterator<Item = Result<Backup, Refusal>> {
    let folders =
        numbered(&root.join(OWN_FOLDER).join("backups")).into_iter().rev().map(|(_, folder)| folder);
    folders.filter(|folder| SaveStage::Done.manifest_in(folder).exists()).map(|folder| {
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let size = entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum();
        Ok(Backup { root: root.to_owned(), record: SaveRecord::read(&folder, SaveStage::Done)?, size })
    })
}

/// Removes the oldest backups beyond the board's limit. The sysop's last save always stays.
pub(super) fn prune(disk: &Disk, settings: &Settings) -> Result<(), Refusal> {
    let (mut taken, mut last_save_seen) = (0, false);
    for backup in all(disk.root()).flatten() {
        taken += backup.size;
        if last_save_seen && taken > u64::from(settings.backup_megabytes) << 20 {
            disk.remove_folder(&backup.record.folder)?;
        }
        last_save_seen |= !backup.record.manifest.automatic;
    }
    Ok(())
}

/// Removes the folders that a save made, where `deleted` were their last files.
pub(super) fn remove_emptied_folders(disk: &Disk, deleted: &[BoardPath]) {
    let above = |path: &BoardPath| {
        std::iter::successors(Some(path.parent()), |folder| {
            Some(folder.parent()).filter(|parent| parent != folder)
        })
    };
    let emptied: BTreeSet<_> = deleted.iter().flat_map(above).collect();
    if emptied.is_empty() {
        return;
    }
    let items = all(disk.root()).flatten().flat_map(|backup| backup.record.manifest.files);
    let made: BTreeSet<_> = items.flat_map(|item| above(&item.path).take(item.new_folders)).collect();
    for folder in emptied.iter().rev().filter(|folder| made.contains(folder)) {
        // This fails for a folder that still holds something.
        let _ = std::fs::remove_dir(folder.under(disk.root()));
    }
}

impl Backup {
    pub fn id(&self) -> String {
        self.record.id()
    }

    pub fn time(&self) -> jiff::Timestamp {
        jiff::Timestamp::from_second(self.record.manifest.time).unwrap_or_default()
    }

    /// The time on this computer's clock, to the minute.
    pub fn local_time(&self) -> String {
        self.time().to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    }

    pub fn description(&self) -> &str {
        &self.record.manifest.description
    }

    pub fn paths(&self) -> impl Iterator<Item = &BoardPath> {
        self.record.manifest.files.iter().map(|item| &item.path)
    }

    /// Reads what [`Restorable::change`] needs. A menu and its SF.BAT must be restored together. If this save
    /// has only one of them, the other comes from the first `later` save that changed both. `later` is newest first.
    pub fn restorable(&self, later: &[Self]) -> Result<Restorable, Refusal> {
        let (own, mut partners) = (self.record.files()?, Vec::<FileVersions>::new());
        for backup in later.iter().rev() {
            let is_held = |path: &BoardPath| own.iter().chain(&partners).any(|file| file.path == *path);
            let is_brought = |path: &BoardPath| {
                !is_held(path)
                    && is_door_file(path)
                    && backup.paths().any(|other| are_partners(path, other) && is_held(other))
            };
            if backup.paths().any(is_brought) {
                let brought: Vec<_> =
                    backup.record.files()?.into_iter().filter(|file| is_brought(&file.path)).collect();
                partners.extend(brought);
            }
        }
        let read = |file: &FileVersions| {
            let bytes = read_limited(&file.path.under(&self.root), LARGEST_FILE).ok()?;
            // Most are as the save left them, and need not be in memory twice.
            Some((file.path.clone(), file.after.clone().filter(|after| *after == bytes).unwrap_or(bytes)))
        };
        Ok(Restorable {
            id: self.id(),
            description: self.description().to_owned(),
            on_disk: own.iter().filter_map(read).collect(),
            own,
            partners,
        })
    }
}

fn are_partners(one: &BoardPath, other: &BoardPath) -> bool {
    one.parent() == other.parent() && has_menu_and_batch([one, other].into_iter())
}

/// The files that restoring one save puts back.
pub struct Restorable {
    id: String,
    description: String,
    /// The files of the save itself, without `partners`.
    pub own: Vec<FileVersions>,
    partners: Vec<FileVersions>,
    /// What the disk holds for `own`. The board may never have read some, such as a door's programs.
    on_disk: Vec<(BoardPath, Bytes)>,
}

impl Restorable {
    /// Gives `board` those of the files that it has not read. Call it before [`change`](Self::change).
    pub fn load_into(&self, board: &mut Board, history: &mut History) {
        let unread = self.on_disk.iter().filter(|(path, _)| board.kind(path).is_none());
        let files = unread.map(|(path, bytes)| {
            (path.clone(), FileKind::of(path, bytes), Content::Read { bytes: bytes.clone(), modified: None })
        });
        let update = Update { files: files.collect(), ..Update::default() };
        history.absorb(board, update);
    }

    /// Puts back the files as they were before the save. Questions, uploads and Doorwright's own lists keep what
    /// has been added to them since.
    pub fn change(&self, board: &Board) -> Change {
        let mut change =
            Change::new(format!("Took back save {} ({})", self.id, self.description)).restoring();
        for FileVersions { path, before, after } in &self.own {
            let current = board.current(path);
            let merged = match board.merger(path) {
                merger @ (Merger::Records(_) | Merger::List | Merger::Settings) => {
                    merger.merge(after, before, &current).ok()
                }
                _ => None,
            };
            if merged.is_none() && current.is_some() && current != *after && current != *before {
                change = change.warn(format!(
                    "{path} was also changed after save {}. Restoring it takes back those later changes too.",
                    self.id
                ));
            }
            change = change.set(path, merged.unwrap_or_else(|| before.clone()));
        }
        let layouts = |board: &Board| board.settings().layouts().count();
        if board.with(&change).is_ok_and(|restored| layouts(&restored) < layouts(board)) {
            change = change.warn("The question files become read-only until you confirm their layout again.");
        }
        self.partners.iter().fold(change, |change, FileVersions { path, before, .. }| {
            let reason = format!("{path} is restored too, because the door menu and SF.BAT must match.");
            change.set(path, before.clone()).warn(reason)
        })
    }
}
