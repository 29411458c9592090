//! A board whose software Doorwright does not know. Its doors are the folders that look like doors.

use std::collections::BTreeSet;

use doorwright_formats::display_codes::Dialect;
use doorwright_formats::dos::drop_file::Kind;

use super::batch_text::{batch_path, dos_file, go_to};
use super::{About, BoardSoftware, Declined, Door, DoorEdit, DoorId, ListedDoors, Node, Scope, Start};
use crate::board::door_kinds::NODE;
use crate::board::door_kinds::NodeFacts;
use crate::board::{Board, BoardPath, Change, FileGroup, Refusal};

/// The batch file that starts a door on any node. RUN2.BAT is node 2's own.
pub const BATCH_FILE: &str = "RUNDOOR.BAT";

pub struct Folders;

impl super::Events for Folders {}

impl super::Bulletins for Folders {}

impl ListedDoors for Folders {
    fn doors(&self, board: &Board, node: &Node) -> Result<Vec<Door>, Refusal> {
        let mut folders = board.cached(DoorFolders::of).0.clone();
        let has_own_batch =
            |folder: &BoardPath| board.find(folder, &format!("RUN{}.BAT", node.number)).is_some();
        if node.number > 1 && folders.iter().any(has_own_batch) {
            folders.retain(has_own_batch);
        }
        Ok(folders.iter().map(|folder| door(board, folder, node.number)).collect())
    }

    fn door_id(&self, _board: &Board, text: &str) -> Result<DoorId, Refusal> {
        Err(Refusal::new(format!("There is no door {text}.")))
    }

    fn start(&self, board: &Board, door: &Door, node: &Node) -> Result<Start, Refusal> {
        start(board, folder_of(&door.id)?, node.number)
    }

    /// All that can be done is to give a door its batch file.
    fn edit(&self, board: &Board, _node: &Node, edit: &DoorEdit, _scope: Scope) -> Result<Change, Declined> {
        let DoorEdit::Commands { door, commands, .. } = edit else {
            let why =
                "Doorwright cannot change this board's list of doors. Use the board's own setup program.";
            return Err(Refusal::new(why).into());
        };
        Ok(create_batch_file(board, folder_of(door)?, commands)?)
    }
}

impl BoardSoftware for Folders {
    fn about(&self) -> &'static About {
        &About {
            name: "your board's software",
            has_list: false,
            most_doors: None,
            id_heading: "Folder",
            section_heading: "",
            has_written_rules: false,
            has_launcher: false,
            display_codes: Dialect::AnsiOnly,
            title_help: "",
            access_help: "",
            commands_help: "",
        }
    }

    fn is_on(&self, _board: &Board) -> bool {
        true
    }

    fn nodes(&self, board: &Board) -> Vec<Node> {
        let folders = board.cached(DoorFolders::of);
        let numbers: BTreeSet<_> =
            folders.0.iter().flat_map(|folder| nodes_of(board, folder)).chain([1]).collect();
        numbers.into_iter().map(|number| node(board, number)).collect()
    }

    /// Nothing says how many nodes the board has.
    fn node(&self, board: &Board, number: u8) -> Result<Node, Refusal> {
        Ok(node(board, number))
    }
}

fn folder_of(door: &DoorId) -> Result<&BoardPath, Refusal> {
    match door {
        DoorId::Folder(folder) => Ok(folder),
        DoorId::Listed(id) => Err(Refusal::new(format!("There is no door {id}."))),
    }
}

fn node(board: &Board, number: u8) -> Node {
    Node {
        doubtful_drop_files: vec![Kind::SfDoors, Kind::DoorSys, Kind::DorInfo, Kind::PcBoard],
        ..Node::new(board, number, BoardPath::root())
    }
}

/// Those of a known kind, those with a batch file that installing writes, and those with a program beside a
/// batch file or a config.
struct DoorFolders(Vec<BoardPath>);

impl DoorFolders {
    fn of(board: &Board) -> Self {
        let is_text =
            |path: &&BoardPath| matches!(FileGroup::by_name(path), FileGroup::Batch | FileGroup::Config);
        let mut folders: BTreeSet<_> =
            board.files().map(|(path, _)| path).filter(is_text).map(BoardPath::parent).collect();
        folders.retain(|folder| {
            let has_program = board.files_in(folder).iter().any(is_program);
            batch_file(board, folder, 1).is_some() || (has_program && !is_system_folder(board, folder))
        });
        folders.extend(board.door_kinds().all().iter().flat_map(|kind| board.folders_of(kind)));
        Self(folders.into_iter().collect())
    }
}

pub fn is_program(path: &BoardPath) -> bool {
    FileGroup::by_name(path) == FileGroup::Program
}

/// Whether a folder is the board software's own, a mailer's or DOS's, which all look much like a door's.
fn is_system_folder(board: &Board, folder: &BoardPath) -> bool {
    /// Those programs, their lists of users and of doors, and the folder that a board keeps its doors in.
    const SIGNS: &str = "BBS.EXE BOARD.EXE MAX.EXE OPUS.EXE PCBOARD.EXE PCBOARDM.EXE PROBOARD.EXE QUICKBBS.EXE \
                         RA.EXE RBBS-PC.EXE RENEGADE.EXE SBBS.EXE TELEGARD.EXE WILDCAT.EXE WWIV.EXE BT.EXE \
                         FD.EXE FDISK.EXE FORMAT.COM CONFIG.RA PCBOARD.DAT USERS.BBS DOORS.DAT DOORS";
    *folder == BoardPath::root() || SIGNS.split(' ').any(|name| board.find(folder, name).is_some())
}

/// Node 1, and those that have a batch file of their own in a door's folder.
pub fn nodes_of(board: &Board, folder: &BoardPath) -> Vec<u8> {
    let number = |name: &String| name.strip_prefix("RUN")?.strip_suffix(".BAT")?.parse().ok();
    let names = board.dos_names_in(folder);
    let numbers: BTreeSet<u8> = names.iter().filter_map(number).filter(|node| *node > 0).chain([1]).collect();
    numbers.into_iter().collect()
}

/// The batch file that installing a door writes.
pub fn batch_file(board: &Board, folder: &BoardPath, node: u8) -> Option<BoardPath> {
    board.find(folder, &format!("RUN{node}.BAT")).or_else(|| board.find(folder, BATCH_FILE))
}

pub(super) fn door(board: &Board, folder: &BoardPath, node: u8) -> Door {
    Door {
        commands: commands(board, folder, &node.to_string()),
        ..Door::new(DoorId::Folder(folder.clone()), folder.dos_name())
    }
}

/// What starts a door in its folder: its own batch file, or else what its kind says.
fn commands(board: &Board, folder: &BoardPath, node: &str) -> Vec<String> {
    let call = |batch: BoardPath| vec![format!("CALL {} {node}", batch.dos_name().replace('%', "%%"))];
    let by_kind = || {
        let (kind, place) = (board.kind_in(folder)?, board.dos_path(folder)?.to_string());
        let drop_file = kind.drop_files.first().cloned().unwrap_or_default();
        let (door_folder, drop_folder) = (place.clone(), place);
        let facts =
            NodeFacts { node: node.to_owned(), door_folder, drop_folder, drop_file, ..NodeFacts::default() };
        Some(kind.start_commands(&board.dos_names_in(folder), &facts)).filter(|commands| !commands.is_empty())
    };
    let usual = ["START.BAT".to_owned(), format!("{}.BAT", folder.dos_name())];
    let by_name = || usual.iter().find_map(|name| board.find(folder, name)).map(call);
    let own = batch_file(board, folder, node.parse().unwrap_or(1));
    own.map(call).or_else(by_kind).or_else(by_name).unwrap_or_default()
}

pub(super) fn start(board: &Board, folder: &BoardPath, number: u8) -> Result<Start, Refusal> {
    let Door { title, commands, .. } = door(board, folder, number);
    if commands.is_empty() {
        let why = "Doorwright does not know how to start this door. Put its commands in a RUNDOOR.BAT in this \
                   folder.";
        return Err(Refusal::at(folder, why));
    }
    let node = node(board, number).in_folder(&super::dos_folder(board, folder)?);
    Ok(Start::of_script(board, &title, node, commands))
}

/// What a new RUNDOOR.BAT might run: what starts the door now, or else its likeliest program.
pub fn proposed_commands(board: &Board, folder: &BoardPath) -> Vec<String> {
    let mut commands = commands(board, folder, NODE);
    if commands.is_empty() {
        let is_namesake = |path: &BoardPath| path.dos_name().split('.').next() == Some(&folder.dos_name());
        let programs = board.files_in(folder).into_iter().filter(is_program);
        let likeliest = programs.min_by_key(|path| !is_namesake(path));
        commands.extend(likeliest.map(|path| path.dos_name().replace('%', "%%")));
    }
    commands
}

fn create_batch_file(board: &Board, folder: &BoardPath, commands: &[String]) -> Result<Change, Refusal> {
    if let Some(path) = batch_file(board, folder, 1) {
        return Err(Refusal::at(path, "This file holds the door's commands. Change them there."));
    }
    let place = batch_path(&super::dos_folder(board, folder)?.to_string())?;
    let facts = NodeFacts { node: "%1".to_owned(), drop_folder: place.to_string(), ..NodeFacts::default() };
    let lines = ["@ECHO OFF".to_owned()].into_iter().chain(go_to(&place));
    let lines: Vec<_> = lines.chain(commands.iter().map(|line| facts.fill(line))).collect();
    let change = Change::new(format!("Created {BATCH_FILE} in {place}"));
    Ok(change.write(&board.path_for(folder, BATCH_FILE), dos_file(&lines)?).warn(format!(
        "In your board's own setup, have each node run {place}\\{BATCH_FILE}, followed by the node's number."
    )))
}
