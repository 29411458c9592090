//! What the judge is asked, and what it answers.

use super::Diagnosis;
use crate::dosbox::{Driver, Evidence};
use crate::screen::Screen;

/// How much of a call to try. Each takes in the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// The door reads this call's drop file, shows a screen and answers two keys. It waits only a few
    /// seconds for a door that does nothing, so a slow one may be taken for hung.
    Glance,
    /// It plays for several keys, and ends when the caller hangs up.
    Call,
    /// The next caller can play too, and so can one on another node. Further calls find out why a door
    /// fails, and which drivers it needs.
    Whole,
}

#[derive(Debug, Clone)]
pub enum Verdict {
    Works,
    Fails(Box<Diagnosis>),
    /// DOSBox cannot judge this door, for this reason.
    Untested(String),
}

/// What a test of one door on one node has found.
#[derive(Debug, Clone)]
pub struct Judgement {
    pub node: u8,
    pub verdict: Verdict,
    pub first_screen: Screen,
    /// Of the first call: the files asked for, the ports, the screens and the files written. Its plan has
    /// the port and the processor with which the door was judged. `None` if nothing could be run.
    pub evidence: Option<Evidence>,
    /// The drivers without which it does worse, and which the board does not load.
    pub needs: Vec<Driver>,
    /// Whether a second node cannot be in it at the same time.
    pub admits_only_one: bool,
    /// What may go wrong on the real board.
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Judgement {
    pub(super) fn without_call(node: u8, verdict: Verdict) -> Self {
        let (first_screen, evidence, needs, admits_only_one, warnings, notes) = Default::default();
        Self { node, verdict, first_screen, evidence, needs, admits_only_one, warnings, notes }
    }

    pub fn works(&self) -> bool {
        matches!(self.verdict, Verdict::Works)
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        if let Verdict::Fails(diagnosis) = &self.verdict { Some(diagnosis) } else { None }
    }
}

/// What a test is doing with a door.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestStage {
    Waiting,
    Playing,
    HangingUp,
    CallingAgain,
    CallingOnOtherNode,
    TryingWithout(Driver),
    TryingStricterProcessor,
    FindingCause,
    FindingRepair,
}

impl TestStage {
    /// For a table's cell.
    pub fn in_short(self) -> &'static str {
        match self {
            Self::Waiting => "starting…",
            Self::Playing => "playing…",
            Self::HangingUp => "hanging up…",
            Self::CallingAgain => "calling again…",
            Self::CallingOnOtherNode => "two nodes…",
            Self::TryingWithout(_) => "drivers…",
            Self::TryingStricterProcessor => "retrying…",
            Self::FindingCause => "finding why…",
            Self::FindingRepair => "finding a fix…",
        }
    }

    pub fn description(self) -> String {
        match self {
            Self::Waiting => "Waiting for the door's first screen".to_owned(),
            Self::Playing => "Playing a few keys".to_owned(),
            Self::HangingUp => "The caller has hung up. Waiting for the door to end".to_owned(),
            Self::CallingAgain => "Calling again, as another caller".to_owned(),
            Self::CallingOnOtherNode => {
                "Calling on another node, as if the first caller were still playing".to_owned()
            }
            Self::TryingWithout(driver) => format!("Trying the door without {}", driver.name()),
            Self::TryingStricterProcessor => {
                "The screen stayed blank. Trying DOSBox's stricter processor".to_owned()
            }
            Self::FindingCause => "Calling again with one thing changed, to find the cause".to_owned(),
            Self::FindingRepair => "Trying repairs".to_owned(),
        }
    }
}
