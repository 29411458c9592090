//! An entry holds one command. A door that needs more gets a batch file, which is shown as its commands.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Command;

use super::{DROP_FOLDER, NODE};
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::software::batch_text::{dos_file, lines_of};
use crate::software::folders;

const HEADING: [&str; 2] =
    ["@ECHO OFF", "REM The board gives this file the node's number and its drop file's folder."];

/// A package's own placeholders for the node, and for the drop file's folder with a backslash at its end.
#[derive(Clone, Copy)]
pub(in crate::software) struct Codes {
    pub node: &'static str,
    pub drop_folder: &'static str,
}

impl Codes {
    /// A command with these codes in place of Doorwright's.
    pub fn put_in(self, line: &str) -> String {
        let line = line.replace(&format!("{DROP_FOLDER}\\"), DROP_FOLDER);
        line.replace(DROP_FOLDER, self.drop_folder).replace(NODE, self.node)
    }

    fn arguments(self) -> String {
        format!(" {} {}", self.node, self.drop_folder)
    }

    /// The batch file of ours that `command` runs in `folder`, and its commands.
    fn own_batch(self, board: &Board, folder: &BoardPath, command: &str) -> Option<(BoardPath, Vec<String>)> {
        let path = board.find(folder, command.strip_suffix(&self.arguments())?)?;
        let lines = lines_of(board, &path)?;
        let (heading, commands) = lines.split_at_checked(HEADING.len())?;
        let as_typed = |line: &String| line.replace("%1", self.node).replace("%2", self.drop_folder);
        (heading == HEADING).then(|| (path, commands.iter().map(as_typed).collect()))
    }

    /// An entry's command as the sysop edits it.
    pub fn commands(self, board: &Board, folder: Option<&BoardPath>, command: &str) -> Vec<String> {
        match folder.and_then(|folder| self.own_batch(board, folder, command)) {
            Some((_, lines)) => lines,
            None => Vec::from_iter((!command.is_empty()).then(|| command.to_owned())),
        }
    }

    /// The one command, in place of `old`, that runs `commands` in `folder`. They may hold either kind of placeholder.
    pub fn command(
        self,
        board: &Board,
        folder: Option<&DosPath>,
        commands: &[String],
        old: &str,
    ) -> Result<(String, Change), Refusal> {
        let lines = commands.iter().map(|line| self.put_in(line.trim()));
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        match lines.as_slice() {
            [] => return Ok((String::new(), Change::default())),
            [only] => match Command::of_line(only) {
                // The board calls a batch file itself, if its name says that it is one.
                Command::Run { program, called: true, .. }
                    if program.to_ascii_uppercase().ends_with(".BAT") =>
                {
                    let (_, command) = only.split_once(' ').unwrap_or_default();
                    return Ok((command.trim().to_owned(), Change::default()));
                }
                Command::Run { called: true, .. } => {}
                _ => return Ok((only.clone(), Change::default())),
            },
            _ => {}
        }
        let why = "This board takes one command for a door. For more, begin with a CD to the door's folder.";
        let folder = folder.and_then(|folder| board.locate(folder).on_board()).ok_or(Refusal::new(why))?;
        let numbered = (2..10).map(|number| format!("RUNDOOR{number}.BAT"));
        let mut names = std::iter::once(folders::BATCH_FILE.to_owned()).chain(numbered);
        let free = names.find(|name| board.find(&folder, name).is_none()).map(|name| folder.join(name));
        let path = self.own_batch(board, &folder, old).map(|(path, _)| path).or(free);
        let path =
            path.ok_or_else(|| Refusal::at(&folder, "This folder has too many RUNDOOR batch files."))?;
        let mut batch = HEADING.map(str::to_owned).to_vec();
        for line in &lines {
            batch.push(self.in_batch_file(line)?);
        }
        let change = Change::default().write(&path, dos_file(&batch)?);
        Ok((path.dos_name() + &self.arguments(), change))
    }

    fn in_batch_file(self, line: &str) -> Result<String, Refusal> {
        let (mut written, mut rest) = (String::new(), line);
        while let Some(at) = rest.find('%') {
            let (before, code) = rest.split_at(at);
            let is =
                |ours: &str| code.get(..ours.len()).is_some_and(|start| start.eq_ignore_ascii_case(ours));
            let is_name = |name: &&str| {
                name.len() > 1 && name.chars().all(|one| one.is_ascii_uppercase() || one == '_')
            };
            let variable = code[1..].split_once('%').map(|(name, _)| name).filter(is_name);
            let (length, text) = match variable {
                Some(name) => (name.len() + 2, &code[..name.len() + 2]),
                None if is(self.node) => (2, "%1"),
                None if is(self.drop_folder) => (2, "%2"),
                None if is("%%") => (2, "%%"),
                None => {
                    return Err(Refusal::new(format!(
                        "Several commands go into a batch file, which is given only {} and {}. \"{line}\" needs more.",
                        self.node, self.drop_folder
                    )));
                }
            };
            written.extend([before, text]);
            rest = &code[length..];
        }
        Ok(written + rest)
    }
}
