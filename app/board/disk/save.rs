//! Saving a board's unsaved files over whatever the disk holds by now.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::files::Disk;
use super::read::read_limited;
use super::{access, backups, late_uploads, transaction};
use crate::board::merge::{Merger, slice};
use crate::board::running::is_batch;
use crate::board::settings::SettingsFault;
use crate::board::{
    Board, BoardPath, BoardState, Bytes, Content, FileKind, FileMarks, FileVersions, History, Refusal,
    Settings, Update,
};

/// A board's unsaved work at one moment, to hand to another thread.
#[derive(Debug, Clone)]
pub struct SaveRequest {
    pub description: String,
    pub files: Vec<FileVersions>,
    pub(super) marks: BTreeMap<BoardPath, FileMarks>,
    state: BoardState,
    /// Files that must be on disk as they were read, because door edits cannot be merged into them.
    expected: Vec<(BoardPath, Option<Bytes>)>,
    settings: Settings,
    steps: usize,
}

#[derive(Debug, Default)]
pub struct Saved {
    pub notes: Vec<String>,
    /// What was done, if it had to be made again on files that someone else had just changed.
    pub replayed: Option<String>,
    /// The batch files as they now stand on disk.
    pub(super) batch_files: Vec<(BoardPath, Bytes)>,
}

impl SaveRequest {
    pub fn new(board: &Board, history: &History) -> Self {
        Self {
            description: history.summary(board),
            files: board.unsaved_versions(),
            marks: board.unsaved().filter_map(|path| Some((path.clone(), board.marks(path)?))).collect(),
            state: BoardState::Running,
            expected: (history.linked_door_files(board).into_iter())
                .filter(|path| board.fault(path).is_none())
                .filter(|path| board.marks(path).is_none_or(|marks| marks.stands_for.is_none()))
                .map(|path| (path.clone(), board.saved_bytes(&path).cloned()))
                .collect(),
            settings: board.settings().clone(),
            steps: history.steps_since_save(),
        }
    }

    /// The same request, for a board that is known to be in this state.
    pub fn when(self, state: BoardState) -> Self {
        Self { state, ..self }
    }

    /// Call once the request has been saved.
    pub fn mark_saved(&self, board: &mut Board, history: &mut History, saved: &Saved) {
        history.mark_saved(board, &self.files, self.steps);
        let files = saved.batch_files.iter().map(|(path, bytes)| {
            (path.clone(), FileKind::of(path, bytes), Content::Read { bytes: bytes.clone(), modified: None })
        });
        history.absorb(board, Update { files: files.collect(), ..Update::default() });
    }

    /// The first file that is no longer on disk as the door edits need it.
    pub(super) fn outdated(&self, disk: &Disk) -> Option<&BoardPath> {
        let differs = |(path, bytes): &&(BoardPath, Option<Bytes>)| {
            disk.read(&disk.real(path)).is_ok_and(|now| now != *bytes)
        };
        self.expected.iter().find(differs).map(|(path, _)| path)
    }

    /// The files to read again afterwards, and to keep current. A new door's thousands are not among them,
    /// unless the save failed, perhaps over one of them.
    pub(super) fn paths_to_read(&self, is_saved: bool) -> impl Iterator<Item = &BoardPath> {
        let is_wanted = move |file: &&FileVersions| {
            let is_edited = file.before.is_some() && file.after.is_some();
            let is_known = FileKind::by_name(&file.path).is_some_and(|kind| kind != FileKind::Screen);
            let fits = slice(&file.after).len().max(slice(&file.before).len()) as u64
                <= FileKind::Other.size_limit();
            let is_real = self.marks.get(&file.path).is_none_or(|marks| marks.stands_for.is_none());
            is_real && (is_known || (fits && (is_edited || !is_saved)))
        };
        let outdated = self.expected.iter().map(|(path, _)| path).filter(move |_| !is_saved);
        self.files.iter().filter(is_wanted).map(|file| &file.path).chain(outdated)
    }
}

pub(super) fn save(disk: &Disk, request: &SaveRequest) -> Result<Saved, Refusal> {
    if request.files.is_empty() {
        return Ok(Saved::default());
    }
    let _lock = disk.lock()?;
    let _doors = super::DoorLock::take_around(disk.root(), request.files.iter().map(|file| &file.path))?;
    let mut notes = recover_earlier_saves(disk, &stored_settings(disk)?)?;
    if let Some(path) = request.outdated(disk) {
        return Err(Refusal::at(path, "It has just been changed outside Doorwright, so nothing was saved."));
    }
    let written = |file: FileVersions| {
        let marks = request.marks.get(&file.path).copied();
        file.into_written(request.state, marks)
    };
    let merged = merge_with_disk(disk, request)?.into_iter();
    let mut files = merged.map(written).collect::<Result<Vec<_>, _>>()?;
    let batches = files.iter().filter(|file| is_batch(&file.path));
    let batch_files = batches.filter_map(|file| Some((file.path.clone(), file.after.clone()?))).collect();
    files.retain(|file| file.before != file.after);
    if files.is_empty() && request.marks.values().all(|marks| marks.own_folders == 0) {
        return Ok(Saved { notes, replayed: None, batch_files });
    }
    let written = files.iter().filter(|file| file.after.is_some());
    let staying: BTreeSet<_> = written.filter_map(|file| super::folder_made_by(&file.path)).collect();
    let deleted = files.iter().filter(|file| file.after.is_none() && !staying.contains(&file.path.parent()));
    let deleted: Vec<_> = deleted.map(|file| file.path.clone()).collect();

    transaction::commit(disk, &request.settings, &request.description, false, files, &request.marks)?;
    // The save has succeeded even if these fail, and the next one tries them again.
    notes.extend(late_uploads::collect(disk, &request.settings).ok().flatten());
    backups::remove_emptied_folders(disk, &deleted);
    let _ = backups::prune(disk, &request.settings);
    Ok(Saved { notes, replayed: None, batch_files })
}

/// The only write that opening makes: finishes or undoes an interrupted save, and collects late uploads.
pub(super) fn recover(disk: &Disk) -> Vec<String> {
    let settings = stored_settings(disk);
    let has_late_questions = settings.as_ref().is_ok_and(|settings| late_uploads::is_waiting(disk, settings));
    if transaction::unfinished(disk).is_empty() && !has_late_questions {
        return Vec::new();
    }
    let recovered = settings.and_then(|settings| {
        let _lock = disk.lock()?;
        recover_earlier_saves(disk, &settings)
    });
    recovered.unwrap_or_else(|refusal| {
        vec![format!("An interrupted save could not be finished or undone. {refusal}")]
    })
}

fn recover_earlier_saves(disk: &Disk, settings: &Settings) -> Result<Vec<String>, Refusal> {
    let unfinished = transaction::unfinished(disk);
    let recovered = unfinished.iter().rev().map(|folder| transaction::recover(disk, settings, folder));
    let mut notes = recovered.collect::<Result<Vec<_>, _>>()?;
    late_uploads::release_unreplaced(disk)?;
    notes.extend(late_uploads::collect(disk, settings)?);
    late_uploads::release_expired(disk)?;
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
fn merge_with_disk(disk: &Disk, request: &SaveRequest) -> Result<Vec<FileVersions>, Refusal> {
    let (mut carried, mut places) = (Vec::<FileVersions>::new(), HashMap::new());
    for file in &request.files {
        let marks = request.marks.get(&file.path);
        if marks.is_some_and(|marks| marks.stands_for.is_some()) {
            carried.push(file.clone());
            continue;
        }
        let real = disk.real(&file.path);
        let merger = Merger::of(&file.path, &request.settings).whole_if(marks.is_some());
        let merge = |onto: &Option<Bytes>| {
            let reason = match marks {
                Some(_) => {
                    "A player or another program has changed this file meanwhile, so nothing was saved."
                }
                None => {
                    "Another program changed the part of this file that you edited, so nothing was saved."
                }
            };
            merger.merge(&file.before, &file.after, onto).map_err(|_| Refusal::at(&file.path, reason))
        };
        // Two nodes can share one file through a link.
        let identity = match file.after {
            Some(_) => access::hard_link_id(&real).ok_or_else(|| real.clone()),
            None => Err(file.path.under(disk.root())),
        };
        let place = *places.entry(identity).or_insert(carried.len());
        match carried.get_mut(place) {
            Some(twin) => twin.after = merge(&twin.after)?,
            None => {
                let before = match merger {
                    Merger::Records(layout) => disk.read_whole_records(&real, layout)?,
                    _ => disk.read(&real)?,
                };
                let after = merge(&before)?;
                carried.push(FileVersions { path: file.path.clone(), before, after });
            }
        }
    }
    Ok(carried.into_iter().filter(|file| file.before != file.after).collect())
}
