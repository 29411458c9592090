//! `door test --fix`.

use super::{GOOD_CONFIG, board_files, board_with, check, put_door, test};

#[test]
#[ignore = "needs DOSBox and nasm"]
fn one_fault_after_another_is_mended_and_no_other_byte_changes() {
    let board = board_with(&["CALL \\GAME\\START"]);
    board.write("GAME/START.BAT", "CD DOORS\\GAME\r\nGAME\r\nEXIT\r\n");
    put_door(&board, "GAME", "..\\NODE1\\DOOR.SYS\r\nCOM2 ; the modem\r\nKeep \u{7f}\n");
    let batch = board.read("SF/SF.BAT");
    check(&test(&board, &["--fix"])[0], None, "shows a screen");
    assert_eq!(board.text("GAME/START.BAT"), "CD C:\\GAME\r\nGAME\r\nREM EXIT\r\n");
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
    let ran = board.run(&["door", "test", "."]);
    assert!(ran.out.contains("inside GAME.CFG, which only the door's setup program can change"), "{ran:#?}");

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
    let board = board_with(&["CD \\GAME\nGAME"]);
    put_door(&board, "GAME", "C:\\GAME\\ROOMS.DAT\r\n   2\r\n2\r\n");
    board.write("GAME/ROOMS.DAT", "2\r\n".repeat(9));
    check(&test(&board, &["--fix"])[0], None, "shows a screen");
    assert_eq!(board.text("GAME/GAME.CFG"), "C:\\GAME\\ROOMS.DAT\r\n   1\r\n2\r\n");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_repair_after_which_the_door_still_fails_is_not_made() {
    let board = board_with(&["CD \\GAME\nGAME"]);
    // The second fault is in a file that is not text.
    put_door(&board, "GAME", "DOOR.SYS\r\nCOM2\r\n\0");
    let before = board_files(&board);
    let result = &test(&board, &["--fix", "--board-stopped"])[0];
    check(result, Some("file-not-found"), r"C:\GAME\DOOR.SYS");
    assert!(result["fix"].is_null());
    assert_eq!(board_files(&board), before);
}
