//! Questions that a door writes late: to a question file that has been replaced, or over a record that we added.
//!
//! A door that had the file open keeps writing to the old one. So the old file itself is held, by a hard
//! link in `.doorwright/replaced/`, or beside the live file if that is on another disk, with a
//! note of how much of it is already in the live file.

mod collect;
mod records;

use std::fs;
use std::path::PathBuf;

use doorwright_formats::trivia::questions::QuestionFile;
use serde::{Deserialize, Serialize};

pub(super) use collect::{collect, is_waiting};

use super::files::{Disk, LARGEST_FILE};
use super::read::read_limited;
use super::save_record::{next_number, numbered};
use crate::board::merge::slice;
use crate::board::{BoardPath, Bytes, FileKind, FileVersions, Refusal, Settings};
use records::{AddedUpload, end_of_records};

/// No door stays open this long.
const HELD_SECONDS: i64 = 2 * 24 * 60 * 60;
/// Each save of a bank holds the old file. Once those take more than this, the oldest are deleted early.
const HELD_BANK_BYTES: usize = 256 << 20;

/// `N.json`, about the held file `N.dat`.
#[derive(Clone, Serialize, Deserialize)]
struct ReplacementNote {
    path: BoardPath,
    /// Seconds since 1970.
    time: i64,
    /// How many bytes of the held file are already in the live one.
    taken: usize,
    /// Where the records of the file that replaced it ended.
    written: usize,
    /// The length of a text file's Ctrl-Z and what follows it.
    trailer: usize,
    /// The uploads that Doorwright itself added to the live file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    added: Vec<AddedUpload>,
}

/// A question file that is about to be replaced.
pub(super) struct FileBeingReplaced {
    header: usize,
    known: Bytes,
    taken: usize,
}

struct ReplacedFile {
    note: ReplacementNote,
    note_path: PathBuf,
    file: PathBuf,
    /// A copy of the first `taken` bytes, to notice an overwritten record. Only for uploads of a fixed size.
    seen: PathBuf,
}

/// Keeps a link to `file` if it is a question file. Call it before a rename replaces that.
pub(super) fn hold(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
) -> Result<Option<FileBeingReplaced>, Refusal> {
    let (Some(layout), Some(known)) = (settings.layout_of(&file.path), &file.before) else { return Ok(None) };
    let (old, new) = (QuestionFile::parse(known, layout), QuestionFile::parse(slice(&file.after), layout));
    // Only records of one size can be written by number.
    let by_number =
        FileKind::by_name(&file.path) == Some(FileKind::Uploads) && layout.record_size().is_some();
    let added_earlier = last_note(disk, &file.path).map(|note| note.added).unwrap_or_default();
    let note = ReplacementNote {
        path: file.path.clone(),
        time: jiff::Timestamp::now().as_second(),
        taken: end_of_records(known, layout),
        written: end_of_records(slice(&file.after), layout),
        trailer: old.trailer().len(),
        added: if by_number { AddedUpload::after_save(&added_earlier, &old, &new) } else { Vec::new() },
    };
    let folder = disk.own("replaced");
    let held = ReplacedFile::new(folder.join(format!("{}.json", next_number(&folder))), note);
    disk.create_folder(&folder)?;
    disk.create(&held.note_path, &held.note.to_bytes(), None)?;
    let live = disk.real(&file.path);
    if by_number {
        disk.create(&held.seen, &known[..held.note.taken], Some(&live))?;
    }
    if !disk.link(&live, &held.file)? && !disk.link(&live, &held.beside_live(disk))? {
        // What is left is a deletion, or Windows, which does not replace a file that a door has open.
        if cfg!(unix) && file.after.is_some() {
            let reason = "The old file cannot be kept for a door that has it open, so an upload could be lost. \
                          Save as the file's owner.";
            return Err(Refusal::at(&file.path, reason));
        }
        return held.remove(disk).map(|()| None);
    }
    Ok(Some(FileBeingReplaced { header: old.header().len(), known: known.clone(), taken: held.note.taken }))
}

impl FileBeingReplaced {
    /// Whether `now` differs from the known bytes only by appends, which will be collected.
    pub fn has_only_grown_to(&self, now: &[u8]) -> bool {
        now.len() >= self.taken && now.get(self.header..self.taken) == self.known.get(self.header..self.taken)
    }
}

impl ReplacementNote {
    fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}

impl ReplacedFile {
    fn new(note_path: PathBuf, note: ReplacementNote) -> Self {
        Self {
            note,
            file: note_path.with_extension("dat"),
            seen: note_path.with_extension("seen"),
            note_path,
        }
    }

    fn read(disk: &Disk, note_path: PathBuf) -> Option<Self> {
        let note = serde_json::from_slice(&read_limited(&note_path, LARGEST_FILE).ok()?).ok()?;
        let held = Self::new(note_path, note);
        Some(if held.file.exists() { held } else { Self { file: held.beside_live(disk), ..held } })
    }

    /// Where the old file is held if `.doorwright/` is on another disk.
    fn beside_live(&self, disk: &Disk) -> PathBuf {
        let number = self.note_path.file_stem().unwrap_or_default().to_string_lossy();
        disk.real(&self.note.path).with_file_name(format!(".doorwright-{number}-{}.held", self.note.time))
    }

    /// Whether a door has written to it since it was last taken in.
    fn has_changed(&self) -> bool {
        let known_length = self.note.taken.saturating_add(self.note.trailer) as u64;
        let is_rewritten =
            |seen: Bytes| read_limited(&self.file, LARGEST_FILE).is_ok_and(|held| !held.starts_with(&seen));
        fs::metadata(&self.file).is_ok_and(|held| held.len() > known_length)
            || read_limited(&self.seen, LARGEST_FILE).is_ok_and(is_rewritten)
    }

    /// The save was stopped before the rename, so the held file is still the live one.
    fn is_live(&self, disk: &Disk) -> bool {
        same_file::is_same_file(&self.file, disk.real(&self.note.path)).unwrap_or(false)
    }

    fn remove(&self, disk: &Disk) -> Result<(), Refusal> {
        [&self.file, &self.seen, &self.note_path].into_iter().try_for_each(|path| disk.remove(path))
    }
}

/// Oldest first.
fn replaced(disk: &Disk) -> impl DoubleEndedIterator<Item = ReplacedFile> {
    let paths = numbered(&disk.own("replaced")).into_iter().map(|(_, path)| path);
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .filter_map(|path| ReplacedFile::read(disk, path))
}

/// The note of the last save that replaced `path`.
fn last_note(disk: &Disk, path: &BoardPath) -> Option<ReplacementNote> {
    replaced(disk).map(|replaced| replaced.note).rfind(|note| note.path == *path)
}

/// Lets go of files that were never replaced.
pub(super) fn release_unreplaced(disk: &Disk) -> Result<(), Refusal> {
    let mut unreplaced = replaced(disk).filter(|replaced| replaced.is_live(disk) || !replaced.file.exists());
    unreplaced.try_for_each(|replaced| replaced.remove(disk))
}

/// Lets go of files that no door can still have open. Call it after [`collect`].
pub(super) fn release_expired(disk: &Disk) -> Result<(), Refusal> {
    let (now, mut newer_bank_bytes) = (jiff::Timestamp::now().as_second(), 0_usize);
    for replaced in replaced(disk).rev() {
        let is_bank = FileKind::by_name(&replaced.note.path) == Some(FileKind::Questions);
        let is_old = now.saturating_sub(replaced.note.time) > HELD_SECONDS;
        if (is_old || (is_bank && newer_bank_bytes > HELD_BANK_BYTES)) && !replaced.has_changed() {
            replaced.remove(disk)?;
        } else if is_bank {
            newer_bank_bytes = newer_bank_bytes.saturating_add(replaced.note.taken);
        }
    }
    Ok(())
}
