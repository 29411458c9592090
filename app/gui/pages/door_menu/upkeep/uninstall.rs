//! Taking a door off the board, with its files.

use egui::Ui;

use super::SelectedDoor;
use crate::gui::Cx;

#[derive(Default)]
pub struct UninstallCard {}

impl UninstallCard {
    pub(super) fn show(&mut self, _ui: &mut Ui, _cx: &mut Cx<'_>, _selected: &SelectedDoor<'_>) {}
}
