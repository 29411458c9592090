//! The maze as a grid to paint on, with the mouse or the keyboard.

use doorwright_formats::nibbles::{Cell, Maze, MazeFault};
use egui::{
    Align2, Event, EventFilter, Key, Rect, Response, Role, Sense, Stroke, StrokeKind, TextStyle, Ui, Vec2,
    WidgetInfo, vec2,
};

use crate::gui::theme;
use crate::gui::widgets::{self, Help};

const HELP: &str = "Click or drag to paint; start on a wall to erase. By keyboard, the arrows move, Space flips a \
    square, and Shift with an arrow carries it on.";

/// The side of a square, for a grid that fits in this room.
pub fn square(width: f32, height: f32) -> f32 {
    (width / Maze::COLUMNS as f32).min(height / Maze::ROWS as f32).floor().clamp(12.0, theme::ROW_HEIGHT)
}

pub fn height(square: f32) -> f32 {
    square * Maze::ROWS as f32
}

/// Squares to make wall or floor. Those of one `run` undo together.
pub struct PaintedSquares {
    pub cells: Vec<Cell>,
    pub wall: bool,
    pub run: u64,
}

pub struct MazeGrid {
    cursor: Cell,
    /// Whether the drag that is going on paints wall, and its run.
    brush: Option<(bool, u64)>,
}

impl Default for MazeGrid {
    fn default() -> Self {
        Self { cursor: Maze::START[0], brush: None }
    }
}

impl MazeGrid {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        maze: &Maze,
        faults: &[MazeFault],
        square: f32,
    ) -> Option<PaintedSquares> {
        let size = vec2(Maze::COLUMNS as f32, Maze::ROWS as f32) * square;
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        Help::attach(&response, "Maze", HELP);
        let painted = self.point(ui, &response, maze, square).or_else(|| self.keys(ui, &response, maze));
        let here = if maze.is_wall(self.cursor) { "wall" } else { "floor" };
        let value = format!("Column {}, row {}: {here}", self.cursor.column() + 1, self.cursor.row() + 1);
        let named = WidgetInfo::labeled(Role::Grid, true, "Maze");
        response.widget_info(|| WidgetInfo { current_text_value: Some(value.clone()), ..named.clone() });
        let rect_of = |cell| Rect::from_min_size(rect.min + point(cell) * square, Vec2::splat(square));
        paint(ui, maze, faults, rect_of);
        if response.has_focus() {
            let ring = Stroke::new(2.0, theme::colours(ui).text);
            ui.painter().rect_stroke(rect_of(self.cursor), 2.0, ring, StrokeKind::Middle);
        }
        if response.gained_focus() && self.brush.is_none() {
            response.scroll_to_me(None);
        }
        painted
    }

    fn point(&mut self, ui: &Ui, response: &Response, maze: &Maze, square: f32) -> Option<PaintedSquares> {
        let Some(pointer) = response.interact_pointer_pos() else {
            self.brush = None;
            return None;
        };
        let cell_at = |point: egui::Pos2| {
            let at = (response.rect.shrink(1.0).clamp(point) - response.rect.min) / square;
            Cell::new(at.x as usize, at.y as usize)
        };
        if self.brush.is_none() {
            self.cursor = cell_at(ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer))?;
        }
        let (wall, run) =
            *self.brush.get_or_insert((!maze.is_wall(self.cursor), ui.ctx().cumulative_pass_nr()));
        let to = cell_at(pointer)?;
        let cells = line(std::mem::replace(&mut self.cursor, to), to);
        self.brush.take_if(|_| !response.is_pointer_button_down_on());
        response.request_focus();
        Some(PaintedSquares { cells, wall, run })
    }

    fn keys(&mut self, ui: &Ui, response: &Response, maze: &Maze) -> Option<PaintedSquares> {
        if !response.has_focus() {
            return None;
        }
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let mut painted: Option<PaintedSquares> = None;
        for event in ui.input(|input| input.events.clone()) {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            let step = match key {
                Key::ArrowLeft => (-1, 0),
                Key::ArrowRight => (1, 0),
                Key::ArrowUp => (0, -1),
                Key::ArrowDown => (0, 1),
                Key::Space | Key::Enter => (0, 0),
                _ => continue,
            };
            let wall = maze.is_wall(self.cursor) != (step == (0, 0));
            self.cursor = self.cursor.step(step).unwrap_or(self.cursor);
            if modifiers.shift || step == (0, 0) {
                let run = ui.ctx().cumulative_pass_nr();
                painted
                    .get_or_insert(PaintedSquares { cells: Vec::new(), wall, run })
                    .cells
                    .push(self.cursor);
            }
        }
        painted
    }
}

fn point(cell: Cell) -> Vec2 {
    vec2(cell.column() as f32, cell.row() as f32)
}

/// The squares from one to another, so that a quick drag leaves no gaps.
fn line(from: Cell, to: Cell) -> Vec<Cell> {
    let steps = from.column().abs_diff(to.column()).max(from.row().abs_diff(to.row())).max(1);
    let points = (0..=steps)
        .map(|step| (point(from) + (point(to) - point(from)) * (step as f32 / steps as f32)).round());
    points.filter_map(|point| Cell::new(point.x as usize, point.y as usize)).collect()
}

fn paint(ui: &Ui, maze: &Maze, faults: &[MazeFault], rect_of: impl Fn(Cell) -> Rect) {
    let (colours, painter) = (theme::colours(ui), ui.painter());
    let font = TextStyle::Small.resolve(ui.style());
    for cell in Cell::all() {
        let fill = if maze.is_wall(cell) { colours.accent } else { colours.control };
        painter.rect_filled(rect_of(cell).shrink(0.5), 1.0, fill);
    }
    let at_fault = |cell: &Cell| faults.iter().any(|fault| fault.cells.contains(cell));
    for (cell, sign) in Maze::START.into_iter().zip(["▶", "●", "•"]).filter(|(cell, _)| !at_fault(cell))
    {
        painter.text(rect_of(cell).center(), Align2::CENTER_CENTER, sign, font.clone(), colours.good);
    }
    for (fault, cell) in faults.iter().flat_map(|fault| fault.cells.iter().map(move |cell| (fault, *cell))) {
        let colour =
            if maze.is_wall(cell) { colours.on_accent } else { widgets::severity_colour(ui, fault.severity) };
        painter.text(rect_of(cell).center(), Align2::CENTER_CENTER, "✕", font.clone(), colour);
    }
}
