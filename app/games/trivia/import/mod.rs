//! Bringing a question bank or a corrected spreadsheet into BSDATA.DAT, and writing questions out again.
//!
//! A [`Plan`] says what would become of each question. The sysop sees it before it becomes a change.

mod corrections;
mod export;
pub mod fitting;
mod missing;
mod plan;
mod source;
#[cfg(test)]
mod tests;
mod warnings;
mod wrong_choices;

use doorwright_formats::Question;

pub use export::Exported;
pub use missing::Missing;
pub use plan::Plan;
pub use source::{Choices, is_misread, load, place_of, source_categories, unread, unused};

use super::duplicates::Likeness;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RowOutcome {
    /// It is added, as this record.
    New(Vec<u8>),
    /// It corrects the question at this place.
    Changed {
        place: usize,
        before: Question,
        record: Vec<u8>,
    },
    /// It was exported from the bank, which still has it as it is.
    Unchanged,
    /// It corrects a question, but cannot be trusted to, for this reason.
    Clash(String),
    /// Its category goes nowhere.
    LeftOut,
    /// The sysop has left it out.
    Declined,
    /// A caller who types could not answer it, for this reason.
    NeedsChoices(&'static str),
    Misfit(String),
    Repeats {
        likeness: Likeness,
        question: Question,
        place: String,
    },
}

/// What becomes of one of the source's entries.
#[derive(Debug, Clone)]
pub struct Row {
    pub line: usize,
    /// As it would be stored.
    pub question: Question,
    /// Each text that the bank has to spell otherwise, before and after.
    pub respelled: Vec<(String, String)>,
    /// The question with other wrong choices, if that makes it fit. It is `question` too, once it is taken.
    pub proposal: Option<Question>,
    /// Advice about a new question that may ask what another one does, in other words.
    pub similar: Option<String>,
    pub verdict: RowOutcome,
}

impl Row {
    pub fn is_written(&self) -> bool {
        matches!(self.verdict, RowOutcome::New(_) | RowOutcome::Changed { .. })
    }

    /// Whether it is skipped, although the bank does not have it.
    pub fn is_leftover(&self) -> bool {
        self.reason().is_some()
            && !matches!(self.verdict, RowOutcome::Repeats { likeness: Likeness::Duplicate, .. })
    }

    /// Why it is skipped.
    pub fn reason(&self) -> Option<String> {
        Some(match &self.verdict {
            RowOutcome::New(_) | RowOutcome::Changed { .. } | RowOutcome::Unchanged => return None,
            RowOutcome::Clash(reason) => format!("The correction is not made. {reason}"),
            RowOutcome::LeftOut => "Its category is not mapped to one of the board's.".to_owned(),
            RowOutcome::Declined => "You left it out.".to_owned(),
            RowOutcome::NeedsChoices(reason) => (*reason).to_owned(),
            RowOutcome::Misfit(reason) => format!("It does not fit. {reason}"),
            RowOutcome::Repeats { likeness: Likeness::Duplicate, question, place } => {
                format!("It is a duplicate of {place}: {}", question.text)
            }
            RowOutcome::Repeats { question, place, .. } => {
                format!(
                    "It is in conflict with {place}, which asks the same but has the answer {}: {}",
                    question.answer(),
                    question.text
                )
            }
        })
    }
}
