//! POPHINT's hint sources, the forms they are exported to, and POPHINT's command line.
//!
//! A [`HintSource`] is the author's file, edited in place. [`Hints`] is only what it says, and is what
//! the other formats are written from and read into. The compiled .HNT layout is unpublished, so
//! nothing here writes one.
//!
//! ```
//! use doorwright_formats::hints::HintSource;
//!
//! let bytes = b"TOPIC 1 The Cellar\r\nQUESTION 1 Why is it dark?\r\nANSWER 1 Light the lamp.\r\n";
//! let source = HintSource::parse(bytes);
//! assert_eq!(source.count(None), 1);
//! assert_eq!(source.to_bytes(), bytes);
//! ```

mod answer_numbers;
mod check;
mod command_line;
mod content;
mod edit;
mod hot_key;
mod html;
mod place;
mod recognise;
mod sentences;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod uhs;
mod walkthrough;
mod wrap;

pub use answer_numbers::without_number;
pub use check::{HintFix, HintProblem};
pub use command_line::{CommandLine, Switch};
pub use content::{HintQuestion, Hints, Topic};
pub use hot_key::{HotKey, ShiftKey};
pub use place::{HintPosition, Level};
pub use recognise::is_hint_source;
pub use sentences::sentences;
pub use source::{HintSource, LineKind};
pub use uhs::is_uhs;
pub use wrap::{fitted_to_popup, rewrapped};

/// The characters that fit on a line of the popup: its 78 columns less the frame.
pub const POPUP_WIDTH: usize = 76;
