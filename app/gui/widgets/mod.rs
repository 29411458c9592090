//! The pieces that pages are built from.

mod choice;
mod dialog;
mod diff;
mod field;
mod file;
mod file_saver;
mod layout;
mod notice;
mod outside_editor;
mod path_prompt;
mod question_form;
mod screen_picture;
mod table;
mod text_editor;

use std::path::Path;

use egui::{Button, Frame, Response, RichText, Stroke, Ui};

pub use choice::{DROP_DOWN_SIGN, choice, encoding};
pub use dialog::{
    Answer, ask, cancel_row, dialog, dialog_body, dialog_buttons, focus_by_default, is_entered, main_button,
    modal, reading_dialog,
};
pub use diff::{diff, diff_cards, summary};
pub use field::{Field, Help, focus_at_end, form_row, hinted_box, not_saved, text_box};
pub use file::{InstallPicker, file_or_offer, raw_toggle};
pub use file_saver::FileSaver;
pub use layout::{
    body_and_footer, form, form_header, header, scroll, scroll_in_margin, sides, tabbed_header, tabs,
};
pub use notice::{
    banner, error, finding, finding_at, findings, message, notice_line, said_once, severity_colour,
    severity_sign, warning, with_dos_paths,
};
pub use outside_editor::OutsideEditor;
pub use path_prompt::{PathPrompt, Pick};
pub use question_form::{QuestionForm, category_options};
pub use screen_picture::{screen_image, screen_picture};
pub use table::{Column, Row, Selection, Sort, Table, TableEvents, paint_text};
pub use text_editor::raw_editor;

use super::theme;

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::bold())
}

/// What an empty box shows, slanted so that it does not look like a value.
pub fn placeholder(text: impl Into<String>) -> RichText {
    RichText::new(text).italics()
}

pub fn subheading(ui: &mut Ui, text: &str) -> Response {
    ui.label(bold(text))
}

/// A line of small, quiet text.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap())
}

/// A DOS screen or file behind a heading that opens it. Its columns stay in line.
pub fn folded_text(ui: &mut Ui, title: &str, open: bool, text: impl FnOnce() -> String) {
    const MOST_LINES_SHOWN: usize = 200;
    egui::CollapsingHeader::new(title).id_salt((title, open)).default_open(open).show(ui, |ui| {
        let text = text().lines().take(MOST_LINES_SHOWN).collect::<Vec<_>>().join("\n");
        let label = egui::Label::new(RichText::new(text).monospace()).extend().selectable(true);
        egui::ScrollArea::horizontal().show(ui, |ui| ui.add(label));
    });
}

/// The one button of a page or dialog that does the expected thing.
pub fn primary_button(ui: &Ui, text: &str) -> Button<'static> {
    let colours = theme::colours(ui);
    Button::new(bold(text).color(colours.on_accent)).fill(colours.accent)
}

/// A button that shows its frame only under the pointer, for what is seldom needed.
pub fn quiet_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).weak()).frame_when_inactive(false)
}

/// A "…" button that opens a menu. `name` is its accessible name.
pub fn menu(ui: &mut Ui, name: &str, items: impl FnOnce(&mut Ui)) {
    let button = ui.button(bold("···")).accessible_name(name).on_hover_text(name);
    egui::Popup::menu(&button).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.x = theme::GAP;
        items(ui);
    });
}

/// A full-width panel that groups a form or a report.
pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    outlined_card(ui, theme::colours(ui).line, contents)
}

pub fn outlined_card<R>(ui: &mut Ui, outline: egui::Color32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(theme::colours(ui).panel).stroke(Stroke::new(1.0, outline));
    let card = frame.corner_radius(theme::RADIUS).inner_margin(theme::CARD_MARGIN).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    card.inner
}

/// A host path with the user's home folder as `~`.
pub fn short_path(path: &Path) -> String {
    match std::env::home_dir().filter(|_| cfg!(unix)).and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => format!("~/{}", rest.display()),
        None => path.display().to_string(),
    }
}
