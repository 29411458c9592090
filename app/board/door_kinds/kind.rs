//! What a kind's file says about a door. docs/configs.md describes each key for sysops.

use doorwright_formats::door_config::{DoorConfig, Role, Style};
use doorwright_formats::dos::batch::program_name;
use serde::Deserialize;

use super::Setting;

/// What stands for the node's number and for its drop file's folder, in commands that belong to no board package.
pub const NODE: &str = "{node}";
pub const DROP_FOLDER: &str = "{drop_folder}";

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DoorKind {
    /// The name of its file without `.toml`; empty for a door that no file describes.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub about: String,
    /// The door's version that the description was checked against.
    pub checked: String,
    /// Files that the door's folder always holds. `A|B` is either.
    pub recognise: Vec<String>,
    /// The usual name of its folder.
    pub folder: String,
    /// Ways to start it from its folder, best first, each of one or more lines.
    pub start: Vec<String>,
    /// How it starts on the config that has no node's number, if that differs.
    pub start_single: Option<String>,
    /// The drop files that it reads, best first.
    pub drop_files: Vec<String>,
    /// Its own setup program.
    pub setup: Option<String>,
    /// What the sysop must still do by hand after installing it.
    pub by_hand: Option<String>,
    /// The command that must run once each night.
    pub nightly: Option<String>,
    /// The score files that it writes unless its configs name others, from its folder.
    pub scores: Vec<String>,
    /// What a sysop should know when setting up its maintenance, and its scores.
    pub nightly_help: Option<String>,
    pub scores_help: Option<String>,
    pub most_nodes: Option<u8>,
    pub rules: Option<CodedRules>,
    /// Another kind whose configs this door has too.
    pub configs_of: Option<String>,
    #[serde(rename = "config")]
    pub configs: Vec<ConfigKind>,
}

/// Rules across a config's lines, which a table cannot say. They take the place of the checks by type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CodedRules {
    Trivia,
    Guppy,
}

/// One of a door's configs, with its copies for each node.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConfigKind {
    /// Its name when all nodes share it, or there is only one.
    pub file: Option<String>,
    /// Its name when each node has one, with `{node}` in it.
    pub node_file: Option<String>,
    pub style: Style,
    pub comments: Vec<String>,
    /// Whether the door starts without it.
    pub optional: bool,
    /// What a new file holds before its settings are written.
    pub new_file: String,
    #[serde(rename = "setting")]
    pub settings: Vec<Setting>,
}

/// What a door must be told about one node. Whatever is not known is left empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NodeFacts {
    /// Its number or, for commands that all nodes share, a variable such as `%NODE%`.
    pub node: String,
    /// DOS paths.
    pub door_folder: String,
    pub drop_folder: String,
    /// Such as `DOOR.SYS`.
    pub drop_file: String,
    pub board_name: String,
    pub sysop_name: String,
    pub com_port: Option<u8>,
    pub fossil: Option<bool>,
}

impl DoorKind {
    /// Whether a folder with files of these names, in capitals, holds this door.
    pub fn is_in(&self, names: &[String]) -> bool {
        let is_there =
            |pattern: &str| names.iter().any(|name| name == pattern || node_in(pattern, name).is_some());
        self.recognise.iter().all(|either| either.split('|').any(is_there))
    }

    /// Whether `program`, without its extension, is one of this door's.
    pub fn runs(&self, program: &str) -> bool {
        let commands = self.start.iter().flat_map(|way| way.split_whitespace());
        let mut words = commands.chain(self.telling_files());
        self.start.is_empty() || words.any(|word| program_name(word) == program)
    }

    pub(super) fn telling_files(&self) -> impl Iterator<Item = &str> {
        self.recognise.iter().flat_map(|either| either.split('|'))
    }

    /// Prefixes of file names. A folder that holds this door has a file that starts with one of them.
    pub(super) fn name_starts(&self) -> impl Iterator<Item = &str> {
        let patterns = self.recognise.iter().take(1).flat_map(|either| either.split('|'));
        patterns.map(|pattern| pattern.split_once(NODE).map_or(pattern, |(start, _)| start))
    }

    /// The default is 99, because a longer number would seldom fit in a config's 8.3 name.
    pub fn last_node(&self) -> u8 {
        self.most_nodes.unwrap_or(99)
    }

    /// The commands that start the door, in its folder, on a node's own configs. `names` are that folder's
    /// files: a way that calls a batch file which is not among them is passed over.
    pub fn start_commands(&self, names: &[String], facts: &NodeFacts) -> Vec<String> {
        let is_there = |line: &str| {
            let called = line.strip_prefix("CALL ").and_then(|rest| rest.split(' ').next());
            called.is_none_or(|called| names.iter().any(|name| name == called))
        };
        let way = self.start.iter().find(|way| way.lines().all(is_there));
        way.map(|way| facts.fill_lines(way)).unwrap_or_default()
    }

    /// The same on the config that has no node's number.
    pub fn single_start_commands(&self, names: &[String], facts: &NodeFacts) -> Vec<String> {
        match &self.start_single {
            Some(way) => facts.fill_lines(way),
            None => self.start_commands(names, facts),
        }
    }
}

impl ConfigKind {
    /// The file that a node reads, or with `None` the only node.
    pub fn file_name(&self, node: Option<u8>) -> String {
        match (&self.node_file, &self.file) {
            (Some(pattern), file) if node.is_some() || file.is_none() => {
                pattern.replace(NODE, &node.unwrap_or(1).to_string())
            }
            (_, file) => file.clone().unwrap_or_default(),
        }
    }

    /// Whether a file of this name, in capitals, is this config, and then for which node if not for all.
    pub fn node_of(&self, name: &str) -> Option<Option<u8>> {
        match self.file.as_deref() == Some(name) {
            true => Some(None),
            false => node_in(self.node_file.as_ref()?, name).map(Some),
        }
    }

    pub fn parse(&self, bytes: &[u8]) -> DoorConfig {
        DoorConfig::parse(bytes, self.style, &self.comments)
    }
}

impl NodeFacts {
    /// What `{name}` stands for in a command or a default.
    pub(super) fn placeholders(&self) -> [(&'static str, String); 6] {
        [
            (NODE, self.node.clone()),
            ("{door_folder}", self.door_folder.trim_end_matches('\\').to_owned()),
            (DROP_FOLDER, self.drop_folder.trim_end_matches('\\').to_owned()),
            ("{drop_file}", self.drop_file.clone()),
            ("{drop_path}", self.of(Role::DropPath).unwrap_or_default()),
            ("{com_port}", self.com_port.unwrap_or(1).to_string()),
        ]
    }

    pub fn fill(&self, text: &str) -> String {
        self.placeholders().iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    }

    fn fill_lines(&self, lines: &str) -> Vec<String> {
        lines.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| self.fill(line)).collect()
    }

    /// The plain value for a role, if it is known.
    pub fn of(&self, role: Role) -> Option<String> {
        let known = |text: &str| (!text.trim().is_empty()).then(|| text.trim().to_owned());
        let drop_folder =
            known(&self.drop_folder).map(|folder| format!("{}\\", folder.trim_end_matches('\\')));
        let sysop = self.sysop_name.trim();
        let (first, last) = sysop.split_once(' ').unwrap_or((sysop, ""));
        match role {
            Role::DropFolder => drop_folder,
            Role::DropPath => Some(drop_folder? + &known(&self.drop_file)?),
            Role::DropFile => known(&self.drop_file),
            Role::DoorFolder => known(&self.door_folder),
            Role::BoardName => known(&self.board_name),
            Role::SysopName => known(sysop),
            Role::SysopFirstName => known(first),
            Role::SysopLastName => known(last),
            Role::ComPort => self.com_port.map(|port| port.to_string()),
            Role::Node => known(&self.node),
            Role::Fossil => self.fossil.map(|used| if used { "yes" } else { "no" }.to_owned()),
            _ => None,
        }
    }
}

/// The number that stands in `name` where `pattern` has `{node}`. Node 0 is the sysop's own keyboard.
fn node_in(pattern: &str, name: &str) -> Option<u8> {
    let (start, end) = pattern.split_once(NODE)?;
    let digits = name.strip_prefix(start)?.strip_suffix(end)?;
    digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))
}
