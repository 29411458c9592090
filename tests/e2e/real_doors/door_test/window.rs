//! Test all, the Last test column, the Test tab and Problems.

use doorwright::gui::Start;

use super::{GOOD_CONFIG, HANG, board_files, board_with, put_door};
use crate::window_harness::WindowHarness;

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_failing_door_is_listed_explained_and_fixed_and_nothing_is_written_unsaved() {
    let board = board_with(&["CD \\GOOD\nGAME", "CD \\PATH\nGAME"]);
    put_door(&board, "GOOD", GOOD_CONFIG);
    put_door(&board, "PATH", "C:\\OLDBBS\\DOOR.SYS\r\nCOM1\r\n");
    board.write("AUTOEXEC.BAT", "BNU\r\n");
    let before = board_files(&board);
    let mut window = WindowHarness::open(board);
    window.go("Doors");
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
#[ignore = "needs DOSBox"]
fn a_commands_results_reach_the_window_and_stop_keeps_them() {
    let (board, home) = (board_with(&["GONE", "\\GAME\\HANG"]), tempfile::tempdir().unwrap());
    board.write("GAME/HANG.COM", HANG);
    board.command().env("DOORWRIGHT_HOME", home.path()).args(["door", "test", ".", "A"]).output().unwrap();
    let start = Start::Board(board.root().to_owned());
    let mut window = WindowHarness::start(board, home, start);
    window.go("Doors");
    window.click("Test");
    window.assert_shows("cannot find the program GONE");
    window.click("Test all");
    window.click("Stop");
    window.wait_until(|window| window.shows("Stopped after"));
    window.assert_shows("cannot find the program GONE");
}
