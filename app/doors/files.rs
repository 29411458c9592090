//! Any door's folder and files, found from its commands, and the values that can be recognised in them.

use std::collections::BTreeSet;
use std::sync::Arc;

use doorwright_formats::DosPath;
use doorwright_formats::door_config::{self, Recognised};
use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Command, Step, program_name};

use crate::board::door_kinds::DoorKind;
use crate::board::{Board, BoardPath, EntryKind, FileGroup, Located, is_text};
use crate::software::folders::is_program;
use crate::software::{DoorId, Node, Start, existing_path, find_program, main_program};

#[derive(Debug, Clone, PartialEq)]
pub struct DoorFiles {
    pub folder: BoardPath,
    /// `None` for a door that no kind describes.
    pub kind: Option<Arc<DoorKind>>,
    /// By group, then by path. A config's bytes are always on the board.
    pub files: Vec<DoorFile>,
    /// Each program that the door's commands run, with its arguments.
    pub(super) runs: Vec<(String, Vec<String>)>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DoorFile {
    pub group: FileGroup,
    pub path: BoardPath,
    /// Whether the door's commands name it.
    pub named: bool,
}

impl DoorFiles {
    /// `None` if its commands on that node lead to no folder of the board.
    pub fn of_door(board: &Board, door: &DoorId, node: u8) -> Option<Self> {
        match door {
            DoorId::Folder(folder) => Some(Self::in_folder(board, folder)),
            DoorId::Listed(_) => Self::of_start(board, &board.start_on(door, node).ok()?),
        }
    }

    pub fn of_start(board: &Board, start: &Start) -> Option<Self> {
        let (node, steps) = (&start.node, &after_failing_cds(board, &start.trace.steps));
        let main = main_program(steps)?;
        let runs_main = |step: &&Step| run_by(step).is_some_and(|(program, _)| program_name(program) == main);
        let folder = steps.iter().rev().filter(runs_main).find_map(|step| door_folder(board, node, step))?;
        let mut named: BTreeSet<_> = steps.iter().flat_map(|step| named_by(board, step)).collect();
        named.retain(|file| Some(file) != node.batch_file.as_ref());
        // If the door runs in the board's own folder, only the files that its commands name are the door's.
        let listed = if folder == node.home { Vec::new() } else { files_below(board, &folder) };
        let runs =
            steps.iter().filter_map(run_by).map(|(program, given)| (program_name(program), given.to_vec()));
        Some(Self { runs: runs.collect(), ..Self::new(board, folder, Some(&main), listed, &named) })
    }

    /// A door that is known only by its folder, which may be unsaved.
    pub fn in_folder(board: &Board, folder: &BoardPath) -> Self {
        Self::new(board, folder.clone(), None, files_below(board, folder), &BTreeSet::new())
    }

    fn new(
        board: &Board,
        folder: BoardPath,
        program: Option<&str>,
        listed: Vec<BoardPath>,
        named: &BTreeSet<BoardPath>,
    ) -> Self {
        // One folder can hold several doors, so the program that is run has to be the kind's.
        let names = board.dos_names_in(&folder);
        let is_it =
            |kind: &&Arc<DoorKind>| kind.is_in(&names) && program.is_none_or(|program| kind.runs(program));
        let kind = board.door_kinds().all().iter().find(is_it).cloned();
        let paths: BTreeSet<_> = listed.into_iter().chain(named.iter().cloned()).collect();
        let file = |path: BoardPath| {
            let is_described = |kind: &Arc<DoorKind>| {
                kind.configs.iter().any(|config| config.node_of(&path.dos_name()).is_some())
            };
            let named = named.contains(&path);
            let group = match FileGroup::by_name(&path) {
                group @ (FileGroup::Batch | FileGroup::Screen) => group,
                FileGroup::Config if !holds_text(board, &path) => FileGroup::Other,
                _ if (named || kind.as_ref().is_some_and(is_described)) && holds_text(board, &path) => {
                    FileGroup::Config
                }
                group => group,
            };
            DoorFile { group, path, named }
        };
        let mut files: Vec<_> = paths.into_iter().map(file).collect();
        files.sort();
        Self { folder, kind, files, runs: Vec::new() }
    }

    pub fn of_group(&self, group: FileGroup) -> impl Iterator<Item = &DoorFile> {
        self.files.iter().filter(move |file| file.group == group)
    }
}

/// The paths, drop files, ports and labelled names in any text file that the board has read.
pub fn values(board: &Board, path: &BoardPath) -> Vec<Recognised> {
    let text = board.bytes(path).filter(|bytes| is_text(bytes));
    text.map(|bytes| door_config::recognise(bytes, &[])).unwrap_or_default()
}

fn holds_text(board: &Board, path: &BoardPath) -> bool {
    board.bytes(path).is_some_and(|bytes| is_text(bytes))
}

pub(super) fn run_by(step: &Step) -> Option<(&str, &[String])> {
    match &step.command {
        Command::Run { program, arguments, .. } => Some((program, arguments)),
        _ => None,
    }
}

/// A trace believes every CD, but where the folder is missing DOS stays put. This moves a step back to where DOS
/// really is, if its program is there.
fn after_failing_cds(board: &Board, steps: &[Step]) -> Vec<Step> {
    let is_missing = |folder: &DosPath| matches!(board.locate(folder), Located::Missing(_));
    let (mut steps, mut real) = (steps.to_vec(), None);
    for step in &mut steps {
        let Some(traced) = step.environment.folder() else { continue };
        if !is_missing(&traced) {
            real = Some(traced);
        }
        let Some(environment) = real.as_ref().map(|real| step.environment.clone().in_folder(real)) else {
            continue;
        };
        match &step.command {
            Command::Cd(path) => real = environment.resolve(path).filter(|to| !is_missing(to)).or(real),
            Command::Run { program, .. } if environment != step.environment => {
                let found = find_program(board, &environment, program);
                if found.is_some_and(|found| Some(found.parent()) == real) {
                    step.environment = environment;
                }
            }
            _ => {}
        }
    }
    steps
}

/// The folder that the door's commands go to or, if they stay in the board's own, the one that its program is in.
fn door_folder(board: &Board, node: &Node, step: &Step) -> Option<BoardPath> {
    let current = step.environment.folder().and_then(|folder| existing_path(board, &folder));
    let program = find_program(board, &step.environment, run_by(step)?.0)
        .and_then(|program| existing_path(board, &program));
    let drop_folder = node.drop_folder.as_ref().and_then(|folder| existing_path(board, folder));
    let is_boards = |folder: &BoardPath| {
        *folder == node.home || *folder == BoardPath::root() || Some(folder) == drop_folder.as_ref()
    };
    let elsewhere = current.filter(|folder| !is_boards(folder));
    elsewhere.or(program.map(|program| program.parent()))
}

/// The batch file that a command stands in, and the text files among its arguments.
fn named_by(board: &Board, step: &Step) -> Vec<BoardPath> {
    let arguments = run_by(step).map(|(_, arguments)| arguments).unwrap_or_default();
    let file = |argument: &String| {
        let paths =
            Argument::parse(argument).possible_paths().filter_map(|path| step.environment.resolve(path));
        paths.filter_map(|path| existing_path(board, &path)).find(|path| holds_text(board, path))
    };
    let texts =
        arguments.iter().filter_map(file).filter(|path| !door_config::is_drop_file_name(&path.name()));
    texts.chain(step.file.as_ref().and_then(|batch| existing_path(board, batch))).collect()
}

/// The files of a folder and of the folders in it, except those that hold a program of their own.
fn files_below(board: &Board, folder: &BoardPath) -> Vec<BoardPath> {
    let on_disk =
        board.entries(folder).unwrap_or_default().iter().filter(|entry| entry.kind == EntryKind::Folder);
    let unsaved = board
        .unsaved()
        .map(BoardPath::parent)
        .filter(|parent| parent != folder && parent.parent() == *folder);
    let below: BTreeSet<_> = on_disk.map(|entry| folder.join(&entry.name)).chain(unsaved).collect();
    let below = below.iter().map(|below| board.files_in(below)).filter(|files| !files.iter().any(is_program));
    board.files_in(folder).into_iter().chain(below.flatten()).collect()
}
