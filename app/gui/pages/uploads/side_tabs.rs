//! The Rejected and Word list tabs.

use std::sync::Arc;

use doorwright_formats::Question;
use egui::{Key, Modifiers, RichText, ScrollArea, Ui};

use crate::actions::uploads::rejected::{self, Rejected};
use crate::actions::uploads::word_list::WordList;
use crate::board::diff::visible;
use crate::board::{Board, BoardPath};
use crate::gui::{Cx, Memo, theme, widgets};

#[derive(Default)]
pub struct RejectedView {
    list: Memo<(u64, BoardPath), Vec<Rejected>>,
    place: usize,
    selected: Option<Question>,
}

impl RejectedView {
    pub fn list(&mut self, board: &Board, folder: &BoardPath) -> Arc<Vec<Rejected>> {
        self.list
            .get((board.revision_of(&rejected::path()), folder.clone()), || rejected::list(board, folder))
    }

    pub fn selected_question(&self) -> Option<Question> {
        self.selected.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, folder: &BoardPath) {
        let list = self.list(cx.board, folder);
        self.place = self.place.min(list.len().saturating_sub(1));
        let selected = list.get(self.place);
        if std::mem::replace(&mut self.selected, selected.map(Rejected::question)) != self.selected {
            ui.ctx().request_repaint();
        }
        let Some(selected) = selected else {
            return widgets::card(ui, |ui| {
                widgets::subheading(ui, "Nothing has been rejected");
                ui.label("Rejected uploads are kept here, and can be brought back at any time.");
            });
        };
        ui.horizontal(|ui| {
            let button =
                ui.add(egui::Button::new("Bring back").shortcut_text("B")).accessible_name("Bring back");
            if button.clicked() || cx.key(ui, Modifiers::NONE, Key::B) {
                cx.apply(rejected::bring_back(cx.board, folder, selected));
            }
            widgets::note(ui, "Returns the selected upload to the queue.");
        });
        self.rows(ui, &list);
    }

    fn rows(&mut self, ui: &mut Ui, list: &[Rejected]) {
        let columns = [(0.0, "Question"), (124.0, "Answer"), (124.0, "From")];
        widgets::column_titles(ui, &columns);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().id_salt("rejected").auto_shrink(false).show_rows(
            ui,
            theme::ROW_HEIGHT,
            list.len(),
            |ui, range| {
                for place in range {
                    let question = list[place].question();
                    let row = widgets::row(ui, &question.text, place == self.place, theme::ROW_HEIGHT);
                    let [text, answer, alias] = [&question.text, question.answer(), &question.author]
                        .map(|text| RichText::new(visible(text)));
                    widgets::cells(
                        ui,
                        row.rect,
                        columns.map(|(width, _)| width).into_iter().zip([text, answer.weak(), alias.weak()]),
                    );
                    if row.clicked() || row.gained_focus() {
                        self.place = place;
                        ui.ctx().request_repaint();
                    }
                }
            },
        );
    }
}

pub fn word_list(ui: &mut Ui, cx: &mut Cx<'_>, typed: &mut String) {
    const HELP: &str = "An upload is flagged if its question, a choice or its alias holds one of these words or \
        phrases. Only whole words count, in any case. Part several with commas.";
    ui.label(HELP);
    ui.horizontal(|ui| {
        let edit = widgets::text_box(typed).hint_text("A word or phrase").desired_width(280.0);
        let edit = ui.add(edit).accessible_name("New words");
        widgets::Help::attach(&edit, "Word list", HELP);
        let entered = edit.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let is_given = (ui.button("Add").clicked() || entered) && !typed.trim().is_empty();
        if is_given && cx.apply(Ok(WordList::add(cx.board, typed))) {
            typed.clear();
            edit.request_focus();
        }
    });
    ui.horizontal_wrapped(|ui| {
        for word in WordList::of(cx.board).entries() {
            let button = egui::Button::new(word).shortcut_text("✕").wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(button).accessible_name(format!("Remove {word}")).clicked() {
                cx.apply(Ok(WordList::remove(cx.board, word)));
            }
        }
    });
}
