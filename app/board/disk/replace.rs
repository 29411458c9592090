//! Giving one file its new bytes: by a rename where that is possible, and else in place where that is safe.

use std::path::Path;

use doorwright_formats::trivia::questions::QuestionFile;

use super::files::{Disk, check_unchanged};
use super::{access, in_use, late_uploads};
use crate::board::merge::slice;
use crate::board::{BoardPath, Bytes, FileKind, FileVersions, Refusal, Settings};

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Saving,
    /// Taking back a save that failed.
    Undoing,
}

/// Refuses a file that [`run`] could not write, so that the save stops before it has changed anything.
pub(super) fn check(disk: &Disk, settings: &Settings, file: &FileVersions) -> Result<(), Refusal> {
    let target = disk.real(&file.path);
    if !adds_to_bank(settings, &file.path, &file.before, &file.after) {
        disk.run(&target, in_use::check_replaceable)?;
    }
    disk.check_writable(&target)
}

/// Writes `file`, whose new bytes are ready in `staged`.
pub(super) fn run(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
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
    let moves_no_record = match direction {
        Direction::Saving => adds_to_bank(settings, &file.path, &file.before, &file.after),
        Direction::Undoing => adds_to_bank(settings, &file.path, &file.after, &file.before),
    };
    // Trivia keeps its bank open for a whole game, and Windows does not replace an open file.
    let is_open_bank = moves_no_record && in_use::check_replaceable(&target).is_err();
    if is_open_bank || access::hard_link_id(&target).is_some() {
        disk.run(&target, |target| check_unchanged(target, is_unchanged))?;
        disk.remove(staged)?;
        return disk.overwrite(&target, old, new);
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
    })?;
    held.map_or(Ok(()), |held| held.keep(disk))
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

/// Whether a file that was being written in place holds a mixture of its old and new bytes.
pub(super) fn is_half_done(
    disk: &Disk,
    settings: &Settings,
    file: &FileVersions,
    on_disk: &Option<Bytes>,
) -> bool {
    let (before, after) = (slice(&file.before), slice(&file.after));
    let may_be_in_place = access::hard_link_id(&disk.real(&file.path)).is_some()
        || adds_to_bank(settings, &file.path, &file.before, &file.after);
    let is_either = |(at, byte)| before.get(at) == Some(byte) || after.get(at) == Some(byte);
    may_be_in_place
        && *on_disk != file.after
        && slice(on_disk).len() >= before.len().min(after.len())
        && slice(on_disk).iter().enumerate().all(is_either)
}
