//! Rules about one command of a batch file, seen with the folder and variables that it runs in.

use std::path::Path;

use doorwright_formats::dos::batch::{Batch, Command, Step, program_name, with_call};
use doorwright_formats::{DosPath, Severity, is_dos_name};

use super::unique_findings::UniqueFindings;
use super::with_rewrite;
use crate::board::settings::Shell;
use crate::board::{Board, BoardPath, Located};
use crate::doctor::Finding;
use crate::software::{Node, Occasion, lacks_call};

/// How the paths of Linux and macOS start. Anything else after a slash may be a DOS switch.
const HOST_FOLDERS: [&str; 11] =
    ["/home/", "/mnt/", "/media/", "/opt/", "/root/", "/srv/", "/tmp/", "/usr/", "/var/", "/Users/", "~/"];

/// A command that a door, an event or a node's start runs.
pub(super) struct BatchLine<'a> {
    pub board: &'a Board,
    pub home: &'a Node,
    pub nodes: &'a [Node],
    pub file: &'a BoardPath,
    pub line: usize,
    /// False for a command in the software's own list, which no fix rewrites.
    pub is_batch_file: bool,
    /// That batch file, or else the command as one.
    pub batch: &'a Batch,
    pub step: &'a Step,
    /// What has run since the board stopped.
    pub earlier: &'a [Step],
    /// What may run before the board goes on.
    pub later: &'a [Step],
    pub purpose: Occasion,
}

impl BatchLine<'_> {
    pub fn examine(&self, report: &mut UniqueFindings) {
        match self.host_path() {
            Some(finding) => report.extend([finding]),
            None => self.report_missing_files(report),
        }
        report.extend([self.without_call(), self.removed_drop_file()].into_iter().flatten());
    }

    /// The line as it is written, with its variables.
    pub fn text(&self) -> Option<&str> {
        self.batch.line(self.step.line)
    }

    /// " on node 2" where a variable may make the line differ from node to node.
    pub fn on_node(&self) -> String {
        let varies = self.nodes.len() > 1 && self.text().is_some_and(|text| text.contains('%'));
        if varies { format!(" on node {}", self.home.number) } else { String::new() }
    }

    /// One of DOS's own commands or MOVE, with its arguments that are not switches.
    fn file_command(&self) -> Option<(&str, impl DoubleEndedIterator<Item = &str>)> {
        let (verb, arguments) = match &self.step.command {
            Command::Internal(verb, arguments) => (*verb, arguments),
            Command::Run { program, arguments, .. } if program_name(program) == "MOVE" => ("MOVE", arguments),
            _ => return None,
        };
        Some((verb, arguments.iter().map(String::as_str).filter(|argument| !argument.starts_with('/'))))
    }

    /// The source and target of a COPY or MOVE. Without a target, that is the current folder.
    pub fn copy(&self) -> Option<(&str, &str)> {
        let (_, mut paths) = self.file_command().filter(|(verb, _)| matches!(*verb, "COPY" | "MOVE"))?;
        Some((paths.next()?, paths.next_back().unwrap_or(".")))
    }

    pub fn finding(&self, severity: Severity, rule: &'static str, message: impl Into<String>) -> Finding {
        Finding::new(severity, rule, self.file, message).at(self.line)
    }

    /// Adds the fix of putting other lines in this one's place.
    pub fn replacing(
        &self,
        finding: Finding,
        label: &str,
        lines: impl FnOnce(&str) -> Vec<String>,
    ) -> Finding {
        if !self.is_batch_file {
            return finding;
        }
        let line = self.step.line;
        with_rewrite(self.board, finding, label, |batch| {
            batch.replace_line(line, &lines(batch.line(line).unwrap_or_default()))
        })
    }

    /// Whether the board is down unless DOS comes back to the batch file that runs it.
    pub fn must_return(&self) -> bool {
        self.home.batch_file.is_some() && self.purpose != Occasion::OtherMenu
    }

    fn host_path(&self) -> Option<Finding> {
        let (path, arguments) = match &self.step.command {
            Command::Cd(path) => (Some(path), &[][..]),
            Command::Run { program, arguments, .. } => (Some(program), arguments.as_slice()),
            Command::Set(_, value) => (None, std::slice::from_ref(value)),
            Command::Internal(name, arguments) if *name != "ECHO" => (None, arguments.as_slice()),
            _ => return None,
        };
        let is_hosts = |word: &&String| {
            HOST_FOLDERS.iter().any(|start| word.starts_with(start)) || word.get(1..3) == Some(":/")
        };
        let Some(word) = path.filter(|path| path.contains('/')).or_else(|| arguments.iter().find(is_hosts))
        else {
            return path.and_then(|path| self.long_name(path)).or_else(|| self.long_drop_file(arguments));
        };
        let message =
            format!(r"{word} is not a DOS path, so this command fails. Write it like C:\DOORS\GAME.");
        let finding = self.finding(Severity::Error, "batch-host-path", message);
        Some(match self.as_dos_path(word) {
            Some(dos) => self.replacing(finding, &format!("Write {dos}"), |line| {
                vec![line.replacen(word, &dos.to_string(), 1)]
            }),
            None => finding,
        })
    }

    /// The DOS spelling of a host's path, if it leads to something on the board.
    fn as_dos_path(&self, word: &str) -> Option<DosPath> {
        let hosts = Some(Path::new(word)).filter(|host| host.starts_with(self.board.root()));
        let hosts =
            hosts.and_then(|host| self.board.dos_path(&BoardPath::from_host(self.board.root(), host)));
        let path = hosts.or_else(|| self.step.environment.resolve(&word.replace('/', "\\")))?;
        let is_plain = path.names().iter().all(|name| is_dos_name(name) && !name.contains('%'));
        (is_plain && matches!(self.board.locate(&path), Located::Found(_))).then_some(path)
    }

    fn long_name(&self, path: &str) -> Option<Finding> {
        let path: DosPath = path.parse().ok().filter(|_| !path.contains('%'))?;
        let name = path.names().iter().find(|name| !is_dos_name(name) && !name.starts_with(".."))?;
        // Only cmd.exe reads a path in quotes, and it knows long names.
        if self.board.settings().shell == Some(Shell::Cmd) || self.text()?.contains('"') {
            return None;
        }
        let message = format!(
            "{name} is not an 8.3 name, so DOS may not find it. Shorten the name, both in this command and \
             on the disk."
        );
        Some(self.finding(Severity::Warning, "batch-host-path", message))
    }

    /// As `DORINFO%NODE%.DEF` becomes from the tenth node on.
    fn long_drop_file(&self, arguments: &[String]) -> Option<Finding> {
        let rest_of = |word: &String| Some(word.to_ascii_uppercase().rsplit_once("DORINFO")?.1.to_owned());
        let is_too_long = |rest: &String| {
            rest.strip_suffix(".DEF").is_some_and(|node| node.len() > 1 && node.parse::<u8>().is_ok())
        };
        let rest = arguments.iter().filter_map(rest_of).find(is_too_long)?;
        let message = format!(
            "DORINFO{rest} is not an 8.3 name, so the door may find no drop file{}, or open node 1's. Give the door DOOR.SYS or \
         DORINFO1.DEF in the node's own folder.",
            self.on_node()
        );
        Some(self.finding(Severity::Warning, "batch-host-path", message))
    }

    fn without_call(&self) -> Option<Finding> {
        let Command::Run { program, .. } = &self.step.command else { return None };
        if !self.must_return() || !lacks_call(self.board, self.step) {
            return None;
        }
        let message = format!(
            "{program} is a batch file run without CALL, so DOS never comes back and the board stays down. \
             Put CALL in front."
        );
        let finding = self.finding(Severity::Error, "batch-without-call", message);
        Some(self.replacing(finding, "Add CALL", |line| vec![with_call(line)]))
    }

    fn removed_drop_file(&self) -> Option<Finding> {
        let (verb, mut paths) = self
            .file_command()
            .filter(|(verb, _)| ["DEL", "ERASE", "REN", "RENAME", "MOVE"].contains(verb))?;
        let source = paths.next()?;
        let (folder, name) = source.split_at(source.rfind(['\\', ':']).map_or(0, |at| at + 1));
        let name = name.to_ascii_uppercase();
        let place = self.step.environment.resolve(&format!("{folder}SFDOORS.DAT"))?.parent();
        let is_at_home = self.home.batch_file.is_some() && self.home.drop_folder == Some(place);
        let is_drop_file = ["SFDOORS.DAT", "SFDOORS.*", "*.DAT", "*.*"].contains(&name.as_str());
        if self.purpose != Occasion::Door || !is_at_home || !is_drop_file {
            return None;
        }
        let message = "This line removes SFDOORS.DAT, which SPITFIRE needs when the door ends, so the \
                       caller cannot get back to the board. Leave the file in place, and give the door a \
                       copy if it needs one.";
        let finding = self.finding(Severity::Error, "drop-file-removed", message);
        Some(match (verb, paths.next()) {
            _ if name != "SFDOORS.DAT" => finding,
            ("DEL" | "ERASE", _) => self.replacing(finding, "Remove the line", |_| Vec::new()),
            // The paths have one node's values in place of their variables, and must not be written back.
            _ if self.text().is_some_and(|text| text.contains('%')) => finding,
            (_, Some(target)) => {
                let copy = format!("COPY {source} {}{target}", if verb == "MOVE" { "" } else { folder });
                self.replacing(finding, "Copy it instead", |line| {
                    let at = line.to_ascii_uppercase().rfind(&format!("{verb} ")).unwrap_or(0);
                    vec![format!("{}{copy}", line.get(..at).unwrap_or_default())]
                })
            }
            (_, None) => finding,
        })
    }
}
