//! What the door keeps between calls: the scoreboard and the high score bulletin.

use jiff::civil::Date;

use super::game::Game;

pub(super) const STAKE: u64 = 20;
pub(super) const MOST_PLAYERS: usize = 100;

#[derive(Debug, Clone)]
pub(super) struct Player {
    pub name: String,
    pub bankroll: u64,
    pub games: u32,
    pub jokers: u32,
    pub last_played: Date,
    /// Bankrupt, or above break the bank: the next game starts from the stake.
    starts_over: bool,
}

#[derive(Debug, Clone)]
pub(super) struct HighScore {
    pub name: String,
    pub amount: u64,
    pub day: Date,
}

#[derive(Debug, Default)]
pub(super) struct SavedScores {
    players: Vec<Player>,
    pub high_scores: Vec<HighScore>,
}

impl SavedScores {
    pub(super) fn player(&self, name: &str) -> Option<&Player> {
        self.players.iter().find(|player| player.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn has_room_for(&self, name: &str) -> bool {
        self.players.len() < MOST_PLAYERS || self.player(name).is_some()
    }

    pub(super) fn has_played(&self, name: &str, day: Date) -> bool {
        self.player(name).is_some_and(|player| player.last_played == day)
    }

    /// What this caller's next game starts with.
    pub(super) fn bankroll(&self, name: &str) -> u64 {
        self.player(name).filter(|player| !player.starts_over).map_or(STAKE, |player| player.bankroll)
    }

    /// Records a finished game, and tells whether it broke the bank.
    pub(super) fn settle(&mut self, name: &str, game: &Game, bank: u64, day: Date) -> bool {
        let (games, jokers) = self.player(name).map_or((0, 0), |player| (player.games, player.jokers));
        let broke_the_bank = game.bankroll > bank;
        self.players.retain(|player| !player.name.eq_ignore_ascii_case(name));
        self.players.push(Player {
            name: name.to_owned(),
            bankroll: game.bankroll,
            games: games + 1,
            jokers: jokers + u32::from(game.met_joker),
            last_played: day,
            starts_over: broke_the_bank || game.bankroll == 0,
        });
        self.players.sort_by_key(|player| std::cmp::Reverse(player.bankroll));
        if broke_the_bank {
            self.high_scores.push(HighScore { name: name.to_owned(), amount: game.bankroll, day });
            self.high_scores.sort_by_key(|score| std::cmp::Reverse(score.amount));
        }
        broke_the_bank
    }

    /// The richest first.
    pub(super) fn ranking(&self) -> &[Player] {
        &self.players
    }

    /// Only the sysop resets the bulletin, so it stays.
    pub(super) fn start_month(&mut self) {
        self.players.clear();
    }
}
