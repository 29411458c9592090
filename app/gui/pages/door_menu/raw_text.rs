//! The board's own list or a door's file as text, in place of the list.

use doorwright_formats::Severity;
use egui::Ui;

use super::DoorMenuPage;
use super::view::MenuView;

use crate::gui::{Cx, widgets};

impl DoorMenuPage {
    pub(super) fn raw_text(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let Some(shown) = &mut self.raw else { return };
        let spitfire = view.spitfire.as_ref().filter(|spitfire| spitfire.has_file(shown));
        if let Some(spitfire) = spitfire {
            spitfire.raw_heading(ui, cx, shown);
        } else {
            ui.horizontal(|ui| widgets::subheading(ui, &cx.board.display_path(shown)));
            let is_being_read = cx.board.kind(shown).is_none() && cx.board.exists(shown);
            if let (Err(why), false) = (cx.board.read(shown), is_being_read) {
                widgets::message(ui, Severity::Note, &why.to_string());
            }
        }

        widgets::raw_editor(ui, cx, shown);
    }
}
