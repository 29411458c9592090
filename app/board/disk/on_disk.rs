//! The host's files behind DOS paths, for those who need the files themselves and not the board's documents.

use std::path::{Path, PathBuf};
use std::{fs, io};

use doorwright_formats::DosPath;

use crate::board::{Board, Located};

/// The file or folder that a DOS path leads to, even in a part of a drive that is not scanned.
pub fn find_on_disk(board: &Board, path: &DosPath) -> Option<PathBuf> {
    match board.locate(path) {
        Located::Found(found) => Some(board.host_path(&found)).filter(|host| host.exists()),
        Located::Unseen(host) => in_any_case(&host),
        // It may have been made since the scan. One that the board knows has been deleted, and not yet saved.
        Located::Missing(new) if board.kind(&new).is_none() => in_any_case(&board.host_path(&new)),
        Located::Missing(_) | Located::Unmapped(_) => None,
    }
}

/// `host` as the disk spells it.
pub fn in_any_case(host: &Path) -> Option<PathBuf> {
    if host.exists() {
        return Some(host.to_owned());
    }
    let (names, name) = (dos_listing(&in_any_case(host.parent()?)?).ok()?, host.file_name()?);
    names.into_iter().find(|(found, _)| name.eq_ignore_ascii_case(found)).map(|(_, host)| host)
}

/// A folder's names in capitals with their host paths. Of two spellings, the one in capitals counts.
pub fn dos_listing(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let named =
        |entry: fs::DirEntry| (entry.file_name().to_string_lossy().to_ascii_uppercase(), entry.path());
    let mut entries = fs::read_dir(folder)?.map(|entry| entry.map(named)).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.dedup_by(|later, first| later.0 == first.0);
    Ok(entries)
}
