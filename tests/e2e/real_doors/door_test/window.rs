//! Test all, the Last test column, the Test tab and Problems.

use doorwright::gui::Destination;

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
#[ignore = "needs DOSBox and nasm"]
fn keys_test_and_play_a_door_and_problems_fixes_its_failed_test() {
    let board = board_with(&["CD \\GOOD\nGAME", "CD \\PATH\nGAME"]);
    put_door(&board, "GOOD", GOOD_CONFIG);
    put_door(&board, "PATH", "C:\\OLDBBS\\DOOR.SYS\r\nCOM1\r\n");
    board.write("AUTOEXEC.BAT", "BNU\r\n");
    let mut window = WindowHarness::open(board);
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
    let (board, home) = (board_with(&["GONE", "\\GAME\\HANG"]), tempfile::tempdir().unwrap());
    board.write("GAME/HANG.COM", HANG);
    board.command().env("DOORWRIGHT_HOME", home.path()).args(["door", "test", ".", "A"]).output().unwrap();
    let start = Destination::Board(board.root().to_owned());
    let mut window = WindowHarness::start(board, home, start);
    window.go("Doors");
    window.click("Test");
    window.assert_shows("cannot find the program GONE");
    window.click("Test all");
    window.click("Stop");
    window.wait_until(|window| window.shows("Stopped after"));
    window.assert_shows("cannot find the program GONE");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_is_mended_while_another_is_tested_and_a_node_without_a_test_is_not_called_working() {
    let board = board_with(&["CD \\GOOD\nGAME", "CD \\PATH\nGAME", "\\GOOD\\HANG"]);
    board.write("SF/SF.BAT", board.text("SF/SF.BAT").replace("@ECHO OFF", "@ECHO OFF\r\nSET NODE=%1"));
    board.write("NODE1.BAT", "CD \\SF\r\nSF 1\r\n");
    board.write("NODE2.BAT", "CD \\SF\r\nSF 2\r\n");
    board.write("AUTOEXEC.BAT", "BNU\r\n");
    board.write("GOOD/HANG.COM", HANG);
    put_door(&board, "GOOD", GOOD_CONFIG);
    put_door(&board, "PATH", "C:\\OLDBBS\\DOOR.SYS\r\nCOM1\r\n");
    let (home, start) = (tempfile::tempdir().unwrap(), Destination::Board(board.root().to_owned()));
    let arguments = ["door", "test", ".", "A", "B", "--node", "1"];
    board.command().env("DOORWRIGHT_HOME", home.path()).args(arguments).output().unwrap();
    let mut window = WindowHarness::start(board, home, start);
    window.go("Overview");
    window.wait_until(|window| window.shows("Game B failed its test on node 1"));
    window.go("Doors");
    window.click("Test");
    window.assert_shows("Not tested yet on node 2");
    assert!(window.shows("node 2 untested") && !window.shows("✓ works"));

    window.click("Door C: Game C");
    window.click("Test this door");
    window.wait_until(|window| window.shows("Testing node 1 on a copy"));
    window.click("Door B: Game B");
    window.click("Fix and test again");
    assert_eq!(window.text("PATH/GAME.CFG"), "C:\\SF\\DOOR.SYS\r\nCOM1\r\n");
    window.assert_shows("of 2 doors");
}
