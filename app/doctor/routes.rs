//! Everything that a node can run: each door, and whatever else its software starts.

use std::sync::Arc;

use crate::board::{Board, BoardPath};
use crate::doors::files::DoorFiles;
use crate::software::{DoorId, Occasion, Runner, Start};

/// The commands that follow from one thing that happens on a node.
pub(super) struct Route {
    pub occasion: Occasion,
    pub start: Start,
    /// Every program and batch file of the board that runs on the way.
    pub started: Vec<BoardPath>,
    pub door: Option<DoorFiles>,
}

impl Route {
    /// Every node's routes, in order of node, and doors first. Several groups of rules go over them.
    pub fn all(board: &Board) -> Arc<Vec<Self>> {
        board.cached(|board| {
            let mut routes = Vec::new();
            for node in board.nodes().iter() {
                for door in board.doors(node) {
                    let Ok(start) = board.start(&door, node) else { continue };
                    let files = match &door.id {
                        _ if matches!(start.runner, Runner::Other(_)) => continue,
                        DoorId::Folder(folder) => Some(DoorFiles::in_folder(board, folder)),
                        DoorId::Listed(_) => DoorFiles::of_start(board, &start),
                    };
                    routes.push(Self::new(board, Occasion::Door, start, files));
                }
                let others = board.software().other_starts(board, node).into_iter();
                routes.extend(others.map(|(occasion, start)| Self::new(board, occasion, start, None)));
            }
            routes
        })
    }

    fn new(board: &Board, occasion: Occasion, start: Start, door: Option<DoorFiles>) -> Self {
        let batch = start.written_at.clone().filter(|_| start.is_in_batch_file).map(|place| place.file);
        let started = start.programs(board).flatten().chain(batch).collect();
        Self { occasion, start, started, door }
    }
}
