//! Which key the test's caller presses next. It knows no game, so it goes by the prompt.

use super::diagnosis::wording::{error_on, has_any, is_pause};
use crate::screen::Screen;

const SPACE: &str = " ";
const ENTER: &str = "\r";
const YES_OR_NO: &str = "y n|n y|yes no|no yes|y es|yn";
/// A yes to one of these would end the game.
const LEAVING: &str = "quit|exit|leave|abort|return to|back to";
const HANGING_UP: &str = "hang up|hangup|log off|logoff|disconnect";
const LONG_TEXTS: &str = "instructions|help|documentation";
/// After this many keys that changed nothing, the door is taken to read only those that it offers.
const MOST_IGNORED: usize = 5;

/// What the caller is after.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// To play on, with the keys that choose least.
    Play,
    /// To play on with other answers, because the first ones may have ended the game.
    PlayOtherwise,
    Quit,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Reply {
    pub keys: String,
    /// False if the door only asked for a key to go on.
    pub is_choice: bool,
}

pub(super) struct KeyChooser {
    aim: Aim,
    name: String,
    /// How many times it has had to guess.
    guesses: usize,
    last_prompt: String,
    last_screen: String,
    /// How many keys in a row have left the screen as it was. It stays at `MOST_IGNORED`.
    ignored: usize,
}

impl KeyChooser {
    pub fn new(aim: Aim, caller: &str) -> Self {
        let name = caller.split_whitespace().next().unwrap_or_default().to_owned();
        Self { aim, name, guesses: 0, last_prompt: String::new(), last_screen: String::new(), ignored: 0 }
    }

    pub fn reply_to(&mut self, screen: &Screen) -> Reply {
        let prompt = prompt_on(screen);
        let is_repeated = std::mem::replace(&mut self.last_prompt, prompt.clone()).trim() == prompt.trim();
        let is_unchanged = std::mem::replace(&mut self.last_screen, screen.text()) == self.last_screen;
        if self.ignored < MOST_IGNORED {
            self.ignored = if is_unchanged { self.ignored + 1 } else { 0 };
        }
        let offered = offered_by(&prompt).filter(|_| self.ignored == MOST_IGNORED && self.aim != Aim::Quit);
        if error_on(&self.last_screen).is_some() || is_pause(&prompt) && !has_any(&prompt, YES_OR_NO) {
            let wants_enter = has_any(&prompt, "enter|return|cr") || is_repeated;
            return Reply { keys: if wants_enter { ENTER } else { SPACE }.to_owned(), is_choice: false };
        }
        let keys = if has_any(&prompt, YES_OR_NO) {
            let yes = match self.aim {
                _ if has_any(&prompt, HANGING_UP) || has_any(&prompt, LONG_TEXTS) => false,
                aim if has_any(&prompt, LEAVING) => aim == Aim::Quit,
                aim => aim != Aim::PlayOtherwise,
            };
            self.last_prompt.clear();
            if yes { "Y" } else { "N" }.to_owned()
        } else if has_any(&prompt, "name|alias|handle") && !is_repeated {
            format!("{}{ENTER}", self.name)
        } else {
            offered.map_or_else(|| self.guess().to_owned(), String::from)
        };
        Reply { keys, is_choice: true }
    }

    fn guess(&mut self) -> &'static str {
        let keys: &[&str] = match self.aim {
            Aim::Play => &[SPACE, ENTER, "1", ENTER, "Y", "A"],
            Aim::PlayOtherwise => &["1", "P", "Y", "A", ENTER],
            Aim::Quit => &["Q", "\x1B", ENTER, "X", "Q\r", "0\r"],
        };
        self.guesses += 1;
        keys.iter().cycle().nth(self.guesses - 1).unwrap_or(&SPACE)
    }
}

/// The first key that a prompt offers, as in "(B)uy" or "[H/T]", other than one for leaving.
fn offered_by(prompt: &str) -> Option<char> {
    prompt.split(['(', '[', '<']).skip(1).find_map(|option| {
        let mut letters = option.chars();
        let key = letters.next().filter(char::is_ascii_alphanumeric)?.to_ascii_uppercase();
        letters.next().filter(|after| ")]>/,".contains(*after))?;
        let label = format!("{key}{}", letters.as_str());
        let leaves = matches!(key, 'Q' | 'X') || has_any(&label, LEAVING) || has_any(&label, HANGING_UP);
        (!leaves).then_some(key)
    })
}

/// The last line with words, at the cursor or above it.
fn prompt_on(screen: &Screen) -> String {
    let rows = screen.cursor().map_or(screen.height(), |(_, row)| row + 1);
    screen.lines().take(rows).filter(|line| line.contains(char::is_alphabetic)).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_door_that_ignores_the_usual_keys_gets_one_that_it_offers() {
        for (prompt, key) in [("Odd or even (O/E)?", "O"), ("(L)eave [Q] stop <F>ish:", "F"), ("Well?", "A")]
        {
            let (screen, mut chooser) =
                (Screen::from_ansi(prompt.as_bytes()), KeyChooser::new(Aim::Play, "Ada"));
            let keys: Vec<_> = (0..=MOST_IGNORED).map(|_| chooser.reply_to(&screen).keys).collect();
            assert_eq!(keys, [SPACE, ENTER, "1", ENTER, "Y", key], "{prompt}");
        }
    }

    #[test]
    fn the_prompt_and_the_aim_choose_the_key() {
        for (aim, prompt, keys, is_choice) in [
            (Aim::Play, "Press any key", " ", false),
            (Aim::Quit, "[Hit Enter to continue]", "\r", false),
            (Aim::Play, "Join the guild? [y/N]", "Y", true),
            (Aim::PlayOtherwise, "Join the guild? [y/N]", "N", true),
            (Aim::Play, "Quit to the board (Y/N)?", "N", true),
            (Aim::Quit, "Quit to the board (Y/N)?", "Y", true),
            (Aim::Quit, "Hang up as well (Y/N)?", "N", true),
            (Aim::Play, "Enter your name:", "Ada\r", true),
            (Aim::Quit, "Your move:", "Q", true),
        ] {
            let screen = Screen::from_ansi(format!("A title\r\n{prompt}").as_bytes());
            let reply = KeyChooser::new(aim, "Ada Lark").reply_to(&screen);
            assert_eq!(reply, Reply { keys: keys.to_owned(), is_choice }, "{prompt}");
        }
    }
}
