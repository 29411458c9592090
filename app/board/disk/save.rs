//! Saving a board's unsaved files over whatever the disk holds by now.

use std::path::PathBuf;

use super::files::{Disk, read_limited};
use super::{backups, late, transaction};
use crate::board::merge::Merger;
use crate::board::settings::SettingsFault;
use crate::board::{Board, BoardPath, Bytes, FileKind, FileVersions, History, Refusal, Settings};

/// A board's unsaved work at one moment, to hand to another thread.
#[derive(Debug, Clone)]
pub struct SaveRequest {
    pub description: String,
    pub files: Vec<FileVersions>,
    settings: Settings,
    steps: usize,
}

#[derive(Debug, Default)]
pub struct Saved {
    /// The backup's id; `None` if the disk already held these bytes.
    pub backup: Option<String>,
    pub notes: Vec<String>,
}

impl SaveRequest {
    pub fn new(board: &Board, history: &History) -> Self {
        Self {
            description: history.summary(board),
            files: board.unsaved_versions(),
            settings: board.settings().clone(),
            steps: history.steps_since_save(),
        }
    }

    /// Call once the request has been saved.
    pub fn mark_saved(&self, board: &mut Board, history: &mut History) {
        history.mark_saved(board, &self.files, self.steps);
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &BoardPath> {
        self.files.iter().map(|file| &file.path)
    }
}

pub(super) fn save(disk: &Disk, request: &SaveRequest) -> Result<Saved, Refusal> {
    if request.files.is_empty() {
        return Ok(Saved::default());
    }
    let _lock = disk.lock()?;
    let mut notes = put_right(disk, &stored_settings(disk)?)?;
    let files = carry_onto_disk(disk, request)?;
    if files.is_empty() {
        return Ok(Saved { backup: None, notes });
    }
    let backup = transaction::commit(disk, &request.settings, &request.description, false, files)?;
    // The save stands whatever happens to these, and the next one tries them again.
    notes.extend(late::collect(disk, &request.settings).ok().flatten());
    let _ = backups::prune(disk, &request.settings);
    Ok(Saved { backup: Some(backup), notes })
}

/// The only write that opening makes: settles an interrupted save and collects late uploads.
pub(super) fn recover(disk: &Disk) -> Vec<String> {
    if transaction::unfinished(disk).is_empty() && !late::is_waiting(disk) {
        return Vec::new();
    }
    let recovered = stored_settings(disk).and_then(|settings| {
        let _lock = disk.lock()?;
        put_right(disk, &settings)
    });
    recovered.unwrap_or_else(|refusal| vec![format!("An earlier save could not be put right. {refusal}")])
}

fn put_right(disk: &Disk, settings: &Settings) -> Result<Vec<String>, Refusal> {
    let unfinished = transaction::unfinished(disk);
    let recovered = unfinished.iter().rev().map(|folder| transaction::recover(disk, settings, folder));
    let mut notes = recovered.collect::<Result<Vec<_>, _>>()?;
    late::tidy(disk)?;
    notes.extend(late::collect(disk, settings)?);
    Ok(notes)
}

/// A newer Doorwright's journal cannot be understood, so its board is not written to.
fn stored_settings(disk: &Disk) -> Result<Settings, Refusal> {
    let bytes = read_limited(&disk.real(&Settings::path()), FileKind::Settings.size_limit());
    match bytes.map(|bytes| Settings::parse(&bytes)) {
        Ok(Ok(settings)) => Ok(settings),
        Ok(Err(newer @ SettingsFault::Newer(_))) => Err(Refusal::at(Settings::path(), newer)),
        _ => Ok(Settings::default()),
    }
}

/// Each file as the disk holds it now, and with the request's edits made to that.
fn carry_onto_disk(disk: &Disk, request: &SaveRequest) -> Result<Vec<FileVersions>, Refusal> {
    let mut carried: Vec<(PathBuf, FileVersions)> = Vec::new();
    for file in &request.files {
        let real = disk.real(&file.path);
        let merger = Merger::of(&file.path, &request.settings);
        let merge = |onto: &Option<Bytes>| {
            let reason = "The same place was changed outside Doorwright, so nothing was saved.";
            merger.merge(&file.before, &file.after, onto).map_err(|_| Refusal::at(&file.path, reason))
        };
        // Two nodes can share one file through a link.
        let same = |other: &PathBuf| *other == real || same_file::is_same_file(other, &real).unwrap_or(false);
        match carried.iter_mut().find(|(other, _)| same(other)) {
            Some((_, twin)) => twin.after = merge(&twin.after)?,
            None => {
                let before = match merger {
                    Merger::Records(layout) => disk.read_at_rest(&real, layout)?,
                    _ => disk.read(&real)?,
                };
                let after = merge(&before)?;
                carried.push((real, FileVersions { path: file.path.clone(), before, after }));
            }
        }
    }
    Ok(carried.into_iter().map(|(_, file)| file).filter(|file| file.before != file.after).collect())
}
