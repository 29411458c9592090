//! What all text boxes have in common: refused text, pasting, and the menu of a right click.

use egui::{Event, Key, Modifiers, PointerButton, ViewportCommand};

use crate::scratch::{BANK, UPLOADS};
use crate::window_harness::WindowHarness;

const MENU: &str = "SF/SFDOOR.MNU";

fn select_all_of(window: &mut WindowHarness, label: &str) {
    window.focus(label);
    window.press_with(Modifiers::COMMAND, Key::A);
}

fn type_keys(window: &mut WindowHarness, text: &str) {
    for key in text.chars() {
        window.harness.event(Event::Text(key.into()));
        window.harness.step();
    }
    window.settle();
}

#[test]
fn a_field_that_ends_up_refused_leaves_the_old_value() {
    let too_long = "The Grand Duchy of Somewhere Else";
    for (page, label, text) in [
        ("Questions", "Choice 1", too_long),
        ("Questions", "Question", "Who is Bjørn?"),
        ("Uploads", "Choice 1", too_long),
        ("Uploads", "Alias", "Bjørn"),
        ("Doors", "Title", "Fish, Chips"),
        ("Doors", "Security level", "123456"),
        ("Doors", "Commands", "ECHO Bjørn"),
    ] {
        let mut window = WindowHarness::sample().on(page);
        select_all_of(&mut window, label);
        type_keys(&mut window, text);
        window.assert_shows("Not saved");
        window.assert_shows(text);
        let unsaved: Vec<_> = window.board().unsaved().collect();
        assert!(unsaved.is_empty(), "{label} on {page} left {unsaved:?}");
    }
}

#[test]
fn other_fields_keep_their_edits_and_mended_text_goes_in() {
    let mut window = WindowHarness::sample().on("Questions");
    select_all_of(&mut window, "Question");
    type_keys(&mut window, "Who?");
    let reworded = window.text(BANK);
    select_all_of(&mut window, "Choice 1");
    type_keys(&mut window, "Bjø");
    window.save();
    assert_eq!(window.disk.text(BANK), reworded);
    window.press(Key::Backspace);
    type_keys(&mut window, "orn");
    assert!(window.text(BANK).contains("Bjorn ") && !window.shows("Not saved"));
}

#[test]
fn an_upload_that_arrives_during_the_typing_is_kept_and_the_typing_is_not() {
    let mut window = WindowHarness::sample().on("Uploads");
    let before = window.disk.text(UPLOADS);
    select_all_of(&mut window, "Alias");
    type_keys(&mut window, "B");
    let grown = format!("{before}07{:144}{:32}{:96}A{:25}", "Is this new?", "Yes", "No", "Late Caller");
    window.disk.write(UPLOADS, &grown);
    window.wait_until(|window| window.text(UPLOADS).contains("Late Caller"));
    type_keys(&mut window, "jørn");
    assert_eq!(window.text(UPLOADS), grown);
}

#[test]
fn raw_text_keeps_the_lines_before_the_refused_one() {
    let mut window = WindowHarness::sample().on("Doors");
    let before = window.text(MENU);
    window.click("Raw text");
    select_all_of(&mut window, "Text of SFDOOR.MNU");
    window.press(Key::ArrowRight);
    window.press(Key::Enter);
    type_keys(&mut window, "Darts,10");
    window.press(Key::Enter);
    type_keys(&mut window, "Bjørn");
    assert_eq!(window.text(MENU), before + "Darts,10\r\n\r\n");
}

#[test]
fn pasted_punctuation_is_spelled_as_dos_does() {
    for (page, label, file) in [("Questions", "Question", BANK), ("Doors", "Title", MENU)] {
        let mut window = WindowHarness::sample().on(page);
        select_all_of(&mut window, label);
        window.send(Event::Paste("Ada’s “Big” Day – 2…".into()));
        assert!(window.text(file).contains("Ada's \"Big\" Day - 2..."), "{page}");
    }
}

#[test]
fn a_path_on_this_computer_is_pasted_as_it_is() {
    let mut window = WindowHarness::sample();
    window.press_with(Modifiers::COMMAND, Key::O);
    window.send(Event::Paste("/boards/Ada’s – old".into()));
    window.assert_shows("/boards/Ada’s – old");
}

#[test]
fn a_right_click_offers_copy_and_paste_and_keeps_the_selection() {
    let mut window = WindowHarness::sample().on("Doors");
    select_all_of(&mut window, "Title");
    let pos = window.control("Title").rect().center();
    window.harness.event(Event::PointerMoved(pos));
    for pressed in [true, false] {
        let button = PointerButton::Secondary;
        window.send(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }
    window.assert_shows("Copy");
    window.control("Paste").click_accesskit();
    window.harness.step();
    let mut asked = window.harness.output().viewport_output.values().flat_map(|viewport| &viewport.commands);
    assert!(asked.any(|command| *command == ViewportCommand::RequestPaste));
    window.send(Event::Paste("Darts".into()));
    assert!(window.text(MENU).starts_with("Darts,"));
}
