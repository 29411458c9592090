//! What a released Doorwright stored opens whole.
//!
//! `tests/released/format-1` is a board exactly as commit 7e40bbc left it after five saves: a door closed, a door
//! moved, a letter map confirmed, a rule silenced, and two uploads rejected and one approved.
//! `release-59c87f2` is as that release left it after five: layouts confirmed, a door installed, one closed, uploads
//! merged, and a door renamed. Never write either again.

use std::path::Path;

use serde_json::Value;

use crate::scratch::{BANK, Scratch, UPLOADS, run};
use crate::window_harness::WindowHarness;

const MENU: &str = "SF/SFDOOR.MNU";

fn released(name: &str) -> Scratch {
    Scratch::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name))
}

fn column(board: &Scratch, command: &str, key: &str) -> Vec<Value> {
    run(board, &format!("{command} . --json")).rows().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn format_1_keeps_its_settings_and_layouts() {
    let board = released("format-1");
    let rules = column(&board, "check", "rule");
    assert!(
        !rules.contains(&"support-file-missing".into()) && !rules.contains(&"file-refused".into()),
        "{rules:?}"
    );
    assert_eq!(run(&board, "trivia layout . --json").ok().json()["confirmed"], true);
    assert_eq!(column(&board, "trivia list", "question").len(), 113);
    assert_eq!(column(&board, "trivia list --uploads", "question").len(), 9);

    run(&board, "menu reopen . A").ok();
    assert_eq!(column(&board, "menu list", "access")[0], ">=20");
    let settings = board.text(".doorwright/board.toml");
    assert!(
        ["support-file-missing", "A = 40", "B = 41"].iter().all(|kept| settings.contains(kept)),
        "{settings}"
    );
    run(&board, "check . --unsilence support-file-missing");
    assert!(column(&board, "check", "rule").contains(&"support-file-missing".into()));
}

#[test]
fn format_1_backups_are_listed_and_restore() {
    let board = released("format-1");
    let saves = column(&board, "backups", "description");
    assert_eq!((saves.len(), &saves[3]), (5, &"Moved Big State Trivia from A to C".into()));

    run(&board, "restore . 5").ok();
    assert_eq!(board.read(UPLOADS), board.read(".doorwright/backups/5/2-before-UPLOAD.DAT"));
    run(&board, "restore . 2").ok();
    assert_eq!(board.read(MENU), board.read(".doorwright/backups/2/1-before-SFDOOR.MNU"));
    assert_eq!(board.read("SF/SF.BAT"), board.read(".doorwright/backups/2/0-before-SF.BAT"));
}

#[test]
fn format_1_rejected_uploads_come_back_byte_for_byte() {
    let mut window = WindowHarness::open(released("format-1"));
    let before = window.disk.read(".doorwright/backups/5/2-before-UPLOAD.DAT");
    window.go("Uploads");
    window.click("Rejected 2");
    window.click("Bring back");
    window.save();
    let uploads = window.disk.read(UPLOADS);
    assert_eq!((uploads.len(), &uploads[9 * 300..]), (10 * 300, &before[300..600]));
}

#[test]
fn release_59c87f2_opens_whole() {
    let board = released("release-59c87f2");
    assert!(!column(&board, "check", "severity").contains(&"error".into()));
    assert_eq!(run(&board, "trivia layout . --json").ok().json()["confirmed"], true);
    assert_eq!(column(&board, "trivia list", "question").len(), 46);
    assert_eq!(column(&board, "trivia list --uploads", "question").len(), 6);
    let titles = column(&board, "menu list", "title");
    assert_eq!((&titles[2], &titles[5]), (&"Hello World".into(), &"Harbour Dice".into()));
    run(&board, "menu reopen . B").ok();
    assert_eq!(column(&board, "menu list", "access")[1], ">=20");
}

#[test]
fn release_59c87f2_backups_restore_one_by_one() {
    let board = released("release-59c87f2");
    assert_eq!(column(&board, "backups", "id"), ["5", "4", "3", "2", "1"]);
    let put_back = [
        ("5", MENU, "3-before-SFDOOR.MNU"),
        ("4", UPLOADS, "1-before-UPLOAD.DAT"),
        ("3", "SF/DISPLAY/DOOR20.BBS", "2-before-DOOR20.BBS"),
        ("2", "SF/SF.BAT", "8-before-SF.BAT"),
    ];
    for (save, file, copy) in put_back {
        board.run(&["restore", ".", save, "--board-stopped"]).ok();
        assert_eq!(board.read(file), board.read(&format!(".doorwright/backups/{save}/{copy}")), "{save}");
    }
    assert_eq!(board.read(BANK), board.read(".doorwright/backups/4/0-before-BSDATA.DAT"));
    assert!(!board.path("DOORS/DICE").exists());
}
