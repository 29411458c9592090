//! One line of the source view: its margin, its colours and its marks.

use std::ops::Range;

use doorwright_formats::dos::cp437;
use doorwright_formats::hints::LineKind;
use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, TextStyle, Ui, Vec2, vec2};

use super::caret::{self, TextPosition};
use super::find::Find;
use super::open_source::OpenSource;
use crate::gui::{theme, widgets};
use crate::screen::{Cell, Style};

/// Where the characters of the text stand.
pub struct CharacterGrid {
    pub origin: Pos2,
    pub character: Vec2,
    /// The columns of the margin: a sign, the line's number and a gap.
    margin: usize,
    font: FontId,
}

impl CharacterGrid {
    pub fn new(ui: &Ui, lines: usize) -> Self {
        let font = TextStyle::Monospace.resolve(ui.style());
        let ruler = ui.painter().layout_no_wrap("0".repeat(100), font.clone(), Color32::PLACEHOLDER).size();
        let margin = lines.max(10).to_string().len() + 3;
        Self {
            origin: ui.max_rect().min,
            character: vec2(ruler.x / 100.0, ruler.y.ceil() + 2.0),
            margin,
            font,
        }
    }

    pub fn rect(&self, line: usize, columns: Range<usize>) -> Rect {
        let corner = |column: usize, line: usize| {
            self.origin + vec2((self.margin + column) as f32, line as f32) * self.character
        };
        Rect::from_min_max(corner(columns.start, line), corner(columns.end, line + 1))
    }

    fn write(&self, ui: &Ui, place: Pos2, align: Align2, text: impl ToString, colour: Color32) {
        ui.painter().text(place, align, text, self.font.clone(), colour);
    }

    pub fn spot_at(&self, point: Pos2) -> TextPosition {
        let cells = (point - self.origin) / self.character;
        TextPosition {
            line: cells.y as usize,
            column: (cells.x.round() as usize).saturating_sub(self.margin),
        }
    }
}

pub fn paint_line(
    ui: &Ui,
    grid: &CharacterGrid,
    open: &OpenSource,
    line: usize,
    selected: Range<usize>,
    find: &Find,
) {
    let (source, colours, painter) = (&open.file.source, theme::colours(ui), ui.painter());
    let bytes = caret::line(source.lines(), line);
    let across = Rect::from_x_y_ranges(ui.clip_rect().x_range(), grid.rect(line, 0..0).y_range());
    if open.selection.and_then(|place| source.lines_of(place)).is_some_and(|lines| lines.contains(&line)) {
        painter.rect_filled(across, 0.0, colours.panel);
    }
    painter.rect_filled(grid.rect(line, selected), 0.0, ui.visuals().selection.bg_fill);
    let in_view = grid.spot_at(across.min).column.saturating_sub(1)..grid.spot_at(across.max).column + 1;
    for found in find.matches(bytes).filter(|found| found.end > in_view.start && found.start < in_view.end) {
        painter.rect_stroke(grid.rect(line, found), 2.0, (1.0, colours.warning), egui::StrokeKind::Inside);
    }
    let (split, left, right) = match source.kind(line) {
        LineKind::Item { level, column } => (column, colours.series[[3, 0, 1][level as usize]], colours.text),
        LineKind::Continued { column } => (column, colours.error, colours.text),
        LineKind::Stray => (0, colours.warning, colours.warning),
        _ => (0, colours.muted, colours.muted),
    };
    for (columns, colour) in [(0..split, left), (split..bytes.len(), right)] {
        let columns = columns.start.max(in_view.start)..columns.end.min(in_view.end).min(bytes.len());
        let text = shown(bytes.get(columns.clone()).unwrap_or_default());
        grid.write(ui, grid.rect(line, columns).left_center(), Align2::LEFT_CENTER, text, colour);
    }
    let indent = bytes.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    if matches!(source.kind(line), LineKind::Continued { .. }) && indent < split {
        let cut = grid.rect(line, indent..split.min(bytes.len()));
        painter.hline(cut.x_range(), cut.center().y, Stroke::new(1.0, colours.error));
    }
    paint_margin(ui, grid, open, line);
}

/// One character for each byte. A tab is one column wide, as POPHINT is assumed to count it.
fn shown(bytes: &[u8]) -> String {
    let character = |(byte, character): (&u8, char)| match byte {
        b'\t' => '→',
        _ if character.is_control() => Cell { glyph: *byte, style: Style::PLAIN }.character(),
        _ => character,
    };
    bytes.iter().zip(cp437::decode(bytes).chars()).map(character).collect()
}

/// The margin stays in view when the text is scrolled sideways.
fn paint_margin(ui: &Ui, grid: &CharacterGrid, open: &OpenSource, line: usize) {
    let colours = theme::colours(ui);
    let (left, width) = (ui.clip_rect().left(), (grid.margin as f32 - 0.5) * grid.character.x);
    let margin = Rect::from_x_y_ranges(left..=left + width, grid.rect(line, 0..0).y_range());
    ui.painter().rect_filled(margin, 0.0, colours.background);
    let problem = open.faults_on(line..line + 1).first().map(|fault| &fault.problem);
    let colour = problem.map_or(colours.muted, |problem| widgets::severity_colour(ui, problem.severity));
    let end = margin.right_center() - vec2(grid.character.x / 2.0, 0.0);
    grid.write(ui, end, Align2::RIGHT_CENTER, line + 1, colour);
    if let Some(problem) = problem {
        let sign = widgets::severity_sign(problem.severity);
        grid.write(ui, margin.left_center() + vec2(theme::SMALL_GAP, 0.0), Align2::LEFT_CENTER, sign, colour);
        ui.interact(margin, ui.scope_id().with(("problem", line)), Sense::hover())
            .on_hover_text(&problem.message);
    }
}
