//! Finds the rows whose cells stand in the wrong columns, and those that hold a total or a note, by how they differ
//! from the other rows.

use std::collections::HashMap;

use super::rows::Row;
use super::{ColumnRole, Sheet};

/// More short rows than this at the foot of a sheet are questions.
pub(super) const LONGEST_FOOTER: usize = 5;
/// All that the label of a total is made of, as in "Number of questions".
const TOTAL_WORDS: [&str; 11] =
    ["total", "totals", "subtotal", "grand", "sum", "count", "average", "number", "of", "questions", "rows"];

/// What a sheet's rows are usually like.
pub(super) struct UsualRow<'a> {
    sheet: &'a Sheet,
    rows: usize,
    /// How many of them have a question mark, or a whole sentence for their question.
    worded: usize,
    question: usize,
    answer: usize,
    columns: Vec<UsualColumn<'a>>,
}

#[derive(Default)]
struct UsualColumn<'a> {
    /// In how many rows it is there at all, holds text, ends in a question mark, and is a sentence.
    present: usize,
    filled: usize,
    asking: usize,
    long: usize,
    counts: HashMap<&'a str, usize>,
}

impl<'a> UsualRow<'a> {
    pub fn of(sheet: &'a Sheet, sample: &'a [Row]) -> Self {
        let column = |place: usize| {
            let mut column = UsualColumn::default();
            for cell in sample.iter().filter_map(|row| row.cells.get(place)) {
                column.present += 1;
                column.filled += usize::from(!cell.is_empty());
                column.asking += usize::from(cell.ends_with('?'));
                column.long += usize::from(words(cell) > 3);
                *column.counts.entry(cell).or_default() += 1;
            }
            column
        };
        let [question, answer] = [ColumnRole::Question, ColumnRole::Answer]
            .map(|role| sheet.places(role).first().copied().unwrap_or(0));
        let worded = sample.iter().filter(|row| is_worded(row, question)).count();
        Self {
            sheet,
            rows: sample.len(),
            worded,
            question,
            answer,
            columns: (0..sheet.roles.len()).map(column).collect(),
        }
    }

    /// How the row has slipped, if it has.
    pub fn slip(&self, row: &Row) -> Option<String> {
        let places = || 0..self.columns.len();
        let stray =
            places().find(|place| self.holds_the_question(row, *place) || self.holds_the_next(row, *place));
        if let Some(place) = stray {
            let (cell, title) = (row.cell(place), &self.sheet.titles[place]);
            return Some(format!(
                "The row's cells have slipped: “{cell}” stands under “{title}”. Look for a missing cell, or a \
                 separator inside a text."
            ));
        }
        self.is_short(row).then(|| {
            format!(
                "The row has {} cells and others have more, so its cells may have slipped. Add what is missing, \
                 or a separator for each blank cell.",
                row.cells.len()
            )
        })
    }

    /// Whether the row has just a few words and no choices, where most have a sentence.
    pub fn is_like_a_note(&self, row: &Row) -> bool {
        use ColumnRole::{Choice, ChoiceList, Position, Wrong, WrongList};
        let mut filled = self.sheet.roles.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_empty());
        self.worded >= 2
            && self.worded + LONGEST_FOOTER.max(self.rows / 10) >= self.rows
            && self.worded * 2 >= self.rows
            && !is_worded(row, self.question)
            && !filled.any(|(role, _)| matches!(role, Choice | ChoiceList | Position | Wrong | WrongList))
    }

    fn holds_the_question(&self, row: &Row, place: usize) -> bool {
        let (cell, asked, column) = (row.cell(place), row.cell(self.question), &self.columns[place]);
        if place == self.question || asked.contains('?') {
            return false;
        }
        // Not counting this row.
        let is_seldom = |count: usize| count.saturating_sub(1) * 4 < self.rows;
        let is_usual = |count: usize| count * 2 >= self.rows;
        let usual = &self.columns[self.question];
        let is_longer = words(cell) > words(asked);
        // A separator inside the question leaves its end in the next cell.
        let is_its_end =
            place == self.question + 1 && cell.starts_with(char::is_lowercase) && is_usual(usual.asking);
        let asks =
            cell.ends_with('?') && is_seldom(column.asking) && (is_longer && words(cell) > 2 || is_its_end);
        let is_label = matches!(self.sheet.roles[place], ColumnRole::Category | ColumnRole::Id);
        asks || is_label
            && words(cell) > 4
            && words(asked) < 4
            && is_seldom(column.long)
            && is_usual(usual.long)
            && column.counts.get(cell).is_none_or(|count| *count == 1)
    }

    /// Whether a cell holds one of the few values of the next column, which is blank here and nowhere else.
    fn holds_the_next(&self, row: &Row, place: usize) -> bool {
        let Some(next) = self.columns.get(place + 1).filter(|_| row.cell(place + 1).is_empty()) else {
            return false;
        };
        let times = |column: &UsualColumn| column.counts.get(row.cell(place)).copied().unwrap_or(0);
        let is_label = !matches!(
            self.sheet.roles[place + 1],
            ColumnRole::Wrong | ColumnRole::Choice | ColumnRole::SecondAnswer
        );
        is_label
            && !row.cell(place).is_empty()
            && times(next) >= 2
            && times(&self.columns[place]) * 4 <= times(next).max(4)
    }

    /// Whether it lacks a cell that the other rows fill. Any of its cells could be the missing one.
    fn is_short(&self, row: &Row) -> bool {
        let is_two_way = ["true", "false", "yes", "no"]
            .iter()
            .any(|word| row.cell(self.answer).eq_ignore_ascii_case(word));
        let is_expected = |column: &UsualColumn| {
            column.filled >= 2
                && column.present * 3 >= self.rows * 2
                && column.filled * 10 >= column.present * 9
        };
        let needed = self.question.max(self.answer) + 1;
        let is_bare = row.cells.len() == needed && self.columns.len() > needed + 1;
        row.cells.len() >= needed
            && !is_bare
            && !is_two_way
            && self.columns.iter().skip(row.cells.len()).any(is_expected)
    }
}

/// Whether the row is a label such as "Total:", and then only figures.
pub(super) fn is_total(row: &Row) -> bool {
    let mut cells = row.cells.iter().filter(|cell| !cell.is_empty());
    let is_total_word = |word: &str| TOTAL_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
    cells.next().is_some_and(|label| label.trim_end_matches([':', ' ']).split(' ').all(is_total_word))
        && cells.all(|cell| cell.starts_with(|first: char| first.is_ascii_digit() || first == '='))
}

fn is_worded(row: &Row, question: usize) -> bool {
    row.asks() || words(row.cell(question)) > 3
}

fn words(text: &str) -> usize {
    text.split_whitespace().count()
}
