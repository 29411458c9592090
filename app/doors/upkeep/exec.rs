//! Running any of a door's commands, such as its reset or its setup program, on a copy, and keeping what it changed.

use std::collections::BTreeSet;

use doorwright_formats::dos::batch::{Command, program_name};
use doorwright_formats::dos::cp437;

use crate::board::{Board, BoardPath, Change, FileGroup, FileKind, FileMarks, Located, Refusal, disk};
use crate::doors::test::board_path_of;
use crate::dosbox::{self, Evidence, FileAction, FileChange, Mode, Plan, WrittenFile};
use crate::simulation::{Caller, PreviewContext};
use crate::software::{Node, Start, dos_folder, find_program, is_dos_tool};

/// DOS reads no more of a line.
const LONGEST_COMMAND: usize = 120;
/// What follows a program's name in a command that is meant for the sysop.
const SYSOP_WORDS: [&str; 6] = ["RESET", "SETUP", "CONFIG", "EDIT", "EDITOR", "MAINT"];
const LOCK_ENDINGS: [&str; 3] = [".FLG", ".LCK", ".BSY"];
const MOST_DOCUMENTS: usize = 40;

/// The DOS programs and batch files in a door's folder, after the commands for the sysop that its kind or its
/// documents give. This reads the disk.
pub fn commands_in(board: &Board, folder: &BoardPath) -> Vec<String> {
    let files = board.files_in(folder);
    let of_group =
        |is_it: fn(FileGroup) -> bool| files.iter().filter(move |path| is_it(FileGroup::by_name(path)));
    let programs = of_group(FileGroup::can_be_run).filter(|path| !board.is_windows_program(path));
    let mut programs: Vec<_> = programs.map(BoardPath::dos_name).collect();
    programs.sort_by_key(|name| FileGroup::of(name) == FileGroup::Batch);
    let documents = of_group(|group| group == FileGroup::Document).take(MOST_DOCUMENTS);
    let texts =
        documents.filter_map(|path| Some(cp437::decode(&dosbox::read_file(board, &board.dos_path(path)?)?)));
    let mut documented = BTreeSet::new();
    for text in board.kind_in(folder).and_then(|kind| kind.by_hand.clone()).into_iter().chain(texts) {
        // Commands are written in capitals, which tells them from prose.
        let words: Vec<_> = text
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'', '(', ')', '.', ',', ':']))
            .collect();
        for [program, word] in words.array_windows() {
            let name = program.strip_suffix(".EXE").unwrap_or(program);
            if SYSOP_WORDS.contains(&word.trim_start_matches(['/', '-']))
                && programs.iter().any(|known| program_name(known) == name)
            {
                documented.insert(format!("{name} {word}"));
            }
        }
    }
    documented.into_iter().chain(programs).collect()
}

/// Runs `command` in `folder` at DOS's own keyboard, with the variables and the drop files of `node`.
pub fn plan(board: &Board, folder: &BoardPath, node: &Node, command: &str) -> Result<Plan, Refusal> {
    let (command, place) = (command.trim(), dos_folder(board, folder)?);
    if command.is_empty() || command.len() > LONGEST_COMMAND || command.contains(char::is_control) {
        return Err(Refusal::new(format!("Give one DOS command, of up to {LONGEST_COMMAND} characters.")));
    }
    let mut node = node.clone();
    node.environment = node.environment.in_folder(&place);
    let mut line = command.to_owned();
    if let Command::Run { program, called, .. } = Command::of_line(command) {
        match find_program(board, &node.environment, &program).map(|path| board.locate(&path)) {
            Some(Located::Found(path)) if board.is_windows_program(&path) => {
                return Err(Refusal::new(format!("{program} is a Windows program, which DOS cannot run.")));
            }
            Some(Located::Found(path)) if FileGroup::by_name(&path) == FileGroup::Batch && !called => {
                line = format!("CALL {command}");
            }
            None if !is_dos_tool(&program_name(&program)) => {
                let mut names = board.dos_names_in(folder);
                names.retain(|name| FileGroup::of(name).can_be_run());
                let choices = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                return Err(Refusal::at(
                    place,
                    format!("There is no {program} here. Its programs: {choices}."),
                ));
            }
            _ => {}
        }
    }
    let now = jiff::ZonedDateTime::now().datetime();
    let context = PreviewContext { board, caller: &Caller::default(), now, seed: 0 };
    let mut plan = Plan::for_door(&context, &Start::of_script(board, command, node, vec![line]));
    plan.mode = Mode::Console;
    Ok(plan.with_subfolders_of_start(board))
}

/// What a command did on the copy.
#[derive(Debug, Clone)]
pub struct CommandRun {
    command: String,
    /// Whether it came to its own end, and so has written its files whole.
    pub is_finished: bool,
    pub exit_code: Option<u8>,
    /// A line of a batch file that DOSBox could not run.
    not_imitated: Option<String>,
    pub files: Vec<ChangedFile>,
    new_folders: Vec<BoardPath>,
    /// Holds the board's own version of each of `files`.
    reading: Change,
}

#[derive(Debug, Clone)]
pub struct ChangedFile {
    pub written: WrittenFile,
    path: Option<BoardPath>,
    /// Why it is not kept unless the sysop asks.
    pub doubt: Option<&'static str>,
    pub is_kept: bool,
}

impl CommandRun {
    /// This reads the board's files that the command changed.
    pub fn of(board: &Board, folder: &BoardPath, evidence: Evidence) -> Result<Self, Refusal> {
        let Evidence { plan, recording, written, not_imitated, .. } = evidence;
        let is_finished = recording.has_finished || recording.is_back_at_board;
        let boards_own = board.software().own_files(board);
        let changed = |written: WrittenFile| {
            let path = board_path_of(board, &written);
            let is_boards = |path: &BoardPath| {
                let is_list =
                    matches!(FileKind::by_name(path), Some(FileKind::MainBatch | FileKind::DoorMenu));
                is_list || boards_own.contains(path)
            };
            let doubt = match &path {
                None => Some("It is outside the board's folder."),
                Some(path) if is_boards(path) => Some("It is one of the board's own files."),
                Some(path) if !path.starts_with(folder) && written.change == FileChange::Deleted => {
                    Some("It is outside the door's folder.")
                }
                Some(_)
                    if !is_finished
                        && written.change == FileChange::Created
                        && LOCK_ENDINGS.iter().any(|end| written.path.ends_with(end)) =>
                {
                    Some("It looks like the program's lock, which would keep callers out.")
                }
                Some(_) => None,
            };
            ChangedFile { written, path, doubt, is_kept: doubt.is_none() }
        };
        // The call that these tell of was made up for the run.
        let is_drop_file =
            |file: &WrittenFile| plan.drop_files.iter().any(|path| file.path.parse() == Ok(path.clone()));
        let files: Vec<_> = written.into_iter().filter(|file| !is_drop_file(file)).map(changed).collect();
        let made =
            recording.requests.iter().filter(|it| it.action == FileAction::MakeFolder && it.is_granted());
        let new_folders = made.filter_map(|request| match board.locate(&request.path) {
            Located::Missing(path) if path.starts_with(folder) => Some(path),
            _ => None,
        });
        let is_empty =
            |new: &BoardPath| !files.iter().flat_map(|file| &file.path).any(|path| path.starts_with(new));
        Ok(Self {
            command: plan.title,
            is_finished,
            exit_code: recording.exit_code(),
            not_imitated,
            new_folders: new_folders.filter(is_empty).collect(),
            reading: disk::reading(board, files.iter().flat_map(|file| &file.path))?,
            files,
        })
    }

    /// Why its files may not be worth keeping.
    pub fn failure(&self) -> Option<String> {
        let command = &self.command;
        match (self.is_finished, self.exit_code, &self.not_imitated) {
            (false, ..) => Some(format!("{command} did not come to its end, so a file may be incomplete.")),
            (_, _, Some(line)) => {
                Some(format!("DOSBox cannot run the line {line}, so {command} is only partly done."))
            }
            (_, Some(code @ 1..), _) => {
                Some(format!("{command} ended with errorlevel {code}, which often means that it failed."))
            }
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.new_folders.is_empty()
    }

    /// What it did to the files that are kept, done on the board.
    pub fn change(&self, board: &Board) -> Result<Change, Refusal> {
        let (mut change, board) = (self.reading.clone(), board.with(&self.reading)?);
        let mut folders: BTreeSet<_> = self.new_folders.iter().cloned().collect();
        for ChangedFile { written, path, .. } in self.files.iter().filter(|file| file.is_kept) {
            let refuse = |reason| Refusal::at(&written.path, reason);
            let path = path.as_ref().ok_or_else(|| refuse("This is outside the board's folder."))?;
            let before = board.current(path);
            let before = before.as_ref().map(|bytes| bytes.as_slice());
            // The door may need a folder that it has emptied.
            folders.extend((written.change == FileChange::Deleted).then(|| path.parent()));
            if !written.began_as(before) {
                return Err(refuse(
                    "This file on the board is not the one that the command began with. Perhaps somebody has played \
                     meanwhile. Nothing was kept, so run the command again.",
                ));
            }
            change = change
                .set(path, written.whole(before).map(Into::into))
                .marked(path, Some(FileMarks::default()));
        }
        let change = folders.iter().map(disk::making_folder).fold(change, Change::and);
        Ok(change.described(format!("Kept what {} changed", self.command)))
    }
}
