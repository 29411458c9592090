//! Working without a mouse.

use egui::{Key, Modifiers};

use crate::desk::Desk;

#[test]
fn the_first_tab_goes_to_the_page_and_not_to_the_bars() {
    let mut desk = Desk::sample();
    desk.press_with(Modifiers::COMMAND, Key::Num2);
    desk.press(Key::Tab);
    assert!(desk.control("Add door").is_focused());
}

#[test]
fn a_door_is_picked_and_removed_straight_after_going_to_its_page() {
    let mut desk = Desk::sample();
    desk.press_with(Modifiers::COMMAND, Key::Num2);
    desk.press(Key::ArrowDown);
    desk.press(Key::Delete);
    desk.assert_shows("Removed Super Guppy");
}

#[test]
fn a_button_that_tab_reaches_is_scrolled_into_sight() {
    let mut desk = Desk::sample();
    desk.harness.set_size(egui::vec2(1024.0, 400.0));
    desk.go("Problems");
    let last = r"Show C:\SF\SF.BAT line 25";
    assert!(desk.control(last).rect().top() > 400.0);
    for _ in 0..40 {
        if !desk.control(last).is_focused() {
            desk.press(Key::Tab);
        }
    }
    assert!(desk.control(last).rect().bottom() < 400.0);
}

#[test]
fn a_drop_down_list_is_worked_with_the_arrows_and_keeps_the_focus() {
    let mut desk = Desk::sample();
    desk.go("Questions");
    desk.control("Category").focus();
    desk.settle();
    for key in [Key::Enter, Key::ArrowDown, Key::ArrowDown, Key::Enter] {
        desk.press(key);
    }
    desk.assert_shows("Edited question 1.");
    assert!(desk.control("Category").is_focused());
}

#[test]
fn help_names_the_keys_of_the_page() {
    let mut desk = Desk::sample();
    desk.go("Uploads");
    desk.press(Key::F1);
    desk.assert_shows("A approves, R rejects");
}

#[test]
fn tab_and_enter_on_a_problem_show_it_rather_than_silence_it() {
    let mut desk = Desk::sample();
    desk.go("Problems");
    desk.press(Key::Tab);
    desk.press(Key::Enter);
    assert!(!desk.shows("Checked again after every edit"));
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn the_palette_finds_an_unused_category_to_name() {
    let mut desk = Desk::sample();
    desk.pick_from_palette("category 9");
    desk.type_text("Rivers");
    assert_eq!(desk.text("DOORS/TRIVIA/BSTRIV2.CFG").lines().nth(18), Some("Rivers"));
}

#[test]
fn a_hint_topic_is_written_from_the_palette() {
    let mut desk = Desk::sample();
    desk.pick_from_palette("add a hint topic");
    desk.type_text("The Cellar");
    assert!(desk.text("HINTS/GANNET.TXT").contains("The Cellar"));
}
