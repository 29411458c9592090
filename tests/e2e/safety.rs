//! What commands may never do to a board: replace its files outside a save, or lock its owner out.

#[cfg(windows)]
mod on_windows;

use crate::scratch::Scratch;

#[test]
fn an_export_replaces_only_a_file_of_its_own_type() {
    let board = Scratch::of(&[
        ("X.ANS", b"Hello"),
        ("SF.BAT", b"SPITFIRE\r\n"),
        ("UPLOAD.DAT", b""),
        ("LORD/PLAYER.DAT", b"Ten years of play"),
        (".doorwright/words.txt", b"darn\n"),
    ]);
    let before = board.files();
    let render = |png| board.run(&["render", "X.ANS", "--png", png]);
    for name in ["SF.BAT", "UPLOAD.DAT", "BSTRIV.CFG", ".doorwright/words.txt"] {
        render(name).refused("one of a board's own files");
    }
    render("LORD/PLAYER.DAT").refused("This is not a .png file");
    assert_eq!(board.files(), before);
    for name in ["x.png", "x.png", "picture", "picture"] {
        render(name).ok();
        assert!(board.read(name).starts_with(b"\x89PNG"));
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("LORD/PLAYER.DAT", board.path("link.png")).unwrap();
        render("link.png").refused("This is not a .png file");
    }
}

#[cfg(unix)]
const MENU: [(&str, &[u8]); 2] = [("SFDOOR.MNU", b"One,10\r\nTwo,10\r\n"), ("SF.BAT", b"SPITFIRE\r\n")];
#[cfg(unix)]
const CLOSE: [&str; 4] = ["menu", "close", ".", "A"];

#[test]
fn new_files_and_folders_get_names_in_capitals_even_among_small_ones() {
    use doorwright::board::{Board, BoardPath, Located};
    let board = Board::from_files(&[("trivia/bstriv1.cfg", "")]);
    let folder = BoardPath::new("trivia");
    assert_eq!(board.path_for(&folder, "BSTRIV1.CFG"), folder.join("bstriv1.cfg"));
    assert_eq!(board.path_for(&folder, "bstriv3.cfg"), folder.join("BSTRIV3.CFG"));
    let located = board.locate(&r"c:\trivia\new\a.cfg".parse().unwrap());
    assert_eq!(located, Located::Missing(folder.join("NEW/A.CFG")));
}

#[cfg(unix)]
#[test]
fn a_byte_range_lock_stops_a_save() {
    let board = Scratch::of(&MENU);
    let door = std::fs::File::open(board.path("SFDOOR.MNU")).unwrap();
    rustix::fs::fcntl_lock(&door, rustix::fs::FlockOperation::LockShared).unwrap();
    board.run(&CLOSE).refused("SFDOOR.MNU: The file is in use");
    drop(door);
    board.run(&CLOSE).ok();
}

#[cfg(unix)]
#[test]
#[ignore = "needs root"]
fn after_a_save_by_root_or_by_a_member_of_the_group_the_owner_can_still_save() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    const GROUP: u32 = 5000;
    let (owner, member, root) = (5001, 5002, 0);

    // The build folder may be closed to other users.
    let programs = Scratch::of(&[]);
    fs::set_permissions(programs.root(), Permissions::from_mode(0o755)).unwrap();
    fs::copy(env!("CARGO_BIN_EXE_doorwright"), programs.path("doorwright")).unwrap();
    for first in [root, member] {
        let board = Scratch::of(&MENU);
        for (name, mode) in [("", 0o770), ("SFDOOR.MNU", 0o660), ("SF.BAT", 0o660)] {
            chown(board.path(name), Some(owner), Some(GROUP)).unwrap();
            fs::set_permissions(board.path(name), Permissions::from_mode(mode)).unwrap();
        }
        for (user, arguments) in [(first, &CLOSE[..]), (owner, &["restore", "."])] {
            let mut command = std::process::Command::new(programs.path("doorwright"));
            let group = if user == root { root } else { GROUP };
            crate::scratch::Ran::of(command.args(arguments).current_dir(board.root()).uid(user).gid(group))
                .ok();
            let menu = fs::metadata(board.path("SFDOOR.MNU")).unwrap();
            let expected_owner = if user == root { owner } else { user };
            assert_eq!((menu.uid(), menu.gid(), menu.mode() & 0o777), (expected_owner, GROUP, 0o660));
        }
        assert_eq!(board.read("SFDOOR.MNU"), MENU[0].1);
    }
}

#[test]
fn compiling_to_the_same_bytes_ends_the_warning_by_a_save_and_leaves_the_files_date_alone() {
    use doorwright::board::{BoardPath, disk::OpenedBoard};
    use doorwright::games::hints::compile;
    let board = Scratch::of(&[("A.TXT", b"TOPIC 1 A\r\nQUESTION 1 B\r\nANSWER 1 C\r\n"), ("A.HNT", b"same")]);
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    std::fs::File::options().write(true).open(board.path("A.HNT")).unwrap().set_modified(long_ago).unwrap();
    assert!(board.run(&["check", "."]).out.contains("hint-stale"));
    let mut opened = OpenedBoard::open(board.root()).unwrap();
    let change = compile::store_compiled(&opened.board, &BoardPath::new("A.TXT"), "same".into());
    opened.apply(&change.unwrap()).unwrap();
    opened.save().unwrap();
    assert!(!board.run(&["check", "."]).out.contains("hint-stale"));
    assert_eq!(std::fs::metadata(board.path("A.HNT")).unwrap().modified().unwrap(), long_ago);
}
