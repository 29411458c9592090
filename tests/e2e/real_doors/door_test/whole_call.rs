//! What only a whole call shows, with one quirk of quirks.asm for each door.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use doorwright::board::disk::OpenedBoard;
use doorwright::doors::test::{Depth, Tester, doors_to_test};
use doorwright::dosbox::{DosboxSettings, FileRequest};
use doorwright_formats::dos::drop_file::{Call, Kind};
use serde_json::{Value, json};

use super::{assembled, board_files, board_with, check, test};
use crate::scratch::Scratch;

/// A door for each row, in C:\0, C:\1 and so on. `|` separates its switches.
fn board_of<T>(doors: &[(&str, T, &str)]) -> Scratch {
    let blocks: Vec<_> = (0..doors.len()).map(|index| format!("CD \\{index}\nGAME")).collect();
    let board = board_with(&blocks);
    for (index, (quirks, ..)) in doors.iter().enumerate() {
        board.write(&format!("{index}/GAME.COM"), quirky(quirks));
    }
    board.write("SF/DOOR.SYS", old_drop_file(|_| {}));
    board
}

pub(super) fn quirky(quirks: &str) -> Vec<u8> {
    let switches: Vec<_> = quirks.split_terminator('|').map(|quirk| format!("-D{quirk}")).collect();
    assembled("quirks.asm", &switches)
}

fn old_drop_file(change: impl FnOnce(&mut Call)) -> Vec<u8> {
    let mut call = Call { caller: "Early Bird".to_owned(), ..Call::default() };
    change(&mut call);
    Kind::DoorSys.write(&call).unwrap()
}

#[track_caller]
fn check_all(board: &Scratch, doors: &[(&str, Option<&str>, &str)]) -> Vec<Value> {
    let (before, results) = (board_files(board), test(board, &["--node", "1"]));
    assert_eq!((results.len(), board_files(board)), (doors.len(), before));
    results.iter().zip(doors).for_each(|(result, (_, cause, words))| check(result, *cause, words));
    results
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_must_know_its_caller_and_part_from_them_properly() {
    let doors = [
        ("DROP='DOOR.SYS'", Some("wrong-caller"), r"old copy of C:\0\DOOR.SYS"),
        ("DROP='DOOR.SYS'", Some("wrong-caller"), r"C:\1\DOOR.SYS in vain"),
        ("DEAF", Some("ignores-hangup"), "GAME.COM kept running"),
        ("LOWERS_DTR", Some("drops-caller"), "lowers DTR"),
        ("LOCK_FILE='POND.$$$'", Some("leaves-lock"), r"C:\4\POND.$$$ is left behind"),
        ("FAREWELL='+++',13,'ATH0',13", Some("drops-caller"), "+++ and ATH"),
        ("LOCAL", Some("local-only"), "DOORWAY"),
        ("LOCAL|LOCAL_AT_ONCE", Some("local-only"), "Throw which stone?"),
        ("QUEUES=2000", None, "shows a screen"),
    ];
    let board = board_of(&doors);
    board.write("0/DOOR.SYS", old_drop_file(|_| {}));
    assert_eq!(check_all(&board, &doors)[0]["fix"], r"Copy DOOR.SYS to C:\0 in SF.BAT");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_refusal_is_quoted_and_its_reason_found() {
    let refuses = Some("refuses-caller");
    let doors = [
        ("ONE_SCREEN|PAUSES|SAYS='Your time limit for today is used up'", refuses, "\"Your time limit"),
        ("LOCK_FILE='POND.LCK'|PAUSES|SAYS='Der Teich ist besetzt'", refuses, r"C:\1\POND.LCK"),
        ("FIELD=2|DIGITS=6|CODE=1", refuses, "speed of 115200"),
        ("FIELD=18|DIGITS=5|PAUSES|SAYS='The sun has set on the pond'", refuses, "36000 seconds"),
        ("", refuses, r"C:\4\TAKEN is there, so the IF EXIST on line"),
        ("ONE_SCREEN|PAUSES|CODE=1|SAYS='Der Teich ist gefroren'", refuses, "gefroren"),
    ];
    let board = board_of(&doors);
    board.write("SF/DOOR.SYS", old_drop_file(|call| (call.baud, call.seconds_left) = (115_200, 36_000)));
    board.replace("SF/SF.BAT", "\\4\r\n", "\\4\r\nIF EXIST TAKEN GOTO LOOP\r\n");
    board.write("1/POND.LCK", "1");
    board.write("4/TAKEN", "1");
    check_all(&board, &doors);

    let failed = || board.run(&["check", "."]).out.matches("[door-fails-test]").count();
    assert_eq!(failed(), doors.len());
    std::fs::remove_file(board.path("4/TAKEN")).unwrap();
    assert_eq!(failed(), doors.len() - 1, "a result that is out of date is no longer an error");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_cause_of_an_error_is_named() {
    let opens = |name: &str, mode| format!("OPENS='{name}'|MODE={mode}|TIMES_OPEN=1|CODE=1");
    let (runtime, config) = (opens("BRUN45.EXE", 0), opens("POND.BIN", 0));
    let scores = opens("SCORES.DAT", 2) + "|PRINTS='Error 75'";
    let doors = [
        (runtime.as_str(), Some("file-not-found"), r"BRUN45.EXE is in C:\TOOLS"),
        (config.as_str(), Some("needs-setup"), "run PSETUP.COM"),
        (scores.as_str(), Some("read-only-file"), "In BASIC, error 75"),
        (
            "READS='STONES.DAT'|SAYS='Cannot read STONES.DAT',13,10,'Farewell'",
            Some("empty-file"),
            "\"Cannot read STONES.DAT\"",
        ),
        ("MEMORY=620|PRINTS='Not enough memory'", Some("out-of-memory"), "620 KB"),
        (
            "LEAVES_AT_KEY|PRINTS='Runtime error 106 at 0001:0002.'",
            Some("runtime-error"),
            "expected a number",
        ),
        ("ONE_SCREEN|PAUSES|SAYS='Please run DREDGE first'", Some("needs-setup"), "Run DREDGE.COM"),
        ("FIRST_RUN", Some("needs-setup"), "first run only makes its files (WORLD.DAT)"),
    ];
    let board = board_of(&doors);
    for (file, text) in [
        ("TOOLS/BRUN45.EXE", "MZ"),
        ("1/PSETUP.COM", "\0pond.bin\0"),
        ("2/SCORES.DAT", "0"),
        ("3/STONES.DAT", ""),
        ("6/DREDGE.COM", "\0"),
    ] {
        board.write(file, text);
    }
    let mut mark = board.path("2/SCORES.DAT").metadata().unwrap().permissions();
    mark.set_readonly(true);
    std::fs::set_permissions(board.path("2/SCORES.DAT"), mark).unwrap();
    check_all(&board, &doors);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn sound_doors_pass_without_a_warning_however_short_and_whatever_ends_them() {
    let noted = [
        ("", ""),
        ("ONE_SCREEN|PAUSES|SAYS='Reply hazy. Try again later.'", ""),
        ("ASKS_FIRST|CODE=1|SAYS='Sorry, this game is not open to the dry.'", ""),
        ("ASKS", ""),
        ("DROP='DOOR.SYS'", ""),
        ("TRIPS", ""),
        ("NO_DROP", "never looked for a drop file"),
        ("SPINS", "no time slices"),
        ("PRINTS_COLOUR", "no ANSI.SYS"),
        ("PREFETCHES", "386_prefetch"),
    ];
    let doors = noted.map(|(quirks, _)| (quirks, None, "shows a screen"));
    let board = board_of(&doors);
    board.write("CONFIG.SYS", "FILES=20\r\n");
    board.write("4/DOOR.SYS", old_drop_file(|_| {}));
    board.replace("SF/SF.BAT", "\\4\r\n", "\\4\r\nCOPY \\SF\\DOOR.SYS\r\n");
    for (result, (_, note)) in check_all(&board, &doors).iter().zip(noted) {
        assert_eq!((&result["warnings"], &result["needs"]), (&json!([]), &json!([])), "{result:#}");
        assert_eq!(result["notes"].as_array().unwrap().len(), usize::from(!note.is_empty()), "{result:#}");
        assert!(result["notes"].to_string().contains(note), "{result:#}");
    }
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn an_odd_errorlevel_fails_a_door_with_one_screen_only_beside_a_sign_of_trouble() {
    let doors = [
        ("ONE_SCREEN|PAUSES|CODE=1|SAYS='Still waters make poor millers.'", None, "errorlevel 1"),
        (
            "ONE_SCREEN|CODE=255|SAYS='In 1912 the first mill here failed within a year'",
            None,
            "without waiting",
        ),
        ("ONE_SCREEN|CODE=1", Some("unknown"), "errorlevel 1"),
        ("ONE_SCREEN|PAUSES|CODE=2|SAYS='The gate to the pond stays locked'", Some("refuses-caller"), "gate"),
        (
            "READS='STONES.DAT'|CODE=1|SAYS='Not a pebble',13,10,'on the whole shore'",
            Some("empty-file"),
            "STONES.DAT",
        ),
    ];
    let board = board_of(&doors);
    board.write("4/STONES.DAT", "");
    check_all(&board, &doors);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn no_call_is_made_after_the_deadline_that_a_test_and_its_repair_share() {
    let scratch = board_of(&[("", (), "")]);
    let (board, setup) = (OpenedBoard::open(scratch.root()).unwrap().board, DosboxSettings::load());
    let (doors, stop) = (doors_to_test(&board, &[], None).unwrap(), AtomicBool::new(false));
    let late = Tester { deadline: Some(Instant::now()), ..Tester::new(&board, &setup, &stop) };
    assert_eq!(late.test(&doors, &|_| {}).unwrap()[0].verdict(), "untested");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_that_shuts_out_other_nodes_or_holds_too_many_files_passes_with_a_warning() {
    let doors = [
        ("OPENS='POND.DAT'|MODE=12h|TIMES_OPEN=1", None, r"holds C:\0\POND.DAT open, unshared"),
        ("LOCK_FILE='BUSY'", None, r"While C:\1\BUSY is there"),
        ("OPENS='POND.DAT'|MODE=42h|TIMES_OPEN=6", None, "holds 6 files open"),
    ];
    let board = board_of(&doors);
    super::share_between_two_nodes(&board);
    board.replace("SF/SF.BAT", "\\1\r\nGAME\r\n", "\\1\r\nGAME\r\nDEL BUSY\r\n");
    for (file, text) in [("CONFIG.SYS", "BUFFERS=20\r\n"), ("0/POND.DAT", "1"), ("2/POND.DAT", "1")] {
        board.write(file, text);
    }
    let only_one: Vec<_> =
        check_all(&board, &doors).iter().map(|result| result["one_caller_at_a_time"].clone()).collect();
    assert_eq!(only_one, [true, true, false]);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_that_cannot_be_copied_is_untested_and_no_failure() {
    let board = board_of(&[("", (), "")]);
    std::fs::File::create(board.path("0/FILM.DAT")).unwrap().set_len(600 << 20).unwrap();
    let results = test(&board, &[]);
    check(&results[0], None, "limit for a scratch copy");
    assert_eq!(results[0]["verdict"], "untested");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_rarer_calls_of_the_fossil_work_and_those_of_dos_are_recorded() {
    let scratch = board_with(&["CD \\GAME\nGAME"]);
    scratch.write("GAME/GAME.COM", assembled("services.asm", &[""; 0]));
    let (board, setup) = (OpenedBoard::open(scratch.root()).unwrap().board, DosboxSettings::load());
    let door = &doors_to_test(&board, &[], None).unwrap()[0];
    let judgement =
        Tester::new(&board, &setup, &AtomicBool::new(false)).judge(door, 1, Depth::Glance).unwrap();
    let evidence = judgement.evidence.unwrap();
    assert_eq!(evidence.caller_screen.trim(), "abcdefg");
    let requests: Vec<_> = evidence.recording.requests.iter().map(FileRequest::summary).collect();
    let expected = [
        "made: MAIL",
        "wrote: NEW.TMP",
        "deleted: NEW.TMP",
        "wrote: NEW.DAT",
        "deleted: NEW.DAT",
        "not found: OLD.DAT",
    ];
    assert_eq!(requests, expected.map(|line| line.replace(": ", r": C:\GAME\")));
}
