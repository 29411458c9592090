//! The scratch copy: who can read it, what it holds, and that nothing of it stays.

use super::board_with;
use super::door_test::HELLO;

/// Ends with errorlevel 1 unless it can open `path` in DOS's `mode`.
pub fn opening(path: &str, mode: u8) -> Vec<u8> {
    // MOV DX,name / MOV AX,3Dxxh / INT 21h / MOV AX,4C00h / ADC AL,0 / INT 21h
    [b"\xBA\x0F\x01\xB8", &[mode][..], b"\x3D\xCD\x21\xB8\x00\x4C\x14\x00\xCD\x21", path.as_bytes(), b"\0"]
        .concat()
}

#[test]
#[ignore = "needs DOSBox"]
fn a_user_file_is_on_the_copy_only_for_a_door_that_asks_for_it() {
    let look = "CD \\SF\nDIR /B *.DAT > \\GAME\\SEEN.LOG";
    for (commands, is_there) in [("", false), ("GAME", true), ("COPY \\SF\\SFUSERS.DAT X", true)] {
        let board = board_with(&format!("{commands}\n{look}"), &opening(r"C:\SF\SFUSERS.DAT", 0));
        board.write("sf/sfusers.dat", "passwords");
        let ran = board.run(&["run", ".", "A"]);
        assert!(ran.err.contains("SEEN.LOG: created"), "{ran:#?}");
        assert_eq!(ran.err.contains("| SFUSERS.DAT"), is_there, "{ran:#?}");
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn the_copy_keeps_dates_and_read_only_marks_even_for_root() {
    let commands = "DIR SCORES.DAT > SEEN.LOG\nGAME\nIF ERRORLEVEL 1 ECHO Refused>> SEEN.LOG";
    let board = board_with(commands, &opening("SCORES.DAT", 1));
    board.write("game/scores.dat", "1");
    let file = std::fs::File::options().write(true).open(board.path("game/scores.dat")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(771_681_600)).unwrap();
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    file.set_permissions(permissions).unwrap();
    let ran = board.run(&["run", ".", "A"]);
    assert!(ran.err.contains("1994") && ran.err.contains("| Refused"), "{ran:#?}");
}

#[test]
#[ignore = "needs DOSBox"]
fn on_a_board_of_unknown_software_an_old_drop_file_gives_way_to_the_callers() {
    let board = crate::scratch::Scratch::of(&[
        ("game/hello.com", HELLO),
        ("game/rundoor.bat", b"HELLO C:\\NODE1\r\n"),
        (
            "node1/dorinfo1.def",
            b"BBS\r\nA\r\nB\r\nCOM0\r\n0\r\n0\r\nLAST\r\nCALLER\r\nX\r\n1\r\n10\r\n60\r\n",
        ),
    ]);
    let ran = board.run(&["run", ".", "game", "--name", "New Caller", "--keys", "<Esc>"]).ok();
    assert!(ran.out.contains("NEW CALLER"), "{ran:#?}");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_writes_without_end_is_stopped() {
    // Creates BIG, and then for ever seeks 16 MB on and writes a byte.
    let door = b"\xB4\x3C\x31\xC9\xBA\x1D\x01\xCD\x21\x93\xB8\x01\x42\xB9\x00\x01\xCD\x21\
                 \xB4\x40\xB9\x01\x00\xCD\x21\xF4\x90\xEB\xEDBIG\0";
    board_with("GAME", door).run(&["run", ".", "A"]).refused(r"500 MB. The largest file was C:\GAME\BIG");
}

#[test]
#[cfg(unix)]
fn what_dosbox_said_is_shown_wherever_it_wrote_it_and_a_flatpak_is_found_and_given_the_copy() {
    use std::os::unix::fs::PermissionsExt;
    let board = board_with("GAME", HELLO);
    board.write(".data/flatpak/exports/bin/io.github.dosbox-staging", "");
    board.write(".bin/flatpak", "#!/bin/sh\necho \"$*\" > stderr.txt\n");
    std::fs::set_permissions(board.path(".bin/flatpak"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = board.command();
    command.env("PATH", board.path(".bin")).env("XDG_DATA_HOME", board.path(".data"));
    let output = command.env_remove("DOORWRIGHT_DOSBOX").args(["run", ".", "A"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    for part in ["DOSBox did not start", " --filesystem=/", " io.github.dosbox-staging -conf ", " -exit"] {
        assert!(said.contains(part), "{said}");
    }
}

#[cfg(target_os = "linux")]
pub mod ending {
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::process::Child;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::scratch::Scratch;

    /// `CLI / JMP $`, which stops DOS's clock, so that DOSBox cannot end by itself.
    const FREEZE: &[u8] = b"\xFA\xEB\xFE";

    #[track_caller]
    pub fn until(is_done: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_done() {
            assert!(start.elapsed() < Duration::from_secs(120));
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn processes_in(folder: &Path) -> usize {
        let folders = std::fs::read_dir("/proc").unwrap().flatten().map(|process| process.path().join("cwd"));
        folders.filter_map(|link| link.read_link().ok()).filter(|current| current.starts_with(folder)).count()
    }

    pub fn signal(process: &Child, name: &str) {
        let command = format!("kill -{name} {}", process.id());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    #[test]
    #[ignore = "needs DOSBox"]
    fn the_copy_is_private_and_neither_it_nor_dosbox_outlives_a_signal_or_a_kill() {
        let (board, temporary) = (board_with("ECHO 1 > UP\nGAME", FREEZE), Scratch::of(&[]));
        let copies = || std::fs::read_dir(temporary.root()).unwrap().flatten().collect::<Vec<_>>();
        for name in ["TERM", "KILL"] {
            let mut command = board.command();
            let mut run = command.env("TMPDIR", temporary.root()).args(["run", ".", "A"]).spawn().unwrap();
            until(|| copies().iter().any(|copy| copy.path().join("C/GAME/UP").exists()));
            assert_eq!(copies()[0].metadata().unwrap().permissions().mode() & 0o777, 0o700);
            assert_ne!(processes_in(temporary.root()), 0);
            signal(&run, name);
            assert_eq!(run.wait().unwrap().code(), None);
            until(|| processes_in(temporary.root()) == 0);
            assert_eq!(copies().len(), usize::from(name == "KILL"));
        }
        board_with("", HELLO)
            .command()
            .env("TMPDIR", temporary.root())
            .args(["run", ".", "A"])
            .output()
            .unwrap();
        assert_eq!(copies().len(), 0);
    }
}
