//! `trivia category`, and `check` and `preview` on the two doors' configs.

use crate::scratch::{BANK, Scratch, run, shared};

const NODES: [&str; 2] = ["DOORS/TRIVIA/BSTRIV1.CFG", "DOORS/TRIVIA/BSTRIV2.CFG"];

/// How many questions each of categories 2 and 5 holds.
fn geography_and_space(board: &Scratch) -> [usize; 2] {
    let listed = run(board, "trivia list . --json").ok().rows();
    [2, 5].map(|number| listed.iter().filter(|question| question["category"] == number).count())
}

#[test]
fn a_category_is_renamed_in_every_node_and_keeps_its_questions() {
    let board = Scratch::sample();
    let (before, bank) = (NODES.map(|node| board.text(node)), board.read(BANK));
    let ran = run(&board, "trivia category . 2 Cafés").ok();
    assert_eq!(NODES.map(|node| board.text(node)), before.map(|text| text.replace("Geography", "Cafés")));
    assert!(board.read(BANK) == bank && ran.err.contains("questions from \"Geography\""), "{ran:?}");
}

#[test]
fn a_retired_categorys_questions_can_be_moved_or_deleted() {
    let board = Scratch::sample();
    let [geography, space] = geography_and_space(&board);
    run(&board, "trivia category . 2 '' --move-to 9").refused("has no name");
    run(&board, "trivia category . 2 '' --move-to 5").ok();
    assert_eq!(geography_and_space(&board), [0, geography + space]);
    run(&board, "trivia category . 5 Maps --delete").ok();
    assert_eq!(geography_and_space(&board), [0, 0]);
}

#[test]
fn a_name_that_does_not_fit_or_a_dry_run_writes_nothing() {
    let board = Scratch::sample();
    let before = board.files();
    run(&board, "trivia category . 2 '5 €'").refused("DOS has no character €");
    assert_eq!(run(&board, "trivia category . 17 Maps").code, 2);
    run(&board, "trivia category . 2 Maps --dry-run").ok().prints("Maps");
    assert!(board.files() == before);
}

#[test]
fn both_doors_play_the_sample_boards_own_files() {
    let board = Scratch::sample();
    let screen = |door, keys| board.run(&["preview", ".", door, "--keys", keys]).ok().out;
    assert!(screen("trivia", "").contains("How much do you really know?"));
    assert!(screen("trivia", " <Enter>pb").contains("Geography"));
    assert!(screen("guppy", "").contains("Lantern Hill BBS"));
    assert!(screen("guppy", "p5<Enter>").contains("You bet $5."));
}

#[test]
#[ignore = "needs ../shared"]
fn the_worn_boards_configs_are_found_out_and_all_but_the_choice_of_name_repaired() {
    let board = Scratch::copy_of(&shared("boards/as-found"));
    let config_errors = |command| -> Vec<String> {
        let errors = run(&board, command).rows().into_iter().filter(|found| {
            found["severity"] == "error" && found["file"].as_str().unwrap().to_lowercase().ends_with(".cfg")
        });
        errors.map(|found| found["rule"].as_str().unwrap().to_owned()).collect()
    };
    let found = [
        "trivia-hidden-characters",
        "trivia-categories-differ",
        "trivia-line-count",
        "utf8-mark",
        "line-ends",
        "guppy-ties-need-bank",
    ];
    assert_eq!(config_errors("check . --json"), found);
    assert_eq!(config_errors("check . --json --fix"), ["trivia-categories-differ"]);
}

#[test]
#[ignore = "needs ../shared"]
fn trivia_plays_a_bank_whose_layout_is_only_proposed() {
    let board = Scratch::copy_of(&shared("boards/manuals"));
    run(&board, "preview . trivia --keys ' <Enter>pa'").ok().prints("[D]").says("not confirmed");
}
