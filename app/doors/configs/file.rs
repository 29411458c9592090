//! One config file, with its kind's description of it.

use std::sync::Arc;

use doorwright_formats::door_config::DoorConfig;
use doorwright_formats::{Invalid, Problem};

use super::coded_rules;
use crate::board::door_kinds::{ConfigKind, DoorKind, Setting};
use crate::board::{Board, BoardPath, Change, Refusal, is_text};

#[derive(Debug, Clone, PartialEq)]
pub struct ConfigFile {
    pub(super) kind: Arc<DoorKind>,
    /// Which of the kind's configs it is.
    pub(super) index: usize,
    /// `None` if its name has no node's number.
    pub node: Option<u8>,
    pub path: BoardPath,
}

/// A setting as one file has it.
#[derive(Debug, Clone)]
pub struct Value<'a> {
    pub setting: &'a Setting,
    pub text: String,
    /// `None` for a keyword that the file leaves out.
    pub line: Option<usize>,
}

impl ConfigFile {
    pub fn described(&self) -> &ConfigKind {
        &self.kind.configs[self.index]
    }

    pub fn read(&self, board: &Board) -> Result<DoorConfig, Refusal> {
        match board.read(&self.path)? {
            bytes if is_text(bytes) => Ok(self.described().parse(bytes)),
            _ => Err(Refusal::at(&self.path, "The file is not plain text, so Doorwright cannot edit it.")),
        }
    }

    /// Every setting, in the kind's order.
    pub fn values(&self, board: &Board) -> Result<Vec<Value<'_>>, Refusal> {
        let config = self.read(board)?;
        let settings = self.described().settings.iter();
        let values = settings.map(|setting| Value {
            setting,
            text: setting.read(&config),
            line: config.line(&setting.place()).or(setting.line),
        });
        Ok(values.collect())
    }

    /// Changes one setting and no other byte, unless the door would fail on the value.
    pub fn set(&self, board: &Board, setting: &Setting, value: &str) -> Result<Change, Refusal> {
        let bytes = self.with_value(&self.read(board)?.to_bytes(), setting, value)?;
        Ok(Change::new(format!("Changed \"{}\" in {}", setting.label, self.path.name()))
            .write(&self.path, bytes))
    }

    /// Like [`set`](Self::set), for a file's bytes.
    pub fn with_value(&self, bytes: &[u8], setting: &Setting, value: &str) -> Result<Vec<u8>, Refusal> {
        let value = if setting.capitals { value.to_ascii_uppercase() } else { value.to_owned() };
        let coded = self.kind.rules.zip(setting.line);
        if let Some(edited) = coded.and_then(|(rules, line)| coded_rules::set(rules, bytes, line, &value)) {
            return edited.map_err(Invalid::into);
        }
        if let Some(fault) = setting.fault(&value) {
            return Err(Refusal::new(fault));
        }
        let listed = setting
            .choices
            .iter()
            .map(|(listed, _)| listed)
            .find(|listed| listed.eq_ignore_ascii_case(value.trim()));
        let mut config = self.described().parse(bytes);
        setting.write(&mut config, listed.unwrap_or(&value))?;
        Ok(config.to_bytes())
    }

    /// What the kind's coded rules find; `None` if it names none.
    pub fn coded_problems(&self, board: &Board) -> Option<Vec<Problem>> {
        let rules = self.kind.rules?;
        Some(board.bytes(&self.path).map(|bytes| coded_rules::problems(rules, bytes)).unwrap_or_default())
    }

    /// The repair for one of those, where only one makes sense. It is named as a command.
    pub fn repair(&self, board: &Board, problem: &Problem) -> Option<(String, Change)> {
        let (name, bytes) = coded_rules::repair(self.kind.rules?, board.bytes(&self.path)?, problem)?;
        let place = problem.line.map(|line| format!(" line {line}")).unwrap_or_default();
        Some((name, Change::new(format!("Repaired {}{place}", self.path.name())).write(&self.path, bytes)))
    }
}
