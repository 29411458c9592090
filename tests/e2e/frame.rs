//! The window's frame: opening, the palette, help, saving, outside changes and leaving.

use doorwright::board::BoardPath;
use doorwright::gui::Start;
use doorwright::gui::pages::PageId;
use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::desk::Desk;
use crate::scratch::Scratch;

const TEXT: &str = "Text of NIGHTLY.BAT";

/// A board with one batch file, open as text.
fn editing() -> Desk {
    let mut desk = Desk::open(Scratch::of(&[("NIGHTLY.BAT", b"REM one\r\nREM two\r\n")]));
    desk.click(r"C:\NIGHTLY.BAT");
    desk
}

#[test]
fn every_page_opens_on_the_sample_and_on_an_empty_folder_and_changes_nothing() {
    for mut desk in [Desk::sample(), Desk::open(Scratch::of(&[]))] {
        let before = desk.disk.files();
        for page in PageId::ALL {
            desk.go(page.title());
        }
        assert_eq!(desk.board().unsaved().count(), 0);
        assert!(desk.disk.files() == before);
    }
}

#[test]
fn a_typed_path_opens_a_board_and_is_remembered() {
    let mut desk = Desk::start(Scratch::sample(), TempDir::new().unwrap(), Start::Welcome);
    desk.fill("The board's folder", "nowhere");
    desk.click("Open");
    desk.assert_shows("nowhere: There is no such folder.");
    desk.fill("The board's folder", &desk.disk.root().display().to_string());
    desk.press(Key::Enter);
    desk.assert_shows("Lantern Hill BBS");
    desk.assert_shows("12 uploads waiting");

    let desk = Desk::start(desk.disk, desk.home, Start::Welcome);
    desk.assert_shows(&desk.disk.root().file_name().unwrap().to_string_lossy());
}

#[test]
fn a_dropped_folder_is_opened_as_a_board() {
    let (mut desk, other) = (Desk::sample(), Scratch::of(&[("SFDOOR.MNU", b"Chess,10\r\n")]));
    desk.drop_on_window(other.root());
    desk.wait_until(|desk| desk.board().files().count() == 1);
    assert_eq!(desk.text("SFDOOR.MNU"), "Chess,10\r\n");
}

#[test]
fn the_sample_opens_from_the_first_page() {
    let mut desk = Desk::start(Scratch::of(&[]), TempDir::new().unwrap(), Start::Welcome);
    desk.click("Try the sample board");
    desk.assert_shows("a scratch copy of the sample");
}

#[test]
fn an_edit_is_reviewed_saved_and_restored_from_its_backup() {
    let mut desk = editing();
    desk.fill(TEXT, "REM one\nREM 2");
    desk.click("Review changes");
    desk.assert_shows("- REM two");
    desk.click("Save now");
    assert_eq!(desk.disk.text("NIGHTLY.BAT"), "REM one\r\nREM 2\r\n");
    desk.go("Backups");
    desk.assert_shows("+ REM 2");
    desk.click("Restore what stood before");
    desk.save();
    assert_eq!(desk.disk.text("NIGHTLY.BAT"), "REM one\r\nREM two\r\n");
}

#[test]
fn text_that_dos_cannot_hold_stays_in_the_box_with_the_reason() {
    let mut desk = editing();
    desk.control(TEXT).focus();
    desk.control(TEXT).type_text("€");
    desk.settle();
    desk.assert_shows("DOS has no character €");
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn an_outside_edit_merges_and_only_a_clash_asks() {
    let mut desk = editing();
    desk.fill(TEXT, "REM mine\nREM two");
    desk.disk.write("NIGHTLY.BAT", "REM one\r\nREM theirs\r\n");
    desk.wait_until(|desk| desk.text("NIGHTLY.BAT") == "REM mine\r\nREM theirs\r\n");
    desk.disk.write("NIGHTLY.BAT", "REM clash\r\nREM theirs\r\n");
    desk.wait_until(|desk| desk.shows("- REM clash") && desk.shows("+ REM mine"));
    desk.click("Keep mine");
    desk.save();
    assert_eq!(desk.disk.text("NIGHTLY.BAT"), "REM mine\r\nREM theirs\r\n");
}

#[test]
fn watching_survives_replaced_files_a_storm_and_a_folder_that_comes_back() {
    let mut desk = Desk::open(Scratch::of(&[("SF/SF.BAT", b"REM\r\n")]));
    let holds = |text: &'static str| {
        move |desk: &Desk| {
            desk.board().bytes(&BoardPath::new("SF/SF.BAT")).map(|bytes| bytes.as_slice())
                == Some(text.as_bytes())
        }
    };
    for number in 0..=1000 {
        desk.disk.write("SF/EDIT.TMP", format!("REM {number}\r\n"));
        std::fs::rename(desk.disk.path("SF/EDIT.TMP"), desk.disk.path("SF/SF.BAT")).unwrap();
    }
    desk.wait_until(holds("REM 1000\r\n"));
    std::fs::remove_dir_all(desk.disk.root()).unwrap();
    desk.wait_until(|desk| desk.board().files().count() == 0);
    desk.disk.write("SF/SF.BAT", "REM back\r\n");
    desk.wait_until(holds("REM back\r\n"));
    desk.disk.write("SF/NEW.DOC", "TOPIC 1 Cave\r\n QUESTION 1 How?\r\n  ANSWER 1 So.\r\n");
    desk.wait_until(|desk| desk.shows(r"C:\SF\NEW.DOC"));
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edits() {
    let mut desk = editing();
    desk.fill(TEXT, "REM mine");
    let mut permissions = std::fs::metadata(desk.disk.path("NIGHTLY.BAT")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.disk.path("NIGHTLY.BAT"), permissions).unwrap();
    desk.click("Save 1 file");
    desk.assert_shows("Not saved. NIGHTLY.BAT: The file is read-only.");
    assert_eq!(desk.text("NIGHTLY.BAT"), "REM mine\r\n");
}

#[test]
fn leaving_asks_before_unsaved_work_is_lost() {
    let mut desk = editing();
    desk.fill(TEXT, "REM mine");
    desk.press_with(Modifiers::COMMAND, Key::K);
    desk.fill("Search", "close board");
    desk.press(Key::Enter);
    desk.click("Save first");
    assert_eq!(desk.disk.text("NIGHTLY.BAT"), "REM mine\r\n");
    assert!(desk.harness.state().board().is_none());
}

#[test]
fn work_left_by_a_crash_is_offered_at_the_next_start() {
    let mut desk = editing();
    desk.fill(TEXT, "REM mine");
    let is_draft =
        |entry: walkdir::DirEntry| std::fs::read(entry.path()).is_ok_and(|bytes| bytes == b"REM mine\r\n");
    desk.wait_until(|desk| walkdir::WalkDir::new(desk.home.path()).into_iter().flatten().any(is_draft));
    let Desk { harness, disk, home } = desk;
    drop(harness);
    let start = Start::Board(disk.root().to_owned());
    let mut desk = Desk::start(disk, home, start);
    desk.click("Bring it back");
    assert_eq!(desk.text("NIGHTLY.BAT"), "REM mine\r\n");
}

#[test]
fn a_problem_is_fixed_undone_and_silenced_from_its_page() {
    let mut desk = Desk::open(Scratch::of(&[("NIGHTLY.BAT", b"REM\r\n"), ("SFDOOR.MNU", b"Chess,10\n")]));
    desk.go("Problems");
    desk.click("Fix 1 problem");
    assert_eq!(desk.text("SFDOOR.MNU"), "Chess,10\r\n");
    desk.undo();
    assert_eq!(desk.text("SFDOOR.MNU"), "Chess,10\n");
    let silence = desk.texts().into_iter().find(|text| text.starts_with("Silence ")).unwrap();
    desk.click(&silence);
    assert_eq!(desk.board().settings().silenced.len(), 1);
}

#[test]
fn a_drive_mapped_in_settings_is_scanned_and_its_field_has_help() {
    let games = Scratch::of(&[("SUPERG.CFG", b"C:\\PCB\\PCBOARD.SYS\r\n")]);
    let mut desk = Desk::open(Scratch::of(&[("SF.BAT", b"CD D:\\GAMES\r\n")]));
    desk.go("Settings");
    desk.assert_shows("The board's files name drive D:");
    desk.fill("Drive D:", &games.root().display().to_string());
    desk.press(Key::F1);
    assert_eq!(desk.texts().iter().filter(|text| text.starts_with("The folder on this computer")).count(), 3);
    desk.press(Key::Escape);
    desk.save();
    desk.go("Overview");
    desk.wait_until(|desk| desk.shows(r"D:\SUPERG.CFG"));
}

#[test]
fn a_warning_that_has_been_read_leaves_the_page_and_stays_in_the_review() {
    const WARNING: &str = "Node 3 must start the door";
    let mut desk = Desk::sample();
    desk.go("Setup");
    desk.click("Add node");
    desk.assert_shows(WARNING);
    desk.click("Got it");
    assert!(!desk.shows(WARNING));
    desk.click("Review changes");
    desk.assert_shows(WARNING);
}

#[test]
fn a_backup_that_was_looked_at_before_a_later_save_still_brings_its_batch_file() {
    let mut desk = Desk::sample();
    let files = |desk: &Desk| ["SF/SFDOOR.MNU", "SF/SF.BAT"].map(|path| desk.text(path));
    let before = files(&desk);
    desk.go("Door menu");
    desk.fill("Title", "Quiz");
    desk.save();
    desk.go("Backups");
    desk.click("Save 1: Renamed door A to Quiz");
    desk.go("Door menu");
    desk.click("Remove door");
    desk.save();
    desk.go("Backups");
    desk.click("Restore what stood before");
    assert_eq!(files(&desk), before);
}
