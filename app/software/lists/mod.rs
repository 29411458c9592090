//! What Synchronet, Mystic and PCBoard have in common: every node shows the same doors, in sections, and each
//! door's entry says how it starts. A package implements [`DoorLists`], and the rest is done here.

mod edit;
pub(super) mod emulator;
pub(super) mod events;
pub(super) mod host_paths;
pub(super) mod launcher;
pub(super) mod one_line;
pub(super) mod screens;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use doorwright_formats::dos::batch::{Command, Environment};
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::{DosPath, Invalid, Problem, Severity};

pub(super) use crate::board::door_kinds::{DROP_FOLDER, NODE};
pub(super) use edit::section_for_new_door;

use super::batch_text::go_to;
use super::{
    Access, BoardSoftware, Declined, Door, DoorEdit, DoorId, LevelRule, ListedDoors, Node, Place, Runner,
    Scope, Start, find_batch,
};
use crate::board::{Board, BoardPath, Change, Refusal};

/// The caller whom commands are shown and tested for.
pub(super) const CALLER: &str = "Test Caller";
pub(super) const TOLD_OF_THE_CALL: &str = "a program whose command line describes the call";

pub(super) const NEEDS_FOLDER: &str = "A DOS door starts in its own folder, and Doorwright cannot tell which that is. \
    Begin the commands with a CD to it, or name the program by its whole DOS path.";

/// One entry of a list.
#[derive(Debug, Clone)]
pub(super) struct ListRow {
    /// Its id and access are filled in by [`rows`].
    pub door: Door,
    pub section: String,
    /// What names it within its section.
    pub key: String,
    /// What callers may type for it; empty if that cannot be told.
    pub typed: Vec<String>,
    /// Its access rule and its command, as they are written.
    pub rule: String,
    pub command: String,
    /// Its list, and its place among that list's entries.
    pub file: BoardPath,
    pub index: usize,
}

/// A DOS door's start, in no package's words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct DosDoor {
    /// Where the commands begin.
    pub folder: DosPath,
    pub commands: Vec<String>,
    /// What the board sets for the door.
    pub variables: Vec<(&'static str, String)>,
    /// `None` where a script of the sysop's own puts the drop file in its place.
    pub drop_folder: Option<String>,
    /// The names of those that are written.
    pub drop_files: Vec<String>,
}

/// What an entry is to run.
pub(super) enum ToRun {
    Dos(DosDoor),
    /// `door launch`, with the name under which the door's set-up is stored.
    Launch(String),
    /// What the sysop typed, in the package's own words.
    Typed(Vec<String>),
}

/// A package's words for who may enter.
pub(super) struct RuleWords {
    /// A closed door asks for this security level.
    pub highest_level: u16,
    pub read: fn(&str) -> Option<LevelRule>,
    pub write: fn(LevelRule) -> Result<String, Invalid>,
    /// For a rule that the sysop has typed in those words.
    pub check: fn(&str) -> Result<String, Invalid>,
}

impl RuleWords {
    fn access(&self, rule: &str) -> Access {
        (self.read)(rule).map_or_else(|| Access::Written(rule.trim().to_owned()), Access::Level)
    }

    fn text(&self, access: &Access) -> Result<String, Invalid> {
        match access {
            Access::Level(rule) => (self.write)(*rule),
            Access::Written(rule) => (self.check)(rule),
        }
    }
}

pub(super) trait DoorLists: BoardSoftware {
    fn rules(&self) -> RuleWords;
    /// What a door's rule becomes when `door launch` takes the door over.
    fn rule_for_launcher(&self, rule: &str) -> String {
        rule.to_owned()
    }

    /// Why no doors can be listed at all.
    fn check_readable(&self, _board: &Board) -> Result<(), Refusal> {
        Ok(())
    }
    /// The batch file that holds a door's commands, where its entry does not.
    fn batch_file(&self, _board: &Board, _row: &ListRow, _node: &str) -> Option<BoardPath> {
        None
    }
    /// Section by section.
    fn read_rows(&self, board: &Board) -> Vec<ListRow>;

    /// Whether the board writes at fixed places of a section's screens, so that their lines must not move.
    fn draws_over_screens(&self, _board: &Board, _section: &str) -> bool {
        false
    }
    /// Whether the board can start a DOS program itself.
    fn runs_dos(&self, board: &Board) -> bool;
    /// How a door starts on `node`, which is a number or [`NODE`]. The error says what it is instead.
    fn dos_door(&self, board: &Board, row: &ListRow, node: &str) -> Result<DosDoor, &'static str>;

    fn add(&self, board: &Board, new: &NewRow<'_>, entry: &ToRun) -> Result<Change, Refusal>;
    fn set_title(&self, board: &Board, row: &ListRow, title: &str) -> Result<Change, Refusal>;
    fn set_rule(&self, board: &Board, row: &ListRow, rule: &str) -> Result<Change, Refusal>;
    fn set_entry(&self, board: &Board, row: &ListRow, entry: &ToRun) -> Result<Change, Refusal>;
    fn remove(&self, board: &Board, row: &ListRow) -> Result<Change, Refusal>;
    /// To the place of the door `to`, or else to the section's end.
    fn move_row(
        &self,
        board: &Board,
        row: &ListRow,
        section: &str,
        to: Option<&ListRow>,
    ) -> Result<Change, Refusal>;
}

pub(super) struct NewRow<'a> {
    pub section: &'a str,
    pub title: &'a str,
    pub rule: &'a str,
    /// The name of the door's folder, if that is known.
    pub folder_name: Option<&'a str>,
}

impl ListRow {
    /// What names it on the whole board.
    fn full_name(&self) -> String {
        format!("{}:{}", self.section, self.key)
    }

    pub fn problem(&self, severity: Severity, rule: &'static str, message: String) -> (BoardPath, Problem) {
        let line = self.door.listed_at.as_ref().map(|place| place.line);
        (self.file.clone(), Problem::new(severity, rule, line, message))
    }
}

pub(super) struct Rows {
    pub all: Vec<ListRow>,
    /// By id and by full name, in capitals.
    by_name: HashMap<String, usize>,
}

pub(super) fn rows(package: &dyn DoorLists, board: &Board) -> Arc<Rows> {
    board.cached(|board| {
        let mut all = package.read_rows(board);
        let mut uses = HashMap::<String, usize>::new();
        all.iter().for_each(|row| *uses.entry(row.key.to_uppercase()).or_default() += 1);
        let mut by_name = HashMap::new();
        for (index, row) in all.iter_mut().enumerate() {
            let numbered = (2..).map(|number: usize| format!("{}:{number}", row.full_name()));
            let mut names = std::iter::once(row.full_name()).chain(numbered);
            let name = names.find(|name| !by_name.contains_key(&name.to_uppercase())).unwrap_or_default();
            let id = if uses.get(&row.key.to_uppercase()) == Some(&1) { &row.key } else { &name };
            by_name.extend([&name, id].map(|name| (name.to_uppercase(), index)));
            row.door.id = DoorId::Listed(id.clone());
            row.door.section = Some(row.section.clone());
            row.door.access = Some(package.rules().access(&row.rule));
            row.door.reopens_to =
                edit::rule_when_open(package, board, row).map(|rule| package.rules().access(rule));
            let launched = launcher::stored(board, row);
            row.door.details.push(("runner", if launched.is_some() { "launcher" } else { "board" }.into()));
            if let Some(door) = launched {
                row.door.commands = door.commands.clone();
            }
        }
        Rows { all, by_name }
    })
}

impl Rows {
    /// The door with this id, or `SECTION:KEY`.
    pub fn named(&self, name: &str) -> Result<&ListRow, Refusal> {
        let found = self.by_name.get(&name.trim().to_uppercase()).and_then(|index| self.all.get(*index));
        found.ok_or_else(|| {
            let namesakes = self.all.iter().filter(|row| row.key.eq_ignore_ascii_case(name.trim()));
            let ids: Vec<_> = namesakes.map(|row| row.door.id.to_string()).collect();
            Refusal::new(match ids.is_empty() {
                true => format!("There is no door {name}."),
                false => format!("Several doors are called {name}. Say which: {}.", ids.join(", ")),
            })
        })
    }

    pub fn in_section<'a>(&'a self, section: &'a str) -> impl Iterator<Item = &'a ListRow> {
        self.all.iter().filter(move |row| row.section.eq_ignore_ascii_case(section))
    }
}

impl<Package: DoorLists> ListedDoors for Package {
    fn doors(&self, board: &Board, _node: &Node) -> Result<Vec<Door>, Refusal> {
        self.check_readable(board)?;
        Ok(rows(self, board).all.iter().map(|row| row.door.clone()).collect())
    }

    fn listed_door(&self, board: &Board, id: &DoorId, _node: &Node) -> Result<Option<Door>, Refusal> {
        self.check_readable(board)?;
        Ok(rows(self, board).named(&id.to_string()).ok().map(|row| row.door.clone()))
    }

    fn door_id(&self, board: &Board, text: &str) -> Result<DoorId, Refusal> {
        Ok(rows(self, board).named(text)?.door.id.clone())
    }

    fn start(&self, board: &Board, door: &Door, node: &Node) -> Result<Start, Refusal> {
        let (rows, number) = (rows(self, board), node.number.to_string());
        let row = rows.named(&door.id.to_string())?;
        let batch = self.batch_file(board, row, &number);
        if let Some(missing) = batch.as_ref().filter(|path| !board.exists(path)) {
            return Err(Refusal::at(missing, "This batch file is not there, so the door does not open."));
        }
        let (runner, host, found) = match launcher::dos_door(board, row, &number)? {
            Some(launched) => (Runner::Launcher, "Doorwright", Ok(launched)),
            None => (Runner::Dos, self.about().name, self.dos_door(board, row, &number)),
        };
        let start = match found {
            Ok(dos) => {
                // A board in DOS, or a script of the sysop's own, loads drivers by commands.
                let drivers_from = (self.about().has_launcher && dos.drop_folder.is_some()).then_some(host);
                Start {
                    runner,
                    drivers_from,
                    ..Start::of_script(board, &door.title, dos.on(node), dos.commands)
                }
            }
            Err(what) => Start {
                runner: Runner::Other(what),
                ..Start::of_trace(&door.title, node.clone(), Default::default())
            },
        };
        let is_in_batch_file = batch.is_some();
        let written_at = batch.map(|file| Place { file, line: 1 }).or(door.listed_at.clone());
        Ok(Start { is_in_batch_file, written_at, ..start })
    }

    /// If the list changes on disk before the save, the edit is made again.
    fn edit(&self, board: &Board, node: &Node, edit: &DoorEdit, scope: Scope) -> Result<Change, Declined> {
        let change = edit::edit(self, board, edit, scope)?;
        let (node, edit) = (node.clone(), edit.clone());
        Ok(change.with_intent(move |board| {
            board.software().edit(board, &node, &edit, scope).map_err(|declined| declined.reason)
        }))
    }
}

impl DosDoor {
    /// Commands that begin by changing to a folder; `None` if they do not.
    pub fn of_commands(lines: &[String]) -> Option<Self> {
        let (mut folder, mut skipped) = (DosPath::root('C'), 0);
        for line in lines {
            folder = match Command::of_line(line) {
                Command::Drive(letter) => DosPath::root(letter),
                Command::Cd(path) => folder.join(&path.parse().ok()?),
                Command::Internal("ECHO", arguments) if arguments.concat().eq_ignore_ascii_case("OFF") => {
                    folder
                }
                Command::Nothing => folder,
                _ => break,
            };
            skipped += 1;
        }
        let commands = lines.get(skipped..)?.to_vec();
        (!folder.names().is_empty()).then(|| Self::new(folder.in_capitals(), commands))
    }

    pub fn new(folder: DosPath, commands: Vec<String>) -> Self {
        Self { folder, commands, variables: Vec::new(), drop_folder: None, drop_files: Vec::new() }
    }

    pub fn folder_on(&self, board: &Board) -> Result<BoardPath, Refusal> {
        let why = "This folder is outside the board. Map its drive in Settings.";
        board.locate(&self.folder).on_board().ok_or_else(|| Refusal::at(&self.folder, why))
    }

    /// Its commands, for a batch file that begins in any folder.
    pub fn with_cd(&self) -> Vec<String> {
        [&go_to(&self.folder)[..], &self.commands].concat()
    }

    /// The node as this door meets it.
    fn on(&self, node: &Node) -> Node {
        let variables = self.variables.iter();
        let environment =
            variables.fold(node.environment.clone(), |it, (name, value)| it.with_variable(name, value));
        Node {
            drop_folder: self.drop_folder.as_ref().and_then(|folder| folder.parse().ok()),
            drop_files: self.drop_files.iter().filter_map(|name| Kind::of_file_name(name)).collect(),
            environment: environment.in_folder(&self.folder),
            ..node.clone()
        }
    }
}

/// A node's drop folder. For [`NODE`] it is the first node's, with that in place of the number at its end.
pub(super) fn drop_folder(board: &Board, node: &str) -> Option<String> {
    let nodes = board.nodes();
    let of_node = nodes.iter().find(|one| node == NODE || one.number.to_string() == node)?;
    let folder = of_node.drop_folder.as_ref()?.to_string();
    let unnumbered = folder.strip_suffix(&of_node.number.to_string());
    Some(unnumbered.map_or_else(|| folder.clone(), |start| format!("{start}{node}")))
}

/// What any of these packages can have wrong.
pub(super) fn problems(package: &dyn DoorLists, board: &Board) -> Vec<(BoardPath, Problem)> {
    let mut problems = screens::problems(package, board);
    for row in &rows(package, board).all {
        if let Err(why) = launcher::dos_door(board, row, NODE) {
            problems.push(row.problem(Severity::Error, "list-mistake", why.to_string()));
        } else if row.command.trim().is_empty() {
            let message =
                format!("{} has no command, so nothing happens when a caller chooses it.", row.door.title);
            problems.push(row.problem(Severity::Warning, "list-mistake", message));
        }
    }
    problems
}

/// A command of the board's as a line of a batch file, which has to CALL another.
pub(super) fn called(board: &Board, folder: &DosPath, command: String) -> String {
    let here = Environment::default().in_folder(folder);
    match Command::of_line(&command) {
        Command::Run { program, called: false, .. } if find_batch(board, &here, &program).is_some() => {
            format!("CALL {command}")
        }
        _ => command,
    }
}
