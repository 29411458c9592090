//! Giving one file its new bytes: by a rename where that is possible, and else in place where that is safe.

use std::path::Path;

use doorwright_formats::trivia::questions::QuestionFile;

use super::files::Disk;
use super::in_place::{self, Sharing};
use super::{access, in_use, late_uploads};
use crate::board::merge::slice;
use crate::board::{BoardPath, Bytes, FileKind, FileMarks, FileVersions, Refusal, Settings};

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Saving,
    /// Taking back a save that failed.
    Undoing,
}

/// Refuses a file that [`run`] could not write, so that the save stops before it has changed anything.
pub(super) fn check(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    marks: Option<FileMarks>,
) -> Result<(), Refusal> {
    let target = disk.real(&file.path);
    if !adds_to_bank(settings, &file.path, &file.before, &file.after) {
        disk.run(&target, in_use::check_replaceable)?;
    }
    disk.check_writable(&target, marks.is_some())
}

/// As [`check`], for what can be told only once the new bytes are in `staged`.
pub(super) fn check_staged(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    staged: &Path,
) -> Result<(), Refusal> {
    match way_in_place(disk, settings, file, staged, Direction::Saving)? {
        Some(sharing) => in_place::check(disk, &disk.real(&file.path), sharing),
        None => Ok(()),
    }
}

/// How a file is to be written in place; `None` if it is replaced by a rename.
fn way_in_place(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    staged: &Path,
    direction: Direction,
) -> Result<Option<Sharing>, Refusal> {
    let (Some(old), Some(new)) = (&file.before, &file.after) else { return Ok(None) };
    let target = disk.real(&file.path);
    let moves_no_record = match direction {
        Direction::Saving => adds_to_bank(settings, &file.path, &file.before, &file.after),
        Direction::Undoing => adds_to_bank(settings, &file.path, &file.after, &file.before),
    };
    // Trivia keeps its bank open for a whole game, and Windows does not replace an open file.
    if moves_no_record && in_use::check_replaceable(&target).is_err() {
        return Ok(Some(Sharing::Shared));
    }
    let has_questions =
        matches!(FileKind::by_name(&file.path), Some(FileKind::Questions | FileKind::Uploads))
            && settings.layout_of(&file.path).is_some();
    let is_in_place =
        access::hard_link_id(&target).is_some() || (cfg!(unix) && has_questions && !has_links(disk, staged)?);
    let spares_uploads = !has_questions || moves_no_record || old.len() == new.len();
    Ok(is_in_place.then_some(if spares_uploads { Sharing::Shared } else { Sharing::Alone }))
}

/// Whether the disk that `staged` is on could keep a replaced file for the doors that have it open.
fn has_links(disk: &Disk, staged: &Path) -> Result<bool, Refusal> {
    let trial = staged.with_extension("link");
    disk.remove(&trial)?;
    let has_links = disk.link(staged, &trial)?;
    disk.remove(&trial).map(|()| has_links)
}

/// Writes `file`, whose new bytes are ready in `staged`.
pub(super) fn run(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    marks: Option<FileMarks>,
    staged: &Path,
    direction: Direction,
) -> Result<(), Refusal> {
    let target = disk.real(&file.path);
    let is_unchanged = |on_disk: &Option<Bytes>| *on_disk == file.before;
    let (Some(old), Some(new)) = (&file.before, &file.after) else {
        return match file.after {
            Some(_) => disk.replace(&target, Some(staged), is_unchanged),
            None => remove(disk, settings, file),
        };
    };
    if let Some(sharing) = way_in_place(disk, settings, file, staged, direction)? {
        disk.remove(staged)?;
        in_place::write(disk, &target, old, new, sharing)?;
        return marks.map_or(Ok(()), |marks| disk.mark(&target, marks));
    }
    replace_holding(disk, settings, file, &target, Some(staged))
}

/// A link is removed, and not the file that it leads to.
fn remove(disk: &Disk, settings: &Settings, file: &FileVersions) -> Result<(), Refusal> {
    match file.before {
        Some(_) => replace_holding(disk, settings, file, &file.path.under(disk.root()), None),
        None => Ok(()),
    }
}

fn replace_holding(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    target: &Path,
    staged: Option<&Path>,
) -> Result<(), Refusal> {
    let held = late_uploads::hold(disk, settings, file)?;
    if staged.is_some() {
        disk.flush()?;
    }
    disk.replace(target, staged, |on_disk| {
        *on_disk == file.before || held.as_ref().is_some_and(|held| held.has_only_grown_to(slice(on_disk)))
    })
}

/// Whether `path` is a bank, and `longer` has every record of `shorter` in the same place.
fn adds_to_bank(
    settings: &Settings,
    path: &BoardPath,
    shorter: &Option<Bytes>,
    longer: &Option<Bytes>,
) -> bool {
    let layout = settings.layout_of(path).filter(|_| FileKind::by_name(path) == Some(FileKind::Questions));
    let (Some(layout), Some(shorter), Some(longer)) = (layout, shorter, longer) else { return false };
    let bank = QuestionFile::parse(shorter, layout);
    let records = bank.header().len()..shorter.len() - bank.trailer().len();
    bank.tail().is_empty() && longer.get(records.clone()) == shorter.get(records)
}

/// If a file that was being written in place holds a mixture of its old and new bytes: the old ones, with whatever
/// a door has added since.
pub(super) fn before_if_half_done(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    on_disk: &Option<Bytes>,
) -> Option<Bytes> {
    let (before, after, on_disk) = (file.before.as_ref()?, file.after.as_ref()?, on_disk.as_ref()?);
    let has_questions = settings.layout_of(&file.path).is_some();
    let (written, added) = on_disk.split_at(on_disk.len().min(before.len().max(after.len())));
    let is_either = |(at, byte)| before.get(at) == Some(byte) || after.get(at) == Some(byte);
    let is_half_done = (has_questions
        || added.is_empty() && access::hard_link_id(&disk.real(&file.path)).is_some())
        && written != after.as_slice()
        && written.len() >= before.len()
        && written.iter().enumerate().all(is_either);
    is_half_done.then(|| [before.as_slice(), added].concat().into())
}
