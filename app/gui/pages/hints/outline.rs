//! The outline. It is one stop for the keyboard, and lays out only the rows in view.

use doorwright_formats::hints::{HintPosition, HintSource, Level};
use egui::{
    Event, EventFilter, Key, Modifiers, Rect, Response, RichText, Role, ScrollArea, Sense, Stroke, Ui,
    WidgetInfo, vec2,
};

use super::open_source::OpenSource;
use crate::board::diff::visible;
use crate::games::hints::name;
use crate::gui::widgets::{self, Help};
use crate::gui::{Cx, theme};

const ROW: f32 = theme::ROW_HEIGHT - theme::GAP;
const HELP: &str = "The arrow keys select. Alt-Up and Alt-Down move the selection, also into the next topic or question, \
    and so does dragging. Enter edits it, Delete deletes it, and Ctrl-V adds an answer for each line of the clipboard.";

pub struct Outline {
    /// The deepest level shown. The selection's own children always are.
    depth: Level,
    /// The selection that was last scrolled to.
    shown: Option<HintPosition>,
    dragged: Option<HintPosition>,
}

impl Default for Outline {
    fn default() -> Self {
        Self { depth: Level::Answer, shown: None, dragged: None }
    }
}

impl Outline {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, open: &mut OpenSource, has_tools: bool) {
        if has_tools {
            let depths = [
                (Level::Answer, "Show everything"),
                (Level::Question, "Fold answers"),
                (Level::Topic, "Fold questions"),
            ];
            widgets::choice(ui, "Outline depth", &mut self.depth, depths);
        }
        let area = ui.available_rect_before_wrap();
        let list = ui.interact(area, ui.scope_id().with("outline"), Sense::focusable_noninteractive());
        list.widget_info(|| WidgetInfo::labeled(Role::Tree, true, "Outline of hints"));
        Help::attach(&list, "Outline", HELP);
        let is_adrift = ui.memory(|memory| memory.focused().is_none());
        if is_adrift && [Key::ArrowUp, Key::ArrowDown].into_iter().any(|key| cx.key(ui, Modifiers::NONE, key))
        {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            list.request_focus();
        }
        if list.has_focus() {
            self.keys(ui, cx, open, &list, (area.height() / ROW) as usize);
        }

        let rows = self.rows(open);
        let scrolled = ScrollArea::vertical().id_salt("rows").auto_shrink(false).animated(false);
        super::outlined(ui, list.id).show(ui, |ui| {
            scrolled.show_viewport(ui, |ui, view| self.show_rows(ui, cx, open, &list, &rows, view))
        });
    }

    fn rows(&self, open: &OpenSource) -> Vec<HintPosition> {
        let source = &open.file.source;
        let lineage: Vec<_> = std::iter::successors(open.selection, |place| place.parent()).collect();
        let shown = |parent: HintPosition| {
            if parent.level() < self.depth || lineage.contains(&parent) {
                source.count(Some(parent))
            } else {
                0
            }
        };
        let mut rows = Vec::new();
        for topic in 0..source.count(None) {
            rows.push(HintPosition::Topic(topic));
            for question in 0..shown(HintPosition::Topic(topic)) {
                rows.push(HintPosition::Question(topic, question));
                rows.extend(
                    (0..shown(HintPosition::Question(topic, question)))
                        .map(|answer| HintPosition::Answer(topic, question, answer)),
                );
            }
        }
        rows
    }

    fn keys(&mut self, ui: &Ui, cx: &mut Cx<'_>, open: &mut OpenSource, list: &Response, page: usize) {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(list.id, arrows));
        let Some(place) = open.selection else { return };
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        if let Some(text) = ui.input(|input| input.events.iter().find_map(pasted)) {
            open.arrange(cx, |file| file.paste(Some(place), &text));
        } else if let Some(key) =
            [Key::ArrowUp, Key::ArrowDown].into_iter().find(|key| pressed(Modifiers::ALT, *key))
        {
            open.step(cx, key == Key::ArrowDown);
        } else if pressed(Modifiers::NONE, Key::Delete) {
            open.arrange(cx, |file| file.remove(place));
        } else if pressed(Modifiers::NONE, Key::Enter) {
            open.wants_typing = true;
        } else if pressed(Modifiers::NONE, Key::ArrowLeft) {
            open.selection = place.parent().or(open.selection);
        } else if pressed(Modifiers::NONE, Key::ArrowRight) {
            open.selection =
                place.child(0).filter(|_| open.file.source.count(Some(place)) > 0).or(open.selection);
        } else {
            let rows = self.rows(open);
            let at = rows.iter().position(|row| *row == place).unwrap_or(0);
            let moves = [
                (Key::ArrowUp, at.saturating_sub(1)),
                (Key::ArrowDown, at + 1),
                (Key::PageUp, at.saturating_sub(page)),
                (Key::PageDown, at + page),
                (Key::Home, 0),
                (Key::End, rows.len()),
            ];
            if let Some((_, to)) = moves.into_iter().find(|(key, _)| pressed(Modifiers::NONE, *key)) {
                open.selection = rows.get(to).or(rows.last()).copied();
            }
        }
    }

    fn show_rows(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        open: &mut OpenSource,
        list: &Response,
        rows: &[HintPosition],
        view: Rect,
    ) {
        let (_, all) = ui.allocate_space(vec2(ui.available_width(), rows.len() as f32 * ROW));
        let rect_of =
            |row: usize| Rect::from_min_size(all.min + vec2(0.0, row as f32 * ROW), vec2(all.width(), ROW));
        if std::mem::replace(&mut self.shown, open.selection) != open.selection
            && self.dragged.is_none()
            && let Some(row) = rows.iter().position(|row| Some(*row) == open.selection)
        {
            ui.scroll_to_rect(rect_of(row).expand2(vec2(0.0, ROW)), None);
        }
        let (first, in_view) = ((view.top() / ROW) as usize, (view.height() / ROW) as usize + 2);
        for (row, &place) in rows.iter().enumerate().skip(first).take(in_view) {
            let response = ui.interact(rect_of(row), list.id.with(place), Sense::CLICK | Sense::DRAG);
            paint_row(ui, open, place, &response, self.dragged == Some(place));
            if response.clicked() {
                (open.selection, open.wants_typing) = (Some(place), response.double_clicked());
                list.request_focus();
                ui.ctx().request_repaint();
            }
            self.dragged = response.drag_started().then_some(place).or(self.dragged);
        }
        self.dragged.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        let Some(dragged) = self.dragged else { return };
        let (pointer, is_held) = ui.input(|input| (input.pointer.interact_pos(), input.pointer.any_down()));
        let over = pointer.filter(|pointer| list.rect.expand2(vec2(0.0, ROW)).contains(*pointer));
        let target = over
            .and_then(|pointer| drop_target(&open.file.source, rows, dragged, (pointer.y - all.top()) / ROW));
        if let Some((to, row)) = target {
            let line = Stroke::new(2.0, theme::colours(ui).accent);
            ui.painter().hline(all.left() + indent(to)..=all.right(), rect_of(row).top(), line);
        }
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        pointer.into_iter().for_each(|pointer| scroll_at_edges(ui, list.rect, pointer.y));
        if !is_held {
            self.dragged = None;
            if let Some((to, _)) = target {
                open.arrange(cx, |file| file.move_to(dragged, to));
                list.request_focus();
            }
        }
    }
}

fn indent(place: HintPosition) -> f32 {
    place.level() as u8 as f32 * (theme::GAP + theme::SMALL_GAP)
}

fn paint_row(ui: &Ui, open: &OpenSource, place: HintPosition, response: &Response, is_dragged: bool) {
    let (source, colours) = (&open.file.source, theme::colours(ui));
    let whole = source.text(place).unwrap_or_default().replace(['\n', '\t'], " ");
    let text = visible(&whole.chars().take(200).collect::<String>());
    let is_selected = open.selection == Some(place);
    response.widget_info(|| {
        WidgetInfo::selected(Role::TreeItem, true, is_selected, format!("{}: {text}", name(place)))
    });
    if is_selected || is_dragged || response.hovered() {
        let fill = if is_selected { colours.selected } else { colours.control };
        ui.painter().rect_filled(response.rect, theme::RADIUS, fill);
    }
    let label = match place.level() {
        level if text.is_empty() => RichText::new(format!("Empty {level}")).weak().italics(),
        Level::Topic => widgets::bold(text),
        Level::Question => RichText::new(text),
        Level::Answer if text.starts_with(&format!("{}.", place.index() + 1)) => RichText::new(text).weak(),
        Level::Answer => RichText::new(format!("{}  {text}", place.index() + 1)).weak(),
    };
    let faults = open.faults_on(source.lines_of(place).unwrap_or_default());
    let mut rect = response.rect.with_min_x(response.rect.left() + indent(place) + theme::GAP);
    if let Some(severity) = faults.iter().map(|fault| fault.problem.severity).min() {
        let sign =
            RichText::new(widgets::severity_sign(severity)).color(widgets::severity_colour(ui, severity));
        let room;
        (rect, room) = rect.split_left_right_at_x(rect.right() - theme::WIDE_GAP - theme::SMALL_GAP);
        widgets::paint_text(ui, room, sign);
    }
    widgets::paint_text(ui, rect, label);
}

fn scroll_at_edges(ui: &Ui, area: Rect, y: f32) {
    let past = (area.top() + ROW - y).max(0.0) - (y - (area.bottom() - ROW)).max(0.0);
    if past != 0.0 {
        ui.scroll_with_delta(vec2(0.0, past / 2.0));
        ui.ctx().request_repaint();
    }
}

/// Where an item goes if it is dropped so many rows down, and the row that it then goes above.
fn drop_target(
    source: &HintSource,
    rows: &[HintPosition],
    dragged: HintPosition,
    rows_down: f32,
) -> Option<(HintPosition, usize)> {
    let row = (rows_down as usize).min(rows.len().checked_sub(1)?);
    let over = *rows.get(row)?;
    let level = dragged.level();
    let below_children =
        row + 1 + rows.iter().skip(row + 1).take_while(|below| below.level() > level).count();
    let peer = std::iter::successors(Some(over), |place| place.parent()).find(|place| place.level() == level);
    match peer {
        Some(peer) if peer == over && rows_down - (row as f32) < 0.5 => Some((peer, row)),
        Some(peer) => Some((peer.sibling(peer.index() + 1), below_children)),
        None => {
            // Over an item that can hold it, or a topic whose first question can.
            let parent = if over.child(0)?.level() == level { over } else { over.child(0)? };
            source.lines_of(parent)?;
            let first = rows.iter().position(|row| Some(*row) == parent.child(0));
            let index = if first.is_some() { 0 } else { source.count(Some(parent)) };
            Some((parent.child(index)?, first.unwrap_or(row + 1)))
        }
    }
}
