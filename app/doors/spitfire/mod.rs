//! Preparing the door files of one more node, in the way that the board runs its others.

mod left_over;
mod node_configs;

use std::sync::Arc;

use self::node_configs::{door_configs, numbered_configs, with_lines};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doors::files::DoorFiles;
use crate::software::batch_text::{dos_file, go_to};
use crate::software::spitfire::{MENU_BATCHES, Renumbering, SpitfireNode, change_folder};

/// The ports that DOS has names for.
pub const COM_PORTS: std::ops::RangeInclusive<u8> = 1..=9;

/// Adds the next node as a copy of node `model`. The change's warnings say what is left to do.
pub fn add_node(board: &Board, model: u8, port: Option<u8>) -> Result<Change, Refusal> {
    let model = SpitfireNode::of(board, &board.node(model)?);
    board.read(&model.menu_path)?;
    model.wiring.as_ref().map_err(Refusal::clone)?;
    let highest = board.nodes().iter().map(|node| node.number).max();
    let number = highest.unwrap_or(0).saturating_add(1);
    let (change, node) = match sharing_batch(board, &model, number)? {
        Some(added) => added,
        None => with_own_batch(board, &model, number, port)?,
    };
    let renumbering = Renumbering {
        ports: model.node.com_port.zip(port).map(Into::into),
        ..Renumbering::between(&model, &node)
    };
    let mut change =
        change.described(format!("Added node {number}, as a copy of node {}", model.node.number));
    for door in model.menu.doors() {
        if let Some(files) = DoorFiles::of_door(board, &door.letter.into(), model.node.number) {
            let board = board.with(&change)?;
            let on_new_node = DoorFiles::of_door(&board, &door.letter.into(), node.node.number);
            let wanted = on_new_node.map(|door| door.missing_configs(&board, number)).unwrap_or_default();
            let configs = door_configs(&board, &files, &renumbering, &wanted, port)?;
            change = change.and(configs);
        }
    }
    change = left_over::warnings(&board.with(&change)?, &model, &node, &renumbering)
        .into_iter()
        .fold(change, Change::warn);
    let ports = match port {
        Some(_) => "Then",
        None => "Then check the COM port in the doors' new configs, and",
    };
    let port = port.map_or_else(|| "COM port".to_owned(), |port| format!("port (COM{port})"));
    let in_home = match node.folder == model.folder {
        true => format!("It will write its drop files in {}, as the other nodes do.", node.dos_folder),
        false => format!("Copy SPITFIRE's own programs and menus into {}.", node.dos_folder),
    };
    Ok(change.warn(format!(
        "Left to do in SPITFIRE itself: raise the number of nodes to {number}, and give the new node its \
         number, {port} and modem. {in_home} {ports} test \
         the doors on node {number}."
    )))
}

/// A batch file that starts the shared SF.BAT for the new node, and a home if SF.BAT goes to one of its own.
/// `None` if SF.BAT is not told its node.
fn sharing_batch(
    board: &Board,
    model: &SpitfireNode,
    number: u8,
) -> Result<Option<(Change, Arc<SpitfireNode>)>, Refusal> {
    let all_share = SpitfireNode::all(board).iter().all(|node| node.batch_path == model.batch_path);
    let (Some(variable), true) = (&model.node.variable, all_share) else { return Ok(None) };
    let folder = model.batch_path.parent();
    let Some(dos_folder) = board.dos_path(&folder) else { return Ok(None) };
    let name = variable.trim_matches('%');
    let mut lines = vec!["@ECHO OFF".to_owned()];
    lines.extend(go_to(&dos_folder));
    lines.extend((name != "1").then(|| format!("SET {name}={number}")));
    lines.push(format!("SF {number}"));
    let launcher = new_path(board, &folder, &format!("NODE{number}.BAT"))?;
    let start = Change::default().write(&launcher, dos_file(&lines)?);
    let start = start.warn(format!("Start node {number} with {}.", board.display_path(&launcher)));
    let with_home = new_home(board, model, number)
        .ok()
        .and_then(|home| copy_menu(&board.with(&start).ok()?, model, &home).ok());
    for change in [Some(start.clone()), with_home.map(|menu| start.and(menu))].into_iter().flatten() {
        let node = SpitfireNode::all(&board.with(&change)?).into_iter().find(|own| own.node.number == number);
        if let Some(node) = node.filter(|node| node.batch_path == model.batch_path) {
            return Ok(Some((change, node)));
        }
    }
    Ok(None)
}

/// A new home with copies of the model's menu and batch files.
fn with_own_batch(
    board: &Board,
    model: &SpitfireNode,
    number: u8,
    port: Option<u8>,
) -> Result<(Change, Arc<SpitfireNode>), Refusal> {
    let home = new_home(board, model, number)?;
    let dos_folder = board.dos_path(&home).ok_or_else(|| {
        Refusal::at(&home, "This folder is not on any of the board's DOS drives. Map its drive in Settings.")
    })?;
    let renumbering = Renumbering {
        folders: [model.dos_folder.to_string(), dos_folder.to_string()],
        numbers: [model.node.number, number],
        ports: model.node.com_port.zip(port).map(Into::into),
    };
    let configs = numbered_configs(board, model, &renumbering);
    let mut change = copy_menu(board, model, &home)?;
    let others = MENU_BATCHES.into_iter().filter_map(|name| board.find(&model.folder, name));
    for path in [model.batch_path.clone()].into_iter().chain(others) {
        let renumber = |line: &str| {
            configs.iter().fold(renumbering.line(line), |line, (old, new)| rename_in(&line, old, new))
        };
        let bytes = with_lines(board.read(&path)?, renumber)?;
        change = change.write(&new_path(board, &home, &path.dos_name())?, bytes);
    }
    let change = change.warn(format!(
        "{home}/SF.BAT is a copy of {}, with the new node's folder and number wherever Doorwright could \
         be sure of them. Check it for timed events that only one node should run.",
        model.batch_path
    ));
    let node = SpitfireNode::read(&board.with(&change)?, &home);
    Ok((change, node))
}

/// The model's folder with the new number: SF2 beside SF, NODE3 beside NODE1.
fn new_home(board: &Board, model: &SpitfireNode, number: u8) -> Result<BoardPath, Refusal> {
    if model.folder == BoardPath::root() {
        return Err(Refusal::new(
            "The new node's folder would be outside the folder that is open. Open the whole drive.",
        ));
    }
    let (name, number) = (model.folder.dos_name(), number.to_string());
    let stem: String =
        name.trim_end_matches(|c: char| c.is_ascii_digit()).chars().take(8 - number.len()).collect();
    let home = board.path_for(&model.folder.parent(), &format!("{stem}{number}"));
    ["SF.BAT", "SFDOOR.MNU"].into_iter().try_for_each(|name| new_path(board, &home, name).map(drop))?;
    Ok(home)
}

fn new_path(board: &Board, folder: &BoardPath, name: &str) -> Result<BoardPath, Refusal> {
    match board.find(folder, name) {
        Some(taken) => Err(Refusal::at(
            taken,
            "The new node needs a file of this name, but one is already there. Move it away first.",
        )),
        None => Ok(board.path_for(folder, name)),
    }
}

/// The menu, and what Doorwright remembers about it.
fn copy_menu(board: &Board, model: &SpitfireNode, home: &BoardPath) -> Result<Change, Refusal> {
    let known = board.settings().folder(&model.folder).cloned().unwrap_or_default();
    let change = change_folder(board, home, String::new(), |settings| {
        (settings.letters, settings.closed_doors) = (known.letters, known.closed_doors);
    })?;
    Ok(change.write(&home.join("SFDOOR.MNU"), board.read(&model.menu_path)?.to_vec()))
}

fn rename_in(line: &str, old: &str, new: &str) -> String {
    let mut line = line.to_owned();
    if let Some(at) = line.to_ascii_uppercase().find(old) {
        line.replace_range(at..at + old.len(), new);
    }
    line
}
