//! `door test`: each cause and each repair, with small doors of our own.
//!
//! DOORWRIGHT_DOSBOX chooses the DOSBox, and CI runs these on each that it has.

mod installing;
mod repairs;
mod seal;
mod whole_call;
mod window;

use serde_json::{Value, json};

use crate::scratch::Scratch;

/// `JMP $`.
pub const HANG: &[u8] = b"\xEB\xFE";
/// Sends `!` on COM1 and hangs: `MOV DX,3F8h / MOV AL,'!' / OUT DX,AL / JMP $`.
pub const SPEAK_AND_HANG: &[u8] = b"\xBA\xF8\x03\xB0!\xEE\xEB\xFE";
pub const HELLO: &[u8] = include_bytes!("../../../../sample-data/DOORS/HELLO/HELLO.COM");
pub const GOOD_CONFIG: &str = "C:\\SF\\SFDOORS.DAT\r\nCOM1\r\n";

/// door.asm, assembled with these switches.
pub fn door(switches: &[&str]) -> Vec<u8> {
    assembled("door.asm", switches)
}

/// `name` leads from this folder.
pub fn assembled(name: &str, switches: &[impl AsRef<std::ffi::OsStr>]) -> Vec<u8> {
    let built = tempfile::NamedTempFile::new().unwrap();
    let source = format!("{}/tests/e2e/real_doors/door_test/{name}", env!("CARGO_MANIFEST_DIR"));
    let status =
        std::process::Command::new("nasm").args(switches).arg(source).arg("-o").arg(built.path()).status();
    assert!(status.unwrap().success());
    std::fs::read(built.path()).unwrap()
}

/// A program that prints `text` on DOS's screen and ends.
pub fn printing(text: &str) -> Vec<u8> {
    [b"\xBA\x08\x01\xB4\x09\xCD\x21\xC3", text.as_bytes(), b"\r\n$"].concat()
}

/// A board with a door for each of `blocks`, from A on.
pub fn board_with(blocks: &[impl std::fmt::Display]) -> Scratch {
    let doors = || "ABCDEFHIJKLMNOP".chars().zip(blocks).zip(40..);
    let rungs: Vec<_> =
        doors().map(|((letter, _), level)| format!("IF ERRORLEVEL {level} GOTO DOOR_{letter}\n")).collect();
    let ladder: String = rungs.into_iter().rev().collect();
    let commands: String =
        doors().map(|((letter, block), _)| format!(":DOOR_{letter}\n{block}\nGOTO LOOP\n")).collect();
    let menu: String = doors().map(|((letter, _), _)| format!("Game {letter},SEC>=10\r\n")).collect();
    let batch = format!("@ECHO OFF\n:LOOP\nC:\nCD \\SF\nSPITFIRE\n{ladder}GOTO END\n{commands}:END\n");
    Scratch::of(&[("SF/SFDOOR.MNU", menu.as_bytes()), ("SF/SF.BAT", batch.replace('\n', "\r\n").as_bytes())])
}

pub fn put_door(board: &Scratch, folder: &str, config: &str) {
    board.write(&format!("{folder}/GAME.COM"), door(&[]));
    board.write(&format!("{folder}/GAME.CFG"), config);
}

/// A board whose door A is GAME.COM in C:\GAME, assembled with these switches.
fn one_game(switches: &[&str], config: &str) -> Scratch {
    let board = board_with(&["CD \\GAME\nGAME"]);
    board.write("GAME/GAME.COM", door(switches));
    board.write("GAME/GAME.CFG", config);
    board
}

/// Has two nodes share the board's SF.BAT.
fn share_between_two_nodes(board: &Scratch) {
    board.replace("SF/SF.BAT", "@ECHO OFF", "@ECHO OFF\r\nSET NODE=%1");
    board.write("NODE1.BAT", "CD \\SF\r\nSF 1\r\n");
    board.write("NODE2.BAT", "CD \\SF\r\nSF 2\r\n");
}

/// The board's own files, without what Doorwright keeps for the user.
pub fn board_files(board: &Scratch) -> Vec<(String, Vec<u8>)> {
    board.files().into_iter().filter(|(name, _)| !name.starts_with(".home")).collect()
}

fn test(board: &Scratch, more: &[&str]) -> Vec<Value> {
    let ran = board.run(&[&["door", "test", ".", "--json"], more].concat());
    let results = ran.rows();
    assert_eq!(ran.code, i32::from(results.iter().any(|result| result["verdict"] == "fails")), "{ran:#?}");
    results
}

#[track_caller]
fn check(result: &Value, cause: Option<&str>, words: &str) {
    assert_eq!(result["cause"].as_str(), cause, "{result:#}");
    assert!(result["message"].as_str().unwrap().contains(words), "{result:#}");
}

#[test]
fn a_door_that_is_not_on_the_menu_is_refused() {
    board_with(&["GAME"]).run(&["door", "test", ".", "B"]).refused("no door B");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn each_cause_is_told_from_the_others_and_the_board_stays_as_it_was() {
    let board = board_with(&[
        "CD \\GOOD\nGAME",
        "CD \\GOOD\nGONE\nCLS",
        "\\ODD\\WINDOWS",
        "CD \\PATH\nGAME",
        "CD \\PORT\nGAME",
        "\\ODD\\PASCAL",
        "\\ODD\\HANG",
        "\\ODD\\SPEAK",
        "CALL \\GOOD\\LEAVE",
        "\\ODD\\CLOSED",
        "\\ODD\\NOCLOCK",
        "\\ODD\\ONCOM2",
    ]);
    put_door(&board, "GOOD", GOOD_CONFIG);
    put_door(&board, "PATH", "C:\\OLDBBS\\DOOR.SYS\r\nCOM1\r\n");
    put_door(&board, "PORT", &GOOD_CONFIG.replace("COM1", "COM2"));
    board.write("GOOD/LEAVE.BAT", "CD \\GOOD\r\nGAME\r\nEXIT\r\n");
    board.write("ODD/WINDOWS.COM", printing("This program cannot be run in DOS mode."));
    board.write("ODD/PASCAL.COM", printing("Runtime error 200 at 0123:0091."));
    board.write("ODD/CLOSED.COM", printing("Closed for the night"));
    board.write("ODD/HANG.COM", HANG);
    board.write("ODD/SPEAK.COM", SPEAK_AND_HANG);
    board.write("ODD/NOCLOCK.COM", [b"\xFA", HANG].concat());
    board.write("ODD/ONCOM2.COM", b"\xBA\xF8\x02\xB0!\xEE\xEB\xFE");
    let (before, pictures) = (board_files(&board), Scratch::of(&[]));
    let results = test(&board, &["--png", pictures.root().to_str().unwrap()]);
    let lost = r"C:\OLDBBS\DOOR.SYS, and that folder is not there. That path is on line 1 of GAME.CFG";
    let expected = [
        (None, "shows a screen"),
        (Some("program-missing"), r"GONE in C:\GOOD"),
        (Some("windows-program"), "WINDOWS.COM"),
        (Some("file-not-found"), lost),
        (Some("wrong-port"), "line 2 of GAME.CFG"),
        (Some("runtime-error-200"), "PASCAL.COM"),
        (Some("hangs"), "without showing"),
        (Some("hangs"), "never read the caller's keys"),
        (Some("never-returns"), "LEAVE.BAT ran EXIT on line 3"),
        (Some("unknown"), "Closed for the night"),
        (Some("hangs"), "NOCLOCK.COM"),
        (Some("wrong-port"), "COM2"),
    ];
    assert_eq!(results.len(), expected.len());
    results.iter().zip(expected).for_each(|(result, (cause, words))| check(result, cause, words));
    assert!(pictures.read("A-node1.png").starts_with(b"\x89PNG"));
    assert_eq!(board_files(&board), before);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_that_shows_an_error_and_waits_for_a_key_fails() {
    let doors = [
        ("Bad config. Press any key", b' ', Some("unknown"), "The caller sees: \"Bad config."),
        ("Error in GAME.CFG. Press Enter", b'\r', Some("unknown"), "Error in GAME.CFG"),
        ("Cannot open OPTIONAL.DAT", 27, Some("file-not-found"), r"C:\GAME\OPTIONAL.DAT"),
        ("OPTIONAL.DAT not found. Using defaults", 27, None, "shows a screen"),
        ("You cannot win. Press any key", b' ', None, "shows a screen"),
    ];
    let blocks: Vec<_> = (0..doors.len()).map(|index| format!("CD \\GAME\nGAME{index}")).collect();
    let board = board_with(&blocks);
    board.write("GAME/GAME.CFG", GOOD_CONFIG);
    for (index, (text, key, ..)) in doors.iter().enumerate() {
        let program = door(&[&format!("-DGREETING='{text}'"), &format!("-DEXIT_KEY={key}")]);
        board.write(&format!("GAME/GAME{index}.COM"), program);
    }
    let results = test(&board, &[]);
    assert_eq!(results.len(), doors.len());
    results.iter().zip(doors).for_each(|(result, (.., cause, words))| check(result, cause, words));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_pass_says_what_only_the_test_provided() {
    let board = board_with(&["CD \\GAME\nGAME", "\\GAME\\HELLO C:\\SF"]);
    board.write("GAME/GAME.COM", door(&["-DDEMANDING"]));
    board.write("GAME/GAME.CFG", GOOD_CONFIG);
    board.write("GAME/HELLO.COM", HELLO);
    let results = test(&board, &[]);
    check(&results[0], None, "needs SHARE");
    assert_eq!((&results[0]["needs"], &results[1]["needs"]), (&json!(["fossil", "share"]), &json!([])));
    check(&results[1], None, "DORINFO1.DEF, which the test provided");

    board.write("CONFIG.SYS", "DEVICE=C:\\UTIL\\X00.SYS E\r\n");
    board.write("AUTOEXEC.BAT", "LH C:\\DOS\\SHARE\r\n");
    assert_eq!(test(&board, &["A"])[0]["needs"], json!([]));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_pause_that_was_patched_for_fast_computers_is_not_a_hang() {
    check(&test(&one_game(&["-DPATCHED_PASCAL"], GOOD_CONFIG), &[])[0], None, "shows a screen");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_folder_that_only_the_door_knows_of_is_copied_when_it_asks() {
    let board = one_game(&[], "C:\\ELSE\\WHERE\\KEY.DAT\r\nCOM1\r\n");
    board.write("ELSE/WHERE/KEY.DAT", "1");
    check(&test(&board, &[])[0], None, "shows a screen");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn each_node_of_one_batch_file_is_tested_with_its_own_variables() {
    let board = board_with(&["CD \\GAME%NODE%\nGAME"]);
    share_between_two_nodes(&board);
    board.replace("SF/SF.BAT", "@ECHO OFF", "@ECHO OFF\r\nREM SF 1 or SF 2");
    put_door(&board, "GAME1", GOOD_CONFIG);
    board.write("GAME2/GAME.COM", door(&[]));
    let results = test(&board, &[]);
    check(&results[0], None, "shows a screen");
    check(&results[1], Some("file-not-found"), r"C:\GAME2\GAME.CFG");
    assert_eq!(test(&board, &["--node", "2"]), results[1..]);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_on_another_drive_is_reached() {
    let (board, drive) = (board_with(&["CALL \\BAT\\GO"]), Scratch::of(&[]));
    board.write("BAT/GO.BAT", "D:\r\nCD \\GAME\r\nGAME\r\n");
    board.write(".doorwright/board.toml", format!("version = 1\n[drives]\nD = {:?}\n", drive.root()));
    put_door(&drive, "GAME", GOOD_CONFIG);
    check(&test(&board, &[])[0], None, "shows a screen");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_without_a_menu_is_named_by_its_folder() {
    let board =
        Scratch::of(&[("DOORS/GAME/RUNDOOR.BAT", b"CD \\DOORS\\GAME\r\nGAME\r\n"), ("WWIV/BBS.EXE", b"")]);
    put_door(&board, "DOORS/GAME", "C:\\WWIV\\CHAIN.TXT\r\nCOM1\r\n");
    check(&test(&board, &["DOORS/GAME"])[0], None, r"C:\WWIV\CHAIN.TXT, which the test wrote");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_without_a_menu_gets_its_drop_file_where_its_commands_copy_it_from() {
    let commands = b"CD \\GAME\r\nCOPY C:\\WWIV\\DOOR.SYS C:\\GAME > NUL\r\nGAME\r\n";
    let board = Scratch::of(&[("GAME/RUNDOOR.BAT", commands), ("WWIV/BBS.EXE", b"")]);
    put_door(&board, "GAME", "C:\\GAME\\DOOR.SYS\r\nCOM1\r\n");
    check(&test(&board, &["GAME"])[0], None, r"C:\WWIV\DOOR.SYS, which the test wrote");
}
