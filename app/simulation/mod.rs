//! What every simulated door has in common: keys and ticks in, a screen out.
//!
//! A simulation reads no clock and no disk and draws no random number of its own: the time and the
//! seed are passed in, so the same keys always give the same screens.

mod key;
mod target;

pub use key::{Key, KeyCode, Modifiers, UnknownKey};
pub use target::{Opening, PopupOptions, PreviewTarget};

use crate::board::{Board, Refusal};
use crate::screen::{Art, Screen};

/// The board's wall clock.
pub type Time = jiff::civil::DateTime;

/// Who is calling.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caller {
    pub name: String,
    /// 0 to 9999.
    pub security: u16,
    pub ansi: bool,
}

impl Default for Caller {
    fn default() -> Self {
        Self { name: "Night Owl".to_owned(), security: 20, ansi: true }
    }
}

/// All that a simulation starts from.
#[derive(Clone, Copy)]
pub struct PreviewContext<'a> {
    /// With its unsaved edits.
    pub board: &'a Board,
    pub caller: &'a Caller,
    pub now: Time,
    pub seed: u64,
}

/// Something a simulation had to guess, because no manual says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assumption {
    /// A sentence; for an adjustable one, a label such as "Aces are high".
    pub text: String,
    /// Its present value, if the sysop may change it.
    pub setting: Option<Adjustable>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adjustable {
    Switch(bool),
    Number { value: u32, least: u32, most: u32 },
}

impl Assumption {
    pub fn fixed(text: impl Into<String>) -> Self {
        Self { text: text.into(), setting: None }
    }

    pub fn switch(text: impl Into<String>, on: bool) -> Self {
        Self { text: text.into(), setting: Some(Adjustable::Switch(on)) }
    }

    pub fn number(text: impl Into<String>, value: u32, range: std::ops::RangeInclusive<u32>) -> Self {
        let (least, most) = range.into_inner();
        Self { text: text.into(), setting: Some(Adjustable::Number { value, least, most }) }
    }
}

/// A button under the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    NextDay,
    NextMonth,
    /// Any other, by its label.
    Named(&'static str),
}

impl Control {
    pub fn label(self) -> &'static str {
        match self {
            Self::NextDay => "Next day",
            Self::NextMonth => "Next month",
            Self::Named(label) => label,
        }
    }
}

/// A door, or part of one, as a state machine.
pub trait Simulation {
    /// Draws what the caller sees now. It is asked again after every other call.
    fn screen(&self) -> Screen;

    fn key(&mut self, key: Key, now: Time);

    /// Takes in a changed board, another caller or another preview target, keeping the game or scoreboard.
    /// `false` means that it cannot, and a new simulation is started instead.
    fn update(&mut self, _target: &PreviewTarget, _context: &PreviewContext<'_>) -> bool {
        false
    }

    /// When the screen next changes without a key. With `None` the window paints nothing.
    fn next_tick(&self) -> Option<Time> {
        None
    }

    /// Lets time pass. It is called at or after [`next_tick`](Self::next_tick), perhaps much later.
    fn tick(&mut self, _now: Time) {}

    /// Whether the caller has left. The door menu then takes over again, if it opened this door.
    fn has_ended(&self) -> bool {
        false
    }

    /// Lets the caller in again after [`has_ended`](Self::has_ended), keeping the scoreboard.
    /// `false` means that a new simulation is started instead.
    fn call_again(&mut self, _now: Time) -> bool {
        false
    }

    /// The hint that the popup is open on, which the Hints page follows.
    fn hint_place(&self) -> Option<doorwright_formats::hints::HintPosition> {
        None
    }

    /// The DOS name of the board's own file that is on the screen, if it is one.
    fn file_name(&self) -> Option<String> {
        None
    }

    /// A line for the sysop, shown under the screen.
    fn note(&self) -> Option<String> {
        None
    }

    fn assumptions(&self) -> Vec<Assumption> {
        Vec::new()
    }

    /// Sets the assumption at `index` of [`assumptions`](Self::assumptions); a switch is 0 or 1.
    fn adjust(&mut self, _index: usize, _value: u32) {}

    fn controls(&self) -> Vec<Control> {
        Vec::new()
    }

    /// Presses one of [`controls`](Self::controls). The clock passed in never jumps, so a
    /// simulation that skips days keeps its own count of them.
    fn control(&mut self, _control: Control, _now: Time) {}

    /// The file that this shows, if that is all it does. It is then played byte for byte.
    fn art(&self) -> Option<&Art> {
        None
    }
}

/// A simulation, or why there is nothing to show and what to do about it.
pub type Started = Result<Box<dyn Simulation>, Refusal>;
