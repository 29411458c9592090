//! A launched door's test and its live calls have the same DOS.

use crate::scratch::{Scratch, run};

/// The sample Synchronet, with `command` before the one that starts its door HELLO.
fn board_with(command: &str) -> Scratch {
    let board = crate::board_packages::sample("synchronet");
    board.run(&["menu", "set", ".", "HELLO", "--run", command, "--run", r"HELLO D:\DORINFO1.DEF"]).ok();
    board
}

#[test]
#[ignore = "needs DOSBox"]
fn the_test_reaches_no_more_of_the_board_than_a_caller_does() {
    let board = board_with(r"IF NOT EXIST E:\TRIVIA\BSDATA.DAT DEL HELLO.COM");
    let results = run(&board, "door test . HELLO --node 1 --json").json();
    assert_eq!(results[0]["verdict"], "fails", "{results:#}");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_needs_the_stricter_processor_is_mended_and_then_launched_on_it() {
    let board = board_with("UNPACK");
    // Turns the next instruction into `JMP $`, which a real 386 has read already.
    board.write("xtrn/hello/UNPACK.COM", b"\xC6\x06\x06\x01\xFE\xEB\x00\xC3");
    let ran = run(&board, "door test . HELLO --node 1 --fix").ok();
    assert!(board.text(".doorwright/board.toml").contains(r#"processor = "strict""#), "{ran:#?}");
    super::on_samples::assert_greets(&board, "HELLO");
}
