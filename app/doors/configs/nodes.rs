//! Creating a door's configs, and adding and removing a node's.

use doorwright_formats::door_config::Role;
use doorwright_formats::is_dos_name;

use super::{ConfigFile, DoorConfigs};
use crate::board::door_kinds::{ConfigKind, NodeFacts, ValueType};
use crate::board::{Board, BoardPath, Change, FileGroup, Refusal};
use crate::doors::files::DoorFiles;

pub fn node_name(node: Option<u8>) -> String {
    node.map_or_else(|| "Single node".to_owned(), |node| format!("Node {node}"))
}

/// A config from nothing: what `facts` say for each role, and the defaults for the rest.
pub fn new_config(config: &ConfigKind, facts: &NodeFacts) -> Vec<u8> {
    let start: String = config.new_file.lines().flat_map(|line| [line, "\r\n"]).collect();
    let mut file = config.parse(&doorwright_formats::dos::cp437::encode(&start).unwrap_or_default());
    for setting in &config.settings {
        let told = setting.value_for(facts).filter(|_| !setting.default.contains('{'));
        let unset = if setting.value_type == ValueType::Switch { "no" } else { "" };
        let values = told
            .into_iter()
            .chain([facts.fill(&setting.default)])
            .filter(|value| setting.fault(value).is_none());
        // Write the first value that the file can hold. The last is blank, which the doctor then reports.
        for value in values.chain([unset.to_owned()]) {
            if setting.write(&mut file, &value).is_ok() {
                break;
            }
        }
    }
    file.to_bytes()
}

impl DoorFiles {
    /// The names of the configs that the door's folder lacks, given that these are its commands on `node`.
    pub fn missing_configs(&self, board: &Board, node: u8) -> Vec<String> {
        if let Some(kind) = &self.kind {
            let configs = DoorConfigs::new(board, kind, &self.folder);
            return configs.missing(configs.node_read_by(self, node));
        }
        let names = board.dos_names_in(&self.folder);
        let is_own =
            |program: &String| names.iter().any(|name| name.split('.').next() == Some(program.as_str()));
        let given = self.runs.iter().filter(|(program, _)| is_own(program)).flat_map(|(_, given)| given);
        let is_missing = |name: &String| {
            let is_config = is_dos_name(name)
                && name.contains('.')
                && FileGroup::by_name(&BoardPath::new(name)) == FileGroup::Config;
            is_config && board.find(&self.folder, name).is_none()
        };
        let in_folder =
            board.dos_path(&self.folder).map(|path| format!("{path}\\").to_uppercase()).unwrap_or_default();
        let bare = |argument: &String| argument.to_uppercase().trim_start_matches(&in_folder).to_owned();
        given.map(bare).filter(is_missing).collect()
    }
}

impl DoorConfigs {
    /// The configs that the door needs on a node and does not have, by name.
    pub fn missing(&self, node: Option<u8>) -> Vec<String> {
        self.missing_kinds(node).map(|(_, config)| config.file_name(node)).collect()
    }

    fn missing_kinds(&self, node: Option<u8>) -> impl Iterator<Item = (usize, &ConfigKind)> {
        let has = |index, name: String| {
            self.files.iter().any(|file| file.index == index && file.path.dos_name() == name)
        };
        let needed = self.kind.configs.iter().enumerate().filter(|(_, config)| !config.optional);
        needed.filter(move |(index, config)| !has(*index, config.file_name(node)))
    }

    /// Creates what is [`missing`](Self::missing): from another node's config if there is one, or else from nothing.
    pub fn create(&self, board: &Board, node: Option<u8>) -> Result<Change, Refusal> {
        let mut change = Change::new(format!("Created {}", self.missing(node).join(" and ")));
        for (index, config) in self.missing_kinds(node) {
            let path = board.path_for(&self.folder, &config.file_name(node));
            let bytes = match self.files.iter().rfind(|file| file.index == index) {
                Some(model) => copy_for_node(board, model, node.unwrap_or(1))?,
                None => new_config(config, &with_names(board, self.facts(board, node.unwrap_or(1)))),
            };
            change = change.write(&path, bytes);
        }
        Ok(change)
    }

    /// The node that [`add_node`](Self::add_node) would add. An unnumbered config alone counts as node 1.
    pub fn next_node(&self) -> Option<u8> {
        let nodes = self.nodes();
        let first = if nodes == [None] { 2 } else { 1 };
        (first..=self.kind.last_node()).find(|node| !nodes.is_empty() && !nodes.contains(&Some(*node)))
    }

    /// Adds the lowest free node, as a copy of the last with a drop path of its own.
    pub fn add_node(&self, board: &Board) -> Result<Change, Refusal> {
        let node = self.next_node().ok_or_else(|| match self.nodes().is_empty() {
            true => Refusal::new("The door has no config to copy for another node."),
            false => {
                Refusal::new(format!("{} runs on at most {} nodes.", self.kind.name, self.kind.last_node()))
            }
        })?;
        let mut change = Change::new(format!("Added node {node}"));
        if self.nodes() == [None] {
            // The unnumbered config stays: a running batch file may still start the door on it.
            change = change.and(self.create(board, Some(1))?).warn(format!(
                "Node 1 now has a config of its own. In the commands that start the door on node 1, change \
                 \"{}\" to \"{}\". Then remove the config under \"Single node\".",
                self.command(board, None),
                self.command(board, Some(1)),
            ));
        }
        Ok(change.and(self.create(board, Some(node))?).warn(format!(
            "Node {node} must start the door with \"{}\". Check that the new config has the path of that \
             node's drop file.",
            self.command(board, Some(node)),
        )))
    }

    /// Deletes a node's own configs, unless they are the only ones.
    pub fn remove_node(&self, board: &Board, node: Option<u8>) -> Result<Change, Refusal> {
        if self.nodes().len() < 2 {
            return Err(Refusal::new("This is the door's only config, and it cannot start without one."));
        }
        let own = self.files.iter().filter(|file| file.node == node && file.described().node_file.is_some());
        let names = own.clone().map(|file| file.path.name()).collect::<Vec<_>>().join(" and ");
        let command = self.command(board, node);
        let change = Change::new(format!("Removed {names}"))
            .warn(format!("Without {names}, any batch file that still runs \"{command}\" will fail."));
        Ok(own.fold(change, |change, file| change.delete(&file.path)))
    }

    /// The command that picks a node's config.
    pub fn command(&self, board: &Board, node: Option<u8>) -> String {
        let names = board.dos_names_in(&self.folder);
        let facts = self.facts(board, node.unwrap_or(1));
        let lines = match node {
            Some(_) => self.kind.start_commands(&names, &facts),
            None => self.kind.single_start_commands(&names, &facts),
        };
        lines.into_iter().find(|line| !line.starts_with("SET ")).unwrap_or_default()
    }

    fn facts(&self, board: &Board, node: u8) -> NodeFacts {
        let door_folder = board.dos_path(&self.folder).map(|path| path.to_string()).unwrap_or_default();
        let home = drop_folder(board, node).or_else(|| drop_folder(board, board.nodes().first()?.number));
        NodeFacts {
            drop_folder: home.unwrap_or_else(|| door_folder.clone()),
            drop_file: self.kind.drop_files.first().cloned().unwrap_or_default(),
            door_folder,
            node: node.to_string(),
            ..NodeFacts::default()
        }
    }
}

pub(super) fn with_names(board: &Board, facts: NodeFacts) -> NodeFacts {
    NodeFacts { board_name: board.name(), sysop_name: board.sysop_name().unwrap_or_default(), ..facts }
}

/// Another node's config, with this node's number and drop path where those can be worked out.
fn copy_for_node(board: &Board, model: &ConfigFile, node: u8) -> Result<Vec<u8>, Refusal> {
    let mut bytes = board.read(&model.path)?.to_vec();
    for value in model.values(board)?.iter().filter(|_| model.node.unwrap_or(1) != node) {
        let own = match value.setting.role {
            Some(Role::Node) => Some(node.to_string()),
            // Two nodes cannot share a port. Left out, it is taken from the drop file.
            Some(Role::ComPort) if value.setting.optional => Some(String::new()),
            Some(Role::DropFolder | Role::DropPath) => {
                own_drop_path(board, &value.text, model.node.unwrap_or(1), node)
            }
            _ => None,
        };
        if let Some(own) = own {
            bytes = model.with_value(&bytes, value.setting, &own)?;
        }
    }
    Ok(bytes)
}

/// A model node's drop path as it would be for another: renumbered, or in that node's own folder.
fn own_drop_path(board: &Board, model: &str, model_node: u8, node: u8) -> Option<String> {
    let model = model.trim().to_ascii_uppercase();
    let (folder, last) = match model.rsplit_once('\\') {
        Some((folder, last)) if last.is_empty() || last.contains('.') => (folder, format!("\\{last}")),
        _ => (model.as_str(), String::new()),
    };
    let stem = folder
        .strip_suffix(&model_node.to_string())
        .filter(|stem| !stem.ends_with(|c: char| c.is_ascii_digit()));
    let is_a_nodes =
        board.nodes().iter().any(|other| drop_folder(board, other.number).as_deref() == Some(folder));
    let in_its_home = || drop_folder(board, node).filter(|_| is_a_nodes);
    let own = stem.map(|stem| format!("{stem}{node}")).or_else(in_its_home)?;
    Some(own + &last)
}

fn drop_folder(board: &Board, node: u8) -> Option<String> {
    Some(board.node(node).ok()?.drop_folder?.to_string())
}
