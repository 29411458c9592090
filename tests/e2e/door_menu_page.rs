//! The Door menu page and its dialogs.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::desk::Desk;
use crate::scratch::Scratch;

const BY_GAME: &str = ":LOOP\r\nSPITFIRE\r\nIF ERRORLEVEL 62 GOTO END\r\nIF ERRORLEVEL 61 GOTO DARTS\r\n\
IF ERRORLEVEL 60 GOTO CHESS\r\nGOTO END\r\n:CHESS\r\nCHESS\r\nGOTO LOOP\r\n:DARTS\r\nDARTS\r\nGOTO LOOP\r\n:END";

fn sample() -> Desk {
    let mut desk = Desk::open(Scratch::two_homes());
    desk.go("Door menu");
    desk
}

fn with_batch(batch: &str) -> Desk {
    let mut desk =
        Desk::open(Scratch::of(&[("SF.BAT", batch.as_bytes()), ("SFDOOR.MNU", b"Chess,10\r\nDarts,20\r\n")]));
    desk.go("Door menu");
    desk
}

fn titles(menu: &str) -> Vec<&str> {
    menu.lines().filter_map(|line| line.split([',', ' ']).next()).collect()
}

#[test]
fn three_actions_remove_a_door_from_every_nodes_menu_and_batch_file() {
    let mut desk = sample();
    desk.click("Door B: Super Guppy");
    desk.click("Remove door");
    desk.assert_shows("runs HELLO, was C");
    desk.save();
    for home in ["SF", "SF2"] {
        assert_eq!(
            titles(&desk.disk.text(&format!("{home}/SFDOOR.MNU"))),
            ["Big", "Hello", "Nibbles", "Sysop"]
        );
        assert!(desk.disk.text(&format!("{home}/SF.BAT")).contains(":DOOR_B\r\nCD\\DOORS\\HELLO"));
    }
}

#[test]
fn doors_move_by_keyboard_and_by_dragging_and_undo_restores_the_bytes() {
    let mut desk = sample();
    desk.click("Make each change on every node");
    desk.click("Door A: Big State Trivia");
    desk.press(Key::ArrowDown);
    desk.press_with(Modifiers::ALT, Key::ArrowDown);
    desk.press_with(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(titles(&desk.text("SF/SFDOOR.MNU")), ["Big", "Hello", "Nibbles", "Super", "Sysop"]);
    let (from, to) = (
        desk.control("Door E: Sysop Lounge").rect().center(),
        desk.control("Door A: Big State Trivia").rect().center(),
    );
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in [
        Event::PointerMoved(from),
        button(from, true),
        Event::PointerMoved(from - vec2(0.0, 12.0)),
        Event::PointerMoved(to),
        button(to, false),
    ] {
        desk.harness.event(event);
        desk.settle();
    }
    assert_eq!(titles(&desk.text("SF/SFDOOR.MNU")), ["Sysop", "Big", "Hello", "Nibbles", "Super"]);
    assert_eq!(desk.board().unsaved().count(), 2);
    (0..3).for_each(|_| desk.undo());
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn the_form_capitalises_refuses_a_comma_and_closes_and_reopens() {
    let mut desk = sample();
    desk.fill("Title", "state quiz");
    desk.fill("Security level", "25");
    desk.click("Close for now");
    assert!(desk.text("SF2/SFDOOR.MNU").starts_with("State Quiz,SEC>=9999\r\n"));
    desk.click("Reopen door");
    desk.fill("Title", "One, Two");
    desk.assert_shows("cannot hold a comma");
    assert!(desk.text("SF/SFDOOR.MNU").starts_with("State Quiz,SEC>=25\r\n"));
}

#[test]
fn commands_typed_a_key_at_a_time_leave_only_the_finished_lines() {
    let mut desk = sample();
    let before = desk.text("SF/SF.BAT");
    desk.fill("Commands", "CD\\DOORS\\TRIVIA");
    for line in ["TRIVIA 1", "CLS"] {
        desk.press(Key::Enter);
        for key in line.chars() {
            desk.control("Commands").type_text(&key.to_string());
            desk.settle();
        }
    }
    assert_eq!(desk.text("SF/SF.BAT"), before.replace("TRIVIA 1\r\n", "TRIVIA 1\r\nCLS\r\n"));
    assert!(desk.text("SF2/SF.BAT").contains("TRIVIA 2\r\nCLS\r\n"));
    desk.assert_shows("no caller may be inside a door");
}

#[test]
fn an_edit_waits_for_the_letter_map_and_then_goes_ahead() {
    let mut desk = with_batch(BY_GAME);
    desk.click("Move down");
    desk.assert_shows(":DARTS  DARTS");
    desk.click("Confirm");
    assert!(desk.text("SF.BAT").contains("61 GOTO CHESS\r\nIF ERRORLEVEL 60 GOTO DARTS"));
    assert!(!desk.shows("Confirm the letter map"));
}

#[test]
fn an_uncertain_rewrite_says_why_and_offers_the_menu_alone() {
    let mut desk = with_batch("MAILER\r\n");
    desk.click("Remove door");
    desk.assert_shows("No line of it starts SPITFIRE");
    desk.click("Change the menu alone");
    assert_eq!(
        (desk.text("SFDOOR.MNU").as_str(), desk.text("SF.BAT").as_str()),
        ("Darts,20\r\n", "MAILER\r\n")
    );
}

#[test]
fn an_empty_board_is_offered_both_files_and_asked_for_the_first_errorlevel() {
    let mut desk = Desk::open(Scratch::of(&[("SF/SPITFIRE.EXE", b"")]));
    desk.go("Door menu");
    for button in ["Create SFDOOR.MNU", "Create SF.BAT", "Add door"] {
        desk.click(button);
    }
    for (label, text) in
        [("Door's title", "chess"), ("Folder", r"c:\chess"), ("Command", "CHESS"), ("Errorlevel", "40")]
    {
        desk.fill(label, text);
    }
    desk.click("Add to the menu");
    assert_eq!(desk.text("SF/SFDOOR.MNU"), "Chess,SEC>=10\r\n");
    assert!(desk.text("SF/SF.BAT").contains(":DOOR_A\r\nC:\r\nCD\\CHESS\r\nCHESS\r\nGOTO LOOP"));
}

#[test]
fn setting_up_trivia_is_reviewed_first_and_is_one_step_to_undo() {
    let mut desk = sample();
    desk.click("Add door");
    desk.click("Big State Trivia");
    desk.assert_shows("BSTRIV2.CFG");
    desk.click("Add to the menu");
    assert!(desk.text("SF2/SF.BAT").contains("CALL BSTRIV.BAT 2"));
    assert_eq!(desk.board().unsaved().count(), 7);
    desk.undo();
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn a_door_is_set_up_by_keyboard_from_its_title_down() {
    let mut desk = sample();
    desk.click("Add door");
    for (text, tabs) in [("darts", 3), (r"c:\darts", 1), ("DARTS", 0)] {
        desk.harness.event(Event::Text(text.into()));
        desk.settle();
        (0..tabs).for_each(|_| desk.press(Key::Tab));
    }
    desk.click("Add to the menu");
    assert!(desk.text("SF/SF.BAT").contains("CD\\DARTS\r\nDARTS\r\n"));
}

#[test]
fn raw_text_of_the_batch_file_warns_when_spitfires_line_moves() {
    let mut desk = with_batch(BY_GAME);
    desk.click("Raw text");
    desk.click("SF.BAT");
    desk.fill("Text of SF.BAT", &format!("CLS\n{}", BY_GAME.replace('\r', "")));
    desk.assert_shows("stop the board before the save");
}
