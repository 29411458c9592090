//! How a door that `door launch` starts is kept in the board's settings, and the command that starts it.

use std::path::Path;

use doorwright_formats::DosPath;
use serde::{Deserialize, Serialize};

use super::{Board, BoardPath, Change, Refusal, Settings};

/// What stands for the node's number in a [`LaunchedDoor`], as it would in a batch file.
pub const NODE: &str = "%1";

/// All that `door launch` needs to know of a door, so that it reads nothing else of the board.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaunchedDoor {
    /// The only folder of the board that the door can reach.
    pub folder: BoardPath,
    /// Where DOS sees that folder. The commands begin there.
    pub dos_folder: String,
    /// The lines of a batch file.
    pub commands: Vec<String>,
    /// Where the door finds this call's drop files, one of each kind. It is not the board's folder of that name.
    pub drop_folder: String,
    #[serde(default)]
    pub processor: Processor,
}

/// How DOSBox imitates the processor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Processor {
    #[default]
    Usual,
    /// A 386 that reads ahead as the real one did. Some packed programs hang without that.
    Strict,
}

impl LaunchedDoor {
    /// The door in `folder`, which DOS will see where the board's own drives have it.
    pub fn new(
        board: &Board,
        folder: &BoardPath,
        commands: Vec<String>,
        drop_folder: &str,
    ) -> Result<Self, Refusal> {
        let dos_folder =
            board.dos_path(folder).filter(|_| *folder != BoardPath::root()).ok_or_else(|| {
                Refusal::at(folder, "A launched door needs a folder of its own on one of the board's drives.")
            })?;
        let door = Self {
            folder: folder.clone(),
            dos_folder: dos_folder.to_string(),
            commands,
            drop_folder: drop_folder.to_owned(),
            processor: Processor::Usual,
        };
        door.drop_folder_on(1).map(|_| door)
    }

    pub fn dos_folder(&self) -> Result<DosPath, Refusal> {
        Ok(DosPath::root('C').join(&self.dos_folder.parse()?))
    }

    pub fn drop_folder_on(&self, node: u8) -> Result<DosPath, Refusal> {
        Ok(self.dos_folder()?.join(&for_node(&self.drop_folder, node).parse()?))
    }

    pub fn commands_on(&self, node: u8) -> Vec<String> {
        self.commands.iter().map(|line| for_node(line, node)).collect()
    }

    /// What follows the program in a board's menu. Each argument but the door's name is in the package's own words, such as `%f`.
    /// The drop file must be a DOOR.SYS or a DOOR32.SYS. Without a socket, the caller is on standard input and output.
    pub fn arguments(board: &str, name: &str, node: &str, drop_file: &str, socket: Option<&str>) -> String {
        let socket = socket.map(|socket| format!(" --socket {socket}")).unwrap_or_default();
        format!(
            " door launch {} {} --node {node} --drop-file {drop_file}{socket}",
            quoted(board),
            quoted(name)
        )
    }

    /// This program, as a command names it.
    pub fn program() -> String {
        let program = std::env::current_exe().unwrap_or_else(|_| "doorwright".into());
        quoted(&dunce::simplified(&program).to_string_lossy())
    }

    /// The door's name in a command with those [`arguments`](Self::arguments); `None` for any other command.
    pub fn name_in(command: &str) -> Option<&str> {
        let (program, arguments) = command.split_once(" door launch ")?;
        let program = program.trim_end_matches('"').rsplit(['/', '\\']).next()?;
        let is_ours = program.to_ascii_lowercase().contains("doorwright")
            || std::env::current_exe().is_ok_and(|own| own.ends_with(Path::new(program)));
        let parts = arguments.split('"').enumerate();
        let mut words = parts.flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        words.nth(1).filter(|_| is_ours)
    }
}

fn quoted(text: &str) -> String {
    if text.contains(' ') { format!("\"{text}\"") } else { text.to_owned() }
}

/// `%%1` is a percent sign and a 1.
pub fn for_node(text: &str, node: impl std::fmt::Display) -> String {
    text.split("%%").map(|part| part.replace(NODE, &node.to_string())).collect::<Vec<_>>().join("%%")
}

impl Settings {
    pub fn launched_door(&self, name: &str) -> Option<&LaunchedDoor> {
        self.launch.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, door)| door)
    }

    /// The door, with its name, that begins in `folder`. Of several there, the one that runs `commands` on `node`.
    pub fn launched_in(
        &self,
        folder: &DosPath,
        commands: &[String],
        node: u8,
    ) -> Option<(&String, &LaunchedDoor)> {
        let here = self.launch.iter().filter(|(_, door)| door.dos_folder().is_ok_and(|its| its == *folder));
        here.max_by_key(|(_, door)| door.commands_on(node).ends_with(commands))
    }
}

impl Board {
    /// Stores how the door of this name is launched, or with `None` forgets it.
    pub fn set_launched_door(&self, name: &str, door: Option<LaunchedDoor>) -> Result<Change, Refusal> {
        self.change_settings(format!("Changed how {name} is launched"), |settings| {
            settings.launch.retain(|known, _| !known.eq_ignore_ascii_case(name));
            settings.launch.extend(door.map(|door| (name.to_ascii_uppercase(), door)));
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_door_is_found_by_the_name_in_its_command_and_fitted_to_a_node() {
        let board = Board::from_files(&[("xtrn/game/game.bat", "")]);
        let commands = vec!["GAME /N%1 100%%1".to_owned()];
        let door = LaunchedDoor::new(&board, &BoardPath::new("xtrn/game"), commands, r"C:\NODE%1").unwrap();
        let board = board.with(&board.set_launched_door("game", Some(door)).unwrap()).unwrap();
        let command =
            LaunchedDoor::program() + &LaunchedDoor::arguments("/my board", "Game", "%#", "%f", Some("%h"));
        let door = board.settings().launched_door(LaunchedDoor::name_in(&command).unwrap()).unwrap();
        assert_eq!(door.dos_folder, r"C:\XTRN\GAME");
        assert_eq!(door.commands_on(12), ["GAME /N12 100%%1"]);
        assert_eq!(door.drop_folder_on(12).unwrap().to_string(), r"C:\NODE12");
        assert_eq!(LaunchedDoor::name_in("echo door launch a b"), None);
    }
}
