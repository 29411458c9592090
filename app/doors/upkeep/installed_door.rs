//! A door of the board together with its folder.

use crate::board::{Board, BoardPath, Refusal};
use crate::doors::files::DoorFiles;
use crate::software::{DoorId, Node, Start};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstalledDoor {
    pub id: DoorId,
    pub title: String,
    pub node: Node,
    pub folder: BoardPath,
}

impl InstalledDoor {
    pub fn of(board: &Board, id: &DoorId, node: &Node) -> Result<Self, Refusal> {
        let title = board.door(id, node)?.title;
        let files = DoorFiles::of_door(board, id, node.number).ok_or_else(|| {
            Refusal::new(format!(
                "{title} runs no DOS program in a folder of this board. Check its commands."
            ))
        })?;
        Ok(Self { id: id.clone(), title, node: node.clone(), folder: files.folder })
    }

    /// Every door that has a folder, as its first node has it.
    pub fn all(board: &Board) -> Vec<Self> {
        let doors = board.every_door().into_iter();
        doors
            .filter_map(|(door, nodes)| Self::of(board, &door.id, &board.node(*nodes.first()?).ok()?).ok())
            .collect()
    }

    pub(super) fn start(&self, board: &Board) -> Option<Start> {
        board.start_on(&self.id, self.node.number).ok()
    }
}

/// The node whose list a command means by a door's name: the first that has it, unless nodes disagree on what it is.
pub fn node_listing(board: &Board, id: &DoorId) -> Result<Node, Refusal> {
    let mut doors = board.every_door();
    doors.retain(|(door, _)| door.id == *id);
    if doors.len() > 1 {
        let each =
            doors.iter().map(|(door, nodes)| format!("{} on {}", door.title, crate::words::node_list(nodes)));
        let each = each.collect::<Vec<_>>().join(", and ");
        return Err(Refusal::new(format!("Door {id} is {each}. Pick one with --node.")));
    }
    let first = doors.first().and_then(|(_, nodes)| nodes.first().copied());
    board.node(first.or(board.nodes().first().map(|node| node.number)).unwrap_or(1))
}
