//! What an install does to files: none is lost or deleted by mistake, and restoring it keeps the players' work.

use std::fs;
use std::io::{Cursor, Write};

use crate::door_install::Download;
use crate::scratch::Scratch;

const GAME: (&str, &str) = ("MOAT.EXE", "MZ a program");
const SAME_FOLDER: [&str; 2] = ["--folder", r"C:\DOORS\MOAT"];

/// The lines of GO.BAT and CLEAN.BAT that are still commands once they are installed.
fn commands_left(go: &str, clean: &str) -> String {
    let board = Scratch::sample();
    let [go, clean] = [go, clean].map(|text| text.replace("; ", "\r\n") + "\r\n");
    let files = [GAME, ("GO.BAT", &go), ("CLEAN.BAT", &clean), ("PLAYERS.DAT", "x"), ("DATA/W.DAT", "x")];
    Download::of(&files).install(&board, &["--run", "CALL GO.BAT"]).ok();
    let text = board.text("DOORS/MOAT/GO.BAT") + &board.text("DOORS/MOAT/CLEAN.BAT");
    let (remarks, commands): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("REM"));
    assert!(!remarks.concat().contains(['|', '>', '<']), "{text}");
    commands.join("; ")
}

#[test]
fn a_deletion_that_ran_outside_the_doors_folder_becomes_a_comment() {
    let cases = [
        (r"MOAT; FOR %%F IN (C:\BBS\TEMP\*.*) DO DEL %%F; ECHO Y|DEL \BBS\*.*", "REM", "MOAT"),
        (
            r"CD \BBS\MOAT; MOAT; CD \BBS; ECHO Y | DEL *.DAT; COMMAND /C DEL *.DAT",
            "REM",
            r"CD \DOORS\MOAT; MOAT",
        ),
        (r"MOAT; CALL CLEAN; DEL *.DAT", r"CD \BBS\TEMP; DEL *.DAT", "MOAT; CALL CLEAN"),
        (r"MOAT; CD \TEMP; CLEAN", "IF EXIST *.DAT ERASE *.DAT", "MOAT; CLEAN"),
        ("MOAT; CD ..; CD ..; DEL *.BAT", "REM", "MOAT"),
        ("MOAT; D:; DEL *.DAT", "REM", "MOAT"),
        (r"DEL *.DAT; CD \MOAT; MOAT", "REM", r"CD \DOORS\MOAT; MOAT"),
        (r"MOAT; DEL %1\*.*; DEL %TEMP%; DEL\*.BAT; CALL DEL ..\*.*", "REM", "MOAT"),
        (r"MOAT; ECHO. > C:\BBS\PLAYERS.DAT; CD \BBS; TYPE NUL > PLAYERS.DAT", "REM", "MOAT"),
        (
            r"CD \MOAT; MOAT; CD \TEMP; IF ERRORLEVEL 1 GOTO TIDY; CD \MOAT; :TIDY; DEL *.DAT",
            "REM",
            r"CD \DOORS\MOAT; MOAT; IF ERRORLEVEL 1 GOTO TIDY; CD \DOORS\MOAT; :TIDY",
        ),
    ];
    for (go, clean, left) in cases {
        assert_eq!(commands_left(go, clean), left, "{go}");
    }
}

#[test]
fn a_deletion_in_the_doors_own_folder_stays_aimed_there() {
    let unchanged = ":TOP; IF EXIST DO%1.BAT DEL DO%1.BAT; MOAT %1; IF ERRORLEVEL 254 GOTO TOP; CD DATA; \
                     FOR %%F IN (*.TMP) DO DEL %%F; CD ..; CALL CLEAN.BAT";
    assert_eq!(commands_left(unchanged, "ECHO Y | DEL *.LCK"), format!("{unchanged}; ECHO Y | DEL *.LCK"));
    assert_eq!(
        commands_left(r"D:; CD \X\MOAT; MOAT; CALL CLEAN", r"CD \X\MOAT\DATA; DEL *.DAT"),
        r"CD \DOORS\MOAT; MOAT; CALL CLEAN; CD \DOORS\MOAT\DATA; DEL *.DAT"
    );
}

#[test]
fn files_that_would_get_one_name_are_all_installed() {
    let inner =
        crate::door_install::zipped(&[("GAME/MOAT.EXE", GAME.1), ("GAME/READ.ME", "1"), ("READ.ME", "2")]);
    let outer = [("READ.ME", "3"), ("SF.BAT", "4"), ("SF.SAM", "5"), ("RUNDOOR.BAT", "6"), ("<*AD*>", "7")];
    let mut files: Vec<_> = outer.map(|(name, text)| (name, text.as_bytes().to_vec())).into();
    files.push(("MOAT.ZIP", inner));
    let board = Scratch::of(&[("RA/RA.EXE", b"MZ")]);
    let ran = Download::of(&files).install(&board, &["--drop-folder", r"C:\RA"]).ok();
    let installed: Vec<_> =
        board.files().into_iter().filter(|(path, _)| path.starts_with("DOORS/MOAT/")).collect();
    for text in b'1'..=b'7' {
        assert!(
            installed.iter().any(|(_, bytes)| *bytes == [text]),
            "{} is lost: {installed:?}",
            text as char
        );
    }
    assert!(ran.err.contains("SF.BAT as SF.SA1"), "{ran:?}");
}

#[test]
fn dates_and_the_read_only_mark_are_installed_and_restored() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let date = zip::DateTime::from_date_and_time(1994, 6, 1, 12, 30, 0).unwrap();
    let options = zip::write::SimpleFileOptions::default().last_modified_time(date).unix_permissions(0o444);
    zip.start_file(GAME.0, options).unwrap();
    zip.write_all(GAME.1.as_bytes()).unwrap();
    let board = Scratch::sample();
    board.write("FILES/MOAT.ZIP", zip.finish().unwrap().into_inner());
    let marks = || {
        let file = fs::metadata(board.path("DOORS/MOAT/MOAT.EXE")).unwrap();
        let time = jiff::Timestamp::try_from(file.modified().unwrap()).unwrap();
        let local = time.to_zoned_datetime(jiff::tz::TimeZone::system());
        (local.strftime("%F %R").to_string(), file.permissions().readonly())
    };
    let as_packed = ("1994-06-01 12:30".to_owned(), true);
    board.run(&["door", "install", ".", "FILES/MOAT.ZIP", "--no-test", "--access", ">=10"]).ok();
    assert_eq!(marks(), as_packed);
    Download::of(&[(GAME.0, "MZ newer")]).install(&board, &SAME_FOLDER).ok();
    assert!(marks().0 != as_packed.0 && !marks().1);
    board.run(&["restore", "."]).ok();
    assert_eq!((marks(), board.text("DOORS/MOAT/MOAT.EXE").as_str()), (as_packed, GAME.1));
    board.run(&["restore", ".", "1", "--board-stopped"]).ok();
    assert!(!board.path("DOORS/MOAT").exists());
}

#[test]
fn restoring_an_install_or_an_update_keeps_what_players_have_written() {
    let board = Scratch::sample();
    let version = |players, world| Download::of(&[GAME, ("PLAYERS.DAT", players), ("WORLD.DAT", world)]);
    version("", "first").install(&board, &[]).ok();
    version("", "second").install(&board, &SAME_FOLDER).ok();
    board.write("DOORS/MOAT/PLAYERS.DAT", "three months of play");
    board.write("DOORS/MOAT/WORLD.DAT", "conquered");
    for save in ["2", "1"] {
        let ran = board.run(&["restore", ".", save, "--board-stopped"]).ok();
        assert!(ran.err.contains("WORLD.DAT has been changed since"), "{ran:?}");
    }
    assert_eq!(
        board.text("DOORS/MOAT/PLAYERS.DAT") + &board.text("DOORS/MOAT/WORLD.DAT"),
        "three months of playconquered"
    );
    assert!(!board.path("DOORS/MOAT/MOAT.EXE").exists());
}

#[test]
fn a_doors_batch_file_is_deleted_only_on_a_stopped_board() {
    let board = Scratch::sample();
    Download::of(&[GAME, ("GO.BAT", "MOAT\r\n")]).install(&board, &["--run", "CALL GO.BAT"]).ok();
    board.run(&["restore", "."]).refused("GO.BAT cannot be saved while the board is running");
    assert!(board.path("DOORS/MOAT/MOAT.EXE").exists());
    board.run(&["restore", ".", "--board-stopped"]).ok();
    assert!(!board.path("DOORS/MOAT").exists());
}

#[test]
fn restoring_keeps_a_line_that_was_added_by_hand_since() {
    let board = Scratch::sample();
    let before = board.text("SF/SF.BAT");
    Download::of(&[GAME]).install(&board, &[]).ok();
    board.write("SF/SF.BAT", board.text("SF/SF.BAT").replacen("ECHO OFF", "ECHO off", 1));
    board.run(&["restore", ".", "--board-stopped"]).ok();
    assert_eq!(board.text("SF/SF.BAT"), before.replacen("ECHO OFF", "ECHO off", 1));
}

#[test]
fn a_newer_version_replaces_untouched_files_of_any_size() {
    let version = |number: u8| {
        let (small, large) = (vec![number, 0], [vec![number], vec![0; 9 << 20]].concat());
        let files = [
            ("MOAT.EXE", GAME.1.into()),
            ("BIG.OVR", large),
            ("GAME.DLL", small.clone()),
            ("USERS.DAT", small),
        ];
        let folder = Scratch::of(&[]);
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    };
    let board = Scratch::sample();
    let install = |folder: Scratch| {
        let call = ["door", "install", ".", folder.root().to_str().unwrap(), "--no-test", "--access", ">=10"];
        board.run(&[&call[..], &SAME_FOLDER].concat()).ok();
    };
    install(version(1));
    board.write("DOORS/MOAT/USERS.DAT", [9, 0]);
    install(version(2));
    let first_byte = |name| board.read(&format!("DOORS/MOAT/{name}"))[0];
    assert_eq!(["BIG.OVR", "GAME.DLL", "USERS.DAT"].map(first_byte), [2, 2, 9]);
}
