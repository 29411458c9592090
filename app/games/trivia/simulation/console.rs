//! The sysop's side: the keys of the local console, the status bars and chat.

use doorwright_formats::trivia::config::Setting;
use jiff::SignedDuration;

use super::{Scene, Trivia, draw};
use crate::games::common::type_into;
use crate::screen::{Colour, Screen, wrap};
use crate::simulation::{Key, KeyCode};
use crate::words::count;

const MINUTE: SignedDuration = SignedDuration::from_mins(1);
const CHAT_ROWS: usize = 18;

#[derive(Debug, Clone)]
pub(super) struct Console {
    /// The number of the function key that chose it; `None` after F10.
    bar: Option<u8>,
    /// The lines typed, while chatting.
    pub chat: Option<Vec<String>>,
}

impl Default for Console {
    fn default() -> Self {
        Self { bar: Some(1), chat: None }
    }
}

impl Console {
    pub(super) fn chat_screen(&self) -> Option<Screen> {
        let lines: Vec<_> = self.chat.as_ref()?.iter().flat_map(|line| wrap(line, 76)).collect();
        let mut screen = Screen::new();
        screen.banner(1, "The sysop is here to chat");
        for (row, line) in (5..).zip(lines.iter().skip(lines.len().saturating_sub(CHAT_ROWS))) {
            let end = screen.put(2, row, line, Colour::Yellow);
            screen.set_cursor(end, row);
        }
        Some(screen)
    }
}

impl Trivia {
    /// Acts on a key that is the sysop's, and tells whether it was.
    pub(super) fn sysop_key(&mut self, key: Key) -> bool {
        match (key.code, &mut self.console.chat) {
            (KeyCode::Up, _) => self.used -= MINUTE,
            (KeyCode::Down, _) => {
                self.used += MINUTE.min(self.time_left());
                self.end_game_if_late();
            }
            (KeyCode::F(bar @ 1..=4), _) => self.console.bar = Some(bar),
            (KeyCode::F(10), _) => self.console.bar = None,
            (KeyCode::Char('h'), _) if key.modifiers.alt => self.throw_out("NO CARRIER"),
            (KeyCode::Break, _) if key.modifiers.ctrl => {
                self.throw_out("The sysop ended the game. The caller is back on the board.")
            }
            (KeyCode::Char('c'), chat) if key.modifiers.alt => {
                *chat = chat.is_none().then(|| vec![String::new()])
            }
            (KeyCode::Escape, chat @ Some(_)) => *chat = None,
            (_, Some(lines)) => {
                if lines.last_mut().is_none_or(|line| type_into(line, key, 1000)) {
                    lines.push(String::new());
                }
            }
            (_, None) => return false,
        }
        true
    }

    fn throw_out(&mut self, reason: &'static str) {
        self.console.chat = None;
        self.scene = Scene::Ended(reason);
    }

    pub(super) fn draw_status_bar(&self, screen: &mut Screen) {
        let config = &self.setup.config;
        let text = match self.console.bar {
            None => return,
            _ if matches!(self.scene, Scene::Ended(_) | Scene::Bulletin { .. }) => return,
            _ if self.console.chat.is_some() => "Chat   Esc or Alt-C ends it".to_owned(),
            Some(1) => draw::who(&self.caller, self.setup.node),
            Some(2) => {
                let score = self.player().map_or(0, |player| player.score);
                format!(
                    "Alias {}   Score {score}   {} left today",
                    self.alias(),
                    count(self.games_left() as usize, "game")
                )
            }
            Some(3) => {
                let [board, drop_file] =
                    [Setting::BoardName, Setting::DropFile].map(|setting| config.get(setting));
                let graphics = if self.caller.ansi { "ANSI" } else { "No ANSI" };
                format!("{}   {}   {graphics}   {}", board.trim(), drop_file.trim(), self.calendar.today())
            }
            Some(_) => "↑↓ Time  Alt-C Chat  Alt-H Hang up  Ctrl-Break Quit  F1-F4 F10 Bar".to_owned(),
        };
        let minutes = (self.time_left().as_secs().max(0) + 59) / 60;
        draw::status_bar(screen, &text, &format!("{minutes} min"));
    }
}
