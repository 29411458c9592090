//! The Doors page and its dialogs.

use egui::{Key, Modifiers};

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

pub const BY_GAME: &str = ":LOOP\r\nSPITFIRE\r\nIF ERRORLEVEL 62 GOTO END\r\nIF ERRORLEVEL 61 GOTO DARTS\r\n\
IF ERRORLEVEL 60 GOTO CHESS\r\nGOTO END\r\n:CHESS\r\nCHESS\r\nGOTO LOOP\r\n:DARTS\r\nDARTS\r\nGOTO LOOP\r\n:END";

fn sample() -> WindowHarness {
    WindowHarness::open(Scratch::two_homes()).on("Doors")
}

fn with_batch(batch: &str) -> WindowHarness {
    let board = Scratch::of(&[("SF.BAT", batch.as_bytes()), ("SFDOOR.MNU", b"Chess,10\r\nDarts,20\r\n")]);
    WindowHarness::open(board).on("Doors")
}

fn titles(menu: &str) -> Vec<&str> {
    menu.lines().filter_map(|line| line.split([',', ' ']).next()).collect()
}

#[test]
fn three_actions_remove_a_door_from_every_nodes_menu_and_batch_file() {
    let mut window = sample();
    window.click_each(&["Door B: Super Guppy", "Remove door"]);
    window.assert_shows("Hello Door  (was C)");
    window.save();
    for home in ["SF", "SF2"] {
        let menu = window.disk.text(&format!("{home}/SFDOOR.MNU"));
        assert_eq!(titles(&menu), ["Big", "Hello", "Nibbles", "Sysop"]);
        assert!(window.disk.text(&format!("{home}/SF.BAT")).contains(":DOOR_B\r\nCD\\DOORS\\HELLO"));
    }
}

#[test]
fn doors_move_by_keyboard_and_by_dragging_and_undo_restores_the_bytes() {
    let mut window = sample();
    window.click("Node");
    window.click(r"C:\SF");
    window.click("Door A: Big State Trivia");
    window.press(Key::ArrowDown);
    window.press_with(Modifiers::ALT, Key::ArrowDown);
    window.press_with(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(titles(&window.text("SF/SFDOOR.MNU")), ["Big", "Hello", "Nibbles", "Super", "Sysop"]);
    let [from, to] =
        ["Door E: Sysop Lounge", "Door A: Big State Trivia"].map(|door| window.control(door).rect().center());
    window.drag(from, to);
    assert_eq!(titles(&window.text("SF/SFDOOR.MNU")), ["Sysop", "Big", "Hello", "Nibbles", "Super"]);
    assert_eq!(window.board().unsaved().count(), 5, "one node's menu, SF.BAT, two screens and the settings");
    (0..3).for_each(|_| window.undo());
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn the_form_capitalises_refuses_a_comma_and_closes_and_reopens() {
    let mut window = sample();
    window.fill("Title", "state quiz");
    window.fill("Security level", "25");
    window.click("Close door");
    assert!(window.text("SF2/SFDOOR.MNU").starts_with("State Quiz,SEC>=9999\r\n"));
    window.click("Reopen door");
    window.fill("Title", "One, Two");
    window.assert_shows("cannot hold a comma");
    assert!(window.text("SF/SFDOOR.MNU").starts_with("State Quiz,SEC>=25\r\n"));
}

#[test]
fn commands_typed_a_key_at_a_time_leave_only_the_finished_lines() {
    let mut window = sample();
    let before = window.text("SF/SF.BAT");
    window.fill("Commands", "CD\\DOORS\\TRIVIA");
    for line in ["TRIVIA 1", "CLS"] {
        window.press(Key::Enter);
        line.chars().for_each(|key| window.type_text(&key.to_string()));
    }
    assert_eq!(window.text("SF/SF.BAT"), before.replace("TRIVIA 1\r\n", "TRIVIA 1\r\nCLS\r\n"));
    assert!(window.text("SF2/SF.BAT").contains("TRIVIA 2\r\nCLS\r\n"));
}

#[test]
fn an_edit_waits_for_the_letter_map_and_then_goes_ahead() {
    let mut window = with_batch(BY_GAME);
    window.click("Move down");
    window.assert_shows(":DARTS  DARTS");
    window.click("Confirm");
    assert!(window.text("SF.BAT").contains("61 GOTO CHESS\r\nIF ERRORLEVEL 60 GOTO DARTS"));
    assert!(!window.shows("Confirm the letter map"));
}

#[test]
fn an_uncertain_rewrite_says_why_and_offers_the_menu_alone() {
    let mut window = with_batch("MAILER\r\n");
    window.click("Remove door");
    window.assert_shows("No line of this file starts SPITFIRE");
    window.click("Change the menu alone");
    assert_eq!([window.text("SFDOOR.MNU"), window.text("SF.BAT")], ["Darts,20\r\n", "MAILER\r\n"]);
}

#[test]
fn an_empty_board_is_offered_both_files_and_asked_for_the_first_errorlevel() {
    let mut window = WindowHarness::open(Scratch::of(&[("SF/SPITFIRE.EXE", b"")])).on("Doors");
    window.click_each(&["Create SFDOOR.MNU", "Create SF.BAT", "Add a door", "Type in a door"]);
    for (label, text) in
        [("Door's title", "chess"), ("Folder", r"c:\chess"), ("Command", "CHESS"), ("Errorlevel", "40")]
    {
        window.fill(label, text);
    }
    window.click("Add to the menu");
    assert_eq!(window.text("SF/SFDOOR.MNU"), "Chess,SEC>=10\r\n");
    assert!(window.text("SF/SF.BAT").contains(":DOOR_A\r\nC:\r\nCD\\CHESS\r\nCHESS\r\nGOTO LOOP"));
}

#[test]
fn a_door_is_set_up_by_keyboard_from_its_title_down() {
    let mut window = sample();
    window.pick_from_palette("set up a door");
    for (text, tabs) in [("darts", 3), (r"c:\darts", 1), ("DARTS", 0)] {
        window.type_text(text);
        (0..tabs).for_each(|_| window.press(Key::Tab));
    }
    window.click("Add to the menu");
    assert!(window.text("SF/SF.BAT").contains("CD\\DARTS\r\nDARTS\r\n"));
}

#[test]
fn the_save_asks_whether_the_board_is_stopped_when_spitfires_line_moves() {
    let mut window = with_batch(BY_GAME);
    window.click_each(&["Raw text", "SF.BAT"]);
    window.fill("Text of SF.BAT", &format!("CLS\n{}", BY_GAME.replace('\r', "")));
    window.press_with(egui::Modifiers::COMMAND, Key::S);
    window.assert_shows("Is the board stopped?");
    window.assert_shows("The line that starts SPITFIRE would move");
    window.click("Not now");
    assert_eq!(window.disk.text("SF.BAT"), BY_GAME);
    window.press_with(egui::Modifiers::COMMAND, Key::S);
    window.click("The board is stopped: save");
    assert_eq!(window.disk.text("SF.BAT").trim_end(), format!("CLS\r\n{BY_GAME}"));
}

#[test]
fn undo_after_a_save_keeps_every_place_and_a_button_tidies() {
    let mut window = sample();
    let plain = window.text("SF/SF.BAT");
    window.fill("Commands", "CD\\DOORS\\TRIVIA\nTRIVIA 1 /LONGER /THAN /BEFORE");
    window.save();
    let in_door = window.disk.text("SF/SF.BAT").find("/BEFORE\r\n").unwrap() + "/BEFORE\r\n".len();
    assert_eq!(window.text("SF/SF.BAT"), window.disk.text("SF/SF.BAT"));
    window.undo();
    window.save();
    let undone = window.disk.text("SF/SF.BAT");
    assert!(!undone.contains("/BEFORE") && undone[in_door..].starts_with("GOTO LOOP"), "{undone}");
    window.click_each(&["Raw text", "SF.BAT", "Tidy the batch files", "The board is stopped: tidy"]);
    assert_eq!(window.disk.text("SF/SF.BAT"), plain);
}
