//! How a run went, in words.

use super::{Driver, Evidence};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The door talked with the caller and gave the line back.
    Returned,
    /// It showed something, but ended before a key was typed.
    ReturnedAtOnce,
    /// It ended, but its commands did not lead back to the board.
    NeverReturned,
    /// It ended without showing anything.
    ExitedSilently,
    /// It was still running and had shown nothing.
    NeverSpoke,
    /// It showed something, and then answered no key.
    Hung,
    /// It answered keys at first, but not the last ones.
    WentQuiet,
    /// It was still running, as far as can be seen in good order.
    Stopped,
    /// DOSBox's own window was used and has closed.
    Closed,
    /// DOSBox itself gave up.
    DosboxFailed,
}

impl Ending {
    /// Whether a caller would have been unable to play, or to get back to the board.
    pub fn is_failure(self) -> bool {
        matches!(
            self,
            Self::NeverReturned | Self::ExitedSilently | Self::NeverSpoke | Self::Hung | Self::DosboxFailed
        )
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Returned => "The door ended and returned to the board.",
            Self::ReturnedAtOnce => "The door returned to the board before any key was typed.",
            Self::NeverReturned => "The door ended, but the board did not start again.",
            Self::ExitedSilently => "The door exited without sending anything that a caller could see.",
            Self::NeverSpoke => "The door did not exit, and the caller's screen stayed blank.",
            Self::Hung => "The door showed a screen, but answered none of the keys typed.",
            Self::WentQuiet => {
                "The door did not answer the last keys typed. It has hung, or it ignores them."
            }
            Self::Stopped => "The door was still running when it was stopped.",
            Self::Closed => "DOSBox has closed.",
            Self::DosboxFailed => "DOSBox ended before the door did.",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Report {
    pub ending: Ending,
    pub evidence: Evidence,
}

impl Report {
    /// What was guessed or left out of the copy, and what the copy provided.
    pub fn notes(&self) -> Vec<String> {
        let Evidence { plan, notes, .. } = &self.evidence;
        let loaded = plan.loaded.iter().map(|(driver, file)| {
            format!("{file} loads {} on the real board. On the copy, Doorwright provides it.", driver.name())
        });
        let needed = self.evidence.drivers_not_on_board().into_iter().map(|driver| match driver {
            Driver::Share if self.evidence.recording.locked_records => {
                "The door needs SHARE to lock records. This run provided it, but the board's start-up files do not load it.".to_owned()
            }
            _ => format!(
                "The door asked for {}, which this run provided and the board's start-up files do not load. A \
                 test of the door shows whether it can do without.",
                driver.name()
            ),
        });
        let unrun =
            self.evidence.not_imitated.iter().map(|line| format!("DOSBox cannot run the command {line}."));
        notes.iter().cloned().chain(unrun).chain(loaded).chain(needed).collect()
    }
}
