//! F1: the focused field, the page, and the keys.

use egui::Ui;

use crate::gui::command::Command;
use crate::gui::pages::PageId;
use crate::gui::widgets::{self, Help};

/// True while it stays open.
pub fn help(ui: &Ui, field: Option<&Help>, page: Option<PageId>) -> bool {
    let field = field.filter(|field| !field.text.is_empty()).cloned();
    let about = page.map(|page| Help { title: page.title().to_owned(), text: page.about() });
    let (closed, escaped) = widgets::dialog(ui, "Help", 640.0, |ui| {
        widgets::dialog_body(ui, |ui| {
            for Help { title, text } in field.into_iter().chain(about) {
                widgets::card(ui, |ui| {
                    widgets::subheading(ui, &title);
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
    ui.label(
        "In a list, the arrows, PgUp, PgDn, Home and End select, and Enter goes to the form. Esc leads back to the list.",
    );
    if let Some(own) = page.and_then(PageId::own_keys) {
        ui.label(own);
    }
    let commands: Vec<_> = Command::all().filter(|command| !command.shortcuts().is_empty()).collect();
    let (left, right) = commands.split_at(commands.len().div_ceil(2));
    ui.spacing_mut().interact_size.y = 0.0;
    egui::Grid::new("keys").spacing([24.0, 4.0]).show(ui, |ui| {
        for (row, first) in left.iter().enumerate() {
            for command in [first].into_iter().chain(right.get(row)) {
                ui.weak(command.shortcut_text(ui.ctx()));
                ui.label(command.title());
            }
            ui.end_row();
        }
    });
}
