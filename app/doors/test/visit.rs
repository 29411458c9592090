//! One call to a door: what the caller is to do, and what they met.

use std::time::Duration;

use super::keys::Aim;
use crate::dosbox::{DosError, Evidence, OpenedFile, WrittenFile};
use crate::screen::Screen;

/// A door that does nothing for this long has hung.
pub(super) const HANG_TIME: Duration = Duration::from_secs(11);

/// What the caller does.
#[derive(Debug, Clone, Copy)]
pub(super) struct Script {
    pub aim: Aim,
    /// How many keys the door should answer.
    pub answers: usize,
    pub parting: Parting,
    /// How long the door may do nothing.
    pub patience: Duration,
    /// Whether to wait some seconds before each key, since a door may trip over one typed during its pause.
    pub is_unhurried: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Parting {
    /// DOSBox is ended with the door still in it.
    None,
    HangUp,
    /// With the keys that usually end a door.
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum VisitEnd {
    /// The commands ended while the caller still meant to play.
    Left,
    /// The door showed nothing, or did not read a key.
    Stuck,
    /// It was still being played.
    Playing,
    /// The commands ended when the caller asked to quit.
    Quit,
    EndedAfterHangUp,
    StayedAfterHangUp,
}

/// What the caller met while playing.
#[derive(Debug, Clone, Default)]
pub(super) struct Play {
    /// The text of the caller's screen at each key, and when the play was over.
    pub screens: Vec<String>,
    pub keys_read: usize,
    pub answers: usize,
    /// How many keys at the end got no answer.
    pub unanswered: usize,
    /// Whether any key answered more than "press a key".
    pub made_choice: bool,
    /// The files that were open at every key.
    pub held: Vec<OpenedFile>,
    /// What the door had written while the caller was still in it.
    pub written: Vec<WrittenFile>,
    /// Whether it was waiting for the sysop's keyboard when the play was over.
    pub awaits_sysop: bool,
    /// Whether it had ever offered the processor to other programs by then.
    pub has_yielded: bool,
    pub dropped_line: Option<LineDrop>,
}

/// How a door makes the modem hang up on a caller.
#[derive(Debug, Clone, Copy)]
pub(super) enum LineDrop {
    Dtr,
    ModemCommand,
}

pub(super) struct Visit {
    pub end: VisitEnd,
    pub play: Play,
    pub first_screen: Screen,
    pub evidence: Evidence,
}

/// Why a visit did not come to an end of its own.
pub(super) enum Interruption {
    /// The door asked for more of the board, and has begun anew with it.
    Restarted,
    OutOfTime,
    Failed(DosError),
}

impl From<DosError> for Interruption {
    fn from(error: DosError) -> Self {
        Self::Failed(error)
    }
}
