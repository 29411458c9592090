//! What a node runs when a caller opens a door.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Step, Trace};

use super::{Door, DoorId, Node, Place, existing_path, find_batch, find_program, folders, main_program};
use crate::board::{Board, BoardPath, Refusal};

#[derive(Debug, Clone, Default)]
pub struct Start {
    pub title: String,
    /// The node as this door meets it. A package may give a door its own drop file and folder to begin in.
    pub node: Node,
    pub runner: Runner,
    /// The commands as a batch file of their own, with the package's placeholders filled in.
    pub script: Vec<String>,
    /// What they run, followed through the batch files that they start. `returns` says whether the caller gets back.
    pub trace: Trace,
    /// `None` if Doorwright made the commands up.
    pub written_at: Option<Place>,
    /// Whether that file is a batch file, whose lines the trace's own steps count.
    pub is_in_batch_file: bool,
    /// What the node has run before, such as drivers.
    pub earlier: Vec<Step>,
    /// What gives the door a FOSSIL and SHARE without any command, such as "Synchronet".
    pub drivers_from: Option<&'static str>,
    /// What was guessed.
    pub notes: Vec<String>,
}

/// What runs a door's program.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Runner {
    /// The board's own DOS.
    #[default]
    Dos,
    /// `door launch`, in Doorwright's DOS.
    Launcher,
    /// Not DOS, so it is neither followed nor tested. The text says what it is: "a script".
    Other(&'static str),
}

/// When commands run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Occasion {
    Door,
    /// A caller chose them from another menu. They run in a shell of their own.
    OtherMenu,
    Event,
    StartUp,
}

impl Occasion {
    pub fn is_for_a_caller(self) -> bool {
        matches!(self, Self::Door | Self::OtherMenu)
    }
}

impl Start {
    /// DOS runs `script` in the node's environment, and the board goes on when it ends.
    pub fn of_script(board: &Board, title: &str, node: Node, script: Vec<String>) -> Self {
        let mut trace =
            Batch::of_lines(&script).trace(node.environment.clone(), &|at, name| find_batch(board, at, name));
        trace.returns = true;
        Self { script, ..Self::of_trace(title, node, trace) }
    }

    /// Commands that are examined, and never run.
    pub fn of_trace(title: &str, node: Node, trace: Trace) -> Self {
        Self { title: title.to_owned(), node, trace, ..Self::default() }
    }

    /// The same commands, as the lines of a batch file from `line` on.
    pub fn written_in(self, file: &BoardPath, line: usize) -> Self {
        Self { written_at: Some(Place { file: file.clone(), line }), is_in_batch_file: true, ..self }
    }

    /// The folder in which the commands begin.
    pub fn folder(&self) -> DosPath {
        self.node.environment.folder().unwrap_or_else(|| DosPath::root('C'))
    }

    /// The batch file that a step is a line of. A command in the package's own list is in none.
    pub fn batch_file_of(&self, board: &Board, step: &Step) -> Option<BoardPath> {
        match &step.file {
            Some(file) => existing_path(board, file),
            None => {
                self.written_at.as_ref().filter(|_| self.is_in_batch_file).map(|place| place.file.clone())
            }
        }
    }

    /// Where the sysop would correct a step.
    pub fn place_of(&self, board: &Board, step: &Step) -> Option<Place> {
        let in_batch_file = self.batch_file_of(board, step).map(|file| Place { file, line: step.line });
        in_batch_file.or_else(|| self.written_at.clone().filter(|_| step.file.is_none()))
    }

    /// The name of its main program, or what it is if DOS does not run it.
    pub fn what_it_runs(&self) -> Option<String> {
        match self.runner {
            Runner::Other(what) => Some(what.to_owned()),
            Runner::Dos | Runner::Launcher => main_program(&self.trace.steps),
        }
    }

    /// Each program that is run, and its file if the board has it.
    pub fn programs<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = Option<BoardPath>> + 'a {
        self.trace.steps.iter().filter_map(|step| {
            let Command::Run { program, .. } = &step.command else { return None };
            Some(find_program(board, &step.environment, program).and_then(|path| existing_path(board, &path)))
        })
    }
}

impl Board {
    pub fn start(&self, door: &Door, node: &Node) -> Result<Start, Refusal> {
        match &door.id {
            DoorId::Folder(folder) => folders::start(self, folder, node.number),
            DoorId::Listed(_) => self.software().start(self, door, node),
        }
    }

    /// The same, by the door's id and the node's number.
    pub fn start_on(&self, door: &DoorId, node: u8) -> Result<Start, Refusal> {
        if let DoorId::Folder(folder) = door {
            return folders::start(self, folder, node);
        }
        let node = self.node(node)?;
        self.start(&self.door(door, &node)?, &node)
    }
}
