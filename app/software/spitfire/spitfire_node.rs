//! One node of a SPITFIRE board: its folders, its menu, its SF.BAT, and what each door runs there.

use std::sync::Arc;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Environment, LetterMap, Trace, Wiring, program_name};
use doorwright_formats::spitfire::menu::{Access, Door, Letter, Menu, SecurityLevel};
use doorwright_formats::trivia::config;

use super::node_finder;
use crate::board::{Board, BoardPath, Refusal};
use crate::software::{Node, find_batch, main_program};

/// The rule that closes a door. SPITFIRE has no rule that keeps out everyone.
pub const CLOSED: Access = Access::AtLeast(SecurityLevel::MAX);

/// The batch files with which SPITFIRE runs doors from its other menus.
pub const MENU_BATCHES: [&str; 3] = ["SFMAIN.BAT", "SFMESS.BAT", "SFFILE.BAT"];

/// One node's door files as they stand, unsaved edits included. Nodes may share any of their files.
#[derive(Clone)]
pub struct SpitfireNode {
    /// What `--node` means: the number that the board states, or else the place of its folder.
    pub number: u8,
    /// Whether the board states that number.
    pub is_numbered: bool,
    /// What stands for the node in its SF.BAT, such as `%NODE%` or `%1`, if anything does.
    pub variable: Option<String>,
    /// The home folder, where SPITFIRE runs and writes its drop files.
    pub folder: BoardPath,
    /// What DOS calls the folder; the root of C: if no drive holds it.
    pub dos_folder: DosPath,
    /// Where the files that nodes share are; the home folder if no other is known.
    pub work_folder: BoardPath,
    /// Where the callers' screens are.
    pub display_folder: Option<BoardPath>,
    pub com_port: Option<u8>,
    pub sysop: Option<String>,
    pub sysop_level: Option<SecurityLevel>,
    pub menu_path: BoardPath,
    pub batch_path: BoardPath,
    /// Empty if the file is missing or refused.
    pub menu: Menu,
    /// Empty if the file is missing or refused.
    pub batch: Batch,
    /// Which block each door runs, or why SF.BAT cannot be followed.
    pub wiring: Result<Wiring, Refusal>,
    /// The folder, variables and arguments when SPITFIRE exits on this node.
    pub environment: Environment,
    /// What SF.BAT runs on this node before it starts SPITFIRE.
    pub start_up: Trace,
}

/// Every rule and page asks for the nodes, and finding them traces SF.BAT.
fn nodes(board: &Board) -> Arc<Vec<SpitfireNode>> {
    board.cached(node_finder::find)
}

impl SpitfireNode {
    /// Every node, in order of number.
    pub fn all(board: &Board) -> Vec<Self> {
        nodes(board).to_vec()
    }

    /// The first node of each home folder, for work that is done once for each menu.
    pub fn homes(board: &Board) -> Vec<Self> {
        let nodes = nodes(board);
        let is_first = |node: &&Self| {
            !nodes.iter().any(|other| other.folder == node.folder && other.number < node.number)
        };
        nodes.iter().filter(is_first).cloned().collect()
    }

    /// The first node of a home folder, which need not hold anything yet.
    pub fn read(board: &Board, folder: &BoardPath) -> Self {
        let first = nodes(board).iter().find(|node| node.folder == *folder).cloned();
        first.unwrap_or_else(|| node_finder::lone_node(board, folder))
    }

    /// `None` on a board of other software.
    pub fn behind(board: &Board, node: &Node) -> Option<Self> {
        nodes(board).iter().find(|own| own.number == node.number && own.folder == node.home).cloned()
    }

    pub(super) fn of(board: &Board, node: &Node) -> Self {
        Self::behind(board, node).unwrap_or_else(|| Self::read(board, &node.home))
    }

    pub fn numbered(board: &Board, number: u8) -> Result<Self, Refusal> {
        let nodes = nodes(board);
        nodes.iter().find(|node| node.number == number).cloned().ok_or_else(|| {
            let choices: Vec<_> =
                nodes.iter().map(|node| format!("{} in {}", node.number, node.folder)).collect();
            let choices = if choices.is_empty() { "none".to_owned() } else { choices.join(", ") };
            Refusal::new(format!("There is no node {number}. This board's nodes: {choices}."))
        })
    }

    /// The nodes that run this node's SF.BAT, itself included.
    pub fn sharing_batch(&self, board: &Board) -> Vec<Self> {
        let shares = |node: &&Self| node.batch_path == self.batch_path;
        let nodes: Vec<_> = nodes(board).iter().filter(shares).cloned().collect();
        if nodes.is_empty() { vec![self.clone()] } else { nodes }
    }

    pub fn titles(&self) -> Vec<&str> {
        self.menu.doors().iter().map(|door| door.title.as_str()).collect()
    }

    /// Commands for this node's SF.BAT, with `{node}` and `{drop_folder}` filled in. A file that nodes share
    /// gets its variable, as in `C:\SF%NODE%`.
    pub(super) fn fill(&self, board: &Board, commands: &[String]) -> Vec<String> {
        let node = self.variable.clone().unwrap_or_else(|| self.number.to_string());
        let stem =
            |one: &Self| Some(one.dos_folder.to_string().strip_suffix(&one.number.to_string())?.to_owned());
        let sharing = self.sharing_batch(board);
        let has_several_homes = sharing.iter().any(|other| other.folder != self.folder);
        let folder = match stem(self) {
            Some(start) if has_several_homes && sharing.iter().all(|other| stem(other) == stem(self)) => {
                start + &node
            }
            _ => self.dos_folder.to_string(),
        };
        commands.iter().map(|line| line.replace("{node}", &node).replace("{drop_folder}", &folder)).collect()
    }

    /// SFMAIN.BAT, SFMESS.BAT and SFFILE.BAT, where the node has them, each with what it runs.
    /// A step without a file is a line of that batch file.
    pub fn trace_menu_batches(&self, board: &Board) -> Vec<(BoardPath, Trace)> {
        let trace = |name: &str| {
            let path = board.find(&self.folder, name)?;
            let environment = self.environment.clone().with_arguments(name, &[]);
            let batch = Batch::parse(board.bytes(&path)?);
            Some((path, batch.trace(environment, &|at, name| find_batch(board, at, name))))
        };
        MENU_BATCHES.into_iter().filter_map(trace).collect()
    }

    /// What runs when SPITFIRE exits with `errorlevel`, followed through the batch files that it starts.
    pub fn trace(&self, board: &Board, errorlevel: u8) -> Trace {
        self.batch
            .trace_errorlevel(errorlevel, self.environment.clone(), &|at, name| find_batch(board, at, name))
    }

    /// The same for a door that has a block.
    pub fn trace_door(&self, board: &Board, letter: Letter) -> Option<Trace> {
        let wiring = self.wiring.as_ref().ok()?;
        wiring.block(letter).and(wiring.errorlevel(letter)).map(|errorlevel| self.trace(board, errorlevel))
    }

    /// The [`main_program`] of a door.
    pub fn main_program(&self, board: &Board, letter: Letter) -> Option<String> {
        main_program(&self.trace_door(board, letter)?.steps)
    }

    /// The number by which doors know the node: the one that the board states, else the one that its
    /// SF.BAT gives Big State Trivia, else the digits that end its folder's name, else 1.
    pub fn node(&self, board: &Board) -> u8 {
        if self.is_numbered {
            return self.number;
        }
        let traces = self.menu.doors().iter().filter_map(|door| self.trace_door(board, door.letter));
        let given = traces.flat_map(|trace| trace.steps).find_map(|step| match step.command {
            Command::Run { program, arguments, .. } if program_name(&program) == "TRIVIA" => {
                arguments.first()?.parse().ok().filter(|node| config::NODES.contains(node))
            }
            _ => None,
        });
        given.or_else(|| node_finder::number_in_name(&self.folder)).unwrap_or(1)
    }

    /// The rule that a closed door gets back when it opens; `None` for a door that is not closed. If a node's
    /// folder was copied while the door was closed, the rule is taken from the original folder.
    pub fn rule_when_open(&self, board: &Board, door: &Door) -> Option<Access> {
        let kept_in =
            |folder: &BoardPath| board.settings().folder(folder)?.closed_doors.get(&door.title)?.parse().ok();
        let elsewhere = || nodes(board).iter().find_map(|node| kept_in(&node.folder));
        (door.access == Some(CLOSED)).then(|| kept_in(&self.folder).or_else(elsewhere))?
    }
}

/// The errorlevels that the sysop has confirmed for an SF.BAT.
pub(super) fn confirmed_letters(board: &Board, batch_path: &BoardPath) -> LetterMap {
    let letters =
        board.settings().folder(&batch_path.parent()).into_iter().flat_map(|settings| &settings.letters);
    letters.filter_map(|(letter, level)| Some((Letter::from_char(*letter)?, *level))).collect()
}
