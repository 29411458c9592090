//! The Uploads page, and the dialogs for import, export and duplicates.

use egui::{Key, Modifiers};

use crate::desk::Desk;
use crate::scratch::Scratch;

const BANK: &str = "DOORS/TRIVIA/BSDATA.DAT";
const UPLOADS: &str = "DOORS/TRIVIA/UPLOAD.DAT";
const RECORD: usize = 300;

fn uploads_page() -> Desk {
    let mut desk = Desk::sample();
    desk.go("Uploads");
    desk
}

fn skip(desk: &mut Desk, times: usize) {
    (0..times).for_each(|_| desk.press(Key::ArrowDown));
}

/// Reading a file and judging it are two jobs, one after the other.
fn click_once_shown(desk: &mut Desk, label: &str) {
    desk.wait_until(|desk| desk.shows(label));
    desk.click(label);
}

#[test]
fn one_key_decides_each_upload_and_a_rejected_one_comes_back() {
    let mut desk = uploads_page();
    let (bank, uploads) = (desk.disk.read(BANK), desk.disk.read(UPLOADS));
    desk.press(Key::A);
    desk.press(Key::ArrowDown);
    desk.assert_shows("The bank already asks this");
    desk.assert_shows("What is the largest moon of Saturn?");
    desk.press(Key::R);
    desk.assert_shows("10 waiting, 2 decided");
    desk.save();
    let record = |at: usize| &uploads[at * RECORD..][..RECORD];
    assert_eq!(desk.disk.read(BANK), [&bank, record(0)].concat());
    assert_eq!(desk.disk.read(UPLOADS), [record(1), &uploads[3 * RECORD..]].concat());
    desk.click("Rejected 1");
    desk.click("Bring back");
    desk.save();
    assert!(desk.disk.read(UPLOADS).ends_with(record(2)));
}

#[test]
fn keys_that_come_within_one_frame_each_decide_their_own_upload() {
    let mut desk = uploads_page();
    let uploads = desk.text(UPLOADS);
    for (key, pressed) in
        [Key::A, Key::A, Key::R, Key::S, Key::R].into_iter().flat_map(|key| [(key, true), (key, false)])
    {
        let event =
            egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        desk.harness.input_mut().events.push(event);
    }
    desk.wait_until(|desk| desk.shows("8 waiting"));
    assert_eq!(desk.text(UPLOADS), [&uploads[3 * RECORD..4 * RECORD], &uploads[5 * RECORD..]].concat());
}

#[test]
fn undo_selects_the_upload_that_it_brings_back() {
    let mut desk = uploads_page();
    skip(&mut desk, 4);
    desk.press(Key::R);
    assert!(!desk.shows("with another answer"));
    desk.undo();
    desk.assert_shows("The bank asks this too, with another answer");
}

#[test]
fn a_new_upload_joins_the_queue_without_disturbing_decisions() {
    let mut desk = uploads_page();
    let uploads = desk.disk.read(UPLOADS);
    desk.click("Approve all unflagged");
    desk.assert_shows("6 waiting, 6 decided");
    let new = format!(
        "03{:144}{:32}{:32}{:32}{:32}A{:25}",
        "Lightest gas?", "Hydrogen", "Neon", "Argon", "Xenon", "Late Caller"
    );
    desk.disk.write(UPLOADS, [&uploads, new.as_bytes()].concat());
    desk.wait_until(|desk| desk.shows("7 waiting, 6 decided"));
    desk.save();
    assert_eq!((desk.disk.read(BANK).len() / RECORD, desk.disk.read(UPLOADS).len() / RECORD), (118, 7));
    assert!(desk.disk.text(UPLOADS).ends_with(&new));
}

#[test]
fn an_incomplete_upload_is_approved_only_once_it_is_completed() {
    let mut desk = uploads_page();
    skip(&mut desk, 8);
    desk.press(Key::A);
    desk.assert_shows("Edit it first");
    desk.fill("Question", "Who sang \"Respect\" in 1967?");
    desk.fill("Choice 1", "Aretha Franklin");
    desk.assert_shows("This is not in the file yet");
    desk.click("Choice 1 is right");
    desk.fill("Choice 2", "Diana Ross");
    desk.click("Approve");
    let added = format!(
        "07{:144}{:32}{:96}A{:25}",
        "Who sang \"Respect\" in 1967?", "Aretha Franklin", "Diana Ross", "Line Noise"
    );
    assert!(desk.text(BANK).ends_with(&added));
}

#[test]
fn one_callers_uploads_are_rejected_together() {
    let mut desk = uploads_page();
    desk.click("From");
    desk.click("From Line Noise (4)");
    desk.click("Reject this caller's 4 uploads");
    desk.assert_shows("8 waiting, 4 decided");
    assert!(!desk.text(UPLOADS).contains("Line Noise"));
}

#[test]
fn a_word_added_to_the_list_flags_the_uploads_that_hold_it() {
    let mut desk = uploads_page();
    desk.click("Word list");
    desk.fill("New words", "austria");
    desk.click("Add");
    desk.click("Waiting");
    skip(&mut desk, 1);
    desk.assert_shows("“austria” is on your word list.");
}

#[test]
fn a_missing_upload_file_can_be_created() {
    let disk = Scratch::sample();
    std::fs::remove_file(disk.path(UPLOADS)).unwrap();
    let mut desk = Desk::open(disk);
    desk.go("Uploads");
    desk.click("Create UPLOAD.DAT");
    desk.assert_shows("No uploads are waiting");
}

#[test]
fn an_import_is_previewed_and_added_as_one_change() {
    let mut desk = Desk::sample();
    let (before, file) = (desk.text(BANK), desk.home.path().join("new.csv"));
    let rows = b"category,question,answer,wrong\nFood,\x93Brie\x94 is from?,France,Spain\nGeography,which is the largest ocean,Pacific,Indian\n";
    std::fs::write(&file, rows).unwrap();
    desk.pick_from_palette("Import a question bank");
    desk.fill("File to import", file.to_str().unwrap());
    desk.click("Read");
    click_once_shown(&mut desk, "Unreadable 1");
    desk.assert_shows("The line is not UTF-8");
    desk.click("Encoding");
    desk.click("Windows, Western (1252)");
    click_once_shown(&mut desk, "Food");
    desk.click("3 Science");
    click_once_shown(&mut desk, "Respelled 1");
    desk.assert_shows("“Brie” is from?");
    desk.click("Repeats 1");
    desk.assert_shows("Which is the largest ocean?");
    desk.click("Add 1 question");
    assert!(desk.text(BANK)[before.len()..].starts_with("03\"Brie\" is from? "));
    desk.undo();
    assert_eq!(desk.text(BANK), before);
}

#[test]
fn a_bank_that_is_dropped_on_any_page_is_offered_for_import() {
    let mut desk = Desk::sample();
    let (before, file) = (desk.text(BANK), desk.home.path().join("new.csv"));
    std::fs::write(&file, "category,question,answer,wrong\nScience,Lightest gas?,Hydrogen,Neon\n").unwrap();
    desk.drop_on_window(&file);
    click_once_shown(&mut desk, "Add 1 question");
    let added = &desk.text(BANK)[before.len()..];
    assert!(added.starts_with("03Lightest gas? "), "{added}");
}

#[test]
fn uploads_are_shown_with_their_flags_but_not_decided_until_the_layout_is_confirmed() {
    let disk = Scratch::sample();
    std::fs::remove_dir_all(disk.path(".doorwright")).unwrap();
    let mut desk = Desk::open(disk);
    desk.go("Uploads");
    desk.assert_shows("read-only until you confirm their layout");
    desk.assert_shows("12 waiting");
    skip(&mut desk, 2);
    desk.assert_shows("The bank already asks this");
    for key in [Key::A, Key::R] {
        desk.press(key);
        desk.assert_shows("Its layout is not confirmed");
    }
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn an_export_replaces_a_file_only_when_told_to() {
    let mut desk = Desk::sample();
    let file = desk.home.path().join("all.csv");
    std::fs::write(&file, "mine").unwrap();
    desk.pick_from_palette("Export the questions");
    desk.fill("File to write", file.to_str().unwrap());
    desk.click("Write");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "mine");
    desk.click("Replace it");
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 113);
}

#[test]
fn duplicates_in_the_bank_are_deleted_together_but_conflicts_one_by_one() {
    let disk = Scratch::sample();
    let (bank, uploads) = (disk.read(BANK), disk.read(UPLOADS));
    disk.write(BANK, [&bank, &uploads[2 * RECORD..][..RECORD], &uploads[4 * RECORD..][..RECORD]].concat());
    let mut desk = Desk::open(disk);
    desk.pick_from_palette("Find duplicates in the bank");
    desk.assert_shows("1 duplicate and 1 conflict among 114 questions");
    desk.click("Delete 1 later duplicate");
    desk.click("Delete question 113");
    desk.assert_shows("No repeats among 112 questions");
    assert_eq!(desk.text(BANK), doorwright_formats::cp437::decode(&bank));
}
