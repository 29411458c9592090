//! `door events`, `door maintenance`, the doctor's rule for it, and the Nightly upkeep card.

use serde_json::json;

pub use crate::board_packages::sample;
use crate::door_install::Download;
use crate::scratch::{Ran, Scratch, run};
use crate::window_harness::WindowHarness;

const ENDS: &[u8] = b"\xB8\x00\x4C\xCD\x21";

/// Two nodes share this SF.BAT. Door A is Melee, which needs MAINT.
pub fn spitfire(events: &str) -> Scratch {
    let ladder: String = (["B", "A"].iter().zip([23, 22]))
        .filter(|(letter, _)| events.contains(&format!(":EVENT_{letter}")))
        .map(|(letter, level)| format!("IF ERRORLEVEL {level} GOTO EVENT_{letter}|"))
        .collect();
    let batch = format!(
        "@ECHO OFF|SET NODE=%1|:LOOP|SPITFIRE|IF ERRORLEVEL 41 GOTO END|IF ERRORLEVEL 40 GOTO DOOR_A|{ladder}GOTO END|\
         :DOOR_A|CD\\MELEE|MELEE /N%NODE%|IF ERRORLEVEL 9 GOTO HOME|CLS|:HOME|CD\\SF|GOTO LOOP|{events}:END|"
    );
    Scratch::of(&[
        ("SF/SFDOOR.MNU", b"Melee,SEC>=10\r\n"),
        ("SF/SF.BAT", batch.replace('|', "\r\n").as_bytes()),
        ("SF/SPITFIRE.EXE", b"MZ"),
        ("SF/PACK.COM", ENDS),
        ("SF/DISPLAY/BULLET1.BBS", b"House rules\r\n"),
        ("SF/DISPLAY/SFDOOR.BBS", b"<A> Melee\r\n"),
        ("NODE1.BAT", b"CD\\SF\r\nSF 1\r\n"),
        ("NODE2.BAT", b"CD\\SF\r\nSF 2\r\n"),
        ("MELEE/MELEE.EXE", b"MZ"),
        ("MELEE/MELEE.OVR", b""),
        ("MELEE/MAINT.COM", ENDS),
        ("MELEE/TIDY.BAT", b"MAINT\r\n"),
    ])
}

pub const ONE_EVENT: &str = ":EVENT_A|PACK|GOTO LOOP|";

fn add(board: &Scratch, door: &str, command: &str, more: &[&str]) -> Ran {
    board.run(&[&["door", "maintenance", ".", door, "--run", command, "--no-test"], more].concat())
}

fn event(board: &Scratch, index: usize) -> String {
    let commands = run(board, "door events . --json").ok().json()[index]["commands"].clone();
    serde_json::from_value::<Vec<String>>(commands).unwrap().join("|")
}

fn nagging(board: &Scratch) -> Vec<serde_json::Value> {
    let findings = run(board, "check . --json").rows();
    findings.into_iter().filter(|finding| finding["rule"] == "maintenance-never-runs").collect()
}

#[test]
fn maintenance_runs_on_one_node_and_goes_back_to_the_events_folder() {
    let board = spitfire(ONE_EVENT);
    let before = board.text("SF/SF.BAT");
    assert_eq!(nagging(&board).len(), 1);
    add(&board, "A", "tidy /q", &[]).ok();
    assert_eq!(
        event(&board, 0),
        r#"PACK|REM Nightly maintenance of C:\MELEE|C:|CD\MELEE|IF "%NODE%"=="1" CALL tidy.BAT /q|C:|CD\SF|REM End of the maintenance of C:\MELEE"#
    );
    assert_eq!(nagging(&board), [""; 0]);
    let files = board.files();
    for command in ["TIDY.BAT /Q", "maint"] {
        add(&board, "A", command, &[]).ok().says("already");
    }
    assert_eq!(board.files(), files);
    run(&board, "door maintenance . A --remove --board-stopped").ok();
    assert_eq!(board.text("SF/SF.BAT"), before);
}

#[test]
fn maintenance_goes_where_it_is_sure_to_run_and_disturbs_nothing() {
    for (block, expected) in [
        (
            "PACK|IF ERRORLEVEL 1 GOTO LOOP|CLS",
            r#"*IF "%NODE%"=="1" MAINT*SF*|PACK|IF ERRORLEVEL 1 GOTO LOOP|CLS"#,
        ),
        ("IF NOT %NODE%==2 GOTO LOOP|PACK", "IF NOT %NODE%==2 GOTO LOOP|PACK|*|MAINT|*"),
        (r"CD\MELEE|TIDY2|CD\SF", r"CD\MELEE|REM*MAINT|C:|CD\MELEE|REM*|TIDY2|CD\SF"),
        (r"D:|CD\MAIL", r"D:|CD\MAIL|*MAINT|C:|CD\SF|D:|CD\MAIL|REM*"),
    ] {
        let board = spitfire(&format!(":EVENT_A|{block}|GOTO LOOP|"));
        board.write("MELEE/TIDY2.BAT", "CD\\SF\r\nSF %NODE%\r\n");
        add(&board, "A", "MAINT", &[]).ok();
        let found = event(&board, 0);
        let rest = expected.split('*').try_fold(found.as_str(), |rest, part| Some(rest.split_once(part)?.1));
        assert!(rest.is_some(), "{found}");
    }
}

#[test]
fn an_event_is_never_guessed() {
    add(&spitfire(""), "A", "MAINT", &[]).refused("errorlevel in SPITFIRE's manual");
    let board = spitfire(":EVENT_A|PACK|:EVENT_B|CLS|GOTO LOOP|");
    add(&board, "A", "MAINT", &[]).refused("EVENT_A, EVENT_B");
    add(&board, "A", "MAINT", &["--event", "C"]).refused("There is no event C");
    add(&board, "A", "MAINT", &["--event", "b"]).refused("EVENT_A goes on into EVENT_B");
    add(&board, "A", "GOTO END", &["--event", "22"]).refused("Give the program");
    assert_eq!(nagging(&board)[0]["fixable"], false);
    add(&board, "A", "MAINT", &["--event", "22", "--board-stopped"]).ok();
}

#[test]
fn maintenance_that_was_written_by_hand_is_found_in_a_called_file_and_taken_out() {
    let board = spitfire(r":EVENT_A|CALL \NIGHT|GOTO LOOP|");
    board.write("NIGHT.BAT", "CD\\MELEE\r\nmaint\r\nIF ERRORLEVEL 1 ECHO Failed\r\nCD\\SF\r\nPACK\r\n");
    assert_eq!(nagging(&board), [""; 0]);
    let listed = run(&board, "door maintenance . A --json").ok().json();
    assert_eq!(listed["maintenance"], json!([{"event": "EVENT_A", "command": "maint", "when": null}]));
    run(&board, "door maintenance . A --remove --board-stopped").ok();
    assert_eq!(board.text("NIGHT.BAT"), "CD\\MELEE\r\nCD\\SF\r\nPACK\r\n");
}

#[test]
fn on_plain_folders_a_named_batch_file_is_the_event() {
    let board =
        Scratch::of(&[("MELEE/MELEE.EXE", b"MZ"), ("MELEE/MELEE.OVR", b""), ("MELEE/MAINT.COM", ENDS)]);
    board.write("BAT/NIGHT.BAT", "@ECHO OFF\r\nCD\\BAT\r\nDEL *.TMP");
    assert_eq!(nagging(&board)[0]["severity"], "note");
    add(&board, "MELEE", "MAINT", &[]).refused("Name the batch file");
    add(&board, "MELEE", "MAINT", &["--event", r"c:\bat\night.bat"]).ok();
    let lines = r"DEL *.TMP|REM Nightly maintenance of C:\MELEE|C:|CD\MELEE|MAINT|C:|CD\BAT|";
    assert!(event(&board, 0).contains(lines));
    assert_eq!(nagging(&board), [""; 0]);
}

#[test]
fn synchronet_gives_a_job_an_event_of_its_own() {
    let board = sample("synchronet");
    let before = board.text("ctrl/xtrn.ini");
    add(&board, "HELLO", "HELLO /M", &[]).ok();
    add(&board, "HELLO", "hello /m", &[]).ok();
    let added = board.text("ctrl/xtrn.ini").split_once("[event:HELLOMAINT]").unwrap().1.replace("\r", "");
    let keys = " door nightly %k.. HELLO HELLO /M\n\tdays=127\n\ttime=5\n\tnode_num=1\n\tsettings=0x4000\n\t\
                startup_dir=../xtrn/hello/\n\txtrn=HELLO\n[native";
    assert!(added.contains(keys), "{added}");
    add(&board, "HELLO", "HELLO $HOME", &[]).refused("cannot pass $");
    add(&board, "PROVERB", "MAINT", &[]).refused("is a script");
    run(&board, "door maintenance . HELLO --remove").ok();
    assert_eq!(board.text("ctrl/xtrn.ini"), before);

    board.write("ctrl/sbbs.ini", "[BBS]\nUseDOSemu=true\n");
    run(&board, "menu set . HELLO --runner board").ok();
    add(&board, "HELLO", "HELLO 100%", &["--event", "tidy"]).ok();
    assert!(board.text("ctrl/xtrn.ini").contains("[event:TIDY]"));
    assert_eq!(event(&board, 1), "HELLO 100%%");
}

#[test]
fn mystics_events_are_written_only_in_the_published_layout() {
    let board = sample("mystic");
    let own = board.read("data/event.dat");
    add(&board, "2", "HELLO /M", &[]).ok();
    assert!(event(&board, 1).ends_with(" door nightly . HELLO HELLO /M"));
    assert_eq!(board.read("data/event.dat")[..640], own);
    run(&board, "door maintenance . 2 --remove").ok();
    assert_eq!(board.read("data/event.dat"), own);
    board.write("data/event.dat", [7; 700]);
    add(&board, "2", "HELLO /M", &[]).refused(" door nightly . HELLO HELLO /M");
}

#[test]
fn pcboards_first_node_gets_a_file_of_its_own_for_the_event() {
    let board = crate::board_packages::pcboard();
    add(&board, "MAZE", "MAZE /M", &[]).refused("PCBSetup");
    let settings = board.text("PCB/PCBOARD.DAT") + &"\r\n".repeat(81) + "C:\\PCB\\EVENTS\\\r\n";
    board.write("PCB/PCBOARD.DAT", settings);
    board.write("PCB/EVENTS/DAILY", "PCBPACK\r\nBOARD\r\n");
    add(&board, "MAZE", "MAZE /M", &[]).ok();
    assert_eq!(board.text("PCB/EVENTS/DAILY"), "PCBPACK\r\nBOARD\r\n");
    assert!(
        event(&board, 0).ends_with(r"|MAZE /M|C:|CD\PCB|REM End of the maintenance of C:\DOORS\MAZE|BOARD")
    );
    assert!(board.text("PCB/EVENTS/DAILY.001").contains("MAZE /M"));
}

#[test]
fn install_proposes_what_the_manual_or_a_recipe_asks_for_and_the_doctor_remembers() {
    let recipe = "[prog:MOAT]\ncmd = moat %f\ntype = XTRN_GAP\n[event:W]\ncmd = weekly\ndays = 64\n[event:D]\ncmd = utils\n";
    for (software, file) in [
        ("spitfire", ("SYSOP.DOC", "Run UTILS.EXE once a day.")),
        ("synchronet", ("INSTALL-XTRN.INI", recipe)),
    ] {
        let (board, download) =
            (sample(software), Download::of(&[("MOAT.EXE", "MZ"), ("UTILS.EXE", "MZ"), file]));
        let ran = download.install(&board, &[]).ok();
        let door = ran.json()["letter"].as_str().unwrap().to_owned();
        ran.says(&format!("door maintenance BOARD {door} --run UTILS"));
        assert_eq!(nagging(&board)[0]["fixable"], false);
        board.run(&["door", "maintenance", ".", &door, "--no-reminder"]).ok();
        assert_eq!(nagging(&board), [""; 0]);
    }
}

#[test]
fn the_card_offers_what_the_door_needs_and_adds_only_what_passes() {
    let mut window = WindowHarness::open(spitfire(ONE_EVENT));
    window.pick_from_palette("nightly maintenance");
    window.assert_shows("This door needs MAINT to run each night.");
    window.fill("Nightly command", "MISSING");
    window.click("Test it and add it");
    window.assert_shows("DOS cannot find the program MISSING");
    assert!(!window.text("SF/SF.BAT").contains("MISSING"));
    window.click("Add it all the same");
    window.assert_shows("MISSING runs in EVENT_A.");
    window.click("Show the board's events");
    window.assert_shows("PACK");
    window.click("Close");
    window.click("Take out MISSING");
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
#[ignore = "needs DOSBox"]
fn maintenance_is_judged_on_the_copy_before_it_is_added() {
    let printing = |text: &str| [b"\xB4\x09\xBA\x0C\x01\xCD\x21", ENDS, text.as_bytes(), b"\r\n$"].concat();
    for (program, message) in [
        ([b"\xB4\x08\xCD\x21", ENDS].concat(), "waits for a key"),
        (b"\xEB\xFE".to_vec(), "did not end"),
        (printing("Cannot open file PLAYERS.DAT"), "Cannot open file"),
        (printing("Checked 12 files, no errors."), "ended by itself"),
    ] {
        let board = spitfire(ONE_EVENT);
        board.write("MELEE/MAINT.COM", program);
        let ran = run(&board, "door maintenance . A --run MAINT --json");
        assert!(ran.json()["test"]["message"].as_str().unwrap().contains(message), "{}", ran.err);
        let works = message == "ended by itself";
        assert_eq!((ran.code == 0, event(&board, 0).contains("MAINT")), (works, works));
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn a_launched_doors_maintenance_runs_on_its_real_folder_unless_a_caller_is_in() {
    let board = sample("synchronet");
    board.write("xtrn/hello/night.bat", "ECHO %1>>TOP.ASC\r\n");
    run(&board, r"door bulletin . HELLO TOP.ASC C:\TEXT\HELLO.ASC").ok();
    run(&board, "door nightly . HELLO NIGHT.BAT -a").ok();
    assert_eq!(board.text("text/hello.asc"), "-a\r\n");
    let lock = std::fs::File::open(board.path(".doorwright/launched/XTRN+HELLO.lock")).unwrap();
    lock.lock().unwrap();
    run(&board, "door nightly --wait 0 . HELLO NIGHT.BAT again").refused("Somebody was in the door");
    drop(lock);
    assert_eq!(board.text("text/hello.asc"), "-a\r\n");
    run(&board, "door nightly . HELLO MISSING").refused("MISSING failed");
}
