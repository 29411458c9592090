//! Running one of a door's own commands on the copy.

use egui::Ui;

use super::SelectedDoor;
use crate::gui::Cx;

#[derive(Default)]
pub struct CommandCard {}

impl CommandCard {
    pub(super) fn show(&mut self, _ui: &mut Ui, _cx: &mut Cx<'_>, _selected: &SelectedDoor<'_>) {}
}
