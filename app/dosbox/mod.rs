//! Real DOS programs, run under DOSBox on scratch copies so that the board cannot change.

mod attach;
mod boot;
mod child;
mod circumstances;
mod cleanup;
mod commands;
mod console;
mod copy;
mod fossil;
mod launch;
mod live;
mod makehint;
mod plan;
mod port;
mod process;
mod record;
mod report;
mod requests;
mod scratch;
mod scripted_keys;
mod session;
mod settings;
mod shell;

pub use crate::board::Processor;
pub use circumstances::Circumstances;
pub use cleanup::defer_signals;
pub use commands::{CommandsResult, run_commands};
pub use console::{Console, play_at_console};
pub use copy::{Folder, read_file};
pub use launch::{Evidence, Launch, LaunchEvent};
pub use live::{LiveDoor, LiveSetUp};
pub use makehint::compile_hints;
pub use plan::{Driver, DropFiles, Plan, drop_file_kind, follow_last_call};
pub use process::{Mode, POLL};
pub use record::Recording;
pub use report::{Ending, Report};
pub use requests::{FileAction, FileRequest, OpenedFile};
pub use scratch::{FileChange, WrittenFile};
pub use scripted_keys::play_keys;
pub use session::{Event, Session};
pub use settings::DosboxSettings;

/// Why DOSBox could not be run.
#[derive(Debug, thiserror::Error)]
pub enum DosError {
    #[error(
        "DOSBox was not found. Install it from dosbox.com, dosbox-x.com or dosbox-staging.org, or on \
         Debian or Ubuntu with apt install dosbox. If it is installed, give its path in the \"Run in \
         DOSBox\" settings or in the variable DOORWRIGHT_DOSBOX."
    )]
    NotFound,
    #[error(
        "This DOSBox could not be sealed off from the rest of the computer, so none of the board's commands \
         were run. Its own settings may mount a drive, or it may lack secure mode. DOSBox 0.74 and DOSBox-X work."
    )]
    Unsealed,
    #[error("Stopped before DOSBox had started.")]
    Stopped,
    #[error("{0}")]
    Refused(String),
    /// The folders to copy are past the limit.
    #[error("{0}")]
    TooLarge(String),
    /// A door has written so much that the copy is past its limit.
    #[error("{0}")]
    Overfilled(String),
    #[error("{doing} failed: {cause}")]
    Io { doing: String, cause: std::io::Error },
}

impl DosError {
    /// For `map_err`: says what was being done.
    fn during(doing: impl Into<String>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { doing: doing.into(), cause }
    }
}

impl From<DosError> for crate::board::Refusal {
    fn from(error: DosError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<doorwright_formats::Invalid> for DosError {
    fn from(invalid: doorwright_formats::Invalid) -> Self {
        Self::Refused(invalid.to_string())
    }
}
