//! Updating a door from a newer archive.

use egui::Ui;

use super::SelectedDoor;
use crate::gui::Cx;

#[derive(Default)]
pub struct UpdateCard {}

impl UpdateCard {
    pub(super) fn show(&mut self, _ui: &mut Ui, _cx: &mut Cx<'_>, _selected: &SelectedDoor<'_>) {}
}
