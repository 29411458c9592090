//! Uploads that land in an UPLOAD.DAT after it was replaced.
//!
//! A door that had the file open keeps writing to the old one. So the old file itself is held, by a hard
//! link in `.doorwright/replaced/`, with a note of how much of it is already in the live file.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use doorwright_formats::questions::{Layout, QuestionFile};
use serde::{Deserialize, Serialize};

use super::files::{Disk, read_limited};
use super::record::{next_number, numbered};
use super::transaction;
use crate::board::diff::count;
use crate::board::merge::slice;
use crate::board::{BoardPath, Bytes, FileKind, FileVersions, Refusal, Settings};

/// No door stays open this long.
const HELD_SECONDS: i64 = 2 * 24 * 60 * 60;

#[derive(Clone, Serialize, Deserialize)]
struct Note {
    path: BoardPath,
    /// Seconds since 1970.
    time: i64,
    /// How far the held file has been taken in.
    taken: usize,
    /// Where the records of the file that replaced it ended.
    written: usize,
    /// The length of a text file's Ctrl-Z and what follows it.
    trailer: usize,
}

/// An UPLOAD.DAT that is about to be replaced.
pub(super) struct Held {
    header: usize,
    known: Bytes,
    taken: usize,
    /// Where links are impossible: the open file, and where its copy goes.
    unlinked: Option<(File, PathBuf)>,
}

struct Replaced {
    note: Note,
    note_path: PathBuf,
    file: PathBuf,
}

/// Takes hold of `file` if it is an UPLOAD.DAT that a rename is about to replace.
pub(super) fn hold(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    in_place: bool,
) -> Result<Option<Held>, Refusal> {
    let is_uploads = FileKind::by_name(&file.path) == Some(FileKind::Uploads) && !in_place;
    let (true, Some(layout), Some(known)) = (is_uploads, settings.layout_of(&file.path), &file.before) else {
        return Ok(None);
    };
    let old = QuestionFile::parse(known, layout);
    let note = Note {
        path: file.path.clone(),
        time: jiff::Timestamp::now().as_second(),
        taken: end_of_records(known, layout),
        written: end_of_records(slice(&file.after), layout),
        trailer: old.trailer().len(),
    };
    let folder = disk.own("replaced");
    let copy = folder.join(format!("{}.dat", next_number(&folder)));
    disk.create_folder(&folder)?;
    disk.create(&copy.with_extension("json"), &note.to_bytes(), None)?;
    let unlinked = disk.run(&disk.real(&file.path), |live| match fs::hard_link(live, &copy) {
        Ok(()) => Ok(None),
        Err(_) => File::open(live).map(|open| Some((open, copy.clone()))),
    })?;
    Ok(Some(Held { header: old.header().len(), known: known.clone(), taken: note.taken, unlinked }))
}

impl Held {
    /// Whether `now` differs from the known bytes only by appends, which will be collected.
    pub fn explains(&self, now: &[u8]) -> bool {
        now.len() >= self.taken && now.get(self.header..self.taken) == self.known.get(self.header..self.taken)
    }

    /// Call once the file is replaced.
    pub fn keep(self, disk: &Disk) -> Result<(), Refusal> {
        let Some((mut open, copy)) = self.unlinked else { return Ok(()) };
        let mut bytes = Vec::new();
        disk.run(&copy, |_| open.read_to_end(&mut bytes))?;
        disk.create(&copy, &bytes, None)
    }
}

impl Note {
    fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}

impl Replaced {
    fn read(note_path: PathBuf) -> Option<Self> {
        let bytes = read_limited(&note_path, FileKind::Settings.size_limit()).ok()?;
        Some(Self {
            note: serde_json::from_slice(&bytes).ok()?,
            file: note_path.with_extension("dat"),
            note_path,
        })
    }

    fn has_grown(&self) -> bool {
        fs::metadata(&self.file)
            .is_ok_and(|held| held.len() > self.note.taken.saturating_add(self.note.trailer) as u64)
    }

    /// The save was stopped before the rename, so the held file is still the live one.
    fn is_live(&self, disk: &Disk) -> bool {
        same_file::is_same_file(&self.file, disk.real(&self.note.path)).unwrap_or(false)
    }
}

fn replaced(disk: &Disk) -> impl Iterator<Item = Replaced> {
    notes(disk).filter_map(Replaced::read)
}

/// The notes' paths, oldest first.
fn notes(disk: &Disk) -> impl DoubleEndedIterator<Item = PathBuf> {
    let paths = numbered(&disk.own("replaced")).into_iter().map(|(_, path)| path);
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"))
}

/// Whether [`collect`] may have work. It writes nothing.
pub(super) fn is_waiting(disk: &Disk) -> bool {
    replaced(disk).any(|replaced| replaced.has_grown())
}

/// Lets go of files that were never replaced, or that no door can still have open.
pub(super) fn tidy(disk: &Disk) -> Result<(), Refusal> {
    let now = jiff::Timestamp::now().as_second();
    for replaced in replaced(disk) {
        let expired = now.saturating_sub(replaced.note.time) > HELD_SECONDS && !replaced.has_grown();
        if expired || replaced.is_live(disk) || !replaced.file.exists() {
            disk.remove(&replaced.file)?;
            disk.remove(&replaced.note_path)?;
        }
    }
    Ok(())
}

/// Moves late uploads into their live files, each exactly once, and says so.
pub(super) fn collect(disk: &Disk, settings: &Settings) -> Result<Option<String>, Refusal> {
    let mut collected = 0;
    // Collecting replaces the live file in turn; what arrives meanwhile waits for the next time.
    for replaced in replaced(disk).filter(Replaced::has_grown).collect::<Vec<_>>() {
        collected += collect_from(disk, settings, &replaced)?;
    }
    Ok((collected > 0)
        .then(|| format!("Collected {} that callers uploaded during a save.", count(collected, "question"))))
}

fn collect_from(disk: &Disk, settings: &Settings, replaced: &Replaced) -> Result<usize, Refusal> {
    let path = &replaced.note.path;
    let allowed =
        FileKind::by_name(path) == Some(FileKind::Uploads) && settings.allows_writing(disk.root(), path);
    let Some(layout) = settings.layout_of(path).filter(|_| allowed) else { return Ok(0) };
    // The live file first: if the door has moved on to it, it has finished with the held one.
    let live = disk.read_at_rest(&disk.real(path), layout)?;
    let held = disk.read(&replaced.file)?;
    let last_save = notes(disk).rev().filter_map(Replaced::read).find(|later| later.note.path == *path);
    let seam = last_save.map_or(0, |last| last.note.written);
    let Some((joined, taken)) = join(layout, slice(&held), replaced.note.taken, slice(&live), seam) else {
        return Ok(0);
    };
    let gained = QuestionFile::parse(&joined, layout)
        .len()
        .saturating_sub(QuestionFile::parse(slice(&live), layout).len());
    let note = FileVersions {
        path: BoardPath::from_host(disk.root(), &replaced.note_path),
        before: disk.read(&replaced.note_path)?,
        after: Some(Arc::new(Note { taken, ..replaced.note.clone() }.to_bytes())),
    };
    let uploads = FileVersions { path: path.clone(), before: live, after: Some(Arc::new(joined)) };
    let id = transaction::commit(disk, settings, "Collected late uploads", true, vec![uploads, note])?;
    // Nothing was taken away, so there is nothing to restore.
    disk.remove_folder(&disk.own("backups").join(id))?;
    Ok(gained)
}

/// The live file with what the held one has gained past `taken`, and how far that is then taken in.
/// `seam` is where the last save left off, and so where the pieces of a record split by it meet.
fn join(layout: &Layout, held: &[u8], taken: usize, live: &[u8], seam: usize) -> Option<(Vec<u8>, usize)> {
    let parse = |bytes| QuestionFile::parse(bytes, layout);
    let (known, all, live_file) = (parse(held.get(..taken)?), parse(held), parse(live));
    let end = end_of_records(held, layout);
    let end_of_whole = end - all.tail().len();
    let (saved, since) = live.split_at_checked(seam).unwrap_or((live, &[]));
    let mended_up_to = |end| {
        let mended = [saved, held.get(taken..end)?, since].concat();
        let mended = QuestionFile::parse(&mended, layout);
        Some((mended.rebuild(mended.records()).ok()?, end))
    };
    // The record began in the held file, and the door opened the live one to end it.
    if !all.tail().is_empty() && !live_file.tail().is_empty() && !since.is_empty() {
        let mended =
            mended_up_to(end).filter(|(mended, _)| QuestionFile::parse(mended, layout).tail().is_empty());
        if mended.is_some() {
            return mended;
        }
    }
    if all.len() <= known.len() {
        return None;
    }
    // Its beginning was carried into the live file, and the door ended it in the held one.
    if !known.tail().is_empty() && parse(saved).tail() == known.tail() {
        return mended_up_to(end_of_whole);
    }
    let records = live_file.records().chain(all.records().skip(known.len()));
    Some((live_file.rebuild(records).ok()?, end_of_whole))
}

fn end_of_records(bytes: &[u8], layout: &Layout) -> usize {
    bytes.len() - QuestionFile::parse(bytes, layout).trailer().len()
}
