//! The callers' door screens, through the commands and the window.

use crate::scratch::{Scratch, run, shared};
use crate::window_harness::WindowHarness;

const SCREENS: [&str; 2] = ["SF/DISPLAY/DOOR20.BBS", "SF/DISPLAY/DOOR20.CLR"];

/// The doors that a screen shows, as "A Title", in order of letter.
fn shown(board: &Scratch, screen: &str) -> Vec<String> {
    let text = board.run(&["render", screen]).ok().out;
    let entries =
        text.split(['[', '<']).skip(1).map(|rest| rest.split("  ").next().unwrap().replace([']', '>'], ""));
    let mut doors: Vec<_> = entries.filter(|entry| !entry.starts_with(['G', 'Q'])).collect();
    doors.sort();
    doors
}

fn stale(board: &Scratch) -> Vec<String> {
    let stale =
        run(board, "check . --json").rows().into_iter().filter(|finding| finding["rule"] == "screen-stale");
    stale.map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_edit_redraws_both_screens() {
    let board = Scratch::sample();
    let steps: [(&str, &[&str]); 7] = [
        ("move . D A", &["A Nibbles", "B Big State Trivia", "C Super Guppy", "D Hello Door"]),
        ("remove . B", &["A Nibbles", "B Super Guppy", "C Hello Door"]),
        ("set . A --title Snake", &["A Snake", "B Super Guppy", "C Hello Door"]),
        ("close . B", &["A Snake", "C Hello Door"]),
        ("reopen . B", &["A Snake", "B Super Guppy", "C Hello Door"]),
        ("set . C --access >=30", &["A Snake", "B Super Guppy"]),
        ("add . Darts --access >=5 --run DARTS", &["A Snake", "B Super Guppy", "E Darts"]),
    ];
    for (command, doors) in steps {
        run(&board, &format!("menu {command}")).ok();
        SCREENS.iter().for_each(|screen| assert_eq!(shown(&board, screen), doors, "{command:?}"));
    }
    assert_eq!(stale(&board), [""; 0]);
}

#[test]
fn screens_can_be_kept_and_the_doctor_then_mends_them() {
    for flag in ["--menu-only", "--keep-screens"] {
        let board = Scratch::sample();
        let before = SCREENS.map(|screen| board.read(screen));
        board.run(&["menu", "remove", ".", "B", flag]).ok();
        assert_eq!(SCREENS.map(|screen| board.read(screen)), before);
        let wrong = "B Super Guppy should not be listed; C Hello Door should be B; D Nibbles should be C.";
        if flag == "--keep-screens" {
            assert_eq!(stale(&board).iter().filter(|message| message.contains(wrong)).count(), 2);
            run(&board, "check . --fix");
        } else {
            assert_eq!(stale(&board), [""; 0], "the crossed doors are the one fault");
            run(&board, "menu realign .").ok();
        }
        assert_eq!(shown(&board, SCREENS[1]), ["A Big State Trivia", "B Hello Door", "C Nibbles"]);
    }
}

#[test]
fn a_screen_that_cannot_be_redrawn_is_left_and_its_wrong_entries_are_named() {
    let board = Scratch::sample();
    let screen = "A) Big State Trivia\r\nB) Super Guppy\r\nC) Hello Door\r\nD) Nibbles\r\nF) Exit\r\n";
    board.write(SCREENS[0], screen);
    let ran = run(&board, "menu add . Darts --access >=5 --run DARTS").ok();
    let report = "DOOR20.BBS was not redrawn. It uses F for Exit. Correct it by hand: F Darts is missing.";
    assert!((ran.out + &ran.err).contains(report));
    assert_eq!(board.text(SCREENS[0]), screen);
    assert!(shown(&board, SCREENS[1]).contains(&"F Darts".to_owned()));
}

#[test]
fn a_likely_door_screen_whose_list_cannot_be_read_is_named_when_the_menu_changes() {
    let board = Scratch::sample();
    board.write("SF/DISPLAY/DOOR10.BBS", "A is the quiz, and B is the fish.\r\n");
    let numbered = "1 Big State Trivia\r\n2 Super Guppy\r\n3 Hello Door\r\n4 Nibbles\r\n";
    board.write("SF/DISPLAY/GAMES.BBS", numbered);
    board.write("SF/DISPLAY/NEWS.BBS", "Ada has won at Nibbles.\r\n");
    run(&board, "menu move . B A").ok().says("can update in DOOR10.BBS or GAMES.BBS.");
    let ran = run(&board, "menu set . A --run FISH").ok();
    assert!(!ran.err.contains("DOOR10.BBS"), "{ran:?}");
    run(&board, "menu add-node .").ok();
    run(&board, "menu move . B A --menu-only --all-nodes").ok();
    let ran = run(&board, "menu realign . --all-nodes").ok();
    assert_eq!(ran.err.matches("can update in DOOR10.BBS or GAMES.BBS.").count(), 1, "{ran:?}");
}

#[test]
fn the_preview_shows_the_screen_of_the_callers_level_with_its_macros() {
    let board = Scratch::sample();
    board
        .write(SCREENS[0], "Plain, level \x19\r\nA) Big State Trivia\r\nB) Super Guppy\r\nC) Hello Door\r\n");
    let preview = |more: &[&str]| board.run(&[&["preview", ".", "menu"], more].concat()).ok().out;
    assert!(preview(&["--name", "Ada Example"]).contains("Good evening, Ada."));
    assert!(preview(&["--plain"]).starts_with("Plain, level 20\n"));
    assert!(preview(&["--security", "10"]).contains("D O O R S"));
}

#[test]
fn the_window_lists_display_screens_but_no_file_lists() {
    let board = Scratch::sample();
    board.write("FILES/FILES.BBS", "GAME.ZIP  A game\r\n");
    let window = WindowHarness::open(board).on("Screens");
    window.assert_shows("DOOR20.CLR");
    assert!(!window.shows("FILES.BBS"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_grown_boards_six_screens_follow_its_menu() {
    let board = Scratch::copy_of(&shared("boards/grown"));
    let is_of_u = |message: &String| message.ends_with("U Callback Verifier should not be listed.");
    assert_eq!(stale(&board).into_iter().filter(is_of_u).count(), 4);
    let map = run(&board, "menu map .").ok().out;
    run(&board, &format!("menu map . {map}")).ok();
    run(&board, "menu remove . U").ok();
    run(&board, "menu move . P A").ok();
    run(&board, "menu set . C --title 'Trade Wars Gold'").ok();
    run(&board, "menu add . Darts --access >=10 --run DARTS").ok();
    let doors = run(&board, "menu list . --json").ok().rows();
    for (name, level) in [("SFDOOR", 999), ("SFDOOR10", 10), ("DOOR50", 50)] {
        let text = |door: &serde_json::Value, key: &str| door[key].as_str().unwrap().to_owned();
        let open = doors.iter().filter(|door| text(door, "access")[2..].parse::<u16>().unwrap() <= level);
        let expected: Vec<_> =
            open.map(|door| format!("{} {}", text(door, "letter"), text(door, "title"))).collect();
        for kind in ["BBS", "CLR"] {
            assert_eq!(shown(&board, &format!("SF/DISPLAY/{name}.{kind}")), expected);
        }
    }
}

const LIST: &str = " [A] Big State Trivia\r\n [B] Super Guppy\r\n [C] Hello Door\r\n [D] Nibbles\r\n";

#[test]
fn only_the_door_menu_is_redrawn_and_each_screen_that_changed_is_named() {
    let board = Scratch::sample();
    let others = [
        ("SFMSG.BBS", format!("Areas\r\n{LIST} [Q] Quit\r\n")),
        ("M3.BBS", format!("H I G H   S C O R E S\r\n{LIST} [Q] Quit\r\n")),
        ("B9.BBS", "Best games of June\r\nA. Super Guppy\r\nB. Nibbles\r\nC. Hello Door\r\n".to_owned()),
    ];
    others.iter().for_each(|(name, text)| board.write(&format!("SF/DISPLAY/{name}"), text));
    run(&board, "check . --fix");
    let said = run(&board, "menu move . C A").ok().says("Redrew DOOR20.BBS, DOOR20.CLR.").err;
    for (name, text) in others {
        assert_eq!(board.text(&format!("SF/DISPLAY/{name}")), text);
        assert!(!said.contains(name), "{said}");
    }
}

#[test]
fn a_doubtful_screen_is_asked_about_once() {
    let board = Scratch::sample();
    let [fun, list] = ["SF/DISPLAY/FUN.BBS", "SF/DISPLAY/LIST.BBS"];
    [fun, list].iter().for_each(|screen| board.write(screen, LIST));
    run(&board, "menu move . D A").ok().says("--yes FUN.BBS").says("--yes LIST.BBS");
    run(&board, "check . --fix");
    assert_eq!([board.text(fun), board.text(list)], [LIST; 2]);
    run(&board, "menu screens . --yes fun.bbs --no LIST.BBS").ok();
    assert!(board.text(fun).starts_with(" [A] Nibbles\r\n [B] Big State Trivia\r\n"));
    let said = run(&board, "menu remove . B").ok().err;
    assert!(!said.contains("--yes") && !said.contains("LIST.BBS"), "{said}");
    assert_eq!(board.text(fun), " [A] Nibbles\r\n [B] Super Guppy\r\n [C] Hello Door\r\n");
    assert_eq!(board.text(list), LIST);
    let listed = run(&board, "menu screens . --json").ok().json();
    assert_eq!(listed[2], serde_json::json!({"file": fun, "role": "door-menu", "answer": true}));
}

#[test]
fn the_window_asks_about_a_doubtful_screen() {
    let board = Scratch::sample();
    board.write("SF/DISPLAY/FUN.BBS", LIST);
    let mut window = WindowHarness::open(board).on("Doors");
    window.click_each(&["Look and answer", "It is the door menu"]);
    window.go("Doors");
    assert!(!window.shows("Look and answer"));
    window.click("Move down");
    window.assert_shows("Redrew DOOR20.BBS, DOOR20.CLR, FUN.BBS.");
    assert!(window.text("SF/DISPLAY/FUN.BBS").starts_with(" [A] Super Guppy"));
}

#[test]
fn a_description_comes_back_when_its_door_reopens() {
    let board = Scratch::sample();
    let settings = board.text(".doorwright/board.toml") + "# My note\n";
    board.write(".doorwright/board.toml", settings);
    let screen = "A) Big State Trivia   Quiz\r\nB) Super Guppy        \x1B[0;1mCards\x1B[0m\r\nC) Hello Door         A wave\r\n\
        D) Nibbles            Apples\r\n";
    board.write(SCREENS[0], screen);
    run(&board, "menu close . B").ok();
    assert!(!board.text(SCREENS[0]).contains("Cards"));
    run(&board, "menu reopen . B").ok();
    assert_eq!(board.text(SCREENS[0]), screen);
    let settings = board.text(".doorwright/board.toml");
    assert!(settings.contains("# My note") && !settings.contains("kept_entries"), "{settings}");
}

#[test]
fn a_sentence_with_an_old_letter_is_reported_on_any_screen() {
    let board = Scratch::sample();
    board.write(SCREENS[0], format!("{LIST}\r\nPress D for Nibbles.\r\n"));
    board.write("SF/DISPLAY/WELCOME1.BBS", "New: door C says hello!\r\nPress C to comment.\r\n");
    let ran = run(&board, "menu remove . B").ok();
    let ran = ran.says("DOOR20.BBS: It says “Press D for Nibbles.”, but Nibbles is now door C.");
    assert!(!ran.says("WELCOME1.BBS: It says “New: door C says hello!”").err.contains("comment"));
    run(&board, "check .").prints("but Nibbles is door C");
}
