//! The screen itself, whatever feeds it: its speed, blinking, scrollback, size, and copies of it.

use std::path::PathBuf;

use doorwright_formats::Severity;
use egui::{Frame, ScrollArea, Ui, vec2};

use super::PreviewAction;
use super::view::ScreenView;
use crate::board::{Refusal, disk};
use crate::gui::widgets::{self, PathPrompt, Pick};
use crate::gui::{Cx, Job, theme};
use crate::preview::Player;
use crate::screen::{Art, Blink, CELL_SIZE, ROWS, Screen};
use crate::simulation::{Key, KeyCode};

/// What feeds the screen.
pub(super) trait Source {
    fn key(&mut self, key: Key);

    /// How many lines have scrolled off the top.
    fn scrollback(&self) -> usize;

    /// The screen as it was `back` lines ago.
    fn screen(&self, back: usize) -> Screen;

    /// The file that is shown, if it is one.
    fn art(&self) -> Option<&Art> {
        None
    }
}

impl Source for Player {
    fn key(&mut self, key: Key) {
        Player::key(self, key);
    }

    fn scrollback(&self) -> usize {
        Player::scrollback(self)
    }

    fn screen(&self, back: usize) -> Screen {
        Player::screen(self, back)
    }

    fn art(&self) -> Option<&Art> {
        Player::art(self)
    }
}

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
    saving: Option<Saving>,
}

struct Saving {
    prompt: PathPrompt,
    screen: Screen,
    job: Option<Job<Result<PathBuf, Refusal>>>,
    refusal: Option<Refusal>,
}

impl Display {
    /// What the screen may take of the pane, which scrolls.
    pub fn room(ui: &Ui) -> egui::Vec2 {
        vec2(ui.available_width(), ui.ctx().content_rect().height())
    }

    fn is_bright(&self, source: &impl Source) -> bool {
        self.bright_backgrounds.unwrap_or_else(|| source.art().is_some_and(Art::wants_bright_backgrounds))
    }

    /// Passes on the keys and draws the screen. `mark` says what kind of thing it shows.
    pub fn screen(&mut self, ui: &mut Ui, source: &mut impl Source, mark: &str) {
        ScreenView::keys(ui.ctx()).into_iter().for_each(|key| self.key(key, source));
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

    fn key(&mut self, key: Key, source: &mut impl Source) {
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
    pub fn menu(&mut self, ui: &mut Ui, source: &impl Source) -> Option<PreviewAction> {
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
    pub fn scrolled(&self, source: &impl Source) -> Option<String> {
        let keys = if source.art().is_some() { "PgUp" } else { "Shift-PgUp" };
        let (back, lines) = (self.back as usize, source.scrollback());
        (lines > 0).then(|| format!("{back} of {lines} lines back. The wheel or {keys} scrolls."))
    }

    /// Does an action that concerns the screen, and shows the dialog that one may have opened.
    pub fn act(&mut self, ui: &Ui, cx: &mut Cx<'_>, source: &impl Source, action: Option<PreviewAction>) {
        let back = self.back as usize;
        let whole = || source.art().and_then(|art| art.whole().ok()).unwrap_or_else(|| source.screen(back));
        match action {
            Some(PreviewAction::CopyText) => {
                ui.ctx().copy_text(whole().text());
                cx.say("Copied the screen's text.");
            }
            Some(PreviewAction::SavePicture) => {
                self.saving =
                    Some(Saving { prompt: PathPrompt::default(), screen: whole(), job: None, refusal: None });
            }
            Some(PreviewAction::FillWindow) => {
                (self.fills_window, self.wants_keys) = (true, true);
                ui.ctx().request_repaint();
            }
            _ => {}
        }
        let blink = if self.is_bright(source) { Blink::BrightBackground } else { Blink::Lit };
        self.saving.take_if(|saving| saving.show(ui, cx, blink));
    }
}

impl Saving {
    /// Asks where, and writes the picture. True once that is done or given up.
    fn show(&mut self, ui: &Ui, cx: &mut Cx<'_>, blink: Blink) -> bool {
        match Job::finish(&mut self.job) {
            Some(Ok(file)) => {
                cx.say(format!("Saved the screen as {}.", file.display()));
                return true;
            }
            Some(Err(refusal)) => self.refusal = Some(refusal),
            None => {}
        }
        let (cancelled, escaped) = widgets::dialog(ui, "Save the screen as a picture", 560.0, |ui| {
            if let Some(file) =
                self.prompt.show(ui, "PNG file", Pick::NewFile("screen.png".to_owned()), "Save picture")
            {
                let screen = self.screen.clone();
                self.job = Some(Job::start(ui.ctx(), move || save(&screen, blink, file)));
            }
            self.refusal
                .iter()
                .for_each(|refusal| widgets::message(ui, Severity::Error, &refusal.to_string()));
            widgets::dialog_buttons(ui, |ui| ui.button("Cancel").clicked())
        });
        cancelled || escaped
    }
}

fn save(screen: &Screen, blink: Blink, mut file: PathBuf) -> Result<PathBuf, Refusal> {
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        file.as_mut_os_string().push(".png");
    }
    let png = screen.png(blink).map_err(|error| Refusal::at(file.display(), disk::explain(&error)))?;
    disk::export(&file, "png", &png, disk::Existing::Replace)?;
    Ok(std::path::absolute(&file).unwrap_or(file))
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
    let mut chosen = None;
    for action in actions {
        if ui.button(action.title()).clicked() {
            chosen = Some(action);
        }
    }
    chosen
}
