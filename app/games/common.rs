//! What the trivia and card games share: a calendar that can skip, typed lines and made-up callers.

use doorwright_formats::dos::cp437;
use jiff::ToSpan;
use jiff::civil::Date;

use crate::screen::{Colour, Screen};
use crate::simulation::{Control, Key, KeyCode, Time};

/// Lets made-up callers play, to fill the scoreboard.
pub(super) const ADD_CALLERS: Control = Control::Named("Add 10 callers");

pub(super) const ANY_KEY: &str = "Press any key. ";

/// The board's date, moved on by the days that the sysop has skipped.
#[derive(Debug, Clone, Copy)]
pub(super) struct Calendar {
    skipped: i32,
    today: Date,
}

impl Calendar {
    pub(super) fn new(now: Time) -> Self {
        Self { skipped: 0, today: now.date() }
    }

    pub(super) fn today(self) -> Date {
        self.today
    }

    /// Skips to the next day or the next 1st, as the control says.
    pub(super) fn skip(&mut self, control: Control) {
        self.skipped += match control {
            Control::NextMonth => i32::from(self.today.days_in_month() - self.today.day()) + 1,
            _ => 1,
        };
    }

    /// Takes today's date from the clock, and tells whether a new month has begun.
    pub(super) fn turn(&mut self, now: Time) -> bool {
        let before = self.today.first_of_month();
        self.today = now.date().saturating_add(self.skipped.days());
        self.today.first_of_month() != before
    }
}

/// Edits a line of at most `limit` characters, and tells whether Enter ended it.
pub(super) fn type_into(line: &mut String, key: Key, limit: usize) -> bool {
    let typeable = |character: &char| !character.is_control() && cp437::encode_char(*character).is_some();
    if key.code == KeyCode::Backspace {
        line.pop();
    } else if line.chars().count() < limit {
        line.extend(key.character().filter(typeable));
    }
    key.code == KeyCode::Enter
}

/// The capital of a key that types a letter; other characters as they are.
pub(super) fn hot_key(key: Key) -> Option<char> {
    key.character().map(|character| character.to_ascii_uppercase())
}

/// Writes `[K] text`, as menus do.
pub(super) fn put_option(screen: &mut Screen, column: usize, row: usize, key: char, text: &str) -> usize {
    let column = screen.put(column, row, &format!("[{key}] "), Colour::Yellow);
    screen.put(column, row, text, Colour::Grey)
}

pub(super) fn clipped(text: &str, width: usize) -> String {
    text.chars().take(width).collect()
}

/// A different, plainly fictional alias for each number below 110.
pub(super) fn made_up_alias(number: usize) -> String {
    const FIRST: [&str; 10] =
        ["Baud", "Turbo", "Pixel", "Null", "Floppy", "Neon", "Static", "Parity", "Retro", "Dialup"];
    const LAST: [&str; 11] = [
        "Badger", "Comet", "Wizard", "Gecko", "Pilot", "Moose", "Phantom", "Otter", "Ranger", "Goblin",
        "Heron",
    ];
    format!("{} {}", FIRST[number % FIRST.len()], LAST[number % LAST.len()])
}

/// A few lines that any key leaves.
pub(super) fn message_screen(title: &str, lines: &[String]) -> Screen {
    let mut screen = Screen::new();
    screen.banner(5, title);
    (10..).step_by(2).zip(lines).for_each(|(row, line)| screen.centre(row, line, Colour::White));
    screen.prompt(33, 19, ANY_KEY, "");
    screen
}

/// Ends a simulation's screen as the board takes the caller back.
pub(super) fn goodbye_screen(reason: &str) -> Screen {
    let mut screen = Screen::new();
    screen.centre(11, reason, Colour::Grey);
    screen
}

#[cfg(test)]
pub(super) mod testing {
    use crate::simulation::{Key, Simulation, Time};

    pub(in crate::games) const NOON: Time = jiff::civil::datetime(1994, 1, 30, 12, 0, 0, 0);

    /// Types a script and returns the screen's text.
    pub(in crate::games) fn press(simulation: &mut impl Simulation, script: &str) -> String {
        Key::parse_all(script).unwrap().into_iter().for_each(|key| simulation.key(key, NOON));
        simulation.screen().text()
    }

    #[track_caller]
    pub(in crate::games) fn shows(screen: String, text: &str) {
        assert!(screen.contains(text), "{text:?} is not on\n{screen}");
    }
}
