//! The doors' configs for a new node.

use std::collections::BTreeSet;

use doorwright_formats::DosText;

use crate::board::{Board, BoardPath, Change, FileGroup, Refusal};
use crate::doors::configs::DoorConfigs;
use crate::doors::files::DoorFiles;
use crate::software::spitfire::{Renumbering, SpitfireNode};

/// The name of each config that has the model's number in it, and the new node's name for it.
pub(super) fn numbered_configs(
    board: &Board,
    model: &SpitfireNode,
    renumbering: &Renumbering,
) -> BTreeSet<(String, String)> {
    let doors = model
        .menu
        .doors()
        .iter()
        .filter_map(|door| DoorFiles::of_door(board, &door.letter.into(), model.number));
    let configs =
        doors.flat_map(|door| door.files).filter(|file| file.group == FileGroup::Config && file.named);
    configs
        .filter_map(|file| Some((file.path.dos_name(), renumbered_name(&file.path, renumbering, &[])?)))
        .collect()
}

/// The new node's configs for one door, whose commands ask for `wanted` there.
pub(super) fn door_configs(
    board: &Board,
    door: &DoorFiles,
    renumbering: &Renumbering,
    wanted: &[String],
) -> Result<Change, Refusal> {
    let [model, number] = renumbering.numbers;
    let mut change = Change::default();
    if let Some(kind) = &door.kind {
        if number > kind.last_node() {
            return Ok(change.warn(format!("{} runs on at most {} nodes.", kind.name, kind.last_node())));
        }
        let configs = DoorConfigs::new(board, kind, &door.folder);
        if configs.nodes().contains(&Some(model)) {
            return configs.create(board, Some(number));
        }
    }
    for file in door.of_group(FileGroup::Config) {
        let Some(bytes) = board.bytes(&file.path) else { continue };
        let renumbered = with_lines(bytes, |line| renumbering.line(line))?;
        let is_a_nodes = file.named || file.path.dos_name().starts_with("NODE");
        match renumbered_name(&file.path, renumbering, wanted).filter(|_| is_a_nodes) {
            Some(name) if board.find(&file.path.parent(), &name).is_some() => {}
            Some(name) => change = change.write(&board.path_for(&file.path.parent(), &name), renumbered),
            None if file.named && renumbered != **bytes => {
                change = change.warn(format!(
                    "{} is set up for node {model}, and node {number} would read it too.",
                    file.path
                ));
            }
            None => {}
        }
    }
    Ok(change)
}

/// FF2.CFG for FF1.CFG. The 1 of TW2001.CFG is the node only if TW2002.CFG is `wanted`.
fn renumbered_name(path: &BoardPath, renumbering: &Renumbering, wanted: &[String]) -> Option<String> {
    let ([old, new], name) = (renumbering.numbers, path.dos_name());
    let (stem, extension) = name.split_once('.')?;
    let start = stem.strip_suffix(&old.to_string())?;
    let name = format!("{start}{new}.{extension}");
    (!start.ends_with(|c: char| c.is_ascii_digit()) || wanted.contains(&name)).then_some(name)
}

/// A text file with each line put through `edit`. The lines that it leaves alone keep their bytes.
pub(super) fn with_lines(bytes: &[u8], edit: impl Fn(&str) -> String) -> Result<Vec<u8>, Refusal> {
    let mut text = DosText::parse(bytes);
    for (index, line) in text.clone().lines().enumerate() {
        let edited = edit(&line);
        if edited != line {
            text.splice(index..index + 1, [edited])?;
        }
    }
    Ok(text.to_bytes())
}
