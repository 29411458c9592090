//! A scrap of a text adventure for the popup to appear over.

use crate::games::common::type_into;
use crate::screen::{Area, COLUMNS, Colour, ROWS, Screen, wrap};
use crate::simulation::{Key, PopupOptions};

const LONGEST_COMMAND: usize = 76;

const OPENING: &str = "\
A stand-in for your game

Crossroads
Four lanes meet under a signpost whose arms have all been painted over. It is getting dark. A locked \
iron box stands at the foot of the post, and something inside it is ticking.

>open box
The box is locked.

>read signpost
Under the fresh paint you can make out the words NOT THIS WAY, four times.

>shake box
The ticking stops. After a moment it starts again, a little faster.

>inventory
You are carrying a bent spoon, half a map and a growing sense that you could do with a hint.
";

pub struct Adventure {
    lines: Vec<String>,
    typed: String,
    moves: usize,
}

impl Default for Adventure {
    fn default() -> Self {
        Self { lines: wrap(OPENING, COLUMNS - 2), typed: String::new(), moves: 4 }
    }
}

impl Adventure {
    pub fn key(&mut self, key: Key) {
        if type_into(&mut self.typed, key, LONGEST_COMMAND) {
            let command = format!(">{}", std::mem::take(&mut self.typed));
            self.lines.extend([command, "The box ticks on.".to_owned(), String::new()]);
            self.lines.drain(..self.lines.len().saturating_sub(ROWS - 2));
            self.moves += 1;
        }
    }

    pub fn screen(&self, options: PopupOptions) -> Screen {
        let mut screen = Screen::new();
        let bar = Colour::Black.on(Colour::Grey);
        screen.fill(Area::new(0, 0, COLUMNS, 1), ' ', bar);
        screen.put(1, 0, "Crossroads", bar);
        screen.centre(0, &format!("{} for hints", options.hot_key), bar);
        screen.put_right(COLUMNS - 1, 0, &format!("Moves: {}", self.moves), bar);
        for (row, line) in (1..).zip(&self.lines) {
            screen.put(1, row, line, Colour::Grey);
        }
        let row = self.lines.len() + 1;
        let end = screen.put(1, row, &format!(">{}", self.typed), Colour::Grey);
        screen.set_cursor(end, row);
        screen
    }
}
