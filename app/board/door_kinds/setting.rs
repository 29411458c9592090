//! One setting of a config: where it is, what it may hold, and what it means.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use doorwright_formats::door_config::{DoorConfig, Role, ValuePosition};
use doorwright_formats::{DosPath, Invalid};
use serde::Deserialize;

use super::NodeFacts;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setting {
    /// What `door config` calls it; its keyword unless the file gives another.
    pub name: String,
    pub line: Option<usize>,
    /// It stands for so many settings, on one line after another. Each gets its number behind its name and label.
    pub times: Option<NonZeroU8>,
    pub keyword: Option<String>,
    pub section: Option<String>,
    /// Where a value was recognised, in a config that no kind describes.
    #[serde(skip)]
    pub found_at: Option<ValuePosition>,
    pub label: String,
    pub help: String,
    /// The heading that it stands under in the form.
    pub group: String,
    #[serde(rename = "type")]
    pub value_type: ValueType,
    /// Each value of a choice, with its title.
    pub choices: Vec<(String, String)>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// In characters.
    pub longest: Option<usize>,
    /// Whether it may be blank or left out.
    pub optional: bool,
    /// Whether what is typed is written in capitals.
    pub capitals: bool,
    pub default: String,
    pub role: Option<Role>,
    /// How this door writes each value of its role, such as `DOORSYS` for `DOOR.SYS`.
    pub spelled: BTreeMap<String, String>,
    /// Whether a registration key depends on it.
    pub registered: bool,
    /// Whether it must be the same in every node's config.
    pub every_node: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueType {
    #[default]
    Text,
    Number,
    Choice,
    /// A keyword that is there or not: `yes` or `no`.
    Switch,
    Folder,
    File,
    /// Either of the last two.
    Path,
}

impl Setting {
    /// The settings that it stands for.
    pub(super) fn numbered(self) -> Vec<Self> {
        let Some(times) = self.times else { return vec![self] };
        let numbered = |number: usize| Self {
            name: format!("{}-{number}", self.name),
            label: format!("{} {number}", self.label),
            line: self.line.map(|line| line.saturating_add(number - 1)),
            ..self.clone()
        };
        (1..=times.get().into()).map(numbered).collect()
    }

    pub fn place(&self) -> ValuePosition {
        let keyword =
            || Some(ValuePosition::Keyword { keyword: self.keyword.clone()?, section: self.section.clone() });
        self.found_at.clone().or_else(keyword).unwrap_or(ValuePosition::Line(self.line.unwrap_or(1)))
    }

    /// Its value in `config`; empty if it is left out.
    pub fn read(&self, config: &DoorConfig) -> String {
        match (self.value_type, config.get(&self.place())) {
            (ValueType::Switch, found) => if found.is_some() { "yes" } else { "no" }.to_owned(),
            (_, value) => value.unwrap_or_default(),
        }
    }

    /// Writes a value that [`fault`](Self::fault) has passed.
    pub fn write(&self, config: &mut DoorConfig, value: &str) -> Result<(), Invalid> {
        let (place, is_blank) = (self.place(), value.trim().is_empty());
        match self.value_type {
            ValueType::Switch => config.switch(&place, value.trim().eq_ignore_ascii_case("yes")),
            // A keyword without its value would be invalid, so the whole line goes.
            ValueType::Number | ValueType::Choice if is_blank && self.keyword.is_some() => {
                config.switch(&place, false)
            }
            _ if is_blank && config.get(&place).is_none() && self.keyword.is_some() => Ok(()),
            _ => config.set(&place, value),
        }
    }

    /// The value that its role asks for on a node; `None` if that is not known, or this door has no way to say it.
    pub fn value_for(&self, facts: &NodeFacts) -> Option<String> {
        let plain = facts.of(self.role?)?;
        if self.spelled.is_empty() {
            return Some(plain);
        }
        // Every node's DORINFO file is of one type.
        let plain = if plain.starts_with("DORINFO") { "DORINFO1.DEF" } else { &plain };
        self.spelled.iter().find(|(of, _)| of.eq_ignore_ascii_case(plain)).map(|(_, spelled)| spelled.clone())
    }

    /// Whether each node needs a value of its own.
    pub fn differs_by_node(&self) -> bool {
        matches!(self.role, Some(Role::DropFolder | Role::DropPath | Role::ComPort | Role::Node))
    }

    /// The folder that must exist for a value to be of use.
    pub fn needed_folder(&self, value: &str) -> Option<DosPath> {
        let path: DosPath = value.trim().parse().ok().filter(|_| !value.contains('%'))?;
        let names_a_file = path.names().last().is_some_and(|name| name != ".." && name.contains('.'));
        match self.value_type {
            ValueType::File => Some(path.parent()),
            ValueType::Path if names_a_file => Some(path.parent()),
            ValueType::Folder | ValueType::Path => Some(path),
            _ => None,
        }
    }

    /// Why the door cannot use a value.
    pub fn fault(&self, value: &str) -> Option<String> {
        let (value, label) = (value.trim(), &self.label);
        if value.is_empty() {
            return (!self.optional).then(|| format!("\"{label}\" needs a value."));
        }
        if value.contains(char::is_control) {
            return Some(format!("\"{label}\" holds a control code. Remove it."));
        }
        if let Some(longest) = self.longest.filter(|&longest| value.chars().count() > longest) {
            return Some(format!("\"{label}\" can have at most {longest} characters."));
        }
        let is_one_of = |known: Vec<&str>| {
            let listed = known.iter().any(|known| known.eq_ignore_ascii_case(value));
            (!listed).then(|| format!("\"{label}\" must be one of {}.", known.join(", ")))
        };
        match self.value_type {
            ValueType::Text => None,
            ValueType::Number => self.number_fault(value),
            ValueType::Choice => is_one_of(self.choices.iter().map(|(known, _)| known.as_str()).collect()),
            ValueType::Switch => is_one_of(vec!["yes", "no"]),
            ValueType::File if value.ends_with(['\\', ':']) => {
                Some(format!("\"{label}\" is a folder. Add the file's name."))
            }
            ValueType::Folder | ValueType::File | ValueType::Path => path_fault(value),
        }
    }

    fn number_fault(&self, value: &str) -> Option<String> {
        let least = self.min.unwrap_or(0);
        let fits = value.parse().is_ok_and(|number| (least..=self.max.unwrap_or(i64::MAX)).contains(&number));
        let range =
            self.max.map_or_else(|| format!("of {least} or more"), |most| format!("from {least} to {most}"));
        (!fits).then(|| format!("\"{}\" must be a whole number {range}.", self.label))
    }
}

fn path_fault(value: &str) -> Option<String> {
    let path = match value.parse::<DosPath>() {
        Ok(path) => path,
        Err(reason) => return Some(reason.to_string()),
    };
    let name = path.unopenable_names().find(|name| !name.contains('%'))?;
    Some(format!(
        "DOS cannot open \"{name}\". A name has at most 8 characters, a dot and 3 more, and no spaces."
    ))
}
