//! The opening screen and the maze.

use doorwright_formats::nibbles::{Cell, Difficulty};

use super::game::{DOWN, Event, Game, LEFT, UP};
use super::{Nibbles, Phase};
use crate::screen::{Colour, Screen, Style};

/// Three characters are about as wide, for their height, as the calculator's 8 by 5 pixels.
const SQUARE: usize = 3;
const MAZE_AT: (usize, usize) = (2, 2);
const PANEL_COLUMN: usize = 65;

impl Nibbles {
    pub(super) fn draw(&self) -> Screen {
        let mut screen = Screen::new();
        match &self.play {
            Some((game, phase)) => {
                draw_maze(&mut screen, game);
                self.draw_panel(&mut screen, game);
                screen.centre(22, &message(game, *phase), Colour::Yellow);
                screen.centre(24, "Arrows or 4 5 6 8 steer ∙ Home pauses ∙ Esc quits", Colour::Grey);
            }
            None => {
                screen.banner(2, "N I B B L E S");
                screen.centre(6, &format!("High score {}", self.high_score), Colour::White);
                match self.has_quit {
                    true => screen.centre(10, "Thanks for playing.", Colour::Grey),
                    false => self.draw_choices(&mut screen),
                }
            }
        }
        screen
    }

    fn draw_choices(&self, screen: &mut Screen) {
        let style = |is_chosen| if is_chosen { Colour::Black.on(Colour::Green) } else { Style::PLAIN };
        screen.put(16, 9, "Speed", Colour::LightCyan);
        for speed in 0..=9 {
            let label = if speed == self.speed { format!("[{speed}]") } else { format!(" {speed} ") };
            screen.put(28 + 3 * usize::from(speed), 9, &label, style(speed == self.speed));
        }
        screen.put(16, 11, "Difficulty", Colour::LightCyan);
        for (row, difficulty) in (11..).zip(Difficulty::ALL) {
            let (rules, is_chosen) =
                (self.setup.rules(self.speed, difficulty), difficulty == self.difficulty);
            let (name, mark) = (difficulty.to_string(), if is_chosen { '►' } else { ' ' });
            let line = format!(
                "{mark}{name:7} levels {:2}  lives {:2}  apples {:2} ",
                rules.mazes.len(),
                rules.lives,
                rules.apples
            );
            screen.put(28, row, &line, style(is_chosen));
        }
        if self.infinite_lives {
            screen.centre(16, "Cheat: infinite lives. Your score starts at 137.", Colour::LightRed);
        }
        screen.centre(19, "0 to 9 or ←→ speed ∙ ↑↓ difficulty", Colour::Grey);
        screen.centre(20, "Enter plays ∙ Esc quits", Colour::LightGreen);
    }

    fn draw_panel(&self, screen: &mut Screen, game: &Game) {
        screen.put(
            MAZE_AT.0,
            0,
            &format!("NIBBLES ∙ {} ∙ Speed {}", self.difficulty, self.speed),
            Colour::LightCyan,
        );
        let last_level = game.rules.first_level as usize + game.rules.mazes.len() - 1;
        let level = match self.setup.trial {
            Some(_) => game.level().to_string(),
            None => format!("{} of {last_level}", game.level()),
        };
        let facts = [
            ("Score", game.score.to_string()),
            ("High", self.high_score.to_string()),
            ("Level", level),
            ("Lives", game.lives.map_or_else(|| "∞".to_owned(), |lives| lives.to_string())),
            ("Apples", game.apples_left.to_string()),
        ];
        for (row, (label, value)) in (MAZE_AT.1..).step_by(2).zip(facts) {
            let end = screen.put(PANEL_COLUMN, row, label, Colour::Grey);
            screen.put(end + 1, row, &value, Colour::White);
        }
    }
}

fn draw_maze(screen: &mut Screen, game: &Game) {
    let mut put = |cell: Cell, text: &str, style: Style| {
        screen.put(MAZE_AT.0 + SQUARE * cell.column(), MAZE_AT.1 + cell.row(), text, style);
    };
    let maze = game.maze();
    Cell::all().filter(|cell| maze.is_wall(*cell)).for_each(|cell| put(cell, "███", Colour::Cyan.into()));
    game.apple.into_iter().for_each(|apple| put(apple, "(■)", Colour::LightRed.into()));
    let head = match game.heading {
        LEFT => " ◄ ",
        UP => " ▲ ",
        DOWN => " ▼ ",
        _ => " ► ",
    };
    for (index, part) in game.snake.iter().enumerate() {
        match index {
            0 => put(*part, head, Colour::Yellow.on(Colour::Green)),
            _ if index + 1 == game.snake.len() => put(*part, "░░░", Colour::LightGreen.into()),
            _ => put(*part, "▓▓▓", Colour::LightGreen.into()),
        }
    }
}

fn message(game: &Game, phase: Phase) -> String {
    match phase {
        Phase::Running { .. } => String::new(),
        Phase::Paused => "Paused. Press a key to go on.".to_owned(),
        Phase::Ready(Event::Crashed) => "Crash! Press a key to try again.".to_owned(),
        Phase::Ready(_) => {
            format!("Level {}: an apple is worth {}. Press a key to start.", game.level(), game.apple_worth())
        }
        Phase::Over { won, is_record } => {
            let record = if is_record { " A new high score!" } else { "" };
            format!(
                "{} Your score is {}.{record} Press Enter.",
                if won { "You win!" } else { "Game over." },
                game.score
            )
        }
    }
}
