//! DOS reaches nothing but the copy, or none of the board's commands run.

use super::{HELLO, board_with};
use crate::scratch::Scratch;

/// A board whose door tries to write in `outside`, both as drive E: and by mounting it.
fn intruder(outside: &Scratch) -> Scratch {
    let board = board_with(&["CALL \\GAME\\GO"]);
    let commands = format!(
        "MOUNT E \"{}\"\r\nECHO 1 > E:\\REACHED\r\n\\GAME\\HELLO C:\\SF\r\n",
        outside.root().display()
    );
    board.write("GAME/GO.BAT", commands);
    board.write("GAME/HELLO.COM", HELLO);
    board
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_cannot_mount_a_folder_of_this_computer() {
    let outside = Scratch::of(&[]);
    let board = intruder(&outside);
    // A program of the board cannot stand in for the one that turns secure mode on.
    board.write("CONFIG.COM", b"\xC3");
    board.run(&["run", ".", "A", "--copy", "C:\\", "--keys", "<Esc>"]).ok().prints("Goodbye");
    assert_eq!(outside.files(), []);
}

#[test]
#[ignore = "needs DOSBox"]
#[cfg(unix)]
fn a_dosbox_that_has_another_drive_no_secure_mode_or_no_null_modem_is_refused() {
    use std::os::unix::fs::PermissionsExt;
    let (outside, tools) = (Scratch::of(&[]), Scratch::of(&[]));
    let dosbox = std::env::var("DOORWRIGHT_DOSBOX").unwrap_or("dosbox".to_owned());
    let own_mount = format!("sed -i 's|^@ECHO OFF|MOUNT E {}|' dosbox.conf", outside.root().display());
    for (name, fault, reason) in [
        ("mounts", own_mount.as_str(), "could not be sealed"),
        ("insecure", "sed -i /securemode/d tools/START.BAT", "could not be sealed"),
        ("unconnected", "sed -i 's/=nullmodem.*/=disabled/' dosbox.conf", "did not connect"),
    ] {
        tools.write(name, format!("#!/bin/sh\n{fault}\nexec '{dosbox}' \"$@\"\n"));
        std::fs::set_permissions(tools.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
        let arguments = ["door", "test", ".", "--dosbox", &tools.path(name).display().to_string()];
        intruder(&outside).run(&arguments).refused(reason);
    }
    assert_eq!(outside.files(), []);
}
