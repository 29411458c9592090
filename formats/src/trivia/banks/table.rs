//! CSV and TSV, as spreadsheets save them.

use super::columns::Column;
use super::correction::{Correction, GivenColumns};
use super::export::unguarded;
use super::json::texts_of;
use super::reader::{Draft, Reader, position_of};
use super::rows::{Row, rows};

/// How many rows of titles and notes may stand above the header.
const HEADER_DEPTH: usize = 30;

/// Reads `text` if one of its first rows names a question column and an answer column.
pub(super) fn read(text: &str, reader: &mut Reader) -> bool {
    let top = text.get(..text.floor_char_boundary(1 << 16)).unwrap_or(text);
    let header_by =
        |separator| rows(top, separator).take(HEADER_DEPTH).find_map(|row| Header::of(row, separator));
    let Some(header) = [',', ';', '\t', '|'].into_iter().find_map(header_by) else { return false };
    let body = || {
        rows(text, header.separator).filter(|row| row.line > header.row.line && row.cells != header.row.cells)
    };
    let style = header.answer_style(body().take(1000));
    for row in body() {
        match header.draft(&row, style) {
            Ok(draft) => reader.add(draft),
            Err(fault) => reader.report(row.line, fault),
        }
        if reader.is_full() {
            break;
        }
    }
    true
}

struct Header {
    row: Row,
    separator: char,
    /// Each known column with its place, in the order of their roles.
    columns: Vec<(Column, usize)>,
}

/// How the answer column names the right one of the choice columns.
#[derive(Clone, Copy)]
enum AnswerStyle {
    Text,
    Letter,
    NumberFrom(usize),
}

impl AnswerStyle {
    fn find(self, answer: &str, choices: &[String]) -> Option<usize> {
        let lower = answer.to_lowercase();
        let label = ["option", "choice", "answer"].iter().find_map(|noun| lower.strip_prefix(noun));
        let label = label.unwrap_or(&lower).trim_matches([' ', '_', '(', ')', '.']);
        let index = match (self, label.as_bytes()) {
            (Self::Text, _) => position_of(answer, choices),
            (Self::Letter, [letter @ b'a'..=b'z']) => Some(usize::from(letter - b'a')),
            (Self::Letter, _) => None,
            (Self::NumberFrom(first), _) => label.parse::<usize>().ok()?.checked_sub(first),
        };
        index.filter(|index| choices.get(*index).is_some_and(|choice| !choice.is_empty()))
    }
}

impl Header {
    fn of(row: Row, separator: char) -> Option<Self> {
        let named =
            row.cells.iter().enumerate().filter_map(|(place, name)| Some((Column::named(name)?, place)));
        let mut columns: Vec<_> = named.collect();
        columns.sort();
        let has = |columns: &[(Column, usize)], wanted| columns.iter().any(|(column, _)| *column == wanted);
        let mut answered = has(&columns, Column::Correct) || has(&columns, Column::Answer);
        // In the header "Q,A", the A is the answer and not the first choice.
        if !answered && let Some((last @ Column::Choice(1), _)) = columns.last_mut() {
            (*last, answered) = (Column::Answer, true);
        }
        (has(&columns, Column::Question) && answered).then_some(Self { row, separator, columns })
    }

    fn cells<'a>(&self, row: &'a Row, wanted: impl Fn(Column) -> bool) -> impl Iterator<Item = &'a str> {
        let places = self.columns.iter().filter(move |(column, _)| wanted(*column));
        places.map(|(_, place)| row.cells.get(*place).map_or("", |cell| unguarded(cell).unwrap_or(cell)))
    }

    fn cell(&self, row: &Row, wanted: Column) -> String {
        self.cells(row, |column| column == wanted).next().unwrap_or_default().to_owned()
    }

    fn answer<'a>(&self, row: &'a Row) -> &'a str {
        self.cells(row, |column| matches!(column, Column::Correct | Column::Answer))
            .next()
            .unwrap_or_default()
    }

    fn choices(&self, row: &Row) -> Vec<String> {
        let single = self.cells(row, |column| matches!(column, Column::Choice(_))).map(str::to_owned);
        single.chain(list(&self.cell(row, Column::ChoiceList))).collect()
    }

    /// The style that explains most rows, since a lone "2" may be a choice's text or its number.
    /// `None` if hardly any fits: then the choice columns hold only wrong answers.
    fn answer_style(&self, rows: impl Iterator<Item = Row>) -> Option<AnswerStyle> {
        use AnswerStyle::{Letter, NumberFrom, Text};
        let rows: Vec<_> = rows.map(|row| (self.answer(&row).to_owned(), self.choices(&row))).collect();
        let rows: Vec<_> =
            rows.iter().filter(|(_, choices)| choices.iter().any(|choice| !choice.is_empty())).collect();
        let fits = |style: AnswerStyle| {
            rows.iter().filter(|(answer, all)| style.find(answer, all).is_some()).count()
        };
        // The last of equals wins.
        let best =
            [NumberFrom(0), NumberFrom(1), Letter, Text].into_iter().max_by_key(|style| fits(*style))?;
        let all_labels = rows.iter().all(|(answer, _)| answer.len() == 1);
        (fits(best) * 4 >= rows.len() || all_labels).then_some(best)
    }

    fn draft(&self, row: &Row, style: Option<AnswerStyle>) -> Result<Draft, String> {
        if row.unclosed {
            return Err("A quote opens a cell and is never closed.".to_owned());
        }
        if row.cells.iter().skip(self.row.cells.len()).any(|cell| !cell.is_empty()) {
            return Err(
                "The row has more cells than the header. Put quotes round a text that holds the separator."
                    .to_owned(),
            );
        }
        let wrong = self.cells(row, |column| matches!(column, Column::Wrong(_))).map(str::to_owned);
        let position =
            self.cell(row, Column::Position).parse::<usize>().ok().and_then(|place| place.checked_sub(1));
        let has = |wanted: fn(Column) -> bool| self.cells(row, wanted).next().is_some();
        let given = GivenColumns {
            author: has(|column| column == Column::Author),
            wrong: has(|column| column >= Column::Wrong(0)),
            position: position.is_some(),
        };
        let correction = Correction::parse(&self.cell(row, Column::Id), given)?;
        let mut draft = Draft {
            correction,
            line: row.line,
            category: self.cell(row, Column::Category),
            text: self.cell(row, Column::Question),
            answer: self.answer(row).to_owned(),
            wrong: list(&self.cell(row, Column::WrongList)).into_iter().chain(wrong).collect(),
            position,
            author: self.cell(row, Column::Author),
            literal: correction.is_some()
                || row.cells.iter().any(|cell| unguarded(cell).is_some_and(|text| text.contains('&'))),
        };
        let choices = self.choices(row);
        match style {
            Some(style) if !draft.answer.is_empty() && choices.iter().any(|choice| !choice.is_empty()) => {
                let styles = [style, AnswerStyle::Text, AnswerStyle::Letter];
                let right = styles.iter().find_map(|style| style.find(&draft.answer, &choices));
                draft.choose(choices, right.ok_or("The answer is none of the choices.")?);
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
