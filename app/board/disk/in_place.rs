//! Writing a file where it stands: one that has several names, or whose old self could not be kept for its doors.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::files::{Disk, changed_meanwhile};
use super::{flush, in_use};
use crate::board::Refusal;

/// The file is compared and written in pieces of this size.
const SECTOR: usize = 512;

/// Whether doors may have the file open while it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Shared,
    /// An upload that arrived meanwhile could be cut off.
    Alone,
}

/// Refuses a file that [`write`] would refuse.
pub(super) fn check(disk: &Disk, path: &Path, sharing: Sharing) -> Result<(), Refusal> {
    disk.run(path, |path| open(path, sharing).map(drop))
}

/// Turns the file's `old` bytes into `new`. New records come before the header that counts them.
pub(super) fn write(
    disk: &Disk,
    path: &Path,
    old: &[u8],
    new: &[u8],
    sharing: Sharing,
) -> Result<(), Refusal> {
    let (kept, added) = new.split_at(new.len().min(old.len()));
    if sharing == Sharing::Alone {
        // One operation, since doors wait for it.
        return disk.run(path, |path| {
            let mut file = open_unchanged(path, sharing, old)?;
            file.write_all(added)?;
            patch(&mut file, old, kept)
        });
    }
    disk.run(path, |path| open_unchanged(path, sharing, old).map(drop))?;
    // Appending, so that a record which a door adds at this moment is not written over.
    let mut end = disk.run(path, |path| File::options().append(true).open(path))?;
    disk.run(path, |_| end.write_all(added))?;
    drop(end);
    disk.run(path, |path| patch(&mut open(path, sharing)?, old, kept))
}

fn open(path: &Path, sharing: Sharing) -> io::Result<File> {
    let file = File::options().read(true).write(true).open(path)?;
    if sharing == Sharing::Alone {
        in_use::keep_others_waiting(&file)?;
    }
    Ok(file)
}

fn open_unchanged(path: &Path, sharing: Sharing, old: &[u8]) -> io::Result<File> {
    let (file, mut now) = (open(path, sharing)?, Vec::new());
    (&file).take(old.len() as u64 + 1).read_to_end(&mut now)?;
    if now == old { Ok(file) } else { Err(changed_meanwhile()) }
}

fn patch(file: &mut File, old: &[u8], kept: &[u8]) -> io::Result<()> {
    for (index, (was, now)) in old.chunks(SECTOR).zip(kept.chunks(SECTOR)).enumerate().rev() {
        if !was.starts_with(now) {
            file.seek(SeekFrom::Start((index * SECTOR) as u64))?;
            file.write_all(now)?;
        }
    }
    if kept.len() < old.len() {
        file.set_len(kept.len() as u64)?;
    }
    flush::file(file)
}
