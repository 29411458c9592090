//! Where on a board a door goes, and which nodes it must serve.

use std::collections::BTreeMap;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Command;

use super::{Choices, drop_files};
use crate::board::door_kinds::NodeFacts;
use crate::board::{Board, BoardPath, FileGroup, Located, Refusal};
use crate::software::batch_text::batch_path;
use crate::software::{DoorId, Node, existing_path, find_program, is_dos_tool};

/// Each folder that holds a program which the menu starts, with the first door that does.
pub fn folders_on_menu(board: &Board) -> BTreeMap<BoardPath, DoorId> {
    let mut folders = BTreeMap::new();
    for node in board.homes().iter().filter(|_| board.software().about().has_list) {
        for door in board.doors(node) {
            for step in board.start(&door, node).into_iter().flat_map(|start| start.trace.steps) {
                let Command::Run { program, .. } = &step.command else { continue };
                let path = find_program(board, &step.environment, program).map(|path| path.parent());
                let folder =
                    path.or_else(|| step.environment.folder()).and_then(|path| existing_path(board, &path));
                if let Some(folder) = folder.filter(|folder| *folder != node.home && !is_dos_tool(program)) {
                    folders.entry(folder).or_insert_with(|| door.id.clone());
                }
            }
        }
    }
    folders
}

/// A folder called `name` beside the other doors, or with a digit at its end if that is taken.
pub(super) fn free_folder(
    board: &Board,
    on_menu: &BTreeMap<BoardPath, DoorId>,
    name: &str,
) -> Result<DosPath, Refusal> {
    let mut votes = BTreeMap::new();
    on_menu.keys().for_each(|folder| *votes.entry(folder.parent()).or_insert(0) += 1);
    let commonest = votes.into_iter().max_by_key(|(folder, votes)| (*votes, folder.dos_name() == "DOORS"));
    let is_for_doors = |folder: &&BoardPath| ["DOORS", "DOOR", "GAMES"].contains(&folder.dos_name().as_str());
    let named = board.folders().filter(is_for_doors).min_by_key(|folder| folder.as_path().iter().count());
    let parents = commonest
        .map(|(folder, _)| folder)
        .into_iter()
        .chain(board.software().doors_folder(board))
        .chain(named.cloned())
        .chain([BoardPath::root().join("DOORS")]);
    let parent = parents.filter_map(|folder| batch_path(&board.dos_path(&folder)?.to_string()).ok()).next();
    let parent = parent.unwrap_or_else(|| DosPath::root('C'));
    let numbered = (2..100).map(|number: u8| {
        let number = format!("-{number}");
        name.chars().take(8 - number.len()).chain(number.chars()).collect()
    });
    let mut paths = std::iter::once(name.to_owned())
        .chain(numbered)
        .filter_map(|name| Some(parent.join(&name.parse().ok()?)));
    let is_free =
        |path: &DosPath| host_folder(board, path).is_ok_and(|folder| board.files_in(&folder).is_empty());
    paths.find(is_free).ok_or_else(|| Refusal::new(r"Give the door a folder, such as C:\DOORS\GAME."))
}

/// The board's name for a DOS folder, which need not exist yet.
pub(super) fn host_folder(board: &Board, folder: &DosPath) -> Result<BoardPath, Refusal> {
    let is_file = |path: &BoardPath| board.files_in(&path.parent()).contains(path);
    // Such a folder looks empty, whatever it holds.
    let is_unread = |path: &BoardPath| {
        let beside = board.entries(&path.parent()).unwrap_or_default();
        board.entries(path).is_none() && beside.iter().any(|entry| entry.name == *path.name())
    };
    let unread = "Doorwright has not read this folder, because none of the board's files names it. Give the \
                  door a new folder, beside your other doors or at the top of a drive.";
    match board.locate(folder) {
        _ if folder.names().is_empty() => Err(Refusal::at(folder, "A door needs a folder of its own.")),
        Located::Found(path) if is_file(&path) => Err(Refusal::at(folder, "This is a file, not a folder.")),
        Located::Found(path) if is_unread(&path) => Err(Refusal::at(folder, unread)),
        Located::Found(path) | Located::Missing(path) => Ok(path),
        Located::Unseen(_) if board.has_real_drives() => Err(Refusal::at(folder, unread)),
        Located::Unseen(_) => {
            Err(Refusal::at(folder, "This is outside the folder that is open. Open the whole drive."))
        }
        Located::Unmapped(drive) => Err(Refusal::at(
            folder,
            format!("Doorwright does not know where drive {drive}: is. Choose its folder in Settings."),
        )),
    }
}

/// Refuses a folder that belongs to another program.
pub(super) fn check_is_free(board: &Board, folder: &BoardPath) -> Result<(), Refusal> {
    let is_program = |name: &&String| FileGroup::of(name) == FileGroup::Program || *name == "SF.BAT";
    match board.dos_names_in(folder).iter().find(is_program) {
        Some(name) => Err(Refusal::at(
            board.display_path(folder),
            format!("This folder belongs to another program, {name}. Give the door a folder of its own."),
        )),
        None => Ok(()),
    }
}

/// What a door in `folder` must be told about each node.
pub(super) fn node_facts(
    board: &Board,
    choices: &Choices,
    folder: &DosPath,
    drop_file: &str,
) -> Result<Vec<NodeFacts>, Refusal> {
    let shared = NodeFacts {
        door_folder: folder.to_string(),
        drop_file: drop_file.to_owned(),
        board_name: choices.board_name.clone().or_else(|| board.stated_name()).unwrap_or_default(),
        sysop_name: choices.sysop_name.clone().or_else(|| board.sysop_name()).unwrap_or_default(),
        ..NodeFacts::default()
    };
    let given =
        choices.drop_folders.iter().map(|folder| batch_path(folder)).collect::<Result<Vec<_>, _>>()?;
    if !board.software().about().has_list {
        let folders = if given.is_empty() {
            vec![seen_drop_folder(board).unwrap_or_else(|| folder.clone())]
        } else {
            given
        };
        let facts = |(node, folder): (u8, DosPath)| NodeFacts {
            node: node.to_string(),
            drop_folder: folder.to_string(),
            ..shared.clone()
        };
        return Ok((1..=u8::MAX).zip(folders).map(facts).collect());
    }
    let facts = |(index, node): (usize, &Node)| {
        let own = node.drop_folder.as_ref().unwrap_or(folder);
        let drop_folder = given.get(index).cloned().map_or_else(|| batch_path(&own.to_string()), Ok)?;
        Ok(NodeFacts {
            node: node.number.to_string(),
            drop_folder: drop_folder.to_string(),
            com_port: node.com_port,
            ..shared.clone()
        })
    };
    board.nodes().iter().enumerate().filter(|(_, node)| choices.includes(node)).map(facts).collect()
}

/// The one folder in which a board of unknown software has left a drop file, doors' folders aside.
fn seen_drop_folder(board: &Board) -> Option<DosPath> {
    let holds_drop_file = |folder: &&BoardPath| {
        let is_doors = folder.as_path().iter().any(|name| name.eq_ignore_ascii_case("DOORS"));
        !is_doors
            && board
                .entries(folder)
                .unwrap_or_default()
                .iter()
                .any(|entry| drop_files::of_name(&entry.dos_name).is_some())
    };
    let folders: Vec<_> = board.folders().filter(holds_drop_file).collect();
    let [only] = folders.as_slice() else { return None };
    batch_path(&board.dos_path(only)?.to_string()).ok()
}
