//! A door as its board lists it.

use std::fmt;

pub use doorwright_formats::spitfire::menu::{LevelRule, SecurityLevel};

use super::{Node, folders};
use crate::board::{Board, BoardPath, Refusal};

/// How a sysop names a door.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DoorId {
    /// What the board's list knows it by, such as a letter or a code.
    Listed(String),
    /// Any board can have a door that no list names.
    Folder(BoardPath),
}

/// Who may enter a door.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Access {
    Level(LevelRule),
    /// A rule in the package's own words that says more than that. It is shown and kept as it is written.
    Written(String),
}

/// A line of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub file: BoardPath,
    /// From 1.
    pub line: usize,
}

/// One of several lists of doors, such as a menu or a conference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    /// What `--section` takes.
    pub id: String,
    pub title: String,
    /// Why its doors cannot be edited, if they cannot.
    pub read_only: Option<Refusal>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Door {
    pub id: DoorId,
    pub title: String,
    /// `None` if the rule is missing or cannot be read.
    pub access: Option<Access>,
    /// The rule that a closed door gets back; `None` for an open door.
    pub reopens_to: Option<Access>,
    /// The id of its [`Section`].
    pub section: Option<String>,
    /// As the sysop writes them, with the package's placeholders.
    pub commands: Vec<String>,
    pub listed_at: Option<Place>,
    /// What only this package knows of a door, as further keys of `menu list --json`.
    pub details: Vec<(&'static str, serde_json::Value)>,
}

impl Door {
    /// A door of which nothing more is known.
    pub fn new(id: DoorId, title: impl Into<String>) -> Self {
        Self {
            id,
            title: title.into(),
            access: None,
            reopens_to: None,
            section: None,
            commands: Vec::new(),
            listed_at: None,
            details: Vec::new(),
        }
    }
}

impl Access {
    /// Such as "20 and up".
    pub fn in_words(&self) -> String {
        use LevelRule::{AtLeast, AtMost, Exactly};
        match self {
            Self::Level(AtLeast(SecurityLevel::MIN) | AtMost(SecurityLevel::MAX)) => "everyone".to_owned(),
            Self::Level(AtLeast(level)) => format!("{level} and up"),
            Self::Level(AtMost(level)) => format!("{level} and below"),
            Self::Level(Exactly(level)) => format!("exactly {level}"),
            Self::Written(rule) => rule.clone(),
        }
    }

    /// For a package that has no other rules.
    pub fn level_rule(&self) -> Result<LevelRule, Refusal> {
        match self {
            Self::Level(rule) => Ok(*rule),
            Self::Written(text) => Ok(text.parse()?),
        }
    }
}

impl From<&str> for Access {
    /// What the sysop typed. Only the package can say whether it is a rule.
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Written(text.to_owned()), Self::Level)
    }
}

impl fmt::Display for Access {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(rule) => rule.fmt(out),
            Self::Written(rule) => rule.fmt(out),
        }
    }
}

impl fmt::Display for DoorId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(id) => id.fmt(out),
            Self::Folder(folder) => folder.fmt(out),
        }
    }
}

impl Board {
    /// The doors that a node offers; none if its list cannot be read.
    pub fn doors(&self, node: &Node) -> Vec<Door> {
        self.software().doors(self, node).unwrap_or_default()
    }

    pub fn door(&self, id: &DoorId, node: &Node) -> Result<Door, Refusal> {
        if let DoorId::Folder(folder) = id {
            return Ok(folders::door(self, folder, node.number));
        }
        let door = self.software().listed_door(self, id, node)?;
        door.ok_or_else(|| Refusal::new(format!("The menu has no door {id}.")))
    }

    /// The section that a command's argument names, by its id or its title.
    pub fn section(&self, text: &str) -> Result<Section, Refusal> {
        let id = self.software().section_id(self, text)?;
        let listed = self.software().sections(self).into_iter().find(|section| section.id == id);
        Ok(listed.unwrap_or_else(|| Section { title: id.clone(), id, read_only: None }))
    }

    /// Each door with the nodes that offer it. Doors of two nodes are the same if their ids and titles are.
    pub fn every_door(&self) -> Vec<(Door, Vec<u8>)> {
        let mut all = Vec::<(Door, Vec<u8>)>::new();
        for node in self.nodes().iter() {
            for (index, door) in self.doors(node).into_iter().enumerate() {
                let is_it = |(known, _): &(Door, _)| known.id == door.id && known.title == door.title;
                let known = all.get(index).is_some_and(is_it).then_some(index);
                match known.or_else(|| all.iter().position(is_it)).and_then(|at| all.get_mut(at)) {
                    Some((_, nodes)) => nodes.push(node.number),
                    None => {
                        let namesake = all.iter().rposition(|(known, _)| known.id == door.id);
                        all.insert(namesake.map_or(all.len(), |at| at + 1), (door, vec![node.number]));
                    }
                }
            }
        }
        all
    }
}
