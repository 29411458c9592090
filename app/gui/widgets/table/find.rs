//! Ctrl-F in a table: a box in place of the titles, which selects the next row that holds what is typed.

use egui::{Id, Key, Margin, Modifiers, Rect, Ui, UiBuilder};

use super::{Row, Selection};
use crate::gui::{keyboard, theme, widgets};

/// Shows the box in `place` if it is open, and says whether it is.
pub(super) fn show(
    ui: &mut Ui,
    table: Id,
    place: Rect,
    rows: usize,
    selection: &mut Selection,
    row: &mut impl FnMut(usize) -> Row,
) -> bool {
    let (id, slot) = (table.with("find"), table.with("find text"));
    let is_asked = keyboard::is_on_top(ui) && keyboard::take_find(ui.ctx());
    let open = ui.data(|data| data.get_temp::<(String, bool)>(slot));
    let Some((mut text, mut is_missing)) = open.or(is_asked.then(Default::default)) else { return false };
    if is_asked {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let wants_next = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::ArrowDown));
    if wants_next {
        keyboard::keep_focus(ui.ctx());
    }
    let colours = theme::colours(ui);
    let edit = widgets::hinted_box(&mut text, "Find in this list. Down goes to the next match.").id(id);
    let edit = edit
        .text_color(if is_missing { colours.error } else { colours.text })
        .margin(Margin::symmetric(8, 4));
    let mut inside = ui.new_child(UiBuilder::new().max_rect(place));
    inside.spacing_mut().interact_size.y = 0.0;
    let response = inside.add(edit).accessible_name("Find in this list");
    if response.changed() || wants_next {
        let (words, start) = (text.to_lowercase(), selection.current() + usize::from(wants_next));
        let found = (start..rows).chain(0..start.min(rows)).find(|index| row(*index).holds(&words));
        is_missing = found.is_none();
        found.into_iter().for_each(|index| selection.select(index));
    }
    if is_missing {
        let corner = place.right_center() - egui::vec2(theme::GAP, 0.0);
        let font = egui::TextStyle::Small.resolve(ui.style());
        ui.painter().text(corner, egui::Align2::RIGHT_CENTER, "No match", font, colours.error);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(slot, (text, is_missing)));
    } else {
        ui.data_mut(|data| data.remove::<(String, bool)>(slot));
        selection.wants_focus = ui.memory(|memory| memory.focused().is_none());
        ui.ctx().request_repaint();
    }
    true
}
