//! Names that DOS cannot open, or cannot tell apart.

use std::collections::BTreeSet;

use doorwright_formats::dos::batch::Batch;
use doorwright_formats::{Severity, is_dos_name};

use super::used::{ReadBy, UsedFiles};
use crate::board::settings::Shell;
use crate::board::{Board, BoardPath, EntryKind, FileGroup};
use crate::doctor::Finding;

/// Endings of files that a door runs or reads, as opposed to a sysop's notes and an editor's leftovers.
const DOOR_FILES: [&str; 9] = ["EXE", "COM", "BAT", "CFG", "DAT", "ANS", "ASC", "MNU", "HNT"];

pub(super) fn examine(board: &Board, used: &UsedFiles, findings: &mut Vec<Finding>) {
    let mut paths: BTreeSet<_> =
        used.texts.keys().chain(&used.folders).flat_map(|path| with_parents(board, path)).collect();
    paths.extend(used.folders.iter().flat_map(|folder| doubtful_names(board, folder)));
    let spellings = paths.iter().flat_map(|path| board.spellings(&path.parent(), &path.name()));
    for path in &spellings.collect::<BTreeSet<_>>() {
        findings.extend(long_name(board, used, path).or_else(|| twin(board, path)));
    }
}

/// A path and the folders above it, as far up as its drive's root or the board's folder.
fn with_parents(board: &Board, path: &BoardPath) -> Vec<BoardPath> {
    let depth = board.dos_path(path).map_or(1, |dos| dos.names().len());
    let up = std::iter::successors(Some(path.clone()), |path| Some(path.parent()));
    up.take(depth).take_while(|path| *path != BoardPath::root()).collect()
}

/// The files in a door's folder whose names differ only in case, or that seem to be the door's and have long
/// names.
fn doubtful_names(board: &Board, folder: &BoardPath) -> Vec<BoardPath> {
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

fn long_name(board: &Board, used: &UsedFiles, path: &BoardPath) -> Option<Finding> {
    let name = Some(path.name()).filter(|name| !is_dos_name(name))?;
    let is_folder = board.entries(path).is_some();
    let is_program = FileGroup::by_name(path).can_be_run();
    let is_needed = match used.texts.get(path) {
        _ if is_program => used.started.contains(path),
        Some(ReadBy::LikelyDoor) => false,
        _ => true,
    };
    let has_short_name =
        board.dos_path(path).is_some_and(|dos| dos.names().last().is_some_and(|last| is_dos_name(last)));
    // Windows gives a DOS program a short name for the folder that it is started in.
    let (severity, harm) = match board.settings().shell {
        _ if is_folder && has_short_name => return None,
        Some(Shell::Cmd) if is_folder => return None,
        None if is_folder && uses_cmd_syntax(board) => (Severity::Note, "unless Windows runs this board"),
        _ if is_needed => (Severity::Warning, "so a door that needs it will fail"),
        _ => (Severity::Note, "but no door seems to use it"),
    };
    let message = format!(
        "DOS cannot open \"{name}\" by that name, {harm}. A DOS name has at most 8 characters, a dot and 3 more, \
         without spaces."
    );
    Some(Finding::new(severity, "dos-name", path, message))
}

fn uses_cmd_syntax(board: &Board) -> bool {
    let mut batches = board.homes().into_iter().filter_map(|node| board.bytes(&node.batch_file?));
    batches.any(|bytes| !Batch::parse(bytes).cmd_syntax().is_empty())
}

/// Reported on each spelling but the one that Doorwright reads.
fn twin(board: &Board, path: &BoardPath) -> Option<Finding> {
    let first = board
        .find(&path.parent(), &path.name())
        .filter(|first| first != path && first.dos_name() == path.dos_name())?;
    let message = format!(
        "This folder also has {}. DOS cannot tell the two names apart, so a door may open either file. \
         Doorwright uses {0}. Keep the right one, and move the other away.",
        first.name()
    );
    Some(Finding::new(Severity::Error, "names-differ-in-case", path, message))
}
