//! Which folders a door's commands name, and where its drop files go.

use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Batch, Command, Step, program_name};
use doorwright_formats::{DosPath, DosText};

use super::{Folder, Plan};
use crate::board::{Board, Located};
use crate::dosbox::shell::inner_commands;
use crate::software::{existing_path, find_batch, find_program};

const DEEPEST_SHELL: usize = 2;
/// QuickBASIC's run-time modules, which a door looks for along PATH.
const RUNTIMES: [&str; 3] = ["BRUN30.EXE", "BRUN40.EXE", "BRUN45.EXE"];

impl Plan {
    /// Where the commands start, and where their programs are.
    pub(in crate::dosbox) fn program_folders(&self, board: &Board) -> Vec<DosPath> {
        let of_step = |step: &Step| {
            let Command::Run { program, .. } = &step.command else { return None };
            Some(find_program(board, &step.environment, program)?.parent())
        };
        self.steps.iter().filter_map(of_step).chain([self.start.clone()]).collect()
    }

    pub(super) fn add_folder(&mut self, path: DosPath, subfolders: bool) {
        let path = path.in_capitals();
        match self.folders.iter_mut().find(|folder| folder.path == path) {
            Some(folder) => folder.subfolders |= subfolders,
            None => self.folders.push(Folder { path, subfolders }),
        }
    }

    /// Adds the folder that a path is, or else the one that holds it, if the board has it.
    fn add_named(&mut self, board: &Board, path: &DosPath, subfolders: bool) {
        let is_folder = |path: &DosPath| match board.locate(path) {
            Located::Unseen(_) => path.names().last().is_none_or(|name| !name.contains(['.', '*'])),
            _ => existing_path(board, path).is_some_and(|path| board.entries(&path).is_some()),
        };
        if let Some(folder) = [path.clone(), path.parent()].into_iter().find(is_folder) {
            self.add_folder(folder, subfolders);
        }
    }

    pub(super) fn add_folders_of(&mut self, board: &Board, step: &Step, depth: usize) {
        let environment = &step.environment;
        let inner = Batch::of_lines(&[inner_commands(&step.command), self.piped_from(board, step)].concat())
            .trace(environment.clone(), &|at, name| find_batch(board, at, name));
        for step in inner.steps.iter().filter(|_| depth < DEEPEST_SHELL) {
            self.add_folders_of(board, step, depth + 1);
        }
        let is_deep = matches!(&step.command, Command::Run { program, arguments, .. }
            if program_name(program) == "DELTREE" || program_name(program) == "XCOPY" && ["/S", "/E"].iter().any(|deep| arguments.concat().to_ascii_uppercase().contains(deep)));
        let mut words = Vec::from_iter(environment.variable("LIB"));
        match &step.command {
            Command::Cd(path) | Command::Set(_, path) => words.push(path),
            Command::Internal(_, arguments) => words.extend(arguments.iter().map(String::as_str)),
            Command::Run { program, arguments, .. } => {
                words.extend(arguments.iter().map(String::as_str));
                if let Some(path) = environment.resolve(program) {
                    self.add_folder(path.parent(), true);
                }
                let programs = RUNTIMES.into_iter().chain([program.as_str()]);
                for path in programs.filter_map(|program| find_program(board, environment, program)) {
                    self.add_folder(path.parent(), false);
                }
            }
            _ => {}
        }
        // Of a wildcard only the folder counts.
        for word in words {
            let (path, is_switch) =
                (Argument::parse(word).path.replace(['*', '?'], "_"), word.starts_with('/'));
            let Some(path) = environment.resolve(&path) else { continue };
            self.add_named(board, &path, is_deep && !is_switch);
        }
    }

    /// The commands that an ECHO answers, as in `ECHO Y|DEL *.*`. A step holds only what stands before the pipe.
    fn piped_from(&self, board: &Board, step: &Step) -> Vec<String> {
        let lines = match (&step.command, &step.file) {
            (Command::Internal("ECHO", words), Some(file)) if words.len() == 1 => {
                let bytes = existing_path(board, file).and_then(|file| board.bytes(&file).cloned());
                Vec::from_iter(DosText::parse(&bytes.unwrap_or_default()).line(step.line.saturating_sub(1)))
            }
            (Command::Internal("ECHO", _), None) => self.script.clone(),
            _ => Vec::new(),
        };
        let same = lines.iter().filter(|line| Command::of_line(line) == step.command);
        same.filter_map(|line| Some(line.split_once('|')?.1.to_owned())).collect()
    }

    pub(super) fn add_every_drop_file(&mut self, folder: &DosPath) {
        let kinds = self.node.iter().flat_map(|node| node.drop_files.iter().chain(&node.doubtful_drop_files));
        let names = kinds.flat_map(|kind| [self.call.node, 1].map(|node| kind.file_name(node)));
        for path in names.filter_map(|name| Some(folder.join(&name.parse().ok()?))).collect::<Vec<_>>() {
            self.add_drop_file(path);
        }
    }

    fn add_drop_file(&mut self, path: DosPath) {
        if !self.drop_files.contains(&path) {
            self.drop_files.push(path);
        }
    }

    /// A door's folder comes with its subfolders, unless message bases and file areas may be among them.
    pub(super) fn limit_subfolders(&mut self, board: &Board) {
        let homes: Vec<_> = board.nodes().iter().filter_map(|node| board.dos_path(&node.home)).collect();
        for folder in &mut self.folders {
            folder.subfolders &=
                !folder.path.names().is_empty() && !homes.iter().any(|home| folder.covers(home));
        }
        let all = self.folders.clone();
        self.folders.retain(|folder| !all.iter().any(|other| other != folder && other.covers(&folder.path)));
    }
}
