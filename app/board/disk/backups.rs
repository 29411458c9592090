//! The saves that a board has kept, and putting back what stood before one.

use std::path::Path;

use super::files::Disk;
use super::record::{Record, Stage, numbered};
use crate::board::merge::Merger;
use crate::board::settings::OWN_FOLDER;
use crate::board::{Board, BoardPath, Change, FileVersions, Refusal, Settings};

/// One save, with every file as it was before and after.
#[derive(Debug, Clone)]
pub struct Backup {
    record: Record,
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
    folders.filter(|folder| Stage::Done.manifest_in(folder).exists()).map(|folder| {
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let size = entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum();
        Ok(Backup { record: Record::read(&folder, Stage::Done)?, size })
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

    /// Reads the kept files from the disk.
    pub fn files(&self) -> Result<Vec<FileVersions>, Refusal> {
        self.record.files()
    }

    /// Puts back what stood before this save, from its [`files`](Self::files). Questions, uploads and
    /// Doorwright's own lists keep what has been added to them since.
    pub fn restore(&self, board: &Board, files: &[FileVersions]) -> Change {
        let change = Change::new(format!("Restored what stood before save {}", self.id())).restoring();
        files.iter().fold(change, |change, file| {
            let merged = match board.merger(&file.path) {
                merger @ (Merger::Records(_) | Merger::List | Merger::Settings) => {
                    merger.merge(&file.after, &file.before, &board.current(&file.path)).ok()
                }
                _ => None,
            };
            change.set(&file.path, merged.unwrap_or_else(|| file.before.clone()))
        })
    }
}
