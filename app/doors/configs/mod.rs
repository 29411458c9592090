//! Reading and changing any door's configs, as its kind describes them.

mod coded_rules;
mod file;
mod nodes;
#[cfg(test)]
mod tests;
mod unknown;

use std::sync::Arc;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::program_name;
pub use file::{ConfigFile, Value};
pub use nodes::{new_config, node_name};

use super::files::DoorFiles;
use crate::board::door_kinds::{DoorKind, Role, Setting};
use crate::board::{Board, BoardPath, Change, Located, Refusal};

/// What to tell the sysop about a folder that a config names and that does not exist.
pub fn missing_folder_message(folder: &DosPath, role: Option<Role>) -> String {
    let harm = match role {
        Some(Role::DropFolder | Role::DropPath) => {
            "the door will not find its drop file and will send the caller back"
        }
        _ => "the door cannot read or write its files there",
    };
    let folder = folder.in_capitals();
    format!("There is no folder {folder}, so {harm}. Create it, or correct the path.")
}

/// The configs in one door's folder.
#[derive(Debug, Clone, PartialEq)]
pub struct DoorConfigs {
    pub kind: Arc<DoorKind>,
    pub folder: BoardPath,
    /// In the kind's order, and then by node.
    pub files: Vec<ConfigFile>,
}

impl DoorConfigs {
    /// What `folder` holds of a kind's configs, which may be nothing yet.
    pub fn new(board: &Board, kind: &Arc<DoorKind>, folder: &BoardPath) -> Self {
        let mut files = Vec::new();
        for path in board.files_in(folder) {
            let name = path.dos_name();
            let found =
                (0..).zip(&kind.configs).find_map(|(index, config)| Some((index, config.node_of(&name)?)));
            if let Some((index, node)) =
                found.filter(|(_, node)| node.is_none_or(|node| node <= kind.last_node()))
            {
                files.push(ConfigFile { kind: kind.clone(), index, node, path });
            }
        }
        files.sort_by_key(|file| (file.index, file.node));
        files.dedup_by_key(|file| (file.index, file.node));
        Self { kind: kind.clone(), folder: folder.clone(), files }
    }

    /// The configs of any door. A door that no kind describes gets a kind made of what can be recognised in
    /// its configs.
    pub fn of_door(board: &Board, door: &DoorFiles) -> Self {
        match &door.kind {
            Some(kind) => Self::new(board, kind, &door.folder),
            None => unknown::configs(board, door),
        }
    }

    /// Every door of one kind.
    pub fn of_kind(board: &Board, kind: &Arc<DoorKind>) -> Vec<Self> {
        board.folders_of(kind).iter().map(|folder| Self::new(board, kind, folder)).collect()
    }

    /// Every door of a known kind, whether or not a menu lists it.
    pub fn all(board: &Board) -> Vec<Self> {
        board.door_kinds().all().iter().flat_map(|kind| Self::of_kind(board, kind)).collect()
    }

    /// The nodes that have a config of their own, after `None` if a single node's config is there too.
    pub fn nodes(&self) -> Vec<Option<u8>> {
        let by_node = self.files.iter().filter(|file| file.described().node_file.is_some());
        let mut nodes: Vec<_> = by_node.map(|file| file.node).collect();
        nodes.sort();
        nodes.dedup();
        nodes
    }

    /// One of each config: the node's own, or else the one without a number.
    pub fn for_node(&self, node: Option<u8>) -> Vec<&ConfigFile> {
        let of = |index, node| self.files.iter().find(|file| (file.index, file.node) == (index, node));
        (0..self.kind.configs.len()).filter_map(|index| of(index, node).or_else(|| of(index, None))).collect()
    }

    /// The node whose configs the door reads when its commands run on `node`; `None` for the unnumbered ones.
    pub fn node_read_by(&self, door: &DoorFiles, node: u8) -> Option<u8> {
        let is_named = |path: &BoardPath| door.files.iter().any(|file| file.named && file.path == *path);
        let by_node = |file: &&ConfigFile| file.described().node_file.is_some();
        if let Some(named) = self.files.iter().filter(by_node).find(|file| is_named(&file.path)) {
            return named.node;
        }
        // A command for the unnumbered config is recognised by having fewer arguments than one for a node.
        let shape = |line: &str| {
            (program_name(line.split(' ').next().unwrap_or(line)), line.split_whitespace().count() - 1)
        };
        let shapes =
            |way: &String| way.lines().filter(|line| !line.trim().is_empty()).map(shape).collect::<Vec<_>>();
        let numbered: Vec<_> = self.kind.start.iter().flat_map(shapes).collect();
        let mut single =
            self.kind.start_single.iter().flat_map(shapes).filter(|shape| !numbered.contains(shape));
        (!single.any(|shape| {
            door.runs.iter().any(|(program, given)| *program == shape.0 && given.len() == shape.1)
        }))
        .then_some(node)
    }

    /// The folder that a value needs, if it is known not to be there. The door runs in its own folder.
    pub fn missing_folder(&self, board: &Board, value: &Value<'_>) -> Option<DosPath> {
        let folder = value.setting.needed_folder(&value.text)?;
        matches!(board.locate(&board.dos_path(&self.folder)?.join(&folder)), Located::Missing(_))
            .then_some(folder)
    }

    /// The same config on every node.
    pub fn copies_of<'a>(&'a self, file: &'a ConfigFile) -> impl Iterator<Item = &'a ConfigFile> {
        self.files.iter().filter(|other| other.index == file.index)
    }

    /// Changes a setting in one file, or in every node's if its kind says that they must agree.
    pub fn set(
        &self,
        board: &Board,
        file: &ConfigFile,
        setting: &Setting,
        value: &str,
    ) -> Result<Change, Refusal> {
        if coded_rules::category(self.kind.rules, setting.line).is_some() {
            return self.set_in_every_node(board, file, setting, value);
        }
        let change = file.set(board, setting, value)?;
        match setting.every_node {
            true => self.set_in_every_node(board, file, setting, value),
            false => Ok(change),
        }
    }

    pub fn set_in_every_node(
        &self,
        board: &Board,
        file: &ConfigFile,
        setting: &Setting,
        value: &str,
    ) -> Result<Change, Refusal> {
        if let Some(category) = coded_rules::category(self.kind.rules, setting.line) {
            return crate::games::trivia::categories::rename(board, &self.folder, category, value);
        }
        let change = Change::new(format!("Gave every node the same \"{}\"", setting.label));
        self.copies_of(file).try_fold(change, |change, copy| {
            Ok(change.and(
                copy.set(board, setting, value).map_err(|reason| Refusal::at(copy.path.name(), reason))?,
            ))
        })
    }
}
