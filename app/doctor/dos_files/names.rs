//! Names that DOS cannot open, or cannot tell apart.

use std::collections::BTreeSet;

use doorwright_formats::{Severity, is_dos_name};

use super::used::Used;
use crate::board::{Board, BoardPath, EntryKind};
use crate::doctor::Finding;

/// Endings of files that a door runs or reads, as opposed to a sysop's notes and an editor's leftovers.
const DOOR_FILES: [&str; 9] = ["EXE", "COM", "BAT", "CFG", "DAT", "ANS", "ASC", "MNU", "HNT"];

pub(super) fn examine(board: &Board, used: &Used, findings: &mut Vec<Finding>) {
    let mut paths: BTreeSet<_> =
        used.files.iter().chain(&used.folders).flat_map(|path| way_to(board, path)).collect();
    paths.extend(used.folders.iter().flat_map(|folder| suspects(board, folder)));
    let spellings = paths.iter().flat_map(|path| board.spellings(&path.parent(), &path.name()));
    for path in &spellings.collect::<BTreeSet<_>>() {
        findings.extend(long_name(path).or_else(|| twin(board, path)));
    }
}

/// A path and the folders above it, as far up as its drive's root or the board's folder.
fn way_to(board: &Board, path: &BoardPath) -> Vec<BoardPath> {
    let depth = board.dos_path(path).map_or(1, |dos| dos.names().len());
    let up = std::iter::successors(Some(path.clone()), |path| Some(path.parent()));
    up.take(depth).take_while(|path| *path != BoardPath::root()).collect()
}

/// What else in a door's folder has a twin, or looks like the door's own and has a long name.
fn suspects(board: &Board, folder: &BoardPath) -> Vec<BoardPath> {
    let entries = board.entries(folder).unwrap_or_default();
    let twins = entries.chunk_by(|a, b| a.dos_name == b.dos_name).filter(|same| same.len() > 1).flatten();
    let long = entries.iter().filter(|entry| {
        let ending = entry.dos_name.rsplit('.').next().unwrap_or_default();
        let is_hidden = entry.dos_name.starts_with('.');
        entry.kind == EntryKind::File
            && DOOR_FILES.contains(&ending)
            && !is_hidden
            && !is_dos_name(&entry.dos_name)
    });
    twins.chain(long).map(|entry| folder.join(&entry.name)).filter(|path| board.exists(path)).collect()
}

fn long_name(path: &BoardPath) -> Option<Finding> {
    let message = format!(
        "DOS cannot open \"{}\" by that name, so a door that needs it will fail. Rename it to at most 8 \
         characters, a dot and 3 more, without spaces.",
        path.name()
    );
    (!is_dos_name(&path.name())).then(|| Finding::new(Severity::Warning, "dos-name", path, message))
}

/// Reported on each spelling but the one that Doorwright reads.
fn twin(board: &Board, path: &BoardPath) -> Option<Finding> {
    let first = board
        .find(&path.parent(), &path.name())
        .filter(|first| first != path && first.dos_name() == path.dos_name())?;
    let message = format!(
        "{} in the same folder is the same name to DOS, so a door may open either. Doorwright uses {0}. \
         Keep the right one, and move the other away.",
        first.name()
    );
    Some(Finding::new(Severity::Error, "names-differ-in-case", path, message))
}
