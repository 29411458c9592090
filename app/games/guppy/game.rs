//! The rules of one day's game.

use std::cmp::Ordering;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::cards::{Card, Deck};

/// The two settings of the config, then the guesses that the sysop can adjust.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rules {
    pub bank: u64,
    pub ties: bool,
    pub aces_high: bool,
    pub turns: u32,
    /// One card in this many is a Joker; none if 0.
    pub joker_odds: u32,
    /// What a tie wins, in hundredths of the bet.
    pub tie_pays: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Won(Card, u64),
    Lost(Card, u64),
    Tied(Card, u64),
    Joker(u64),
}

#[derive(Debug, Clone)]
pub(super) struct Game {
    pub bankroll: u64,
    pub card: Card,
    /// Those beaten before it.
    pub history: Vec<Card>,
    pub deck: Deck,
    pub turns_played: u32,
    pub met_joker: bool,
}

impl Game {
    pub(super) fn new(bankroll: u64, random: &mut ChaCha8Rng) -> Self {
        let mut deck = Deck::default();
        let card = deck.deal(None, random);
        Self { bankroll, card, history: Vec::new(), deck, turns_played: 0, met_joker: false }
    }

    pub(super) fn allows(&self, bet: u64) -> bool {
        (1..=self.bankroll).contains(&bet)
    }

    pub(super) fn is_over(&self, rules: Rules) -> bool {
        self.met_joker || self.bankroll == 0 || self.turns_played >= rules.turns
    }

    /// Turns up the next card. `call` is how the player says it will compare with the last.
    pub(super) fn turn(
        &mut self,
        bet: u64,
        call: Ordering,
        rules: Rules,
        random: &mut ChaCha8Rng,
    ) -> Outcome {
        self.turns_played += 1;
        if rules.joker_odds > 0 && random.random_ratio(1, rules.joker_odds) {
            let before = self.bankroll;
            (self.bankroll, self.met_joker) = (before / 2, true);
            return Outcome::Joker(before - self.bankroll);
        }
        let next = self.deck.deal(Some(self.card), random);
        let outcome = match next.against(self.card, rules.aces_high, rules.ties) {
            Ordering::Equal => Outcome::Tied(next, bet.saturating_mul(rules.tie_pays.into()) / 100),
            order if order == call => Outcome::Won(next, bet),
            _ => Outcome::Lost(next, bet),
        };
        self.bankroll = match outcome {
            Outcome::Won(_, gain) | Outcome::Tied(_, gain) => self.bankroll.saturating_add(gain),
            Outcome::Lost(_, loss) | Outcome::Joker(loss) => self.bankroll.saturating_sub(loss),
        };
        self.history.push(std::mem::replace(&mut self.card, next));
        outcome
    }

    /// Plays to the end as a made-up caller would: the better the card, the bigger the bet.
    pub(super) fn play_out(&mut self, rules: Rules, random: &mut ChaCha8Rng) {
        while !self.is_over(rules) {
            let rank = self.card.rank(rules.aces_high);
            let bet = (self.bankroll / 8 * u64::from(rank.abs_diff(8))).max(1);
            self.turn(bet, if rank < 8 { Ordering::Greater } else { Ordering::Less }, rules, random);
        }
    }
}
