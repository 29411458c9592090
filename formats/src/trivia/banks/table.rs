//! CSV and TSV, as spreadsheets save them.

use super::Bank;
use super::answer_style::AnswerStyle;
use super::correction::{GivenColumns, QuestionCorrection};
use super::export::unguarded;
use super::reader::{Draft, Reader};
use super::records::texts_of;
use super::rows::{Row, rows};
use super::slips::{LONGEST_FOOTER, UsualRow, is_total};
use super::{ColumnRole, Sheet};

/// How many rows show what the others are like.
const SAMPLE_ROWS: usize = 1000;
const NO_QUESTION: &str = "The row looks like a total or a note, and is left out. If it is a question, end it with a question mark.";

pub(super) fn read(text: &str, sheet: &mut Sheet, reader: &mut Reader) {
    let (first, has_header, separator) = (sheet.first.clone(), sheet.has_header, sheet.separator);
    let is_header = |row: &Row| has_header && row.cells == first.cells;
    let body = || rows(text, separator).filter(|row| row.line >= first.line && !is_header(row));
    let sample: Vec<_> = body().take(SAMPLE_ROWS).collect();
    sheet.describe(&sample);
    if sheet.is_guess {
        return;
    }
    let table =
        Table { places: ColumnRole::ALL.map(|(role, ..)| sheet.places(role)), width: sheet.roles.len() };
    let offered: Vec<_> =
        sample.iter().map(|row| (table.cell(row, ColumnRole::Answer), table.choices(row))).collect();
    let (style, usual) = (AnswerStyle::of_most(&offered), UsualRow::of(sheet, &sample));
    let mut footer = Vec::new();
    for row in body().take(Bank::MAX_QUESTIONS) {
        if usual.is_like_a_note(&row) { footer.push(row.line) } else { footer.clear() }
    }
    let footer_start = footer.first().filter(|_| footer.len() <= LONGEST_FOOTER).unwrap_or(&usize::MAX);
    if let Some(line) = sheet.full_title.filter(|_| has_header) {
        let message = format!(
            "This row is taken for a title, and line {} for the names of the columns. If either is a question, \
             end it with a question mark.",
            first.line
        );
        reader.report(line, message);
    }
    let mut has_own_ids = false;
    for row in body() {
        match table.draft(&row, style, &usual) {
            Ok(draft) if draft.correction.is_none() && (is_total(&row) || row.line >= *footer_start) => {
                reader.report(row.line, NO_QUESTION)
            }
            Ok(draft) => {
                has_own_ids |= draft.correction.is_some();
                reader.add(draft);
            }
            Err(fault) => reader.report(row.line, fault),
        }
        if reader.is_full() {
            break;
        }
    }
    for (place, role) in sheet.roles.iter().enumerate() {
        let is_filled = !sheet.examples[place].is_empty();
        let is_there = is_filled || has_header && !first.cell(place).is_empty();
        if *role == ColumnRole::Unused && is_there || *role == ColumnRole::Id && is_filled && !has_own_ids {
            reader.leave_unused(&sheet.titles[place]);
        }
    }
}

struct Table {
    /// The columns of each role.
    places: [Vec<usize>; ColumnRole::ALL.len()],
    width: usize,
}

impl Table {
    fn cells(&self, row: &Row, role: ColumnRole) -> impl Iterator<Item = String> {
        let cells = self.places[role as usize].iter().map(|place| row.cell(*place));
        cells.map(|cell| unguarded(cell).unwrap_or(cell).to_owned())
    }

    fn cell(&self, row: &Row, role: ColumnRole) -> String {
        self.cells(row, role).next().unwrap_or_default()
    }

    fn choices(&self, row: &Row) -> Vec<String> {
        self.cells(row, ColumnRole::Choice).chain(list(&self.cell(row, ColumnRole::ChoiceList))).collect()
    }

    fn draft(&self, row: &Row, style: Option<AnswerStyle>, usual: &UsualRow) -> Result<Draft, String> {
        use ColumnRole::*;
        if row.unclosed {
            return Err("A quote opens a cell and is never closed.".to_owned());
        }
        if row.cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(
                "The row has more cells than the header. Put quotes round a text that holds the separator."
                    .to_owned(),
            );
        }
        if let Some(slip) = usual.slip(row) {
            return Err(slip);
        }
        let position = self.cell(row, Position).parse::<usize>().ok().and_then(|place| place.checked_sub(1));
        let has = |role: ColumnRole| !self.places[role as usize].is_empty();
        let given = GivenColumns {
            author: has(Author),
            wrong: [Wrong, WrongList, Choice, ChoiceList].into_iter().any(has),
            second_answers: has(SecondAnswer),
            position: position.is_some(),
        };
        let correction = QuestionCorrection::parse(&self.cell(row, Id), given)?;
        let mut draft = Draft {
            correction,
            line: row.line,
            category: self.cell(row, Category),
            text: self.cell(row, Question),
            answer: self.cell(row, Answer),
            wrong: list(&self.cell(row, WrongList)).into_iter().chain(self.cells(row, Wrong)).collect(),
            second_answers: self.cells(row, SecondAnswer).collect(),
            position,
            author: self.cell(row, Author),
            literal: correction.is_some()
                || row.cells.iter().any(|cell| unguarded(cell).is_some_and(|text| text.contains('&'))),
        };
        let choices = self.choices(row);
        match style {
            Some(style) if !draft.answer.is_empty() && choices.iter().any(|choice| !choice.is_empty()) => {
                let right =
                    style.find(&draft.answer, &choices).ok_or("The answer is none of the choices.")?;
                draft.choose(choices, right);
            }
            _ => draft.wrong.extend(choices.into_iter().filter(|choice| *choice != draft.answer)),
        }
        Ok(draft)
    }
}

/// Several answers in one cell: a JSON or Python list, or parted by bars or semicolons.
fn list(cell: &str) -> Vec<String> {
    if let Some(inside) = cell.strip_prefix('[').and_then(|cell| cell.strip_suffix(']')) {
        return serde_json::from_str(cell).map(|value| texts_of(&value)).unwrap_or_else(|_| {
            let inside = inside.replace("\", ", "', ").replace("', \"", "', '");
            inside.trim_matches(['\'', '"']).split("', '").map(str::to_owned).collect()
        });
    }
    // Decoded first, because an entity ends in a semicolon.
    let cell = html_escape::decode_html_entities(cell);
    let separator = if cell.contains('|') { '|' } else { ';' };
    cell.split_terminator(separator).map(|part| part.trim().to_owned()).collect()
}
