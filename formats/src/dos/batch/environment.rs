//! What DOS remembers between the commands of a batch file.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::statement::Command;
use crate::DosPath;

/// No DOS holds a longer value, and `SET A=%A%%A%` would otherwise double without end.
const LONGEST_VALUE: usize = 1024;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Environment {
    drive: Option<char>,
    /// `None` after a CD that cannot be followed. A drive that is not listed is at its root.
    folders: BTreeMap<char, Option<DosPath>>,
    variables: Variables,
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
        let newest = self.variables.assignments().find(|assignment| assignment.name == name)?;
        Some(newest.value.as_str()).filter(|value| !value.is_empty())
    }

    /// The variables that were set, by their names in capitals. This copies them all, so use
    /// [`variable`](Self::variable) for each step of a trace.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        static NONE: BTreeMap<String, String> = BTreeMap::new();
        self.variables.0.as_ref().map_or(&NONE, |newest| newest.all.get_or_init(|| self.variables.to_map()))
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
            Command::Set(name, value) => {
                self.variables.set(name, if value.len() > LONGEST_VALUE { "" } else { value });
            }
            _ => {}
        }
    }
}

/// The assignments so far, newest first. Every step of a trace keeps its variables, and a list lets
/// the steps share all that came before them, so that memory grows with the file and not its square.
#[derive(Clone, Default)]
struct Variables(Option<Arc<Assignment>>);

struct Assignment {
    name: String,
    /// Empty when the variable is removed.
    value: String,
    earlier: Variables,
    all: OnceLock<BTreeMap<String, String>>,
}

impl Variables {
    fn set(&mut self, name: &str, value: &str) {
        let (name, value, earlier) = (name.to_owned(), value.to_owned(), std::mem::take(self));
        self.0 = Some(Arc::new(Assignment { name, value, earlier, all: OnceLock::new() }));
    }

    fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        std::iter::successors(self.0.as_deref(), |assignment| assignment.earlier.0.as_deref())
    }

    fn to_map(&self) -> BTreeMap<String, String> {
        let mut all = BTreeMap::new();
        for assignment in self.assignments() {
            all.entry(assignment.name.clone()).or_insert_with(|| assignment.value.clone());
        }
        all.retain(|_, value| !value.is_empty());
        all
    }
}

impl PartialEq for Variables {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
            || self.to_map() == other.to_map()
    }
}

impl Eq for Variables {}

impl fmt::Debug for Variables {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_map().fmt(out)
    }
}

/// A loop, since dropping a long list by recursion would overflow the stack.
impl Drop for Variables {
    fn drop(&mut self) {
        while let Some(mut newest) = self.0.take().and_then(Arc::into_inner) {
            self.0 = newest.earlier.0.take();
        }
    }
}
