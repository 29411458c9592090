//! Matching a key press with POPHINT's hot key.

use doorwright_formats::hints::{HotKey, ShiftKey};

use crate::simulation::{Key, KeyCode, Modifiers};

/// What each key of a US keyboard types with Shift, and without.
const SHIFTED: (&str, &str) = ("!@#$%^&*()_+{}:\"~|<>?", "1234567890-=[];'`\\,./");

/// A simulation is not told which Shift is held, so either will do.
pub fn is_hot_key(pressed: Key, hot_key: HotKey) -> bool {
    let modifiers = Modifiers {
        alt: hot_key.holds(ShiftKey::Alt),
        ctrl: hot_key.holds(ShiftKey::Ctrl),
        shift: hot_key.holds(ShiftKey::LeftShift) || hot_key.holds(ShiftKey::RightShift),
    };
    let named = hot_key.key().and_then(|name| Key::parse_all(&format!("<{name}>")).ok()?.pop());
    named.is_some_and(|key| Key::new(key.code, modifiers) == unshifted(pressed))
}

fn unshifted(key: Key) -> Key {
    match SHIFTED.0.chars().zip(SHIFTED.1.chars()).find(|(shifted, _)| key.code == KeyCode::Char(*shifted)) {
        Some((_, plain)) => Key::new(KeyCode::Char(plain), Modifiers { shift: true, ..key.modifiers }),
        None => key,
    }
}
