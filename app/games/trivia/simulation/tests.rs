use std::sync::Arc;

use doorwright_formats::Question;
use doorwright_formats::trivia::config::TriviaConfig;
use doorwright_formats::trivia::questions::{Description, Field, Layout, Role, Shape, Storage};

use super::one_question::OneQuestion;
use super::*;
use crate::board::Bytes;
use crate::games::common::testing::{NOON, press, shows};
use crate::games::test_configs::trivia_config;
use crate::screen::Style;

fn bank() -> (Bytes, Layout) {
    let roles = [Role::Category, Role::Question, Role::Answer, Role::Wrong, Role::Alias];
    let fields = roles.map(|role| Field::new(role, Storage::Plain, 20));
    let records: String =
        (0..3).map(|number| format!("1\r\nMoon number {number}?\r\nYes\r\nNo\r\nBaud Rider\r\n")).collect();
    (Arc::new(records.into_bytes()), Layout::new(Description::new(Shape::Lines, fields.into())).unwrap())
}

fn config(settings: &[(Setting, &str)]) -> TriviaConfig {
    let mut config = trivia_config(settings);
    config.set_category(Category::FIRST, "Space").unwrap();
    config
}

fn setup(settings: &[(Setting, &str)]) -> Setup {
    let by_category = setup::QuestionsByCategory { bank: Some(bank()), ..Default::default() }.into();
    let (title, menu) = Default::default();
    Setup { config: config(settings), node: Some(2), by_category, title, menu, help: None }
}

fn at_the_menu(setup: Setup) -> Trivia {
    let mut trivia = Trivia::new(setup, Opening::Title, &Caller::default(), NOON, 1);
    press(&mut trivia, " Hoot<Enter>");
    trivia
}

fn later(minutes: i64) -> Time {
    NOON + SignedDuration::from_mins(minutes)
}

#[test]
fn a_question_credits_its_uploader_and_a_right_answer_scores() {
    let mut trivia = at_the_menu(setup(&[]));
    shows(press(&mut trivia, "pa"), "This question is from Baud Rider.");
    shows(press(&mut trivia, "a"), "Score 10");
    shows(press(&mut trivia, " b"), "Wrong. The answer is Yes");
    shows(press(&mut trivia, "<Esc>"), "You got 1 of 2 right.");
    shows(press(&mut trivia, " s"), " 1. Hoot                     1    10");
}

#[test]
fn only_missed_questions_come_again_until_the_month_turns() {
    let mut trivia = at_the_menu(setup(&[]));
    shows(press(&mut trivia, "paa a b  p"), " 1 question\n");
    shows(press(&mut trivia, "aa  pa"), "You have answered all of Space.");
    trivia.control(Control::NextDay, NOON);
    shows(press(&mut trivia, " p"), " 0 questions");
    trivia.control(Control::NextMonth, NOON);
    shows(press(&mut trivia, ""), "February 1994");
    shows(press(&mut trivia, " "), "Hoot  ∙  0 points");
    shows(press(&mut trivia, "p"), " 3 questions");
}

#[test]
fn games_a_day_are_three_until_registered_and_come_back_next_day() {
    for (key, games) in [("0", 3), ("77", 5)] {
        let mut trivia = at_the_menu(setup(&[(Setting::Key, key), (Setting::GamesPerDay, "5")]));
        let screen = press(&mut trivia, &("pa<Esc> ".repeat(games) + "p"));
        shows(screen, &format!("You have played your {games} games"));
        trivia.control(Control::NextDay, NOON);
        shows(press(&mut trivia, " pa"), "Moon number");
        assert_eq!(press(&mut trivia, "<Esc> q").contains("UNREGISTERED"), key == "0");
    }
}

#[test]
fn a_game_ends_when_its_minutes_do_and_the_sysop_can_give_and_take_them() {
    let mut trivia = at_the_menu(setup(&[]));
    assert_eq!(trivia.next_tick(), None);
    shows(press(&mut trivia, "pa<Up><Up><Down>"), "11 min");
    assert_eq!(trivia.next_tick(), Some(later(1)));
    trivia.tick(later(10));
    shows(trivia.screen().text(), " 1 min");
    trivia.key('a'.into(), later(11));
    shows(trivia.screen().text(), "Time is up");
    shows(trivia.screen().text(), "Your score this month is 0.");
}

#[test]
fn chat_stops_the_clock_and_gives_the_question_back() {
    let mut trivia = at_the_menu(setup(&[]));
    let asked = press(&mut trivia, "pa");
    shows(press(&mut trivia, "<Alt-C>Hello there"), "Hello there");
    trivia.key(Key::parse_all("<Esc>").unwrap()[0], later(30));
    assert_eq!(trivia.screen().text(), asked);
}

#[test]
fn the_sysop_can_change_the_bar_hang_up_and_end_the_game() {
    let mut trivia = at_the_menu(setup(&[]));
    let bars = [
        ("<F2>", "Alias Hoot"),
        ("<F3>", "DOOR.SYS"),
        ("<F4>", "Alt-C Chat"),
        ("<F1>", "Security 20   Node 2"),
    ];
    bars.into_iter().for_each(|(key, bar)| shows(press(&mut trivia, key), bar));
    assert_eq!(press(&mut trivia, "<F10>").lines().last(), Some(""));
    for (key, ending) in [("<Alt-H>", "NO CARRIER"), ("<Ctrl-Break>", "back on the board")] {
        shows(press(&mut trivia, key), ending);
        assert!(trivia.has_ended() && trivia.call_again(NOON) && !trivia.has_ended());
    }
}

#[test]
fn the_boards_own_screens_are_shown_and_its_menu_gives_the_keys() {
    let file = |text: &str| Some(Arc::new(text.as_bytes().to_vec()));
    let art = || {
        let mut setup = setup(&[]);
        (setup.menu.ansi, setup.menu.plain) =
            (file("\x1b[31m<1> Start a game  (I)nstructions"), file("plain menu"));
        setup.help = file(&(1..=30).map(|line| format!("help {line}\r\n")).collect::<String>());
        setup
    };
    let mut trivia = at_the_menu(art());
    shows(press(&mut trivia, "i"), "help 1\n");
    shows(press(&mut trivia, " "), "help 30");
    shows(press(&mut trivia, " 1"), "Pick a category");
    trivia.refresh(art(), Opening::Title, &Caller { ansi: false, ..Caller::default() });
    shows(press(&mut trivia, "q"), "plain menu");
    assert!(trivia.screen().rows().take(24).flatten().all(|cell| cell.style == Style::PLAIN));
}

#[test]
fn a_caller_uploads_a_question_under_their_alias() {
    let mut trivia = at_the_menu(setup(&[]));
    shows(press(&mut trivia, "uaWhy?<Enter>So<Enter>a<Enter>b<Enter>c<Enter>"), "Send it to the sysop");
    shows(press(&mut trivia, "y"), "it is from Hoot.");
}

#[test]
fn callers_share_a_scoreboard_of_thirty_and_cannot_share_an_alias() {
    let mut trivia = at_the_menu(setup(&[]));
    press(&mut trivia, "paa");
    trivia.refresh(setup(&[]), Opening::Title, &Caller { name: "Lark".to_owned(), ..Caller::default() });
    shows(press(&mut trivia, " hoot<Enter>"), "Another player has that alias.");
    shows(press(&mut trivia, "<Enter>paa a<Esc> s"), " 2. Hoot");
    (0..4).for_each(|_| trivia.control(ADD_CALLERS, NOON));
    assert_eq!(trivia.scores.top().len(), 30);
    trivia.control(ASCII_BULLETIN, NOON);
    assert!(trivia.screen().text().is_ascii());
    shows(trivia.note().unwrap(), "SCORES.ASC");
}

#[test]
fn a_lone_answer_is_typed_whatever_its_case() {
    let typed =
        Question { choices: vec!["St. Louis".to_owned()], ..setup(&[]).by_category.question(1).unwrap() };
    let mut one = OneQuestion::new(&typed, Some((None, config(&[]))), &Caller::default());
    shows(press(&mut one, "st louis<Enter>"), "Right!");
    shows(press(&mut one, " Paris<Enter>"), "The answer is St. Louis");
    assert_eq!(one.note(), None);
    assert!(OneQuestion::new(&typed, None, &Caller::default()).note().is_some());
}
