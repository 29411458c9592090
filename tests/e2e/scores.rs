//! `door bulletin`, and the Scores card.

use serde_json::json;

use crate::nightly::{ONE_EVENT, sample, spitfire};
use crate::scratch::{Ran, Scratch};
use crate::window_harness::WindowHarness;

const SCORES: &str = "\x1B[1;33mChampion: Owl\r\n";

fn bulletin(board: &Scratch, arguments: &[&str]) -> Ran {
    board.run(&[&["door", "bulletin", "."], arguments].concat())
}

fn commands(board: &Scratch, door: usize) -> Vec<String> {
    serde_json::from_value(board.run(&["menu", "list", ".", "--json"]).json()[door]["commands"].clone())
        .unwrap()
}

#[test]
fn score_files_are_found_by_config_and_name_and_shown() {
    let board = spitfire(ONE_EVENT);
    board.write("MELEE/TOPTEN.ANS", SCORES);
    board.write("MELEE/INTRO.ANS", "Welcome");
    board.write("MELEE/EXTRA.CFG", "ScoreFile = OUT\\ARENA.ASC\r\nTitle = INTRO.ANS\r\n");
    let listed = bulletin(&board, &["A", "--json"]).ok().json();
    let file = |name, exists, by| json!({"file": name, "exists": exists, "found_by": by, "copied_to": []});
    assert_eq!(
        listed["files"],
        json!([file(r"C:\MELEE\TOPTEN.ANS", true, "name"), file(r"C:\MELEE\OUT\ARENA.ASC", false, "config")])
    );
    assert_eq!(listed["bulletins"], json!([{"file": r"C:\SF\DISPLAY\BULLET1.BBS", "scores_of": null}]));
    assert_eq!(listed["free_bulletin"], r"C:\SF\DISPLAY\BULLET2.CLR");
    assert!(bulletin(&board, &["A", "topten.ans"]).ok().out.starts_with("Champion: Owl"));
}

#[test]
fn the_copy_follows_the_game_on_every_way_and_can_be_taken_out() {
    let board = spitfire(ONE_EVENT);
    let before = board.text("SF/SF.BAT");
    let publish = ["A", "TOP.ANS", r"C:\SF\DISPLAY\BULLET2.CLR"];
    assert!(bulletin(&board, &publish).ok().err.contains("not there yet"));
    let line = r"IF EXIST C:\MELEE\TOP.ANS COPY C:\MELEE\TOP.ANS C:\SF\DISPLAY\BULLET2.CLR >NUL";
    assert_eq!(commands(&board, 0)[1..4], ["MELEE /N%NODE%", line, "IF ERRORLEVEL 9 GOTO HOME"]);
    assert!(bulletin(&board, &publish).ok().err.contains("Nothing to change"));
    bulletin(&board, &["A", "NEWS.ANS", publish[2]]).refused("TOP.ANS of Melee is copied there");
    bulletin(&board, &["A", "--remove", "--board-stopped"]).ok();
    assert_eq!(board.text("SF/SF.BAT"), before);
}

#[test]
fn nothing_of_the_sysops_is_overwritten_unasked() {
    let board = spitfire(ONE_EVENT);
    board.write("MELEE/TOP.ANS", SCORES);
    board.write("MELEE/PLAYER.DAT", b"Owl\0\0secret");
    let files = board.files();
    bulletin(&board, &["A", "TOP.ANS", "bullet1.bbs"]).refused("--replace");
    bulletin(&board, &["A", "TOP.ANS", r"C:\SF\SF.BAT", "--replace"]).refused("not a name for a bulletin");
    bulletin(&board, &["A", "TOP.ANS", r"C:\GONE\B.ANS"]).refused("folder is not there");
    bulletin(&board, &["A", "PLAYER.DAT", r"C:\SF\B.ANS"]).refused("holds data");
    bulletin(&board, &["A", r"\SF\DOOR.SYS", r"C:\SF\B.ANS"]).refused("password");
    assert_eq!(board.files(), files);
    bulletin(&board, &["A", "TOP.ANS", "bullet1.bbs", "--replace"]).ok();
    assert_eq!(board.text("SF/DISPLAY/BULLET1.OLD"), "House rules\r\n");
    assert_eq!(board.text("SF/DISPLAY/BULLET1.BBS"), SCORES);
    bulletin(&board, &["A", "--remove"]).ok().says("BULLET1.OLD beside it has an earlier text");
}

#[test]
fn synchronet_lists_the_new_bulletin_and_its_own_dos_gets_a_line() {
    let board = sample("synchronet");
    board.write("text/bullseye.cfg", "P_SEEK\n../text/system.msg\n");
    board.write("data/keep", "");
    board.write("xtrn/hello/top.ans", SCORES);
    bulletin(&board, &["HELLO", "TOP.ANS", r"C:\TEXT\HELLO.ANS"]).ok();
    assert_eq!(board.text("text/bullseye.cfg"), "P_SEEK\n../text/system.msg\n../text/hello.ans\n");
    assert_eq!(board.text("text/hello.ans"), SCORES);
    bulletin(&board, &["HELLO", "--remove"]).ok();
    assert!(!board.text(".doorwright/board.toml").contains("bulletin"));

    board.write("ctrl/sbbs.ini", "[BBS]\nUseDOSemu=true\n");
    board.run(&["menu", "set", ".", "HELLO", "--runner", "board"]).ok();
    bulletin(&board, &["HELLO", "TOP.ANS", r"C:\TEXT\HELLO.ANS"]).refused("DOSEMU does not have this folder");
    bulletin(&board, &["HELLO", "TOP.ANS", r"G:\HELLO.ANS"]).ok();
    let is_warned = || board.run(&["check", "."]).out.contains("scores-not-copied");
    assert!(!is_warned());
    assert_eq!(commands(&board, 1)[1], r"IF EXIST E:\HELLO\TOP.ANS COPY E:\HELLO\TOP.ANS G:\HELLO.ANS >NUL");
    board.run(&["menu", "set", ".", "HELLO", "--runner", "launcher"]).ok();
    assert!(is_warned());
}

#[test]
fn pcboards_copy_comes_before_the_board_starts_again() {
    let board = crate::board_packages::pcboard();
    bulletin(&board, &["MAZE", "TOP.TXT", r"C:\PCB\MAIN\BLT9"]).ok();
    let commands = commands(&board, 1).join("|");
    let (_, after) = commands.split_once(r"COPY C:\DOORS\MAZE\TOP.TXT C:\PCB\MAIN\BLT9 >NUL|").unwrap();
    assert!(after.ends_with("BOARD"), "{commands}");
}

#[test]
fn the_card_previews_and_publishes_scores() {
    let disk = spitfire(ONE_EVENT);
    disk.write("MELEE/SCORES.ANS", SCORES);
    let mut window = WindowHarness::open(disk);
    window.pick_from_palette("scores bulletin");
    window.assert_shows(r"BULLET2.CLR (new), in C:\SF\DISPLAY");
    window.click("Preview the scores");
    window.assert_shows("Champion: Owl");
    window.click("Close");
    window.click("Publish it");
    window.assert_shows(r"SCORES.ANS is copied to C:\SF\DISPLAY\BULLET2.CLR.");
    assert_eq!(window.text("SF/DISPLAY/BULLET2.CLR"), SCORES);
    window.click("Stop copying to BULLET2.CLR");
    assert!(!window.text("SF/SF.BAT").contains("COPY"));
}

#[test]
fn a_bare_name_means_the_score_file_that_the_door_writes() {
    let board = spitfire(ONE_EVENT);
    board.write("MELEE/OUT/SCORES.ANS", SCORES);
    bulletin(&board, &["A", "scores.ans", r"C:\SF\DISPLAY\BULLET2.CLR"]).ok();
    assert_eq!(board.text("SF/DISPLAY/BULLET2.CLR"), SCORES);
    assert!(board.text("SF/SF.BAT").contains(r"COPY C:\MELEE\OUT\SCORES.ANS"));
    board.write("MELEE/OLD/SCORES.ANS", SCORES);
    bulletin(&board, &["A", "SCORES.ANS"]).refused("Give its whole path");
}

#[test]
fn a_door_can_be_named_by_its_title_unless_another_has_it_too() {
    let board = Scratch::sample();
    assert_eq!(bulletin(&board, &["hello door", "--json"]).ok().json()["letter"], "C");
    board.run(&["menu", "set", ".", "E", "--title", "Hello Door"]).ok();
    bulletin(&board, &["Hello Door"]).refused("names no single door");
}

#[test]
fn read_all_has_what_was_done_as_well_as_the_warnings() {
    let disk = spitfire(ONE_EVENT);
    disk.write("MELEE/SCORES.ANS", SCORES);
    let mut window = WindowHarness::open(disk);
    window.pick_from_palette("scores bulletin");
    window.click("Publish it");
    let times =
        |window: &WindowHarness| window.texts().iter().filter(|text| text.starts_with("Had C:")).count();
    window.wait_until(|window| times(window) > 0);
    let in_the_line = times(&window);
    window.click("Read all");
    assert!(times(&window) > in_the_line);
}
