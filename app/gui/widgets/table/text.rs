//! Text in a place that may be too narrow for it.

use std::sync::Arc;

use egui::text::TextWrapping;
use egui::{Align, Galley, Rect, RichText, TextStyle, Ui, WidgetText, pos2};

use crate::gui::theme;

/// Paints one line at the left of `place`, cut with an ellipsis if need be.
pub fn paint_text(ui: &Ui, place: Rect, text: RichText) {
    paint(ui, place, lay_out(ui, text, TextWrapping::truncate_at_width(place.width())));
}

/// Paints a cell's text on one line, two in a tall row, or three in a row of prose. Returns the text if it was cut.
pub(super) fn paint_cell(ui: &Ui, place: Rect, text: RichText) -> Option<String> {
    let (max_rows, line_height) = match place.height() {
        height if height >= theme::PROSE_TABLE_ROW_HEIGHT => (3, 16.0),
        height => (2, height / 2.0 - 2.0),
    };
    let wrapped = |text: RichText| {
        let wrapping = TextWrapping { max_rows, ..TextWrapping::wrap_at_width(place.width()) };
        lay_out(ui, text.line_height(Some(line_height)), wrapping)
    };
    // A tall row has one size for all its cells, since a mixture is hard to read.
    let galley = if place.height() >= theme::TALL_TABLE_ROW_HEIGHT {
        wrapped(text.size(theme::TALL_TABLE_TEXT_SIZE))
    } else {
        lay_out(ui, text, TextWrapping::truncate_at_width(place.width()))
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
