//! The menu, SF.BAT or a door's file as text, in place of the list.

use doorwright_formats::Severity;
use egui::Ui;

use super::DoorMenuPage;
use crate::gui::{Cx, widgets};
use crate::software::spitfire::{self, SpitfireNode};

impl DoorMenuPage {
    pub(super) fn raw_text(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, home: &SpitfireNode) {
        let Some(shown) = &mut self.raw else { return };
        let other = Some(shown.clone()).filter(|file| ![&home.menu_path, &home.batch_path].contains(&file));
        ui.horizontal(|ui| match other {
            Some(file) => drop(widgets::subheading(ui, &cx.board.display_path(&file))),
            None => {
                for file in [&home.menu_path, &home.batch_path] {
                    ui.selectable_value(shown, file.clone(), file.dos_name());
                }
            }
        });
        let is_being_read = cx.board.kind(shown).is_none() && cx.board.exists(shown);
        if *shown == home.batch_path {
            offer_batch(ui, cx, home);
        } else if let (Err(why), false) = (cx.board.read(shown), is_being_read) {
            widgets::message(ui, Severity::Note, &why.to_string());
        } else if *shown == home.menu_path {
            widgets::note(
                ui,
                "The first line is door A, the second B, and so on. If you move lines here, SF.BAT is not changed to match.",
            );
        }
        widgets::raw_editor(ui, cx, shown);
    }
}

fn offer_batch(ui: &mut Ui, cx: &mut Cx<'_>, home: &SpitfireNode) {
    let purpose = "SF.BAT starts SPITFIRE, and holds the commands that each door's letter runs.";
    widgets::file_or_offer(ui, cx, &home.batch_path, purpose, |board| {
        spitfire::create_batch(board, &home.folder)
    });
}
