//! How an SF.BAT is started, and how it learns which node it runs.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Environment, Trace, program_name};
use doorwright_formats::spitfire::settings::is_node_number;

use crate::board::door_kinds::CodedRules;
use crate::board::{Board, BoardPath, FileKind};
use crate::software::{existing_path, find_batch, find_program};

/// An SF.BAT, and what is known about how it is started.
#[derive(Clone)]
pub(super) struct MainBatch {
    pub path: BoardPath,
    pub batch: Batch,
    /// Its folder and variables when no other batch file is known to start it.
    pub after_autoexec: Environment,
    /// Its folder and variables from each batch file that does start it.
    pub launches: Vec<Environment>,
    /// What stands for the node in it.
    pub variable: Option<String>,
}

impl MainBatch {
    pub(super) fn read(
        board: &Board,
        folder: &BoardPath,
        after_autoexec: &Environment,
        launches: &[(BoardPath, Environment)],
    ) -> Self {
        let path = board.path_for(folder, "SF.BAT");
        let batch = board.bytes(&path).map(|bytes| Batch::parse(bytes)).unwrap_or_default();
        let launches =
            launches.iter().filter(|(started, _)| *started == path).map(|(_, at)| at.clone()).collect();
        let after_autoexec = after_autoexec.clone().in_folder(&dos_folder(board, folder));
        let mut main = Self { path, batch, after_autoexec, launches, variable: None };
        for word in main.batch.node_words() {
            main.variable = Some(word);
            let starts = main.launches.first().cloned().unwrap_or_else(|| main.environment_for(1));
            if main.number_from(board, &starts).is_some() {
                return main;
            }
        }
        Self { variable: None, ..main }
    }

    /// What the file runs before SPITFIRE when it is started for a node.
    pub(super) fn start_up(&self, board: &Board, number: u8) -> Trace {
        let launched =
            self.launches.iter().filter(|_| self.variable.is_some()).map(|at| self.trace(board, at));
        let mut own = launched.filter(|trace| self.number_in(trace) == Some(number));
        own.next().unwrap_or_else(|| self.trace(board, &self.environment_for(number)))
    }

    /// How the file would be started for a node that no batch file is known to start.
    fn environment_for(&self, number: u8) -> Environment {
        let (at, number) =
            (self.launches.first().unwrap_or(&self.after_autoexec).clone(), number.to_string());
        match self.variable.as_deref().map(|variable| variable.trim_matches('%')) {
            None => self.after_autoexec.clone(),
            Some("1") => at.with_arguments("SF", &[number]),
            Some(name) => at.with_variable(name, &number).with_arguments("SF", &[number]),
        }
    }

    pub(super) fn number_given_to_trivia(&self) -> Option<u8> {
        self.batch.texts().find_map(|line| match Command::of_line(line) {
            Command::Run { program, arguments, .. } if program_name(&program) == "TRIVIA" => {
                arguments.first()?.parse().ok().filter(|node| CodedRules::Trivia.has_node(*node))
            }
            _ => None,
        })
    }

    fn trace(&self, board: &Board, at: &Environment) -> Trace {
        self.batch.trace(at.clone(), &|at, name| find_batch(board, at, name))
    }

    pub(super) fn number_from(&self, board: &Board, at: &Environment) -> Option<u8> {
        self.variable.as_ref().and_then(|_| self.number_in(&self.trace(board, at)))
    }

    pub(super) fn number_in(&self, start_up: &Trace) -> Option<u8> {
        let value = at_spitfire(start_up).expand(self.variable.as_ref()?);
        value.trim().parse().ok().filter(|number| is_node_number(*number))
    }
}

pub(super) fn at_spitfire(start_up: &Trace) -> &Environment {
    start_up.board_starts.first().map_or(&start_up.environment, |step| &step.environment)
}

pub(super) fn spitfire_folder(start_up: &Trace) -> Option<DosPath> {
    Some(at_spitfire(start_up).folder()?.in_capitals())
}

pub(super) fn dos_folder(board: &Board, folder: &BoardPath) -> DosPath {
    board.dos_path(folder).unwrap_or_else(|| DosPath::root('C'))
}

/// Each start of an SF.BAT by another batch file, such as AUTOEXEC.BAT or NODE2.BAT.
pub(super) fn launches(board: &Board, after_autoexec: &Environment) -> Vec<(BoardPath, Environment)> {
    let mut launches = Vec::new();
    for path in board.files_of(FileKind::Batch) {
        let Some(bytes) = board.bytes(path).filter(|bytes| mentions_sf(bytes)) else { continue };
        let at = after_autoexec.clone().in_folder(&dos_folder(board, &path.parent()));
        let trace = Batch::parse(bytes).trace(at, &|_, _| None);
        for step in trace.steps.into_iter().chain(trace.board_starts) {
            let Command::Run { program, arguments, .. } = &step.command else { continue };
            if program_name(program) == "SF" && !arguments.iter().any(|argument| argument.contains('%')) {
                let started = find_program(board, &step.environment, program)
                    .and_then(|file| existing_path(board, &file));
                launches
                    .extend(started.map(|file| (file, step.environment.with_arguments(program, arguments))));
            }
        }
    }
    launches
}

fn mentions_sf(bytes: &[u8]) -> bool {
    bytes.split(|byte| !byte.is_ascii_alphanumeric()).any(|word| word.eq_ignore_ascii_case(b"SF"))
}
