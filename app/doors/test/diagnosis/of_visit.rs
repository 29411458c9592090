//! What was wrong with one of the test's own calls, going by that call alone.

use super::wording::{
    complaint_on, error_before_exit, error_on, is_short, is_worth_reading, last_words, refusal_on,
};
use super::{Cause, Diagnosis, caller, crashes, files, programs, setup};
use crate::board::Board;
use crate::doors::test::visit::{LineDrop, Visit, VisitEnd};
use crate::dosbox::Evidence;

/// A door that sends fewer letters than this, and ends, has shown nothing that could be a game.
const FEWEST_LETTERS: usize = 12;
/// A door that leaves this many keys unanswered has stopped talking to the caller.
const SILENT_KEYS: usize = 3;

impl Diagnosis {
    pub(in crate::doors::test) fn of_visit(board: &Board, visit: &Visit) -> Option<Self> {
        let (evidence, play) = (&visit.evidence, &visit.play);
        let error = play.screens.last().and_then(|screen| error_on(screen));
        let is_silent = play.unanswered >= SILENT_KEYS && play.awaits_sysop;
        let while_playing = match visit.end {
            VisitEnd::Left => of_short_visit(board, visit),
            _ if error.is_some() => error.map(|error| Self::of_error_screen(board, evidence, error)),
            VisitEnd::Stuck => Some(Self::of_failure(board, evidence)),
            _ if is_silent => Some(Self::of_failure(board, evidence)),
            _ => None,
        };
        while_playing
            .or_else(|| caller::wrong_caller(board, visit))
            .or_else(|| ignores_hangup(board, visit))
            .or_else(|| programs::never_returns(board, evidence))
            .or_else(|| drops_caller(visit))
    }

    /// A crash on the way out, after which the caller is back at the board all the same.
    pub(in crate::doors::test) fn of_quitting(visit: &Visit) -> Option<Self> {
        let has_failed = visit.end == VisitEnd::Quit && visit.evidence.recording.exit_code() != Some(0);
        crashes::runtime_error(&visit.evidence).filter(|_| has_failed)
    }

    /// Whether a sound door could give this diagnosis because of what the caller chose.
    pub(in crate::doors::test) fn may_follow_from_keys(&self) -> bool {
        use Cause::*;
        matches!(self.cause, RefusesCaller | Unknown | DropsCaller | RuntimeError | NeedsSetup)
            || self.cause == FileNotFound && !self.is_about_drop_file()
    }

    /// For a door that showed the caller `error` and got no further.
    fn of_error_screen(board: &Board, evidence: &Evidence, error: &str) -> Self {
        let diagnosis = crashes::runtime_error(evidence)
            .or_else(|| files::read_only(board, evidence))
            .or_else(|| files::missing(board, evidence, files::Failure::ErrorShown))
            .unwrap_or_else(|| Self::new(Cause::Unknown, "The door stops at an error message."));
        let diagnosis = setup::if_needed(board, evidence, diagnosis);
        Self {
            message: format!("{} The caller sees: {}", diagnosis.message, crashes::explained(error)),
            ..diagnosis
        }
    }
}

/// The commands ended while the caller still meant to play. That is right for a door with one screen.
fn of_short_visit(board: &Board, visit: &Visit) -> Option<Diagnosis> {
    let (evidence, play) = (&visit.evidence, &visit.play);
    let recording = &evidence.recording;
    let letters = play.screens.iter().map(|screen| screen.matches(char::is_alphanumeric).count()).max();
    let has_run = !recording.programs.is_empty() && recording.running_program().is_none();
    if !has_run || !evidence.has_shown || play.keys_read == 0 && letters < Some(FEWEST_LETTERS) {
        return Some(Diagnosis::of_failure(board, evidence));
    }
    let has_failed = recording.exit_code() != Some(0);
    // A door may clear its reason away as it leaves.
    let last_screens = || play.screens.iter().rev().take(2).map(String::as_str);
    let error = last_screens().find_map(error_on).or_else(|| error_before_exit(&evidence.caller_screen));
    if let Some(error) = error {
        return Some(Diagnosis::of_error_screen(board, evidence, error));
    }
    // After a choice, a goodbye with an errorlevel is nothing odd.
    let refusal = last_screens().find_map(|screen| refusal_on(screen, has_failed && !play.made_choice));
    let refusal = refusal.filter(|_| !play.made_choice || play.answers <= 1).map(|line| {
        Diagnosis::new(Cause::RefusesCaller, format!("The door turns the caller away: \"{line}\""))
    });
    let complains_to_sysop =
        complaint_on(&recording.screen).is_some_and(|line| !evidence.caller_screen.contains(line));
    let complains = complains_to_sysop || complaint_on(&evidence.caller_screen).is_some();
    let is_silent_error = has_failed && !play.made_choice && error_before_exit(&recording.screen).is_some();
    let has_given_up = play.keys_read == 0 && (has_failed || complains) || is_silent_error;
    // Some doors with one screen end with whatever errorlevel a register held.
    let may_be_all = !complains_to_sysop && !is_silent_error && is_worth_reading(&evidence.caller_screen);
    let failure = || {
        Some(Diagnosis::of_failure(board, evidence))
            .filter(|found| found.cause != Cause::Unknown || !may_be_all)
    };
    crashes::runtime_error(evidence)
        .or_else(|| files::missing(board, evidence, files::Failure::Possible))
        .or_else(|| setup::asked_for(board, evidence).filter(|_| !play.made_choice))
        .or(refusal)
        .or_else(|| has_given_up.then(failure).flatten())
        .or_else(|| refusal_by_errorlevel(visit))
}

/// A few lines, a pause and an errorlevel of failure are a refusal, unless the lines read as harmless. Door
/// kits end a good call with 0, or with 10 and more.
fn refusal_by_errorlevel(visit: &Visit) -> Option<Diagnosis> {
    let code = visit.evidence.recording.exit_code().filter(|code| matches!(code, 1..=9 | 255))?;
    let screen = visit.play.screens.iter().rfind(|screen| last_words(screen).is_some())?;
    let message = format!(
        "The door shows a few lines, takes a key and ends with errorlevel {code}, before the caller can play. The \
         caller sees: \"{}\"",
        last_words(screen)?
    );
    (!visit.play.made_choice && is_short(screen) && !is_worth_reading(screen))
        .then(|| Diagnosis::new(Cause::RefusesCaller, message))
}

fn ignores_hangup(board: &Board, visit: &Visit) -> Option<Diagnosis> {
    let recording = &visit.evidence.recording;
    if visit.end != VisitEnd::StayedAfterHangUp || recording.set_watchdog {
        return None;
    }
    let (cause, message) = match recording.running_name() {
        None => (
            Cause::NeverReturns,
            "After the door has ended, the batch file waits for a key or is stuck in a loop, so the board does \
             not start again."
                .to_owned(),
        ),
        Some(_) if visit.play.answers == 0 => return Some(Diagnosis::of_failure(board, &visit.evidence)),
        Some(name) => (
            Cause::IgnoresHangup,
            format!(
                "The caller hung up, and {name} kept running, so the node would stay busy. Look in the door's \
                 settings for a check of the carrier, or run it under a watchdog such as your FOSSIL driver's."
            ),
        ),
    };
    Some(Diagnosis::new(cause, message))
}

fn drops_caller(visit: &Visit) -> Option<Diagnosis> {
    let how = match visit.play.dropped_line? {
        LineDrop::Dtr => "lowers DTR",
        LineDrop::ModemCommand => "sends +++ and ATH",
    };
    let when =
        if matches!(visit.end, VisitEnd::Left | VisitEnd::Quit) { "as it ends" } else { "during the call" };
    let message = format!(
        "The door {how} {when}, which makes the modem hang up. The caller is dropped instead of going back to \
         the board. Look in the door's settings for a way to turn that off."
    );
    Some(Diagnosis::new(Cause::DropsCaller, message))
}
