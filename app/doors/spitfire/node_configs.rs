//! The doors' configs for a new node.

use std::collections::BTreeSet;

use doorwright_formats::DosText;
use doorwright_formats::door_config::Role;

use crate::board::door_kinds::NodeFacts;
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
        .filter_map(|door| DoorFiles::of_door(board, &door.letter.into(), model.node.number));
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
    port: Option<u8>,
) -> Result<Change, Refusal> {
    let [model, number] = renumbering.numbers;
    let mut change = Change::default();
    if let Some(kind) = &door.kind {
        if number > kind.last_node() {
            return Ok(change.warn(format!("{} runs on at most {} nodes.", kind.name, kind.last_node())));
        }
        let configs = DoorConfigs::new(board, kind, &door.folder);
        if configs.nodes().contains(&Some(model)) {
            let created = configs.create(board, Some(number))?;
            let board = &board.with(&created)?;
            return Ok(created.and(fit_to_node(
                board,
                &DoorConfigs::new(board, kind, &door.folder),
                renumbering,
                port,
            )?));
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

/// Gives the new node's own configs its drop folder, number and port. They may have come with the door, or be
/// copies of a node other than the model.
fn fit_to_node(
    board: &Board,
    configs: &DoorConfigs,
    renumbering: &Renumbering,
    port: Option<u8>,
) -> Result<Change, Refusal> {
    let [model, number] = renumbering.numbers;
    let facts = NodeFacts { node: number.to_string(), com_port: port, ..NodeFacts::default() };
    let mut change = Change::default();
    for file in configs.files.iter().filter(|file| file.node == Some(number)) {
        let Some(original) = configs.copies_of(file).find(|copy| copy.node == Some(model)) else { continue };
        let mut bytes = board.read(&file.path)?.to_vec();
        for value in original.values(board)? {
            let own = match value.setting.role {
                Some(Role::DropFolder | Role::DropPath) => {
                    Some(renumbering.line(&value.text)).filter(|path| *path != value.text)
                }
                Some(Role::Node | Role::ComPort) if !value.text.trim().is_empty() => {
                    value.setting.value_for(&facts)
                }
                _ => None,
            };
            if let Some(own) = own {
                bytes = file.with_value(&bytes, value.setting, &own)?;
            }
        }
        change = change.write(&file.path, bytes);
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
