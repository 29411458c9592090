//! The levels, lives and apples of each difficulty.

use doorwright_formats::Severity;
use doorwright_formats::nibbles::{Constants, Difficulty, Setting};
use egui::Ui;

use crate::board::Board;
use crate::games::nibbles::levels::LevelFiles;
use crate::gui::widgets::{self, Field};
use crate::gui::{Cx, theme};

pub(super) fn show(ui: &mut Ui, cx: &mut Cx<'_>, files: &LevelFiles, constants: &Constants, total: usize) {
    const HELP: [&str; 3] =
        ["How many levels win the game.", "The lives at the start.", "The apples that clear a level."];
    let mut refusals = Vec::new();
    egui::Grid::new("constants").min_col_width(theme::LABEL_WIDTH * 0.7).show(ui, |ui| {
        ["", "Levels", "Lives", "Apples"].into_iter().for_each(|title| drop(ui.weak(title)));
        ui.end_row();
        for difficulty in Difficulty::ALL {
            ui.weak(difficulty.to_string());
            for (setting, help) in Setting::ALL.into_iter().zip(HELP) {
                let label = format!("{difficulty} {}", format!("{setting:?}").to_lowercase());
                let help = format!("{help} The constant is {}.", setting.name(difficulty));
                let usual = setting.usual(difficulty).to_string();
                let field = Field::new(&label, &help).placeholder(&usual).width(64.0);
                let line = constants.line(setting, difficulty);
                let field = line.into_iter().fold(field, |field, line| field.at(&files.constants, line));
                let value =
                    constants.get(setting, difficulty).map_or_else(String::new, |value| value.to_string());
                let set = |board: &Board, text: &str| {
                    files.set(board, setting, difficulty, text.trim().parse().unwrap_or(0))
                };
                refusals.extend(field.edit(ui, cx, &value, set).1);
            }
            ui.end_row();
        }
    });
    for refusal in refusals {
        widgets::not_saved(ui, &refusal);
    }
    let findings = cx.findings.iter().filter(|finding| finding.file == files.constants);
    findings.for_each(|finding| widgets::finding(ui, cx, finding));
    let played =
        Difficulty::ALL.into_iter().filter_map(|difficulty| constants.get(Setting::Levels, difficulty));
    if let Some(played) = played.max().filter(|played| (*played as usize) < total) {
        let text =
            format!("No game gets past level {played}. Raise a number under Levels to play all {total}.");
        widgets::message(ui, Severity::Note, &text);
    }
}
