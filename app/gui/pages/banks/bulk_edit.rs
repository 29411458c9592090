//! Tidy, and Find and replace. Every question that would change is shown first.

use std::collections::BTreeSet;
use std::sync::Arc;

use doorwright_formats::Severity;
use egui::{Key, Modifiers, RichText, Ui};

use super::{answers, list_height};
use crate::board::diff::visible;
use crate::board::{BoardPath, Refusal};
use crate::games::trivia::questions::bulk::{BulkEdit, Edit};
use crate::games::trivia::tidy;
use crate::gui::pages::{Entry, Page};
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Derived};
use crate::words::count;

const COLUMNS: &[Column] = &[
    Column::fixed("No.", 64.0),
    Column::growing("Now", 1.0),
    Column::growing("Afterwards", 1.0),
    Column::fixed("", 120.0),
];
const DETAILS_HEIGHT: f32 = 96.0;

#[derive(Clone, Default, PartialEq)]
pub enum Operation {
    #[default]
    Tidy,
    Replace {
        from: String,
        to: String,
    },
}

/// The file's revision, what is done, and whether to the selection alone.
type PlanKey = (u64, Operation, bool);

/// A page that lists questions holds one of these.
#[derive(Default)]
pub struct BulkEdits {
    /// Opened as soon as the list is shown.
    pub wanted: Option<Operation>,
    dialog: Option<BulkEditDialog>,
}

#[derive(Default)]
struct BulkEditDialog {
    operation: Operation,
    path: BoardPath,
    selected: BTreeSet<usize>,
    is_selection_only: bool,
    plan: Derived<PlanKey, Arc<Result<BulkEdit, Refusal>>>,
    row: Selection,
    left_out: BTreeSet<usize>,
    refusal: Option<Refusal>,
}

impl Operation {
    const REPLACE: Self = Self::Replace { from: String::new(), to: String::new() };

    fn title(&self) -> &'static str {
        if *self == Self::Tidy { "Tidy" } else { "Find and replace" }
    }
}

impl BulkEdits {
    /// The palette's actions on the questions or the uploads, for a page that holds this in `edits`.
    pub fn entries<P: Page>(what: &str, edits: fn(&mut P) -> &mut Self) -> [Entry; 2] {
        [("Tidy the", Operation::Tidy), ("Find and replace in the", Operation::REPLACE)].map(
            |(verb, operation)| {
                Entry::action(format!("{verb} {what}"), move |page, _| {
                    edits(page).wanted = Some(operation.clone())
                })
            },
        )
    }

    pub fn buttons(&mut self, ui: &mut Ui, is_enabled: bool) {
        for operation in [Operation::Tidy, Operation::REPLACE] {
            if ui.add_enabled(is_enabled, egui::Button::new(operation.title())).clicked() {
                self.wanted = Some(operation);
            }
        }
    }

    /// A dialog starts with the `selected` questions if there are several, and otherwise with the whole file.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>, path: &BoardPath, selected: &BTreeSet<usize>) {
        let by_key = cx.key(ui, Modifiers::COMMAND, Key::H).then_some(Operation::REPLACE);
        if let Some(operation) = by_key.or(self.wanted.take()) {
            let (path, selected, is_selection_only) = (path.clone(), selected.clone(), selected.len() > 1);
            self.dialog =
                Some(BulkEditDialog { operation, path, selected, is_selection_only, ..Default::default() });
        }
        self.dialog.take_if(|dialog| {
            let (done, escaped) =
                widgets::dialog(ui, dialog.operation.title(), 1200.0, |ui| dialog.contents(ui, cx));
            done || escaped
        });
    }
}

impl BulkEditDialog {
    fn contents(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) -> bool {
        ui.horizontal(|ui| self.controls(ui));
        let key = (cx.board.revision_of(&self.path), self.operation.clone(), self.is_selection_only);
        let plan = self.plan.get(ui.ctx(), key.clone(), || {
            let (board, path, operation) = (cx.board.clone(), self.path.clone(), self.operation.clone());
            let places = self.is_selection_only.then(|| self.selected.clone());
            move || {
                Arc::new(match operation {
                    Operation::Tidy => tidy::plan(&board, &path, places.as_ref()),
                    Operation::Replace { from, to } => {
                        BulkEdit::replace(&board, &path, places.as_ref(), (&from, &to))
                    }
                })
            }
        });
        let outcome = plan.cloned();
        let (plan, when_empty) = match outcome.as_deref() {
            None => (None, "Looking…".to_owned()),
            Some(Ok(plan)) => (Some(plan), "No question would change.".to_owned()),
            Some(Err(refusal)) => (None, refusal.to_string()),
        };
        let edits = plan.map_or(&[][..], |plan| &plan.edits);
        self.list(ui, edits, &when_empty);

        let is_made = |edit: &&Edit| edit.record.is_ok() && !self.left_out.contains(&edit.place);
        let changes = edits.iter().filter(is_made).count();
        let ready = plan.filter(|_| changes > 0 && self.plan.is_for(&key));
        let trouble = match (&self.refusal, plan.map_or(0, BulkEdit::misfits)) {
            (Some(refusal), _) => Some(refusal.to_string()),
            (None, 0) => None,
            (None, misfits) => {
                Some(format!("{} would not fit, and will not change.", count(misfits, "question")))
            }
        };
        let say_trouble = |ui: &mut Ui| trouble.iter().for_each(|text| widgets::warning(ui, text));
        let (is_accepted, is_cancelled) = widgets::sides(ui, say_trouble, |ui| {
            let button = widgets::primary_button(ui, &format!("Change {}", count(changes, "question")));
            let mut button = ui.add_enabled(ready.is_some(), button).on_hover_text("Ctrl-Enter");
            if self.operation == Operation::Tidy && ready.is_some() {
                button = widgets::focus_by_default(button);
            }
            let by_key = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
            (button.clicked() || by_key, ui.button("Cancel").clicked())
        });
        if let Some(plan) = ready.filter(|_| is_accepted) {
            self.refusal =
                plan.change(cx.board, &self.left_out).and_then(|change| cx.try_apply(&change)).err();
            return self.refusal.is_none();
        }
        is_cancelled
    }

    fn controls(&mut self, ui: &mut Ui) {
        match &mut self.operation {
            Operation::Tidy => {
                drop(ui.weak("Capitals as the bank has them, spacing, question marks and control codes."))
            }
            Operation::Replace { from, to } => {
                ui.label("Find");
                let find = ui.add(widgets::text_box(from).desired_width(220.0)).accessible_name("Find");
                let help = "The exact text, capitals included, in questions and answers.";
                widgets::Help::attach(&find, "Find", help);
                widgets::focus_by_default(find);
                ui.label("Replace with");
                ui.add(widgets::text_box(to).desired_width(220.0)).accessible_name("Replace with");
            }
        }
        if !self.selected.is_empty() {
            let label = format!("Only the selection ({})", self.selected.len());
            ui.checkbox(&mut self.is_selection_only, label);
        }
    }

    fn list(&mut self, ui: &mut Ui, edits: &[Edit], when_empty: &str) {
        let row = |at: usize| {
            let Edit { place, before, after, record, doubt } = &edits[at];
            let [was, becomes] = [before, after].map(|question| {
                visible(&if before.text == after.text { answers(question) } else { question.text.clone() })
            });
            let state = match record {
                Err(_) => RichText::new("⚠ does not fit"),
                Ok(_) if self.left_out.contains(place) => RichText::new("left out").weak(),
                Ok(_) => RichText::new(if doubt.is_some() { "check names" } else { "" }),
            };
            let name = format!("Question {} becomes: {becomes}", place + 1);
            let [number, was] = [(place + 1).to_string(), was].map(|text| RichText::new(text).weak());
            Row::new(name, [number, was, becomes.into(), state])
        };
        let table = Table::new("Changes", COLUMNS, edits.len()).tall_rows().height(list_height(ui, 340.0));
        let mut toggles = table.when_empty(when_empty).show(ui, &mut self.row, row).deleted;
        let current = edits.get(self.row.current());
        super::scrolled(ui, "details", DETAILS_HEIGHT, |ui| {
            let Some(Edit { place, before, after, record, doubt }) = current else { return };
            for (lead, question) in [("Now", before), ("Afterwards", after)] {
                ui.label(visible(&format!("{lead}: {}  {}", question.text, answers(question))));
            }
            match record {
                Err(reason) => widgets::warning(ui, reason),
                Ok(_) => {
                    let mut is_left_out = self.left_out.contains(place);
                    ui.horizontal(|ui| {
                        toggles |= ui.checkbox(&mut is_left_out, "Leave this one as it is (Del)").changed();
                        doubt.iter().for_each(|doubt| widgets::message(ui, Severity::Note, doubt));
                    });
                }
            }
        });
        if let Some(edit) = current.filter(|edit| toggles && !self.left_out.remove(&edit.place)) {
            self.left_out.insert(edit.place);
        }
    }
}
