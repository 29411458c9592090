//! The board's own list or a door's file as text, in place of the list.

use doorwright_formats::Severity;
use doorwright_formats::dos::batch::Batch;
use egui::Ui;

use super::view::MenuView;
use super::{DoorMenuPage, TIDY};
use crate::board::Bytes;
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
        let is_laid_out = |bytes: &Bytes| Batch::parse(bytes).plain_bytes() != **bytes;
        let is_untidy = self.is_untidy.get((shown.clone(), cx.board.revision_of(shown)), || {
            shown.dos_name().ends_with(".BAT") && cx.board.bytes(shown).is_some_and(is_laid_out)
        });
        let why = "Spare room and detours in this file protect callers who are inside a door.";
        if *is_untidy && widgets::notice_line(ui, Severity::Note, why, TIDY) {
            cx.tidy_batch_files();
        }
        widgets::raw_editor(ui, cx, shown);
    }
}
