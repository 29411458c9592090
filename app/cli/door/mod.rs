//! `door`: commands for any door, whatever its kind.

mod bulletin;
mod config;
mod install;
mod launch;
mod nightly;
mod one_caller;
mod test;

use clap::Subcommand;

use super::session::resolve;
use super::{Outcome, Output};
use crate::board::{Board, Refusal};
use crate::software::DoorId;

#[derive(Subcommand)]
pub(super) enum DoorCommand {
    /// List a door's score files, show one, or have it copied to a bulletin after each call
    Bulletin(bulletin::Bulletin),
    /// Show or change the settings in a door's config
    Config(config::Config),
    /// Install a door from its archive, and put it on the menu
    Install(Box<install::Install>),
    /// Play a DOS door for a live caller, under DOSBox. This is the command for a board's menu
    Launch(launch::Launch),
    /// Test a door's maintenance and put it in a nightly event, or take it out again
    Maintenance(nightly::Maintenance),
    /// List the board's timed events, and what each runs
    Events(nightly::Events),
    /// Run a launched door's maintenance now, under DOSBox. This is the command for a board's event
    Nightly(nightly::Nightly),
    /// Let only one caller at a time into a door
    OneCaller(one_caller::OneCaller),
    /// Call each door on a copy of the board under DOSBox, and say why one fails
    Test(test::Test),
}

impl DoorCommand {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::Config(config) => config.run(out),
            Self::Install(install) => install.run(out),
            Self::Launch(launch) => launch.run(),
            Self::Bulletin(bulletin) => bulletin.run(out),
            Self::Maintenance(maintenance) => maintenance.run(out),
            Self::Events(events) => events.run(out),
            Self::Nightly(nightly) => nightly.run(),
            Self::OneCaller(switch) => switch.run(out),
            Self::Test(test) => test.run(out),
        }
    }
}

/// The door that a command's argument names: as the board's list knows it, or a folder of the board.
pub(super) fn door_name(board: &Board, text: &str) -> Result<DoorId, Refusal> {
    if let Ok(door) = board.software().door_id(board, text) {
        return Ok(door);
    }
    let folder = resolve(board, text).filter(|folder| board.entries(folder).is_some());
    let mut so_called = board.folders().filter(|folder| folder.name().eq_ignore_ascii_case(text));
    let only_one = so_called.next().filter(|_| so_called.next().is_none());
    folder.or(only_one.cloned()).map(DoorId::Folder).ok_or_else(|| {
        Refusal::new(match board.software().about().has_list {
            true => format!("{text} is neither a door's letter nor a folder of this board."),
            false => format!(
                "{text} is not a folder of this board. Doorwright cannot read this board's list of doors, so name a door by its folder."
            ),
        })
    })
}
