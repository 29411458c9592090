//! `door test --fix`.

use super::one_game;
use super::{GOOD_CONFIG, board_files, board_with, check, put_door, test};
use crate::scratch::run;

#[test]
#[ignore = "needs DOSBox and nasm"]
fn one_fault_after_another_is_mended_and_no_other_byte_changes() {
    let board = board_with(&["CALL \\GAME\\START"]);
    board.write("GAME/START.BAT", "CD DOORS\\GAME\r\nGAME\r\nEXIT\r\n");
    put_door(&board, "GAME", "..\\NODE1\\DOOR.SYS\r\nCOM2 ; the modem\r\nKeep \u{7f}\n");
    let batch = board.read("SF/SF.BAT");
    check(&test(&board, &["--fix", "--board-stopped"])[0], None, "shows a screen");
    assert_eq!(board.text("GAME/START.BAT"), "CD C:\\GAME\r\nGAME\r\n");
    assert_eq!(board.read("GAME/GAME.CFG"), b"C:\\SF\\DOOR.SYS\r\nCOM1 ; the modem\r\nKeep \x7F\n");
    assert_eq!(board.read("SF/SF.BAT"), batch);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn repairs_that_add_commands_are_saved_on_a_running_board() {
    let board = board_with(&["CD \\COPY\nGAME", "\\NOCD\\GAME", "\\NOCD\\GO", "CD \\BINARY\nGAME"]);
    put_door(&board, "COPY", "DOOR.SYS\r\nCOM1\r\n\0");
    put_door(&board, "NOCD", GOOD_CONFIG);
    board.write("NOCD/GO.BAT", "CD \\NOCD\r\nGAME\r\n");
    put_door(&board, "BINARY", "C:\\NODE1\\DOOR.SYS\r\nCOM1\r\n\0");
    run(&board, "door test .").prints("inside GAME.CFG, which only the door's setup program can change");

    test(&board, &["--fix"]).iter().for_each(|result| check(result, None, "shows a screen"));
    let batch = board.text("SF/SF.BAT").replace("\r\n", "|");
    for lines in [
        r"COPY C:\SF\DOOR.SYS C:\COPY > NUL|GAME",
        r"CD C:\NOCD|\NOCD\GAME",
        r"CALL \NOCD\GO",
        r"IF NOT EXIST C:\NODE1\NUL MD C:\NODE1|COPY C:\SF\DOOR.SYS C:\NODE1 > NUL|GAME",
    ] {
        assert!(batch.contains(lines), "{batch}");
    }
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_port_that_is_only_a_number_is_found_by_trying() {
    let board = one_game(&[], "C:\\GAME\\ROOMS.DAT\r\n   2\r\n2\r\n");
    board.write("GAME/ROOMS.DAT", "2\r\n".repeat(9));
    check(&test(&board, &["--fix"])[0], None, "shows a screen");
    assert_eq!(board.text("GAME/GAME.CFG"), "C:\\GAME\\ROOMS.DAT\r\n   1\r\n2\r\n");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_repair_after_which_the_door_still_fails_is_not_made() {
    // The second fault is in a file that is not text.
    let board = one_game(&[], "DOOR.SYS\r\nCOM2\r\n\0");
    let before = board_files(&board);
    let result = &test(&board, &["--fix", "--board-stopped"])[0];
    check(result, Some("file-not-found"), r"C:\GAME\DOOR.SYS");
    assert!(result["fix"].is_null());
    assert_eq!(board_files(&board), before);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_repair_that_would_break_another_door_is_not_offered() {
    let board = board_with(&[r"CALL \RUN ONE ONE", r"CALL \RUN TWOO TWO"]);
    board.write("RUN.BAT", "CD \\%1\r\n%2\r\n");
    for name in ["ONE", "TWO"] {
        board.write(&format!("{name}/{name}.COM"), super::door(&[]));
        board.write(&format!("{name}/GAME.CFG"), GOOD_CONFIG);
    }
    let result = &test(&board, &["B"])[0];
    assert!(result["cause"] == "program-missing" && result["fix"].is_null(), "{result:#}");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn neither_another_doors_program_nor_a_backups_is_borrowed() {
    for (commands, other) in [("CD \\GAMEB\nGAME", "GAMEB"), ("REM", "BACKUP/GAMEA")] {
        let board = board_with(&["CD \\GAMEA\nGAME", commands]);
        put_door(&board, other, GOOD_CONFIG);
        let result = &test(&board, &["A"])[0];
        assert!(result["cause"] == "program-missing" && result["fix"].is_null(), "{result:#}");
    }
}

/// Door A runs `first` on node 1 and `second` on node 2.
fn two_nodes(first: &str, second: &str) -> crate::scratch::Scratch {
    let (board, other) = (board_with(&[first]), board_with(&[second]));
    board.write("SF2/SF.BAT", other.text("SF/SF.BAT").replace(r"CD \SF", r"CD \SF2"));
    board.write("SF2/SFDOOR.MNU", other.read("SF/SFDOOR.MNU"));
    board
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_nodes_number_is_corrected_and_another_nodes_folder_is_never_written() {
    let board = two_nodes(r"CALL \GO 1", r"CALL \GO 1");
    board.write("GO.BAT", "CD \\GAME%1\r\nGAME\r\n");
    put_door(&board, "GAME1", GOOD_CONFIG);
    put_door(&board, "GAME2", &GOOD_CONFIG.replace(r"\SF\", r"\SF2\"));
    run(&board, "door test . --node 2").prints("Correct the node's number in SF.BAT. That mends node 2.");

    let board = two_nodes("CD \\GAME\nGAME", "CD \\GAME\nGAME");
    put_door(&board, "GAME", GOOD_CONFIG);
    let result = &test(&board, &["--node", "2"])[0];
    assert!(result["cause"] == "file-not-found" && result["fix"].is_null(), "{result:#}");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_missing_config_is_made_from_its_sample() {
    let board = board_with(&["CD \\GAME\nGAME"]);
    board.write("GAME/GAME.COM", super::door(&[]));
    board.write("GAME/GAME.SAM", "C:\\BBS\\SFDOORS.DAT\r\nCOM2\r\n");
    check(&test(&board, &["--fix"])[0], None, "shows a screen");
    assert_eq!(board.text("GAME/GAME.CFG"), GOOD_CONFIG);
}

#[test]
fn a_crashed_nodes_flag_is_cleared_only_once_its_number_is_known() {
    let batch = "@ECHO OFF\r\nIF \"%1\"==\"\" GOTO ONE\r\nSET NODE=%1\r\nGOTO START\r\n:ONE\r\nSET NODE=1\r\n:START\r\n\
                 :LOOP\r\nCD\\SF\r\nSPITFIRE\r\nIF ERRORLEVEL 40 GOTO DOOR_A\r\nGOTO END\r\n\
                 :DOOR_A\r\nCD\\GAME\r\nGAME %NODE%\r\nGOTO LOOP\r\n:END\r\n";
    let board =
        crate::scratch::Scratch::of(&[("SF/SF.BAT", batch.as_bytes()), ("SF/SFDOOR.MNU", b"Game,10\r\n")]);
    board.write("GAME/GAME.COM", [0xC3]);
    (1..=2).for_each(|node| board.write(&format!("NODE{node}.BAT"), format!("CD\\SF\r\nSF {node}\r\n")));
    run(&board, "door one-caller . A --board-stopped").ok();
    let saved = board.text("SF/SF.BAT");
    let clearing = saved.find(r"DEL C:\GAME\NODE%NODE%.USE").expect(&saved);
    assert!(saved.find(":START").unwrap() < clearing, "{saved}");
}

#[test]
fn one_caller_at_a_time_is_switched_on_every_node_and_off_again() {
    let board = two_nodes("CD \\GAME\nGAME 1", "CD \\GAME\nGAME 2");
    board.write("GAME/GAME.COM", [0xC3]);
    let before = board.text("SF2/SF.BAT");
    run(&board, "door one-caller . A --board-stopped").ok();
    let batch = board.text("SF2/SF.BAT");
    let clearing = "@ECHO OFF\r\nIF EXIST C:\\GAME\\NODE2.USE DEL C:\\GAME\\NODE2.USE\r\n";
    assert!(batch.starts_with(clearing), "{batch}");
    assert!(batch.contains("CALL C:\\GAME\\ONEUS2.BAT 2\r\n"), "{batch}");
    assert!(board.text("GAME/ONEUS2.BAT").contains("\r\nGAME 2\r\nDEL C:\\GAME\\NODE%1.USE\r\n"));
    run(&board, "door one-caller . A --off --board-stopped").ok();
    assert_eq!(board.text("SF2/SF.BAT"), before);
    run(&board, "door one-caller . A").ok();
    assert!(board.text("SF2/SF.BAT").contains(r"CALL C:\GAME\ONEUS"));
}
