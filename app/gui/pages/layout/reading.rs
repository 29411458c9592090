//! What a file looks like through the layout in the form.

use doorwright_formats::trivia::questions::{Description, Layout, OtherAnswers, QuestionFile, Storage};
use doorwright_formats::{Invalid, Problem, Question, Severity};
use egui::{RichText, Ui};

use super::bytes_view;
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Bytes};
use crate::games::trivia::questions::{check_confirmable, layout_text, read_through};
use crate::gui::pages::trivia_common::category_name;
use crate::gui::theme;
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::words::count;

/// Enough to judge by: the table shows this many, spread from the first record to the last.
const MOST_ROWS: usize = 500;
const BYTES_WITHOUT_A_RECORD: usize = 600;

/// The board's revision, and the descriptions of the file and of the bank.
pub type CacheKey = (u64, Description, Description);

pub struct DecodedFile {
    pub layout: Result<Layout, Invalid>,
    misfit: Option<Invalid>,
    problems: Vec<Problem>,
    total: usize,
    has_aliases: bool,
    other_answers: Option<OtherAnswers>,
    bytes: Bytes,
    /// Each with its place in the file.
    records: Vec<(usize, Vec<u8>)>,
}

impl DecodedFile {
    pub fn new(board: &Board, path: &BoardPath, description: Description, bank: Description) -> Self {
        let (layout, bytes) = (Layout::new(description), board.bytes(path).cloned().unwrap_or_default());
        let file = layout.as_ref().ok().map(|layout| read_through(board, path, layout));
        let total = file.as_ref().map_or(0, QuestionFile::len);
        let rows = total.min(MOST_ROWS);
        let places = (0..rows).map(|row| row * (total - 1) / (rows - 1).max(1));
        let records: Vec<_> =
            places.filter_map(|place| Some((place, file.as_ref()?.record(place)?.to_vec()))).collect();
        let has_alias =
            |layout: &Layout| records.iter().any(|(_, record)| !layout.decode(record).author.is_empty());
        Self {
            misfit: layout.as_ref().ok().and_then(|layout| {
                check_confirmable(board, path, layout, Layout::new(bank).ok().as_ref()).err()
            }),
            problems: file.iter().flat_map(QuestionFile::problems).collect(),
            has_aliases: layout.as_ref().is_ok_and(has_alias),
            other_answers: file.as_ref().and_then(QuestionFile::other_answers),
            records,
            total,
            layout,
            bytes,
        }
    }

    /// The layout, if it makes sense and the file fits it.
    pub fn fitting(&self) -> Option<&Layout> {
        self.layout.as_ref().ok().filter(|_| self.misfit.is_none())
    }

    /// Through a layout that does not fit, a cut record or a wrong count means nothing.
    pub fn problems(&self) -> &[Problem] {
        self.fitting().map_or(&[], |_| &self.problems)
    }

    /// Whether only the sysop can say what the field behind the answer holds.
    pub fn is_unsure_of_other_answers(&self) -> bool {
        self.fitting().is_some() && self.other_answers == Some(OtherAnswers::Unsure)
    }

    pub fn question(&self, row: usize) -> Option<Question> {
        Some(self.layout.as_ref().ok()?.decode(&self.records.get(row)?.1))
    }

    /// One row, so that nothing moves while the layout is corrected.
    pub fn summary(&self, ui: &mut Ui) {
        let text = match (&self.layout, &self.misfit) {
            (Err(reason), _) | (_, Some(reason)) => {
                let sign = widgets::severity_sign(Severity::Error);
                RichText::new(format!("{sign} {reason}")).color(theme::colours(ui).error)
            }
            (Ok(layout), None) => {
                format!("{}. {}", count(self.total, "question"), layout_text::summary(layout)).into()
            }
        };
        ui.add(egui::Label::new(text).truncate());
    }

    pub fn table(&self, ui: &mut Ui, names: &[String; 16], selection: &mut Selection, height: f32) {
        let mut columns = vec![
            Column::fixed("No.", if self.total < 10_000 { 48.0 } else { 68.0 }).optional(),
            Column::growing("Question", 1.4),
            Column::fixed("Answer", 120.0),
            Column::fixed("Category", 112.0).optional(),
        ];
        columns.extend(self.has_aliases.then_some(Column::fixed("Alias", 100.0).optional()));
        let table = Table::new("Records", &columns, self.records.len())
            .tall_rows()
            .height(height)
            .when_empty("There are no whole records.");
        table.show(ui, selection, |row| {
            let (number, question) = (self.records[row].0 + 1, self.question(row).unwrap_or_default());
            let accepted =
                [question.answer()].into_iter().chain(question.second_answers.iter().map(String::as_str));
            let (text, answer) =
                (visible(&question.text), visible(&accepted.collect::<Vec<_>>().join(" or ")));
            let name = format!("Record {number}: {text} Answer: {answer}");
            let category = category_name(question.category, names);
            let [number, category, alias] = [number.to_string(), category, visible(&question.author)]
                .map(|text| RichText::new(text).weak());
            Row::new(name, [number, text.into(), answer.into(), category, alias])
        });
    }

    /// A record's bytes by field, or without one the start of the file.
    pub fn bytes(&self, ui: &mut Ui, row: usize) {
        if let (Ok(layout), Some((_, record))) = (&self.layout, self.records.get(row)) {
            bytes_view::show(ui, layout, record);
        } else if self.bytes.is_empty() {
            ui.weak("The file is empty or not there.");
        } else {
            let start = &self.bytes[..self.bytes.len().min(BYTES_WITHOUT_A_RECORD)];
            ui.label(bytes_view::bytes(ui, start, theme::colours(ui).muted, Storage::Padded));
        }
    }
}
