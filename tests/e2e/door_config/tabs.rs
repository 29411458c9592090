//! A door's Settings and Files tabs, and the text editor.

use egui::{Key, Modifiers};

use super::{MINER_CONFIG, MINER_KIND, miner_board};
use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

fn on_tab(disk: Scratch, door: usize, tab: &str) -> WindowHarness {
    let mut window = WindowHarness::open(disk).on("Doors");
    window.pick_from_palette(["Door A: Space Miner", "Door B: Fishing"][door]);
    window.click(tab);
    window
}

#[test]
fn a_kind_from_a_toml_file_alone_gets_its_form_and_its_checks() {
    let disk = miner_board("Turns=500\r\nDrop=C:\\GONE\r\n");
    disk.run(&["check", "."]).prints("from 1 to 99").prints(r"no folder C:\GONE");
    let mut window = on_tab(disk, 0, "Settings");
    window.assert_shows("must be a whole number from 1 to 99");
    window.fill("Turns a day", "25");
    window.fill("Drop file folder", r"C:\SF");
    window.save();
    assert_eq!(window.disk.text("MINER/MINE1.OPT"), "Turns=25\r\nDrop=C:\\SF\r\n");
    assert!(!window.shows("from 1 to 99") && !window.shows("no folder"));
}

#[test]
fn a_mistake_in_a_kind_is_reported_with_its_line() {
    let disk = miner_board(MINER_CONFIG);
    disk.write(".doorwright/doors/miner.toml", MINER_KIND.replace("min = 1", "least = 1"));
    let findings = disk.run(&["check", ".", "--json"]).rows();
    let mistake = findings.iter().find(|found| found["rule"] == "door-kind-mistake").unwrap();
    assert!(mistake["file"] == ".doorwright/doors/miner.toml" && mistake["line"] == 23, "{mistake}");
}

#[test]
fn a_missing_config_is_created_from_the_kind() {
    let disk = miner_board("");
    std::fs::remove_file(disk.path("MINER/MINE1.OPT")).unwrap();
    let mut window = on_tab(disk, 0, "Settings");
    window.click("Create MINE1.OPT");
    assert_eq!(window.text("MINER/MINE1.OPT"), "Drop=C:\\SF\\\r\nTurns=10\r\n");
}

#[test]
fn the_palette_finds_an_unknown_doors_path_which_is_checked_and_mended() {
    let mut window = WindowHarness::open(miner_board(MINER_CONFIG));
    window.pick_from_palette("Fishing drop file");
    window.assert_shows(r"C:\OLD");
    assert!(window.texts().iter().any(|text| text.starts_with(['⚠', '✕']) && text.contains(r"C:\OLD")));
    window.fill("Drop file", r"C:\SF\DOOR.SYS");
    assert_eq!(window.text("FISH/POND.DAT"), "C:\\SF\\DOOR.SYS   drop file\r\nCOM2\r\n12\r\n");
}

#[test]
fn a_document_opens_in_the_editor_where_text_is_found_replaced_and_undone() {
    let mut window = on_tab(miner_board(MINER_CONFIG), 1, "Files");
    window.click("FISH.EXE");
    window.assert_shows("Binary files are left alone");
    window.click("LAKE.ANS");
    window.assert_shows("Open in my editor");
    window.click_each(&["FISH.DOC", "Edit as text"]);
    window.press_with(Modifiers::COMMAND, Key::F);
    window.type_text("cast");
    window.press(Key::Enter);
    window.assert_shows("2 of 2");
    window.fill("Replace with", "Thröw");
    window.click("Replace");
    assert_eq!(window.text("FISH/FISH.DOC"), "Cast a line.\r\nThröw again.\r\n");
    window.undo();
    window.click("Replace all");
    window.save();
    assert_eq!(window.disk.read("FISH/FISH.DOC"), b"Thr\x94w a line.\r\nThr\x94w again.\r\n");
}

#[test]
fn a_board_without_spitfire_lists_its_doors_by_folder() {
    let disk = miner_board(MINER_CONFIG);
    std::fs::remove_dir_all(disk.path("SF")).unwrap();
    let mut window = WindowHarness::open(disk).on("Doors");
    window.click("Space Miner");
    window.fill("Turns a day", "7");
    assert_eq!(window.text("MINER/MINE1.OPT"), MINER_CONFIG.replace("15", "7"));
}
