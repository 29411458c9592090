//! The frame's own dialogs.

mod help;
mod palette;
mod unsaved;

use egui::Ui;

pub(super) use help::help;
pub(super) use palette::{Palette, PaletteChoice};
pub(super) use unsaved::{clash, draft, leave, must_stop, review};

use super::welcome::Welcome;
use super::widgets::Answer;
use super::{Destination, widgets};
use crate::board::disk::Preferences;

pub(super) fn open(ui: &Ui, welcome: &mut Welcome, preferences: &Preferences) -> Answer<Destination> {
    widgets::ask(ui, "Another board", 560.0, |ui| {
        let start = widgets::dialog_body(ui, |ui| welcome.choices(ui, preferences));
        (start, widgets::cancel_row(ui))
    })
}
