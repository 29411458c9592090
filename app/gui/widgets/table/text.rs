//! Text in a place that may be too narrow for it.

use std::sync::Arc;

use egui::text::TextWrapping;
use egui::{Align, Galley, Rect, RichText, TextStyle, Ui, WidgetText, pos2};

use crate::gui::theme;

/// Paints one line at the left of `place`, cut with an ellipsis if need be.
pub fn paint_text(ui: &Ui, place: Rect, text: RichText) {
    paint(ui, place, lay_out(ui, text, TextWrapping::truncate_at_width(place.width())));
}

/// Paints a cell's text on up to two lines. Returns the text if it had to be cut even so.
pub(super) fn paint_cell(ui: &Ui, place: Rect, text: RichText) -> Option<String> {
    let on_two_lines = |text: RichText| {
        let wrapping = TextWrapping { max_rows: 2, ..TextWrapping::wrap_at_width(place.width()) };
        lay_out(ui, text.line_height(Some(place.height() / 2.0 - 2.0)), wrapping)
    };
    // A tall row has one size for all its cells, since a mixture is hard to read.
    let galley = if place.height() >= theme::TALL_TABLE_ROW_HEIGHT {
        on_two_lines(text.size(theme::TALL_TABLE_TEXT_SIZE))
    } else {
        let one_line = lay_out(ui, text.clone(), TextWrapping::truncate_at_width(place.width()));
        if one_line.elided { on_two_lines(text.small()) } else { one_line }
    };
    let cut = galley.elided.then(|| galley.text().to_owned());
    paint(ui, place, galley);
    cut
}

fn lay_out(ui: &Ui, text: RichText, wrapping: TextWrapping) -> Arc<Galley> {
    WidgetText::from(text).into_galley_impl(
        ui.ctx(),
        ui.style(),
        wrapping,
        TextStyle::Body.into(),
        Align::Min,
    )
}

fn paint(ui: &Ui, place: Rect, galley: Arc<Galley>) {
    let corner = pos2(place.left(), place.center().y - galley.size().y / 2.0);
    ui.painter().galley(corner, galley, theme::colours(ui).text);
}
