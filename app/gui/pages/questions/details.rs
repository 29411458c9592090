//! What stands under the preview: one question's form, a new question's, or what can be done to many.

use std::collections::BTreeSet;

use doorwright_formats::{Category, Question};
use egui::{Key, Modifiers, Ui};

use super::indexed_bank::IndexedBank;
use super::list::QuestionList;
use super::repeat_check::RepeatCheck;
use crate::board::{BoardPath, Refusal};
use crate::games::trivia::questions;
use crate::gui::Cx;
use crate::gui::pages::layout::bytes_view;
use crate::gui::pages::trivia_common::file_problems;
use crate::gui::widgets::{self, QuestionForm};
use crate::words::count;

#[derive(Default)]
pub struct QuestionDetails {
    pub shows_bytes: bool,
    pub form: QuestionForm,
    /// The selected question's place and what it was when selected, with the check of any edit to it.
    selected: Option<(usize, Question, RepeatCheck)>,
    /// A question that is being written, and is not in the file yet.
    new: Option<NewQuestion>,
}

#[derive(Default)]
struct NewQuestion {
    typed: Question,
    form: QuestionForm,
    refusal: Option<Refusal>,
    repeats: RepeatCheck,
    /// Add was clicked, and waits for the check. True if a repeat was in sight by then.
    adding: Option<bool>,
}

impl QuestionDetails {
    pub fn start_new(&mut self, indexed_bank: &IndexedBank, category: Category) {
        let choices = vec![String::new(); indexed_bank.layout.choice_count()];
        let typed = Question { category: Some(category), choices, right: Some(0), ..Question::default() };
        self.new.get_or_insert(NewQuestion { typed, ..NewQuestion::default() }).form.focus();
    }

    /// Forgets the form of the question that was selected.
    pub fn leave(&mut self) {
        (self.form, self.selected) = (QuestionForm::default(), None);
    }

    /// Returns the question to preview.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        indexed_bank: &IndexedBank,
        list: &mut QuestionList,
        is_writable: bool,
    ) -> Option<Question> {
        let names = cx.board.category_names(&indexed_bank.path.parent()).unwrap_or_default();
        if self.new.is_some() && is_writable {
            return self.new_question(ui, cx, indexed_bank, list, &names);
        }
        let selected = list.selected.first().and_then(|place| Some((*place, indexed_bank.question(*place)?)));
        let Some((place, question)) = selected else {
            file_problems(ui, cx, &indexed_bank.path);
            return None;
        };
        ui.add_enabled_ui(is_writable, |ui| selection_row(ui, cx, &indexed_bank.path, &list.selected));
        widgets::form(ui, "question", |ui| {
            if list.selected.len() > 1 {
                ui.label("Moving keeps every question in its place.");
                ui.label(format!("Deleting does not. {}", questions::POSITIONS_SHIFT));
            } else if self.shows_bytes {
                bytes_view::show(ui, &indexed_bank.layout, indexed_bank.record(place).unwrap_or_default());
            } else {
                let board = cx.board;
                let edit = |edited: &Question| questions::edit(board, &indexed_bank.path, place, edited);
                ui.add_enabled_ui(is_writable, |ui| {
                    ui.push_id(place, |ui| {
                        self.form.show(ui, cx, &question, (&indexed_bank.layout, &names), edit)
                    })
                });
                self.selected.take_if(|(known, ..)| *known != place);
                let (_, original, repeats) =
                    self.selected.get_or_insert_with(|| (place, question.clone(), RepeatCheck::default()));
                if *original != question {
                    repeats.show(ui, board, &indexed_bank.path, &question, Some(place));
                }
            }
            file_problems(ui, cx, &indexed_bank.path);
        });
        Some(question)
    }

    fn new_question(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        indexed_bank: &IndexedBank,
        list: &mut QuestionList,
        names: &[String; 16],
    ) -> Option<Question> {
        let new = self.new.as_mut()?;
        let (mut add, mut cancel) =
            (ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter)), false);
        let is_warned = new.repeats.repeated().is_some();
        widgets::form_header(ui, "New question", |ui| {
            let button =
                widgets::primary_button(ui, if is_warned { "Add anyway" } else { "Add to the bank" });
            add |= ui.add(button).on_hover_text("Ctrl-Enter").clicked();
            cancel = ui.button("Cancel").clicked();
        });
        let draft = widgets::form(ui, "new question", |ui| {
            let draft = new.form.show_new(ui, &new.typed, (&indexed_bank.layout, names)).clone();
            new.refusal.iter().for_each(|refusal| widgets::error(ui, refusal));
            new.repeats.show(ui, cx.board, &indexed_bank.path, &draft, None);
            draft
        });
        new.adding = new.adding.or(add.then_some(is_warned));
        let is_repeat = new.repeats.repeated().is_some();
        let add =
            new.adding.take_if(|_| new.repeats.is_current).is_some_and(|is_warned| is_warned || !is_repeat);
        if add {
            let added =
                questions::add(cx.board, &indexed_bank.path, &draft).and_then(|change| cx.try_apply(&change));
            new.refusal = added.err();
        } else if draft != new.typed {
            let misfit = indexed_bank.layout.encode(&draft, None).err();
            new.refusal = misfit.filter(|_| is_filled_in(&draft)).map(Refusal::from);
        }
        if add || draft != new.typed || is_repeat != is_warned {
            // The refusal was drawn before this.
            ui.ctx().request_repaint();
        }
        new.typed.clone_from(&draft);
        if add && new.refusal.is_none() {
            list.select_added(indexed_bank.len());
        }
        self.new.take_if(|new| cancel || add && new.refusal.is_none());
        Some(draft)
    }
}

/// Until then, what a new question lacks is only what has yet to be typed.
fn is_filled_in(question: &Question) -> bool {
    let has_choice = question.choices.len() == 1 || question.wrong().next().is_some();
    !question.text.is_empty() && !question.answer().is_empty() && has_choice
}

/// Names the selection, and offers to move or delete it.
fn selection_row(ui: &mut Ui, cx: &mut Cx<'_>, bank: &BoardPath, places: &BTreeSet<usize>) {
    let title = match places.first() {
        Some(place) if places.len() == 1 => format!("Question {}", place + 1),
        _ => format!("{} selected", count(places.len(), "question")),
    };
    let mut target = None;
    let delete = widgets::form_header(ui, &title, |ui| {
        if places.len() > 1 {
            let names = cx.board.category_names(&bank.parent()).unwrap_or_default();
            widgets::choice(ui, "Move to", &mut target, widgets::category_options(Some("Move to…"), &names));
        }
        let button = ui.add(widgets::quiet_button("Delete")).on_hover_text(questions::POSITIONS_SHIFT);
        widgets::Help::attach(&button, "Delete", questions::POSITIONS_SHIFT);
        button.clicked()
    });
    if let Some(category) = target {
        cx.apply(questions::set_category(cx.board, bank, places, category));
    } else if delete {
        cx.apply(questions::delete(cx.board, bank, places));
    }
}
