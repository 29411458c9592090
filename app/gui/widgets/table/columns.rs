//! A table's columns: how wide each is, and the titles that resize and sort them.

use egui::{CursorIcon, Id, Rect, RichText, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use crate::gui::theme;

/// No column is dragged narrower than this.
const NARROWEST: f32 = 28.0;
/// A growing column needs this much for each of its shares before optional columns are shown.
const ROOM_PER_SHARE: f32 = 150.0;

#[derive(Debug, Clone, Copy)]
pub struct Column {
    title: &'static str,
    width: f32,
    shares: f32,
    is_optional: bool,
}

impl Column {
    /// A column of this width, margins included.
    pub const fn fixed(title: &'static str, width: f32) -> Self {
        Self { title, width, shares: 0.0, is_optional: false }
    }

    /// A column with this many shares of the width that the fixed ones leave.
    pub const fn growing(title: &'static str, shares: f32) -> Self {
        Self { title, width: 0.0, shares, is_optional: false }
    }

    /// Left out when the table is too narrow, the last one first.
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

/// A column that is shown.
pub(super) struct Placed {
    /// Its place among all the table's columns.
    pub index: usize,
    pub width: f32,
    title: &'static str,
}

/// Shares out `width`, and moves each column's right edge by as much as the sysop has dragged it.
pub(super) fn place(ui: &Ui, table: Id, columns: &[Column], width: f32) -> Vec<Placed> {
    let mut shown: Vec<_> = columns.iter().enumerate().collect();
    let needed = |shown: &[(usize, &Column)]| -> f32 {
        shown.iter().map(|(_, column)| column.width + column.shares * ROOM_PER_SHARE).sum()
    };
    while needed(&shown) > width
        && let Some(last) = shown.iter().rposition(|(_, column)| column.is_optional)
    {
        shown.remove(last);
    }
    let spare = (width - shown.iter().map(|(_, column)| column.width).sum::<f32>()).max(0.0);
    let share = spare / shown.iter().map(|(_, column)| column.shares).sum::<f32>().max(f32::EPSILON);
    let (mut placed, mut left, mut usual_right) = (Vec::new(), 0.0, 0.0);
    for (place, (index, column)) in shown.iter().enumerate() {
        usual_right += column.width + column.shares * share;
        let right = match shown.len() - 1 - place {
            0 => width,
            after => (usual_right + dragged(ui, table, *index)).min(width - after as f32 * NARROWEST),
        };
        let width = (right - left).max(NARROWEST);
        placed.push(Placed { index: *index, width, title: column.title });
        left += width;
    }
    placed
}

fn dragged(ui: &Ui, table: Id, column: usize) -> f32 {
    ui.data(|data| data.get_temp(table.with(("dragged", column)))).unwrap_or(0.0)
}

/// The column that the rows are sorted by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sort {
    pub column: usize,
    pub is_reversed: bool,
}

/// Draws the titles across `row`. Returns the sort that a click on one asks for.
pub(super) fn titles(ui: &Ui, table: Id, row: Rect, placed: &[Placed], sort: Option<Sort>) -> Option<Sort> {
    let (mut left, mut asked) = (row.left(), None);
    for column in placed {
        let cell = Rect::from_x_y_ranges(left..=left + column.width, row.y_range());
        left = cell.right();
        let sorted_here = sort.filter(|sort| sort.column == column.index);
        let text = match sorted_here {
            Some(sort) => {
                RichText::new(format!("{} {}", column.title, if sort.is_reversed { "↓" } else { "↑" }))
            }
            None => RichText::new(column.title).weak(),
        };
        super::paint_text(ui, cell.with_min_x(cell.left() + theme::GAP), text.small());
        if sort.is_some() {
            let title = ui.interact(cell, table.with(("title", column.index)), Sense::CLICK);
            title
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sort by {}", column.title)));
            if title.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                let is_reversed = sorted_here.is_some_and(|sort| !sort.is_reversed);
                asked = Some(Sort { column: column.index, is_reversed });
            }
        }
    }
    resize_handles(ui, table, row, placed);
    ui.painter().hline(row.x_range(), row.bottom() - 0.5, Stroke::new(1.0, theme::colours(ui).line));
    asked
}

/// The handles of `egui_extras` are not used, because each of them would be a Tab stop.
fn resize_handles(ui: &Ui, table: Id, row: Rect, placed: &[Placed]) {
    let mut edge = row.left();
    for (column, next) in placed.iter().zip(placed.iter().skip(1)) {
        edge += column.width;
        let id = table.with(("dragged", column.index));
        let place = Rect::from_center_size(egui::pos2(edge, row.center().y), vec2(theme::GAP, row.height()));
        let handle = ui.interact(place, id, Sense::DRAG).on_hover_and_drag_cursor(CursorIcon::ResizeColumn);
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            let step = (pointer.x - edge).max(NARROWEST - column.width).min(next.width - NARROWEST);
            ui.data_mut(|data| *data.get_temp_mut_or_default::<f32>(id) += step);
        }
        if ui.rect_contains_pointer(row) || handle.dragged() {
            ui.painter().vline(edge, row.y_range().shrink(4.0), Stroke::new(1.0, theme::colours(ui).muted));
        }
    }
}
