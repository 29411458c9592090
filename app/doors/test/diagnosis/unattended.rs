//! Commands that must run to their end with nobody there, such as a door's maintenance.

use std::time::Duration;

use super::{Cause, Diagnosis, crashes, files, printed_on, programs, wording};
use crate::board::Board;
use crate::dosbox::{Evidence, Recording};

/// A program that only redraws its screen may be counting down, or just showing a clock.
const WHILE_DRAWING: u32 = 6;
const ERROR_STARTS: [&str; 8] =
    ["error:", "error!", "error -", "error #", "fatal", "runtime error", "illegal command", "bad command"];
const GOOD_NEWS: &str = "no errors|no error|0 errors|errors 0|without error|without errors";

/// Watches a run for the point at which it has stopped working.
pub struct Unattended {
    patience: Duration,
    /// The last use of the disk and the last screen, each with its time by DOS's clock.
    progress: (usize, Duration),
    screen: (String, Duration),
    has_read_keyboard: bool,
}

impl Unattended {
    pub fn new(patience: Duration) -> Self {
        Self { patience, progress: Default::default(), screen: Default::default(), has_read_keyboard: false }
    }

    pub fn is_stuck(&mut self, recording: &Recording, now: Duration) -> bool {
        if recording.progress != self.progress.0 || recording.activity.used_disk() {
            (self.progress, self.has_read_keyboard) = ((recording.progress, now), false);
        }
        if recording.screen != self.screen.0 {
            self.screen = (recording.screen.clone(), now);
        }
        self.has_read_keyboard |= recording.activity.read_keyboard() || recording.activity.awaits_sysop();
        let (idle, still) = (now.saturating_sub(self.progress.1), now.saturating_sub(self.screen.1));
        let patience = if recording.activity.awaits_sysop() { self.patience / 4 } else { self.patience };
        idle.min(still) >= patience || idle >= self.patience * WHILE_DRAWING
    }

    /// What went wrong, as far as the recording alone tells.
    pub fn fault(&self, recording: &Recording, has_exited: bool) -> Option<Diagnosis> {
        let running = recording.running_name();
        let name = running.unwrap_or("The batch file");
        let screens = recording.programs.iter().map(|program| &program.screen).chain([&recording.screen]);
        let screens: Vec<_> = screens.map(|screen| printed_on(screen)).collect();
        let last_words =
            screens.last().and_then(|screen| wording::last_words(screen).or(screen.lines().last()));
        let shown = last_words.map(|line| format!(" The screen shows: \"{line}\"")).unwrap_or_default();
        let (cause, message) = match has_exited {
            false if self.has_read_keyboard => (
                Cause::Hangs,
                format!("{name} waits for a key, and at night nobody is there to press one.{shown}"),
            ),
            false => (Cause::Hangs, format!("{name} stopped working, and did not end.{shown}")),
            true if running.is_some() => (Cause::Unknown, format!("{name} crashed or restarted DOS.{shown}")),
            true if !recording.has_finished => (
                Cause::NeverReturns,
                "Its commands run EXIT, which would end the rest of the event, and may end the board."
                    .to_owned(),
            ),
            true => {
                let line = screens.iter().find_map(|screen| error_in(screen))?;
                (
                    Cause::Unknown,
                    format!("It ended with an error on the screen: {}", crashes::explained(line)),
                )
            }
        };
        Some(Diagnosis::new(cause, message))
    }

    /// The same with the surer causes first, for a run on the copy.
    pub fn diagnosis(&self, board: &Board, evidence: &Evidence) -> Option<Diagnosis> {
        let fault = self.fault(&evidence.recording, evidence.has_exited);
        (programs::missing(board, evidence).map(|(diagnosis, _)| diagnosis))
            .or_else(|| programs::for_windows(board, evidence))
            .or_else(|| crashes::runtime_error(evidence))
            .or_else(|| crashes::out_of_memory(evidence))
            .or_else(|| files::read_only(board, evidence).filter(|_| fault.is_some()))
            .or(fault)
    }
}

fn error_in(screen: &str) -> Option<&str> {
    let is_error = |line: &&str| {
        let line = line.trim_start_matches(|one: char| !one.is_alphabetic()).to_ascii_lowercase();
        ERROR_STARTS.iter().any(|start| line.starts_with(start))
    };
    let error = screen.lines().find(is_error).or_else(|| wording::error_before_exit(screen));
    error.filter(|line| !wording::has_any(line, GOOD_NEWS))
}
