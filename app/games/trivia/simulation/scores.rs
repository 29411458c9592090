//! What the door remembers about its players during a month.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

/// The places on the scoreboard.
pub(super) const PLACES: usize = 30;

#[derive(Debug, Clone, Default)]
pub(super) struct Player {
    pub alias: String,
    pub score: u32,
    pub asked: u32,
    /// The places in the bank of the questions answered rightly.
    pub answered: BTreeSet<usize>,
    games: Option<(Date, u32)>,
}

impl Player {
    pub(super) fn games_on(&self, day: Date) -> u32 {
        self.games.filter(|(played, _)| *played == day).map_or(0, |(_, games)| games)
    }

    pub(super) fn count_game(&mut self, day: Date) {
        self.games = Some((day, self.games_on(day) + 1));
    }
}

/// Players by real name, whatever its case.
#[derive(Debug, Default)]
pub(super) struct Scores(BTreeMap<String, Player>);

impl Scores {
    pub(super) fn get(&self, name: &str) -> Option<&Player> {
        self.0.get(&name.to_uppercase())
    }

    pub(super) fn entry(&mut self, name: &str) -> &mut Player {
        self.0
            .entry(name.to_uppercase())
            .or_insert_with(|| Player { alias: name.to_owned(), ..Player::default() })
    }

    pub(super) fn belongs_to_another(&self, alias: &str, name: &str) -> bool {
        self.0
            .iter()
            .any(|(other, player)| *other != name.to_uppercase() && player.alias.eq_ignore_ascii_case(alias))
    }

    /// Forgets everything but the aliases.
    pub(super) fn start_month(&mut self) {
        for player in self.0.values_mut() {
            *player = Player { alias: std::mem::take(&mut player.alias), ..Player::default() };
        }
    }

    pub(super) fn top(&self) -> Vec<&Player> {
        let mut players: Vec<_> = self.0.values().filter(|player| player.asked > 0).collect();
        players.sort_by_key(|player| std::cmp::Reverse(player.score));
        players.truncate(PLACES);
        players
    }
}
