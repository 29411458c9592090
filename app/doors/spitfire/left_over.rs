//! The lines that a new node runs or reads, and that may still mean the node that it was copied from.

use std::collections::BTreeMap;

use doorwright_formats::DosText;
use doorwright_formats::door_config::Role;
use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Command, Step};

use crate::board::diff::visible;
use crate::board::{Board, FileGroup};
use crate::doors::files::{self, DoorFiles};
use crate::software::spitfire::{Renumbering, SpitfireNode};
use crate::software::{Place, existing_path};

/// One for each such line. `board` has the new node.
pub(super) fn warnings(
    board: &Board,
    model: &SpitfireNode,
    new: &SpitfireNode,
    renumbering: &Renumbering,
) -> Vec<String> {
    let Ok(node) = board.node(new.node.number) else { return Vec::new() };
    let doors = board.doors(&node).into_iter().filter_map(|door| board.start(&door, &node).ok());
    let others = board.software().other_starts(board, &node).into_iter().map(|(_, start)| start);
    let mut lines = BTreeMap::new();
    for start in doors.chain(others) {
        for step in &start.trace.steps {
            let Some(Place { file, line }) = start.place_of(board, step) else { continue };
            let is_copy = new.batch_path != model.batch_path && file.parent() == new.folder;
            let text = board
                .bytes(&file)
                .and_then(|bytes| DosText::parse(bytes).line(line.checked_sub(1)?))
                .unwrap_or_default();
            // A line for one node alone stands behind a condition.
            let is_for_model = !step.conditional && !text.contains('%') && renumbering.line(&text) != text;
            if is_for_model
                || names_models_folder(board, step, model, new)
                || (is_copy && has_models_number(step, model))
            {
                lines.insert((file, line), text);
            }
        }
        let door = DoorFiles::of_start(board, &start).filter(|door| door.kind.is_none());
        for file in door
            .iter()
            .flat_map(|door| door.of_group(FileGroup::Config))
            .filter(|file| board.is_unsaved(&file.path))
        {
            for port in
                files::values(board, &file.path).into_iter().filter(|value| value.role == Role::ComPort)
            {
                if renumbering.ports.is_none_or(|[_, own]| !port.value.contains(&own.to_string())) {
                    lines.insert((file.path.clone(), port.line), format!("port {}", port.value));
                }
            }
        }
    }
    let warning = |((file, line), text): (_, String)| {
        format!(
            "Not renumbered: {file} line {line} says \"{}\". Correct it if that means node {}.",
            visible(text.trim()),
            model.node.number
        )
    };
    lines.into_iter().map(warning).collect()
}

fn words(step: &Step) -> &[String] {
    match &step.command {
        Command::Internal("ECHO", _) => &[],
        Command::Run { arguments, .. } | Command::Internal(_, arguments) => arguments,
        Command::Set(_, word) | Command::Cd(word) => std::slice::from_ref(word),
        _ => &[],
    }
}

/// Its subfolders, such as the screens', are for all nodes.
fn names_models_folder(board: &Board, step: &Step, model: &SpitfireNode, new: &SpitfireNode) -> bool {
    let mut paths =
        words(step).iter().filter_map(|word| step.environment.resolve(Argument::rooted_path(word)?));
    new.folder != model.folder
        && paths.any(|path| {
            let is_folder = existing_path(board, &path).is_some_and(|path| board.entries(&path).is_some());
            path == model.dos_folder || (path.parent() == model.dos_folder && !is_folder)
        })
}

/// The number alone, or after a switch or the name of a port.
fn has_models_number(step: &Step, model: &SpitfireNode) -> bool {
    words(step).iter().filter_map(|word| word.strip_suffix(&model.node.number.to_string())).any(|start| {
        let is_name = start.is_empty()
            || start.starts_with(['/', '-'])
            || start.ends_with('=')
            || start.eq_ignore_ascii_case("COM");
        is_name && !start.ends_with(|c: char| c.is_ascii_digit())
    })
}
