//! What DOS remembers between the commands of a batch file.

use std::collections::BTreeMap;
use std::sync::Arc;

use rpds::RedBlackTreeMapSync;

use super::statement::Command;
use crate::DosPath;

/// No DOS holds a longer value, and `SET A=%A%%A%` would otherwise double without end.
const LONGEST_VALUE: usize = 1024;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Environment {
    drive: Option<char>,
    /// `None` after a CD that cannot be followed. A drive that is not listed is at its root.
    folders: BTreeMap<char, Option<DosPath>>,
    /// Every step of a trace keeps its variables. Clones of this map share them, so that memory grows with the
    /// file and not its square.
    variables: RedBlackTreeMapSync<String, String>,
    /// From `%0` on; `None` when not known.
    pub(crate) arguments: Option<Arc<[String]>>,
}

impl Environment {
    /// The same variables, with `folder` as the current drive and folder.
    pub fn in_folder(mut self, folder: &DosPath) -> Self {
        self.drive = folder.drive();
        self.folders.extend(folder.drive().map(|drive| (drive, Some(folder.clone()))));
        self
    }

    /// The same after `SET name=value`.
    pub fn with_variable(self, name: &str, value: &str) -> Self {
        self.after(&Command::Set(name.to_uppercase(), value.to_owned()))
    }

    /// The same inside a batch file that was started as `program` with these arguments.
    pub fn with_arguments(self, program: &str, arguments: &[String]) -> Self {
        let all = std::iter::once(program.to_owned()).chain(arguments.iter().cloned());
        Self { arguments: Some(all.collect()), ..self }
    }

    /// The running batch file's arguments, from `%1` on. Empty if they are not known.
    pub fn arguments(&self) -> &[String] {
        self.arguments.as_deref().and_then(|all| all.get(1..)).unwrap_or_default()
    }

    /// The current folder, unless it depends on something unknown.
    pub fn folder(&self) -> Option<DosPath> {
        self.folder_on(self.drive?)
    }

    /// One variable, by its name in capitals.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// The variables that were set, by their names in capitals.
    pub fn variables(&self) -> BTreeMap<String, String> {
        self.variables.iter().map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// Where a path leads from here, unless it is no DOS path or holds an unknown variable.
    pub fn resolve(&self, path: &str) -> Option<DosPath> {
        let path: DosPath = path.parse().ok().filter(|_| !path.contains('%'))?;
        let drive = path.drive().or(self.drive)?;
        let from = if path.is_rooted() { Some(DosPath::root(drive)) } else { self.folder_on(drive) };
        Some(from?.join(&path))
    }

    /// Puts in the variables and arguments that are known. The others stay as written.
    pub fn expand(&self, text: &str) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('%') {
            let (value, length) = match after.chars().next().and_then(|first| first.to_digit(10)) {
                Some(number) => (
                    self.arguments.as_ref().map(|all| all.get(number as usize).map_or("", String::as_str)),
                    1,
                ),
                None => match after.split_once('%') {
                    Some((name, _)) => (self.variable(&name.to_uppercase()), name.len() + 1),
                    None => (None, 0),
                },
            };
            let (written, unread) = after.split_at(length);
            expanded.push_str(before);
            expanded.extend(value.map_or(["%", written], |value| [value, ""]));
            rest = unread;
        }
        expanded + rest
    }

    fn folder_on(&self, drive: char) -> Option<DosPath> {
        self.folders.get(&drive).cloned().unwrap_or_else(|| Some(DosPath::root(drive)))
    }

    pub(crate) fn after(mut self, command: &Command) -> Self {
        self.apply(command);
        self
    }

    pub(crate) fn apply(&mut self, command: &Command) {
        match command {
            Command::Drive(drive) => self.drive = Some(*drive),
            Command::Cd(path) if !path.is_empty() => {
                let folder = self.resolve(path);
                let drive = folder.as_ref().and_then(DosPath::drive).or(self.drive);
                self.folders.extend(drive.map(|drive| (drive, folder)));
            }
            Command::Set(name, value) if value.is_empty() || value.len() > LONGEST_VALUE => {
                self.variables.remove_mut(name);
            }
            Command::Set(name, value) => self.variables.insert_mut(name.clone(), value.clone()),
            _ => {}
        }
    }
}
