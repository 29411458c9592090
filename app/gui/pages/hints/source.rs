//! The source view: a text editor that lays out only the lines in view, because egui's lays out them all.

use doorwright_formats::hints::HintPosition;
use doorwright_formats::{DosText, Invalid};
use egui::{
    Event, EventFilter, Frame, Id, Key, Modifiers, Panel, Rect, Response, Role, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};

use super::caret::{self, Caret, TextPosition};
use super::find::Find;
use super::open_source::OpenSource;
use super::source_line::{CharacterGrid, paint_line};
use crate::gui::Cx;
use crate::gui::widgets::Help;

const HELP: &str = "The file's own text. A line starts with ; for a comment, or with TOPIC, QUESTION or ANSWER and a \
    number. Enter indents an answer's next line. What POPHINT would cut is struck through. Ctrl-F finds and replaces.";

#[derive(Default)]
pub struct Editor {
    pub find: Find,
    caret: Caret,
    /// The selection that the cursor is in step with.
    followed: Option<HintPosition>,
    wants_view: bool,
    /// Keystrokes undo together until the cursor is moved or a line is ended.
    run: Option<u64>,
}

impl Editor {
    pub fn line(&self) -> usize {
        self.caret.head.line
    }

    /// Selects a line, and asks for the keyboard in whichever view is shown.
    pub fn go_to(&mut self, open: &mut OpenSource, line: usize) {
        self.select(open, Caret::at(TextPosition { line, column: 0 }));
        open.wants_typing = true;
    }

    /// After an undo or a change from elsewhere, puts the cursor where the text now differs, if that is its line.
    pub fn follow_change(&mut self, old: &DosText, new: &DosText) {
        self.run = None;
        let TextPosition { line, column } = self.caret.head;
        let (old, new) = (caret::line(old, line), caret::line(new, line));
        if old != new {
            let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
            self.caret = Caret::at(TextPosition {
                line,
                column: new.len() - tail.min(old.len().saturating_sub(column)),
            });
        }
    }

    fn select(&mut self, open: &mut OpenSource, caret: Caret) {
        (self.caret, self.wants_view, self.run) = (caret, true, None);
        self.lead(open);
    }

    /// Selects the item that the cursor is in.
    fn lead(&mut self, open: &mut OpenSource) {
        open.selection = open.file.source.place_at(self.line()).or(open.selection);
        self.followed = open.selection;
    }

    /// Moves the cursor to an item that was selected elsewhere.
    fn follow(&mut self, open: &OpenSource) {
        let source = &open.file.source;
        if std::mem::replace(&mut self.followed, open.selection) != open.selection
            && open.selection != source.place_at(self.line())
            && let Some(lines) = open.selection.and_then(|place| source.lines_of(place))
        {
            (self.caret, self.wants_view, self.run) =
                (Caret::at(TextPosition::end_of(source.lines(), lines.start)), true, None);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource) {
        self.follow(open);
        let was_finding = self.find.is_open;
        if let Some(found) = self.find.show(ui, cx, open, self.caret) {
            self.select(open, found);
        }
        open.wants_typing |= was_finding && !self.find.is_open;
        let line = self.line();
        if !open.faults_on(line..line + 1).is_empty() {
            let frame = Frame::new().inner_margin(egui::Margin { top: 8, ..egui::Margin::ZERO });
            let below = super::bare(Panel::bottom("line's problems")).frame(frame);
            below.show(ui, |ui| open.show_faults(ui, cx, line..line + 1));
        }
        let id = Id::unique("hint source");
        let scrolled = ScrollArea::both().id_salt("source").auto_shrink(false).animated(false);
        super::outlined(ui, id)
            .show(ui, |ui| scrolled.show_viewport(ui, |ui, view| self.show_text(ui, cx, open, id, view)));
    }

    fn show_text(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource, id: Id, view: Rect) {
        let grid = CharacterGrid::new(ui, open.file.source.lines().len());
        let page = (view.height() / grid.character.y) as usize;
        let response = ui.interact(view.translate(grid.origin.to_vec2()), id, Sense::click_and_drag());
        let response = response.on_hover_cursor(egui::CursorIcon::Text);
        self.point(ui, open, &response, &grid);
        if std::mem::take(&mut open.wants_typing) {
            response.request_focus();
        } else if response.has_focus() {
            self.keys(ui, cx, open, id, page);
        }
        let text = open.file.source.lines();
        let widest = (0..text.len()).map(|line| caret::line(text, line).len()).max().unwrap_or(0);
        ui.allocate_space(grid.rect(text.len(), widest..widest + 2).max - grid.origin);
        let head = self.caret.head.within(text);
        let cursor = grid.rect(head.line, head.column..head.column);
        if std::mem::take(&mut self.wants_view) {
            // The start of the line stays in view if the cursor is not too far along it.
            let from_start = cursor.with_min_x((cursor.left() - view.width() * 0.8).max(grid.origin.x));
            ui.scroll_to_rect(from_start.expand2(vec2(grid.character.x, grid.character.y * 2.0)), None);
        }
        let first = (view.top() / grid.character.y) as usize;
        for line in first..(first + page + 2).min(text.len()) {
            paint_line(ui, &grid, open, line, self.caret.columns(text, line), &self.find);
        }
        if response.has_focus() {
            ui.painter().vline(cursor.left(), cursor.y_range(), ui.visuals().text_cursor.stroke);
        }
        response.widget_info(|| WidgetInfo {
            current_text_value: text.line(head.line),
            ..WidgetInfo::labeled(Role::MultilineTextInput, true, "Source text")
        });
        Help::attach(&response, "Source", HELP);
    }

    fn point(&mut self, ui: &Ui, open: &mut OpenSource, response: &Response, grid: &CharacterGrid) {
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let text = open.file.source.lines();
        let spot = grid.spot_at(pointer).within(text);
        let (is_press, extends) = ui.input(|input| (input.pointer.any_pressed(), input.modifiers.shift));
        let caret = match () {
            () if response.triple_clicked() => Caret {
                anchor: TextPosition { column: 0, ..spot },
                head: TextPosition::end_of(text, spot.line),
            },
            () if response.double_clicked() => Caret::word_at(text, spot),
            () if is_press && !extends => Caret::at(spot),
            () if is_press || response.dragged() => Caret { head: spot, ..self.caret },
            () => self.caret,
        };
        self.select(open, caret);
        self.wants_view = !response.rect.contains(pointer);
        response.request_focus();
        ui.ctx().request_repaint();
    }

    /// All of a frame's typing becomes one change.
    fn keys(&mut self, ui: &Ui, cx: &mut Cx<'_>, open: &mut OpenSource, id: Id, page: usize) {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
        let (before, mut is_edited, mut ends_run) = (self.caret, false, false);
        for event in ui.input(|input| input.events.clone()) {
            let Some(typed) = self.typed_by(ui, open, &event, page) else { continue };
            ends_run |= typed.contains('\n');
            let replaced: Result<(), Invalid> = self.caret.replace(&mut open.file.source, &typed);
            is_edited |= replaced.map_err(|invalid| cx.refuse(invalid.into())).is_ok();
        }
        if is_edited {
            let run = *self.run.get_or_insert(ui.ctx().cumulative_pass_nr());
            let description = format!("Typed in {}", open.file.path.name());
            cx.apply(open.change(|file| file.edit(description, |_| Ok(()))).map(|change| change.typed(run)));
        }
        if is_edited || self.caret != before {
            self.run.take_if(|_| ends_run || !is_edited);
            self.wants_view = true;
            self.lead(open);
            ui.ctx().request_repaint();
        }
    }

    /// Moves the cursor as an event asks, and returns the text that is to replace the selection, if any.
    fn typed_by(&mut self, ui: &Ui, open: &OpenSource, event: &Event, page: usize) -> Option<String> {
        let text = open.file.source.lines();
        let (start, end) = self.caret.span(text);
        match event {
            Event::Text(typed) | Event::Paste(typed) | Event::Ime(egui::ImeEvent::Commit(typed)) => {
                Some(typed.clone())
            }
            Event::Copy | Event::Cut if start != end => {
                ui.ctx().copy_text(self.caret.selected(text));
                (*event == Event::Cut).then(String::new)
            }
            Event::Key { key, pressed: true, modifiers, .. } => self.key(open, *key, *modifiers, page),
            _ => None,
        }
    }

    fn key(&mut self, open: &OpenSource, key: Key, modifiers: Modifiers, page: usize) -> Option<String> {
        let text = open.file.source.lines();
        let (start, end) = self.caret.span(text);
        let far = modifiers.command || modifiers.alt;
        match key {
            Key::Enter => return Some(self.caret.line_break(&open.file.source)),
            Key::Backspace | Key::Delete => {
                if start == end {
                    let other =
                        if key == Key::Delete { end.after(text, far) } else { start.before(text, far) };
                    self.caret = Caret { anchor: start, head: other };
                }
                return (self.caret.head != self.caret.anchor).then(String::new);
            }
            Key::A if modifiers.command => {
                self.caret =
                    Caret { anchor: TextPosition::default(), head: TextPosition::end_of(text, usize::MAX) }
            }
            Key::ArrowLeft if start != end && !modifiers.shift => self.caret = Caret::at(start),
            Key::ArrowRight if start != end && !modifiers.shift => self.caret = Caret::at(end),
            _ => {
                let head = self.caret.head.moved(text, key, far, page)?;
                self.caret = if modifiers.shift { Caret { head, ..self.caret } } else { Caret::at(head) };
            }
        }
        None
    }
}
