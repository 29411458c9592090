//! Choosing a board: the first page, and the body of the Open dialog.

use std::path::PathBuf;

use egui::{CentralPanel, RichText, Ui};

use super::widgets::{self, Column, PathPrompt, Pick, Row, Selection, Table};
use super::{Destination, theme};
use crate::board::Refusal;
use crate::board::disk::{Preferences, Sample};

const WIDTH: f32 = 560.0;
const WHICH_FOLDER: &str = "The folder of Synchronet or Mystic, or drive C: of a SPITFIRE, PCBoard or other DOS board. You can also drop it on this window.";
/// Two lines of text.
const NOTE_HEIGHT: f32 = 36.0;
const COLUMNS: &[Column] = &[Column::growing("Board", 1.0), Column::growing("Folder", 1.5)];
const SAMPLES: [(&str, Sample); 3] = [
    ("Try the sample board", Sample::Spitfire),
    ("Try a Synchronet board", Sample::Synchronet),
    ("Try a Mystic board", Sample::Mystic),
];
const MOST_ROWS: usize = 6;

#[derive(Default)]
pub(super) struct Welcome {
    /// Why the last folder did not open.
    pub refusal: Option<Refusal>,
    prompt: PathPrompt,
    selection: Selection,
}

impl Welcome {
    pub fn page(&mut self, ui: &mut Ui, preferences: &Preferences, opening: bool) -> Option<Destination> {
        let page = |ui: &mut Ui| {
            ui.add_space((ui.available_height() * 0.2 - 64.0).max(theme::WIDE_GAP));
            let column = ui
                .available_rect_before_wrap()
                .shrink2(egui::vec2((ui.available_width() - WIDTH).max(0.0) / 2.0, 0.0));
            ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                ui.heading(RichText::new("Doorwright").size(32.0));
                ui.label("Install, test and look after the doors of a DOS bulletin board. Nothing is written until you save, and every save keeps a backup.");
                ui.add_space(theme::WIDE_GAP);
                let start = self.choices(ui, preferences);
                if opening {
                    widgets::note(ui, "Opening…");
                }
                start
            })
            .inner
        };
        CentralPanel::default().show(ui, |ui| widgets::scroll(ui, "welcome", page)).inner
    }

    pub fn choices(&mut self, ui: &mut Ui, preferences: &Preferences) -> Option<Destination> {
        widgets::subheading(ui, "Open a board");
        let mut start =
            self.prompt.show(ui, "The board's folder", Pick::Folder, "Open").map(Destination::Board);
        // A refusal takes the place of the note, so that nothing below it moves.
        ui.allocate_ui(egui::vec2(ui.available_width(), NOTE_HEIGHT), |ui| {
            ui.set_min_height(NOTE_HEIGHT);
            match &self.refusal {
                Some(refusal) => widgets::error(ui, refusal),
                None => drop(widgets::note(ui, WHICH_FOLDER)),
            }
        });
        if !preferences.recent.is_empty() {
            widgets::subheading(ui, "Recent boards");
            start = self.recent(ui, preferences).map(Destination::Board).or(start);
        }
        ui.add_space(theme::GAP);
        widgets::subheading(ui, "New to Doorwright?");
        ui.horizontal(|ui| {
            for (label, sample) in SAMPLES {
                if ui.button(label).clicked() {
                    start = Some(Destination::Sample(sample));
                }
            }
        });
        widgets::note(ui, "The first is a SPITFIRE board. Each is a scratch copy, so nothing can go wrong.");
        start
    }

    fn recent(&mut self, ui: &mut Ui, preferences: &Preferences) -> Option<PathBuf> {
        let folders = &preferences.recent;
        let height = (folders.len().min(MOST_ROWS) + 1) as f32 * theme::TABLE_ROW_HEIGHT;
        let table = Table::new("Recent boards", COLUMNS, folders.len()).height(height);
        let events = table.show(ui, &mut self.selection, |row| {
            let folder = &folders[row];
            let own_name = || folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
            let name = preferences.board_names.get(folder).cloned().unwrap_or_else(own_name);
            let place = widgets::short_path(folder);
            Row::new(&place, [RichText::new(name), RichText::new(&place).weak()])
        });
        folders.get(self.selection.current()).filter(|_| events.clicked || events.entered).cloned()
    }
}
