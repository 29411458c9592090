//! A true .HNT file, which only the sysop's own MAKEHINT.EXE can write.

use std::time::Duration;

use crate::board::{Board, BoardPath};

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
        (false, false) => is_older() == Some(true),
        (source_is_unsaved, _) => source_is_unsaved,
    }
}

/// MAKEHINT.EXE beside the source, or else anywhere on the board.
pub fn find_makehint(board: &Board, source: &BoardPath) -> Option<BoardPath> {
    board
        .find(&source.parent(), MAKEHINT)
        .or_else(|| board.folders().find_map(|folder| board.find(folder, MAKEHINT)))
}
