//! The line under the list when SF.BAT is missing, guessed at or out of step with the menu.

use doorwright_formats::Severity;
use egui::Ui;

use super::{CONFIRM_MAP, MapDialog};
use crate::gui::pages::door_menu::view::MenuView;
use crate::gui::pages::door_menu::{Dialog, DoorMenuPage};
use crate::gui::{Cx, widgets};
use crate::software::{Declined, Remedy, spitfire};
use crate::words::count;

const ACCEPT: &str = "Takes each door's commands as they are to be the right ones.";

impl DoorMenuPage {
    /// False if there is nothing to say.
    pub(in crate::gui::pages::door_menu) fn spitfire_notice(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        view: &MenuView,
    ) -> bool {
        let Some(own) = &view.spitfire else { return false };
        let home = &own.home;
        if cx.board.bytes(&home.batch_path).is_none() && cx.board.fault(&home.batch_path).is_none() {
            let text = "There is no SF.BAT to start the doors.";
            if widgets::notice_line(ui, Severity::Warning, text, "Create SF.BAT") {
                cx.apply(spitfire::create_batch(cx.board, &home.folder));
            }
        } else if !own.crossed.is_empty() {
            self.offer_realigning(ui, cx, view, own.crossed.len());
        } else if own.is_guessed() {
            if widgets::notice_line(ui, Severity::Warning, "What each door runs is a guess.", CONFIRM_MAP) {
                self.confirm_map(cx);
            }
        } else {
            return false;
        }
        true
    }

    fn offer_realigning(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView, crossed: usize) {
        let text = format!("Callers get the wrong game from {}.", count(crossed, "door"));
        let buttons = |ui: &mut Ui| {
            let accept = ui.add(widgets::quiet_button("Keep as they are")).on_hover_text(ACCEPT).clicked();
            let help = "Makes SF.BAT and the callers' screens follow the menu.";
            (ui.add(widgets::primary_button(ui, "Realign")).on_hover_text(help).clicked(), accept)
        };
        let (realign, accept) = widgets::sides(ui, |ui| widgets::error(ui, &text), buttons);
        if accept {
            cx.apply(spitfire::accept_wiring(cx.board, &view.node.home));
        } else if realign {
            match spitfire::realign(cx.board, &view.node.home, self.scope(view)) {
                Err(Declined { remedy: Remedy::ConfirmMap(folder, _), .. }) => {
                    let dialog = MapDialog::new(cx.board, &folder);
                    self.dialog = Some(Dialog::Map(dialog, None));
                }
                other => drop(cx.apply(other.map_err(|declined| declined.reason))),
            }
        }
    }
}
