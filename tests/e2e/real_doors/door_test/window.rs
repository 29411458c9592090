//! Test all, the Last test column, the Test tab and Problems.

use doorwright::gui::Destination;

use super::{GOOD_CONFIG, HANG, board_files, board_with, put_door};
use crate::scratch::{Ran, Scratch};
use crate::window_harness::WindowHarness;

/// Door A works, and B looks for its drop file in a folder that is gone. `more` are the commands of other doors.
fn good_and_lost(more: &[&str]) -> Scratch {
    let board = board_with(&[&["CD \\GOOD\nGAME", "CD \\PATH\nGAME"], more].concat());
    put_door(&board, "GOOD", GOOD_CONFIG);
    put_door(&board, "PATH", "C:\\OLDBBS\\DOOR.SYS\r\nCOM1\r\n");
    board.write("AUTOEXEC.BAT", "BNU\r\n");
    board
}

/// The window of a user who has run `door test` with these arguments.
fn after_testing(board: Scratch, arguments: &[&str]) -> WindowHarness {
    let (home, start) = (tempfile::tempdir().unwrap(), Destination::Board(board.root().to_owned()));
    Ran::of(board.command().env("DOORWRIGHT_HOME", home.path()).args(["door", "test", "."]).args(arguments));
    WindowHarness::start(board, home, start)
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_failing_door_is_listed_explained_and_fixed_and_nothing_is_written_unsaved() {
    let board = good_and_lost(&[]);
    let before = board_files(&board);
    let mut window = WindowHarness::open(board).on("Doors");
    window.click("Test all");
    window.wait_until(|window| window.shows("1 passed, 1 failed"));
    window.click("Move down");
    assert!(window.shows("✓ works") && !window.shows("out of date"), "a new letter needs no new test");
    window.undo();
    window.click("First screens");
    window.assert_shows("no drop file on node 1");
    window.click("First screen of B  Game B");
    window.assert_shows("That path is on line 1 of GAME.CFG");
    window.go("Problems");
    window.assert_shows("Game B failed its test on node 1");
    window.go("Doors");
    window.click("Fix and test again");
    window.wait_until(|window| window.shows("Callers get its first screen"));
    assert_eq!(window.text("PATH/GAME.CFG"), "C:\\SF\\DOOR.SYS\r\nCOM1\r\n");
    assert_eq!(board_files(&window.disk), before);
    window.undo();
    window.wait_until(|window| window.shows("files have changed since this test"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn keys_test_and_play_a_door_and_problems_fixes_its_failed_test() {
    let mut window = WindowHarness::open(good_and_lost(&[]));
    window.pick_from_palette("test game b");
    window.wait_until(|window| window.shows("0 passed, 1 failed"));
    window.go("Problems");
    window.click("Fix and test again");
    assert_eq!(window.text("PATH/GAME.CFG"), "C:\\SF\\DOOR.SYS\r\nCOM1\r\n");
    window.wait_until(|window| window.shows("1 passed, 0 failed"));
    window.press_with(egui::Modifiers::COMMAND, egui::Key::T);
    window.wait_until(|window| {
        window.shows("The door's first screen") && !window.shows("on a copy of the board…")
    });
    assert!(!window.shows("Preview screen"));
    window.press_with(egui::Modifiers::COMMAND, egui::Key::P);
    window.wait_until(|window| window.shows("Preview screen"));
}

#[test]
#[ignore = "needs DOSBox"]
fn a_commands_results_reach_the_window_and_stop_keeps_them() {
    let board = board_with(&["GONE", "\\GAME\\HANG"]);
    board.write("GAME/HANG.COM", HANG);
    let mut window = after_testing(board, &["A"]).on("Doors");
    window.click("Test");
    window.assert_shows("cannot find the program GONE");
    window.click_each(&["Test all", "Stop"]);
    window.wait_until(|window| window.shows("Stopped after"));
    window.assert_shows("cannot find the program GONE");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_is_mended_while_another_is_tested_and_a_node_without_a_test_is_not_called_working() {
    let board = good_and_lost(&["\\GOOD\\HANG"]);
    super::share_between_two_nodes(&board);
    board.write("GOOD/HANG.COM", HANG);
    let mut window = after_testing(board, &["A", "B", "--node", "1"]).on("Overview");
    window.wait_until(|window| window.shows("Game B failed its test on node 1"));
    window.go("Doors");
    window.click("Test");
    window.assert_shows("Not tested yet on node 2");
    assert!(window.shows("node 2 untested") && !window.shows("✓ works"));

    window.click_each(&["Door C: Game C", "Test this door"]);
    window.wait_until(|window| window.shows("Testing node 1 on a copy"));
    window.click_each(&["Door B: Game B", "Fix and test again"]);
    assert_eq!(window.text("PATH/GAME.CFG"), "C:\\SF\\DOOR.SYS\r\nCOM1\r\n");
    window.assert_shows("of 2 doors");
}
