//! A caller types in a question of their own.

use super::setup::UploadLimits;
use crate::games::common::type_into;
use crate::screen::{Area, Colour, Screen, wrap};
use crate::simulation::Key;

const WIDTH: usize = 54;

#[derive(Debug, Clone)]
pub(super) struct Upload {
    category: String,
    room: UploadLimits,
    /// The question, the right answer, then the wrong ones.
    lines: Vec<String>,
    typed: String,
}

impl Upload {
    pub(super) fn new(category: String, room: UploadLimits) -> Self {
        Self { category, room, lines: Vec::new(), typed: String::new() }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.lines.len() > self.room.choices.max(1)
    }

    pub(super) fn key(&mut self, key: Key) {
        let limit = if self.lines.is_empty() { self.room.question } else { self.room.choice };
        if type_into(&mut self.typed, key, limit) && !self.typed.trim().is_empty() {
            self.lines.push(std::mem::take(&mut self.typed));
        }
    }

    pub(super) fn draw(&self) -> Screen {
        let mut screen = Screen::new();
        screen.banner(1, &format!("Your question for {}", self.category));
        let labels = ["Question", "Answer"].into_iter().chain(std::iter::repeat("Wrong"));
        let typing = (!self.is_complete()).then_some(&self.typed);
        let mut row = 6;
        for (label, text) in labels.zip(self.lines.iter().chain(typing)) {
            screen.put(10, row, &format!("{label}:"), Colour::LightGreen);
            let below = screen.paragraph(Area::new(20, row, WIDTH, 6), text, Colour::White);
            let last = wrap(text, WIDTH).last().map_or(0, |line| line.chars().count());
            screen.set_cursor(20 + last + usize::from(text.ends_with(' ')), below.saturating_sub(1));
            row = below + usize::from(self.room.choices <= 4);
        }
        match typing {
            Some(_) => drop(screen.put(10, 22, "Enter ends a line. Esc gives up.", Colour::DarkGrey)),
            None => screen.prompt(10, 22, "Send it to the sysop (Y/N)? ", ""),
        }
        screen
    }
}
