//! Dialogs over the window.

use egui::{Frame, Id, Key, Modal, Modifiers, Order, Response, Ui};

use crate::gui::{keyboard, theme};

/// egui puts a modal on the level of drop-down lists, where a click raises it over its own lists.
pub fn modal(name: &str) -> Modal {
    let id = Id::unique(name);
    Modal::new(id).area(Modal::default_area(id).order(Order::Middle))
}

/// A dialog over the window. The second value is true when the sysop pressed Escape.
pub fn dialog<R>(ui: &Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    let frame = Frame::popup(ui.style()).inner_margin(theme::DIALOG_MARGIN).corner_radius(theme::RADIUS);
    let width = width.min(ui.ctx().content_rect().width() - 80.0);
    let shown = modal(title).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(width);
        let is_typing = ui.ctx().text_edit_focused();
        ui.data_mut(|data| data.insert_temp(was_typing(), is_typing));
        ui.heading(title);
        contents(ui)
    });
    // egui centres a dialog by the size that it had last, so one that has grown is drawn again.
    let (slot, size) = (shown.response.id.with("size"), shown.response.rect.size());
    let before: egui::Vec2 = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(slot), size));
    if (before - size).length() > theme::WIDE_GAP {
        ui.ctx().request_discard("a dialog changed size");
    }
    let has_keys = shown.is_top_modal && !shown.any_popup_open;
    (shown.inner, has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)))
}

/// How one frame of a dialog ended.
pub enum Answer<T> {
    Waiting,
    Cancelled,
    Given(T),
}

/// A dialog that asks for something. `contents` gives the answer once there is one, and whether Cancel was clicked.
pub fn ask<T>(
    ui: &Ui,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> (Option<T>, bool),
) -> Answer<T> {
    let ((given, cancelled), escaped) = dialog(ui, title, width, contents);
    given.map_or(if cancelled || escaped { Answer::Cancelled } else { Answer::Waiting }, Answer::Given)
}

/// A dialog that only shows something, with a Close button. True while it stays open.
pub fn reading_dialog(ui: &Ui, title: &str, width: f32, body: impl FnOnce(&mut Ui)) -> bool {
    let (closed, escaped) = dialog(ui, title, width, |ui| {
        dialog_body(ui, body);
        dialog_buttons(ui, |ui| main_button(ui, "Close"))
    });
    !closed && !escaped
}

/// The button that Enter presses in a dialog. True when it is pressed.
pub fn main_button(ui: &mut Ui, text: &str) -> bool {
    focus_by_default(ui.add(super::primary_button(ui, text))).clicked()
}

/// The part of a dialog that scrolls when the window is too low for it.
pub fn dialog_body<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let room = ui.ctx().content_rect().height() - 200.0;
    let area = egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room);
    area.auto_shrink([false, true]).show(ui, keyboard::scrolled_by_keys(contents)).inner
}

/// A dialog's last row. Add the buttons from left to right: the main one first, and Cancel last.
pub fn dialog_buttons<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(theme::SMALL_GAP);
    super::sides(ui, |_| {}, buttons)
}

/// A last row with nothing but Cancel. True when that is clicked.
pub fn cancel_row(ui: &mut Ui) -> bool {
    dialog_buttons(ui, |ui| ui.button("Cancel").clicked())
}

/// Whether Enter has just ended the typing in a one-line box of this dialog, which stands for its main button.
pub fn is_entered(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Enter))
        && ui.memory(|memory| memory.focused().is_none())
        && ui.data(|data| data.get_temp(was_typing())) == Some(true)
}

fn was_typing() -> Id {
    Id::unique("was typing when the dialog began")
}

/// Gives `response` the keyboard whenever nothing else has it, as a dialog's main control should.
pub fn focus_by_default(response: Response) -> Response {
    // Nothing has the focus while Tab hands it on, or while Enter leaves a box.
    if response.ctx.input(|input| input.key_pressed(Key::Tab) || input.key_pressed(Key::Enter)) {
        response.ctx.request_repaint();
    } else if response.ctx.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    response
}
