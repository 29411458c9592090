//! The saves that a board has kept.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::Disk;
use super::save_record::{SaveRecord, SaveStage, numbered};
use crate::board::settings::OWN_FOLDER;
use crate::board::{BoardPath, Refusal, Settings};

const PROTECTED_SECONDS: i64 = 90 * 24 * 60 * 60;

/// One save, with every file as it was before and after.
#[derive(Debug, Clone)]
pub struct Backup {
    pub(super) root: PathBuf,
    pub(super) record: SaveRecord,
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

/// Removes the oldest backups beyond the board's limit. The sysop's last save always stays, and so does a recent
/// one that holds the only copy of a door's files.
pub(super) fn prune(disk: &Disk, settings: &Settings) -> Result<(), Refusal> {
    let (mut taken, mut last_save_seen) = (0, false);
    for backup in all(disk.root()).flatten() {
        let is_protected = backup.is_protected();
        taken += if is_protected { 0 } else { backup.size };
        if last_save_seen && !is_protected && taken > u64::from(settings.backup_megabytes) << 20 {
            disk.remove_folder(&backup.record.folder)?;
        }
        last_save_seen |= !backup.record.manifest.automatic;
    }
    Ok(())
}

/// Removes the folders that a save made, where `deleted` were their last files.
pub(super) fn remove_emptied_folders(disk: &Disk, deleted: &[BoardPath]) {
    let emptied: BTreeSet<_> = deleted.iter().flat_map(BoardPath::folders_above).collect();
    if emptied.is_empty() {
        return;
    }
    let items = all(disk.root()).flatten().flat_map(|backup| backup.record.manifest.files);
    let made: BTreeSet<_> =
        items.flat_map(|item| item.path.folders_above().take(item.new_folders).collect::<Vec<_>>()).collect();
    for folder in emptied.iter().rev().filter(|folder| made.contains(folder)) {
        // This fails for a folder that still holds something.
        let _ = std::fs::remove_dir(folder.under(disk.root()));
    }
}

impl Backup {
    /// Whether it is recent, and deleted or replaced files whole, as an uninstall, an update or a reset does.
    fn is_protected(&self) -> bool {
        let manifest = &self.record.manifest;
        manifest.files.iter().any(|item| item.existed && item.marks.is_some())
            && jiff::Timestamp::now().as_second().saturating_sub(manifest.time) < PROTECTED_SECONDS
    }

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
}
