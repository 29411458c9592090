//! Launching the samples' own door. These need no assembler, so they also run under Wine.

use std::io::Write;
use std::process::{Command, Stdio};

use super::read_up_to;
use crate::board_packages::sample;
use crate::scratch::{Ran, Scratch};

fn launch(board: &Scratch, door: &str) -> Command {
    board.write("DOOR32.SYS", "2\n0\n57600\nBoard\n7\nJane Roe\nOwl\n50\n30\n1\n1\n");
    let mut launch = board.command();
    launch.args(["door", "launch", ".", door, "--node", "1", "--drop-file", "DOOR32.SYS"]);
    launch.stdin(Stdio::piped()).stdout(Stdio::piped());
    launch
}

pub(super) fn assert_greets(board: &Scratch, door: &str) {
    let mut caller = launch(board, door).spawn().unwrap();
    read_up_to(caller.stdout.as_mut().unwrap(), b"JANE ROE");
    assert!(caller.wait().unwrap().success());
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_is_played_by_its_key_or_folder_and_keeps_what_it_wrote() {
    let board = sample("mystic");
    for (door, hangs_up) in [("2", false), ("doors/hello", true)] {
        let mut caller = launch(&board, door).spawn().unwrap();
        let (mut keys, mut screen) = (caller.stdin.take().unwrap(), caller.stdout.take().unwrap());
        read_up_to(&mut screen, b"JANE ROE");
        Ran::of(&mut launch(&board, "HELLO")).prints("Somebody else is in this door");
        keys.write_all(b"zq").unwrap();
        read_up_to(&mut screen, b"zq");
        match hangs_up {
            true => drop(keys),
            false => keys.write_all(b"\x1B").unwrap(),
        }
        assert!(caller.wait().unwrap().success());
        assert!(board.text("doors/hello/HELLO.LOG").contains("JANE ROE"));
        std::fs::remove_file(board.path("doors/hello/HELLO.LOG")).unwrap();
    }
}

#[test]
#[ignore = "needs DOSBox"]
#[cfg(windows)]
#[allow(unsafe_code)]
fn a_socket_that_a_board_on_windows_hands_down_carries_the_call_and_stays_open() {
    use std::net::{TcpListener, TcpStream};
    use std::os::windows::io::AsRawSocket;
    unsafe extern "system" {
        safe fn SetHandleInformation(handle: usize, mask: u32, flags: u32) -> i32;
    }
    const INHERIT: u32 = 1;
    let (board, listener) = (sample("synchronet"), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut line = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    line.set_read_timeout(Some(std::time::Duration::from_secs(600))).unwrap();
    let (mut boards_end, _) = listener.accept().unwrap();
    let socket = boards_end.as_raw_socket();
    assert_ne!(SetHandleInformation(socket as usize, INHERIT, INHERIT), 0);
    let wrong = launch(&board, "HELLO").args(["--socket", "99996"]).output().unwrap();
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("has not handed down"), "{wrong:?}");
    let caller = launch(&board, "HELLO").args(["--socket", &socket.to_string()]).spawn().unwrap();
    read_up_to(&mut line, b"JANE ROE");
    line.write_all(b"z\xFF\xFD\x03q\x1B").unwrap();
    read_up_to(&mut line, b"zq");
    let output = caller.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(0), Vec::new()));
    boards_end.write_all(b"the menu").unwrap();
    read_up_to(&mut line, b"the menu");
}
