//! `door uninstall`, its card, and what a plain Remove says.

use std::fs;

use super::Installed;
use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

const GAME: &[(&str, &str)] = &[("MOAT.EXE", "MZ"), ("SAMPLE.BAT", "OTHER\r\n"), ("DATA/WORLD.DAT", "x")];

#[test]
fn the_entry_and_the_folder_go_and_come_back_on_every_package() {
    for door in Installed::on_every_package(GAME) {
        door.write("PLAYERS.DAT", vec![7; 9 << 20]);
        fs::create_dir(door.board.path(&door.folder).join("MAIL")).unwrap();
        let before = door.board_files();
        door.run("uninstall", &["--dry-run"]).ok();
        assert!(door.board_files() == before);
        let result = door.run("uninstall", &["--board-stopped"]).ok().json();
        assert!(!door.has("") && result["folder_deleted"] == true, "{result:#}");
        assert!(!door.board.run(&["menu", "list", "."]).out.to_uppercase().contains("MOAT"));
        door.restore();
        assert!(door.board_files() == before && door.has("MAIL"), "{}", door.folder);
    }
}

#[test]
fn only_a_batch_file_that_is_run_needs_a_stopped_board() {
    let door = Installed::on(Scratch::sample(), GAME);
    door.run("uninstall", &[]).ok();
    door.restore();
    door.board.run(&["menu", "set", ".", "F", "--run", r"CD\DOORS\MOAT", "--run", "CALL SAMPLE.BAT"]).ok();
    door.run("uninstall", &[]).refused("pass --board-stopped");
    assert!(door.has("MOAT.EXE"));
}

#[test]
fn a_folder_that_anything_else_uses_stays() {
    let cases: &[(&[&str], &str)] = &[
        (&[r"CD\DOORS\MOAT", "MOAT /B"], "runs from it"),
        (&[r"CD\DOORS\MOAT\EXTRA", "EXTRA"], "is inside it"),
        (&[r"CD\DOORS\HELLO", r"HELLO /P..\MOAT\DATA"], "uses it"),
        (&[r"CD\DOORS\HELLO", r"COPY \DOORS\MOAT\*.TXT", "HELLO"], "uses it"),
    ];
    for (commands, why) in cases {
        let door = Installed::on(Scratch::sample(), GAME);
        door.write("EXTRA/EXTRA.EXE", "MZ");
        let commands = commands.iter().flat_map(|command| ["--run", command]);
        door.board
            .run(
                &["menu", "add", ".", "Other", "--access", ">=10"]
                    .into_iter()
                    .chain(commands)
                    .collect::<Vec<_>>(),
            )
            .ok();
        let ran = door.run("uninstall", &[]).ok();
        assert!(door.has("MOAT.EXE") && ran.json()["why_kept"].as_str().unwrap().contains(why), "{ran:#?}");
    }
}

#[test]
fn a_folder_stays_while_another_node_has_the_door() {
    let door = Installed::on(Scratch::two_homes(), GAME);
    door.run("uninstall", &["--node", "1"]).ok();
    assert!(door.has("MOAT.EXE") && !door.board.text("SF/SFDOOR.MNU").contains("MOAT"));
    door.restore();
    door.run("uninstall", &["--board-stopped"]).ok();
    assert!(!door.has("") && !door.board.text("SF2/SFDOOR.MNU").contains("MOAT"));
}

#[test]
fn the_boards_own_folders_are_never_deleted() {
    let board = Scratch::sample();
    ["SF/INSIDE.EXE", "DOORS/LOOSE.EXE", "FILES/TOOL.EXE"].iter().for_each(|path| board.write(path, "MZ"));
    let files = || board.files().iter().filter(|(path, _)| !path.starts_with('.')).count();
    let before = files();
    for command in ["INSIDE", r"\DOORS\LOOSE"] {
        board.run(&["menu", "add", ".", "Odd", "--access", ">=10", "--run", command]).ok();
        assert_eq!(
            board.run(&["--json", "door", "uninstall", ".", "F", "--board-stopped"]).ok().json()["folder_deleted"],
            false
        );
    }
    for folder in ["SF", "DOORS", "FILES", "DOORS/HELLO", "."] {
        assert_eq!(board.run(&["door", "uninstall", ".", folder, "--board-stopped"]).code, 1, "{folder}");
    }
    assert_eq!(files(), before);
}

#[test]
fn remove_says_what_stays_and_the_folder_can_go_afterwards() {
    let door = Installed::on(Scratch::sample(), GAME);
    let ran = door.board.run(&["menu", "remove", ".", "F"]).ok();
    assert!(
        ran.err.contains(r"C:\DOORS\MOAT stays") && ran.err.contains("door uninstall BOARD DOORS/MOAT"),
        "{ran:#?}"
    );
    door.board.run(&["door", "uninstall", ".", "DOORS/MOAT"]).ok();
    assert!(!door.has(""));
}

#[test]
fn its_backup_outlasts_the_limit_on_backups() {
    let door = Installed::on(Scratch::sample(), GAME);
    door.write("PLAYERS.DAT", vec![7; 3 << 20]);
    let mut opened = doorwright::board::disk::OpenedBoard::open(door.board.root()).unwrap();
    opened
        .apply(&opened.board.change_settings("Limit", |settings| settings.backup_megabytes = 1).unwrap())
        .unwrap();
    opened.save().unwrap();
    door.run("uninstall", &[]).ok();
    let id = door.board.run(&["--json", "backups", "."]).json()[0]["id"].as_str().unwrap().to_owned();
    for rule in [">=11", ">=12"] {
        door.board.run(&["menu", "set", ".", "A", "--access", rule]).ok();
    }
    door.board.run(&["restore", ".", &id, "--board-stopped"]).ok();
    assert_eq!(door.text("PLAYERS.DAT").len(), 3 << 20);
}

#[test]
fn a_killed_uninstall_loses_nothing() {
    let door = Installed::on(Scratch::sample(), GAME);
    (0..200).for_each(|number| door.write(&format!("DATA/{number}.DAT"), [1; 999]));
    let (before, files) =
        (door.board_files(), || fs::read_dir(door.board.path("DOORS/MOAT/DATA")).map_or(0, Iterator::count));
    let mut save = door
        .board
        .command()
        .args(["door", "uninstall", ".", "F", "--board-stopped"])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while files() > 190 && save.try_wait().unwrap().is_none() {}
    save.kill().unwrap();
    save.wait().unwrap();
    door.board.run(&["menu", "list", "."]).ok();
    if !door.has("") {
        door.restore();
    }
    assert!(door.board_files() == before);
}

#[test]
fn the_window_uninstalls_and_takes_that_back() {
    let door = Installed::on(Scratch::sample(), GAME);
    let mut window = WindowHarness::open(door.board);
    window.pick_from_palette("Door F");
    window.pick_from_palette("Remove the selected door");
    window.assert_shows(r"C:\DOORS\MOAT stays");
    window.undo();
    window.pick_from_palette("Door F");
    window.pick_from_palette("uninstall");
    window.click("Uninstall this door");
    window.wait_until(|window| window.shows("Uninstalled MOAT"));
    window.save();
    assert!(!window.disk.path("DOORS/MOAT").exists());
    window.undo();
    window.save();
    assert_eq!(window.disk.text("DOORS/MOAT/DATA/WORLD.DAT"), "x");
}

#[test]
fn restore_after_an_interrupted_save_leaves_the_save_before_it() {
    let door = Installed::on(Scratch::sample(), GAME);
    let before = door.board_files();
    door.board.write(".doorwright/backups/2/staging.json", "{");
    door.board.run(&["restore", ".", "--board-stopped"]).refused("give its id: 1");
    assert!(door.board_files() == before);
    door.restore();
    assert!(!door.has("MOAT.EXE"));
}

#[test]
fn the_list_of_backups_says_where_the_folder_went_in_one_short_line() {
    let door = Installed::on(Scratch::sample(), GAME);
    (0..50).for_each(|number| door.write(&format!("DATA/{number}.DAT"), "x"));
    door.run("uninstall", &[]).ok();
    let listed = door.board.run(&["backups", "."]).ok().out;
    let line = listed.lines().next().unwrap();
    assert!(line.contains(r"moved C:\DOORS\MOAT to the backups") && line.ends_with(" more)"), "{line}");
    assert!(line.len() < 300, "{line}");
}

#[test]
fn a_game_that_is_played_before_the_uninstall_is_saved_comes_back_with_the_folder() {
    let mut window = WindowHarness::open(Installed::on(Scratch::sample(), GAME).board);
    window.harness.set_size(egui::vec2(1024.0, 640.0));
    window.pick_from_palette("uninstall moat");
    window.wait_until(|window| window.control("Uninstall this door").rect().bottom() < 610.0);
    window.click("Uninstall this door");
    window.wait_until(|window| window.shows("Uninstalled MOAT"));
    window.disk.write("DOORS/MOAT/DATA/WORLD.DAT", "one more turn");
    window.press_with(egui::Modifiers::COMMAND, egui::Key::S);
    window.wait_until(|window| window.shows("your unsaved edits delete it"));
    window.click("Delete it");
    window.save();
    assert!(!window.disk.path("DOORS/MOAT").exists());
    window.disk.run(&["restore", ".", "--board-stopped"]).ok();
    assert_eq!(window.disk.text("DOORS/MOAT/DATA/WORLD.DAT"), "one more turn");
}
