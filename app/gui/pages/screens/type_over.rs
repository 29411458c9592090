//! A coloured screen with a caret, on which text is typed over where it stands.

use doorwright_formats::Invalid;
use egui::{Event, EventFilter, Id, Key, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use crate::board::{BoardPath, Change};
use crate::gui::{Cx, theme, widgets};
use crate::screen::{Area, EditableScreen, ROWS};

const NAME: &str = "The screen, to type over";
const HELP: &str = "Click or use the arrows, and type over the text. Its colours stay. Backspace and Delete blank a \
                    character, and Esc ends. For drawing, use your editor.";

#[derive(Default)]
pub(super) struct TypeOver {
    column: usize,
    row: usize,
    /// The first row in sight.
    top: usize,
    /// What is typed between two moves of the caret undoes as one.
    run: u64,
    /// Why the last key changed nothing.
    refusal: Option<Invalid>,
    has_had_focus: bool,
}

impl TypeOver {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, path: &BoardPath, shown: &EditableScreen) {
        let id = Id::unique(NAME);
        let typed = ui.memory(|memory| memory.has_focus(id)).then(|| self.take_keys(ui, shown)).flatten();
        if let Some(typed) = &typed {
            let change =
                Change::new(format!("Typed over {}", path.name())).write(path, typed.file().to_vec());
            cx.apply(Ok(change.typed(self.run)));
        }
        let screen = typed.as_ref().unwrap_or(shown).screen();
        self.row = self.row.min(screen.height().saturating_sub(1));
        self.top = self.top.clamp((self.row + 1).saturating_sub(ROWS), self.row);
        let part = screen.part(Area { column: 0, row: self.top, width: screen.width(), height: ROWS });
        ui.add_space(theme::SMALL_GAP);
        let rect = widgets::screen_picture(ui, &path.dos_name(), &part).rect;
        let cell = rect.size() / vec2(part.width() as f32, part.height() as f32);

        let response = ui.interact(rect, id, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, NAME));
        widgets::Help::attach(&response, "Typing over a screen", HELP);
        if let Some(place) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let Vec2 { x, y } = (place - rect.min) / cell;
            self.go(ui, shown, x as usize, self.top + y as usize);
            response.request_focus();
        }
        let wheel = ui.input(|input| input.smooth_scroll_delta.y) * f32::from(response.hovered());
        if wheel.abs() >= 1.0 {
            let edge = if wheel > 0.0 { self.top.saturating_sub(1) } else { self.top + ROWS };
            self.go(ui, shown, self.column, edge);
        }
        self.has_had_focus |= response.has_focus();
        if !self.has_had_focus {
            response.request_focus();
            self.go(ui, shown, 0, 0);
        }
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));

        let column = self.column.min(part.width() - 1);
        let caret = Rect::from_min_size(
            rect.min + cell * vec2(column as f32, self.row.saturating_sub(self.top) as f32),
            cell,
        );
        let frame = if response.has_focus() { theme::colours(ui).accent } else { theme::colours(ui).line };
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(2.0, frame), StrokeKind::Outside);
        theme::paint_caret(ui, caret);
        widgets::note(
            ui,
            format!("Row {} of {}, column {}. {HELP}", self.row + 1, screen.height(), column + 1),
        );
        if let Some(why) = &self.refusal {
            widgets::warning(ui, format!("Not changed. {why}"));
        }
    }

    /// The screen after this frame's keys, if they changed it.
    fn take_keys(&mut self, ui: &Ui, shown: &EditableScreen) -> Option<EditableScreen> {
        let mut typed = None;
        for event in ui.input(|input| input.events.clone()) {
            let (screen, Self { column, row, .. }) = (typed.as_ref().unwrap_or(shown), &*self);
            let (column, row) = (*column, *row);
            let (at, text, next) = match event {
                Event::Text(text) | Event::Paste(text) => {
                    (column, text.clone(), column + text.chars().count())
                }
                Event::Key { key: Key::Delete, pressed: true, .. } => (column, " ".to_owned(), column),
                Event::Key { key: Key::Backspace, pressed: true, .. } if column > 0 => {
                    (column - 1, " ".to_owned(), column - 1)
                }
                Event::Key { key, pressed: true, .. } => {
                    if let Some((column, row)) = self.place_after(key, screen) {
                        self.go(ui, screen, column, row);
                    }
                    continue;
                }
                _ => continue,
            };
            match screen.typed(at, row, &text) {
                Ok(new) => (typed, self.column, self.refusal) = (Some(new), next, None),
                Err(why) => self.refusal = Some(why),
            }
        }
        typed.filter(|typed| typed.file() != shown.file())
    }

    fn place_after(&self, key: Key, shown: &EditableScreen) -> Option<(usize, usize)> {
        let (column, row) = (self.column, self.row);
        let line = |row| shown.screen().lines().nth(row).unwrap_or_default();
        let first_word = |row| line(row).chars().position(char::is_alphanumeric).unwrap_or(0);
        Some(match key {
            Key::ArrowLeft => (column.saturating_sub(1), row),
            Key::ArrowRight => (column + 1, row),
            Key::ArrowUp => (column, row.saturating_sub(1)),
            Key::ArrowDown => (column, row + 1),
            Key::PageUp => (column, row.saturating_sub(ROWS)),
            Key::PageDown => (column, row + ROWS),
            Key::Home => (first_word(row), row),
            Key::End => (line(row).chars().count(), row),
            Key::Enter => (first_word(row + 1), row + 1),
            _ => return None,
        })
    }

    fn go(&mut self, ui: &Ui, shown: &EditableScreen, column: usize, row: usize) {
        let screen = shown.screen();
        (self.column, self.row) =
            (column.min(screen.width() - 1), row.min(screen.height().saturating_sub(1)));
        (self.run, self.refusal) = (ui.ctx().cumulative_pass_nr(), None);
        ui.ctx().request_repaint();
    }
}
