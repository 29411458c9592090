//! One node of a SPITFIRE board: its folders, its menu, its SF.BAT, and what each door runs there.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Trace};
use doorwright_formats::spitfire::menu::{Letter, LevelRule, Menu, SecurityLevel};
use doorwright_formats::spitfire::wiring::{LetterMap, Wiring};

use crate::board::{Board, BoardPath, Refusal};
use crate::software::{Node, find_batch};

/// The rule that closes a door. SPITFIRE has no rule that keeps out everyone.
pub const CLOSED: LevelRule = LevelRule::AtLeast(SecurityLevel::MAX);

/// The batch files with which SPITFIRE runs doors from its other menus.
pub const MENU_BATCHES: [&str; 3] = ["SFMAIN.BAT", "SFMESS.BAT", "SFFILE.BAT"];

/// One node's door files as they stand, unsaved edits included. Nodes may share any of their files.
pub struct SpitfireNode {
    /// Its environment is the one in which SPITFIRE exits.
    pub node: Node,
    /// The home folder, where SPITFIRE runs and writes its drop files.
    pub folder: BoardPath,
    /// What DOS calls the folder; the root of C: if no drive holds it.
    pub dos_folder: DosPath,

    pub menu_path: BoardPath,
    pub batch_path: BoardPath,
    /// Empty if the file is missing or refused.
    pub menu: Menu,
    /// Empty if the file is missing or refused.
    pub batch: Batch,
    /// Which block each door runs, or why SF.BAT cannot be followed.
    pub wiring: Result<Wiring, Refusal>,
    /// What SF.BAT runs on this node before it starts SPITFIRE.
    pub start_up: Trace,
}

impl SpitfireNode {
    pub fn titles(&self) -> Vec<&str> {
        self.menu.doors().iter().map(|door| door.title.as_str()).collect()
    }

    /// SFMAIN.BAT, SFMESS.BAT and SFFILE.BAT, where the node has them, each with what it runs.
    /// A step without a file is a line of that batch file.
    pub fn trace_menu_batches(&self, board: &Board) -> Vec<(BoardPath, Trace)> {
        let trace = |name: &str| {
            let path = board.find(&self.folder, name)?;
            let environment = self.node.environment.clone().with_arguments(name, &[]);
            let batch = Batch::parse(board.bytes(&path)?);
            Some((path, batch.trace(environment, &|at, name| find_batch(board, at, name))))
        };
        MENU_BATCHES.into_iter().filter_map(trace).collect()
    }

    /// What runs when SPITFIRE exits with `errorlevel`, followed through the batch files that it starts.
    pub fn trace(&self, board: &Board, errorlevel: u8) -> Trace {
        self.batch.trace_errorlevel(errorlevel, self.node.environment.clone(), &|at, name| {
            find_batch(board, at, name)
        })
    }

    /// The same for a door that has a block.
    pub fn trace_door(&self, board: &Board, letter: Letter) -> Option<Trace> {
        let wiring = self.wiring.as_ref().ok()?;
        let mut trace = self.trace(board, wiring.block(letter).and(wiring.errorlevel(letter))?);
        trace.returns |= wiring.is_restarted_from_outside();
        Some(trace)
    }
}

/// The errorlevels that the sysop has confirmed for an SF.BAT.
pub(super) fn confirmed_letters(board: &Board, batch_path: &BoardPath) -> LetterMap {
    let letters =
        board.settings().folder(&batch_path.parent()).into_iter().flat_map(|settings| &settings.letters);
    letters.filter_map(|(letter, level)| Some((Letter::from_char(*letter)?, *level))).collect()
}
