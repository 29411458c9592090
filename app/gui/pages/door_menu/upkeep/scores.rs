//! A door's score files, and publishing one as a bulletin.

use egui::Ui;

use super::SelectedDoor;
use crate::gui::Cx;

#[derive(Default)]
pub struct ScoresCard {}

impl ScoresCard {
    pub(super) fn show(&mut self, _ui: &mut Ui, _cx: &mut Cx<'_>, _selected: &SelectedDoor<'_>) {}
}
