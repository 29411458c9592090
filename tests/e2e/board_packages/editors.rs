//! What is the same on every board, tried on each of the three packages.

use serde_json::json;

use super::{MENU, XTRN, listed, pcboard, rules_found, sample, window_on};
use crate::scratch::{Scratch, run};

/// A board with the sample's doors in `doors`, of which Hello is listed.
struct Package {
    board: Scratch,
    list: &'static str,
    doors: &'static str,
    hello: &'static str,
}

fn packages() -> [Package; 3] {
    let (spitfire, pcboard) = (Scratch::sample(), pcboard());
    let copy = |board: &Scratch, from: &str, to: &str| {
        for (path, bytes) in spitfire.files() {
            path.strip_prefix(from).inspect(|name| board.write(&format!("{to}{name}"), bytes));
        }
    };
    copy(&pcboard, "DOORS/", "DOORS/");
    copy(&pcboard, "HINTS/", "DOORS/HINTS/");
    copy(&pcboard, ".doorwright/", ".doorwright/");
    run(&pcboard, r"menu add . HELLO --access 0 --run CD\DOORS\HELLO --run HELLO").ok();
    let (synchronet, mystic) = (sample("synchronet"), sample("mystic"));
    copy(&synchronet, "DOORS/GUPPY/", "xtrn/guppy/");
    copy(&mystic, "DOORS/GUPPY/", "doors/guppy/");
    [
        Package { board: synchronet, list: XTRN, doors: "xtrn", hello: "HELLO" },
        Package { board: mystic, list: MENU, doors: "doors", hello: "2" },
        Package { board: pcboard, list: "PCB/FUN/DOORS.LST", doors: "DOORS", hello: "HELLO" },
    ]
}

fn door_file(doors: &str, folder: &str, name: &str) -> String {
    format!("{doors}/{}/{name}", if doors == "DOORS" { folder.to_uppercase() } else { folder.to_owned() })
}

#[test]
fn settings_are_changed_and_every_save_is_restored_byte_for_byte() {
    for Package { board, list, doors, hello } in packages() {
        let own =
            || board.files().into_iter().filter(|(path, _)| !path.starts_with('.') && path != "ctrl/recycle");
        let before: Vec<_> = own().collect();
        run(&board, "door config . guppy break-the-bank=250000").ok();
        run(&board, "trivia merge .").ok();
        board.run(&["menu", "set", ".", hello, "--access", "40"]).ok();
        board.run(&["menu", "remove", ".", hello]).ok();
        assert!(board.text(&door_file(doors, "guppy", "SUPERG.CFG")).contains("\r\n250000\r\n"));
        assert!(!board.text(list).to_uppercase().contains("HELLO"));
        for backup in run(&board, "backups . --json").ok().column("id").iter().take(4) {
            board.run(&["restore", ".", backup, "--board-stopped"]).ok();
        }
        assert!(own().eq(before), "{list}");
        assert!(!rules_found(&board).contains(&"list-mistake".to_owned()));
    }
}

#[test]
fn the_window_edits_trivia_guppy_and_hints_and_restores_a_door() {
    for Package { board, list, doors, hello } in packages() {
        let list_before = board.text(list);
        let mut window = window_on(board).on("Setup");
        window.fill("Registration key", "4471");
        window.go("Uploads");
        window.press(egui::Key::A);
        window.go("Super Guppy");
        window.fill("Break the bank", "250000");
        window.go("Hints");
        window.click("answer 1.1.2: Gulls like shiny things. Look up.");
        window.fill("Answer text", "Look up.");
        window.save();
        let saved = |folder, name| window.disk.text(&door_file(doors, folder, name));
        assert!(saved("trivia", "BSTRIV1.CFG").contains("\r\n4471\r\n"));
        assert_eq!(saved("trivia", "UPLOAD.DAT").chars().count(), 11 * 300);
        assert!(saved("guppy", "SUPERG.CFG").contains("\r\n250000\r\n"));
        assert!(saved("hints", "GANNET.TXT").contains("ANSWER 2 Look up."));

        window.go("Doors");
        window.click(&format!("Door {hello}: {}", if doors == "DOORS" { hello } else { "Hello Door" }));
        window.click("Remove door");
        window.save();
        assert_ne!(window.disk.text(list), list_before);
        window.go("Backups");
        window.click("Restore the previous version");
        window.save();
        assert_eq!(window.disk.text(list), list_before);
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_is_told_of_the_wrong_drop_folder_is_repaired() {
    let (launching, with_dos) = (sample("mystic"), sample("synchronet"));
    with_dos.write("ctrl/sbbs.ini", "[BBS]\nUseDOSemu = true\n");
    run(&with_dos, "menu set . HELLO --runner board").ok();
    for (board, door, command) in
        [(launching, "2", r"HELLO C:\TEMP%1\DORINFO1.DEF"), (with_dos, "HELLO", "HELLO %nDORINFO1.DEF")]
    {
        board.run(&["menu", "set", ".", door, "--run", r"HELLO C:\OLD\DORINFO1.DEF"]).ok();
        board.run(&["door", "test", ".", door, "--node", "1", "--fix"]).ok();
        assert_eq!(listed(&board, "commands")[1], json!([command]));
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn a_pcboard_doors_batch_file_is_repaired() {
    let board = pcboard();
    board.write("DICE10.ZIP", Scratch::sample().read("FILES/DICE10.ZIP"));
    run(&board, "door install . DICE10.ZIP --access 0 --no-test").ok();
    let right = board.text("PCB/BAT/DICE");
    board.write("PCB/BAT/DICE", right.replace(r"CD\DOORS", r"CD\GAMES"));
    run(&board, "door test . DICE --node 1 --fix").ok();
    assert_eq!(board.text("PCB/BAT/DICE"), right.replace(r"CD\DOORS", r"CD C:\DOORS"));
}
