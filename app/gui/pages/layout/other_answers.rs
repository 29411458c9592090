//! Asks whether the field behind the answer is accepted too, when the file does not show it.

use doorwright_formats::trivia::questions::Role;
use egui::Ui;

use super::draft::{LayoutDraft, WhichFile};
use super::reading::DecodedFile;
use crate::games::trivia::questions::layout_text::OTHER_ANSWERS_QUESTION;
use crate::gui::widgets;

fn is_asked(draft: &LayoutDraft, bank: &DecodedFile) -> bool {
    bank.is_unsure_of_other_answers() && !draft.bank.is_confirmed()
}

pub fn is_unanswered(draft: &LayoutDraft, bank: &DecodedFile) -> bool {
    is_asked(draft, bank) && !draft.knows_other_answers
}

pub fn ask(ui: &mut Ui, draft: &mut LayoutDraft, bank: &DecodedFile) {
    let Some(layout) = bank.fitting().filter(|_| is_asked(draft, bank)) else { return };
    widgets::warning(ui, OTHER_ANSWERS_QUESTION);
    ui.horizontal(|ui| {
        for (role, text) in
            [(Role::SecondAnswer, "The door accepts it too"), (Role::Wrong, "It is a wrong choice")]
        {
            if ui.radio(draft.knows_other_answers && layout.count_of(role) > 0, text).clicked()
                && let Ok(layout) = layout.with_other_answers(role)
            {
                draft.describe(WhichFile::Bank, layout.description().clone());
                draft.knows_other_answers = true;
                ui.ctx().request_repaint();
            }
        }
    });
}
