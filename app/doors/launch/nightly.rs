//! `door nightly`: a launched door's maintenance, on its real folder and with nobody at the keyboard.

use std::time::{Duration, Instant};

use doorwright_formats::dos::drop_file::Call;

use super::{IDLE_POLL, LaunchRequest, set_up};
use crate::board::disk::{self, DoorLock, NotLocked};
use crate::board::{Board, BoardPath, Refusal};
use crate::doors::test::Unattended;
use crate::dosbox::{DosboxSettings, LiveDoor, LiveSetUp};

/// Far more than a test has, because stopping a program that is still at work could damage the game.
const PATIENCE: Duration = Duration::from_secs(120);
const LONGEST_RUN: Duration = Duration::from_secs(2 * 3600);

/// Waits up to `wait` for a caller to leave, and keeps callers out meanwhile. The door's log says how it went.
pub fn run_nightly(request: &LaunchRequest<'_>, command: &str, wait: Duration) -> Result<String, Refusal> {
    let (board, folder, mut door) = set_up::find(request)?;
    door.commands.retain(|line| line.to_ascii_uppercase().starts_with("SET "));
    // CALL starts a program just as well, and comes back from a batch file.
    door.commands.push(format!("CALL {command}"));
    door.drop_folders.clear();
    let outcome = lock(&board, &folder, wait).and_then(|_lock| {
        let ran = run(&board, &door, request.setup);
        let problems = disk::copy_scores(&board, &folder);
        ran.map(|()| format!("Ran {command}.{problems}"))
    });
    let outcome = outcome.map_err(|why| Refusal::new(format!("The maintenance {command} failed. {why}")));
    super::log(&board, &folder, "Nightly", &outcome.clone().unwrap_or_else(|why| why.to_string()));
    outcome
}

fn lock(board: &Board, folder: &BoardPath, wait: Duration) -> Result<DoorLock, Refusal> {
    let began = Instant::now();
    loop {
        match DoorLock::take(board, folder) {
            Ok(lock) => return Ok(lock),
            Err(NotLocked::Failed(refusal)) => return Err(refusal),
            Err(NotLocked::Busy) if began.elapsed() < wait => {}
            Err(NotLocked::Busy) => return Err(Refusal::new("Somebody was in the door, so it did not run.")),
        }
    }
}

fn run(board: &Board, set_up: &LiveSetUp, setup: &DosboxSettings) -> Result<(), Refusal> {
    let mut door = LiveDoor::start(board, set_up, &Call::default(), setup)?;
    let mut watch = Unattended::new(PATIENCE);
    while !door.has_exited() && door.time() < LONGEST_RUN && !watch.is_stuck(door.recording(), door.time()) {
        std::thread::sleep(IDLE_POLL);
        door.poll()?;
    }
    let (has_exited, not_imitated) = (door.has_exited(), door.not_imitated().map(str::to_owned));
    let fault = watch.fault(&door.end()?, has_exited).map(|fault| fault.message);
    let fault = fault.or(not_imitated.map(|line| format!("DOSBox could not run the command {line}.")));
    fault.map_or(Ok(()), |message| Err(Refusal::new(message)))
}
