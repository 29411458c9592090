//! The line under the list while doors run each other's commands.

use doorwright_formats::Severity;
use egui::Ui;

use super::letter_map::MapDialog;
use super::view::MenuView;
use super::{Dialog, DoorMenuPage};
use crate::board::diff::count;
use crate::gui::{Cx, widgets};
use crate::software::{Declined, Remedy, spitfire};

const ACCEPT: &str = "Takes each door's commands as they are to be the right ones.";

impl DoorMenuPage {
    pub(super) fn offer_realigning(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView) {
        let text = format!("Callers get the wrong game from {}.", count(view.crossed.len(), "door"));
        let (realign, accept) = widgets::sides(
            ui,
            |ui| widgets::message(ui, Severity::Error, &text),
            |ui| {
                let accept =
                    ui.add(widgets::quiet_button("Keep as they are")).on_hover_text(ACCEPT).clicked();
                let help = "Makes SF.BAT and the callers' screens follow the menu.";
                (ui.add(widgets::primary_button(ui, "Realign")).on_hover_text(help).clicked(), accept)
            },
        );
        if accept {
            cx.apply(spitfire::accept_wiring(cx.board, &view.home.folder));
        } else if realign {
            match spitfire::realign(cx.board, &view.home.folder, self.scope(view)) {
                Err(Declined { remedy: Remedy::ConfirmMap(folder, _), .. }) => {
                    let dialog = MapDialog::new(cx.board, &folder);
                    self.dialog = Some(Dialog::Map(dialog, None));
                }
                other => drop(cx.apply(other.map_err(|declined| declined.reason))),
            }
        }
    }
}
