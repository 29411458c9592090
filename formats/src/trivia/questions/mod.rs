//! Big State Trivia's question files, BSDATA.DAT and UPLOAD.DAT.
//!
//! Their record layout was never published, so it is data here. A [`Description`] says how a file is
//! laid out, a [`Layout`] is a description that makes sense, and a [`QuestionFile`] is bytes read
//! through one.
//!
//! ```
//! use doorwright_formats::trivia::questions::{Description, Field, Layout, QuestionFile, Role, Shape, Storage};
//!
//! let fields = vec![
//!     Field::new(Role::Category, Storage::Plain, 2),
//!     Field::new(Role::Question, Storage::Quoted, 80),
//!     Field::new(Role::Answer, Storage::Quoted, 30),
//! ];
//! let layout = Layout::new(Description::new(Shape::Quoted, fields))?;
//! let file = QuestionFile::parse(b"3,\"Which planet is red?\",\"Mars\"\r\n", &layout);
//! file.check_fit()?;
//! assert_eq!(file.question(0).unwrap().answer(), "Mars");
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod description;
mod divide;
mod encode;
mod evidence;
mod field;
mod file;
mod finder;
mod fit;
mod floating;
mod layout;
mod line_ends;
mod other_answers;
mod record;
#[cfg(test)]
mod tests;

pub use description::{Count, Description, Field, First, Role, Shape, Storage};
pub use file::{MOST_QUESTIONS_IN_16_BITS, QuestionFile};
pub use finder::{Proposal, Proposals, find_layouts};
pub use layout::Layout;
pub use other_answers::OtherAnswers;

pub use super::question::Gist;
