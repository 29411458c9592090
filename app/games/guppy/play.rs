//! What the caller's keys do.

use std::cmp::Ordering;

use super::draw::{SCORES_A_PAGE, dollars};
use super::game::Game;
use super::saved_scores::{MOST_PLAYERS, STAKE};
use super::{Guppy, Scene, Step};
use crate::games::common::{hot_key, type_into};
use crate::simulation::{Key, KeyCode};

const LONGEST_PATH: usize = 50;

fn betting(game: Game) -> Scene {
    Scene::Playing(game, Step::Betting { typed: String::new(), refused: false })
}

fn refusal(title: &'static str, line: String) -> Scene {
    Scene::Message { title, lines: vec![line], offer_bulletin: false }
}

impl Guppy {
    pub(super) fn caller_key(&mut self, key: Key) {
        let leaves = key.code == KeyCode::Escape;
        let pages = self.saved_scores.ranking().len().div_ceil(SCORES_A_PAGE);
        self.scene = match std::mem::replace(&mut self.scene, Scene::Menu) {
            Scene::Menu => self.menu_key(key),
            Scene::Scoreboard { page } if !leaves && page + 1 < pages => Scene::Scoreboard { page: page + 1 },
            Scene::Playing(game, step) => self.game_key(game, step, key),
            Scene::Message { offer_bulletin: true, .. } => Scene::OfferBulletin,
            Scene::OfferBulletin if hot_key(key) == Some('Y') => Scene::BulletinPath { typed: String::new() },
            Scene::OfferBulletin if hot_key(key) != Some('N') && !leaves => Scene::OfferBulletin,
            Scene::BulletinPath { typed } if !leaves => self.path_key(typed, key),
            Scene::Ended => Scene::Ended,
            _ => Scene::Menu,
        };
    }

    fn menu_key(&mut self, key: Key) -> Scene {
        match hot_key(key) {
            Some('P') => self.start_game(),
            Some('S') => Scene::Scoreboard { page: 0 },
            Some('B') => Scene::Bulletin,
            Some('I') => Scene::Instructions,
            Some('R') if self.caller_is_sysop() => Scene::OfferBulletin,
            Some('Q') => Scene::Ended,
            _ => Scene::Menu,
        }
    }

    pub(super) fn may_play(&self) -> bool {
        self.test || !self.saved_scores.has_played(&self.caller.name, self.calendar.today())
    }

    pub(super) fn start_game(&mut self) -> Scene {
        if !self.saved_scores.has_room_for(&self.caller.name) {
            refusal(
                "The table is full",
                format!("The game has its {MOST_PLAYERS} players. Try again on the 1st."),
            )
        } else if self.may_play() {
            betting(Game::new(self.saved_scores.bankroll(&self.caller.name), &mut self.random))
        } else {
            refusal("One game a day", "You have already played today. Come back tomorrow!".to_owned())
        }
    }

    fn game_key(&mut self, mut game: Game, step: Step, key: Key) -> Scene {
        let step = match (step, hot_key(key)) {
            (Step::Turned(_), _) if game.is_over(self.rules) => return self.end_game(&game),
            (Step::Turned(_), _) => return betting(game),
            (Step::Betting { .. }, Some('Q')) => return self.end_game(&game),
            (Step::Betting { .. }, Some('A')) => Step::Calling { bet: game.bankroll },
            (Step::Betting { typed, .. }, _) => bet_key(&game, typed, key),
            (Step::Calling { bet }, Some(call @ ('H' | 'L'))) => {
                let call = if call == 'H' { Ordering::Greater } else { Ordering::Less };
                Step::Turned(game.turn(bet, call, self.rules, &mut self.random))
            }
            (step, _) => step,
        };
        Scene::Playing(game, step)
    }

    pub(super) fn end_game(&mut self, game: &Game) -> Scene {
        let broke_the_bank = self.settle(&self.caller.name.clone(), game);
        let next = if self.test { "Your next game" } else { "Tomorrow" };
        let afresh = format!("{next} starts with a fresh {}.", dollars(STAKE));
        let total = format!("You finish with {}.", dollars(game.bankroll));
        let (title, lines) = match (game.bankroll, broke_the_bank) {
            (0, _) => ("Bankrupt", vec!["You have lost it all.".to_owned(), afresh]),
            (_, true) if self.has_bulletin => (
                "You broke the bank!",
                vec![total, "That goes in the high score bulletin.".to_owned(), afresh],
            ),
            (_, true) => ("You broke the bank!", vec![total, afresh]),
            _ if game.met_joker => {
                ("The Joker ends your day", vec![total, format!("{next} starts with that.")])
            }
            _ => ("That is all for today", vec![total, format!("{next} starts with that.")]),
        };
        let offer_bulletin = self.caller_is_sysop() && !self.sysop_was_asked;
        self.sysop_was_asked |= offer_bulletin;
        Scene::Message { title, lines, offer_bulletin }
    }

    fn path_key(&mut self, mut typed: String, key: Key) -> Scene {
        if !type_into(&mut typed, key, LONGEST_PATH) || typed.trim().is_empty() {
            return Scene::BulletinPath { typed };
        }
        self.saved_scores.high_scores.clear();
        (self.has_bulletin, self.bulletin_path) = (true, Some(typed.trim().to_uppercase()));
        Scene::Bulletin
    }
}

fn bet_key(game: &Game, mut typed: String, key: Key) -> Step {
    if !type_into(&mut typed, key, 20) {
        return Step::Betting { typed, refused: false };
    }
    match typed.replace(['$', ','], "").trim().parse().ok().filter(|&bet| game.allows(bet)) {
        Some(bet) => Step::Calling { bet },
        None => Step::Betting { typed: String::new(), refused: true },
    }
}
