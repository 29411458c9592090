//! How a run went, in words.

use super::scratch::Written;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The door talked with the caller and gave the line back.
    Returned,
    /// It spoke, but ended before a key was typed.
    ReturnedAtOnce,
    /// It ended without sending a byte.
    ExitedSilently,
    /// It was still running and had sent nothing.
    NeverSpoke,
    /// It spoke, and then answered no key.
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

impl Verdict {
    /// Whether a caller would have been let down.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::ExitedSilently | Self::NeverSpoke | Self::Hung | Self::DosboxFailed)
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Returned => "The door ended and returned to the board.",
            Self::ReturnedAtOnce => {
                "The door returned to the board before any key was typed. If it should have waited, its \
                 screen or DOS's may say why."
            }
            Self::ExitedSilently => {
                "The door exited without sending anything on COM1, so a caller would fall straight back to \
                 the board. DOS's screen may say why. Usually a program, a config or the drop file is not \
                 where the door looks for it, or a FOSSIL driver is missing."
            }
            Self::NeverSpoke => {
                "The door sent nothing on COM1 and did not exit, so a caller would face a dead line. It may \
                 be waiting at DOS's own screen, set to another port or to local mode, or in need of a \
                 FOSSIL driver."
            }
            Self::Hung => {
                "The door spoke, but answered none of the keys typed. It has hung, or it waits for other \
                 keys or for DOS's own keyboard."
            }
            Self::WentQuiet => {
                "The door did not answer the last keys typed. It has hung, or it ignores them."
            }
            Self::Stopped => "The door was still running, waiting for a key or hung, when it was stopped.",
            Self::Closed => "DOSBox has closed.",
            Self::DosboxFailed => "DOSBox ended before the door did.",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Report {
    pub verdict: Verdict,
    /// The text of DOS's own screen at the end.
    pub output: String,
    /// What the door wrote on the scratch copy.
    pub written: Vec<Written>,
    /// What was guessed, or left out of the copy.
    pub notes: Vec<String>,
}
