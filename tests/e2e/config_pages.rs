//! The Trivia Setup and Super Guppy pages.

use crate::desk::Desk;
use crate::scratch::Scratch;

const NODE_1: &str = "DOORS/TRIVIA/BSTRIV1.CFG";
const NODE_2: &str = "DOORS/TRIVIA/BSTRIV2.CFG";
const BANK: &str = "DOORS/TRIVIA/BSDATA.DAT";
const GUPPY: &str = "DOORS/GUPPY/SUPERG.CFG";

fn on(page: &str, disk: Scratch) -> Desk {
    let mut desk = Desk::open(disk);
    desk.go(page);
    desk
}

fn sample_with(path: &str, from: &str, to: &str) -> Scratch {
    let disk = Scratch::sample();
    disk.write(path, disk.text(path).replace(from, to));
    disk
}

#[test]
fn a_setting_changes_one_node_until_it_is_given_to_all() {
    let mut desk = on("Setup", Scratch::sample());
    desk.click("Node 2");
    desk.fill("Registration key", "4471");
    desk.assert_shows("Node 1 has \"0\".");
    assert!(desk.text(NODE_2).contains("\r\n4471\r\n") && !desk.text(NODE_1).contains("4471"));
    desk.click("Use this Registration key in every node");
    desk.save();
    assert!(desk.disk.text(NODE_1).contains("\r\n4471\r\n"));
}

#[test]
fn a_value_the_door_would_fail_on_stays_out_of_the_file() {
    let mut desk = on("Setup", Scratch::sample());
    desk.fill("Drop file folder", "/home/bbs");
    desk.assert_shows("is not a DOS path");
    assert_eq!(desk.board().unsaved().count(), 0);
    desk.fill("Drop file folder", r"c:\sf2\");
    assert!(desk.text(NODE_1).starts_with("C:\\SF2\\\r\n"));
}

#[test]
fn a_problem_is_fixed_under_its_field() {
    let mut desk = on("Setup", sample_with(NODE_1, "Hill BBS", "Hill BBS "));
    desk.assert_shows("ends in a space");
    desk.click("Change it to \"Lantern Hill BBS\"");
    assert_eq!(desk.text(NODE_1), Scratch::sample().text(NODE_1));
}

#[test]
fn renaming_a_category_reaches_every_node_and_asks_about_its_questions() {
    let mut desk = on("Setup", Scratch::sample());
    let bank = desk.text(BANK);
    desk.click("Categories");
    desk.fill("Category 2", "Maps");
    assert!(desk.text(NODE_1).contains("\r\nMaps\r\n") && desk.text(NODE_2).contains("\r\nMaps\r\n"));
    desk.assert_shows("\"Geography\" holds 14 questions");
    desk.click("Delete them");
    assert!(desk.text(BANK).len() < bank.len() && !desk.shows("holds 14 questions"));
    desk.undo();
    desk.click("Move them to");
    desk.click("5 Space");
    desk.assert_shows("28 questions");
    desk.undo();
    desk.click("Keep them");
    assert!(desk.text(BANK) == bank && !desk.shows("holds 14 questions"));
}

#[test]
fn nodes_that_disagree_on_a_category_are_settled_with_one_click() {
    let mut desk = on("Setup", sample_with(NODE_2, "Space", "Stars"));
    desk.click("Categories");
    desk.click("Use \"Stars\"");
    assert!(desk.text(NODE_1).contains("Stars") && !desk.shows("The nodes disagree"));
}

#[test]
fn a_third_node_is_added_and_removed() {
    let mut desk = on("Setup", Scratch::sample());
    desk.click("Add node");
    assert_eq!(desk.text("DOORS/TRIVIA/BSTRIV3.CFG"), desk.text(NODE_2).replace("SF2", "SF3"));
    desk.click("Remove node");
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn a_crash_log_is_shown_until_it_is_marked_as_seen() {
    let disk = Scratch::sample();
    disk.write("DOORS/TRIVIA/BSTRIVIA.ERR", "Error 53 on node 2\r\n");
    let mut desk = on("Setup", disk);
    desk.assert_shows("Error 53 on node 2");
    desk.click("Mark as seen");
    assert!(!desk.shows("Error 53 on node 2"));
}

#[test]
fn guppys_stakes_are_edited_in_the_form_and_as_raw_text() {
    let mut desk = on("Super Guppy", Scratch::sample());
    desk.fill("Break the bank", "500");
    desk.assert_shows("advises 100000 to 1000000");
    desk.click("Ties");
    desk.click("Equal faces tie");
    desk.save();
    assert!(desk.disk.text(GUPPY).ends_with("Sysop\r\n500\r\n1\r\n"));
    desk.click("Raw text");
    desk.fill("Text of SUPERG.CFG", "PCBOARD.SYS");
    desk.assert_shows("of the 4 lines that Door Patch needs");
}

#[test]
fn a_board_without_either_door_is_offered_their_configs() {
    let mut desk = on("Super Guppy", Scratch::of(&[("SF/SFDOOR.MNU", b"")]));
    desk.click("Create SUPERG.CFG");
    desk.go("Setup");
    desk.fill("Folder", r"C:\QUIZ");
    desk.click("Create BSTRIV.CFG");
    desk.save();
    assert!(desk.disk.text(GUPPY).starts_with("C:\\DOORS\\GUPPY\\PCBOARD.SYS\r\n"));
    assert_eq!(desk.disk.text("QUIZ/BSTRIV.CFG").lines().count(), 26);
}

#[test]
fn one_of_several_installs_is_picked_and_edited_alone() {
    let disk = Scratch::sample();
    disk.write("SG2/SUPERG.CFG", disk.read(GUPPY));
    let mut desk = on("Super Guppy", disk);
    desk.click("Super Guppy folder");
    desk.click(r"C:\SG2");
    desk.fill("Board's name", "Annex");
    assert!(desk.text("SG2/SUPERG.CFG").contains("Annex") && !desk.text(GUPPY).contains("Annex"));
}
