//! What only Windows has: a board on the real drive, short names, and folders that a watcher could lock.

use std::fs;
use std::path::Path;

use doorwright::board::disk::OpenedBoard;
use doorwright::board::{BoardPath, Located};
use doorwright::dosbox;
use tempfile::TempDir;
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

/// A folder at the top of drive C:, whose name DOS can open.
fn top_folder() -> TempDir {
    tempfile::Builder::new().prefix("DW").rand_bytes(6).tempdir_in(r"C:\").unwrap()
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A board in `home` whose one door runs in `door`. Both are DOS paths.
fn write_board(home: &str, door: &str) {
    let batch = format!(
        ":LOOP\r\nCD {home}\r\nSPITFIRE\r\nIF ERRORLEVEL 22 GOTO DOOR_A\r\nGOTO END\r\n\
         :DOOR_A\r\nCD {door}\r\nCALL PLAY.BAT\r\nGOTO LOOP\r\n:END\r\n"
    );
    write(&Path::new(home).join("SF.BAT"), &batch);
    write(&Path::new(home).join("SFDOOR.MNU"), "Game,10\r\n");
    write(&Path::new(door).join("PLAY.BAT"), "GAME\r\n");
}

#[allow(unsafe_code)]
fn short_path(folder: &Path) -> String {
    let long: Vec<_> = folder.to_str().unwrap().encode_utf16().chain([0]).collect();
    let mut short = [0; 260];
    // SAFETY: `long` ends in a NUL, and `short` is as long as the call is told.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), 260) };
    String::from_utf16(&short[..length as usize]).unwrap()
}

#[test]
#[ignore = "needs to write at the top of C:, as under Wine"]
fn a_board_on_the_real_drive_finds_and_saves_its_doors_and_reads_nothing_else() {
    let (home, doors, other) = (top_folder(), top_folder(), top_folder());
    let door = doors.path().join("GAME");
    write_board(home.path().to_str().unwrap(), door.to_str().unwrap());
    write(&other.path().join("PRIVATE.BAT"), "");
    write(&doors.path().join(r"UNUSED\OLD.BAT"), "");

    let mut opened = OpenedBoard::open(home.path()).unwrap();
    let play = BoardPath::new(door.join("PLAY.BAT"));
    assert_eq!(
        opened.board.locate(&play.as_path().to_str().unwrap().parse().unwrap()),
        Located::Found(play.clone())
    );
    let scanned: Vec<_> = opened.board.folders().map(BoardPath::as_path).collect();
    assert_eq!(scanned.len(), 4, "{scanned:?}");

    opened.state = doorwright::board::BoardState::Stopped;
    opened.apply(&doorwright::board::Change::new("Edited").write(&play, "GAME /N\r\n".into())).unwrap();
    opened.save().unwrap();
    assert_eq!(fs::read(play.as_path()).unwrap(), b"GAME /N\r\n");

    let whole_drive = OpenedBoard::open(Path::new(r"C:\")).unwrap().board;
    let has_read = |file: &Path| whole_drive.bytes(&BoardPath::from_host(whole_drive.root(), file)).is_some();
    assert!(has_read(play.as_path()) && !has_read(&other.path().join("PRIVATE.BAT")));
}

#[test]
#[ignore = "needs to write at the top of C:, as under Wine"]
fn other_nodes_folders_are_found_beside_the_board_and_through_variables() {
    let top = top_folder();
    let at = |name: &str| top.path().join(name).to_str().unwrap().to_owned();
    write_board(&at("SF"), &at("GAME%NODE%"));
    write_board(&at("SF2"), &at("OTHER"));
    for folder in ["GAME1", "GAME2", "GAMEOLD", "SFOLD"] {
        write(&top.path().join(folder).join("PLAY.BAT"), "GAME\r\n");
    }
    let board = OpenedBoard::open(&top.path().join("SF")).unwrap().board;
    let has_read =
        |folder: &&str| board.bytes(&BoardPath::new(top.path().join(folder).join("PLAY.BAT"))).is_some();
    let read: Vec<_> = ["GAME1", "GAME2", "OTHER", "GAMEOLD", "SFOLD"].into_iter().filter(has_read).collect();
    assert_eq!(read, ["GAME1", "GAME2", "OTHER"]);
    assert_eq!(board.installs(doorwright::board::Program::Spitfire).len(), 2);
}

#[test]
#[ignore = "needs to write at the top of C:, as under Wine"]
fn a_copy_of_a_board_never_reaches_the_real_one() {
    let (home, doors) = (top_folder(), top_folder());
    write_board(home.path().to_str().unwrap(), doors.path().to_str().unwrap());
    let copy = Scratch::copy_of(home.path());
    assert_eq!(OpenedBoard::open(copy.root()).unwrap().board.folders().count(), 1);
}

#[test]
#[ignore = "needs to write at the top of C:, as under Wine"]
fn short_names_lead_to_folders_with_spaces_and_accents() {
    let top = top_folder();
    let (home, door) = (top.path().join(r"Café board\SF"), top.path().join("Door games"));
    [&home, &door].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    let (short_home, short_door) = (short_path(&home), short_path(&door));
    assert!(short_home.contains('~') && short_door.contains('~'), "{short_home} {short_door}");
    write_board(&short_home, &short_door);
    for opened_as in [home.as_path(), Path::new(&short_home)] {
        let board = OpenedBoard::open(opened_as).unwrap().board;
        assert_eq!(board.locate(&short_door.parse().unwrap()), Located::Found(BoardPath::new(&door)));
        assert!(board.bytes(&BoardPath::new(door.join("PLAY.BAT"))).is_some());
        let unlisted = format!(r"{short_door}\GAME.EXE");
        write(Path::new(&unlisted), "");
        assert!(dosbox::read_file(&board, &unlisted.parse().unwrap()).is_some(), "a test could not copy it");
        let checked = Scratch::of(&[]).run(&["check", opened_as.to_str().unwrap()]);
        assert!(!checked.out.contains("[dos-name]"), "{checked:?}");
        assert_eq!(board.dos_path(&BoardPath::root()).unwrap().to_string(), short_home.to_uppercase());
    }
}

#[test]
#[ignore = "needs to write at the top of C:, as under Wine"]
fn a_door_is_never_installed_among_files_that_were_not_read() {
    let top = top_folder();
    let at = |name: &str| top.path().join(name).to_str().unwrap().to_owned();
    write_board(&at("SF"), &at(r"DOORS\GAME"));
    let sample = Scratch::sample();
    let install = |folder: &str| {
        write(&top.path().join(folder).join("OTHER.EXE"), "");
        let (board, folder) = (at("SF"), at(folder));
        sample.run(&["door", "install", &board, r"FILES\DICE10.ZIP", "--access", "10", "--folder", &folder])
    };
    install("OLD").refused("has not read this folder");
    install(r"OLD\BELOW").refused("has not read this folder");
    install(r"DOORS\OLD").refused("belongs to another program, OTHER.EXE");
}

#[test]
fn paths_are_printed_as_windows_writes_them_and_a_swallowed_quote_is_explained() {
    let folder = BoardPath::new(r"C:\DOORS\GAME");
    assert_eq!(folder.to_string(), r"C:\DOORS\GAME");
    assert_eq!(doorwright::board::settings::folder_key(&folder), "C:/DOORS/GAME");
    Scratch::of(&[]).run(&["check", r#"C:\My Board""#]).refused("Leave out the backslash");
}

#[test]
fn watching_follows_a_storm_of_writes_and_locks_no_folder() {
    let mut window = WindowHarness::open(Scratch::of(&[("DOORS/GAME/PLAY.BAT", b"GAME\r\n")]));
    let holds = |path: &'static str| {
        move |window: &WindowHarness| {
            window.board().bytes(&BoardPath::new(path)).is_some_and(|bytes| **bytes == b"REM 200\r\n")
        }
    };
    (0..=200)
        .for_each(|number| write(&window.disk.path("DOORS/GAME/PLAY.BAT"), &format!("REM {number}\r\n")));
    window.wait_until(holds("DOORS/GAME/PLAY.BAT"));
    // Each poll has a file open for an instant, so this may take a second try.
    window.wait_until(|window| fs::rename(window.disk.path("DOORS"), window.disk.path("GAMES")).is_ok());
    window.wait_until(holds("GAMES/GAME/PLAY.BAT"));
}
