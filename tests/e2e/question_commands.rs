//! `trivia layout`, `trivia list` and the doctor's rules for question files.

use serde_json::{Value, json};

pub use crate::scratch::{BANK, UPLOADS, run};
use crate::scratch::{Scratch, shared};

/// The sample board as a sysop's own would first be met.
pub fn unconfirmed() -> Scratch {
    let board = Scratch::sample();
    std::fs::remove_file(board.path(".doorwright/board.toml")).unwrap();
    board
}

pub fn rules(board: &Scratch) -> Vec<String> {
    run(board, "check . --json")
        .column("rule")
        .into_iter()
        .filter(|rule| rule.starts_with("questions-"))
        .collect()
}

#[test]
fn the_proposal_reads_the_sample_as_its_own_layout_does_and_writes_nothing() {
    let (board, confirmed) = (unconfirmed(), Scratch::sample());
    let before = board.files();
    for command in ["trivia list . --json", "trivia list . --uploads --json"] {
        assert_eq!(run(&board, command).ok().json(), run(&confirmed, command).ok().json());
    }
    let [proposed, known] =
        [&board, &confirmed].map(|board| run(board, "trivia layout . --json").ok().json());
    assert_eq!((&proposed["confirmed"], &known["confirmed"]), (&json!(false), &json!(true)));
    assert_eq!(
        (&proposed["record_size"], &proposed["header_size"]),
        (&known["record_size"], &known["header_size"])
    );
    run(&board, "trivia layout . --accept --dry-run").ok();
    run(&board, "trivia merge .").refused("Or run: doorwright trivia layout BOARD --accept");
    assert_eq!(rules(&board), ["questions-unconfirmed"]);
    assert_eq!(board.files(), before);
}

#[test]
fn accepting_the_layout_makes_the_files_writable() {
    let board = unconfirmed();
    assert_eq!(run(&board, "trivia layout . --accept --json").ok().json()["confirmed"], true);
    run(&board, "trivia merge .").ok();
    assert_eq!(rules(&board), [""; 0]);
    run(&board, "restore . 1 --dry-run").ok().says("(Confirmed the layout").says("become read-only");
}

#[test]
fn noise_has_no_layout_and_is_a_misfit_in_a_confirmed_one() {
    let noise: Vec<u8> =
        (0..30_000_u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    for (board, reason, rule) in [
        (unconfirmed(), "No layout was found", "questions-no-layout"),
        (Scratch::sample(), "no longer fits", "questions-misfit"),
    ] {
        board.write(BANK, &noise);
        run(&board, "trivia layout . --accept").refused(reason);
        run(&board, "trivia list .").refused(reason);
        assert!(rules(&board).contains(&rule.to_owned()));
        assert_eq!(board.read(BANK), noise);
    }
}

#[test]
fn a_cut_record_is_reported_and_the_fix_sets_it_aside() {
    let board = Scratch::sample();
    let whole = board.read(UPLOADS);
    board.write(UPLOADS, [&whole[..], b"\x01Half a quest"].concat());
    assert_eq!(rules(&board), ["questions-cut-record"]);
    run(&board, "check . --fix");
    assert_eq!(board.read(UPLOADS), whole);
    assert!(board.text(".doorwright/cut-records.jsonl").contains("Half a quest"));
}

#[test]
fn categories_and_their_names_are_checked_against_each_other() {
    let board = Scratch::sample();
    for config in ["DOORS/TRIVIA/BSTRIV1.CFG", "DOORS/TRIVIA/BSTRIV2.CFG"] {
        board.replace(config, "Sports & Games\r\n", "\r\nSports & Games");
    }
    assert_eq!(rules(&board), ["questions-unnamed-category", "questions-empty-category"]);
}

#[test]
#[ignore = "needs ../shared"]
fn every_example_layout_is_accepted_and_merged_without_changing_a_question() {
    let asked = |list: Value| -> Vec<Value> {
        let keys = ["category", "question", "answer", "author"];
        list.as_array().unwrap().iter().map(|entry| json!(keys.map(|key| &entry[key]))).collect()
    };
    for folder in std::fs::read_dir(shared("question-files")).unwrap() {
        let board = Scratch::copy_of(&folder.unwrap().path());
        let expected: Value = serde_json::from_slice(&board.read("expected.json")).unwrap();
        run(&board, "trivia layout . --accept").ok();
        run(&board, "trivia flags . --off needs-choices").ok();
        run(&board, "trivia merge .").ok();
        let both = [asked(expected["questions"].clone()), asked(expected["uploads"].clone())].concat();
        assert_eq!(asked(run(&board, "trivia list . --json").ok().json()), both);
    }
}
