//! F1: the focused field, the page, and the keys.

use egui::{RichText, Ui};

use crate::gui::command::Command;
use crate::gui::pages::PageId;
use crate::gui::widgets::{self, Help};

/// True while it stays open.
pub fn help(ui: &Ui, field: Option<&Help>, page: Option<PageId>) -> bool {
    let (closed, escaped) = widgets::dialog(ui, "Help", 640.0, |ui| {
        widgets::dialog_body(ui, |ui| {
            let field = field
                .filter(|field| !field.text.is_empty())
                .map(|field| (field.title.as_str(), field.text.as_str()));
            for (title, text) in field.into_iter().chain(page.map(|page| (page.title(), page.about()))) {
                widgets::card(ui, |ui| {
                    widgets::subheading(ui, title);
                    ui.label(text);
                });
            }
            keys(ui, page);
        });
        widgets::dialog_buttons(ui, |ui| widgets::focus_by_default(ui.button("Close")).clicked())
    });
    !closed && !escaped
}

fn keys(ui: &mut Ui, page: Option<PageId>) {
    widgets::subheading(ui, "Keys");
    if let Some(own) = page.and_then(PageId::own_keys) {
        ui.label(own);
    }
    let commands: Vec<_> = Command::all().filter(|command| !command.shortcuts().is_empty()).collect();
    ui.columns(2, |columns| {
        for (ui, commands) in columns.iter_mut().zip(commands.chunks(commands.len().div_ceil(2))) {
            ui.spacing_mut().item_spacing.y = 0.0;
            for command in commands {
                let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), 24.0));
                let shortcut = RichText::new(command.shortcut_text(ui.ctx())).weak();
                widgets::cells(ui, rect, [(108.0, shortcut), (0.0, command.title().into())]);
            }
        }
    });
}
