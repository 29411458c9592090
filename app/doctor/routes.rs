//! Everything that a node can run: each door, each event, the start of SF.BAT, and the other menus' batch files.

use std::sync::Arc;

use doorwright_formats::dos::batch::{Command, Step, Trace};

use crate::board::{Board, BoardPath};
use crate::doors::files::DoorFiles;
use crate::software::spitfire::SpitfireNode;
use crate::software::{existing_path, find_program};

/// The commands that follow from one thing that happens on a node.
pub(super) struct Route {
    pub node: Arc<SpitfireNode>,
    pub purpose: RouteKind,
    /// The batch file in which the commands begin.
    pub batch: BoardPath,
    pub trace: Trace,
    /// Every program and batch file of the board that runs on the way.
    pub started: Vec<BoardPath>,
    pub door: Option<DoorFiles>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RouteKind {
    Door,
    /// SFMAIN.BAT, SFMESS.BAT or SFFILE.BAT.
    OtherMenu,
    Event,
    StartUp,
}

impl Route {
    /// Every node's routes, in order of node. Several groups of rules go over them.
    pub fn all(board: &Board) -> Arc<Vec<Self>> {
        board.cached(|board| {
            SpitfireNode::all(board).into_iter().flat_map(|node| Self::of(board, &Arc::new(node))).collect()
        })
    }

    fn of(board: &Board, node: &Arc<SpitfireNode>) -> Vec<Self> {
        let mut routes = Vec::new();
        if let Ok(wiring) = &node.wiring {
            for level in wiring.errorlevels() {
                let door =
                    node.menu.doors().iter().find(|door| wiring.errorlevel(door.letter) == Some(level));
                let purpose = door.map_or(RouteKind::Event, |_| RouteKind::Door);
                routes.push(Self::new(board, node, purpose, &node.batch_path, node.trace(board, level)));
            }
            routes.push(Self::new(board, node, RouteKind::StartUp, &node.batch_path, node.start_up.clone()));
        }
        let menus = node.trace_menu_batches(board).into_iter();
        routes
            .extend(menus.map(|(batch, trace)| Self::new(board, node, RouteKind::OtherMenu, &batch, trace)));
        routes
    }

    fn new(
        board: &Board,
        node: &Arc<SpitfireNode>,
        purpose: RouteKind,
        batch: &BoardPath,
        trace: Trace,
    ) -> Self {
        let programs = trace.steps.iter().filter_map(|step| match &step.command {
            Command::Run { program, .. } => {
                existing_path(board, &find_program(board, &step.environment, program)?)
            }
            _ => None,
        });
        let started = programs.chain([batch.clone()]).collect();
        let door = match purpose {
            RouteKind::Door => board.node(node.number).ok().and_then(|node| {
                DoorFiles::of_start(board, &crate::software::Start::of_trace("", node, trace.clone()))
            }),
            _ => None,
        };
        Self { node: node.clone(), purpose, batch: batch.clone(), trace, started, door }
    }

    /// The batch file that a step stands in.
    pub fn file_of(&self, board: &Board, step: &Step) -> Option<BoardPath> {
        step.file.as_ref().map_or_else(|| Some(self.batch.clone()), |file| existing_path(board, file))
    }
}

impl RouteKind {
    pub fn is_for_a_caller(self) -> bool {
        matches!(self, Self::Door | Self::OtherMenu)
    }
}
