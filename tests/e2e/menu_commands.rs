//! `menu ...`.

use crate::door_menu_page::BY_GAME;
use crate::scratch::{Scratch, run, shared};

fn by_game() -> Scratch {
    Scratch::of(&[("sf.bat", BY_GAME.as_bytes()), ("sfdoor.mnu", b"Chess,10\r\nDarts,SEC=5 \r\n\x1a")])
}

/// Each door as "letter title: last command".
fn doors(board: &Scratch, home: &str) -> Vec<String> {
    let describe = |door: &serde_json::Value| {
        let last = door["commands"].as_array().and_then(|all| all.last()?.as_str()).unwrap_or_default();
        format!("{} {}: {last}", door["letter"].as_str().unwrap(), door["title"].as_str().unwrap())
    };
    run(board, &format!("menu list . --in {home} --json")).ok().rows().iter().map(describe).collect()
}

#[test]
fn list_gives_letter_title_and_access_and_asks_which_node() {
    let board = Scratch::two_homes();
    run(&board, "menu list .").refused("--in SF, --in SF2");
    let last = &run(&board, "menu list . --in sf2 --json").ok().json()[4];
    assert_eq!([&last["letter"], &last["title"], &last["access"]], ["E", "Sysop Lounge", "=100"]);
}

#[test]
fn edits_keep_every_nodes_batch_file_in_step() {
    let board = Scratch::two_homes();
    for call in [
        "remove . b",
        "move . A C",
        r"add . 'word hunt' --access <=50 --run CD\HUNT --run 'HUNT C:\SF'",
        "set . B --title Snake --run SNAKE",
    ] {
        run(&board, &format!("menu {call} --all-nodes")).ok();
    }
    assert_eq!(
        doors(&board, "SF2"),
        [
            r"A Hello Door: HELLO C:\SF2",
            "B Snake: SNAKE",
            "C Big State Trivia: TRIVIA 2",
            r"D Sysop Lounge: HELLO C:\SF2\DORINFO1.DEF",
            r"E Word Hunt: HUNT C:\SF2"
        ]
    );
    run(&board, "check .").ok();
}

#[test]
fn a_dry_run_shows_the_guard_and_writes_nothing() {
    let board = Scratch::two_homes();
    let before = board.files();
    run(&board, "menu add . Go --access 5 --run GO --in SF --dry-run")
        .ok()
        .prints("IF ERRORLEVEL 46 GOTO END");
    assert_eq!(board.files(), before);
}

#[test]
fn labels_that_name_games_wait_for_the_map_which_is_confirmed_once() {
    let board = by_game();
    run(&board, "menu remove . A").refused("menu map BOARD A=60 B=61");
    run(&board, "menu map . A=60 B=60").refused("cannot both");
    assert_eq!(run(&board, "menu map . G=60").code, 2);
    run(&board, "menu map . A=60 B=61").ok();
    run(&board, "menu move . B A").ok();
    run(&board, "menu add . 'Go Fish' --access >=0 --run FISH").ok();
    assert_eq!(doors(&board, "."), ["A Darts: DARTS", "B Chess: CHESS", "C Go Fish: FISH"]);
}

#[test]
fn menu_only_leaves_the_batch_file_alone_and_says_so() {
    let board = by_game();
    run(&board, "menu remove . A --menu-only").ok().says("was not changed");
    assert_eq!(board.read("sfdoor.mnu"), b"Darts,SEC=5 \r\n\x1a");
    assert_eq!(board.read("sf.bat"), BY_GAME.as_bytes());
}

#[test]
fn values_that_do_not_fit_are_refused_and_nothing_is_written() {
    let board = by_game();
    let before = board.files();
    run(&board, "menu add . 'A, B' --access 1").refused("comma");
    run(&board, "menu set . A --access >=10000").refused("0 to 9999");
    run(&board, "menu set . C --title X").refused("The last door is B");
    run(&board, "menu reopen . A").refused("was not closed");
    assert_eq!(board.files(), before);
}

#[test]
#[ignore = "needs ../shared"]
fn the_worn_board_has_a_door_without_a_block_and_the_manuals_board_only_absences() {
    let rules = |name: &str| {
        let found = run(&Scratch::copy_of(&shared(name)), "check . --json");
        let ours = found.column("file").into_iter().map(|file| file.to_uppercase().starts_with("SF/"));
        let rules =
            ours.zip(found.column("rule")).filter(|(is_ours, rule)| *is_ours && !rule.ends_with("-missing"));
        rules.map(|(_, rule)| rule).collect::<Vec<_>>()
    };
    assert_eq!(rules("boards/manuals"), [""; 0]);
    assert_eq!(
        rules("boards/as-found"),
        ["door-without-block", "door-without-config", "letter-map-unconfirmed"]
    );
}
