//! What a door's letter runs: its block of SF.BAT, followed through the batch files that it calls.

use std::collections::BTreeSet;

use doorwright_formats::dos::batch::{Command, Environment, Step};
use doorwright_formats::spitfire::menu::{Letter, Menu};
use doorwright_formats::trivia::config;
use doorwright_formats::{DosPath, guppy};

use crate::board::{Board, BoardPath, Program, Refusal};
use crate::preview::PreviewTarget;
use crate::simulation::Unavailable;
use crate::software::spitfire::{SpitfireNode, existing_path, find_program};

pub struct DoorBlock {
    pub title: String,
    /// SPITFIRE's folder, where the block starts.
    pub home: DosPath,
    /// The block's own lines, as the sysop knows them.
    pub commands: Vec<String>,
    /// The block as a batch file of its own.
    pub script: Vec<String>,
    /// What AUTOEXEC.BAT and the top of SF.BAT have set by then.
    pub environment: Environment,
    pub steps: Vec<Step>,
    /// Whether some way through them leads back to SPITFIRE.
    pub returns: bool,
    /// Whether the block was found by a letter map that the sysop has not confirmed.
    pub is_guessed: bool,
}

/// The door menu of a SPITFIRE home, with its unsaved edits.
pub fn read_menu(board: &Board, home: &BoardPath) -> Result<Menu, Unavailable> {
    Ok(Menu::parse(board.read(&board.path_for(home, "SFDOOR.MNU"))?))
}

impl DoorBlock {
    pub fn read(board: &Board, home: &BoardPath, letter: Letter) -> Result<Self, Unavailable> {
        Self::on_node(board, &SpitfireNode::read(board, home), letter)
    }

    pub fn on_node(board: &Board, home: &SpitfireNode, letter: Letter) -> Result<Self, Unavailable> {
        board.read(&home.menu_path)?;
        let title = home.menu.existing(letter).map_err(Refusal::from)?.title.clone();
        let wiring = home.wiring.as_ref().map_err(Refusal::clone)?;
        let (Some(script), Some(trace)) = (wiring.script(letter), home.trace_door(board, letter)) else {
            return Err(Unavailable(format!(
                "{} has no commands for door {letter}, {title}.",
                home.batch_path
            )));
        };
        Ok(Self {
            title,
            home: board.dos_path(&home.folder).ok_or_else(|| {
                Refusal::at(
                    &home.folder,
                    "This folder is on none of the DOS drives. Map its drive in Settings.",
                )
            })?,
            commands: wiring.block(letter).map(|block| block.commands).unwrap_or_default(),
            script,
            environment: home.environment.clone(),
            steps: trace.steps,
            returns: trace.returns,
            is_guessed: wiring.proposal().is_some(),
        })
    }

    /// The programs that the block starts but that were not found on the board.
    pub fn missing_programs(&self, board: &Board) -> BTreeSet<String> {
        let missing = self.steps.iter().filter_map(|step| {
            let Command::Run { program, .. } = &step.command else { return None };
            find_program(board, &step.environment, program).is_none().then(|| program.to_ascii_uppercase())
        });
        missing.collect()
    }

    /// The simulation of the first program in the block that has one.
    pub fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        self.steps.iter().filter(|step| !step.starts_batch).find_map(|step| preview_target_of(board, step))
    }
}

fn preview_target_of(board: &Board, step: &Step) -> Option<PreviewTarget> {
    let Command::Run { program, arguments, .. } = &step.command else { return None };
    let program = step.environment.resolve(program)?;
    let name = program.names().last()?.to_ascii_uppercase();
    let here = existing_path(board, &program.parent());
    let first_argument = arguments.iter().find(|argument| !argument.starts_with('/'));
    let first_path = first_argument.and_then(|argument| step.environment.resolve(argument));
    let named = first_path.as_ref().and_then(|path| existing_path(board, path));
    match name.split('.').next()? {
        "TRIVIA" => {
            let node = arguments.first().and_then(|node| node.parse().ok());
            let folder =
                here.filter(|here| board.installs(Program::Trivia).iter().any(|one| one.folder == *here))?;
            Some(PreviewTarget::trivia(folder, node.filter(|node| config::NODES.contains(node))))
        }
        "SUPERG" => {
            let config = named.or_else(|| board.find(&here?, &guppy::file_name(None)))?;
            let test = arguments.iter().any(|argument| argument.eq_ignore_ascii_case("/TEST"));
            Some(PreviewTarget::Guppy { config, test })
        }
        "NIBBLES" => Some(PreviewTarget::Nibbles {
            levels: here.and_then(|here| board.find(&here, "LEVELS.ASM")),
            level: None,
        }),
        "POPHINT" => {
            let compiled = first_path?;
            let source = format!("{}.TXT", compiled.names().last()?.split('.').next()?);
            let source = board.find(&existing_path(board, &compiled.parent())?, &source)?;
            Some(PreviewTarget::Hints { source, selection: None, options: Default::default() })
        }
        _ => None,
    }
}
