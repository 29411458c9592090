//! `run`: real DOS programs under DOSBox.

mod batch_lines;
mod copy;
pub mod door_test;
mod launch;

use self::door_test::{HANG, HELLO, SPEAK_AND_HANG, printing};
use crate::scratch::Scratch;
use crate::scratch::run;

/// A board whose door A runs `commands` in C:\GAME, where GAME.COM is `program`.
fn board_with(commands: &str, program: &[u8]) -> Scratch {
    let batch = format!(
        "@ECHO OFF\nSET NODE=7\n:LOOP\nCD \\SF\nSPITFIRE\nIF ERRORLEVEL 40 GOTO DOOR_A\nGOTO END\n\
         :DOOR_A\nCD \\GAME\n{commands}\nGOTO LOOP\n:END\n"
    );
    Scratch::of(&[
        ("sf/sfdoor.mnu", b"Game,SEC>=10\r\nUnwired,SEC>=10\r\n"),
        ("sf/sf.bat", batch.replace('\n', "\r\n").as_bytes()),
        ("game/game.com", program),
    ])
}

#[test]
#[cfg(target_os = "linux")]
fn without_dosbox_run_says_how_to_get_it() {
    let board = board_with("GAME", HELLO);
    let mut command = board.command();
    crate::scratch::Ran::of(command.env("PATH", "").env_remove("DOORWRIGHT_DOSBOX").args(["run", ".", "A"]))
        .refused("apt install dosbox");
    board.run(&["run", ".", "A", "--dosbox", "no-such-dosbox"]).refused("no such program");
}

#[test]
fn a_letter_without_commands_is_refused() {
    board_with("GAME", HELLO).run(&["run", ".", "B"]).refused("no commands for door B");
}

#[test]
#[ignore = "needs DOSBox"]
fn the_sample_door_greets_the_caller_and_echoes_keys_and_the_board_stays_as_it_was() {
    let board = Scratch::two_homes();
    let before = board.files();
    for node in ["1", "2"] {
        let ran = run(&board, &format!("run . C --node {node} --name 'Renée Test' --keys a░é<Esc>")).ok();
        assert_eq!(ran.out.lines().count(), 25);
        let ran = ran.prints("Hello, RENÉE TEST!").prints("LANTERN HILL BBS").prints("a░é").prints("Goodbye");
        let ran = ran.says("returned to the board").says("Last caller: RENÉE TEST");
        ran.says(&format!("Calling Hello Door on node {node}"));
    }
    assert_eq!(board.files(), before);
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_waits_for_more_keys_is_stopped_without_complaint() {
    let ran =
        board_with(r"GAME C:\SF", HELLO).run(&["run", ".", "a", "--security", "77", "--keys", "hi"]).ok();
    assert!(ran.out.contains("Your security is 77") && ran.out.contains("  hi\n"), "{ran:#?}");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_exits_at_once_is_explained_with_its_dos_output_and_its_error_file() {
    let board =
        board_with("GAME C:\\NOWHERE\nECHO Error 53 on node %NODE%>> BSTRIVIA.ERR\nDEL GAME.COM", HELLO);
    board.write("game/bstrivia.err", "An old error\r\n");
    let before = board.files();
    let ran = board.run(&["run", ".", "A"]);
    for text in ["cannot open its drop file", "| Error 53 on node 7", r"C:\GAME\GAME.COM: deleted"] {
        assert!(ran.err.contains(text) && !ran.err.contains("An old error"), "{ran:#?}");
    }
    ran.refused("exited without sending anything");
    assert_eq!(board.files(), before);
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_never_speaks_or_hangs_is_ended_and_explained() {
    let silent = board_with("GAME", HANG).run(&["run", ".", "A", "--timeout", "6"]);
    silent.says(r"C:\GAME>GAME").refused("screen stayed blank");
    board_with("GAME", SPEAK_AND_HANG)
        .run(&["run", ".", "A", "--keys", "x"])
        .refused("answered none of the keys");
}

/// A program that sends `bytes` on COM1, a tick apart, and then ends or sleeps for good.
fn sending(bytes: &[u8], then_ends: bool) -> Vec<u8> {
    let end: &[u8] = if then_ends { b"\xC3\x90\x90" } else { b"\xF4\xEB\xFD" };
    [b"\xBE\x11\x01\xBA\xF8\x03\xB9", &[bytes.len() as u8, 0][..], b"\xAC\xEE\xF4\xE2\xFB", end, bytes]
        .concat()
}

#[test]
#[ignore = "needs DOSBox"]
fn the_caller_has_a_terminal_program_and_a_blank_screen_is_a_failure() {
    let ran = board_with("GAME", &sending(b"old\x0Cnew", true)).run(&["run", ".", "A"]).ok();
    assert_eq!(ran.out.trim(), "new");
    board_with("GAME", &sending(b"\x1B[!", false))
        .run(&["run", ".", "A", "--timeout", "2"])
        .refused("stayed blank");
}

#[test]
#[ignore = "needs DOSBox"]
fn the_report_names_the_cause_and_knows_what_the_board_loads() {
    let board = board_with("GAME", &printing("Runtime error 200 at 0123:0091."));
    board.write("autoexec.bat", "C:\\DOS\\SHARE\r\nLH C:\\UTIL\\BNU /L0=19200\r\n");
    let ran = run(&board, "run . A").says("AUTOEXEC.BAT loads a FOSSIL").says("AUTOEXEC.BAT loads SHARE");
    ran.refused("stopped with runtime error 200");
}

#[test]
#[ignore = "needs DOSBox"]
fn exit_in_a_called_batch_file_is_named_and_a_batch_file_that_never_ran_is_not() {
    let board = board_with("CALL GO", HELLO);
    board.write("game/go.bat", "GAME C:\\SF\r\nIF ERRORLEVEL 254 CALL DO1.BAT\r\nEXIT\r\n");
    let ran = board.run(&["run", ".", "A", "--keys", "<Esc>"]);
    assert!(ran.err.contains(r"| C:\GAME>GAME") && !ran.err.contains("DO1.BAT"), "{ran:#?}");
    ran.refused("GO.BAT ran EXIT");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_drop_file_that_is_asked_for_is_written_without_its_folder_being_listed() {
    let board = board_with("CALL GO", HELLO);
    board.write("game/go.bat", "SET PLACE=NODE1\r\nGAME C:\\%PLACE%\\DORINFO1.DEF\r\n");
    board
        .run(&["run", ".", "A", "--drop-file", r"C:\NODE1\DORINFO1.DEF", "--keys", "<Esc>"])
        .ok()
        .prints("Goodbye");
}

#[test]
#[ignore = "needs DOSBox"]
fn the_fossil_driver_loads_first_and_a_batch_file_that_restarts_the_board_ends_the_run() {
    let board = board_with("PLAY", HELLO);
    board.write("game/play.bat", "IF EXIST C:\\UTIL\\LOADED GAME C:\\SF\r\nCD \\SF\r\nSF\r\n");
    board.write("util/fossil.bat", "ECHO %1> C:\\UTIL\\LOADED\r\n");
    board
        .run(&["run", ".", "A", "--fossil", r"C:\UTIL\FOSSIL.BAT /P1", "--keys", "<Esc>"])
        .ok()
        .prints("Goodbye")
        .says("returned to the board");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_fossil_driver_on_this_computer_loads_whatever_its_name() {
    // Creates the file that is named after its code.
    let drivers =
        Scratch::of(&[("My driver 1.70.com", b"\xBA\x0A\x01\x31\xC9\xB4\x3C\xCD\x21\xC3C:\\LOADED\0")]);
    let command = format!("run . A --keys <Esc> --fossil '{}'", drivers.path("My driver 1.70.com").display());
    run(&board_with(r"IF EXIST C:\LOADED GAME C:\SF", HELLO), &command).ok().prints("Goodbye");
}
