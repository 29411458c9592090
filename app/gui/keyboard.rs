//! What working without a mouse needs beyond egui's own handling of the focus.

use std::collections::VecDeque;

use egui::{Context, Event, FocusDirection, Id, Key, Modifiers, Response, Stroke, StrokeKind, Ui, Vec2};

use super::theme;

/// egui gives all of a frame's keys to the control that has the focus. Where frames are slow, as over Remote
/// Desktop, what is typed after a Tab would land in the wrong box, so it waits here for a later frame.
#[derive(Default)]
pub(super) struct TypeAhead {
    waiting: VecDeque<Event>,
    /// Frames still to pass before the focus has arrived.
    pause: u8,
}

impl TypeAhead {
    /// Swaps the new events for this frame's share. True if some are left waiting.
    pub fn pace(&mut self, events: &mut Vec<Event>, page_is_behind: bool) -> bool {
        for event in events.drain(..) {
            // A key that is held down must not pile up.
            if !(moves_focus(&event) && self.waiting.back() == Some(&event)) {
                self.waiting.push_back(event);
            }
        }
        let is_typing = |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
        let share = match self.waiting.iter().position(moves_focus) {
            _ if self.pause > 0 => {
                self.pause -= 1;
                0
            }
            Some(at) if page_is_behind || self.waiting.iter().take(at).any(is_typing) => at,
            Some(at) => {
                self.pause = 2;
                at + 1
            }
            None => self.waiting.len(),
        };
        events.extend(self.waiting.drain(..share));
        !self.waiting.is_empty() || self.pause > 0
    }
}

fn moves_focus(event: &Event) -> bool {
    matches!(event, Event::Key { key, pressed: true, modifiers, .. }
        if modifiers.command || matches!(key, Key::Tab | Key::Enter | Key::Escape | Key::F6 | Key::ArrowUp | Key::ArrowDown))
}

/// Holds back a Tab pressed while nothing has the focus, so that it can start in the page and not in the bars.
pub(super) fn hold_first_tab(ctx: &Context) -> bool {
    let is_first = ctx.input(|input| input.key_pressed(Key::Tab) && !input.modifiers.any())
        && ctx.memory(|memory| memory.focused().is_none())
        && !has_dialog(ctx);
    if is_first {
        keep_focus(ctx);
    }
    is_first
}

/// Whether a key has been pressed since the pointer last moved.
pub(super) fn was_used_last(ctx: &Context) -> bool {
    let (pressed, moved) = ctx.input(|input| {
        let is_key = |event: &Event| matches!(event, Event::Key { .. });
        (input.events.iter().any(is_key), input.pointer.delta() != Vec2::ZERO)
    });
    ctx.data_mut(|data| {
        let used_last = data.get_temp_mut_or_default::<bool>(Id::unique("keyboard used last"));
        *used_last = pressed || (*used_last && !moved);
        *used_last
    })
}

pub(super) fn has_dialog(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.top_modal_layer().is_some())
}

/// Whether no dialog or open list covers this part of the window.
pub(super) fn is_on_top(ui: &Ui) -> bool {
    ui.memory(|memory| memory.is_above_modal_layer(ui.layer_id())) && !egui::Popup::is_any_open(ui.ctx())
}

/// Stops egui from moving the focus for an arrow key that a control has used itself.
pub(super) fn keep_focus(ctx: &Context) {
    ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
}

fn raise(ctx: &Context, flag: &str) {
    ctx.data_mut(|data| data.insert_temp(Id::unique(flag), true));
}

fn take(ctx: &Context, flag: &str) -> bool {
    ctx.data_mut(|data| data.remove_temp(Id::unique(flag))).unwrap_or(false)
}

/// Says that the page has keys still to act on, so that a Ctrl-S typed after them does not overtake them.
pub(super) fn fall_behind(ctx: &Context) {
    raise(ctx, "behind");
}

pub(super) fn take_behind(ctx: &Context) -> bool {
    take(ctx, "behind")
}

/// Passes Ctrl-F on to the first list or text that calls [`take_find`].
pub(super) fn ask_to_find(ctx: &Context) {
    raise(ctx, "find");
}

pub(super) fn take_find(ctx: &Context) -> bool {
    take(ctx, "find")
}

/// Sends the focus to the first control after the next [`form_starts`] of this frame.
pub(super) fn go_to_form(ctx: &Context) {
    raise(ctx, "form");
}

pub(super) fn form_starts(ctx: &Context) {
    if take(ctx, "form") {
        focus_next(ctx);
    }
}

/// Sends the focus to the next control that is drawn.
pub(super) fn focus_next(ctx: &Context) {
    drop_focus(ctx);
    ctx.memory_mut(|memory| memory.move_focus(FocusDirection::Next));
}

pub(super) fn drop_focus(ctx: &Context) {
    ctx.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
}

/// Forgets what was asked for in this frame, and rings the focus.
pub(super) fn end_frame(ui: &Ui) {
    take(ui.ctx(), "form");
    ring_focus(ui);
}

#[derive(Clone)]
struct WantsEveryKey(bool);

/// While `wants` holds and the control has the focus, no key works as a shortcut.
pub(super) fn want_every_key(control: &Response, wants: bool) {
    control.ctx.data_mut(|data| data.insert_temp(control.id, WantsEveryKey(wants)));
}

pub(super) fn focused_wants_every_key(ctx: &Context) -> bool {
    let focused = ctx.memory(|memory| memory.focused());
    matches!(focused.and_then(|id| ctx.data(|data| data.get_temp(id))), Some(WantsEveryKey(true)))
}

/// Wraps a scroll area's contents, so that it follows the focus and takes PgUp, PgDn, Home and End.
pub(super) fn scrolled_by_keys<R>(contents: impl FnOnce(&mut Ui) -> R) -> impl FnOnce(&mut Ui) -> R {
    |ui| {
        let shown = contents(ui);
        scroll_to_focus(ui);
        take_page_keys(ui);
        shown
    }
}

fn take_page_keys(ui: &Ui) {
    let (view, all) = (ui.clip_rect(), ui.min_rect());
    let focused = focused(ui.ctx());
    let is_near =
        has_dialog(ui.ctx()) || focused.is_none_or(|control| all.x_range().contains(control.rect.center().x));
    if all.height() <= view.height() || !is_near || !is_on_top(ui) {
        return;
    }
    let page = view.height() - theme::ROW_HEIGHT;
    let ends = [(Key::Home, all.height()), (Key::End, -all.height())];
    let ends = ends.into_iter().filter(|_| !ui.ctx().text_edit_focused());
    for (key, step) in [(Key::PageUp, page), (Key::PageDown, -page)].into_iter().chain(ends) {
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
            ui.scroll_with_delta(egui::vec2(0.0, step));
        }
    }
}

/// The control that has the focus. It is not read in the frame of a click, because egui would then take away a focus
/// that the clicked button has just given to a box.
pub(super) fn focused(ctx: &Context) -> Option<Response> {
    let id = ctx.memory(|memory| memory.focused());
    ctx.read_response(id.filter(|_| !ctx.input(|input| input.pointer.any_click()))?)
}

/// The control that Tab or an arrow has reached.
fn reached(ctx: &Context) -> Option<Response> {
    let focused = focused(ctx)?;
    (focused.focused_via()? != FocusDirection::None).then_some(focused)
}

/// Scrolls to a control that the keyboard has just reached.
fn scroll_to_focus(ui: &Ui) {
    let (reached, slot) = (reached(ui.ctx()), ui.scope_id().with("reached"));
    let now = reached.as_ref().map(|control| control.id);
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(slot), now));
    let is_hidden_here = |control: &Response| {
        control.layer_id == ui.layer_id()
            && ui.min_rect().contains(control.rect.center())
            && !control.interact_rect.expand(1.0).contains_rect(control.rect)
    };
    if let Some(control) = reached.filter(|control| now != before && is_hidden_here(control)) {
        ui.scroll_to_rect(control.rect.expand2(egui::vec2(0.0, theme::ROW_HEIGHT)), None);
    }
}

/// Rings the control that the keyboard has reached, since a filled or selected button shows nothing itself.
fn ring_focus(ui: &Ui) {
    if let Some(control) = reached(ui.ctx()).filter(|_| !ui.ctx().text_edit_focused()) {
        let painter =
            ui.ctx().layer_painter(control.layer_id).with_clip_rect(control.interact_rect.expand(3.0));
        let ring = Stroke::new(2.0, theme::colours(ui).text);
        painter.rect_stroke(control.rect, theme::RADIUS, ring, StrokeKind::Middle);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tab(pressed: bool) -> Event {
        Event::Key {
            key: Key::Tab,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        }
    }

    /// The frames that get any of `events`.
    fn frames(mut events: Vec<Event>) -> Vec<Vec<Event>> {
        let (mut ahead, mut frames) = (TypeAhead::default(), Vec::new());
        while ahead.pace(&mut events, false) {
            frames.push(std::mem::take(&mut events));
        }
        frames.into_iter().chain([events]).filter(|frame| !frame.is_empty()).collect()
    }

    #[test]
    fn each_tab_has_a_frame_apart_from_the_text_around_it() {
        let text = |text: &str| Event::Text(text.to_owned());
        let typed = vec![text("a"), text("b"), tab(true), tab(false), tab(true), text("c")];
        let expected =
            [vec![text("a"), text("b")], vec![tab(true)], vec![tab(false), tab(true)], vec![text("c")]];
        assert_eq!(frames(typed), expected);
    }

    #[test]
    fn a_held_tab_does_not_pile_up() {
        assert_eq!(frames(vec![tab(true); 30]), [[tab(true)]]);
    }
}
