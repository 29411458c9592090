use doorwright_formats::guppy::Setting;

use super::cards::{Card, Suit};
use super::*;
use crate::games::common::testing::{NOON, press, shows};
use crate::games::test_configs::guppy_config;

const NINE_OF_DIAMONDS: Card = Card { face: 9, suit: Suit::Diamonds };
const NINE_OF_SPADES: Card = Card { face: 9, suit: Suit::Spades };
const ACE: Card = Card { face: 1, suit: Suit::Clubs };

fn guppy(settings: &[(Setting, &str)], test: bool) -> Guppy {
    let mut guppy = Guppy::new(guppy_config(settings), test, &Caller::default(), NOON, 1);
    guppy.adjust(2, 0);
    guppy
}

/// Starts a game with the nine of diamonds on the table and `next` on top of the pack.
fn deal(guppy: &mut Guppy, next: Card) {
    press(guppy, "p");
    let Scene::Playing(game, _) = &mut guppy.scene else { panic!("no game began") };
    game.card = NINE_OF_DIAMONDS;
    game.deck.0.push(next);
}

#[test]
fn a_bet_is_from_one_dollar_up_to_the_bankroll() {
    let mut guppy = guppy(&[], false);
    deal(&mut guppy, ACE);
    for bet in ["0", "21", "-5", "1.5", ""] {
        shows(press(&mut guppy, &format!("{bet}<Enter>")), "from $1 to $20.");
    }
    shows(press(&mut guppy, "20<Enter>h"), "Bankroll $40");
}

#[test]
fn equal_faces_rank_by_suit_unless_ties_are_on() {
    for (ties, call, result) in
        [("0", "h", "You win $5"), ("0", "l", "You lose $5"), ("1", "l", "A tie: you keep")]
    {
        let mut guppy = guppy(&[(Setting::Ties, ties)], false);
        deal(&mut guppy, NINE_OF_SPADES);
        shows(press(&mut guppy, &format!("5<Enter>{call}")), result);
    }
}

#[test]
fn aces_can_be_made_low() {
    let mut guppy = guppy(&[], false);
    guppy.adjust(0, 0);
    deal(&mut guppy, ACE);
    shows(press(&mut guppy, "5<Enter>l"), "You win $5");
}

#[test]
fn a_joker_halves_the_bankroll_and_ends_the_day() {
    let mut guppy = guppy(&[], false);
    guppy.adjust(2, 1);
    shows(press(&mut guppy, "pah"), "JOKER");
    shows(press(&mut guppy, " "), "You finish with $10.");
    shows(press(&mut guppy, " p"), "already played today");
    guppy.control(Control::NextDay, NOON);
    shows(press(&mut guppy, " p"), "Bankroll $10");
}

#[test]
fn a_bankrupt_player_has_twenty_dollars_next_day() {
    let mut guppy = guppy(&[], false);
    deal(&mut guppy, ACE);
    shows(press(&mut guppy, "al "), "Bankrupt");
    shows(press(&mut guppy, " p"), "already played today");
    guppy.control(Control::NextDay, NOON);
    shows(press(&mut guppy, " p"), "Bankroll $20");
}

#[test]
fn only_ending_above_the_bank_posts_a_high_score_and_starts_over() {
    for (bank, next_game, bulletin) in
        [("40", "Bankroll $40", "Nobody has"), ("39", "Bankroll $20", "$40   01/30/94")]
    {
        let mut guppy = guppy(&[(Setting::BreakTheBank, bank)], true);
        deal(&mut guppy, ACE);
        shows(press(&mut guppy, "ah q b"), bulletin);
        shows(press(&mut guppy, " p"), next_game);
    }
}

#[test]
fn the_first_of_the_month_clears_the_scoreboard_but_not_the_bulletin() {
    let mut guppy = guppy(&[], false);
    guppy.control(FILL_BANKROLL, NOON);
    guppy.control(Control::NextDay, NOON);
    shows(press(&mut guppy, ""), "$100,001");
    guppy.control(Control::NextDay, NOON);
    shows(press(&mut guppy, ""), "Nobody has played this month.");
    shows(press(&mut guppy, " b"), "$100,001");
}

#[test]
fn the_hundred_and_first_player_is_turned_away() {
    let mut guppy = guppy(&[], false);
    (0..11).for_each(|_| guppy.control(ADD_CALLERS, NOON));
    assert_eq!(guppy.saved_scores.ranking().len(), 100);
    shows(press(&mut guppy, "<Esc>p"), "The table is full");
}

#[test]
fn only_the_sysop_creates_or_resets_the_bulletin() {
    let names = [(Setting::SysopFirstName, "Night"), (Setting::SysopLastName, "Owl")];
    assert!(!press(&mut guppy(&[], false), "pq r").contains("For the sysop"));
    let mut guppy = guppy(&names, false);
    guppy.control(FILL_BANKROLL, NOON);
    shows(press(&mut guppy, " "), "Create a new, empty high score bulletin");
    shows(press(&mut guppy, "ybul11<Enter>"), "Nobody has finished above $100,000");
    shows(guppy.note().unwrap(), "BUL11");
}

#[test]
fn a_game_ends_after_its_turns() {
    let mut guppy = guppy(&[], false);
    shows(press(&mut guppy, &format!("p{}", "1<Enter>h ".repeat(10))), "That is all for today");
}
