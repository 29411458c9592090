//! The frame's own dialogs.

mod help;
mod palette;
mod unsaved;

use egui::Ui;

pub(super) use help::help;
pub(super) use palette::{Palette, PaletteChoice};
pub(super) use unsaved::{clash, draft, leave, must_stop, review};

use super::welcome::Welcome;
use super::{Destination, widgets};
use crate::board::disk::Preferences;

pub(super) enum Answer<T> {
    Waiting,
    Cancelled,
    Given(T),
}

impl<T> Answer<T> {
    fn of(given: Option<T>, cancelled: bool) -> Self {
        given.map_or(if cancelled { Self::Cancelled } else { Self::Waiting }, Self::Given)
    }
}

pub(super) fn open(ui: &Ui, welcome: &mut Welcome, preferences: &Preferences) -> Answer<Destination> {
    let ((start, cancelled), escaped) = widgets::dialog(ui, "Another board", 560.0, |ui| {
        let start = widgets::dialog_body(ui, |ui| welcome.choices(ui, preferences));
        (start, widgets::cancel_row(ui))
    });
    Answer::of(start, cancelled || escaped)
}
