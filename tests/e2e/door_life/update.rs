//! `door update`, and the window's dialog.

use doorwright::board::disk::OpenedBoard;
use doorwright::doors::install::{Choices, Package, read_archive};
use doorwright::doors::upkeep::update::{Update, doors_for};
use serde_json::json;

use super::Installed;
use crate::add_door::without_dosbox;
use crate::door_install::Download;
use crate::scratch::{Ran, Scratch, run};

const FIRST: &[(&str, &str)] = &[
    ("MOAT.EXE", "MZ 1"),
    ("MOAT.CFG", "C:\\BBS\\DOOR.SYS\r\n"),
    ("WORLD.DAT", "first"),
    ("TITLE.ANS", "first"),
    ("PLAYERS.DAT", ""),
    ("OLD.HLP", "first"),
];
const SECOND: &[(&str, &str)] = &[
    ("MOAT.EXE", "MZ 2"),
    ("MOAT.CFG", "C:\\BBS\\DOOR.SYS\r\nA new setting\r\n"),
    ("WORLD.DAT", "second"),
    ("TITLE.ANS", "second"),
    ("PLAYERS.DAT", ""),
    ("MAPS/NEW.MAP", "second"),
];

fn update(door: &Installed, files: &[(&str, &str)], options: &[&str]) -> Ran {
    let download = Download::of(files);
    door.run("update", &[&[download.path().to_str().unwrap(), "--no-test"], options].concat())
}

#[test]
fn untouched_files_are_replaced_and_changed_ones_kept_on_every_package() {
    for door in Installed::on_every_package(FIRST) {
        door.write("PLAYERS.DAT", "a year of play");
        door.write("TITLE.ANS", "the sysop's");
        let (before, config) = (door.board_files(), door.text("MOAT.CFG"));
        update(&door, SECOND, &["--dry-run"]).ok();
        assert!(door.board_files() == before);
        let result = update(&door, SECOND, &[]).ok().json();
        let texts = ["MOAT.EXE", "WORLD.DAT", "MAPS/NEW.MAP", "PLAYERS.DAT", "TITLE.ANS", "OLD.HLP"]
            .map(|name| door.text(name));
        assert_eq!(texts, ["MZ 2", "second", "second", "a year of play", "the sysop's", "first"]);
        assert_eq!(door.text("MOAT.CFG"), config + "A new setting\r\n", "{result:#}");
        assert_eq!(result["files"][0], json!({"file": "PLAYERS.DAT", "action": "kept", "why": "changed"}));
        door.restore();
        assert!(door.board_files() == before, "{}", door.folder);
    }
}

#[test]
fn each_file_can_be_kept_or_replaced() {
    let door = Installed::on(Scratch::sample(), FIRST);
    door.write("TITLE.ANS", "the sysop's");
    update(&door, SECOND, &["--keep", "WORLD.DAX"]).refused("WORLD.DAX: The update has no such file");
    assert_eq!(update(&door, SECOND, &["--keep", "WORLD.DAT", "--replace", "world.dat"]).code, 2);
    update(
        &door,
        SECOND,
        &["--keep", "world.dat", "--replace", r"C:\DOORS\MOAT\TITLE.ANS", "--replace", "OLD.HLP"],
    )
    .ok();
    assert_eq!([door.text("WORLD.DAT"), door.text("TITLE.ANS")], ["first", "second"]);
    assert!(!door.has("OLD.HLP"));
    update(&door, SECOND, &[]).ok();
    assert_eq!(door.text("WORLD.DAT"), "second");
}

#[test]
fn an_empty_file_never_replaces_data_nor_a_sample_a_config_that_was_set_up() {
    let door = Installed::on(Scratch::sample(), FIRST);
    let config = door.text("MOAT.CFG");
    update(&door, &[SECOND[0], ("WORLD.DAT", "\0\0"), ("MOAT.CFG", "Rewritten\r\n")], &[]).ok();
    assert_eq!([door.text("WORLD.DAT"), door.text("MOAT.CFG")], ["first".to_owned(), config]);
}

#[test]
fn of_a_door_that_we_did_not_install_only_the_programs_are_replaced() {
    let door = Installed::on(Scratch::sample(), FIRST);
    std::fs::remove_file(door.board.path(".doorwright/installed.jsonl")).unwrap();
    door.write("MOAT.OV1", "FBOV\0 1");
    let result = update(&door, &[SECOND, &[("MOAT.OV1", "FBOV\0 2")]].concat(), &[]).ok().json();
    assert_eq!(
        ["MOAT.EXE", "MOAT.OV1", "WORLD.DAT"].map(|name| door.text(name)),
        ["MZ 2", "FBOV\0 2", "first"]
    );
    assert!(
        result["files"]
            .as_array()
            .unwrap()
            .contains(&json!({"file": "WORLD.DAT", "action": "kept", "why": "unknown"}))
    );
}

#[test]
fn an_old_com_does_not_hide_the_new_exe_and_another_game_is_refused() {
    let door = Installed::on(Scratch::sample(), &[("MOAT.COM", "old")]);
    update(&door, &[("OTHER.EXE", "MZ"), ("OTHER.DAT", "x")], &[]).refused("does not look like");
    update(&door, &[SECOND[0]], &[]).ok();
    assert!(door.has("MOAT.EXE") && !door.has("MOAT.COM"));
}

#[test]
fn installing_a_newer_archive_updates_the_door_on_every_package() {
    for door in Installed::on_every_package(FIRST) {
        let doors = || door.board.run(&["menu", "list", "."]).out;
        let before = doors();
        Download::of(SECOND).install(&door.board, &[]).ok();
        assert_eq!((door.text("MOAT.EXE").as_str(), doors()), ("MZ 2", before));
    }
}

#[test]
fn an_install_that_is_an_update_says_what_it_does_not_use_or_save() {
    let board = Scratch::sample();
    let install = "--json door install . FILES/DICE10.ZIP --no-test --access '>=10'";
    run(&board, install).ok();
    let again = run(&board, &format!("{install} --run DICE")).ok().says("does not use --run").json();
    assert_eq!((&again["saved"], again.get("setup")), (&json!(false), Some(&json!(null))));
}

#[test]
fn another_game_whose_program_has_a_common_name_is_no_update() {
    let door = Installed::on(Scratch::sample(), &[("GAME.EXE", "MZ 1"), ("README.TXT", "One")]);
    Download::of(&[("GAME.EXE", "MZ 2"), ("README.TXT", "Another")]).install(&door.board, &[]).ok();
    assert_eq!(door.text("GAME.EXE"), "MZ 1");
}

#[test]
fn a_player_who_plays_before_the_save_is_not_overwritten() {
    let scores = |first| format!("{first}\r\nB\r\nC\r\nD\r\n");
    let door = Installed::on(Scratch::sample(), &[FIRST[0], ("SCORES.TXT", &scores("1"))]);
    let download = Download::of(&[SECOND[0], ("SCORES.TXT", &scores("2"))]);
    let package = Package::examine(read_archive(&download.path()).unwrap()).unwrap();
    let mut opened = OpenedBoard::open(door.board.root()).unwrap();
    let update =
        Update::examine(&opened.board, &doors_for(&opened.board, &package)[0], &package, &Choices::default());
    opened.apply(&update.unwrap().change(&opened.board).unwrap()).unwrap();
    door.write("SCORES.TXT", scores("1") + "Ann\r\n");
    assert!(opened.save().unwrap_err().to_string().contains("A player or another program"));
    assert_eq!(
        [door.text("MOAT.EXE"), door.text("SCORES.TXT")],
        ["MZ 1".to_owned(), scores("1") + "Ann\r\n"]
    );
}

#[test]
#[ignore = "needs DOSBox"]
fn an_update_that_fails_its_test_is_saved_only_on_request() {
    let board = Scratch::sample();
    board.run(&["door", "install", ".", "FILES/DICE10.ZIP", "--no-test", "--access", ">=10"]).ok();
    let (good, broken) = (board.read("DOORS/DICE/DICE.COM"), Download::of(&[("DICE.COM", b"\xCD\x20")]));
    let update = |download: &Download, options: &[&str]| {
        board.run(
            &[&["--json", "door", "update", ".", "F", download.path().to_str().unwrap()], options].concat(),
        )
    };
    update(&broken, &[]).refused("nothing was saved");
    assert_eq!(board.read("DOORS/DICE/DICE.COM"), good);
    assert_eq!(update(&broken, &["--anyway"]).ok().json()["verdict"], "fails");
    assert!(run(&board, "check .").out.contains("door-fails-test"));
    let as_broken = Download::of(&[("DICE.COM", b"\x90\xCD\x20")]);
    assert_eq!(update(&as_broken, &[]).ok().says("as it did before the update").json()["saved"], true);
    assert_eq!(update(&Download::of(&[("DICE.COM", &good)]), &[]).ok().json()["verdict"], "works");
}

#[test]
fn dropping_a_newer_archive_on_the_window_proposes_an_update() {
    let door = Installed::on(Scratch::sample(), FIRST);
    door.write("PLAYERS.DAT", "a year of play");
    door.write("TITLE.ANS", "the sysop's");
    let (mut window, download) = (without_dosbox(door.board), Download::of(SECOND));
    window.drop_on_window(&download.path());
    window.wait_until(|window| window.shows("kept: changed by you or by players"));
    window.click("TITLE.ANS");
    window.wait_until(|window| window.shows("is untested"));
    window.click("Update");
    window.save();
    let texts =
        ["MOAT.EXE", "TITLE.ANS", "PLAYERS.DAT"].map(|name| window.disk.text(&format!("DOORS/MOAT/{name}")));
    assert_eq!(texts, ["MZ 2", "second", "a year of play"]);
}
