//! Changing what Doorwright remembers about a board.

use crate::board::settings::Shell;
use crate::board::{Board, Change, Refusal};

/// Says which host folder a drive is. A blank `folder` forgets it, and C: is then worked out again.
pub fn map_drive(board: &Board, letter: char, folder: &str) -> Result<Change, Refusal> {
    match folder.trim() {
        "" => board.change_settings(format!("Forgot drive {letter}:"), |settings| {
            drop(settings.drives.remove(&letter))
        }),
        folder => board.change_settings(format!("Mapped drive {letter}: to {folder}"), |settings| {
            settings.drives.insert(letter, folder.into());
        }),
    }
}

pub fn set_backup_limit(board: &Board, megabytes: &str) -> Result<Change, Refusal> {
    let megabytes =
        megabytes.trim().parse().map_err(|_| Refusal::new("Type a whole number of megabytes."))?;
    board.change_settings(format!("Limited backups to {megabytes} MB"), |settings| {
        settings.backup_megabytes = megabytes
    })
}

pub fn set_shell(board: &Board, shell: Option<Shell>) -> Result<Change, Refusal> {
    let description = match shell {
        Some(Shell::Dos) => "Noted that DOS runs this board's batch files",
        Some(Shell::Cmd) => "Noted that cmd.exe runs this board's batch files",
        None => "Forgot what runs this board's batch files",
    };
    board.change_settings(description, |settings| settings.shell = shell)
}
