//! `door`: commands for any door, whatever its kind.

mod bulletin;
mod config;
mod exec;
mod install;
mod launch;
mod nightly;
mod one_caller;
mod test;
mod uninstall;
mod update;

use clap::{Args, Subcommand};

use super::session::{Target, open, resolve};
use super::{Outcome, Output};
use crate::board::disk::OpenedBoard;
use crate::board::{Board, Refusal};
use crate::doors::upkeep::{InstalledDoor, node_listing};
use crate::software::{DoorId, Node};

#[derive(Subcommand)]
pub(super) enum DoorCommand {
    /// List a door's score files, show one, or have it copied to a bulletin after each call
    Bulletin(bulletin::Bulletin),
    /// Show or change the settings in a door's config
    Config(config::Config),
    /// Run one of a door's commands, such as its reset, on a copy, and save the files that it changed
    Exec(exec::Exec),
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
    /// Take a door off the menu with its upkeep, and move its folder to the backups
    Uninstall(uninstall::Uninstall),
    /// Bring a door to a newer version, keeping its settings and its players' data
    Update(update::Update),
}

impl DoorCommand {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::Config(config) => config.run(out),
            Self::Exec(exec) => exec.run(out),
            Self::Install(install) => install.run(out),
            Self::Launch(launch) => launch.run(),
            Self::Bulletin(bulletin) => bulletin.run(out),
            Self::Maintenance(maintenance) => maintenance.run(out),
            Self::Events(events) => events.run(out),
            Self::Nightly(nightly) => nightly.run(),
            Self::OneCaller(switch) => switch.run(out),
            Self::Test(test) => test.run(out),
            Self::Uninstall(uninstall) => uninstall.run(out),
            Self::Update(update) => update.run(out),
        }
    }
}

/// `BOARD DOOR [--node N]`.
#[derive(Args)]
struct OneDoor {
    #[command(flatten)]
    target: Target,
    /// The door, as `menu list` names it, or its folder
    door: String,
    /// The node whose door is meant, if the nodes' menus differ
    #[arg(long, value_name = "N")]
    node: Option<u8>,
}

impl OneDoor {
    fn names_node(&self) -> bool {
        self.node.is_some() || self.target.within.is_some()
    }

    fn open(&self) -> Result<(OpenedBoard, DoorId, Node), Refusal> {
        let opened = open(&self.target.board)?;
        let id = door_name(&opened.board, &self.door)?;
        let node = match self.names_node() {
            true => self.target.node(&opened.board, self.node)?,
            false => node_listing(&opened.board, &id)?,
        };
        Ok((opened, id, node))
    }

    fn open_installed(&self) -> Result<(OpenedBoard, InstalledDoor), Refusal> {
        let (opened, id, node) = self.open()?;
        let door = InstalledDoor::of(&opened.board, &id, &node)?;
        Ok((opened, door))
    }
}

/// The door that a command's argument names: as the board's list knows it, a folder of the board, or by its title.
pub(super) fn door_name(board: &Board, text: &str) -> Result<DoorId, Refusal> {
    if let Ok(door) = board.software().door_id(board, text) {
        return Ok(door);
    }
    let folder = resolve(board, text).filter(|folder| board.entries(folder).is_some());
    let mut so_called = board.folders().filter(|folder| folder.name().eq_ignore_ascii_case(text));
    let only_one = so_called.next().filter(|_| so_called.next().is_none());
    let titled = || {
        let mut doors =
            board.every_door().into_iter().filter(|(door, _)| door.title.eq_ignore_ascii_case(text));
        let (door, _) = doors.next().filter(|_| doors.next().is_none())?;
        // Another node may list another door under this id.
        node_listing(board, &door.id).is_ok().then_some(door.id)
    };
    folder.or(only_one.cloned()).map(DoorId::Folder).or_else(titled).ok_or_else(|| {
        Refusal::new(match board.software().about().has_list {
            true => format!("{text} names no single door, and no folder of this board. `doorwright menu list` lists the doors."),
            false => format!(
                "{text} is not a folder of this board. Doorwright cannot read this board's list of doors, so name a door by its folder."
            ),
        })
    })
}
