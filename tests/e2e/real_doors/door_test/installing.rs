//! Installing by trying.

use serde_json::Value;

use super::{GOOD_CONFIG, HELLO, door, printing};
use crate::door_install::Download;
use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

fn install(board: &Scratch, download: &Download) -> Value {
    let path = download.path();
    board.run(&["--json", "door", "install", ".", path.to_str().unwrap(), "--access", ">=10"]).ok().json()
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_config_of_bare_lines_is_filled_in_from_the_manuals_sample() {
    let manual =
        "DOOR.SYS   the caller's file\r\n   9       comm port\r\n10         line number of the name\r\n";
    let files = [
        ("GAME.COM", door(&[])),
        ("GAME.CFG", "CALLER\r\n   2\r\n1\r\n".into()),
        ("SYSOP.DOC", manual.into()),
    ];
    let board = Scratch::sample();
    let result = install(&board, &Download::of(&files));
    assert_eq!(result["verdict"], "works", "{result:#}");
    let config =
        format!("DOORS/{}/GAME.CFG", result["folder"].as_str().unwrap().rsplit('\\').next().unwrap());
    assert_eq!(board.text(&config), "DOOR.SYS\r\n   1\r\n10\r\n");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn of_two_programs_the_one_that_plays_is_the_game() {
    let files =
        [("ALPHA.COM", printing("Call us!")), ("BETA.COM", door(&[])), ("GAME.CFG", GOOD_CONFIG.into())];
    let result = install(&Scratch::sample(), &Download::of(&files));
    assert_eq!([&result["program"], &result["verdict"]], ["BETA.COM", "works"], "{result:#}");
}

#[test]
#[ignore = "needs DOSBox"]
fn the_dialog_adds_a_door_closed_unless_it_has_played() {
    let mut window = WindowHarness::sample();
    window.drop_on_window(&Download::of(&[("GREET.COM", HELLO)]).path());
    window.assert_shows("It played on a copy of the board");
    window.click("Cancel");
    let files = [("MOAT.COM", printing("Please run SETUP first")), ("SETUP.COM", vec![0xC3])];
    let download = Download::of(&files);
    window.drop_on_window(&download.path());
    window.assert_shows(r"Node 1 has its drop file in C:\SF");
    window.control("Run SETUP.COM");
    window.click("Add it closed");
    assert!(!window.text("SF/SFDOOR.MNU").contains("MOAT,SEC>=10\r"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_files_of_a_first_run_are_kept_without_the_tests_player() {
    let batch = "IF EXIST MAP.DAT GOTO PLAY\r\nMAKE\r\nGOTO END\r\n:PLAY\r\nGAME\r\n:END\r\n";
    // Creates the file named at 0x110, and then fails.
    let make =
        [b"\xBA\x10\x01\x31\xC9\xB4\x3C\xCD\x21\xB8\x01\x4C\xCD\x21\x90\x90", &b"MAP.DAT\0"[..]].concat();
    let board = super::board_with(&["CD \\GAME\nCALL GO"]);
    super::put_door(&board, "GAME", GOOD_CONFIG);
    board.write("GAME/MAKE.COM", make);
    board.write("GAME/GO.BAT", format!("COPY C:\\SF\\SFDOORS.DAT PLAYER.DAT\r\n{batch}"));
    super::check(&super::test(&board, &["--fix"])[0], None, "shows a screen");
    assert!(board.path("GAME/MAP.DAT").exists() && !board.path("GAME/PLAYER.DAT").exists());
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_for_wwiv_is_told_what_it_lacks() {
    // Opens the file named at 0x118, prints the text at 0x128, and waits for the sysop's keyboard.
    let code =
        b"\xBA\x18\x01\xB8\x00\x3D\xCD\x21\x72\x0B\xBA\x28\x01\xB4\x09\xCD\x21\xB4\x00\xCD\x16\xC3\x90\x90";
    let program = [&code[..], b"C:\\SF\\CHAIN.TXT\0", b"Do you want to dive?$"].concat();
    let result = install(&Scratch::sample(), &Download::of(&[("DIVE.COM", program)]));
    assert!(result["test"][0]["cause"] == "local-only" && result["closed"] == true, "{result:#}");
    assert!(result["next_step"].as_str().unwrap().contains("It needs CHAIN.TXT"), "{result:#}");
}
