//! The Uploads page, and the dialogs for import, export and duplicates.

use egui::{Key, Modifiers};
use serde_json::json;

use crate::scratch::{BANK, RECORD, Scratch, UPLOADS, run};
use crate::window_harness::WindowHarness;

fn skip(window: &mut WindowHarness, times: usize) {
    (0..times).for_each(|_| window.press(Key::ArrowDown));
}

/// Reading a file and judging it are two jobs, one after the other.
fn click_once_shown(window: &mut WindowHarness, label: &str) {
    window.wait_until(|window| window.shows(label));
    window.click(label);
}

#[test]
fn one_key_decides_each_upload_and_a_rejected_one_comes_back() {
    let mut window = WindowHarness::sample().on("Uploads");
    let (bank, uploads) = (window.disk.read(BANK), window.disk.read(UPLOADS));
    window.press(Key::A);
    window.press(Key::ArrowDown);
    window.assert_shows("The bank already asks this");
    window.assert_shows("What is the largest moon of Saturn?");
    window.press(Key::R);
    window.assert_shows("10 waiting, 2 decided");
    window.save();
    let record = |at: usize| &uploads[at * RECORD..][..RECORD];
    assert_eq!(window.disk.read(BANK), [&bank, record(0)].concat());
    assert_eq!(window.disk.read(UPLOADS), [record(1), &uploads[3 * RECORD..]].concat());
    window.click("Rejected 1");
    window.click("Bring back");
    window.save();
    assert!(window.disk.read(UPLOADS).ends_with(record(2)));
}

#[test]
fn keys_that_come_within_one_frame_each_decide_their_own_upload() {
    let mut window = WindowHarness::sample().on("Uploads");
    let uploads = window.text(UPLOADS);
    window.type_ahead([Key::A, Key::A, Key::R, Key::S, Key::R].map(|key| (key, Modifiers::NONE)));
    window.wait_until(|window| window.shows("8 waiting"));
    assert_eq!(window.text(UPLOADS), [&uploads[3 * RECORD..4 * RECORD], &uploads[5 * RECORD..]].concat());
}

#[test]
fn undo_selects_the_upload_that_it_brings_back() {
    let mut window = WindowHarness::sample().on("Uploads");
    skip(&mut window, 4);
    window.press(Key::R);
    assert!(!window.shows("with another answer"));
    window.undo();
    window.assert_shows("The bank asks this too, with another answer");
}

#[test]
fn a_new_upload_joins_the_queue_without_disturbing_decisions() {
    let mut window = WindowHarness::sample().on("Uploads");
    let uploads = window.disk.read(UPLOADS);
    window.click("Approve all unflagged");
    window.assert_shows("6 waiting, 6 decided");
    let new = format!(
        "03{:144}{:32}{:32}{:32}{:32}A{:25}",
        "Lightest gas?", "Hydrogen", "Neon", "Argon", "Xenon", "Late Caller"
    );
    window.disk.write(UPLOADS, [&uploads, new.as_bytes()].concat());
    window.wait_until(|window| window.shows("7 waiting, 6 decided"));
    window.save();
    assert_eq!((window.disk.read(BANK).len() / RECORD, window.disk.read(UPLOADS).len() / RECORD), (118, 7));
    assert!(window.disk.text(UPLOADS).ends_with(&new));
}

#[test]
fn an_incomplete_upload_is_approved_only_once_it_is_completed() {
    let mut window = WindowHarness::sample().on("Uploads");
    skip(&mut window, 8);
    window.press(Key::A);
    window.assert_shows("Edit it first");
    window.fill("Question", "Who sang \"Respect\" in 1967?");
    window.fill("Choice 1", "Aretha Franklin");
    window.assert_shows("Not saved");
    window.click("Choice 1 is right");
    window.fill("Choice 2", "Diana Ross");
    window.click("Approve");
    let added = format!(
        "07{:144}{:32}{:96}A{:25}",
        "Who sang \"Respect\" in 1967?", "Aretha Franklin", "Diana Ross", "Line Noise"
    );
    assert!(window.text(BANK).ends_with(&added));
}

#[test]
fn one_callers_uploads_are_rejected_together() {
    let mut window = WindowHarness::sample().on("Uploads");
    window.click_each(&["From", "From Line Noise (4)", "Reject this caller's 4 uploads"]);
    window.assert_shows("8 waiting, 4 decided");
    assert!(!window.text(UPLOADS).contains("Line Noise"));
}

#[test]
fn a_word_added_to_the_list_flags_the_uploads_that_hold_it() {
    let mut window = WindowHarness::sample().on("Uploads");
    window.click("Word list");
    window.fill("New words", "austria");
    window.click("Add");
    window.click("Waiting");
    skip(&mut window, 1);
    window.assert_shows("“austria” is on your word list.");
}

#[test]
fn a_missing_upload_file_can_be_created() {
    let disk = Scratch::sample();
    std::fs::remove_file(disk.path(UPLOADS)).unwrap();
    let mut window = WindowHarness::open(disk).on("Uploads");
    window.click("Create UPLOAD.DAT");
    window.assert_shows("No uploads are waiting");
}

#[test]
fn an_import_is_previewed_and_added_as_one_change() {
    let mut window = WindowHarness::sample();
    let rows = b"category,question,answer,wrong\nFood,\x93Brie\x94 is from?,France,Spain\nGeography,which is the largest ocean,Pacific,Indian\n";
    let (before, file) = (window.text(BANK), window.outside_file("new.csv", rows));
    window.pick_from_palette("Import a question bank");
    window.fill("File to import", file.to_str().unwrap());
    window.click("Read");
    click_once_shown(&mut window, "Unreadable 1");
    window.assert_shows("The line is not UTF-8");
    window.click("Encoding");
    window.click("Windows, Western (1252)");
    click_once_shown(&mut window, "Food");
    window.click("3 Science");
    click_once_shown(&mut window, "Respelled 1");
    window.assert_shows("“Brie” is from?");
    window.click("Repeats 1");
    window.assert_shows("Which is the largest ocean?");
    window.click("Add 1 question");
    assert!(window.text(BANK)[before.len()..].starts_with("03\"Brie\" is from? "));
    window.undo();
    assert_eq!(window.text(BANK), before);
}

#[test]
fn a_bank_that_is_dropped_on_any_page_is_offered_for_import() {
    let mut window = WindowHarness::sample();
    let before = window.text(BANK);
    let file = window
        .outside_file("new.csv", "category,question,answer,wrong\nScience,Lightest gas?,Hydrogen,Neon\n");
    window.drop_on_window(&file);
    click_once_shown(&mut window, "Add 1 question");
    let added = &window.text(BANK)[before.len()..];
    assert!(added.starts_with("03Lightest gas? "), "{added}");
}

#[test]
fn uploads_are_shown_with_their_flags_but_not_decided_until_the_layout_is_confirmed() {
    let disk = Scratch::sample();
    std::fs::remove_dir_all(disk.path(".doorwright")).unwrap();
    let mut window = WindowHarness::open(disk).on("Uploads");
    window.assert_shows("read-only until you confirm their layout");
    window.assert_shows("12 waiting");
    skip(&mut window, 2);
    window.assert_shows("The bank already asks this");
    for key in [Key::A, Key::R] {
        window.press(key);
        window.assert_shows("The uploads are read-only");
    }
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn an_export_replaces_a_file_only_when_told_to() {
    let mut window = WindowHarness::sample();
    let file = window.outside_file("all.csv", "mine");
    window.pick_from_palette("Export the questions");
    window.fill("File to write", file.to_str().unwrap());
    window.click("Write");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "mine");
    window.click("Replace it");
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 113);
}

#[test]
fn duplicates_in_the_bank_are_deleted_together_but_conflicts_one_by_one() {
    let disk = Scratch::sample();
    let (bank, uploads) = (disk.read(BANK), disk.read(UPLOADS));
    disk.write(BANK, [&bank, &uploads[2 * RECORD..][..RECORD], &uploads[4 * RECORD..][..RECORD]].concat());
    let mut window = WindowHarness::open(disk);
    window.pick_from_palette("Find duplicates in the bank");
    window.assert_shows("1 duplicate and 1 conflict among 114 questions");
    window.click("Delete 1 later duplicate");
    window.click("Delete question 113");
    window.assert_shows("No repeats among 112 questions");
    assert_eq!(window.text(BANK), doorwright_formats::dos::cp437::decode(&bank));
}

/// The sample board with these uploads, each `category|question|answer|wrong`, and two more wrong choices.
fn with_uploads(uploads: &[&str]) -> Scratch {
    let record = |line: &&str| {
        let [category, text, answer, wrong] = line.split('|').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        format!("{category}{text:144}{answer:32}{wrong:32}{:32}{:32}A{:25}", "1", "2", "Kit")
    };
    let disk = Scratch::sample();
    disk.write(UPLOADS, uploads.iter().map(record).collect::<String>());
    disk
}

#[test]
fn each_remedy_is_one_key() {
    let uploads =
        ["03|WHICH GAS IS THE LIGHTEST|HYDROGEN|NEON", "03|Which metal is the haeviest?|Osmium|Lead"];
    let mut window = WindowHarness::open(with_uploads(&uploads)).on("Uploads");
    window.assert_shows("Afterwards: Which gas is the lightest?");
    window.press_each(&[Key::T, Key::S, Key::F]);
    let mended =
        ["03|Which gas is the lightest?|Hydrogen|Neon", "03|Which metal is the heaviest?|Osmium|Lead"];
    assert_eq!(window.text(UPLOADS), with_uploads(&mended).text(UPLOADS));
}

#[test]
fn twenty_uploads_are_in_sight_with_their_answers_and_a_selection_is_decided_together() {
    let uploads: Vec<_> = (0..20).map(|at| format!("03|What follows {at}00?|{at}01|None")).collect();
    let mut window =
        WindowHarness::open(with_uploads(&uploads.iter().map(String::as_str).collect::<Vec<_>>()))
            .on("Uploads");
    window.assert_shows("What follows 1900?, 1901, Kit, Science");
    assert!(
        window.control("What follows 1900? From Kit.").rect().bottom() < window.control("Skip").rect().top()
    );
    window.press_with(Modifiers::SHIFT, Key::ArrowDown);
    window.press(Key::R);
    window.assert_shows("18 waiting, 2 decided");
}

#[test]
fn merge_holds_back_flags_but_not_suggestions_or_what_is_switched_off() {
    let board =
        with_uploads(&["03|WHICH GAS IS LIGHTEST?|HYDROGEN|NEON", "03|which metal is densest|Osmium|Lead"]);
    let listed = run(&board, "trivia list . --uploads --json").ok().json();
    assert_eq!([&listed[0]["flags"], &listed[1]["flags"]], [&json!(["capitals"]), &json!([])]);
    assert_eq!(listed[1]["reasons"]["no-capitals"], "It has no capitals.");
    assert_eq!(run(&board, "trivia merge . --json").ok().json(), json!({ "merged": 1, "waiting": 1 }));
    run(&board, "trivia flags . --off capitals").ok();
    assert_eq!(run(&board, "trivia merge . --json").ok().json(), json!({ "merged": 1, "waiting": 0 }));
}

#[test]
fn tidy_and_replace_change_questions_in_place_and_list_what_would_not_fit() {
    let board = with_uploads(&["03|WHICH  GAS IS LIGHTEST|HYDROGEN|NEON", "03|Is Neon a gas?|Yes|No"]);
    let before = board.files();
    run(&board, "trivia tidy . --uploads --dry-run").ok();
    assert_eq!(board.files(), before);
    run(&board, "trivia tidy . --uploads").ok();
    let long = "the noble gas that glows red in signs";
    let ran = board.run(&["trivia", "replace", ".", "Neon", long, "--uploads", "--json"]).ok().json();
    assert_eq!((&ran["changed"][0]["number"], &ran["skipped"][0]["number"]), (&json!(2), &json!(1)));
    let expected = ["03|Which gas is lightest?|Hydrogen|Neon", &format!("03|Is {long} a gas?|Yes|No")];
    assert_eq!(board.text(UPLOADS), with_uploads(&expected).text(UPLOADS));
}

#[test]
fn replace_shows_every_match_first_and_is_undone_as_one_change() {
    let mut window = WindowHarness::sample();
    let before = window.text(BANK);
    window.pick_from_palette("Find and replace in the questions");
    window.fill("Find", "largest");
    window.fill("Replace with", "biggest");
    window.assert_shows("becomes: What is the biggest moon of Saturn?");
    assert_eq!(window.text(BANK), before);
    window.click(&format!("Change {} questions", before.matches("largest").count()));
    assert_eq!(window.text(BANK), before.replace("largest", "biggest"));
    window.undo();
    assert_eq!(window.text(BANK), before);
}

#[test]
fn an_import_adds_a_similar_question_and_says_so() {
    let board = Scratch::sample();
    board.write(
        "new.csv",
        "question,answer,wrong\nName the biggest satellite that circles Saturn.,Titan,Io\n",
    );
    let ran = run(&board, "trivia import . new.csv --category 5 --json").ok();
    assert!(ran.json()["added"] == 1 && ran.err.contains("It is similar to question"), "{ran:#?}");
}

#[test]
fn edit_puts_the_cursor_at_the_end_of_each_question() {
    let mut window = WindowHarness::sample().on("Uploads");
    for _ in 0..4 {
        window.press(Key::E);
        window.type_text("#");
        let question = window.control("Question").value().unwrap();
        assert!(question.ends_with('#'), "{question}");
        window.press(Key::Escape);
        window.press(Key::S);
    }
}
