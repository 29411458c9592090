//! Events that run a launched door's maintenance, through `door nightly`.

use super::launcher::OwnCommand;
use super::{ListRow, called};
use crate::board::{Board, BoardPath, Change, LaunchedDoor, Refusal};
use crate::software::{NightlyJob, Runner, Start};

const COMMAND: &str = " door nightly ";

/// For a door that a script of the sysop's own starts.
fn needs_launcher(job: &NightlyJob) -> Refusal {
    Refusal::new(format!(
        "{} is started by a script or program of its own, so Doorwright cannot tell how to run DOS for it, or keep \
         callers out meanwhile. Let Doorwright run the door. Or add an event by hand that runs {} in {}.",
        job.title,
        without_call(job),
        job.dos_folder
    ))
}

pub(in crate::software) fn without_call(job: &NightlyJob) -> &str {
    job.command.strip_prefix("CALL ").unwrap_or(&job.command)
}

/// The event's command for a launched door.
pub(in crate::software) fn command(
    board: &Board,
    row: &ListRow,
    job: &NightlyJob,
    own: &OwnCommand,
) -> Result<(String, Change), Refusal> {
    let name = LaunchedDoor::name_in(&row.command).ok_or_else(|| needs_launcher(job))?;
    let words = without_call(job);
    // The board's placeholders and the system's shell must find nothing of theirs in it.
    if let Some(odd) = words.chars().find(|one| !one.is_ascii_alphanumeric() && !" /-_.:=,+".contains(*one)) {
        return Err(Refusal::new(format!(
            "This board's events cannot pass {odd} on to DOS. Put the command in a batch file in the door's folder, \
             and give that file's name."
        )));
    }
    Ok(own.with(board, &format!("{COMMAND}{} {name} {words}", own.board)))
}

/// The door's folder and what DOS runs there, if `command` is such a one.
pub(in crate::software) fn start(board: &Board, title: &str, command: &str) -> Option<(BoardPath, Start)> {
    let mut words = command.split_once(COMMAND)?.1.split_whitespace();
    let door = board.settings().launched_door(words.nth(1)?)?;
    let (folder, node) = (door.dos_folder().ok()?, board.nodes().first()?.clone());
    let line = called(board, &folder, words.collect::<Vec<_>>().join(" "));

    let start = Start {
        runner: Runner::Launcher,
        ..Start::of_script(board, title, node.in_folder(&folder), vec![line])
    };
    Some((door.folder.clone(), start))
}
