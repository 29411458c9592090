//! A door's maintenance in the board's events.

use egui::Ui;

use super::SelectedDoor;
use crate::gui::Cx;

#[derive(Default)]
pub struct NightlyCard {}

impl NightlyCard {
    pub(super) fn show(&mut self, _ui: &mut Ui, _cx: &mut Cx<'_>, _selected: &SelectedDoor<'_>) {}
}
