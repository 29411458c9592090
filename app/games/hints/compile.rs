//! A true .HNT file, which only the sysop's own MAKEHINT.EXE can write.

use std::time::Duration;

use crate::board::{Board, BoardPath, Change, Refusal};

pub const MAKEHINT: &str = "MAKEHINT.EXE";
pub const NO_MAKEHINT: &str = "MAKEHINT.EXE was not found. It comes with POPHINT, and only it can write a .HNT file. \
    Put it beside the source. Without it, you can still export a web page or UHS 88a.";
/// A FAT disk keeps times to two seconds, and one save may write the .HNT before its source.
const SAME_MOMENT: Duration = Duration::from_secs(2);

/// The name of a source's compiled file.
pub fn compiled_name(source_name: &str) -> String {
    format!("{}.HNT", source_name.rsplit_once('.').map_or(source_name, |(stem, _)| stem).to_ascii_uppercase())
}

/// Where a source's compiled file is, or would go.
pub fn compiled_path(board: &Board, source: &BoardPath) -> BoardPath {
    board.path_for(&source.parent(), &compiled_name(&source.name()))
}

/// Whether a source has a .HNT file that was made before its last change, saved or not.
pub fn is_stale(board: &Board, source: &BoardPath) -> bool {
    let compiled = compiled_path(board, source);
    let is_older = || Some(board.modified(&compiled)? + SAME_MOMENT < board.modified(source)?);
    match (board.is_unsaved(source), board.is_unsaved(&compiled)) {
        _ if !board.exists(&compiled) => false,
        (true, true) => board.revision_of(&compiled) < board.revision_of(source),
        (false, false) => is_older() == Some(true) && !is_noted_as_compiled(board, source),
        (source_is_unsaved, _) => source_is_unsaved,
    }
}

/// Puts what MAKEHINT made of `source` on the board.
pub fn store_compiled(board: &Board, source: &BoardPath, bytes: Vec<u8>) -> Result<Change, Refusal> {
    let target = compiled_path(board, source);
    let is_same = board.saved_bytes(&target).is_some_and(|old| **old == bytes);
    let change = Change::new(format!("Compiled {}", target.name())).write(&target, bytes);
    // The same bytes leave nothing to save, so the file keeps its date, and only a note can say that it is current.
    match date_of(board, source).filter(|_| is_same && !board.is_unsaved(source) && is_stale(board, source)) {
        Some(date) => Ok(change.and(board.change_settings("", |settings| {
            settings.folder_mut(&source.parent()).compiled_hints.insert(source.dos_name(), date);
        })?)),
        None => Ok(change),
    }
}

fn date_of(board: &Board, file: &BoardPath) -> Option<i64> {
    jiff::Timestamp::try_from(board.modified(file)?).ok().map(|time| time.as_second())
}

fn is_noted_as_compiled(board: &Board, source: &BoardPath) -> bool {
    let noted = board
        .settings()
        .folder(&source.parent())
        .and_then(|folder| folder.compiled_hints.get(&source.dos_name()));
    noted.is_some() && noted.copied() == date_of(board, source)
}

/// MAKEHINT.EXE beside the source, or else anywhere on the board.
pub fn find_makehint(board: &Board, source: &BoardPath) -> Option<BoardPath> {
    board
        .find(&source.parent(), MAKEHINT)
        .or_else(|| board.folders().find_map(|folder| board.find(folder, MAKEHINT)))
}
