//! Choosing a board: the first page, and the body of the Open dialog.

use doorwright_formats::Severity;
use egui::{CentralPanel, RichText, Ui};

use super::widgets::{self, PathPrompt, Pick};
use super::{Start, theme};
use crate::board::Refusal;
use crate::board::disk::Preferences;

const WIDTH: f32 = 560.0;

#[derive(Default)]
pub(super) struct Welcome {
    /// Why the last folder did not open.
    pub refusal: Option<Refusal>,
    prompt: PathPrompt,
}

impl Welcome {
    pub fn page(&mut self, ui: &mut Ui, preferences: &Preferences, opening: bool) -> Option<Start> {
        let page = |ui: &mut Ui| {
            ui.add_space((ui.available_height() * 0.2 - 64.0).max(theme::WIDE_GAP));
            let column = ui
                .available_rect_before_wrap()
                .shrink2(egui::vec2((ui.available_width() - WIDTH).max(0.0) / 2.0, 0.0));
            ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                ui.heading(RichText::new("Doorwright").size(32.0));
                ui.label("Edit, check and preview the doors of a DOS bulletin board. Nothing is written until you save, and every save keeps a backup.");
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

    pub fn choices(&mut self, ui: &mut Ui, preferences: &Preferences) -> Option<Start> {
        widgets::subheading(ui, "Open a board");
        let mut start = self.prompt.show(ui, "The board's folder", Pick::Folder, "Open").map(Start::Board);
        widgets::note(
            ui,
            "The folder that holds SPITFIRE and its doors, usually drive C:. You can also drop it on this window.",
        );
        if let Some(refusal) = &self.refusal {
            widgets::banner(ui, Severity::Error, &refusal.to_string(), None);
        }
        if !preferences.recent.is_empty() {
            ui.add_space(theme::GAP);
            widgets::subheading(ui, "Recent boards");
        }
        for folder in &preferences.recent {
            let button = egui::Button::new(widgets::short_path(folder)).right_text("").truncate();
            if ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
                start = Some(Start::Board(folder.clone()));
            }
        }
        ui.add_space(theme::GAP);
        widgets::subheading(ui, "New to Doorwright?");
        ui.horizontal(|ui| {
            if ui.button("Try the sample board").clicked() {
                start = Some(Start::Sample);
            }
            widgets::note(ui, "A scratch copy, so nothing can go wrong.");
        });
        start
    }
}
