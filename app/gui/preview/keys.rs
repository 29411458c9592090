//! The window's key events as the keys of a DOS keyboard.

use egui::{Event, InputState};

use crate::simulation::{Key, KeyCode, Modifiers};

/// Takes this frame's keys away from the rest of the window.
pub(super) fn take(input: &mut InputState) -> Vec<Key> {
    let mut keys = Vec::new();
    // Alt with a letter arrives twice: as a key, and then as text.
    let mut is_echo = false;
    input.events.retain(|event| {
        match event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                let pressed = translate(*key, *modifiers);
                is_echo = pressed.is_some_and(|key| matches!(key.code, KeyCode::Char(_)));
                keys.extend(pressed);
            }
            Event::Text(_) if std::mem::take(&mut is_echo) => {}
            Event::Text(text) | Event::Paste(text) => {
                keys.extend(text.replace("\r\n", "\n").chars().take(1000).map(Key::from));
            }
            _ => return true,
        }
        false
    });
    keys
}

/// `None` for a key that only types a character, which arrives as text in the keyboard's own layout.
fn translate(key: egui::Key, held: egui::Modifiers) -> Option<Key> {
    use egui::Key as Host;
    let code = match key {
        Host::Enter => KeyCode::Enter,
        Host::Escape => KeyCode::Escape,
        Host::Backspace => KeyCode::Backspace,
        Host::Tab => KeyCode::Tab,
        Host::ArrowUp => KeyCode::Up,
        Host::ArrowDown => KeyCode::Down,
        Host::ArrowLeft => KeyCode::Left,
        Host::ArrowRight => KeyCode::Right,
        Host::Home => KeyCode::Home,
        Host::End => KeyCode::End,
        Host::PageUp => KeyCode::PageUp,
        Host::PageDown => KeyCode::PageDown,
        Host::Insert => KeyCode::Insert,
        Host::Delete => KeyCode::Delete,
        Host::Pause => KeyCode::Break,
        _ => match key.name().strip_prefix('F').and_then(|number| number.parse().ok()) {
            Some(number) => KeyCode::F(number),
            // Ctrl with Alt is AltGr, which types.
            None if held.alt == held.ctrl => return None,
            None if key == Host::Space => KeyCode::Char(' '),
            None => KeyCode::Char(key.symbol_or_name().parse().ok()?),
        },
    };
    Some(Key::new(code, Modifiers { alt: held.alt, ctrl: held.ctrl, shift: held.shift }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_press_is_one_key() {
        let press =
            |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let text = |text: &str| Event::Text(text.to_owned());
        let mut input = InputState::default();
        input.events = vec![
            press(egui::Key::H, egui::Modifiers::ALT),
            text("h"),
            press(egui::Key::F, egui::Modifiers::SHIFT),
            text("F"),
            press(egui::Key::F1, egui::Modifiers::NONE),
            text("é"),
            press(egui::Key::Pause, egui::Modifiers::CTRL),
        ];
        assert_eq!(take(&mut input), Key::parse_all("<Alt-H>F<F1>é<Ctrl-Break>").unwrap());
        assert!(input.events.is_empty());
    }
}
