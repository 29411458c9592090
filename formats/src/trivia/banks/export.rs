//! Writes questions for other programs.

use std::borrow::Cow;
use std::str::FromStr;

use serde::Serialize;

use super::correction;
use crate::trivia::question::without_control_codes;
use crate::{Invalid, Question};

/// A format that questions can be written in. All are UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Export {
    /// For spreadsheets. A cell that one would take for a formula, number or date starts with `'`.
    Csv,
    /// With an id before each row, so that a row which comes back is read as a [`QuestionCorrection`](super::QuestionCorrection).
    CsvWithIds,
    /// A list of `category`, `question`, `answer`, `wrong`, `author` and `flags`.
    Json,
    /// For Good Time Trivia, which has no wrong choices or authors, and one category a file.
    Qa,
}

impl Export {
    /// The usual ending of the file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv | Self::CsvWithIds => "csv",
            Self::Json => "json",
            Self::Qa => "qa",
        }
    }

    /// The file for these questions, each with its place in the bank, from 0, and the name of its category.
    /// Control codes are left out, as [`Question::without_control_codes`] does it.
    pub fn write(self, questions: &[(usize, &str, &Question)]) -> String {
        let plain = questions.iter().map(|(_, category, question)| {
            (without_control_codes(category), question.without_control_codes())
        });
        let plain: Vec<_> = plain.collect();
        match self {
            Self::Csv => csv(&plain, None),
            Self::CsvWithIds => csv(&plain, Some(&correction::ids(questions))),
            Self::Json => json(&plain),
            Self::Qa => qa(&plain),
        }
    }
}

impl FromStr for Export {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self, Invalid> {
        let is_named = |to: &Self| name.eq_ignore_ascii_case(to.extension());
        let known = [Self::Csv, Self::Json, Self::Qa].into_iter().find(is_named);
        known.ok_or_else(|| Invalid::new(format!("Questions can be written as csv, json or qa, not {name}.")))
    }
}

fn csv(questions: &[(String, Question)], ids: Option<&[String]>) -> String {
    let width = questions.iter().map(|(_, question)| question.wrong().count()).max().unwrap_or(0);
    let wrong: String = (1..=width).map(|number| format!("wrong {number},")).collect();
    let seconds = questions.iter().map(|(_, question)| question.second_answers.len()).max().unwrap_or(0);
    let second: String = (1..=seconds).map(|number| format!("second answer {number},")).collect();
    let id = if ids.is_some() { "id," } else { "" };
    let mut file = format!("{id}category,question,answer,{wrong}{second}author,answer position\r\n");
    for (row, (category, question)) in questions.iter().enumerate() {
        file.extend(ids.into_iter().flat_map(|ids| [ids[row].as_str(), ","]));
        let wrong = question.wrong().chain(std::iter::repeat("")).take(width);
        let second =
            question.second_answers.iter().map(String::as_str).chain(std::iter::repeat("")).take(seconds);
        let first = [category.as_str(), question.text.as_str(), question.answer()];
        for text in first.into_iter().chain(wrong).chain(second).chain([question.author.as_str()]) {
            // Always quoted, so that a spreadsheet set to split at semicolons starts no new cell inside it.
            file.extend(["\"", &guarded(text).replace('"', "\"\""), "\","]);
        }
        file.extend(question.right.map(|right| (right + 1).to_string()));
        file.push_str("\r\n");
    }
    // Without the mark, Excel misreads accents.
    if file.is_ascii() { file } else { format!("\u{FEFF}{file}") }
}

fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// The text behind a guarding apostrophe, if the cell has one.
pub(super) fn unguarded(cell: &str) -> Option<&str> {
    cell.strip_prefix('\'').filter(|text| needs_guard(text))
}

/// Whether a spreadsheet, or an import, would take `text` for something else.
fn needs_guard(text: &str) -> bool {
    const IN_VALUES: [&str; 17] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
        "am",
        "pm",
        "e",
        "t",
        "z",
    ];
    let text = text.trim_start_matches(|first: char| first == '\'' || first.is_whitespace()).to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphabetic());
    let is_value = text.contains(|digit: char| digit.is_ascii_digit())
        && words.all(|word| IN_VALUES.iter().any(|known| known.starts_with(word)));
    is_value
        || text.starts_with(['=', '+', '-', '@', '#'])
        || matches!(text.as_str(), "true" | "false")
        || text.split('&').skip(1).any(|rest| rest.split(' ').next().is_some_and(|word| word.contains(';')))
}

fn json(questions: &[(String, Question)]) -> String {
    #[derive(Serialize)]
    struct Row<'a> {
        category: &'a str,
        question: &'a str,
        answer: &'a str,
        wrong: Vec<&'a str>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        second_answers: &'a [String],
        author: &'a str,
        flags: [&'a str; 0],
    }
    let rows = questions.iter().filter_map(|(category, question)| {
        let (answer, wrong) = (question.answer(), question.wrong().collect());
        let row = Row {
            category,
            question: &question.text,
            answer,
            wrong,
            second_answers: &question.second_answers,
            author: &question.author,
            flags: [],
        };
        serde_json::to_string(&row).ok()
    });
    format!("[\n{}\n]\n", rows.collect::<Vec<_>>().join(",\n"))
}

fn qa(questions: &[(String, Question)]) -> String {
    let block = |kind, json| format!("-- {kind} metadata begin\n{json}\n-- {kind} metadata end");
    let mut file = String::new();
    if let Some((name, _)) = questions.first()
        && !name.is_empty()
        && questions.iter().all(|(category, _)| category == name)
    {
        file = block("QA", serde_json::json!({ "category_name": name })) + "\n\n";
    }
    // The format counts lines, so a text is exactly one, even if empty.
    let line = |text: &str| if text.trim().is_empty() { "?".to_owned() } else { text.to_owned() };
    for (_, question) in questions {
        let answer = match question.answer() {
            odd if odd.is_empty() || odd.starts_with("--") => {
                block("Answer", serde_json::json!({ "answers": [odd] }))
            }
            answer if !question.second_answers.is_empty() => {
                let all = [answer].into_iter().chain(question.second_answers.iter().map(String::as_str));
                block("Answer", serde_json::json!({ "answers": all.collect::<Vec<_>>() }))
            }
            answer => line(answer),
        };
        file.extend([&line(&question.text), "\n", &answer, "\n10\n\n"]);
    }
    file
}
