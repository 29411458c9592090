//! The table that every list uses. It fills the room that is left, is one Tab stop, and draws only the rows in sight.

mod columns;
mod find;
mod keys;
mod selection;
mod text;

use egui::{
    CursorIcon, Id, Key, Margin, Modifiers, Rangef, Rect, Response, RichText, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};
use egui_extras::TableBuilder;

pub use self::columns::{Column, Sort};
pub use self::selection::Selection;
use self::text::paint_cell;
pub use self::text::paint_text;
use crate::gui::{keyboard, theme};

const TITLES_HEIGHT: f32 = theme::TABLE_ROW_HEIGHT;

#[must_use]
#[derive(Default)]
pub struct Table<'a> {
    name: &'a str,
    columns: &'a [Column],
    rows: usize,
    row_height: f32,
    height: Option<f32>,
    when_empty: &'a str,
    selects_several: bool,
    is_reorderable: bool,
    sort: Option<Sort>,
}

/// What one row shows.
pub struct Row {
    name: String,
    cells: Vec<RichText>,
}

/// What the sysop did to a table in this frame.
#[derive(Debug, Default)]
pub struct TableEvents {
    /// A row was picked, by mouse or by key.
    pub picked: bool,
    pub clicked: bool,
    /// Enter or a double click. The keyboard goes to the page's [`form`](super::form) by itself.
    pub entered: bool,
    pub deleted: bool,
    /// From which row to which, by dragging or by Alt and an arrow. The page moves it, and selects it there.
    pub moved: Option<(usize, usize)>,
    pub sorted: Option<Sort>,
}

/// A row that is in sight.
struct DrawnRow {
    index: usize,
    name: String,
    texts: Vec<String>,
    /// The cells that were too narrow for their text.
    cut: Vec<String>,
    y_range: Rangef,
}

impl Row {
    /// `name` is the accessible name. There is one cell for each column, optional ones included.
    pub fn new(name: impl Into<String>, cells: impl IntoIterator<Item = RichText>) -> Self {
        Self { name: name.into(), cells: cells.into_iter().collect() }
    }

    fn holds(&self, small_letters: &str) -> bool {
        self.cells.iter().any(|cell| cell.text().to_lowercase().contains(small_letters))
    }
}

impl<'a> Table<'a> {
    /// `name` is the accessible name, and must be unique within its `Ui`.
    pub fn new(name: &'a str, columns: &'a [Column], rows: usize) -> Self {
        Self { name, columns, rows, row_height: theme::TABLE_ROW_HEIGHT, ..Self::default() }
    }

    /// This high, titles included, and not as high as there is room. Needed inside anything that scrolls.
    pub fn height(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// For texts such as questions, which often take two lines.
    pub fn tall_rows(self) -> Self {
        Self { row_height: theme::TALL_TABLE_ROW_HEIGHT, ..self }
    }

    /// For whole sentences, such as problems.
    pub fn prose_rows(self) -> Self {
        Self { row_height: theme::PROSE_TABLE_ROW_HEIGHT, ..self }
    }

    pub fn when_empty(self, when_empty: &'a str) -> Self {
        Self { when_empty, ..self }
    }

    /// Shift, Ctrl and Ctrl-A select several rows.
    pub fn select_several(self) -> Self {
        Self { selects_several: true, ..self }
    }

    pub fn reorderable(self) -> Self {
        Self { is_reorderable: true, ..self }
    }

    /// Shows how the page has sorted the rows. A click on a title, or Left and Right, asks for another sort.
    pub fn sorted(self, sort: Sort) -> Self {
        Self { sort: Some(sort), ..self }
    }

    pub fn show(
        self,
        ui: &mut Ui,
        selection: &mut Selection,
        mut row: impl FnMut(usize) -> Row,
    ) -> TableEvents {
        let id = ui.scope_id().with(("table", self.name));
        let height = self.height.unwrap_or(ui.available_height()).max(TITLES_HEIGHT + self.row_height);
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let (titles, body) = whole.split_top_bottom_at_y(whole.top() + TITLES_HEIGHT);
        let focus = ui.interact(whole, id, Sense::focusable_noninteractive());
        focus.widget_info(|| WidgetInfo::labeled(Role::ListBox, true, self.name));

        // A frame after the click that asks for it: egui takes the focus from all that a click has missed.
        let is_clicking = ui.input(|input| input.pointer.any_click());
        if keyboard::is_on_top(ui) && !is_clicking && std::mem::take(&mut selection.wants_focus) {
            focus.request_focus();
        }
        selection.keep_within(self.rows);
        let mut events = self.take_keys(ui, &focus, selection, body);
        let scrolls = self.rows as f32 * self.row_height > body.height();
        let width = whole.width() - if scrolls { ui.spacing().scroll.allocated_width() } else { 0.0 };
        let placed = columns::place(ui, id, self.columns, width);
        let before = selection.current();
        if !find::show(ui, id, titles, self.rows, selection, &mut row) {
            let asked = columns::titles(ui, id, titles.with_max_x(whole.left() + width), &placed, self.sort);
            events.sorted = asked.or(events.sorted);
        }
        events.picked |= before != selection.current();

        let mut inside = ui.new_child(UiBuilder::new().scope_id(id.with("body")).max_rect(body));
        inside.shrink_clip_rect(body);
        let backgrounds = inside.painter().add(Shape::Noop);
        let drawn = self.draw_rows(&mut inside, &placed, selection, row);
        let place = |row: &DrawnRow| Rect::from_x_y_ranges(body.left()..=body.left() + width, row.y_range);
        let mut shapes = Vec::new();
        for row in &drawn {
            let response = self.sense_row(&inside, id, place(row), row, selection, &mut events);
            let has_keys = focus.has_focus() && row.index == selection.current();
            shapes.extend(background(&inside, &response, selection.contains(row.index), has_keys));
            if has_keys {
                ui.ctx().accesskit_node_builder(id, |node| {
                    node.set_active_descendant(response.id.accesskit_id())
                });
            }
        }
        inside.painter().set(backgrounds, shapes);
        events.moved = follow_drag(&inside, id, &drawn, selection).or(events.moved);
        if self.rows == 0 {
            inside.new_child(UiBuilder::new().max_rect(body.shrink(theme::GAP))).weak(self.when_empty);
        }

        if events.entered {
            selection.wants_focus = false;
            keyboard::go_to_form(ui.ctx());
        }
        if events.picked || events.sorted.is_some() || selection.wants_scroll {
            ui.ctx().request_repaint();
        }
        events
    }

    fn allowed(&self, modifiers: Modifiers) -> Modifiers {
        if self.selects_several { modifiers } else { Modifiers::NONE }
    }

    fn draw_rows(
        &self,
        ui: &mut Ui,
        placed: &[columns::Placed],
        selection: &mut Selection,
        mut row: impl FnMut(usize) -> Row,
    ) -> Vec<DrawnRow> {
        let mut table =
            TableBuilder::new(ui).cell_margin(Margin::ZERO).min_scrolled_height(0.0).auto_shrink(false);
        for column in placed {
            table = table.column(egui_extras::Column::exact(column.width));
        }
        if std::mem::take(&mut selection.wants_scroll) {
            table = table.scroll_to_row(selection.current(), None).animate_scrolling(false);
        }
        let mut all = Vec::new();
        table.body(|body| {
            body.rows(self.row_height, self.rows, |mut line| {
                let index = line.index();
                let Row { name, cells } = row(index);
                let texts = cells.iter().map(|cell| cell.text().to_owned()).collect();
                let mut drawn = DrawnRow { index, name, texts, cut: Vec::new(), y_range: Rangef::NOTHING };
                for column in placed {
                    let text = cells.get(column.index).cloned().unwrap_or_default();
                    line.col(|ui| {
                        let cell = ui.max_rect();
                        drawn.y_range = cell.y_range();
                        drawn.cut.extend(paint_cell(ui, cell.with_min_x(cell.left() + theme::GAP), text));
                    });
                }
                all.push(drawn);
            });
        });
        all
    }

    fn sense_row(
        &self,
        ui: &Ui,
        table: Id,
        place: Rect,
        row: &DrawnRow,
        selection: &mut Selection,
        events: &mut TableEvents,
    ) -> Response {
        let sense = if self.is_reorderable { Sense::CLICK | Sense::DRAG } else { Sense::CLICK };
        let response = ui.interact(place, table.with(row.index), sense);
        if response.clicked() || response.drag_started() {
            selection.pick(row.index, self.allowed(ui.input(|input| input.modifiers)));
            (selection.wants_focus, events.picked) = (true, true);
            (events.clicked, events.entered) = (response.clicked(), response.double_clicked());
        }
        if response.drag_started() {
            ui.data_mut(|data| data.insert_temp(table.with("dragging"), row.index));
        }
        response.widget_info(|| WidgetInfo::labeled(Role::ListBoxOption, true, &row.name));
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_selected(selection.contains(row.index));
            node.set_value(row.texts.join(", "));
        });
        // The tip of a pointer that was left lying would cover the rows that the keys move through.
        if row.cut.is_empty() || keyboard::was_used_last(ui.ctx()) {
            response
        } else {
            response.on_hover_text(row.cut.join("\n"))
        }
    }
}

fn background(ui: &Ui, row: &Response, is_selected: bool, has_keys: bool) -> Vec<Shape> {
    let (colours, rect) = (theme::colours(ui), row.rect);
    let mut shapes =
        vec![Shape::hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, colours.faint_line))];
    if is_selected {
        // The bar at the left says "selected" without colour.
        shapes.push(Shape::rect_filled(rect, 0.0, colours.selected));
        shapes.push(Shape::rect_filled(rect.with_max_x(rect.left() + 2.0), 0.0, colours.accent));
    } else if row.hovered() {
        shapes.push(Shape::rect_filled(rect, 0.0, colours.panel));
    }
    if has_keys {
        shapes.push(Shape::rect_stroke(rect, 0.0, Stroke::new(1.0, colours.accent), StrokeKind::Inside));
    }
    shapes
}

/// Marks where a dragged row would land, and gives the move once it is let go.
fn follow_drag(ui: &Ui, table: Id, drawn: &[DrawnRow], selection: &mut Selection) -> Option<(usize, usize)> {
    let slot = table.with("dragging");
    let from: usize = ui.data(|data| data.get_temp(slot))?;
    let (is_held, is_cancelled) =
        ui.input(|input| (input.pointer.any_down(), input.key_pressed(Key::Escape)));
    if !is_held || is_cancelled {
        ui.data_mut(|data| data.remove::<usize>(slot));
        selection.select(from);
    }
    let pointer = ui.ctx().pointer_latest_pos().filter(|_| !is_cancelled)?;
    let target = drawn.iter().rfind(|row| row.y_range.min <= pointer.y).or(drawn.first())?;
    if !is_held {
        return (from != target.index).then_some((from, target.index));
    }
    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    if !ui.clip_rect().y_range().contains(pointer.y) {
        // Past either end the list scrolls, by selecting the row beyond it.
        let step = if pointer.y < ui.clip_rect().top() { -1 } else { 0 };
        selection.select(target.index.saturating_add_signed(step));
    }
    if from != target.index {
        let y = if target.index < from { target.y_range.min + 1.0 } else { target.y_range.max - 1.0 };
        ui.painter().hline(ui.max_rect().x_range(), y, Stroke::new(2.0, theme::colours(ui).accent));
    }
    None
}
