//! Which folders a door's commands name, and where its drop files go.

use doorwright_formats::DosPath;
use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Command, Step};
use doorwright_formats::guppy::GuppyConfig;
use doorwright_formats::trivia::config::{self, Setting, TriviaConfig};

use super::{Folder, Plan, drop_file_kind};
use crate::board::{Board, Located};
use crate::preview::PreviewTarget;
use crate::software::{existing_path, find_program};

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
    fn add_named(&mut self, board: &Board, path: &DosPath) {
        let is_folder = |path: &DosPath| match board.locate(path) {
            Located::Unseen(_) => path.names().last().is_none_or(|name| !name.contains(['.', '*'])),
            _ => existing_path(board, path).is_some_and(|path| board.entries(&path).is_some()),
        };
        if let Some(folder) = [path.clone(), path.parent()].into_iter().find(is_folder) {
            self.add_folder(folder, false);
        }
    }

    pub(super) fn add_folders_of(&mut self, board: &Board, step: &Step) {
        let environment = &step.environment;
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
        let paths = words.into_iter().map(|word| Argument::parse(word).path.replace(['*', '?'], "_"));
        for path in paths.filter_map(|path| environment.resolve(&path)) {
            self.add_named(board, &path);
        }
    }

    /// Adds what a known door's config names. `None` if it names no drop file.
    pub(super) fn follow_config(&mut self, board: &Board, preview_target: &PreviewTarget) -> Option<()> {
        let drop_file = match preview_target {
            PreviewTarget::Trivia { folder, node, .. } => {
                let here = board.dos_path(folder)?;
                let config =
                    TriviaConfig::parse(board.bytes(&board.find(folder, &config::file_name(*node))?)?);
                self.call.node = node.unwrap_or(1);
                for bulletin in [Setting::AnsiBulletin, Setting::AsciiBulletin]
                    .map(|line| config.path(line))
                    .iter()
                    .flatten()
                {
                    self.add_named(board, &here.join(bulletin).parent());
                }
                here.join(&config.path(Setting::DropFolder)?)
                    .join(&config.drop_file(self.call.node)?.parse().ok()?)
            }
            PreviewTarget::Guppy { config, .. } => {
                let path = GuppyConfig::parse(board.bytes(config)?).drop_file()?;
                let path = board.dos_path(&config.parent())?.join(&path);
                if drop_file_kind(&path).is_some() { path } else { path.join(&"PCBOARD.SYS".parse().ok()?) }
            }
            _ => return None,
        };
        self.add_named(board, &drop_file.parent());
        // A folder that the real board lacks must be missing on the copy too.
        if !matches!(board.locate(&drop_file.parent()), Located::Missing(_) | Located::Unmapped(_)) {
            self.add_drop_file(drop_file);
        }
        Some(())
    }

    /// With no config to say where the drop file belongs and no command that names one or the node's folder,
    /// the door gets them all.
    pub(super) fn guess_drop_folder(&mut self, steps: &[Step]) {
        let own = self.drop_folder();
        let is_start = |path: &DosPath| *path == own;
        let (mut last_folder, mut names_one) = (None, false);
        for step in steps {
            let (Command::Run { arguments, .. } | Command::Internal(_, arguments)) = &step.command else {
                continue;
            };
            let paths = || {
                arguments
                    .iter()
                    .filter_map(|argument| step.environment.resolve(Argument::parse(argument).path))
            };
            names_one |= paths().any(|path| drop_file_kind(&path).is_some() || is_start(&path));
            if matches!(step.command, Command::Run { .. }) {
                last_folder = step.environment.folder();
            }
        }
        if let Some(folder) = last_folder.filter(|folder| !names_one && !is_start(folder)) {
            self.notes.push(format!(
                "The door's commands do not say where its drop file is, so Doorwright put one of each kind \
                 in {folder}. If the door looks there, the real board must copy its drop file there too."
            ));
            self.add_every_drop_file(&folder);
        }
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
