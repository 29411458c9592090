//! The Add a door dialog.

use doorwright::board::disk::Preferences;
use doorwright::gui::Destination;
use egui::{Key, Modifiers};

use crate::door_install::Download;
use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

/// These tests' programs are not real, so the dialog must not try them.
pub fn without_dosbox(board: Scratch) -> WindowHarness {
    let home = tempfile::TempDir::new().unwrap();
    let preferences = Preferences { dosbox: Some(home.path().join("none")), ..Preferences::default() };
    preferences.store(home.path()).unwrap();
    let start = Destination::Board(board.root().to_owned());
    WindowHarness::start(board, home, start)
}

fn at_dialog(board: Scratch) -> WindowHarness {
    let mut window = without_dosbox(board);
    window.pick_from_palette("add a door");
    window
}

#[test]
fn the_samples_zip_is_offered_reviewed_and_one_step_to_undo() {
    let mut window = at_dialog(Scratch::sample());
    window.click(r"C:\FILES\DICE10.ZIP");
    for text in ["Throw dice against", r"- C:\MYBBS\DOOR.SYS", r"+ C:\SF\DOOR.SYS", "+ Harbour Dice,SEC>=10"]
    {
        window.assert_shows(text);
    }
    window.assert_shows("The door is untested.");
    window.click("Documents");
    window.assert_shows("Free to use");
    window.fill("Folder", r"c:\games\dice");
    window.click("Install");
    assert!(window.text("GAMES/DICE/START.BAT").contains(r"CD \GAMES\DICE"));
    assert!(!window.disk.path("GAMES").exists());
    window.undo();
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn a_dropped_archive_asks_which_program_is_the_game() {
    let download = Download::of(&[("ALPHA.EXE", "MZ"), ("BETA.EXE", "MZ")]);
    let mut window = without_dosbox(Scratch::sample());
    window.go("Questions");
    window.drop_on_window(&download.path());
    window.assert_shows("not clear which program is the game");
    window.click_with_pointer("Game");
    window.click_with_pointer("BETA.EXE");
    window.click("Install");
    window.save();
    assert!(
        window.disk.text("SF/SF.BAT").contains("\r\nBETA\r\n")
            && window.disk.path("DOORS/BETA/ALPHA.EXE").exists()
    );
}

#[test]
fn a_bad_archive_is_refused_in_the_dialog() {
    let mut window = without_dosbox(Scratch::sample());
    window.drop_on_window(&Download::of(&[("CON.EXE", "MZ")]).path());
    window.assert_shows("CON.EXE has the name of a DOS device");
}

#[test]
fn trivia_that_is_found_off_the_menu_takes_the_sysops_names_over_its_samples() {
    let board = Scratch::sample();
    board.write("GAMES/QUIZ/TRIVIA.EXE", "MZ");
    board
        .write("GAMES/QUIZ/BSTRIV.CFG", board.text("DOORS/TRIVIA/BSTRIV1.CFG").replace(r"C:\SF\", r"C:\RA\"));
    let mut window = at_dialog(board);
    window.click(r"Big State Trivia in C:\GAMES\QUIZ");
    window.fill("Sysop's name", "Sam Roe");
    window.click("Install");
    let config = window.text("GAMES/QUIZ/BSTRIV.CFG");
    assert!(config.starts_with("C:\\SF\\\r\nDOOR.SYS\r\n") && config.contains("\r\nSam Roe\r\n"), "{config}");
    assert!(window.text("SF/SF.BAT").contains("CD\\GAMES\\QUIZ\r\nTRIVIA\r\n"));
}

#[test]
fn a_door_that_the_board_lacks_gets_its_configs_from_nothing() {
    let mut window = at_dialog(Scratch::of(&[("PCB/PCBOARD.SYS", b"")]));
    window.click("Super Guppy");
    window.assert_shows(r"write PCBOARD.SYS in C:\PCB, and then run C:\DOORS\GUPPY\RUNDOOR.BAT");
    window.click("Install");
    assert!(window.text("DOORS/GUPPY/SUPERG.CFG").starts_with("C:\\PCB\\PCBOARD.SYS\r\n"));
}

#[test]
fn enter_in_a_box_installs_and_enter_among_the_commands_does_not() {
    let mut window = at_dialog(Scratch::sample());
    window.click(r"C:\FILES\DICE10.ZIP");
    window.fill("Command", "DICE");
    window.press(Key::Enter);
    assert_eq!(window.board().unsaved().count(), 0);
    window.fill("Door's title", "Liar's Dice");
    window.press(Key::Enter);
    assert!(window.text("SF/SFDOOR.MNU").contains("Liar's Dice"));
}

#[test]
fn no_shortcut_leaves_the_dialog_half_filled_in() {
    let mut window = at_dialog(Scratch::sample());
    for key in [Key::K, Key::F, Key::Num1, Key::O] {
        window.press_with(Modifiers::COMMAND, key);
    }
    window.press(Key::Escape);
    assert!(window.shows("Door A: ") && !window.shows("Archive or folder"));
}

#[test]
fn the_review_counts_a_doors_subfolders_with_it() {
    let documents: Vec<_> = (1..=8).map(|number| format!("DOCS/OLD/PART{number}.TXT")).collect();
    let files: Vec<_> =
        documents.iter().map(|name| (name.as_str(), "text")).chain([("ALPHA.EXE", "MZ")]).collect();
    let mut window = without_dosbox(Scratch::sample());
    window.drop_on_window(&Download::of(&files).path());
    window.click("Install");
    window.click("Review changes");
    window.assert_shows(r"C:\DOORS\ALPHA: 9 files added");
    window.assert_shows(r"+ DOCS\OLD\PART1.TXT");
}
