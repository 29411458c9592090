//! `door exec`, and its card.

use doorwright::board::BoardPath;
use doorwright::board::disk::OpenedBoard;
use doorwright::doors::upkeep::exec::{CommandRun, plan};
use doorwright::dosbox::{DosboxSettings, Session, play_at_console};

use super::Installed;
use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

/// Writes a ? straight to the screen, waits for a key from the BIOS, and prints it.
const ASK: &[u8] = b"\x68\x00\xB8\x07\x26\xC7\x06\x00\x0F\x3F\x1F\xB4\x00\xCD\x16\x88\xC2\xB4\x02\xCD\x21\xB8\x00\x4C\xCD\x21";
/// Exits with errorlevel 3.
const FAIL: &[u8] = b"\xB8\x03\x4C\xCD\x21";
const HANG: &[u8] = b"\xEB\xFE";

const GAME: &[(&str, &str)] = &[
    ("MOAT.EXE", "MZ"),
    ("MOAT.DOC", "To start a new game, type MOAT RESET."),
    ("MAIL/OLD.MSG", "old"),
    ("WIPE.BAT", "ECHO fresh>PLAYERS.DAT\r\nDEL MAIL\\OLD.MSG\r\n%1\r\n"),
];

fn played(door: Installed) -> Installed {
    door.write("PLAYERS.DAT", "\0a year of play");
    [("ASK.COM", ASK), ("FAIL.COM", FAIL), ("HANG.COM", HANG)]
        .iter()
        .for_each(|(name, bytes)| door.write(name, bytes));
    door
}

#[test]
fn the_doors_programs_are_offered_and_one_that_is_not_there_is_refused() {
    let door = Installed::on(Scratch::sample(), GAME);
    assert_eq!(door.run("exec", &[]).ok().json(), serde_json::json!(["MOAT RESET", "MOAT.EXE", "WIPE.BAT"]));
    door.run("exec", &["MOTE RESET"]).refused("There is no MOTE here. Its programs: MOAT.EXE, WIPE.BAT");
    door.run("exec", &["MOAT\r\nDEL *.*"]).refused("Give one DOS command");
}

#[test]
#[ignore = "needs DOSBox"]
fn what_a_command_changed_is_saved_and_restored_on_every_package() {
    for door in Installed::on_every_package(GAME).map(played) {
        let before = door.board_files();
        door.run("exec", &["WIPE"]).ok();
        assert_eq!(door.text("PLAYERS.DAT"), "fresh\r\n");
        assert!(door.has("MAIL") && !door.has("MAIL/OLD.MSG"));
        door.restore();
        assert!(door.board_files() == before, "{}", door.folder);
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn keys_reach_the_keyboard_and_the_screen_comes_back() {
    let door = played(Installed::on(Scratch::sample(), GAME));
    let result = door.run("exec", &["ASK > KEY.TXT", "--keys", "Y"]).ok().json();
    assert!(result["screen"].as_str().unwrap().ends_with('?'), "{result:#}");
    assert_eq!(door.text("KEY.TXT"), "Y");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_command_that_fails_hangs_or_reaches_outside_changes_nothing() {
    let door = played(Installed::on(Scratch::sample(), GAME));
    let before = door.board_files();
    door.run("exec", &["WIPE FAIL"]).refused("errorlevel 3");
    door.run("exec", &["WIPE HANG", "--timeout", "2"]).refused("did not come to its end");
    door.run("exec", &["WIPE", "--dry-run"]).ok();
    door.run("exec", &[r"DEL \SF\*.MNU"]).ok();
    assert!(door.board_files() == before);
    door.run("exec", &["WIPE FAIL", "--anyway"]).ok();
    assert_eq!(door.text("PLAYERS.DAT"), "fresh\r\n");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_player_who_plays_meanwhile_is_not_overwritten() {
    let door = played(Installed::on(Scratch::sample(), GAME));
    let (mut opened, folder) = (OpenedBoard::open(door.board.root()).unwrap(), BoardPath::new("DOORS/MOAT"));
    let plan = plan(&opened.board, &folder, &opened.board.nodes()[0], "WIPE").unwrap();
    let session = Session::start(opened.board.clone(), plan, DosboxSettings::default(), || {});
    let evidence = play_at_console(&session, &[], None).unwrap().1.evidence;
    let change = |board| CommandRun::of(board, &folder, evidence.clone()).unwrap().change(board);
    let board = opened.board.clone();
    opened.apply(&change(&board).unwrap()).unwrap();
    door.write("PLAYERS.DAT", "\0and one more turn");
    assert!(change(&board).is_err() && opened.save().is_err());
    assert!(door.text("PLAYERS.DAT").ends_with("one more turn") && door.has("MAIL/OLD.MSG"));
}

#[test]
#[ignore = "needs DOSBox"]
fn the_window_shows_the_program_and_takes_its_keys() {
    let mut window = WindowHarness::open(played(Installed::on(Scratch::sample(), GAME)).board);
    window.pick_from_palette("run moat");
    window.fill("Command to run", "ASK > KEY.TXT");
    window.click("Run");
    window.wait_until(|window| {
        window.texts().iter().any(|text| text.contains("KEY.TXT") && text.trim_end().ends_with('?'))
    });
    window.type_text("n");
    window.wait_until(|window| window.shows("KEY.TXT: created"));
    window.click("Keep the changes");
    window.save();
    assert_eq!(window.disk.text("DOORS/MOAT/KEY.TXT"), "n");
}

#[test]
fn reset_in_the_palette_means_the_selected_door() {
    let mut window = crate::window_harness::WindowHarness::sample();
    window.pick_from_palette("Door C");
    window.pick_from_palette("reset");
    window.assert_shows("Run one of its commands");
    window.wait_until(|window| window.shows("HELLO.COM"));
}
