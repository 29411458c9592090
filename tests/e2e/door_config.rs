//! `door config`, and kinds of door that a sysop describes.

mod tabs;

use serde_json::json;

use crate::scratch::Scratch;
use crate::scratch::run;

/// A made-up door that only this file describes.
pub const MINER_KIND: &str = r#"
name = "Space Miner"
recognise = ["MINER.EXE"]
start = ["MINER {node}"]
drop_files = ["DOOR.SYS"]

[[config]]
node_file = "MINE{node}.OPT"
style = "key-value"
comments = [";"]

[[config.setting]]
keyword = "Drop"
label = "Drop file folder"
type = "folder"
role = "drop-folder"

[[config.setting]]
keyword = "Turns"
label = "Turns a day"
help = "How often a caller may dig."
type = "number"
min = 1
max = 99
default = "10"
"#;

/// Door A is Space Miner, with `config` on node 1. No kind describes door B.
pub fn miner_board(config: &str) -> Scratch {
    let batch = ":LOOP\r\nSPITFIRE\r\nIF ERRORLEVEL 5 GOTO END\r\nIF ERRORLEVEL 4 GOTO DOOR_B\r\nIF ERRORLEVEL 3 GOTO DOOR_A\r\nGOTO END\r\n\
                 :DOOR_A\r\nCD \\MINER\r\nMINER 1\r\nCD \\SF\r\nGOTO LOOP\r\n\
                 :DOOR_B\r\nCD \\FISH\r\nCALL GO.BAT\r\nCD \\SF\r\nGOTO LOOP\r\n:END\r\n";
    Scratch::of(&[
        (".doorwright/doors/miner.toml", MINER_KIND.as_bytes()),
        ("SF/SF.BAT", batch.as_bytes()),
        ("SF/SFDOOR.MNU", b"Space Miner,10\r\nFishing,10\r\n"),
        ("MINER/MINER.EXE", b"MZ\0\0"),
        ("MINER/MINE1.OPT", config.as_bytes()),
        ("FISH/FISH.EXE", b"MZ\0\0"),
        ("FISH/GO.BAT", b"REM Go fishing\r\nFISH POND.DAT\r\n"),
        ("FISH/POND.DAT", b"C:\\OLD\\DOOR.SYS   drop file\r\nCOM2\r\n12\r\n"),
        ("FISH/FISH.DOC", b"Cast a line.\r\nCast again.\r\n"),
        ("FISH/LAKE.ANS", b"\x1B[1;34m~~~\r\n"),
    ])
}

pub const MINER_CONFIG: &str = "[game]\nturns = 15   ; a day\r\nDROP=C:\\SF\\\r\n\x1Aold";

#[test]
fn a_kind_from_a_toml_file_alone_lists_and_changes_its_settings() {
    let disk = miner_board(MINER_CONFIG);
    assert_eq!(
        disk.run(&["door", "config", ".", "A", "--json"]).ok().json()[0],
        json!({"name": "Turns", "value": "15", "file": "MINER/MINE1.OPT", "line": 2, "label": "Turns a day"})
    );
    disk.run(&["door", "config", ".", "a", "turns=20"]).ok();
    assert_eq!(disk.text("MINER/MINE1.OPT"), MINER_CONFIG.replace("15", "20"));
}

#[test]
fn one_bad_value_or_name_refuses_the_whole_call() {
    let disk = miner_board(MINER_CONFIG);
    let before = disk.read("MINER/MINE1.OPT");
    run(&disk, r"door config . A Drop=C:\X Turns=100").refused("MINE1.OPT line 2: \"Turns a day\" must be");
    disk.run(&["door", "config", ".", "A", "Tunrs=1"]).refused("It has: Drop, Turns");
    disk.run(&["door", "config", ".", "A", "--node", "7"]).refused("no node 7");
    assert_eq!(disk.run(&["door", "config", ".", "A", "Turns"]).code, 2);
    assert!(disk.run(&["door", "config", ".", "A", "Turns=1", "--dry-run"]).ok().out.contains("turns = 1 "));
    assert_eq!(disk.read("MINER/MINE1.OPT"), before);
}

#[test]
fn a_path_into_a_missing_folder_is_written_with_a_warning() {
    let disk = miner_board(MINER_CONFIG);
    let set = |door, setting| disk.run(&["door", "config", ".", door, setting]).ok().err;
    assert!(set("A", r"Drop=C:\NODE9").contains(r"Warning: There is no folder C:\NODE9,"));
    assert!(disk.text("MINER/MINE1.OPT").contains("NODE9"));
    assert!(set("B", r"drop-path=C:\NODE9\DOOR.SYS").contains(r"Warning: There is no folder C:\NODE9,"));
    assert!(!set("A", r"Drop=C:\SF").contains("Warning"));
}

#[test]
fn an_unknown_door_shows_what_can_be_recognised() {
    let disk = miner_board(MINER_CONFIG);
    disk.run(&["door", "config", ".", "B", r"drop-path=C:\SF\DOOR.SYS", "com-port=COM1"]).ok();
    assert_eq!(disk.text("FISH/POND.DAT"), "C:\\SF\\DOOR.SYS   drop file\r\nCOM1\r\n12\r\n");
}

#[test]
fn without_spitfire_a_door_is_named_by_its_folder_and_a_kind_can_come_from_the_config_folder() {
    let disk = Scratch::of(&[
        (".home/doors/miner.toml", MINER_KIND.as_bytes()),
        ("MINER/MINER.EXE", b"MZ\0\0"),
        ("MINER/MINE1.OPT", b"Turns=1\r\n"),
        ("MINER/MINE2.OPT", b"Turns=2\r\n"),
    ]);
    disk.run(&["door", "config", ".", r"C:\MINER", "Turns=5", "--node", "2"]).ok();
    assert_eq!([disk.text("MINER/MINE1.OPT"), disk.text("MINER/MINE2.OPT")], ["Turns=1\r\n", "Turns=5\r\n"]);
    disk.run(&["door", "config", ".", "miner", "--node", "3"]).refused("has no MINE3.OPT");
}

#[test]
fn trivias_categories_change_on_every_node_and_its_other_settings_on_one() {
    let disk = Scratch::sample();
    disk.run(&["door", "config", ".", "DOORS/TRIVIA", "category-16=Maps", "registration-key=4471"]).ok();
    let [one, two] = ["DOORS/TRIVIA/BSTRIV1.CFG", "DOORS/TRIVIA/BSTRIV2.CFG"].map(|path| disk.text(path));
    assert!(one.ends_with("Maps\r\n") && two.ends_with("Maps\r\n"));
    assert!(one.contains("4471") && !two.contains("4471"));
}
