//! `door launch`: a live caller, with doors of our own.

mod as_tested;
mod on_samples;

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use crate::scratch::Scratch;

const SETTINGS: &str = r#"version = 1
[launch.ECHO]
folder = "xtrn/echo"
dos_folder = 'C:\XTRN\ECHO'
commands = ["CALL GO %1"]
drop_folder = 'D:\'
"#;
const SORRY: &str = "\r\nSorry, this door could not be started. Please tell the sysop.\r\n";

fn door(switches: &[&str]) -> Vec<u8> {
    super::door_test::assembled("../launch/echo.asm", switches)
}

/// A board whose door ECHO runs a batch file of `commands`, and has a caller with `seconds` left.
fn board_with(commands: &str, seconds: u32) -> Scratch {
    let board = Scratch::of(&[
        (".doorwright/board.toml", SETTINGS.as_bytes()),
        (".tmp/keep", b""),
        ("data/secret", b"1"),
    ]);
    board.write("xtrn/echo/go.bat", commands.replace('\n', "\r\n"));
    let mut lines = vec!["0".to_owned(); 52];
    let (seconds, minutes) = (seconds.to_string(), (seconds / 60).to_string());
    let known = [
        (2, "115200"),
        (10, "Jane & Roe"),
        (14, "hunter2"),
        (15, "50"),
        (18, &seconds),
        (19, &minutes),
        (36, "Owl"),
    ];
    known.iter().for_each(|(line, text)| lines[line - 1] = (*text).to_owned());
    board.write("node3/door.sys", lines.join("\n"));
    board
}

fn echo_board(commands: &str, seconds: u32) -> Scratch {
    let board = board_with(commands, seconds);
    board.write("xtrn/echo/play.com", door(&[]));
    board
}

fn command(board: &Scratch, door: &str) -> Command {
    let mut command = board.command();
    command.args(["door", "launch", ".", door, "--node", "3", "--drop-file", "node3/DOOR.SYS"]);
    command.env("TMPDIR", board.path(".tmp")).env_remove("DISPLAY");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

fn read_up_to(from: &mut impl Read, end: &[u8]) -> Vec<u8> {
    let mut read = Vec::new();
    while !read.ends_with(end) {
        let mut byte = [0];
        from.read_exact(&mut byte)
            .unwrap_or_else(|_| panic!("It ended after {:?}", String::from_utf8_lossy(&read)));
        read.extend(byte);
    }
    read
}

/// A caller at the door's prompt, and what came before it.
fn call(board: &Scratch, door: &str) -> (Child, String) {
    let mut caller = command(board, door).spawn().unwrap();
    let first = read_up_to(caller.stdout.as_mut().unwrap(), b">");
    (caller, String::from_utf8_lossy(&first).into_owned())
}

fn leave(mut caller: Child) {
    let mut keys = caller.stdin.take().unwrap();
    keys.write_all(b"QQ").unwrap();
    let output = caller.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(0), b"QQ".as_slice()));
}

/// What a caller who stays on the line sees of a door that does not let them in, with standard error on the same line.
fn turned_away(board: &Scratch, door: &str) -> String {
    let (mut line, to_caller) = std::io::pipe().unwrap();
    let mut caller =
        command(board, door).stdout(to_caller.try_clone().unwrap()).stderr(to_caller).spawn().unwrap();
    let mut seen = String::new();
    line.read_to_string(&mut seen).unwrap();
    assert_eq!(caller.wait().unwrap().code(), Some(1));
    seen
}

fn log(board: &Scratch) -> String {
    board.text(".doorwright/launched/XTRN+ECHO.log")
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn scores_are_copied_after_the_call_though_the_door_cannot_reach_the_bulletin() {
    let board = echo_board("PLAY\nECHO Owl>TOP.ASC", 600);
    let copy =
        "[[folders.\"XTRN/ECHO\".bulletins]]\nfile = \"xtrn/echo/top.asc\"\nbulletin = \"data/top.asc\"\n";
    board.write(".doorwright/board.toml", format!("{SETTINGS}{copy}"));
    leave(call(&board, "ECHO").0);
    assert_eq!(board.text("data/top.asc"), "Owl\r\n");
}

#[test]
fn a_door_that_cannot_start_tells_the_caller_little_and_the_log_why() {
    let board = board_with("PLAY", 600);
    assert_eq!(turned_away(&board, "GONE"), SORRY);
    assert!(board.text(".home/doorwright.log").contains("GONE"));
    board.write("node3/door.sys", "COM1:\n");
    assert_eq!(turned_away(&board, "echo"), SORRY);
    assert!(log(&board).contains("door.sys: DOOR.SYS has at least 20 lines"), "{}", log(&board));
}

#[test]
fn the_doors_page_shows_its_log() {
    let board = Scratch::sample();
    board.run(&["door", "launch", ".", "C", "--node", "1", "--drop-file", "GONE.SYS"]).refused("GONE.SYS");
    let mut window = crate::window_harness::WindowHarness::open(board).on("Doors");
    window.click("Door C: Hello Door");
    window.click("Test");
    window.wait_until(|window| window.shows("Recent calls"));
    window.assert_shows("GONE.SYS");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_ends_without_a_word_is_logged_with_what_dos_showed() {
    let board = board_with("ECHO The data are missing", 600);
    assert_eq!(turned_away(&board, "ECHO"), SORRY);
    let log = log(&board);
    assert!(log.contains("Node 3, Owl") && log.contains("    The data are missing"), "{log}");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_door_gets_a_drop_file_fit_for_dos_and_every_byte_passes_unchanged() {
    let board = echo_board(r"PLAY D:\DOOR.SYS", 100_000);
    let (mut caller, drop_file) = call(&board, "ECHO");
    let lines: Vec<_> = drop_file.split("\r\n").collect();
    let picked = [1, 2, 4, 10, 15, 18, 19, 36].map(|line| lines[line - 1]);
    assert_eq!(picked, ["COM1:", "19200", "3", "Jane & Roe", "50", "32760", "546", "Owl"]);
    assert!(!drop_file.contains("hunter2"));
    let all: Vec<u8> = (0..=255).collect();
    caller.stdin.as_mut().unwrap().write_all(&all).unwrap();
    assert_eq!(read_up_to(caller.stdout.as_mut().unwrap(), b"\xFF"), all);
    leave(caller);
    assert!(log(&board).contains("The door ended after"));
    assert_eq!(std::fs::read_dir(board.path(".tmp")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_hang_up_or_the_end_of_the_time_lets_the_door_save_and_then_ends_it() {
    for (switches, seconds, story) in [
        (&[][..], 600, "hung up, and the door ended"),
        (&[], 2, "time ran out, and the door ended"),
        (&["-DSTUBBORN"], 600, "did not end by itself"),
    ] {
        let board = board_with("PLAY", seconds);
        board.write("xtrn/echo/play.com", door(switches));
        let mut caller = command(&board, "ECHO").spawn().unwrap();
        let _keys = caller
            .stdin
            .take()
            .filter(|_| seconds == 2 || read_up_to(caller.stdout.as_mut().unwrap(), b">").is_empty());
        assert!(caller.wait().unwrap().success());
        assert_eq!(board.text("xtrn/echo/SAVED"), "SAVED");
        assert!(log(&board).contains(story), "{}", log(&board));
    }
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_second_caller_and_a_save_wait_until_the_first_has_left() {
    use doorwright::board::{BoardPath, Change, disk::OpenedBoard};
    let board = echo_board("PLAY", 600);
    let save = |path: &str| {
        let mut opened = OpenedBoard::open(board.root()).unwrap();
        opened.apply(&Change::new("Edited").write(&BoardPath::new(path), b"new".to_vec())).unwrap();
        opened.save().map(drop).map_err(|refusal| refusal.to_string())
    };
    let (first, _) = call(&board, "ECHO");
    assert!(turned_away(&board, "ECHO").contains("Somebody else is in this door"));
    assert!(save("xtrn/echo/data/NEW.CFG").unwrap_err().contains("A caller is in this door"));
    assert_eq!(save("xtrn/OTHER.CFG"), Ok(()));
    leave(first);
    assert_eq!(save("xtrn/echo/data/NEW.CFG"), Ok(()));
    leave(call(&board, "ECHO").0);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_door_reaches_its_own_folder_and_nothing_else() {
    let commands = "MOUNT E \"BOARD\"\nIF EXIST E:\\DATA\\SECRET ECHO mounted>>SEEN\n\
                    IF EXIST ..\\..\\DATA\\SECRET ECHO climbed>>SEEN\nIF EXIST C:\\NODE3\\DOOR.SYS ECHO board>>SEEN\n\
                    ECHO 1 > ..\\BESIDE\nFOR %%F IN (D:\\DORINFO?.DEF) DO ECHO %%F>>SEEN\nPLAY SEEN";
    let board = echo_board("", 600);
    let commands = commands.replace("BOARD", &board.root().display().to_string()).replace('\n', "\r\n");
    board.write("xtrn/echo/go.bat", &commands);
    let (caller, seen) = call(&board, "ECHO");
    leave(caller);
    assert_eq!(seen, "D:\\DORINFO1.DEF\r\nD:\\DORINFO3.DEF\r\n>");
    assert_eq!(std::fs::read_dir(board.path("xtrn")).unwrap().count(), 1);
    assert_eq!(board.text("xtrn/echo/go.bat"), commands);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../../data", board.path("xtrn/echo/out")).unwrap();
        assert_eq!(turned_away(&board, "ECHO"), SORRY);
        assert!(log(&board).contains("leads out of the door's folder"));
    }
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_deletion_that_is_meant_for_another_folder_never_strikes_the_doors_own() {
    let tidying = ["CD \\BBS\\TEMP%1", "E:", "CD ..\\OTHER", "SET TO=\\A\\B\nCD %TO%", "CD /D F:\\WORK"];
    let tidying = tidying.map(|go| format!("{go}\nDEL *.DAT\nC:\nCD \\XTRN\\ECHO\n")).concat();
    let board = echo_board(&format!("{tidying}PLAY PLAYERS.DAT"), 600);
    board.write("xtrn/echo/players.dat", "Owl");
    let (caller, players) = call(&board, "ECHO");
    leave(caller);
    assert_eq!(players, "Owl>");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_of_any_board_is_launched_by_its_folder_or_its_letter() {
    let board = board_with("", 600);
    board.write("doors/game/play.com", door(&[]));
    board.write("doors/game/rundoor.bat", "CD \\DOORS\\GAME\r\nPLAY C:\\DROP\\NODE%1\\CHAIN.TXT\r\n");
    board.write("doors/game/door.sys", "For playing locally");
    let (caller, drop_file) = call(&board, "doors/game");
    leave(caller);
    assert!(drop_file.contains("\r\nOWL\r\nJane & Roe\r\n"), "{drop_file}");
    assert_eq!(std::fs::read_dir(board.path("doors/game")).unwrap().count(), 3);
    assert_eq!(board.text("doors/game/door.sys"), "For playing locally");

    on_samples::assert_greets(&Scratch::sample(), "C");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
#[cfg(unix)]
fn a_telnet_socket_carries_the_same_bytes_and_stays_open_for_the_board() {
    use std::os::fd::OwnedFd;
    let board = echo_board("PLAY", 600);
    let (mut line, mut boards_end) = std::os::unix::net::UnixStream::pair().unwrap();
    boards_end.set_nonblocking(true).unwrap();
    let handed_down = OwnedFd::from(boards_end.try_clone().unwrap());
    let caller = command(&board, "ECHO").args(["--socket", "0"]).stdin(handed_down).spawn().unwrap();
    read_up_to(&mut line, b">");
    line.write_all(b"a\xFF\xFD\x03\xFF\xFF\r\0QQ").unwrap();
    assert_eq!(read_up_to(&mut line, b"QQ"), b"a\xFF\xFF\rQQ");
    assert_eq!(caller.wait_with_output().unwrap().stdout, b"");
    boards_end.write_all(b"menu").unwrap();
    assert_eq!(read_up_to(&mut line, b"menu"), b"menu");

    let handed_down = OwnedFd::from(boards_end);
    let mut raw =
        command(&board, "ECHO").args(["--socket", "0", "--raw"]).stdin(handed_down).spawn().unwrap();
    read_up_to(&mut line, b">");
    line.write_all(b"\xFF\xFD\r\0QQ").unwrap();
    assert_eq!(read_up_to(&mut line, b"QQ"), b"\xFF\xFD\r\0QQ");
    assert!(raw.wait().unwrap().success());
}

#[test]
#[ignore = "needs DOSBox and nasm"]
#[cfg(target_os = "linux")]
fn a_signal_is_a_hang_up_and_a_kill_leaves_no_process_and_no_lock() {
    use super::copy::ending::{processes_in, signal, until};
    let board = echo_board("PLAY", 600);
    for name in ["KILL", "TERM"] {
        let (mut caller, _) = call(&board, "ECHO");
        let _keys = caller.stdin.take();
        signal(&caller, name);
        assert_eq!(caller.wait().unwrap().success(), name == "TERM");
        until(|| processes_in(&board.path(".tmp")) == 0);
    }
    assert_eq!(board.text("xtrn/echo/SAVED"), "SAVED");
    assert_eq!(std::fs::read_dir(board.path(".tmp")).unwrap().count(), 1);
}
