//! How a page is arranged: its header, tabs, footer, form and whatever scrolls.

use egui::{
    Align, AsIdSalt, Key, Label, Layout, Modifiers, RichText, Role, Sense, Stroke, Ui, UiBuilder, WidgetInfo,
    WidgetText, vec2,
};

use crate::gui::{keyboard, theme};

/// A page's first row: its title, a quiet count, and buttons. Add those from left to right, the main one last.
pub fn header(ui: &mut Ui, title: &str, count: &str, buttons: impl FnOnce(&mut Ui)) {
    let titles = |ui: &mut Ui| {
        ui.heading(title);
        // Less room would show little but an ellipsis.
        if ui.available_width() >= 3.0 * theme::WIDE_GAP {
            ui.add(Label::new(RichText::new(count).weak()).truncate());
        }
    };
    sides(ui, titles, buttons);
}

/// One row with text at the left, cut to fit, and controls at the right, added from left to right as Tab runs.
pub fn sides<R>(ui: &mut Ui, text: impl FnOnce(&mut Ui), controls: impl FnOnce(&mut Ui) -> R) -> R {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL_HEIGHT));
    let child = |ui: &mut Ui, rect| {
        ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
    };
    // The controls are placed by the width that they took last time, and drawn again if that has changed.
    let expected = ui.data(|data| data.get_temp(id)).unwrap_or(row.width());
    let start = (row.right() - expected).max(row.left());
    let mut right = child(ui, row.translate(vec2(start - row.left(), 0.0)));
    let shown = controls(&mut right);
    let width = right.min_rect().width();
    ui.data_mut(|data| data.insert_temp(id, width));
    if (width - expected).abs() > 1.0 && width > 0.0 {
        ui.ctx().request_discard("a row of controls changed width");
        ui.ctx().request_repaint();
    }
    let room = row.with_max_x((row.right() - width - theme::GAP).max(row.left()));
    let mut left = child(ui, room);
    left.shrink_clip_rect(room.expand(2.0));
    left.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    text(&mut left);
    shown
}

/// Splits the room that is left into a body, and one row at the foot that never moves.
pub fn body_and_footer(ui: &mut Ui) -> (Ui, Ui) {
    let (_, room) = ui.allocate_space(ui.available_size());
    let (body, footer) = room.split_top_bottom_at_y(room.bottom() - theme::CONTROL_HEIGHT);
    let body = UiBuilder::new().id_salt("body").max_rect(body.with_max_y(body.bottom() - theme::GAP));
    let footer = UiBuilder::new().id_salt("footer").max_rect(footer);
    (ui.new_child(body), ui.new_child(footer.layout(Layout::left_to_right(Align::Center))))
}

/// Tabs side by side, as one Tab stop in which Left and Right choose. Call it inside a row.
pub fn tabs<T: PartialEq + Copy>(ui: &mut Ui, chosen: &mut T, tabs: &[(T, &str)]) {
    let (colours, strip) = (theme::colours(ui), ui.scope_id().with("tabs"));
    let mut at = tabs.iter().position(|(tab, _)| tab == chosen).unwrap_or(0);
    if ui.memory(|memory| memory.has_focus(strip.with(at))) {
        for (key, step) in [(Key::ArrowLeft, tabs.len().saturating_sub(1)), (Key::ArrowRight, 1)] {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                at = (at + step) % tabs.len().max(1);
                keyboard::keep_focus(ui.ctx());
                ui.memory_mut(|memory| memory.request_focus(strip.with(at)));
            }
        }
    }
    let mut clicked = None;
    for (index, (_, title)) in tabs.iter().enumerate() {
        let galley = WidgetText::from(*title).into_galley(ui, None, f32::INFINITY, egui::TextStyle::Body);
        let (_, rect) = ui.allocate_space(vec2(galley.size().x + theme::GAP, theme::CONTROL_HEIGHT));
        let tab =
            ui.interact(rect, strip.with(index), if index == at { Sense::click() } else { Sense::CLICK });
        tab.widget_info(|| WidgetInfo::selected(Role::Tab, true, index == at, title));
        let ink = match index == at {
            true => colours.accent,
            false if tab.hovered() || tab.has_focus() => colours.text,
            false => colours.muted,
        };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
        if index == at {
            let thickness = if tab.has_focus() { 4.0 } else { 2.0 };
            ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(thickness, ink));
        }
        clicked = tab.clicked().then_some(index).or(clicked);
    }
    if let Some((tab, _)) = tabs.get(clicked.unwrap_or(at)).filter(|(tab, _)| tab != chosen) {
        *chosen = *tab;
        ui.ctx().request_repaint();
    }
}

/// The first row of the selected row's form: what it is, and [`tabs`] or buttons.
pub fn form_header<R>(ui: &mut Ui, title: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    rule(ui, ui.cursor().top() + theme::CONTROL_HEIGHT);
    let shown = sides(ui, |ui| drop(ui.label(super::bold(title).size(16.0))), controls);
    ui.add_space(theme::SMALL_GAP);
    shown
}

/// A title with tabs: beside it, or under it where the two would not fit.
pub fn tabbed_header<T: PartialEq + Copy>(ui: &mut Ui, title: &str, chosen: &mut T, all: &[(T, &str)]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let title = |ui: &mut Ui| drop(ui.label(super::bold(title).size(16.0)));
    let mut strip = |ui: &mut Ui| tabs(ui, chosen, all);
    if ui.available_width() < theme::PREVIEW_WIDTH - 2.0 * theme::PAGE_MARGIN.sum().x {
        sides(ui, title, |_| {});
        ui.horizontal(&mut strip);
    } else {
        sides(ui, title, strip);
    }
    rule(ui, ui.cursor().top());
    ui.add_space(theme::GAP + theme::SMALL_GAP);
}

/// The line under a header that ends at `bottom`.
fn rule(ui: &Ui, bottom: f32) {
    ui.painter().hline(ui.max_rect().x_range(), bottom + 1.0, Stroke::new(1.0, theme::colours(ui).line));
}

/// The selected row's form, which scrolls in the room that is left. Enter in the table goes to its first control.
pub fn form<R>(ui: &mut Ui, id: impl AsIdSalt, contents: impl FnOnce(&mut Ui) -> R) -> R {
    scroll_in_margin(ui, id, |ui| {
        keyboard::form_starts(ui.ctx());
        contents(ui)
    })
}

/// Scrolls `contents` in all the room that is left.
pub fn scroll<R>(ui: &mut Ui, id: impl AsIdSalt, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let area = egui::ScrollArea::vertical().id_salt(id).min_scrolled_height(0.0).auto_shrink(false);
    area.show(ui, keyboard::scrolled_by_keys(contents)).inner
}

/// Scrolls with the bar in the page's margin, so that nothing narrows or is cut off when the bar appears.
pub fn scroll_in_margin<R>(ui: &mut Ui, id: impl AsIdSalt, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let room = ui.available_rect_before_wrap();
    let wider = room.with_max_x(room.right() + ui.spacing().scroll.allocated_width());
    let shown = scroll(&mut ui.new_child(UiBuilder::new().max_rect(wider)), id, |ui| {
        ui.set_max_width(room.width());
        contents(ui)
    });
    ui.advance_cursor_after_rect(room);
    shown
}
