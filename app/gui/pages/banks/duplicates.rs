//! The questions of the bank that repeat an earlier one.

use std::sync::Arc;

use doorwright_formats::Question;
use egui::{RichText, Ui};

use super::{answers, list_height, scrolled};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Refusal};
use crate::games::trivia::duplicates::{self, Likeness, Match, Progress};
use crate::games::trivia::questions::{bank_path, delete, readable};
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Derived};
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::fixed("Kind", 104.0),
    Column::growing("Later question", 1.0),
    Column::growing("Earlier question", 1.0),
];

#[derive(Default)]
pub struct DuplicatesDialog {
    found: Derived<u64, Arc<Result<Found, Refusal>>>,
    selection: Selection,
    refusal: Option<Refusal>,
}

struct Found {
    questions: Vec<Question>,
    repeats: Vec<(usize, Match)>,
}

impl DuplicatesDialog {
    /// True when it is finished with.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) -> bool {
        let path = bank_path(cx.board, folder);
        let found = self
            .found
            .get_with_progress(ui.ctx(), cx.board.revision_of(&path), || {
                let (board, path) = (cx.board.clone(), path.clone());
                move |progress: Progress| Arc::new(Found::of(&board, &path, progress))
            })
            .cloned();
        let is_current = !self.found.is_running();
        let (mut unwanted, mut later_copies) = (Vec::new(), Vec::new());
        match found.as_deref() {
            Some(Ok(found)) => {
                // Of a conflict or a similar pair, only the sysop knows which to keep.
                later_copies = found.of_kind(Likeness::Duplicate);
                unwanted
                    .extend(ui.add_enabled_ui(is_current, |ui| found.show(ui, &mut self.selection)).inner);
            }
            Some(Err(refusal)) => widgets::error(ui, refusal),
            None => {}
        }
        self.refusal.iter().for_each(|refusal| widgets::error(ui, refusal));
        let closed = widgets::dialog_buttons(ui, |ui| {
            let closed =
                widgets::focus_by_default(ui.button(if found.is_some() { "Close" } else { "Cancel" }))
                    .clicked();
            let all = egui::Button::new(format!("Delete {}", count(later_copies.len(), "later duplicate")));
            if !later_copies.is_empty() && ui.add_enabled(is_current, all).clicked() {
                unwanted = later_copies;
            }
            self.found.progress_bar(ui, "Comparing the questions");
            closed
        });
        if !unwanted.is_empty() {
            self.refusal = delete(cx.board, &path, &unwanted.into_iter().collect())
                .and_then(|change| cx.try_apply(&change))
                .err();
        }
        closed
    }
}

impl Found {
    fn of(board: &Board, path: &BoardPath, progress: Progress) -> Result<Self, Refusal> {
        let questions: Vec<_> = readable(board, path)?.questions().collect();
        let repeats =
            duplicates::find_repeats(&questions, progress).ok_or_else(|| Refusal::new("Cancelled."))?;
        Ok(Self { questions, repeats })
    }

    fn of_kind(&self, likeness: Likeness) -> Vec<usize> {
        self.repeats.iter().filter(|(_, found)| found.likeness == likeness).map(|(at, _)| *at).collect()
    }

    /// Returns the question that the sysop wants deleted.
    fn show(&self, ui: &mut Ui, selection: &mut Selection) -> Option<usize> {
        let all = count(self.questions.len(), "question");
        if self.repeats.is_empty() {
            ui.label(format!("No repeats among {all}."));
            return None;
        }
        let [duplicates, conflicts, similar] =
            [Likeness::Duplicate, Likeness::Conflict, Likeness::Similar].map(|kind| self.of_kind(kind).len());
        ui.label(format!(
            "{} and {} among {all}, and {similar} that may be the same in other words. A conflict is the same \
             question with another answer.",
            count(duplicates, "duplicate"),
            count(conflicts, "conflict")
        ));
        let numbered = |index: usize| visible(&format!("{}  {}", index + 1, self.questions[index].text));
        let row = |at: usize| {
            let (later, Match { index, likeness }) = self.repeats[at];
            let kind = match likeness {
                Likeness::Duplicate => "duplicate",
                Likeness::Conflict => "⚠ conflict",
                Likeness::Similar => "similar",
            };
            let cells = [kind.to_owned(), numbered(later), numbered(index)];
            Row::new(format!("{kind}: {}", numbered(later)), cells.map(RichText::new))
        };
        let table =
            Table::new("Repeats", COLUMNS, self.repeats.len()).tall_rows().height(list_height(ui, 320.0));
        let is_deleted = table.show(ui, selection, row).deleted;
        let (later, earlier) = *self.repeats.get(selection.current())?;
        let mut unwanted = is_deleted.then_some(later);
        scrolled(ui, "details", 76.0, |ui| {
            for index in [later, earlier.index] {
                let question = &self.questions[index];
                let text = |ui: &mut Ui| {
                    drop(ui.label(visible(&format!("{}  {}", question.text, answers(question)))))
                };
                if widgets::sides(ui, text, |ui| {
                    ui.button(format!("Delete question {}", index + 1)).clicked()
                }) {
                    unwanted = Some(index);
                }
            }
        });
        unwanted
    }
}
