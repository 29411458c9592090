//! Events that run a launched door's maintenance, through `door nightly`.

use super::launcher::{self, CommandRules};
use super::{DoorLists, Row, called, rows};
use crate::board::{Board, BoardPath, Change, LaunchedDoor, Refusal};
use crate::software::{NightlyJob, Node, Runner, Start};

const COMMAND: &str = " door nightly ";

pub(in crate::software) fn row(
    package: &dyn DoorLists,
    board: &Board,
    job: &NightlyJob,
) -> Result<Row, Refusal> {
    rows(package, board).named(&job.door.to_string()).cloned()
}

/// For a door that a script of the sysop's own starts.
pub(in crate::software) fn needs_launcher(job: &NightlyJob) -> Refusal {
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

/// The event's command for a launched door. `place` is what the event calls the board's folder.
pub(in crate::software) fn command(
    board: &Board,
    row: &Row,
    job: &NightlyJob,
    place: &str,
    rules: &CommandRules<'_>,
) -> Option<Result<(String, Change), Refusal>> {
    let (name, words) = (LaunchedDoor::name_in(&row.command)?, without_call(job));
    // The board's placeholders and the system's shell must find nothing of theirs in it.
    if let Some(odd) = words.chars().find(|one| !one.is_ascii_alphanumeric() && !" /-_.:=,+".contains(*one)) {
        return Some(Err(Refusal::new(format!(
            "This board's events cannot pass {odd} on to DOS. Put the command in a batch file in the door's folder, \
             and give that file's name."
        ))));
    }
    Some(launcher::own_command(board, rules, &format!("{COMMAND}{place} {name} {words}")))
}

/// The door's folder and what DOS runs there, if `command` is such a one.
pub(in crate::software) fn start(board: &Board, title: &str, command: &str) -> Option<(BoardPath, Start)> {
    let mut words = command.split_once(COMMAND)?.1.split_whitespace();
    let door = board.settings().launched_door(words.nth(1)?)?;
    let (folder, node) = (door.dos_folder().ok()?, board.nodes().first()?.clone());
    let line = called(board, &folder, words.collect::<Vec<_>>().join(" "));
    let node = Node { environment: node.environment.clone().in_folder(&folder), ..node };
    let start = Start { runner: Runner::Launcher, ..Start::of_script(board, title, node, vec![line]) };
    Some((door.folder.clone(), start))
}
