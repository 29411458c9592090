//! A board whose software Doorwright does not know, where a door is a folder.

use doorwright::board::disk::OpenedBoard;
use doorwright::doors::test::doors_to_test;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

fn board(batch: &str) -> Scratch {
    Scratch::of(&[
        ("DOORS/CHESS/RUNDOOR.BAT", batch.as_bytes()),
        ("DOORS/CHESS/CHESS.EXE", b"MZ"),
        ("DOORS/GOLF/GOLF.EXE", b"MZ"),
        ("DOORS/GOLF/GOLF.CFG", b"18 holes\r\n"),
    ])
}

#[test]
fn check_examines_a_doors_batch_file() {
    let faulty = board("IF EXISTS OLD.DAT DEL OLD.DAT\r\nCHECKERS\r\nCD \\GONE\r\n");
    faulty
        .run(&["check", "."])
        .prints("batch-syntax")
        .prints("program-missing")
        .prints("batch-folder-missing");
    // Such a board may well run the file in a shell of its own.
    let sound = board("CHESS %1\r\nEXIT\r\n");
    assert!(!sound.run(&["check", "."]).ok().out.contains("RUNDOOR.BAT"));
}

#[test]
fn the_list_and_test_all_have_the_same_doors() {
    let board = board("CHESS\r\n");
    let tested = doors_to_test(&OpenedBoard::open(board.root()).unwrap().board, &[], None).unwrap();
    assert_eq!(tested.iter().map(|door| door.title.as_str()).collect::<Vec<_>>(), ["CHESS", "GOLF"]);
    let listed = board.run(&["menu", "list", "."]).ok().out;
    assert!(listed.lines().count() == 2 && listed.contains("GOLF"), "{listed}");
    board.run(&["menu", "remove", ".", "A"]).refused("no door A");
}

#[test]
fn the_page_offers_a_missing_batch_file_and_playing_but_no_spitfire_menu() {
    let mut window = WindowHarness::open(board("CHESS\r\n")).on("Doors");
    assert!(!window.shows("SFDOOR.MNU") && !window.shows("Create RUNDOOR.BAT"));
    window.click_with_pointer("GOLF");
    window.click("Test");
    window.assert_shows("Play it");
    window.click("Create RUNDOOR.BAT");
    assert_eq!(window.text("DOORS/GOLF/RUNDOOR.BAT"), "@ECHO OFF\r\nC:\r\nCD\\DOORS\\GOLF\r\nGOLF.EXE\r\n");
}
