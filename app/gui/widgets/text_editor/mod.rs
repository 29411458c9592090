//! The editor for any DOS text file: line numbers, find and replace, colours, and problems in the margin.

mod colours;
mod find;

use std::ops::Range;

use doorwright_formats::Severity;
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{
    Align, Align2, Frame, Id, Margin, Rect, Response, ScrollArea, Sense, Stroke, TextBuffer, TextEdit,
    TextStyle, Ui, pos2,
};

use self::find::TextSearch;
use crate::board::{BoardPath, FileGroup, is_text};
use crate::doctor::Finding;
use crate::gui::{Cx, theme};
use crate::plain_text;

const LARGEST: usize = 1 << 20;
const MARGIN_WIDTH: f32 = 56.0;
const LEAST_HEIGHT: f32 = 120.0;
/// Kept under the text whether or not there are problems, so that the text never moves.
const PROBLEMS_HEIGHT: f32 = 64.0;
const HELP: &str = "The file's own text. Lines that you leave alone keep their bytes. \
                    Ctrl-F finds and replaces.";

/// Where the view has to go in this frame.
enum Target {
    /// From 1. The caret goes there too.
    Line(usize),
    Match,
}

/// Fills the height that is left with a file's text, and the doctor's findings under it.
pub fn raw_editor(ui: &mut Ui, cx: &mut Cx<'_>, path: &BoardPath) {
    if cx.board.kind(path).is_none() && cx.board.exists(path) {
        cx.follow(path);
    }
    let Some(bytes) = cx.board.bytes(path) else { return };
    if !is_text(bytes) {
        return super::message(ui, Severity::Note, "This file is binary, so it is left alone.");
    }
    if bytes.len() > LARGEST {
        let why = "This file is over 1 MB, which is more than this editor takes.";
        return super::message(ui, Severity::Note, why);
    }
    let (value, id) = (plain_text::text(path, bytes), Id::unique(("text editor", path)));
    let mut search: TextSearch = ui.data(|data| data.get_temp(id.with("search"))).unwrap_or_default();
    let moved = search.bar(ui, cx, path, &value, id);
    let jump = cx.asked.field.take_if(|(file, _)| file == path).map(|(_, line)| Target::Line(line));
    let view = View {
        id,
        path,
        findings: cx.findings.iter().filter(|finding| finding.file == *path).collect(),
        search: &search,
        target: jump.or(moved.then_some(Target::Match)),
    };
    let add = |ui: &mut Ui, text: &mut String| {
        let text_box = view.show(ui, text);
        if *path == crate::board::Settings::path() {
            crate::gui::clipboard::take_any_character(&text_box);
        }
        text_box
    };
    let refusal = super::field::live_text(ui, cx, id, &value, add, |board, text| {
        plain_text::set_text(board, path, text)
    });
    let problems = ScrollArea::vertical().id_salt("problems").auto_shrink([false, true]);
    problems.max_height(PROBLEMS_HEIGHT).min_scrolled_height(0.0).show(ui, |ui| {
        refusal.iter().for_each(|refusal| super::not_saved(ui, refusal));
        for finding in &view.findings {
            let place = finding.line.map_or_else(String::new, |line| format!("Line {line}: "));
            super::finding_at(ui, cx, &place, finding);
        }
    });
    ui.data_mut(|data| {
        data.insert_temp(id.with("search"), search);
    });
}

struct View<'a> {
    id: Id,
    path: &'a BoardPath,
    findings: Vec<&'a Finding>,
    search: &'a TextSearch,
    target: Option<Target>,
}

impl View<'_> {
    fn show(&self, ui: &mut Ui, text: &mut String) -> Response {
        let colours = theme::colours(ui);
        let height = (ui.available_height() - PROBLEMS_HEIGHT - 2.0 * theme::GAP).max(LEAST_HEIGHT);
        let has_focus = ui.memory(|memory| memory.has_focus(self.id));
        let outline = Stroke::new(1.0, if has_focus { colours.accent } else { colours.line });
        let frame =
            Frame::new().fill(ui.visuals().text_edit_bg_color()).stroke(outline).corner_radius(theme::RADIUS);
        let room = Margin { left: MARGIN_WIDTH as i8, ..Margin::same(4) };
        let shown = frame.inner_margin(room).show(ui, |ui| {
            let area = ScrollArea::both().id_salt(self.id).auto_shrink(false).animated(false);
            area.max_height(height).min_scrolled_height(height).show(ui, |ui| self.text(ui, text))
        });
        let (output, text_rect) = (shown.inner.inner, shown.inner.inner_rect);
        self.margin(
            ui,
            &output,
            text_rect.with_min_x(text_rect.left() - MARGIN_WIDTH).with_max_x(text_rect.left()),
        );
        let response = output.response.response.accessible_name(format!("Text of {}", self.path.dos_name()));
        super::Help::attach(&response, &self.path.dos_name(), HELP);
        response
    }

    fn text(&self, ui: &mut Ui, text: &mut String) -> TextEditOutput {
        let is_batch = FileGroup::by_name(self.path) == FileGroup::Batch;
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _width: f32| {
            let job = colours::lay_out(ui, text.as_str(), is_batch);
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let edit = TextEdit::multiline(text).id(self.id).font(TextStyle::Monospace).frame(Frame::NONE);
        let mut output =
            edit.min_size(ui.available_size()).desired_width(f32::INFINITY).layouter(&mut layouter).show(ui);
        let matches = self.search.matches(text);
        for (index, found) in matches.iter().enumerate() {
            let Some(rect) = place(&output, found.line, found.columns.clone()) else { continue };
            let is_current = index == self.search.current(&matches);
            if is_current && matches!(self.target, Some(Target::Match)) {
                // The start of the line comes into view too, if both fit.
                let (around, start) = (rect.expand(theme::ROW_HEIGHT), output.galley_pos.x);
                let fits = around.right() - start < ui.clip_rect().width();
                ui.scroll_to_rect(if fits { around.with_min_x(start) } else { around }, None);
            }
            if ui.is_rect_visible(rect) {
                let theme::Colours { accent, warning, .. } = theme::colours(ui);
                let colour =
                    if is_current { accent.gamma_multiply(0.4) } else { warning.gamma_multiply(0.2) };
                ui.painter().rect_filled(rect, 2.0, colour);
            }
        }
        if let Some(Target::Line(line)) = self.target {
            let above = text.split('\n').take(line.saturating_sub(1));
            let start: usize = above.map(|line| line.chars().count() + 1).sum();
            output.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(start))));
            output.state.clone().store(ui.ctx(), self.id);
            output.response.response.request_focus();
            place(&output, line.saturating_sub(1), 0..0)
                .into_iter()
                .for_each(|rect| ui.scroll_to_rect(rect, Some(Align::Center)));
        }
        output
    }

    /// The lines' numbers, each with the sign of its worst problem. It stays put when the text scrolls sideways.
    fn margin(&self, ui: &Ui, output: &TextEditOutput, margin: Rect) {
        let painter = ui.painter().with_clip_rect(margin.intersect(ui.clip_rect()));
        let font = TextStyle::Monospace.resolve(ui.style());
        for (line, row) in (1..).zip(&output.galley.rows) {
            let rows = row.rect().translate(output.galley_pos.to_vec2()).y_range();
            let cell = Rect::from_x_y_ranges(margin.x_range(), rows);
            if !cell.intersects(margin) {
                continue;
            }
            let worst = self.findings.iter().find(|finding| finding.line == Some(line));
            let colour =
                worst.map_or(theme::colours(ui).muted, |worst| super::severity_colour(ui, worst.severity));
            let write =
                |x, align, text: &str| painter.text(pos2(x, cell.top()), align, text, font.clone(), colour);
            write(cell.right() - theme::GAP, Align2::RIGHT_TOP, &line.to_string());
            if let Some(worst) = worst {
                write(cell.left() + theme::SMALL_GAP, Align2::LEFT_TOP, super::severity_sign(worst.severity));
                ui.interact(cell.intersect(margin), self.id.with(line), Sense::hover())
                    .on_hover_text(&worst.message);
            }
        }
    }
}

/// Where some characters of a line are on the screen. Lines never wrap, so each is one row.
fn place(output: &TextEditOutput, line: usize, columns: Range<usize>) -> Option<Rect> {
    let row = output.galley.rows.get(line)?;
    let whole = row.rect().translate(output.galley_pos.to_vec2());
    let [left, right] = [columns.start, columns.end].map(|column| whole.left() + row.x_offset(column.into()));
    Some(Rect::from_x_y_ranges(left..=right, whole.y_range()))
}
