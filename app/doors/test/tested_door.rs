//! Which doors there are to test, and how each is started.

use doorwright_formats::spitfire::menu::{Access, Letter};

use crate::board::door_kinds::NodeFacts;
use crate::board::{Board, BoardPath, Refusal};
use crate::doors::name::DoorName;
use crate::dosbox::{DropFiles, Plan};
use crate::simulation::{Caller, PreviewContext};
use crate::software::spitfire::SpitfireNode;

/// One door, with the nodes to test it on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestedDoor {
    pub name: DoorName,
    pub title: String,
    pub nodes: Vec<u8>,
}

/// The doors of these names, or with none every door, on one node or on all.
pub fn doors_to_test(
    board: &Board,
    names: &[DoorName],
    node: Option<u8>,
) -> Result<Vec<TestedDoor>, Refusal> {
    let mut nodes = SpitfireNode::all(board);
    let in_folder = |folder: &BoardPath| TestedDoor::in_folder(board, folder, node);
    if nodes.is_empty() && names.is_empty() {
        let is_door =
            |folder: &&BoardPath| own_batch(board, folder, 1).is_some() || board.kind_in(folder).is_some();
        return Ok(board.folders().filter(is_door).filter_map(|folder| in_folder(folder).ok()).collect());
    }
    if let Some(number) = node.filter(|_| !nodes.is_empty()) {
        nodes = vec![SpitfireNode::numbered(board, number)?];
    }
    let listed = on_menus(&nodes);
    if names.is_empty() {
        return Ok(listed);
    }
    let mut named = Vec::new();
    for name in names {
        match name {
            _ if named.iter().any(|tested_door: &TestedDoor| tested_door.name == *name) => {}
            DoorName::Folder(folder) => named.push(in_folder(folder)?),
            _ if listed.iter().any(|tested_door| tested_door.name == *name) => {
                named.extend(listed.iter().filter(|tested_door| tested_door.name == *name).cloned());
            }
            DoorName::Letter(letter) => return Err(Refusal::new(format!("The menu has no door {letter}."))),
        }
    }
    Ok(named)
}

fn on_menus(nodes: &[SpitfireNode]) -> Vec<TestedDoor> {
    let mut all = Vec::<TestedDoor>::new();
    for node in nodes {
        for door in node.menu.doors() {
            let name = DoorName::Letter(door.letter);
            match all.iter_mut().find(|known| known.name == name && known.title == door.title) {
                Some(known) => known.nodes.push(node.number),
                None => all.push(TestedDoor { name, title: door.title.clone(), nodes: vec![node.number] }),
            }
        }
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

/// The batch file that installing a door writes for a board without SPITFIRE.
fn own_batch(board: &Board, folder: &BoardPath, node: u8) -> Option<BoardPath> {
    board.find(folder, &format!("RUN{node}.BAT")).or_else(|| board.find(folder, "RUNDOOR.BAT"))
}

impl TestedDoor {
    fn in_folder(board: &Board, folder: &BoardPath, node: Option<u8>) -> Result<Self, Refusal> {
        let has_batch = |node: &u8| *node == 1 || board.find(folder, &format!("RUN{node}.BAT")).is_some();
        let nodes = node.map_or_else(|| (1..=9).filter(has_batch).collect(), |node| vec![node]);
        folder_commands(board, folder, node.unwrap_or(1))?;
        Ok(Self { name: DoorName::Folder(folder.clone()), title: folder.dos_name(), nodes })
    }

    /// A call on `node` by somebody whom the door admits.
    pub fn plan(&self, board: &Board, node: u8) -> Result<Plan, Refusal> {
        let mut caller = Caller::default();
        let now = jiff::ZonedDateTime::now().datetime();
        match &self.name {
            DoorName::Letter(letter) => {
                let node = SpitfireNode::numbered(board, node)?;
                caller.security = admitted_level(&node, *letter, caller.security);
                let context = PreviewContext { board, caller: &caller, now, seed: 0 };
                let plan = Plan::for_door(&context, &node, *letter, DropFiles::AsTheBoardDoes)?;
                Ok(plan.with_saved_folders(board, &node.folder))
            }
            DoorName::Folder(folder) => {
                let context = PreviewContext { board, caller: &caller, now, seed: 0 };
                Ok(Plan::for_folder(&context, folder, node, folder_commands(board, folder, node)?)?)
            }
        }
    }
}

fn admitted_level(node: &SpitfireNode, letter: Letter, usual: u16) -> u16 {
    match node.menu.existing(letter).ok().and_then(|door| door.access) {
        Some(Access::AtLeast(level)) => level.get().max(usual),
        Some(access) => access.level().get(),
        None => usual,
    }
}

/// What starts a door that no menu lists: its own batch file, or else what its kind says.
fn folder_commands(board: &Board, folder: &BoardPath, node: u8) -> Result<Vec<String>, Refusal> {
    let call = |batch: BoardPath| vec![format!("CALL {} {node}", batch.dos_name().replace('%', "%%"))];
    let by_kind = || {
        let (kind, place) = (board.kind_in(folder)?, board.dos_path(folder)?.to_string());
        let drop_file = kind.drop_files.first().cloned().unwrap_or_default();
        let (door_folder, drop_folder) = (place.clone(), place);
        let facts =
            NodeFacts { node: node.to_string(), door_folder, drop_folder, drop_file, ..NodeFacts::default() };
        Some(kind.start_commands(&board.dos_names_in(folder), &facts)).filter(|commands| !commands.is_empty())
    };
    let usual = ["START.BAT".to_owned(), format!("{}.BAT", folder.dos_name())];
    let by_name = || usual.iter().find_map(|name| board.find(folder, name)).map(call);
    own_batch(board, folder, node).map(call).or_else(by_kind).or_else(by_name).ok_or_else(|| {
        Refusal::at(
            folder,
            "Doorwright does not know how to start this door. Put its commands in a RUNDOOR.BAT in this \
             folder.",
        )
    })
}
