//! The cards: how they rank, how they are dealt and how they look.

use std::cmp::Ordering;
use std::fmt;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::screen::{Area, Colour, Screen};

pub(super) const WIDTH: usize = 15;
pub(super) const HEIGHT: usize = 11;

/// From low to high, as in bridge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Card {
    /// 1 for the ace to 13 for the king.
    pub face: u8,
    pub suit: Suit,
}

/// What lies in one of the two places on the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CardFace {
    Back,
    Joker,
    Card(Card),
}

impl Card {
    pub(super) fn rank(self, aces_high: bool) -> u8 {
        if aces_high && self.face == 1 { 14 } else { self.face }
    }

    pub(super) fn against(self, other: Self, aces_high: bool, ties: bool) -> Ordering {
        let by_face = self.rank(aces_high).cmp(&other.rank(aces_high));
        if ties { by_face } else { by_face.then(self.suit.cmp(&other.suit)) }
    }

    fn index(self) -> String {
        match self.face {
            1 => "A".to_owned(),
            11 => "J".to_owned(),
            12 => "Q".to_owned(),
            13 => "K".to_owned(),
            face => face.to_string(),
        }
    }

    fn pip(self) -> char {
        match self.suit {
            Suit::Clubs => '♣',
            Suit::Diamonds => '♦',
            Suit::Hearts => '♥',
            Suit::Spades => '♠',
        }
    }

    /// The middle of the card, with `*` for its suit.
    fn picture(self) -> [&'static str; 7] {
        const NO: &str = "";
        const ONE: &str = "   *";
        const TWO: &str = "*     *";
        match self.face {
            1 => [NO, NO, NO, ONE, NO, NO, NO],
            2 => [ONE, NO, NO, NO, NO, NO, ONE],
            3 => [ONE, NO, NO, ONE, NO, NO, ONE],
            4 => [TWO, NO, NO, NO, NO, NO, TWO],
            5 => [TWO, NO, NO, ONE, NO, NO, TWO],
            6 => [TWO, NO, NO, TWO, NO, NO, TWO],
            7 => [TWO, ONE, NO, TWO, NO, NO, TWO],
            8 => [TWO, ONE, NO, TWO, NO, ONE, TWO],
            9 => [TWO, NO, TWO, ONE, TWO, NO, TWO],
            10 => [TWO, ONE, TWO, NO, TWO, ONE, TWO],
            11 => [NO, " ▄▄▄▄/ ", " █████▄", " │∙ ∙│ ", " └─-─┘ ", "▄██*██▄", NO],
            12 => [NO, " ° ° ° ", " █▄█▄█ ", "(│∙ ∙│)", "(└─°─┘)", "▄██*██▄", NO],
            _ => [NO, "▄  ┼  ▄", "▀█▄█▄█▀", " │∙ ∙│ ", " \\▒▒▒/ ", "▄██*██▄", NO],
        }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.index(), self.pip())
    }
}

/// A pack dealt from the end, and shuffled again when it runs out.
#[derive(Debug, Clone, Default)]
pub(super) struct Deck(pub Vec<Card>);

impl Deck {
    pub(super) fn deal(&mut self, on_table: Option<Card>, random: &mut ChaCha8Rng) -> Card {
        loop {
            if let Some(card) = self.0.pop() {
                return card;
            }
            let suits = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];
            let pack = suits.into_iter().flat_map(|suit| (1..=13).map(move |face| Card { face, suit }));
            self.0 = pack.filter(|card| Some(*card) != on_table).collect();
            self.0.shuffle(random);
        }
    }
}

impl CardFace {
    pub(super) fn draw(self, screen: &mut Screen, column: usize, row: usize) {
        let ink = match self {
            Self::Back => Colour::Blue,
            Self::Joker => Colour::Magenta,
            Self::Card(Card { suit: Suit::Hearts | Suit::Diamonds, .. }) => Colour::Red,
            Self::Card(_) => Colour::Black,
        };
        let style = ink.on(Colour::Grey);
        screen.frame(Area::new(column, row, WIDTH, HEIGHT), crate::screen::Border::Single, style);
        let (index, picture) = match self {
            Self::Back => {
                screen.fill(Area::new(column + 1, row + 1, WIDTH - 2, HEIGHT - 2), '▒', style);
                screen.put(column + 3, row + HEIGHT / 2, " ><(((°> ", Colour::Yellow.on(Colour::Blue));
                return;
            }
            Self::Joker => (
                "JOKER".to_owned(),
                ["", "o  o  o", "▀▄ █ ▄▀", " █████ ", " │^ ^│ ", " \\_U_/ ", ""].map(String::from),
            ),
            Self::Card(card) => {
                (card.to_string(), card.picture().map(|line| line.replace('*', &card.pip().to_string())))
            }
        };
        screen.put(column + 1, row + 1, &index, style);
        screen.put_right(column + WIDTH - 1, row + HEIGHT - 2, &index, style);
        for (row, line) in (row + 2..).zip(picture) {
            screen.put(column + 4, row, &line, style);
        }
    }
}
