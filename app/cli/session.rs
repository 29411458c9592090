//! What commands share: opening a board, picking an install, and saving or only showing a change.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Outcome, Output};
use crate::board::diff::FileDiff;
use crate::board::disk::OpenedBoard;
use crate::board::{Board, BoardPath, BoardState, Change, Install, Located, Program, Refusal};
use crate::software::{DoorId, Node};

/// `BOARD [--in DIR]`.
#[derive(Args)]
pub(super) struct Target {
    /// The board's folder
    pub board: PathBuf,
    /// The folder to work on, if the board has the program in several: its path in the board, or its DOS path
    #[arg(long = "in", value_name = "DIR")]
    pub within: Option<String>,
}

/// `[--dry-run] [--board-stopped]`.
#[derive(Args)]
pub(super) struct Saving {
    /// Print what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Confirm that the board is not running, so that the lines of its batch files may move
    #[arg(long)]
    board_stopped: bool,
}

pub(super) fn open(folder: &Path) -> Result<OpenedBoard, Refusal> {
    let mut opened = OpenedBoard::open(folder)?;
    opened.load_software_files();
    opened.notes.iter().for_each(|note| eprintln!("{note}"));
    Ok(opened)
}

impl Target {
    /// Opens the board and picks the install of `program` that the call means.
    pub fn open(&self, program: Program) -> Result<(OpenedBoard, Install), Refusal> {
        let opened = open(&self.board)?;
        let install = self.install(&opened.board, program)?;
        Ok((opened, install))
    }

    /// The node that the call means: that of `--node`, or else the first in the folder of `--in` or
    /// in the board's only home folder.
    pub fn node(&self, board: &Board, number: Option<u8>) -> Result<Node, Refusal> {
        if let (Some(number), None) = (number, &self.within) {
            return board.node(number);
        }
        let homes = board.homes().into_iter().map(|node| (node.home.clone(), node));
        let first = self.pick(board, board.software().about().name, homes.collect())?;
        let numbered = number.and_then(|number| board.node(number).ok());
        Ok(numbered.filter(|node| node.home == first.home).unwrap_or(first))
    }

    /// A command about one of a node's doors, for the sysop to type next.
    pub fn command_for(&self, board: &Board, command: &str, door: &DoorId, node: &Node) -> String {
        let (folder, door) = (quoted(&self.board.to_string_lossy()), quoted(&door.to_string()));
        let node = if board.homes().len() > 1 { format!(" --node {}", node.number) } else { String::new() };
        format!("doorwright {command} {folder} {door}{node}")
    }

    /// As [`node`](Self::node). With `--all-nodes`, doors are named as the first node names them.
    pub fn first_node(&self, board: &Board, number: Option<u8>, all_nodes: bool) -> Result<Node, Refusal> {
        let is_open = all_nodes && number.is_none() && self.within.is_none();
        board.nodes().first().filter(|_| is_open).cloned().map_or_else(|| self.node(board, number), Ok)
    }

    pub fn lacks(&self, program: &str) -> Refusal {
        Refusal::at(self.board.display(), format!("No folder of this board holds {program}."))
    }

    pub fn install(&self, board: &Board, program: Program) -> Result<Install, Refusal> {
        let installs = board.installs(program).into_iter().map(|install| (install.folder.clone(), install));
        self.pick(board, program.name(), installs.collect())
    }

    fn pick<T>(&self, board: &Board, name: &str, mut installs: Vec<(BoardPath, T)>) -> Result<T, Refusal> {
        let choices: Vec<_> = installs.iter().map(|(folder, _)| format!("--in {folder}")).collect();
        let choices = choices.join(", ");
        if installs.is_empty() {
            return Err(self.lacks(name));
        }
        if let Some(within) = &self.within {
            let folder = resolve(board, within);
            installs.retain(|(own, _)| Some(own) == folder.as_ref());
            return installs
                .pop()
                .map(|(_, install)| install)
                .ok_or_else(|| Refusal::new(format!("{name} is not in {within}. Pick one: {choices}.")));
        }
        match <[_; 1]>::try_from(installs) {
            Ok([(_, only)]) => Ok(only),
            Err(_) => Err(Refusal::new(format!("{name} is in several folders. Pick one: {choices}."))),
        }
    }
}

/// An argument as the shells of Linux and Windows both read it.
pub(super) fn quoted(argument: &str) -> String {
    let is_plain = argument.chars().all(|c| c.is_alphanumeric() || "./:_-".contains(c));
    if is_plain { argument.to_owned() } else { format!("\"{argument}\"") }
}

/// The folder that `text` names: from the board's folder in any case, as a DOS path, or as a host path.
pub(super) fn resolve(board: &Board, text: &str) -> Option<BoardPath> {
    let mut names = text.split(['/', '\\']).filter(|name| !["", "."].contains(name));
    let from_board = names.try_fold(BoardPath::root(), |folder, name| {
        Some(folder.join(name)).filter(|exact| board.exists(exact)).or_else(|| board.find(&folder, name))
    });
    let dos = || match board.locate(&text.parse().ok()?) {
        Located::Found(folder) => Some(folder),
        _ => None,
    };
    let host = || Some(BoardPath::from_host(board.root(), &dunce::canonicalize(text).ok()?));
    from_board.or_else(dos).or_else(host)
}

/// The config of `--node N`; without it, the single-node config or else the lowest node's.
pub(super) fn node_config(install: &Install, node: Option<u8>) -> Result<&(Option<u8>, BoardPath), Refusal> {
    let config = install.configs.iter().find(|(number, _)| node.is_none() || *number == node);
    config.ok_or_else(|| {
        let which = node.map_or_else(String::new, |node| format!(" for node {node}"));
        Refusal::at(&install.folder, format!("The folder has no config{which}."))
    })
}

/// Adds the flag that lets a refused save go ahead.
pub(super) fn with_advice_to_stop(refusal: Refusal) -> Refusal {
    match refusal.needs_stopped_board() {
        true => Refusal::new(format!("{refusal} Stop the board, then pass --board-stopped.")),
        false => refusal,
    }
}

impl Saving {
    pub fn state(&self) -> BoardState {
        if self.board_stopped { BoardState::Stopped } else { BoardState::Running }
    }

    /// Saves the batch files in their plain form, or prints how they would change.
    pub fn tidy(&self, opened: &mut OpenedBoard, out: &Output) -> Outcome {
        if !self.board_stopped && !self.dry_run {
            let reason =
                "Tidying moves lines at which DOS may be waiting. Stop the board, then pass --board-stopped.";
            return Err(Refusal::new(reason).into());
        }
        Self { board_stopped: true, ..*self }.commit(opened, &opened.board.tidy(), out)
    }

    /// Saves `change`, or prints its diff. With `--json` the diff goes to standard error.
    pub fn commit(&self, opened: &mut OpenedBoard, change: &Change, out: &Output) -> Outcome {
        opened.apply(change)?;
        let (live, mut said) = (opened.board.live_warnings(), HashSet::new());
        for warning in change.warnings().iter().chain(&live).filter(|warning| said.insert(*warning)) {
            eprintln!("Warning: {warning}");
        }
        // Only the save decides, since the disk may have changed.
        let files = opened.board.versions_to_write(self.state()).unwrap_or_else(|refusal| {
            if self.dry_run {
                eprintln!("Warning: {}", with_advice_to_stop(refusal));
            }
            opened.board.unsaved_versions()
        });
        if files.is_empty() {
            eprintln!("Nothing to change.");
        } else if self.dry_run {
            eprintln!("Dry run, nothing written: {}.", change.outcome());
            let diff: String =
                FileDiff::of_all(&files, opened.board.settings()).iter().map(FileDiff::to_string).collect();
            match out.json {
                true => eprint!("{diff}"),
                false => out.bytes(diff.as_bytes())?,
            }
        } else {
            opened.record(&opened.board.software().with_each_save(&opened.board));
            opened.state = self.state();
            let saved = opened.save().map_err(with_advice_to_stop)?;
            saved.notes.iter().for_each(|note| eprintln!("{note}"));
            eprintln!("{}.", saved.replayed.clone().unwrap_or_else(|| change.outcome()));
        }
        Ok(())
    }
}
