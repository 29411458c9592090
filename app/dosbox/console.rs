//! Sitting at DOS's own keyboard, as the sysop of a real machine does, with a list of keys.

use std::time::Duration;

use doorwright_formats::dos::cp437;

use super::{DosError, Event, Report, Session};
use crate::screen::Screen;
use crate::simulation::{Key, KeyCode};

/// Programs throw away what is typed ahead, so each key waits for a still screen.
const BEFORE_KEY: Duration = Duration::from_millis(250);
/// A program with a clock on its screen, or one that looks at the keyboard's buffer itself, gets a key this often.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// A program that has read the keyboard for this long, and left the disk alone, wants a key.
const WAITING: Duration = Duration::from_secs(10);
/// One that has changed neither the screen nor the disk for this long has hung.
const HUNG: Duration = Duration::from_secs(30);
const USUAL_TIMEOUT: Duration = Duration::from_secs(600);

/// DOS's own screen, and what the program has been doing. All times are by DOS's own clock.
#[derive(Debug, Clone, Default)]
pub struct Console {
    pub screen: Screen,
    pub(super) drew_at: Duration,
    pub(super) used_disk_at: Duration,
    pub(super) read_keyboard_at: Option<Duration>,
}

/// Types `keys` as the program asks for them, and gives its last screen and the report. It is stopped after
/// `timeout`; without one, once it waits for a key that is not in the list, or has hung.
pub fn play_at_console(
    session: &Session,
    keys: &[Key],
    timeout: Option<Duration>,
) -> Result<(Screen, Report), DosError> {
    let (mut keys, mut typed_at) = (keys.iter().copied().peekable(), Duration::ZERO);
    loop {
        if let Some(Event::Ended(report)) = session.next_event(Duration::from_millis(10)) {
            return Ok((session.console().screen, *report?));
        }
        let (now, console) = (session.time(), session.console());
        let since = |moment: Duration| now.saturating_sub(moment.max(typed_at));
        let is_reading = console.read_keyboard_at.is_some_and(|at| now.saturating_sub(at) < BEFORE_KEY);
        let (idle, still) = (since(console.used_disk_at), since(console.used_disk_at.max(console.drew_at)));
        let is_ready =
            if is_reading { still >= BEFORE_KEY || idle >= LONGEST_WAIT } else { still >= LONGEST_WAIT };
        let is_stuck = keys.peek().is_none() && (is_reading && idle >= WAITING || still >= HUNG);
        if now >= timeout.unwrap_or(USUAL_TIMEOUT) || timeout.is_none() && is_stuck {
            session.stop();
        } else if let Some(key) = keys.next_if(|_| is_ready) {
            session.type_key(key);
            typed_at = now;
        }
    }
}

/// The scan code and the character that a PC's keyboard gives for a key.
pub(super) fn keyboard_codes(key: Key) -> Option<[u8; 2]> {
    /// Each row of a US keyboard: its first scan code, and its keys without Shift and with it.
    const ROWS: [(u8, &str, &str); 5] = [
        (0x02, "1234567890-=", "!@#$%^&*()_+"),
        (0x10, "qwertyuiop[]", "QWERTYUIOP{}"),
        (0x1E, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
        (0x2B, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
        (0x39, " ", " "),
    ];
    let held = key.modifiers;
    Some(match key.code {
        KeyCode::Char(character) => {
            let in_row = |(first, plain, shifted): &(u8, &str, &str)| {
                Some(first + plain.find(character).or(shifted.find(character))? as u8)
            };
            let (scan, byte) = (ROWS.iter().find_map(in_row).unwrap_or(0), cp437::encode_char(character)?);
            match (held.alt, held.ctrl) {
                (true, _) if character.is_ascii_digit() => [scan + 0x76, 0],
                (true, _) => [scan, 0],
                (_, true) => [scan, byte & 0x1F],
                _ => [scan, byte],
            }
        }
        KeyCode::Enter => [0x1C, b'\r'],
        KeyCode::Escape => [0x01, 0x1B],
        KeyCode::Backspace => [0x0E, 0x08],
        KeyCode::Tab => [0x0F, if held.shift { 0 } else { b'\t' }],
        KeyCode::Home => [0x47, 0],
        KeyCode::Up => [0x48, 0],
        KeyCode::PageUp => [0x49, 0],
        KeyCode::Left => [0x4B, 0],
        KeyCode::Right => [0x4D, 0],
        KeyCode::End => [0x4F, 0],
        KeyCode::Down => [0x50, 0],
        KeyCode::PageDown => [0x51, 0],
        KeyCode::Insert => [0x52, 0],
        KeyCode::Delete => [0x53, 0],
        KeyCode::F(number @ 1..=10) => {
            let by_modifier = [(held.alt, 0x67), (held.ctrl, 0x5D), (held.shift, 0x53), (true, 0x3A)];
            [by_modifier.iter().find(|(is_held, _)| *is_held)?.1 + number, 0]
        }
        KeyCode::F(number @ 11..=12) => [0x7A + number, 0],
        KeyCode::F(_) | KeyCode::Break => return None,
    })
}

#[test]
fn keys_have_the_codes_of_a_pcs_keyboard() {
    let keys = Key::parse_all("aY?<Alt-X><Ctrl-C><F10><Up><Enter>").unwrap();
    let codes: Vec<_> = keys.into_iter().filter_map(keyboard_codes).map(u16::from_be_bytes).collect();
    assert_eq!(codes, [0x1E61, 0x1559, 0x353F, 0x2D00, 0x2E03, 0x4400, 0x4800, 0x1C0D]);
}
