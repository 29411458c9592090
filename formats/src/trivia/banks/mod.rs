//! Question banks as other programs publish them, and the files that Doorwright exports.
//!
//! ```
//! use doorwright_formats::trivia::banks::{Bank, Encoding, Export};
//!
//! let bank = Bank::parse(b"Question;Answer\nWhich planet is red?;Mars\n", Encoding::default())?;
//! let question = &bank.entries[0].question;
//! assert_eq!(question.answer(), "Mars");
//! assert!(Export::Json.write(&[("Space", question)]).contains("\"Space\""));
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod columns;
mod correction;
mod encoding;
mod export;
mod json;
mod lines;
mod qa;
mod reader;
mod rows;
mod spelling;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;

pub use correction::{Correction, Fingerprint};
pub use encoding::Encoding;
pub use export::{Export, csv_with_ids};
pub use spelling::dos_spelling;

use crate::{Invalid, Problem, Question};
use reader::Reader;

/// The kinds of file that [`Bank::parse`] recognises.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Open Trivia DB's JSON, or Doorwright's own.
    Json,
    /// `#Q`, `^` and lettered choices.
    OpenTriviaQa,
    /// Good Time Trivia's `.qa`.
    GoodTimeTrivia,
    /// Blocks of `Question:` and `Answer:`.
    MoxQuizz,
    /// One question a line, with `*` or a backtick before its answer.
    Irc,
    /// CSV or TSV under a header.
    Table,
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Json => "JSON",
            Self::OpenTriviaQa => "OpenTriviaQA",
            Self::GoodTimeTrivia => "Good Time Trivia",
            Self::MoxQuizz => "MoxQuizz",
            Self::Irc => "IRC bot",
            Self::Table => "CSV or TSV",
        })
    }
}

/// One question of a bank.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line it starts on, from 1.
    pub line: usize,
    /// The bank's own name for its category, or empty.
    pub category: String,
    /// The question. It has a text and an answer, but none of the sixteen categories yet.
    pub question: Question,
    /// If it has an id from [`csv_with_ids`], the question that it corrects.
    pub correction: Option<Correction>,
}

/// What was read from a question bank.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bank {
    /// The kind of file.
    pub format: Format,
    /// The questions, in the file's order.
    pub entries: Vec<Entry>,
    /// One for each question or line that could not be read.
    pub problems: Vec<Problem>,
}

impl Bank {
    /// The largest file that is read.
    pub const MAX_BYTES: usize = 64 << 20;
    /// The most questions, readable or not, that a file may hold.
    pub(crate) const MAX_QUESTIONS: usize = 500_000;

    /// Reads a bank of any [`Format`], telling which by its content. A byte order mark overrides `encoding`.
    ///
    /// Bad lines become [`Bank::problems`]. Only a file that is no bank at all, or too large, is refused.
    pub fn parse(bytes: &[u8], encoding: Encoding) -> Result<Self, Invalid> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(too_large(&format!("{} MB", Self::MAX_BYTES >> 20)));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Invalid::new("This is a workbook or an archive. Save it as CSV, or unpack it."));
        }
        let (text, misread_as) = encoding.decode(bytes);
        let text = text.trim_end_matches(['\u{1A}', '\0']).replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace('\u{A0}', " ");
        let mut reader = Reader::new(&text, misread_as);
        let format = read(&text, &mut reader)?;
        if reader.is_full() {
            return Err(too_large(&format!("{} questions", Self::MAX_QUESTIONS)));
        }
        Ok(reader.finish(format))
    }
}

/// Tries the formats from the most distinctive to the least.
fn read(text: &str, reader: &mut Reader) -> Result<Format, Invalid> {
    let opening: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(2000).collect();
    if opening.is_empty() {
        Err(Invalid::new("The file is empty."))
    } else if json::read(text, reader) {
        Ok(Format::Json)
    } else if table::read(text, reader) {
        Ok(Format::Table)
    } else if lines::is_open_trivia_qa(&opening) {
        lines::read_open_trivia_qa(text, reader);
        Ok(Format::OpenTriviaQa)
    } else if lines::is_mox_quizz(&opening) {
        lines::read_mox_quizz(text, reader);
        Ok(Format::MoxQuizz)
    } else if qa::is_qa(&opening) {
        qa::read(text, reader);
        Ok(Format::GoodTimeTrivia)
    } else if let Some(separator) = lines::irc_separator(&opening) {
        lines::read_irc(text, separator, reader);
        Ok(Format::Irc)
    } else {
        Err(Invalid::new(
            "No questions were recognised. A spreadsheet needs a header row with a Question column and an \
             Answer column. The other formats are JSON, OpenTriviaQA, Good Time Trivia, MoxQuizz and lines \
             of question*answer. If the file is in UTF-16, choose that encoding.",
        ))
    }
}

fn too_large(limit: &str) -> Invalid {
    Invalid::new(format!("A question bank can hold at most {limit}. Split the file."))
}
