//! Question banks as other programs publish them, and the files that Doorwright exports.
//!
//! ```
//! use doorwright_formats::trivia::banks::{Bank, Encoding, Export};
//!
//! let bank = Bank::parse(b"Question;Answer\nWhich planet is red?;Mars\n", Encoding::default())?;
//! let question = &bank.entries[0].question;
//! assert_eq!(question.answer(), "Mars");
//! assert!(Export::Json.write(&[(0, "Space", question)]).contains("\"Space\""));
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod answer_style;
mod columns;
mod correction;
mod encoding;
mod export;
mod json;
mod labelled;
mod lines;
mod qa;
mod reader;
mod records;
mod rows;
mod sheet;
mod slips;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod yaml;

pub use columns::ColumnRole;
pub use correction::{ExportScope, Fingerprint, QuestionCorrection};
pub use encoding::Encoding;
pub use export::Export;
pub use sheet::{Columns, Sheet};
pub use spelling::{dos_punctuation, dos_spelling};

use crate::{Invalid, Problem, Question};
use reader::Reader;

/// The kinds of file that [`Bank::parse`] recognises.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum BankFormat {
    /// Open Trivia DB's JSON, or Doorwright's own.
    #[strum(to_string = "JSON")]
    Json,
    /// `#Q`, `^` and lettered choices.
    #[strum(to_string = "OpenTriviaQA")]
    OpenTriviaQa,
    /// Good Time Trivia's `.qa`.
    #[strum(to_string = "Good Time Trivia")]
    GoodTimeTrivia,
    /// Blocks of `Question:` and `Answer:`.
    MoxQuizz,
    /// One question a line, with `*` or a backtick before its answer.
    #[strum(to_string = "IRC bot")]
    Irc,
    #[strum(to_string = "Q: and A: lines")]
    QuestionsAndAnswers,
    /// Each question with a list of its answers, or a list of records.
    #[strum(to_string = "YAML")]
    Yaml,
    #[strum(to_string = "CSV or TSV")]
    Table,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BankEntry {
    /// The line it starts on, from 1.
    pub line: usize,
    /// The bank's own name for its category, or empty.
    pub category: String,
    /// The question. It has a text and an answer, but none of the sixteen categories yet.
    pub question: Question,
    /// If it has an id from [`Export::CsvWithIds`], the question that it corrects.
    pub correction: Option<QuestionCorrection>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bank {
    pub format: BankFormat,
    /// The questions, in the file's order.
    pub entries: Vec<BankEntry>,
    /// One for each question or line that could not be read.
    pub problems: Vec<Problem>,
    /// The names of the columns, keys or labels that nothing was read from.
    pub unused: Vec<String>,
    pub sheet: Option<Sheet>,
}

impl Bank {
    pub const MAX_BYTES: usize = 64 << 20;
    /// The most questions, readable or not, that a file may hold.
    pub(crate) const MAX_QUESTIONS: usize = 500_000;

    /// Reads a bank of any [`BankFormat`], telling which by its content. A byte order mark overrides `encoding`.
    ///
    /// Bad lines become [`Bank::problems`]. Only a file that is no bank at all, or too large, is refused.
    pub fn parse(bytes: &[u8], encoding: Encoding) -> Result<Self, Invalid> {
        Self::parse_with(bytes, encoding, None)
    }

    /// Its questions, as [`Export::write`] takes them.
    pub fn for_export(&self) -> Vec<(usize, &str, &Question)> {
        (0..)
            .zip(&self.entries)
            .map(|(place, entry)| (place, entry.category.as_str(), &entry.question))
            .collect()
    }

    /// As [`Bank::parse`]. With `columns`, the file is read as a spreadsheet that has those.
    pub fn parse_with(bytes: &[u8], encoding: Encoding, columns: Option<&Columns>) -> Result<Self, Invalid> {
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
        let (format, mut sheet) = match columns {
            None => read(&text, &mut reader)?,
            Some(columns) => {
                let sheet = Sheet::by_header(&text).or_else(|| Sheet::by_contents(&text));
                let mut sheet = sheet.ok_or_else(|| Invalid::new("The file has no columns."))?;
                sheet.assign(columns)?;
                (BankFormat::Table, Some(sheet))
            }
        };
        sheet.iter_mut().for_each(|sheet| table::read(&text, sheet, &mut reader));
        if reader.is_full() {
            return Err(too_large(&format!("{} questions", Self::MAX_QUESTIONS)));
        }
        Ok(reader.finish(format, sheet))
    }
}

/// Tries the formats from the most distinctive to the least. Of a spreadsheet it finds only the columns.
fn read(text: &str, reader: &mut Reader) -> Result<(BankFormat, Option<Sheet>), Invalid> {
    let opening: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(2000).collect();
    let format = if opening.is_empty() {
        return Err(Invalid::new("The file is empty."));
    } else if json::read(text, reader) {
        BankFormat::Json
    } else if let Some(sheet) = Sheet::by_header(text) {
        return Ok((BankFormat::Table, Some(sheet)));
    } else if lines::is_open_trivia_qa(&opening) {
        lines::read_open_trivia_qa(text, reader);
        BankFormat::OpenTriviaQa
    } else {
        match (yaml::is_yaml(&opening).then(|| yaml::read(text, reader)), labelled::format_of(&opening)) {
            (Some(Ok(())), _) => BankFormat::Yaml,
            // A typed list with bullets only looks like YAML.
            (tried, Some(format))
                if tried.is_none() || !opening.iter().any(|line| line.starts_with("- question")) =>
            {
                labelled::read(text, format, reader);
                format
            }
            (Some(Err(fault)), _) => return Err(fault),
            (None, _) => return read_unlabelled(text, &opening, reader),
        }
    };
    Ok((format, None))
}

fn read_unlabelled(
    text: &str,
    opening: &[&str],
    reader: &mut Reader,
) -> Result<(BankFormat, Option<Sheet>), Invalid> {
    if qa::is_qa(opening) {
        qa::read(text, reader);
        return Ok((BankFormat::GoodTimeTrivia, None));
    }
    // "What is 2*3?,6" is a row, and "Who met Al, Bo and Cy?*Di" is not.
    let sheet = Sheet::by_contents(text);
    let has_question_cells =
        |sheet: &Sheet| !sheet.is_guess && sheet.first.cells.iter().any(|cell| cell.ends_with('?'));
    if let Some(separator) =
        lines::irc_separator(opening).filter(|_| !sheet.as_ref().is_some_and(has_question_cells))
    {
        lines::read_irc(text, separator, reader);
        return Ok((BankFormat::Irc, None));
    }
    sheet.map(|sheet| (BankFormat::Table, Some(sheet))).ok_or_else(|| {
        Invalid::new(
            "No questions were recognised. The formats are CSV, TSV, JSON, YAML, lines of Q: and A:, \
             OpenTriviaQA, Good Time Trivia, MoxQuizz and lines of question*answer. If the file is in UTF-16, \
             choose that encoding.",
        )
    })
}

fn too_large(limit: &str) -> Invalid {
    Invalid::new(format!("A question bank can hold at most {limit}. Split the file."))
}
