//! Updating a door from a newer archive.

use egui::Ui;

use super::super::DoorMenuPage;
use super::super::editing::Dialog;
use super::{SelectedDoor, UpdateDialog};
use crate::doors::upkeep::InstalledDoor;
use crate::gui::Cx;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx<'_>, selected: &SelectedDoor<'_>) {
    ui.label("Drop a newer archive on the window, or choose one. Your settings and the players' data stay.");
    if ui.button("Choose a newer archive…").clicked() {
        match InstalledDoor::of(cx.board, &selected.door.id, selected.node) {
            Ok(door) => cx.go_and(move |page: &mut DoorMenuPage, _| {
                page.dialog = Some(Dialog::Update(Box::new(UpdateDialog::new(vec![door.clone()], None))));
            }),
            Err(refusal) => cx.refuse(refusal),
        }
    }
}
