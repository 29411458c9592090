//! Doors whose entry runs `door launch`. Their set-up is in the board's settings.

use doorwright_formats::dos::cp437;
use doorwright_formats::dos::drop_file::Kind;

use super::host_paths::child;
use super::{DROP_FOLDER, DosDoor, ListRow, NODE, Rows, ToRun, drop_folder};
use crate::board::launched::{self, for_node};
use crate::board::{Board, BoardPath, Change, LaunchedDoor, Refusal};

/// What Synchronet sets for a DOS door. A door that leaves its DOS takes them along as commands.
pub(in crate::software) const BOARD_VARIABLES: [&str; 5] =
    ["SBBSNODE", "SBBSNNUM", "PCBNODE", "PCBDRIVE", "PCBDIR"];

pub(super) fn stored<'a>(board: &'a Board, row: &ListRow) -> Option<&'a LaunchedDoor> {
    board.settings().launched_door(LaunchedDoor::name_in(&row.command)?)
}

/// How a launched door starts on `node`; `None` for any other door.
pub(super) fn dos_door(board: &Board, row: &ListRow, node: &str) -> Result<Option<DosDoor>, Refusal> {
    let Some(name) = LaunchedDoor::name_in(&row.command) else { return Ok(None) };
    let door = stored(board, row).ok_or_else(|| {
        let title = &row.door.title;
        Refusal::new(format!(
            "{title} is started by Doorwright as {name}, but the board's settings have no door of that name. \
             Put back .doorwright/board.toml from a backup, or remove the door and add it again."
        ))
    })?;
    let on_node = |text: &String| for_node(text, node);
    Ok(Some(DosDoor {
        drop_folder: Some(on_node(&door.drop_folder)),
        drop_files: Kind::all().map(|kind| kind.file_name(1)).collect(),
        ..DosDoor::new(door.dos_folder()?, door.commands.iter().map(on_node).collect())
    }))
}

/// Stores a door under a free name.
pub(super) fn store(board: &Board, dos: &DosDoor) -> Result<(Change, ToRun), Refusal> {
    let folder = dos.folder_on(board)?;
    // A launched door can reach all of its folder, and a node's holds its callers' passwords.
    if board.nodes().iter().any(|node| node.drop_folder.as_ref() == Some(&dos.folder)) {
        let why = "This folder is a node's own, and a launched door needs one to itself. Begin the door's \
                   commands with a CD to its folder.";
        return Err(Refusal::at(&dos.folder, why));
    }
    let drop_folder =
        dos.drop_folder.clone().or_else(|| drop_folder(board, NODE)).unwrap_or(dos.folder.to_string());
    let variables = dos.variables.iter().map(|(name, value)| format!("SET {name}={value}"));
    let commands =
        to_stored(&variables.chain(dos.commands.iter().cloned()).collect::<Vec<_>>(), &drop_folder)?;
    let door = LaunchedDoor::new(board, &folder, commands, &drop_folder.replace(NODE, launched::NODE))?;
    let stem: String = folder.dos_name().chars().filter(char::is_ascii_alphanumeric).take(8).collect();
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number: usize| format!("{stem}{number}")));
    let name =
        names.find(|name| !name.is_empty() && board.settings().launched_door(name).is_none()).unwrap_or(stem);
    Ok((board.set_launched_door(&name, Some(door))?, ToRun::Launch(name)))
}

fn to_stored(commands: &[String], drop_folder: &str) -> Result<Vec<String>, Refusal> {
    crate::software::batch_text::dos_file(commands)?;
    let with_folder = |line: &String| {
        line.replace(&format!("{DROP_FOLDER}\\"), &format!("{}\\", drop_folder.trim_end_matches('\\')))
            .replace(DROP_FOLDER, drop_folder)
    };
    Ok(commands.iter().map(|line| with_folder(line).replace(NODE, launched::NODE)).collect())
}

pub(super) fn without_variables(mut dos: DosDoor) -> DosDoor {
    let sets = |line: &String, name: &&str| line.starts_with(&format!("SET {name}="));
    if BOARD_VARIABLES.iter().all(|name| dos.commands.iter().any(|line| sets(line, name))) {
        dos.commands.retain(|line| !BOARD_VARIABLES.iter().any(|name| sets(line, name)));
    }
    // The launcher writes every kind, so it is not known which the door reads.
    let is_named = |name: &String| dos.commands.iter().any(|line| line.to_ascii_uppercase().contains(name));
    dos.drop_files = dos.drop_files.iter().filter(|name| is_named(name)).cloned().collect();
    dos
}

/// `None` for a door that is not launched.
pub(super) fn set_commands(
    board: &Board,
    row: &ListRow,
    commands: &[String],
) -> Option<Result<Change, Refusal>> {
    let (name, door) = (LaunchedDoor::name_in(&row.command)?, stored(board, row)?);
    let changed =
        to_stored(commands, &door.drop_folder).map(|commands| LaunchedDoor { commands, ..door.clone() });
    Some(changed.and_then(|door| board.set_launched_door(name, Some(door))))
}

/// Forgets a door's set-up, unless another entry launches it too.
pub(super) fn forget(board: &Board, rows: &Rows, row: &ListRow) -> Result<Change, Refusal> {
    let uses = |name: &&str| {
        let names = rows.all.iter().filter_map(|other| LaunchedDoor::name_in(&other.command));
        names.filter(|other| other.eq_ignore_ascii_case(name)).count()
    };
    let name = LaunchedDoor::name_in(&row.command).filter(|name| uses(name) == 1);
    name.map_or(Ok(Change::default()), |name| board.set_launched_door(name, None))
}

/// How a package's commands run Doorwright.
pub(in crate::software) struct OwnCommand {
    pub on_windows: bool,
    /// The longest command that the package takes.
    pub limit: usize,
    /// What a command calls the board's folder.
    pub board: String,
    /// A folder of the board, and what a command calls it, with a separator at its end.
    pub script_folder: (BoardPath, &'static str),
}

impl OwnCommand {
    /// Runs Doorwright with `arguments`. If its own path makes that too long, a small script stands in for the path.
    pub fn with(&self, board: &Board, arguments: &str) -> (String, Change) {
        let (program, change) = (LaunchedDoor::program(), Change::default());
        // A path of this computer means nothing on a board that runs on another system.
        if self.on_windows != cfg!(windows) {
            let warning = "This board runs on another system than this computer. Install Doorwright there too, on the PATH.";
            return (format!("doorwright{arguments}"), change.warn(warning));
        }
        let line = format!("{program}{arguments}");
        if line.len() <= self.limit && !program.contains('%') {
            // The list holds bytes, which the board hands to the system as they are.
            return (if self.on_windows { line } else { cp437::decode(line.as_bytes()) }, change);
        }
        let (shell, file, text) = if self.on_windows {
            ("", "doorwright.bat", format!("@{} %*\r\n", program.replace('%', "%%")))
        } else {
            let quoted = program.trim_matches('"').replace('\'', r"'\''");
            ("sh ", "doorwright.sh", format!("exec '{quoted}' \"$@\"\n"))
        };
        let (folder, prefix) = &self.script_folder;
        (
            format!("{shell}{prefix}{file}{arguments}"),
            change.write(&child(board, folder, file), text.into_bytes()),
        )
    }
}

/// The scripts that an [`OwnCommand`] may have written in `folder`.
pub(in crate::software) fn scripts(board: &Board, folder: &BoardPath) -> impl Iterator<Item = BoardPath> {
    ["doorwright.sh", "doorwright.bat"].into_iter().filter_map(|name| board.find(folder, name))
}
