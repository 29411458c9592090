//! What every text box does with the clipboard: plain punctuation in what is pasted, and a menu on a right click.

use doorwright_formats::trivia::banks::dos_punctuation;
use egui::text::CCursorRange;
use egui::{Button, Context, Event, Id, Popup, Response, TextEdit, ViewportCommand};

#[derive(Clone)]
struct TakesAnyCharacter;

/// Marks a box whose text is not for DOS, such as a path on this computer.
pub(super) fn take_any_character(text_box: &Response) {
    text_box.ctx.data_mut(|data| data.insert_temp(text_box.id, TakesAnyCharacter));
}

/// Spells this frame's curly quotes and long dashes as DOS does, before any box sees them.
pub(super) fn respell_punctuation(ctx: &Context) {
    let focused = ctx.memory(|memory| memory.focused());
    if focused.is_none_or(|id| ctx.data(|data| data.get_temp::<TakesAnyCharacter>(id)).is_some()) {
        return;
    }
    ctx.input_mut(|input| {
        for event in &mut input.events {
            if let Event::Paste(text) | Event::Text(text) = event {
                *text = dos_punctuation(text);
            }
        }
    });
}

/// Cut, Copy and Paste, for whichever text box gets a right click.
#[derive(Default)]
pub(super) struct EditMenu {
    /// The box that last had the focus, and its selection. egui drops that on any click, so it is put back.
    selection: Option<(Id, CCursorRange)>,
    opened_on: Option<Id>,
}

impl EditMenu {
    /// Call after everything else is drawn.
    pub fn show(&mut self, ctx: &Context) {
        let focused = ctx.memory(|memory| memory.focused());
        let (is_held, is_clicked) =
            ctx.input(|input| (input.pointer.secondary_down(), input.pointer.secondary_clicked()));
        if is_clicked {
            self.opened_on = focused.filter(|id| TextEdit::load_state(ctx, *id).is_some());
            if !self.has_selection_in(focused) {
                self.selection = focused.and_then(|id| selection_in(ctx, id));
            }
        } else if !is_held && self.opened_on.is_none() {
            self.selection = focused.and_then(|id| selection_in(ctx, id));
        }
        let Some(text_box) = self.opened_on.and_then(|id| ctx.read_response(id)) else {
            self.opened_on = None;
            return;
        };
        self.restore_selection(ctx, text_box.id);
        let has_selection = self.has_selection_in(Some(text_box.id));
        let menu = Popup::context_menu(&text_box).show(|ui| {
            for (name, keys, is_possible, command) in [
                ("Cut", "Ctrl-X", has_selection, ViewportCommand::RequestCut),
                ("Copy", "Ctrl-C", has_selection, ViewportCommand::RequestCopy),
                ("Paste", "Ctrl-V", true, ViewportCommand::RequestPaste),
            ] {
                let button = ui.add_enabled(is_possible, Button::new(name).shortcut_text(keys));
                if button.accessible_name(name).clicked() {
                    text_box.request_focus();
                    ctx.send_viewport_cmd(command);
                }
            }
        });
        self.opened_on
            .take_if(|_| menu.is_none() || !Popup::is_id_open(ctx, Popup::default_response_id(&text_box)));
    }

    fn has_selection_in(&self, text_box: Option<Id>) -> bool {
        self.selection.is_some_and(|(id, range)| Some(id) == text_box && !range.is_empty())
    }

    fn restore_selection(&self, ctx: &Context, text_box: Id) {
        if let Some(((_, range), mut state)) = self.selection.zip(TextEdit::load_state(ctx, text_box)) {
            state.cursor.set_char_range(Some(range));
            state.store(ctx, text_box);
        }
    }
}

fn selection_in(ctx: &Context, text_box: Id) -> Option<(Id, CCursorRange)> {
    Some((text_box, TextEdit::load_state(ctx, text_box)?.cursor.char_range()?))
}
