//! The builder for POPHINT's command line.

use doorwright_formats::hints::{CommandLine, HotKey, ShiftKey, Switch};
use doorwright_formats::{Invalid, Severity};
use egui::{Button, Event, EventFilter, InputState, Key, RichText, Ui};

use crate::board::BoardPath;
use crate::gui::{Cx, widgets};
use crate::simulation::PopupOptions;

const SWITCHES: [(Switch, &str); 5] = [
    (Switch::BlackAndWhite, "Black and white"),
    (Switch::Bios, "Write through the BIOS, for DESQview"),
    (Switch::Ems, "Swap to EMS memory, which is faster"),
    (Switch::NoSwapMessage, "No message while swapping"),
    (Switch::NoSwapping, "Stay in memory: 110K instead of 6K"),
];

#[derive(Default)]
pub struct CommandLineForm {
    line: CommandLine,
    /// The code as typed, while it may be unfinished.
    code: Option<String>,
    is_listening: bool,
    refusal: Option<Invalid>,
}

impl CommandLineForm {
    pub fn options(&self) -> PopupOptions {
        PopupOptions {
            hot_key: self.line.hot_key,
            black_and_white: self.line.switches.contains(&Switch::BlackAndWhite),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, compiled: &BoardPath) {
        self.line.hint_file =
            cx.board.dos_path(compiled).map_or_else(|| compiled.dos_name(), |path| path.to_string());
        widgets::subheading(ui, "POPHINT's command line");
        let help = "Press a combination to get its code, or type a code to see its keys.";
        widgets::form_row(ui, "/H Hot key", help, |ui| {
            self.hot_key(ui, cx);
            match &self.refusal {
                Some(refusal) => widgets::error(ui, refusal),
                None => drop(widgets::note(ui, help)),
            }
        });
        widgets::form_row(ui, "Options", "Each adds a switch to the line that loads POPHINT.", |ui| {
            self.switches(ui)
        });
        let help = "The DOS folder for POPHINT's hidden swap files.";
        widgets::form_row(ui, "/S Swap folder", help, |ui| {
            ui.add(widgets::hinted_box(&mut self.line.swap_folder, "The current folder"))
                .accessible_name("Swap folder");
        });
        batch_line(ui, cx, "Before the game", "load", self.line.load_line());
        batch_line(ui, cx, "After the game", "unload", self.line.unload_line());
        widgets::note(ui, "Always unload with /U: it also erases the swap files.");
    }

    fn switches(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 0.0;
        for (switch, text) in SWITCHES {
            let mut is_on = self.line.switches.contains(&switch);
            if ui.checkbox(&mut is_on, format!("{} {text}", switch.flag())).changed()
                && !self.line.switches.remove(&switch)
            {
                self.line.switches.insert(switch);
            }
        }
        let swaps =
            [Switch::Ems, Switch::NoSwapMessage].iter().any(|switch| self.line.switches.contains(switch));
        if self.line.switches.contains(&Switch::NoSwapping) && (swaps || !self.line.swap_folder.is_empty()) {
            widgets::message(
                ui,
                Severity::Note,
                "With /N nothing is swapped, so /E, /M and /S are not needed.",
            );
        }
    }

    fn hot_key(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.horizontal_wrapped(|ui| {
            let mut code = self.code.take().unwrap_or_else(|| self.line.hot_key.code());
            let typed =
                ui.add(widgets::text_box(&mut code).desired_width(64.0)).accessible_name("Hot key code");
            if typed.changed() {
                self.choose(code.parse());
            }
            self.code = (typed.has_focus() || (self.refusal.is_some() && !self.is_listening)).then_some(code);
            ui.label(widgets::bold(self.line.hot_key.to_string()));
            self.listen(ui);
            if ui.button("Try it").on_hover_text("Press the hot key in the preview").clicked() {
                cx.focus_preview();
            }
        });
    }

    fn listen(&mut self, ui: &mut Ui) {
        let text = if self.is_listening { "Listening…" } else { "Press keys" };
        let button =
            ui.add(Button::new(text).selected(self.is_listening)).accessible_name("Press the hot key's keys");
        crate::gui::keyboard::want_every_key(&button, self.is_listening);
        if self.is_listening && button.has_focus() {
            let arrows =
                EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(button.id, arrows));
            if let Some(hot_key) = ui.input(pressed) {
                (self.is_listening, self.code) = (hot_key.is_err(), None);
                self.choose(hot_key);
            }
        } else if button.clicked() {
            self.is_listening = true;
            ui.ctx().request_repaint();
            button.request_focus();
        } else if std::mem::take(&mut self.is_listening) {
            self.refusal = None;
        }
    }

    fn choose(&mut self, hot_key: Result<HotKey, Invalid>) {
        self.line.hot_key = *hot_key.as_ref().unwrap_or(&self.line.hot_key);
        self.refusal = hot_key.err();
    }
}

/// The combination just pressed. A scan code is a place on the keyboard, whatever is printed on the key.
fn pressed(input: &InputState) -> Option<Result<HotKey, Invalid>> {
    let is_held_key =
        |key: Key| ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
    let (key, modifiers) = input.events.iter().find_map(|event| match event {
        Event::Key { key, physical_key, pressed: true, modifiers, .. } if !is_held_key(*key) => {
            Some((physical_key.unwrap_or(*key), *modifiers))
        }
        Event::Copy => Some((Key::C, input.modifiers | egui::Modifiers::CTRL)),
        Event::Cut => Some((Key::X, input.modifiers | egui::Modifiers::CTRL)),
        Event::Paste(_) => Some((Key::V, input.modifiers | egui::Modifiers::CTRL)),
        _ => None,
    })?;
    let right = input.key_down(Key::ShiftRight) || input.key_released(Key::ShiftRight);
    let held = [
        modifiers.ctrl,
        modifiers.alt,
        modifiers.shift && (!right || input.key_down(Key::ShiftLeft)),
        modifiers.shift && right,
    ];
    let name = match key {
        Key::Minus => "-",
        Key::Quote => "'",
        Key::PageUp => "PgUp",
        Key::PageDown => "PgDn",
        Key::Insert => "Ins",
        Key::Delete => "Del",
        Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight => key.name(),
        _ => key.symbol_or_name(),
    };
    let shifts = ShiftKey::ALL.into_iter().zip(held).filter_map(|(shift, is_held)| is_held.then_some(shift));
    Some(HotKey::new(shifts, name))
}

fn batch_line(ui: &mut Ui, cx: &mut Cx<'_>, label: &str, verb: &str, line: Result<String, Invalid>) {
    widgets::form_row(ui, label, "A line for the batch file that starts the game.", |ui| match line {
        Ok(line) => {
            let text = egui::Label::new(RichText::new(&line).monospace()).wrap().selectable(true);
            let copy =
                |ui: &mut Ui| ui.button("Copy").accessible_name(format!("Copy the {verb} line")).clicked();
            if egui::Sides::new().shrink_left().wrap().show(ui, |ui| ui.add(text), copy).1 {
                cx.say(format!("Copied {line}"));
                ui.ctx().copy_text(line);
            }
        }
        Err(invalid) => widgets::error(ui, invalid),
    });
}
