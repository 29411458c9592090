//! What the keys do in a table.

use egui::{Key, Modifiers, Rect, Response, Ui};

use super::{Selection, Sort, Table, TableEvents};
use crate::gui::keyboard;

impl Table<'_> {
    /// The table has the keys while it has the focus, and while nothing has.
    pub(super) fn take_keys(
        &self,
        ui: &Ui,
        focus: &Response,
        selection: &mut Selection,
        body: Rect,
    ) -> TableEvents {
        let mut events = TableEvents::default();
        let is_free = ui.memory(|memory| memory.focused().is_none());
        let Some(last) = self.rows.checked_sub(1) else { return events };
        if !keyboard::is_on_top(ui) || !(focus.has_focus() || is_free) {
            return events;
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            // Esc has taken the focus from the form.
            focus.request_focus();
        }
        let pressed = |modifiers, key| {
            let pressed = ui.input_mut(|input| input.consume_key(modifiers, key));
            if pressed {
                keyboard::keep_focus(ui.ctx());
                focus.request_focus();
            }
            pressed
        };
        let current = selection.current();
        if self.is_reorderable && pressed(Modifiers::ALT, Key::ArrowUp) {
            events.moved = current.checked_sub(1).map(|to| (current, to));
        } else if self.is_reorderable && pressed(Modifiers::ALT, Key::ArrowDown) {
            events.moved = (current < last).then_some((current, current + 1));
        }
        let page = ((body.height() / self.row_height) as usize).saturating_sub(1).max(1);
        let moves = [
            (Key::ArrowUp, current.saturating_sub(1)),
            (Key::ArrowDown, current + 1),
            (Key::PageUp, current.saturating_sub(page)),
            (Key::PageDown, current + page),
            (Key::Home, 0),
            (Key::End, last),
        ];
        for modifiers in [Modifiers::SHIFT, Modifiers::NONE] {
            for (_, row) in moves.into_iter().filter(|(key, _)| pressed(modifiers, *key)) {
                selection.pick(row.min(last), self.allowed(modifiers));
                events.picked = true;
            }
        }
        if self.selects_several && pressed(Modifiers::COMMAND, Key::A) {
            selection.select_all(self.rows);
            events.picked = true;
        }
        if let Some(sort) = self.sort.filter(|_| focus.has_focus()) {
            // Each column has two places in the round: upwards, then downwards.
            let (place, places) = (2 * sort.column + usize::from(sort.is_reversed), 2 * self.columns.len());
            let steps = [(Key::ArrowRight, place + 1), (Key::ArrowLeft, place + places - 1)];
            let next = steps.into_iter().find(|(key, _)| pressed(Modifiers::NONE, *key));
            events.sorted =
                next.map(|(_, next)| Sort { column: next % places / 2, is_reversed: next % 2 == 1 });
        }
        events.deleted = focus.has_focus() && pressed(Modifiers::NONE, Key::Delete);
        events.entered = pressed(Modifiers::NONE, Key::Enter);
        events
    }
}
