//! The rules of Nibbles 68k: one game, a move at a time.

use std::collections::VecDeque;

use doorwright_formats::nibbles::{Cell, Difficulty, Maze};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const CHEATERS_SCORE: u32 = 137;
const SCORE_LIMIT: u32 = 95_000;
const GROWTH_AN_APPLE: usize = 2;
/// Two quick presses make a U-turn; more would steer long after the keys were let go.
const TURNS_AHEAD: usize = 2;

/// Columns right and rows down.
pub type Heading = (isize, isize);
pub const RIGHT: Heading = (1, 0);
pub const LEFT: Heading = (-1, 0);
pub const UP: Heading = (0, -1);
pub const DOWN: Heading = (0, 1);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rules {
    /// 0 to 9.
    pub speed: u8,
    pub difficulty: Difficulty,
    /// The levels to clear, in order.
    pub mazes: Vec<Maze>,
    /// The number of the first of them, from 1.
    pub first_level: u32,
    pub lives: u32,
    pub apples: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Moved,
    Crashed,
    Cleared,
    Lost,
    Won,
}

pub struct Game {
    pub rules: Rules,
    /// How many levels lie behind.
    pub cleared: usize,
    /// Head first.
    pub snake: VecDeque<Cell>,
    pub heading: Heading,
    pub apple: Option<Cell>,
    pub apples_left: u32,
    /// `None` is infinite.
    pub lives: Option<u32>,
    pub score: u32,
    pub has_cheated: bool,
    turns: VecDeque<Heading>,
    growing: usize,
    random: ChaCha8Rng,
}

impl Game {
    pub fn new(rules: Rules, seed: u64) -> Self {
        let mut game = Self {
            cleared: 0,
            snake: VecDeque::new(),
            heading: RIGHT,
            apple: None,
            apples_left: 0,
            lives: Some(rules.lives),
            score: 0,
            has_cheated: false,
            turns: VecDeque::new(),
            growing: 0,
            random: ChaCha8Rng::seed_from_u64(seed),
            rules,
        };
        game.begin_level();
        game
    }

    pub fn maze(&self) -> Maze {
        self.rules.mazes.get(self.cleared).copied().unwrap_or_default()
    }

    pub fn level(&self) -> u32 {
        self.rules.first_level + self.cleared as u32
    }

    /// The snake cannot turn back on itself.
    pub fn steer(&mut self, heading: Heading) {
        let (right, down) = self.turns.back().copied().unwrap_or(self.heading);
        if heading != (right, down) && heading != (-right, -down) && self.turns.len() < TURNS_AHEAD {
            self.turns.push_back(heading);
        }
    }

    pub fn advance(&mut self) -> Event {
        self.heading = self.turns.pop_front().unwrap_or(self.heading);
        let ahead = self.snake.front().and_then(|head| head.step(self.heading));
        // The tail's square is free by the time the head gets there, unless the snake is growing.
        let staying = self.snake.len() - usize::from(self.growing == 0);
        let is_free = |cell: &Cell| {
            !self.maze().is_wall(*cell) && !self.snake.iter().take(staying).any(|part| part == cell)
        };
        let Some(head) = ahead.filter(is_free) else { return self.crash() };
        self.snake.truncate(staying);
        self.snake.push_front(head);
        self.growing = self.growing.saturating_sub(1);
        if self.apple == Some(head) {
            self.add(self.apple_worth());
            self.growing += GROWTH_AN_APPLE;
            self.apples_left = self.apples_left.saturating_sub(1);
            self.apple = None;
            if self.apples_left == 0 {
                return self.clear_level();
            }
        }
        if self.apple.is_none() {
            self.drop_apple();
        }
        Event::Moved
    }

    pub fn cheat_infinite_lives(&mut self) {
        (self.lives, self.score, self.has_cheated) = (None, CHEATERS_SCORE, true);
    }

    pub fn cheat_skip_level(&mut self) -> Event {
        (self.score, self.has_cheated) = (CHEATERS_SCORE, true);
        self.next_level()
    }

    pub fn apple_worth(&self) -> u32 {
        let speed_bonus = match self.rules.speed {
            0..=3 => 0,
            4..=6 => 25,
            7..=8 => 50,
            _ => 75,
        };
        (10 + 5 * self.level() + speed_bonus) * self.rules.difficulty as u32
    }

    fn clear_level(&mut self) -> Event {
        self.add(500 * self.rules.difficulty as u32 + 10 * self.lives.unwrap_or(self.rules.lives));
        self.lives = self.lives.map(|lives| lives + 1);
        let event = self.next_level();
        if event == Event::Won {
            self.add(match self.rules.difficulty {
                Difficulty::Easy => 1_000,
                Difficulty::Medium => 5_000,
                Difficulty::Hard => 10_000,
            });
        }
        event
    }

    fn next_level(&mut self) -> Event {
        if self.cleared + 1 >= self.rules.mazes.len() {
            return Event::Won;
        }
        self.cleared += 1;
        self.begin_level();
        Event::Cleared
    }

    fn crash(&mut self) -> Event {
        self.lives = self.lives.map(|lives| lives.saturating_sub(1));
        if self.lives == Some(0) {
            return Event::Lost;
        }
        self.begin_level();
        Event::Crashed
    }

    fn begin_level(&mut self) {
        (self.snake, self.heading, self.growing) = (Maze::START.into(), RIGHT, 0);
        self.turns.clear();
        self.apples_left = self.rules.apples;
        self.drop_apple();
    }

    fn drop_apple(&mut self) {
        let mut free = self.maze().reachable();
        free.retain(|cell| !self.snake.contains(cell));
        self.apple = free.choose(&mut self.random).copied();
    }

    fn add(&mut self, points: u32) {
        self.score = Some(self.score + points).filter(|score| *score <= SCORE_LIMIT).unwrap_or(0);
    }
}
