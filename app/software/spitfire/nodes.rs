//! Picking out the board's nodes, and what one node needs to know of the others.

use std::sync::Arc;

use doorwright_formats::spitfire::menu::{LevelRule, MenuLine};

use super::node_finder;
use super::spitfire_node::{CLOSED, SpitfireNode};
use crate::board::door_kinds::{DROP_FOLDER, NODE};
use crate::board::{Board, BoardPath};
use crate::software::Node;

impl SpitfireNode {
    /// Every node, in order of number. Every rule and page asks for them, and finding them traces SF.BAT.
    pub fn all(board: &Board) -> Vec<Arc<Self>> {
        board.cached(|board| Vec::from_iter(node_finder::find(board).into_iter().map(Arc::new))).to_vec()
    }

    /// The first node of each home folder, for work that is done once for each menu.
    pub fn homes(board: &Board) -> Vec<Arc<Self>> {
        board.homes().iter().filter_map(|node| Self::behind(board, node)).collect()
    }

    /// The first node of a home folder, which need not hold anything yet.
    pub fn read(board: &Board, folder: &BoardPath) -> Arc<Self> {
        let first = Self::all(board).into_iter().find(|node| node.folder == *folder);
        first.unwrap_or_else(|| node_finder::lone_node(board, folder).into())
    }

    /// `None` on a board of other software.
    pub fn behind(board: &Board, node: &Node) -> Option<Arc<Self>> {
        Self::all(board).into_iter().find(|own| own.node.number == node.number && own.folder == node.home)
    }

    pub fn of(board: &Board, node: &Node) -> Arc<Self> {
        Self::behind(board, node).unwrap_or_else(|| Self::read(board, &node.home))
    }

    /// The nodes that run this node's SF.BAT, itself included.
    pub fn sharing_batch(&self, board: &Board) -> Vec<Arc<Self>> {
        let mut nodes = Self::all(board);
        nodes.retain(|node| node.batch_path == self.batch_path);
        if nodes.is_empty() { vec![Self::read(board, &self.folder)] } else { nodes }
    }

    /// Commands for this node's SF.BAT, with `{node}` and `{drop_folder}` filled in. A file that nodes share
    /// gets its variable, as in `C:\SF%NODE%`.
    pub(super) fn fill(&self, board: &Board, commands: &[String]) -> Vec<String> {
        let node = self.node.variable.clone().unwrap_or_else(|| self.node.number.to_string());
        let stem = |one: &Self| {
            Some(one.dos_folder.to_string().strip_suffix(&one.node.number.to_string())?.to_owned())
        };
        let sharing = self.sharing_batch(board);
        let has_several_homes = sharing.iter().any(|other| other.folder != self.folder);
        let folder = match stem(self) {
            Some(start) if has_several_homes && sharing.iter().all(|other| stem(other) == stem(self)) => {
                start + &node
            }
            _ => self.dos_folder.to_string(),
        };
        commands.iter().map(|line| line.replace(NODE, &node).replace(DROP_FOLDER, &folder)).collect()
    }

    /// The rule that a closed door gets back when it opens; `None` for a door that is not closed. If a node's
    /// folder was copied while the door was closed, the rule is taken from the original folder.
    pub fn rule_when_open(&self, board: &Board, door: &MenuLine) -> Option<LevelRule> {
        let kept_in =
            |folder: &BoardPath| board.settings().folder(folder)?.closed_doors.get(&door.title)?.parse().ok();
        let elsewhere = || Self::all(board).iter().find_map(|node| kept_in(&node.folder));
        (door.access == Some(CLOSED)).then(|| kept_in(&self.folder).or_else(elsewhere))?
    }
}
