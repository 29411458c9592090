//! Installing by trying.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use doorwright::board::disk::OpenedBoard;
use doorwright::doors::install::{self, Choices, Package};
use doorwright::doors::test::Tester;
use doorwright::dosbox::DosboxSettings;
use serde_json::Value;

use super::whole_call::quirky;
use super::{GOOD_CONFIG, HELLO, door, printing};
use crate::door_install::Download;
use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

fn install(board: &Scratch, download: &Download) -> Value {
    download.install_tested(board, &[]).ok().json()
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_config_of_bare_lines_is_filled_in_from_the_manuals_sample() {
    let manual =
        "DOOR.SYS   the caller's file\r\n   9       comm port\r\n10         line number of the name\r\n";
    let files = [
        ("GAME.COM", door(&[])),
        ("GAME.CFG", "CALLER\r\n   2\r\n1\r\n".into()),
        ("SYSOP.DOC", manual.into()),
    ];
    let board = Scratch::sample();
    let result = install(&board, &Download::of(&files));
    assert_eq!(result["verdict"], "works", "{result:#}");
    let config =
        format!("DOORS/{}/GAME.CFG", result["folder"].as_str().unwrap().rsplit('\\').next().unwrap());
    assert_eq!(board.text(&config), "DOOR.SYS\r\n   1\r\n10\r\n");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn of_two_programs_the_one_that_plays_is_the_game() {
    let files =
        [("ALPHA.COM", printing("Call us!")), ("BETA.COM", door(&[])), ("GAME.CFG", GOOD_CONFIG.into())];
    let result = install(&Scratch::sample(), &Download::of(&files));
    assert_eq!([&result["program"], &result["verdict"]], ["BETA.COM", "works"], "{result:#}");
}

#[test]
#[ignore = "needs DOSBox"]
fn the_dialog_adds_a_door_closed_unless_it_has_played() {
    let mut window = WindowHarness::sample();
    window.drop_on_window(&Download::of(&[("GREET.COM", HELLO)]).path());
    window.assert_shows("It played on a copy of the board");
    window.click("Cancel");
    let files = [("MOAT.COM", printing("Please run SETUP first")), ("SETUP.COM", vec![0xC3])];
    let download = Download::of(&files);
    window.drop_on_window(&download.path());
    window.assert_shows(r"Node 1 has its drop file in C:\SF");
    window.control("Run SETUP.COM");
    window.click("Add it closed");
    assert!(!window.text("SF/SFDOOR.MNU").contains("MOAT,SEC>=10\r"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_files_of_a_first_run_are_kept_without_the_tests_player() {
    let batch = "IF EXIST MAP.DAT GOTO PLAY\r\nMAKE\r\nGOTO END\r\n:PLAY\r\nGAME\r\n:END\r\n";
    // Creates the file named at 0x110, and then fails.
    let make =
        [b"\xBA\x10\x01\x31\xC9\xB4\x3C\xCD\x21\xB8\x01\x4C\xCD\x21\x90\x90", &b"MAP.DAT\0"[..]].concat();
    let board = super::board_with(&["CD \\GAME\nCALL GO"]);
    super::put_door(&board, "GAME", GOOD_CONFIG);
    board.write("GAME/MAKE.COM", make);
    board.write("GAME/GO.BAT", format!("COPY C:\\SF\\SFDOORS.DAT PLAYER.DAT\r\n{batch}"));
    super::check(&super::test(&board, &["--fix"])[0], None, "shows a screen");
    assert!(board.path("GAME/MAP.DAT").exists() && !board.path("GAME/PLAYER.DAT").exists());
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_for_wwiv_is_told_what_it_lacks() {
    // Opens the file named at 0x118, prints the text at 0x128, and waits for the sysop's keyboard.
    let code =
        b"\xBA\x18\x01\xB8\x00\x3D\xCD\x21\x72\x0B\xBA\x28\x01\xB4\x09\xCD\x21\xB4\x00\xCD\x16\xC3\x90\x90";
    let program = [&code[..], b"C:\\SF\\CHAIN.TXT\0", b"Do you want to dive?$"].concat();
    let result = install(&Scratch::sample(), &Download::of(&[("DIVE.COM", program)]));
    assert!(result["test"][0]["cause"] == "local-only" && result["closed"] == true, "{result:#}");
    assert!(result["next_step"].as_str().unwrap().contains("It needs CHAIN.TXT"), "{result:#}");
}

/// Installs each archive on a sample board of its own, all at once.
fn install_each(archives: &[Vec<(&str, Vec<u8>)>]) -> Vec<(Scratch, Value)> {
    let on_sample = |files: &Vec<_>| {
        let board = Scratch::sample();
        board.write("UTIL/BRUN45.EXE", "a runtime");
        let result = install(&board, &Download::of(files));
        (board, result)
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = archives.iter().map(|files| scope.spawn(move || on_sample(files))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn pond(quirks: &str, more: &[(&'static str, &str)]) -> Vec<(&'static str, Vec<u8>)> {
    let more = more.iter().map(|(name, text)| (*name, text.as_bytes().to_vec()));
    more.chain([("POND.COM", quirky(quirks))]).collect()
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_command_and_the_drop_file_are_found_by_trying() {
    let doors = [
        (pond("TAKES_PATH", &[("POND.DOC", r"  POND C:\BBS\DOOR.SYS /VGA /B38400")]), r"POND C:\SF\DOOR.SYS"),
        (pond("WANTS_SWITCH|CODE=1", &[]), r"POND /N1 /PC:\SF"),
        (pond("FIRST_SWITCH='/X'|CODE=1|PRINTS='Syntax: POND /X<node>'", &[]), "POND /X1"),
        (pond("TAKES_PATH", &[("GO.BAT", r"POND D:\BBS\DORINFO1.DEF /VGA")]), r"POND C:\SF\DORINFO1.DEF"),
        (pond("TAKES_PATH", &[]), r"POND C:\SF\DOOR.SYS"),
        (pond("TAKES_PATH|PREFETCHES", &[]), r"POND C:\SF\DOOR.SYS"),
        (pond("DROP='SFDOORS.DAT'", &[("POND.DOC", "It reads DOOR.SYS.")]), "POND"),
    ];
    let (archives, commands): (Vec<_>, Vec<_>) = doors.into_iter().unzip();
    for ((_, result), command) in install_each(&archives).iter().zip(commands) {
        let last = result["commands"].as_array().unwrap().last().unwrap();
        assert_eq!([&result["verdict"], last], ["works", command], "{result:#}");
    }
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_new_door_is_given_the_files_that_it_lacks() {
    let opens = |name| format!("OPENS='{name}'|MODE=0|TIMES_OPEN=1|CODE=1");
    let doors = [
        (pond(&opens("POND1.CFG"), &[("POND.CFG", "9\r\n")]), "POND1.CFG"),
        (pond(&opens("BRUN45.EXE"), &[]), "BRUN45.EXE"),
        (pond(r"WRITES='MAIL\LAST.DAT'|CODE=1", &[]), "MAIL"),
        (pond("FIRST_RUN|SAYS='The world is made. Please start again.'", &[]), "WORLD.DAT"),
        (pond("FIRST_RUN|THEN_HANGS", &[]), "WORLD.DAT"),
    ];
    let (archives, made): (Vec<_>, Vec<_>) = doors.into_iter().unzip();
    for ((board, result), name) in install_each(&archives).iter().zip(made) {
        assert!(result["verdict"] == "works" && board.path("DOORS/POND").join(name).exists(), "{result:#}");
    }
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_that_cannot_play_is_given_its_true_next_step() {
    let doors = [
        (
            pond("OPENS='BRUN20.EXE'|MODE=0|TIMES_OPEN=1|CODE=1", &[("SETUP.COM", "\u{c3}")]),
            "cannot run without",
        ),
        (pond("DROP='CALLINFO.BBS'", &[]), "It needs CALLINFO.BBS"),
        (pond("ONE_SCREEN|LOCAL_AT_ONCE|PRINTS='Run POND RESET first'", &[]), "\"POND.COM RESET\" --window"),
    ];
    let (archives, steps): (Vec<_>, Vec<_>) = doors.into_iter().unzip();
    for ((_, result), words) in install_each(&archives).iter().zip(steps) {
        let step = result["next_step"].as_str().unwrap_or_default();
        assert!(result["closed"] == true && step.contains(words) && !step.contains("SETUP"), "{result:#}");
    }
}

/// A door that lacks POND.BIN, and the setup program that makes it.
fn with_setup_program() -> Download {
    let setup = b"\xBA\x0A\x01\x31\xC9\xB4\x3C\xCD\x21\xC3POND.BIN\0".to_vec();
    Download::of(&[
        ("POND.COM", quirky("OPENS='POND.BIN'|MODE=0|TIMES_OPEN=1|CODE=1")),
        ("PSETUP.COM", setup),
    ])
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_dialog_runs_the_setup_program_and_goes_on() {
    let (mut window, download) = (WindowHarness::sample(), with_setup_program());
    window.drop_on_window(&download.path());
    window.click("Run PSETUP.COM");
    window.wait_until(|window| window.shows("POND.BIN") && window.shows("Keep the changes"));
    window.press(egui::Key::Enter);
    window.wait_until(|window| window.shows("It played on a copy of the board"));
    window.click("Install");
    window.save();
    assert!(window.disk.path("DOORS/POND/POND.BIN").exists());
    assert!(window.disk.text("SF/SFDOOR.MNU").contains("POND,SEC>=10\r"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_dialog_tries_two_possible_games() {
    let files = [("ALPHA.COM", printing("Call us!")), ("BETA.COM", quirky(""))];
    let (mut window, download) = (WindowHarness::sample(), Download::of(&files));
    window.drop_on_window(&download.path());
    window.wait_until(|window| window.shows("It played on a copy of the board"));
    assert!(window.shows("which the test provided") && !window.shows("put a converter"));
    window.click("Install");
    assert!(window.text("SF/SF.BAT").contains("\r\nBETA\r\n"));
}

#[test]
#[ignore = "needs DOSBox"]
fn a_trial_keeps_to_the_testers_deadline_and_stop_ends_it() {
    let (board, download) = (Scratch::sample(), Download::of(&[("MOAT.COM", super::HANG)]));
    let opened = OpenedBoard::open(board.root()).unwrap();
    let package = Package::examine(install::read_archive(&download.path()).unwrap()).unwrap();
    let choices = Choices { access: Some(">=10".into()), ..Choices::default() };
    let (setup, stop) = (DosboxSettings::load(), AtomicBool::new(false));
    let tester = Tester::new(&opened.board, &setup, &stop);
    let late = install::try_out(tester.within(Duration::ZERO), &package, &choices, &|_| {}).unwrap();
    assert!(late.attempts.len() == 1 && late.why_untested().is_some(), "{late:#?}");

    let told = std::cell::Cell::new(0);
    let stop_at_first = |_: &_| stop.store(told.replace(told.get() + 1) == 0, Ordering::SeqCst);
    assert!(install::try_out(tester, &package, &choices, &stop_at_first).is_err() && told.get() == 1);
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn only_the_named_home_gets_the_door_or_has_it_closed() {
    let (board, download) = (Scratch::two_homes(), Download::of(&[("QUIT.COM", [0xC3])]));
    let before = board.text("SF/SFDOOR.MNU");
    let result = download.install_tested(&board, &["--in", "SF2"]).ok().json();
    assert!(result["closed"] == true && result["test"][0]["node"] == 2, "{result:#}");
    assert_eq!(board.text("SF/SFDOOR.MNU"), before);

    board.write("DOORS/QUIT/QUIT.COM", quirky("DROP='DOOR.SYS'"));
    let ran =
        board.run(&["door", "test", ".", result["letter"].as_str().unwrap(), "--in", "SF2", "--fix"]).ok();
    let offer = ran.err.split_once("To open it, run: doorwright ").expect(&ran.err).1;
    board.run(&offer.split_whitespace().collect::<Vec<_>>()).ok();
    assert!(board.text("SF2/SFDOOR.MNU").contains("QUIT,SEC>=10"));
    board.run(&["door", "config", ".", "F", "--in", "SF2"]).ok();
    board.run(&["door", "config", ".", "F", "--in", "SF"]).refused("no door F");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_search_serves_every_node_of_synchronet_and_mystic() {
    let download = Download::of(&pond("TAKES_PATH", &[]));
    for software in ["synchronet", "mystic"] {
        let result = install(&crate::board_packages::sample(software), &download);
        assert!(result["verdict"] == "works" && result["test"][1]["node"] == 2, "{result:#}");
    }
}

#[test]
#[ignore = "needs DOSBox"]
fn stop_in_the_dialog_leaves_the_first_proposal_untested() {
    let board = Scratch::sample();
    board.write("FILES/MOAT.ZIP", crate::door_install::zipped(&[("MOAT.COM", super::HANG)]));
    let mut window = WindowHarness::open(board);
    window.pick_from_palette("add a door");
    // A click would wait for the search to end.
    window.control(r"C:\FILES\MOAT.ZIP").click_accesskit();
    while !window.shows("Trying the door") {
        window.harness.step();
        assert!(!window.shows("untested"));
    }
    window.click("Stop");
    window.assert_shows("The door is untested. You stopped the search.");
    window.click("Install");
    assert!(window.text("SF/SFDOOR.MNU").contains("MOAT,SEC>=10\r"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn the_commands_that_install_prints_set_the_door_up_and_open_it() {
    let board = Scratch::sample();
    let mut said = install(&board, &with_setup_program())["next_step"].as_str().unwrap().to_owned();
    assert!(said.contains(r"Node 1 has its drop file in C:\SF") && said.contains("COM1"), "{said}");
    for command in ["door exec", "door test", "menu reopen"] {
        let line = said.split("doorwright ").find(|line| line.starts_with(command)).expect(&said);
        // Nobody is here to type in a window.
        let words: Vec<_> = line.split_whitespace().filter(|word| *word != "--window").collect();
        let ran = board.run(&words).ok();
        said = format!("{said}\ndoorwright {}", ran.err);
    }
    assert!(board.text("SF/SFDOOR.MNU").contains("POND,SEC>=10\r"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_that_is_seen_to_read_pcboard_sys_gets_the_converter() {
    let board = Scratch::sample();
    // Like a packed program, it does not show the name.
    let hidden = r"DROP='C:\SF\PCBoard.sys'";
    let files = [("MILL.COM", quirky(hidden))];
    let result = install(&board, &Download::of(&files));
    let converter = r"SFPCBDR /14 /P C:\SF";
    assert_eq!([&result["verdict"], &result["commands"][0]], ["works", converter], "{result:#}");
    assert!(!result["test"].to_string().contains("writes that file"), "{result:#}");
}

#[test]
#[ignore = "needs DOSBox"]
fn of_two_programs_that_behave_like_no_door_neither_is_installed() {
    let tools = Download::of(&[("ALPHA.COM", printing("Call us!")), ("BETA.COM", printing("Or write."))]);
    tools.install_tested(&Scratch::sample(), &[]).refused("--program");
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_that_only_says_it_has_not_been_reset_is_closed() {
    let quirks = "ONE_SCREEN|SAYS='The game has not been reset yet.'";
    let results = install_each(&[pond(quirks, &[("PRESET.COM", "\u{c3}")]), pond(quirks, &[])]);
    for ((_, result), setup) in results.iter().zip([Some("PRESET.COM"), None]) {
        assert!(result["closed"] == true && result["setup"].as_str() == setup, "{result:#}");
    }
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_placeholder_in_a_config_becomes_the_path_of_the_drop_file() {
    let manual = "D:\\BBS\\DOOR.SYS  <- the caller's file\r\nCOM1  <- the line\r\nPat Doe  <- you\r\n";
    let config = "<fill this in>\r\nCOM1\r\nNobody\r\n";
    let files = [("GAME.COM", door(&[])), ("GAME.CFG", config.into()), ("SYSOP.DOC", manual.into())];
    let board = Scratch::sample();
    let result = install(&board, &Download::of(&files));
    assert_eq!(result["verdict"], "works", "{result:#}");
    assert!(board.text("DOORS/GAME/GAME.CFG").starts_with("C:\\SF\\DOOR.SYS\r\n"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn a_door_without_documents_is_named_by_its_first_screen() {
    let result = install(&Scratch::sample(), &Download::of(&[("STONES.COM", quirky(""))]));
    assert_eq!([&result["title"], &result["folder"]], ["Skipping Stones", r"C:\DOORS\STONES"], "{result:#}");
}
