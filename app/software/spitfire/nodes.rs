//! Picking out the board's nodes, and what one node needs to know of the others.

use std::sync::Arc;

use doorwright_formats::spitfire::menu::{LevelRule, MenuLine};

use super::node_finder;
use super::spitfire_node::{CLOSED, SpitfireNode};
use crate::board::door_kinds::{DROP_FOLDER, NODE};
use crate::board::{Board, BoardPath, Refusal};
use crate::software::Node;

/// Every rule and page asks for the nodes, and finding them traces SF.BAT.
fn nodes(board: &Board) -> Arc<Vec<SpitfireNode>> {
    board.cached(node_finder::find)
}

impl SpitfireNode {
    /// Every node, in order of number.
    pub fn all(board: &Board) -> Vec<Self> {
        nodes(board).to_vec()
    }

    /// The first node of each home folder, for work that is done once for each menu.
    pub fn homes(board: &Board) -> Vec<Self> {
        let nodes = nodes(board);
        let is_first = |node: &&Self| {
            !nodes.iter().any(|other| other.folder == node.folder && other.number < node.number)
        };
        nodes.iter().filter(is_first).cloned().collect()
    }

    /// The first node of a home folder, which need not hold anything yet.
    pub fn read(board: &Board, folder: &BoardPath) -> Self {
        let first = nodes(board).iter().find(|node| node.folder == *folder).cloned();
        first.unwrap_or_else(|| node_finder::lone_node(board, folder))
    }

    /// `None` on a board of other software.
    pub fn behind(board: &Board, node: &Node) -> Option<Self> {
        nodes(board).iter().find(|own| own.number == node.number && own.folder == node.home).cloned()
    }

    /// Works on the node without copying it, which would cost more than the work.
    pub(super) fn with<T>(board: &Board, node: &Node, work: impl FnOnce(&Self) -> T) -> T {
        match nodes(board).iter().find(|own| own.number == node.number && own.folder == node.home) {
            Some(own) => work(own),
            None => work(&Self::read(board, &node.home)),
        }
    }

    pub fn numbered(board: &Board, number: u8) -> Result<Self, Refusal> {
        Ok(Self::with(board, &board.node(number)?, Self::clone))
    }

    /// The nodes that run this node's SF.BAT, itself included.
    pub fn sharing_batch(&self, board: &Board) -> Vec<Self> {
        let shares = |node: &&Self| node.batch_path == self.batch_path;
        let nodes: Vec<_> = nodes(board).iter().filter(shares).cloned().collect();
        if nodes.is_empty() { vec![self.clone()] } else { nodes }
    }

    /// Commands for this node's SF.BAT, with `{node}` and `{drop_folder}` filled in. A file that nodes share
    /// gets its variable, as in `C:\SF%NODE%`.
    pub(super) fn fill(&self, board: &Board, commands: &[String]) -> Vec<String> {
        let node = self.variable.clone().unwrap_or_else(|| self.number.to_string());
        let stem =
            |one: &Self| Some(one.dos_folder.to_string().strip_suffix(&one.number.to_string())?.to_owned());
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
        let elsewhere = || nodes(board).iter().find_map(|node| kept_in(&node.folder));
        (door.access == Some(CLOSED)).then(|| kept_in(&self.folder).or_else(elsewhere))?
    }
}
