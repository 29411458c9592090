//! The command that loads the sysop's own FOSSIL driver, if one is named.

use std::path::Path;

use super::scratch::ScratchDrives;
use super::{DosError, DosboxSettings};
use crate::board::{Board, disk};

/// The driver, when the setting is a file of this computer and not a DOS command.
pub(super) fn host_file(setup: &DosboxSettings) -> Option<&Path> {
    Some(Path::new(setup.fossil.trim())).filter(|file| file.is_absolute() && file.is_file())
}

pub(super) fn for_copy(scratch: &ScratchDrives, setup: &DosboxSettings) -> Result<Option<String>, DosError> {
    match (host_file(setup), setup.fossil.trim()) {
        (Some(file), _) => load(scratch, file, "").map(Some),
        (None, "") => Ok(None),
        // CALL starts a program just as well, and comes back from a batch file.
        (None, command) => Ok(Some(format!("CALL {command}"))),
    }
}

/// A live door cannot reach the board's folders, so even a driver that is there is copied.
pub(super) fn for_live_door(
    board: &Board,
    scratch: &ScratchDrives,
    setup: &DosboxSettings,
) -> Result<Option<String>, DosError> {
    let named = setup.fossil.trim();
    let (first, arguments) = named.split_once(' ').unwrap_or((named, ""));
    let on_board = ["", ".COM", ".EXE"].iter().find_map(|ending| {
        disk::find_on_disk(board, &format!("{first}{ending}").parse().ok()?).filter(|file| file.is_file())
    });
    match on_board {
        _ if named.is_empty() => Ok(None),
        Some(file) if host_file(setup).is_none() => load(scratch, &file, arguments).map(Some),
        _ => load(scratch, Path::new(named), "").map(Some),
    }
}

/// DOS gets a copy of the driver, under a name that it can open.
fn load(scratch: &ScratchDrives, file: &Path, arguments: &str) -> Result<String, DosError> {
    let reading = DosError::during(format!("Reading the FOSSIL driver {}", file.display()));
    let driver = std::fs::read(file).map_err(reading)?;
    let name = if driver.starts_with(b"MZ") { "FOSSIL.EXE" } else { "FOSSIL.COM" };
    scratch.write_tool(name, &driver)?;
    Ok(format!("{}:\\{name} {arguments}", scratch.free_drives()[0]))
}
