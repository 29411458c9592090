//! The Trivia Setup and Super Guppy pages.

use crate::scratch::{BANK, Scratch};
use crate::window_harness::WindowHarness;

const NODE_1: &str = "DOORS/TRIVIA/BSTRIV1.CFG";
const NODE_2: &str = "DOORS/TRIVIA/BSTRIV2.CFG";
const GUPPY: &str = "DOORS/GUPPY/SUPERG.CFG";

fn sample_with(path: &str, from: &str, to: &str) -> Scratch {
    let disk = Scratch::sample();
    disk.write(path, disk.text(path).replace(from, to));
    disk
}

#[test]
fn a_setting_changes_one_node_until_it_is_given_to_all() {
    let mut window = WindowHarness::sample().on("Setup");
    window.click("Node 2");
    window.fill("Registration key", "4471");
    window.assert_shows("Node 1 has \"0\".");
    assert!(window.text(NODE_2).contains("\r\n4471\r\n") && !window.text(NODE_1).contains("4471"));
    window.click("Use this Registration key in every node");
    window.save();
    assert!(window.disk.text(NODE_1).contains("\r\n4471\r\n"));
}

#[test]
fn a_value_the_door_would_fail_on_stays_out_of_the_file() {
    let mut window = WindowHarness::sample().on("Setup");
    window.fill("Drop file folder", "/home/bbs");
    window.assert_shows("is not a DOS path");
    assert_eq!(window.board().unsaved().count(), 0);
    window.fill("Drop file folder", r"c:\sf2\");
    assert!(window.text(NODE_1).starts_with("C:\\SF2\\\r\n"));
}

#[test]
fn a_problem_is_fixed_under_its_field() {
    let mut window = WindowHarness::open(sample_with(NODE_1, "Hill BBS", "Hill BBS ")).on("Setup");
    window.assert_shows("ends in a space");
    window.click("Change it to \"Lantern Hill BBS\"");
    assert_eq!(window.text(NODE_1), Scratch::sample().text(NODE_1));
}

#[test]
fn renaming_a_category_reaches_every_node_and_asks_about_its_questions() {
    let mut window = WindowHarness::sample().on("Categories");
    let bank = window.text(BANK);
    window.fill("Category 2", "Maps");
    assert!(window.text(NODE_1).contains("\r\nMaps\r\n") && window.text(NODE_2).contains("\r\nMaps\r\n"));
    window.assert_shows("\"Geography\" holds 14 questions");
    window.click("Delete them");
    assert!(window.text(BANK).len() < bank.len() && !window.shows("holds 14 questions"));
    window.undo();
    window.click("Move them to");
    window.click("5 Space");
    window.assert_shows("28 questions");
    window.undo();
    window.click("Keep them");
    assert!(window.text(BANK) == bank && !window.shows("holds 14 questions"));
}

#[test]
fn nodes_that_disagree_on_a_category_are_settled_with_one_click() {
    let mut window = WindowHarness::open(sample_with(NODE_2, "Space", "Stars")).on("Categories");
    window.click("Use \"Stars\"");
    assert!(window.text(NODE_1).contains("Stars") && !window.shows("The nodes disagree"));
}

#[test]
fn a_third_node_is_added_and_removed() {
    let mut window = WindowHarness::sample().on("Setup");
    window.click("Add node");
    assert_eq!(window.text("DOORS/TRIVIA/BSTRIV3.CFG"), window.text(NODE_2).replace("SF2", "SF3"));
    window.click("Remove node");
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn a_crash_log_is_shown_until_it_is_marked_as_seen() {
    let disk = Scratch::sample();
    disk.write("DOORS/TRIVIA/BSTRIVIA.ERR", "Error 53 on node 2\r\n");
    let mut window = WindowHarness::open(disk).on("Setup");
    window.assert_shows("Error 53 on node 2");
    window.click("Mark as seen");
    assert!(!window.shows("Error 53 on node 2"));
}

#[test]
fn guppys_stakes_are_edited_in_the_form_and_as_raw_text() {
    let mut window = WindowHarness::sample().on("Super Guppy");
    window.fill("Break the bank", "500");
    window.assert_shows("advises 100000 to 1000000");
    window.click("Ties");
    window.click("Equal faces tie");
    window.save();
    assert!(window.disk.text(GUPPY).ends_with("Sysop\r\n500\r\n1\r\n"));
    window.click("Raw text");
    window.fill("Text of SUPERG.CFG", "PCBOARD.SYS");
    window.assert_shows("of the 4 lines that Door Patch needs");
}

#[test]
fn a_board_without_either_door_is_offered_their_configs() {
    let mut window = WindowHarness::open(Scratch::of(&[("SF/SFDOOR.MNU", b"")])).on("Super Guppy");
    window.click("Create SUPERG.CFG");
    window.go("Setup");
    window.fill("Folder", r"C:\QUIZ");
    window.click("Create BSTRIV.CFG");
    window.save();
    assert!(window.disk.text(GUPPY).starts_with("C:\\DOORS\\GUPPY\\PCBOARD.SYS\r\n"));
    assert_eq!(window.disk.text("QUIZ/BSTRIV.CFG").lines().count(), 26);
}

#[test]
fn one_of_several_installs_is_picked_and_edited_alone() {
    let disk = Scratch::sample();
    disk.write("SG2/SUPERG.CFG", disk.read(GUPPY));
    let mut window = WindowHarness::open(disk).on("Super Guppy");
    window.click("Super Guppy folder");
    window.click(r"C:\SG2");
    window.fill("Board's name", "Annex");
    assert!(window.text("SG2/SUPERG.CFG").contains("Annex") && !window.text(GUPPY).contains("Annex"));
}
