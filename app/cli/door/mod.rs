//! `door`: commands for any door, whatever its kind.

mod config;
mod install;
mod test;

use clap::Subcommand;

use super::session::resolve;
use super::{Outcome, Output};
use crate::board::{Board, Program, Refusal};
use crate::doors::name::DoorName;

#[derive(Subcommand)]
pub(super) enum Door {
    /// Show or change the settings in a door's config
    Config(config::Config),
    /// Install a door from its archive, and put it on the menu
    Install(Box<install::Install>),
    /// Call each door on a copy of the board under DOSBox, and say why one fails
    Test(test::Test),
}

impl Door {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::Config(config) => config.run(out),
            Self::Install(install) => install.run(out),
            Self::Test(test) => test.run(out),
        }
    }
}

/// The door that a command's argument names: a letter of SPITFIRE's menu, or a folder of the board.
fn door_name(board: &Board, text: &str) -> Result<DoorName, Refusal> {
    let has_menu = !board.installs(Program::Spitfire).is_empty();
    if let Some(letter) = text.parse().ok().filter(|_| has_menu) {
        return Ok(DoorName::Letter(letter));
    }
    let folder = resolve(board, text).filter(|folder| board.entries(folder).is_some());
    let mut so_called = board.folders().filter(|folder| folder.name().eq_ignore_ascii_case(text));
    let only_one = so_called.next().filter(|_| so_called.next().is_none());
    folder.or(only_one.cloned()).map(DoorName::Folder).ok_or_else(|| {
        Refusal::new(match has_menu {
            true => format!("{text} is neither a door's letter nor a folder of this board."),
            false => format!(
                "{text} is not a folder of this board. Without SPITFIRE's menu, name a door by its folder."
            ),
        })
    })
}
