//! Looks for the question that the sysop is typing, as for an upload.

use doorwright_formats::Question;
use egui::Ui;

use crate::board::diff::{one_line, visible};
use crate::board::{Board, BoardPath};
use crate::games::trivia::uploads::{self, Flag, RepeatedQuestion};
use crate::gui::{Derived, widgets};

#[derive(Default)]
pub struct RepeatCheck {
    found: Derived<(u64, Question), Option<RepeatedQuestion>>,
    /// What `found` is for has not been typed over since.
    pub is_current: bool,
}

impl RepeatCheck {
    /// Warns of a repeat. `own_place` is where the bank has the question, if it is not new.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        board: &Board,
        bank: &BoardPath,
        typed: &Question,
        own_place: Option<usize>,
    ) {
        let key = (board.revision(), typed.clone());
        self.found.get(ui.ctx(), key.clone(), || {
            let (board, folder, typed) = (board.clone(), bank.parent(), typed.clone());
            // Without its answer, every repeat would be a conflict.
            move || {
                (!typed.answer().is_empty())
                    .then(|| uploads::repeated_by(&board, &folder, &typed, own_place))?
            }
        });
        self.is_current = self.found.is_for(&key);
        if let Some(repeated) = self.repeated() {
            let (reason, twin) =
                (Flag::Repeats(repeated.clone()).reason(), visible(&one_line(&repeated.question)));
            widgets::warning(ui, format!("{reason} Number {}: {twin}", repeated.number));
        }
    }

    pub fn repeated(&self) -> Option<&RepeatedQuestion> {
        self.found.latest()?.as_ref()
    }
}
