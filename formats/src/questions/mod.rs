//! Big State Trivia's question files, BSDATA.DAT and UPLOAD.DAT.
//!
//! Their record layout was never published, so it is data here. A [`Description`] says how a file is
//! laid out, a [`Layout`] is a description that makes sense, and a [`QuestionFile`] is bytes read
//! through one.

mod description;
mod encode;
mod field;
mod file;
mod finder;
mod fit;
mod floating;
mod layout;
mod line_ends;
mod record;
#[cfg(test)]
mod tests;

pub use description::{Count, Description, Field, First, Role, Shape, Storage};
pub use file::{MOST_QUESTIONS_IN_16_BITS, QuestionFile};
pub use finder::{Proposal, Proposals, find_layouts};
pub use layout::Layout;
