//! The screen itself, whatever feeds it: its speed, blinking, scrollback, size, and copies of it.

use std::sync::Arc;

use egui::{Frame, ScrollArea, Ui, vec2};

use super::PreviewAction;
use super::view::ScreenView;
use crate::board::{Refusal, disk};
use crate::gui::widgets::{self, FileSaver};
use crate::gui::{Cx, theme};
use crate::preview::ScreenSource;
use crate::screen::{Art, Blink, CELL_SIZE, ROWS, Screen};
use crate::simulation::{Key, KeyCode};

#[derive(Default)]
pub(super) struct Display {
    /// `None` for at once.
    pub baud: Option<u32>,
    pub fills_window: bool,
    pub wants_keys: bool,
    view: ScreenView,
    /// `None` leaves it to the file's SAUCE record.
    bright_backgrounds: Option<bool>,
    /// How far the sysop has scrolled back, in lines.
    back: f32,
    /// The screen that is being saved as a picture.
    saving: Option<(Arc<Screen>, FileSaver<()>)>,
}

impl Display {
    /// What the screen may take of the pane, which scrolls.
    pub fn room(ui: &Ui) -> egui::Vec2 {
        vec2(ui.available_width(), ui.ctx().content_rect().height())
    }

    fn is_bright(&self, source: &impl ScreenSource) -> bool {
        self.bright_backgrounds.unwrap_or_else(|| source.art().is_some_and(Art::wants_bright_backgrounds))
    }

    /// Passes on the keys and draws the screen. `mark` says what kind of thing it shows.
    pub fn screen(&mut self, ui: &mut Ui, source: &mut impl ScreenSource, mark: &str) {
        self.view.typed(ui.ctx()).into_iter().for_each(|key| self.key(key, source));
        self.back = self.back.clamp(0.0, source.scrollback() as f32);
        let (screen, bright) = (source.screen(self.back as usize), self.is_bright(source));
        let room = Self::room(ui);
        let response = if self.fills_window {
            ui.allocate_space(ScreenView::size(ui.ctx(), &screen, room));
            self.over_the_window(ui, &screen, bright, mark)
        } else if ScreenView::size(ui.ctx(), &screen, room).x > room.x + 2.0 {
            ScrollArea::horizontal().show(ui, |ui| self.view.show(ui, &screen, bright, room)).inner
        } else {
            self.view.show(ui, &screen, bright, room)
        };
        // A dialog that has just closed would take the focus away again.
        if self.wants_keys && ui.memory(|memory| memory.is_above_modal_layer(response.layer_id)) {
            self.wants_keys = false;
            response.request_focus();
            response.scroll_to_me(None);
        }
        if self.wants_keys {
            ui.ctx().request_repaint();
        }
        if response.hovered() && source.scrollback() > 0 {
            let wheel = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
            self.back += wheel / CELL_SIZE[1] as f32;
        }
    }

    fn key(&mut self, key: Key, source: &mut impl ScreenSource) {
        let scrolls = source.scrollback() > 0 && (key.modifiers.shift || source.art().is_some());
        self.back = match key.code {
            KeyCode::Up if scrolls => self.back + 1.0,
            KeyCode::Down if scrolls => self.back - 1.0,
            KeyCode::PageUp if scrolls => self.back + ROWS as f32,
            KeyCode::PageDown if scrolls => self.back - ROWS as f32,
            KeyCode::Home if scrolls => f32::MAX,
            _ => {
                source.key(key);
                0.0
            }
        };
    }

    fn over_the_window(&mut self, ui: &Ui, screen: &Screen, bright: bool, mark: &str) -> egui::Response {
        let window = ui.ctx().content_rect().size();
        let room = window - vec2(0.0, theme::CONTROL_HEIGHT + theme::WIDE_GAP);
        let modal = widgets::modal("filled preview").frame(Frame::NONE);
        let shown = modal.backdrop_color(theme::colours(ui).background).show(ui.ctx(), |ui| {
            ui.set_width(ScreenView::size(ui.ctx(), screen, room).x);
            title_row(ui, mark, |ui| {
                self.fills_window = !ui.button("Back to the page (F6)").clicked();
            });
            self.view.show(ui, screen, bright, room)
        });
        if shown.is_top_modal { widgets::focus_by_default(shown.inner) } else { shown.inner }
    }

    /// The menu's lines that every source shares.
    pub fn menu(&mut self, ui: &mut Ui, source: &impl ScreenSource) -> Option<PreviewAction> {
        ui.menu_button("Speed", |ui| {
            ui.radio_value(&mut self.baud, None, "At once");
            for baud in [2400, 9600, 14400] {
                ui.radio_value(&mut self.baud, Some(baud), format!("{baud} baud"));
            }
        });
        let mut bright = self.is_bright(source);
        let help = "Some terminals show blinking text steadily, on a bright background.";
        if ui.checkbox(&mut bright, "Bright backgrounds").on_hover_text(help).changed() {
            self.bright_backgrounds = Some(bright);
        }
        ui.separator();
        items(ui, [PreviewAction::FillWindow, PreviewAction::CopyText, PreviewAction::SavePicture])
    }

    /// How far back the screen is scrolled, if it can be.
    pub fn scrolled(&self, source: &impl ScreenSource) -> Option<String> {
        let keys = if source.art().is_some() { "PgUp" } else { "Shift-PgUp" };
        let (back, lines) = (self.back as usize, source.scrollback());
        (lines > 0).then(|| format!("{back} of {lines} lines back. The wheel or {keys} scrolls."))
    }

    /// Does an action that concerns the screen, and shows the dialog that one may have opened.
    pub fn act(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        source: &impl ScreenSource,
        action: Option<PreviewAction>,
    ) {
        let back = self.back as usize;
        let whole = || source.art().and_then(|art| art.whole().ok()).unwrap_or_else(|| source.screen(back));
        match action {
            Some(PreviewAction::CopyText) => {
                ui.ctx().copy_text(whole().text());
                cx.say("Copied the screen's text.");
            }
            Some(PreviewAction::SavePicture) => self.saving = Some((Arc::new(whole()), FileSaver::default())),
            Some(PreviewAction::FillWindow) => {
                (self.fills_window, self.wants_keys) = (true, true);
                ui.ctx().request_repaint();
            }
            _ => {}
        }
        let blink = if self.is_bright(source) { Blink::BrightBackground } else { Blink::Lit };
        self.saving.take_if(|(screen, saver)| save_picture(ui, cx, saver, screen.clone(), blink));
    }
}

/// True once the picture is written, or that is given up.
fn save_picture(
    ui: &Ui,
    cx: &mut Cx<'_>,
    saver: &mut FileSaver<()>,
    screen: Arc<Screen>,
    blink: Blink,
) -> bool {
    let make = move || Ok((screen.png(blink).map_err(|error| Refusal::new(disk::explain(&error)))?, ()));
    let (is_done, escaped) = widgets::dialog(ui, "Save the screen as a picture", 560.0, |ui| {
        let saved = saver.show(ui, ("PNG file", "Save picture"), "screen.png", make);
        saved.map(|(place, ())| cx.say(format!("Saved the screen as {place}."))).is_some()
            || widgets::cancel_row(ui)
    });
    is_done || escaped
}

/// The preview's one row: what is shown, and controls, added from left to right.
pub(super) fn title_row(ui: &mut Ui, mark: &str, controls: impl FnOnce(&mut Ui)) {
    let title = |ui: &mut Ui| {
        widgets::subheading(ui, "What callers see");
        ui.weak(mark);
    };
    widgets::sides(ui, title, controls);
}

/// A line of the menu for each action. Returns the one that was chosen.
pub(super) fn items(ui: &mut Ui, actions: impl IntoIterator<Item = PreviewAction>) -> Option<PreviewAction> {
    actions.into_iter().filter(|action| ui.button(action.title()).clicked()).last()
}
