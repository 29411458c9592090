//! One line on which the board takes calls.

use std::sync::Arc;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Environment;
use doorwright_formats::dos::drop_file::Kind;

use super::trace_autoexec;
use crate::board::{Board, BoardPath, Refusal};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Node {
    /// What `--node` means, and what doors are told.
    pub number: u8,
    /// The software's folder that holds this node's list of doors. Nodes may share one.
    pub home: BoardPath,
    /// Where the board writes its drop files; `None` where only the sysop knows.
    pub drop_folder: Option<DosPath>,
    /// Those that the board is known to write.
    pub drop_files: Vec<Kind>,
    /// Those that another version or a converter would write. A test provides them, and warns if one is read.
    pub doubtful_drop_files: Vec<Kind>,
    pub com_port: Option<u8>,
    /// The folder and variables in which a door's commands begin.
    pub environment: Environment,
    /// What stands for the node in a batch file that nodes share, such as `%NODE%`.
    pub variable: Option<String>,
    /// The batch file in which DOS waits while the board runs.
    pub batch_file: Option<BoardPath>,
    /// Where the files that all nodes share are, if not in the home.
    pub work_folder: Option<BoardPath>,
    /// Where the callers' screens are.
    pub display_folder: Option<BoardPath>,
}

impl Node {
    /// A node of which nothing more is known. It has the variables that AUTOEXEC.BAT sets.
    pub fn new(board: &Board, number: u8, home: BoardPath) -> Self {
        Self { number, home, environment: trace_autoexec(board).environment, ..Self::default() }
    }

    pub fn in_folder(self, folder: &DosPath) -> Self {
        Self { environment: self.environment.in_folder(folder), ..self }
    }

    /// Whether the board is known to write a drop file of this name.
    pub fn writes(&self, name: &str) -> bool {
        Kind::of_file_name(name).is_some_and(|kind| self.drop_files.contains(&kind))
    }

    /// Whether the board may not give a door this drop file. A package with no doubtful ones writes what it is told to.
    pub fn may_lack(&self, name: &str) -> bool {
        !self.writes(name) && !self.doubtful_drop_files.is_empty()
    }

    /// Whether another node runs the same batch file.
    pub fn shares_batch_file(&self, board: &Board) -> bool {
        let shares = |other: &Self| other.number != self.number && other.batch_file == self.batch_file;
        board.nodes().iter().any(shares)
    }
}

impl Board {
    /// At least one, in order of number.
    pub fn nodes(&self) -> Arc<Vec<Node>> {
        self.cached(|board| board.software().nodes(board))
    }

    pub fn node(&self, number: u8) -> Result<Node, Refusal> {
        self.software().node(self, number)
    }

    /// The first node of each home, for work that is done once for each list of doors.
    pub fn homes(&self) -> Vec<Node> {
        let mut homes = Vec::<Node>::new();
        for node in self.nodes().iter() {
            if homes.iter().all(|first| first.home != node.home) {
                homes.push(node.clone());
            }
        }
        homes
    }
}
