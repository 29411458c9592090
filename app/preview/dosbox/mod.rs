//! Real DOS programs, run under DOSBox on scratch copies so that the board cannot change.

mod commands;
mod copy;
mod machine;
mod makehint;
mod plan;
mod report;
mod scratch;
mod script;
mod session;
mod setup;

pub use commands::{Finished, run_commands};
pub use copy::Folder;
pub use machine::Mode;
pub use makehint::compile_hints;
pub use plan::Plan;
pub use report::{Report, Verdict};
pub use scratch::{How, Written};
pub use script::visit;
pub use session::{Event, PATIENCE, Session};
pub use setup::Setup;

/// Why DOSBox could not be run.
#[derive(Debug, thiserror::Error)]
pub enum DosError {
    #[error(
        "DOSBox was not found. Install it (on Debian or Ubuntu: apt install dosbox; elsewhere from \
         dosbox.com, dosbox-x.com or dosbox-staging.org), and put it on PATH or name it in the \
         \"Run in DOSBox\" settings or in the variable DOORWRIGHT_DOSBOX."
    )]
    NotFound,
    #[error("Stopped before DOSBox had started.")]
    Stopped,
    #[error("{0}")]
    Refused(String),
    #[error("{doing} failed: {cause}")]
    Io { doing: String, cause: std::io::Error },
}

impl DosError {
    /// For `map_err`: says what was being done.
    fn during(doing: impl Into<String>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { doing: doing.into(), cause }
    }
}

impl From<doorwright_formats::Invalid> for DosError {
    fn from(invalid: doorwright_formats::Invalid) -> Self {
        Self::Refused(invalid.to_string())
    }
}
