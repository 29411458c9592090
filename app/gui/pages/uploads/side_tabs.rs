//! The Rejected, Word list and Flags tabs.

use std::sync::Arc;

use doorwright_formats::Question;
use egui::{Button, Key, Modifiers, RichText, Ui};

use crate::board::diff::visible;
use crate::board::{Board, BoardPath};
use crate::games::trivia::uploads::rejected::{self, Rejected};
use crate::games::trivia::uploads::word_list::WordList;
use crate::games::trivia::uploads::{SWITCHES, switch};
use crate::gui::pages::banks::answers;
use crate::gui::pages::trivia_common::preview;
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Memo};

const COLUMNS: &[Column] = &[
    Column::growing("Question", 1.5),
    Column::fixed("Answer", 124.0),
    Column::fixed("From", 110.0).optional(),
];

#[derive(Default)]
pub struct RejectedView {
    list: Memo<(u64, BoardPath), Vec<Rejected>>,
    selection: Selection,
    pub selected: Option<Question>,
}

impl RejectedView {
    pub fn list(&mut self, board: &Board, folder: &BoardPath) -> Arc<Vec<Rejected>> {
        self.list
            .get((board.revision_of(&rejected::path()), folder.clone()), || rejected::list(board, folder))
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) {
        let list = self.list(cx.board, folder);
        let row = |at: usize| {
            let question = &list[at].question;
            let [text, answer, alias] = [&question.text, question.answer(), &question.author]
                .map(|text| RichText::new(visible(text)));
            Row::new(visible(&question.text), [text, answer.weak(), alias.weak()])
        };
        let when_empty = "Nothing has been rejected. What you reject is kept here.";
        let table = Table::new("Rejected uploads", COLUMNS, list.len()).tall_rows().when_empty(when_empty);
        table.show(ui, &mut self.selection, row);
        preview(ui, &mut self.selected, list.get(self.selection.current()).map(|one| one.question.clone()));
    }

    pub fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) {
        let list = self.list(cx.board, folder);
        let Some(selected) = list.get(self.selection.current()) else { return };
        widgets::form_header(ui, "Rejected upload", |_| {});
        widgets::form(ui, "rejected", |ui| {
            let question = &selected.question;
            ui.label(visible(&question.text));
            ui.weak(visible(&answers(question)));
            let button = ui.add(Button::new("Bring back").shortcut_text("B")).accessible_name("Bring back");
            if button.on_hover_text("Returns it to the queue.").clicked()
                || cx.key(ui, Modifiers::NONE, Key::B)
            {
                cx.apply(rejected::bring_back(cx.board, folder, selected));
            }
        });
    }
}

pub fn switches(ui: &mut Ui, cx: &mut Cx<'_>) {
    ui.label(
        "A flag keeps an upload out of “Approve all unflagged” and the nightly merge. A suggestion does not.",
    );
    for (name, finds) in SWITCHES {
        let mut is_on = !cx.board.settings().flags_off.contains(name);
        ui.horizontal(|ui| {
            if ui.checkbox(&mut is_on, finds).changed() {
                cx.apply(if is_on { switch(cx.board, &[name], &[]) } else { switch(cx.board, &[], &[name]) });
            }
            ui.weak(name);
        });
    }
}

pub fn word_list(ui: &mut Ui, cx: &mut Cx<'_>, typed: &mut String) {
    const HELP: &str = "An upload is flagged if its question, a choice or its alias holds one of these words or \
        phrases. Whole words count, in any case, and so do disguises such as $ for s. Part several with commas.";
    ui.label(HELP);
    ui.horizontal(|ui| {
        let edit = widgets::hinted_box(typed, "A word or phrase").desired_width(280.0);
        let edit = ui.add(edit).accessible_name("New words");
        widgets::Help::attach(&edit, "Word list", HELP);
        let entered = edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let is_given = (ui.button("Add").clicked() || entered) && !typed.trim().is_empty();
        if is_given && cx.apply(Ok(WordList::add(cx.board, typed))) {
            typed.clear();
            edit.request_focus();
        }
    });
    let list = WordList::of(cx.board);
    if let Some(word) = removable_words(ui, list.own_entries()) {
        cx.apply(Ok(WordList::remove(cx.board, word)));
    }
    let starters = list.starter_entries();
    ui.collapsing(format!("Starter list ({} swear words)", starters.len()), |ui| {
        if let Some(word) = removable_words(ui, starters.iter().copied()) {
            cx.apply(WordList::allow(cx.board, word));
        }
        if !cx.board.settings().allowed_words.is_empty() && ui.button("Restore the starter list").clicked() {
            cx.apply(WordList::restore_starters(cx.board));
        }
    });
}

/// Returns the word that the sysop wants removed.
fn removable_words<'a>(ui: &mut Ui, words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut unwanted = None;
    ui.horizontal_wrapped(|ui| {
        for word in words {
            let button = Button::new(word).shortcut_text("✕").wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(button).accessible_name(format!("Remove {word}")).clicked() {
                unwanted = Some(word);
            }
        }
    });
    unwanted
}
