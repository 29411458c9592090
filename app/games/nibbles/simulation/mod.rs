//! Nibbles 68k, played by its manual on the board's levels or on Doorwright's own ten.

mod draw;
mod game;
#[cfg(test)]
mod tests;

use doorwright_formats::nibbles::{Constants, Difficulty, Levels, Maze, Setting};
use jiff::SignedDuration;

use crate::board::{Board, BoardPath, Refusal};
use crate::games::nibbles::levels::{LevelFiles, OWN_LEVELS};
use crate::screen::Screen;
use crate::simulation::{Assumption, Key, KeyCode, PreviewContext, PreviewTarget, Simulation, Started, Time};
use game::{DOWN, Event, Game, LEFT, RIGHT, Rules, UP};

const FIRST_HIGH_SCORE: u32 = 1_500;
/// The delays of speeds 0 to 9 in version 4.1. Their unit is unknown.
const DELAYS: [i64; 10] = [750, 650, 600, 550, 425, 375, 325, 250, 175, 100];
const MICROSECONDS_A_UNIT: i64 = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Waiting for a key, after this event or, for `Moved`, at the very start.
    Ready(Event),
    Running {
        next_move: Time,
    },
    Paused,
    Over {
        won: bool,
        is_record: bool,
    },
}

/// What a game is made from.
#[derive(PartialEq, Eq)]
struct GameSetup {
    mazes: Vec<Maze>,
    /// Levels, lives and apples, for each difficulty.
    constants: [[u32; 3]; 3],
    /// The one level being tried out.
    trial: Option<usize>,
}

pub struct Nibbles {
    setup: GameSetup,
    speed: u8,
    difficulty: Difficulty,
    infinite_lives: bool,
    high_score: u32,
    /// `None` on the opening screen.
    play: Option<(Game, Phase)>,
    has_quit: bool,
    seed: u64,
}

pub fn start(levels: Option<&BoardPath>, level: Option<usize>, context: &PreviewContext<'_>) -> Started {
    Ok(Box::new(Nibbles::new(GameSetup::read(context.board, levels, level)?, context.seed)))
}

impl GameSetup {
    fn read(board: &Board, levels: Option<&BoardPath>, trial: Option<usize>) -> Result<Self, Refusal> {
        let files = levels.map(|path| LevelFiles::in_folder(board, &path.parent()));
        let parsed = match levels.filter(|path| board.exists(path)) {
            Some(path) => Levels::parse(board.read(path)?),
            None => Levels::parse(OWN_LEVELS),
        };
        let mazes: Vec<_> = (0..parsed.len()).filter_map(|level| parsed.maze(level)).collect();
        if mazes.is_empty() {
            return Err(Refusal::new("levels.asm has no whole level to play. Add one."));
        }
        let source = files
            .and_then(|files| Some(Constants::parse(board.bytes(&files.constants)?)))
            .unwrap_or_default();
        let value = |setting: Setting, difficulty| {
            source.get(setting, difficulty).unwrap_or(setting.usual(difficulty)).clamp(1, 9_999)
        };
        let constants =
            Difficulty::ALL.map(|difficulty| Setting::ALL.map(|setting| value(setting, difficulty)));
        Ok(Self { trial: trial.filter(|level| *level < mazes.len()), mazes, constants })
    }

    fn rules(&self, speed: u8, difficulty: Difficulty) -> Rules {
        let [levels, lives, apples] = self.constants[difficulty as usize - 1];
        let (first, count) = self.trial.map_or((0, levels as usize), |level| (level, 1));
        let mazes = self.mazes.iter().skip(first).take(count).copied().collect();
        Rules { speed, difficulty, mazes, first_level: first as u32 + 1, lives, apples }
    }
}

impl Nibbles {
    fn new(setup: GameSetup, seed: u64) -> Self {
        let (speed, difficulty, high_score) = (3, Difficulty::Easy, FIRST_HIGH_SCORE);
        let mut nibbles = Self {
            setup,
            speed,
            difficulty,
            infinite_lives: false,
            high_score,
            play: None,
            has_quit: false,
            seed,
        };
        nibbles.open();
        nibbles
    }

    /// Shows the opening screen, or goes straight to the level on trial.
    fn open(&mut self) {
        (self.play, self.has_quit) = (None, false);
        if self.setup.trial.is_some() {
            self.new_game();
        }
    }

    fn new_game(&mut self) {
        let mut game = Game::new(self.setup.rules(self.speed, self.difficulty), self.seed);
        if std::mem::take(&mut self.infinite_lives) {
            game.cheat_infinite_lives();
        }
        self.play = Some((game, Phase::Ready(Event::Moved)));
    }

    fn delay(&self) -> SignedDuration {
        SignedDuration::from_micros(DELAYS[usize::from(self.speed.min(9))] * MICROSECONDS_A_UNIT)
    }

    fn key_on_opening(&mut self, code: KeyCode) {
        let difficulty = self.difficulty as usize - 1;
        match code {
            KeyCode::Char(digit @ '0'..='9') => self.speed = digit as u8 - b'0',
            KeyCode::Left => self.speed = self.speed.saturating_sub(1),
            KeyCode::Right => self.speed = (self.speed + 1).min(9),
            KeyCode::Up => self.difficulty = Difficulty::ALL[difficulty.saturating_sub(1)],
            KeyCode::Down => self.difficulty = Difficulty::ALL[(difficulty + 1).min(2)],
            KeyCode::F(3) => self.infinite_lives = true,
            KeyCode::Enter => self.new_game(),
            _ => {}
        }
    }

    fn key_in_game(&mut self, code: KeyCode, now: Time) {
        let running = Phase::Running { next_move: now.saturating_add(self.delay()) };
        let Some((game, phase)) = &mut self.play else { return };
        match (code, *phase) {
            (KeyCode::Enter, Phase::Over { .. }) => {
                (self.play, self.seed) = (None, self.seed.wrapping_add(1))
            }
            (_, Phase::Over { .. }) => {}
            (KeyCode::F(4), _) => {
                let event = game.cheat_skip_level();
                self.after(event);
            }
            (KeyCode::Home, Phase::Running { .. } | Phase::Ready(_)) => *phase = Phase::Paused,
            (_, current) => {
                match code {
                    KeyCode::Left | KeyCode::Char('4') => game.steer(LEFT),
                    KeyCode::Down | KeyCode::Char('5') => game.steer(DOWN),
                    KeyCode::Right | KeyCode::Char('6') => game.steer(RIGHT),
                    KeyCode::Up | KeyCode::Char('8') => game.steer(UP),
                    _ => {}
                }
                if !matches!(current, Phase::Running { .. }) {
                    *phase = running;
                }
            }
        }
    }

    fn after(&mut self, event: Event) {
        let next = match event {
            Event::Moved => return,
            Event::Crashed | Event::Cleared => Phase::Ready(event),
            Event::Lost | Event::Won => {
                Phase::Over { won: event == Event::Won, is_record: self.keep_score() }
            }
        };
        if let Some((_, phase)) = &mut self.play {
            *phase = next;
        }
    }

    /// Whether the game's score is the new high score.
    fn keep_score(&mut self) -> bool {
        let honest = self.play.as_ref().filter(|(game, _)| !game.has_cheated && self.setup.trial.is_none());
        let record = honest.map(|(game, _)| game.score).filter(|score| *score > self.high_score);
        self.high_score = record.unwrap_or(self.high_score);
        record.is_some()
    }
}

impl Simulation for Nibbles {
    fn screen(&self) -> Screen {
        self.draw()
    }

    fn key(&mut self, key: Key, now: Time) {
        match key.code {
            _ if self.has_quit => {}
            KeyCode::Escape => {
                self.keep_score();
                (self.play, self.has_quit) = (None, true);
            }
            code if self.play.is_none() => self.key_on_opening(code),
            code => self.key_in_game(code, now),
        }
    }

    fn update(&mut self, preview_target: &PreviewTarget, context: &PreviewContext<'_>) -> bool {
        let PreviewTarget::Nibbles { levels, level } = preview_target else { return false };
        let Ok(setup) = GameSetup::read(context.board, levels.as_ref(), *level) else { return false };
        if setup != self.setup {
            self.setup = setup;
            self.open();
        }
        true
    }

    fn next_tick(&self) -> Option<Time> {
        match self.play {
            Some((_, Phase::Running { next_move })) => Some(next_move),
            _ => None,
        }
    }

    /// One move, however late: a window that was hidden must not come back to a crash.
    fn tick(&mut self, now: Time) {
        let delay = self.delay();
        let Some((game, Phase::Running { next_move })) = &mut self.play else { return };
        if now >= *next_move {
            let on_time = next_move.saturating_add(delay);
            *next_move = if on_time > now { on_time } else { now.saturating_add(delay) };
            let event = game.advance();
            self.after(event);
        }
    }

    fn has_ended(&self) -> bool {
        self.has_quit
    }

    fn call_again(&mut self, _now: Time) -> bool {
        self.open();
        true
    }

    fn note(&self) -> Option<String> {
        self.setup
            .trial
            .map(|level| format!("Trying level {} by itself, so no high score is kept.", level + 1))
    }

    fn assumptions(&self) -> Vec<Assumption> {
        [
            "As in version 4.1: where the snake starts, its growth of 2 per apple, the extra life per \
             level, and the speeds.",
            "F3 on the opening screen gives infinite lives, and F4 in a game skips the level. The manual names only F3, and not where to press it.",
            "A crash starts the level again with all its apples. An open edge counts as a wall.",
            "Apples fall only where the snake can get to.",
        ]
        .map(Assumption::fixed)
        .into()
    }
}
