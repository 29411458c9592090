//! `trivia merge`, `import`, `export` and `convert`.

use serde_json::json;

use crate::scratch::{BANK, RECORD, Scratch, UPLOADS, run, shared};

#[test]
fn merging_appends_the_unflagged_uploads_byte_for_byte_and_leaves_the_rest() {
    let board = Scratch::sample();
    let (bank, uploads) = (board.read(BANK), board.read(UPLOADS));
    let ran = run(&board, "trivia merge . --json").ok();
    assert_eq!(ran.json(), json!({ "merged": 6, "waiting": 6 }));
    for flag in ["duplicate", "conflict", "category", "incomplete", "language"] {
        assert!(ran.err.contains(&format!("Left waiting ({flag})")), "{ran:#?}");
    }
    let records = |places: [usize; 6]| places.map(|at| &uploads[at * RECORD..][..RECORD]).concat();
    assert_eq!(board.read(BANK), [bank, records([0, 1, 3, 5, 7, 10])].concat());
    assert_eq!(board.read(UPLOADS), records([2, 4, 6, 8, 9, 11]));
    assert_eq!(run(&board, "trivia merge . --json").ok().json()["merged"], 0);
}

#[test]
fn a_dry_run_for_one_alias_shows_its_questions_and_writes_nothing() {
    let board = Scratch::sample();
    let before = board.files();
    run(&board, "trivia merge . --alias 'parity pixie' --dry-run")
        .ok()
        .prints("capital of Austria")
        .prints("2 merged, 10 waiting");
    assert_eq!(board.files(), before);
}

#[test]
fn nothing_is_merged_or_imported_until_the_layout_is_confirmed() {
    let board = Scratch::sample();
    board.write(".doorwright/board.toml", "version = 1\n");
    board.write("new.txt", "Largest desert?*Antarctica\n");
    let before = board.files();
    run(&board, "trivia merge .").refused("confirm");
    run(&board, "trivia import . new.txt --category 2").refused("confirm");
    assert_eq!(board.files(), before);
}

#[test]
fn an_import_adds_the_new_questions_and_numbers_the_lines_it_skips() {
    let board = Scratch::sample();
    let file = "Question;Answer;Wrong 1\nWhere is Łódź?;Poland;Latvia\nwhich is the largest ocean;Pacific;Indian\nNo answer;;\n";
    board.write("new.csv", file);
    assert_eq!(run(&board, "trivia import . new.csv").code, 2);
    let result = run(&board, "trivia import . new.csv --category 2 --json").ok().json();
    assert_eq!((&result["read"], &result["added"]), (&json!(2), &json!(1)));
    assert_eq!((&result["skipped"][0]["line"], &result["skipped"][1]["line"]), (&json!(3), &json!(4)));
    assert_eq!(result["respelled"][0]["to"], "Where is Lódz?");
    assert!(board.text(BANK).contains("02Where is Lódz? "));
}

#[test]
fn a_bank_exported_to_csv_imports_back_byte_for_byte() {
    let board = Scratch::sample();
    let bank = board.read(BANK);
    board.write("all.csv", run(&board, "trivia export . --to csv").ok().out);
    board.write(BANK, "");
    run(&board, "trivia import . all.csv").ok();
    assert_eq!(board.text(BANK), doorwright_formats::dos::cp437::decode(&bank));
}

#[test]
fn converting_names_a_line_in_another_encoding_and_the_remedy() {
    let folder = Scratch::of(&[("old.txt", b"Food: French for coffee?*caf\x82\nFood: Leaf drink?*tea\n")]);
    let ran = run(&folder, "trivia convert old.txt --to json").ok();
    assert!(ran.err.contains("old.txt line 1: The line is not UTF-8") && ran.err.contains("--encoding"));
    let tea = json!({ "category": "Food", "question": "Leaf drink?", "answer": "tea", "wrong": [], "author": "", "flags": [] });
    assert_eq!(ran.json(), json!([tea]));
    let ran = run(&folder, "trivia convert old.txt --to json --encoding cp437").ok();
    assert_eq!(ran.json()[0]["answer"], "café");
    run(&folder, "trivia convert missing.txt --to qa").refused("missing.txt");
}

#[test]
#[ignore = "needs ../shared"]
fn every_public_bank_gives_its_published_count() {
    for (name, read, reported) in [
        ("opentdb.json", 5250, 0),
        ("opentriviaqa-brain-teasers.txt", 207, 0),
        ("opentriviaqa-geography.txt", 842, 0),
        ("opentriviaqa-video-games.txt", 597, 1),
        ("the_office_us.qa", 197, 0),
        ("questions.ollypomm.en", 114, 0),
        ("irc-star.txt", 999, 1),
        ("irc-backtick.txt", 1000, 0),
    ] {
        let path = shared("questions").join(name);
        let ran = Scratch::of(&[]).run(&["trivia", "convert", path.to_str().unwrap(), "--to", "json"]).ok();
        let counts = (ran.rows().len(), ran.err.lines().count() - 1);
        assert_eq!(counts, (read, reported), "{name}: {}", ran.err);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_manuals_board_merges_to_307_questions_and_4_uploads() {
    let board = Scratch::copy_of(&shared("boards/manuals"));
    run(&board, "trivia layout . --accept").ok();
    run(&board, "trivia merge .").ok();
    assert_eq!(run(&board, "trivia list . --json").ok().rows().len(), 307);
    let waiting = run(&board, "trivia list . --uploads --json").ok().json();
    let flags: Vec<_> = waiting.as_array().unwrap().iter().map(|upload| &upload["flags"]).collect();
    assert_eq!(json!(flags), json!([["category"], ["duplicate"], ["duplicate"], ["conflict"]]));
}
