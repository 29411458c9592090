//! Keeping the bank in order: moving categories, searching, and repeats that the sysop types.

use serde_json::json;

use crate::scratch::{BANK, Scratch, UPLOADS, run};
use crate::window_harness::WindowHarness;

/// Each question and upload with the name of its category.
fn named_questions(board: &Scratch) -> Vec<(String, String)> {
    let config = board.text("DOORS/TRIVIA/BSTRIV2.CFG");
    let lists =
        ["trivia list . --json", "trivia list . --uploads --json"].map(|list| run(board, list).ok().rows());
    let named = |entry: &serde_json::Value| {
        let name = config.lines().nth(9 + entry["category"].as_u64().unwrap() as usize).unwrap_or_default();
        (name.to_owned(), entry["question"].to_string())
    };
    lists.iter().flatten().map(named).collect()
}

#[test]
fn a_category_moves_on_every_node_and_its_questions_and_uploads_follow() {
    let board = Scratch::sample();
    let (before, bank) = (named_questions(&board), board.read(BANK));
    run(&board, "trivia category . 3 --place 1").ok();
    assert_eq!(named_questions(&board), before);
    for node in 1..=2 {
        let config = board.text(&format!("DOORS/TRIVIA/BSTRIV{node}.CFG"));
        assert_eq!(
            config.lines().skip(10).take(3).collect::<Vec<_>>(),
            ["Science", "Computers & Modems", "Geography"]
        );
    }
    run(&board, "trivia category . 1 --place 3").ok();
    assert_eq!(board.read(BANK), bank);
}

#[test]
fn an_upload_that_arrives_before_the_save_follows_its_category() {
    let sample = Scratch::sample().read(UPLOADS);
    let (earlier, late) = (&sample[300..], &sample[..300]);
    let path = doorwright::board::BoardPath::new(UPLOADS);
    for waiting in [Some(earlier), Some(&[][..]), None] {
        let board = Scratch::sample();
        match waiting {
            Some(waiting) => board.write(UPLOADS, waiting),
            None => std::fs::remove_file(board.path(UPLOADS)).unwrap(),
        }
        let mut window = WindowHarness::open(board).on("Categories");
        window.click("Number of category 1");
        window.click("15");
        let arrived = [waiting.unwrap_or_default(), late].concat();
        window.disk.write(UPLOADS, &arrived);
        window.wait_until(|window| {
            window.board().bytes(&path).is_some_and(|bytes| bytes.len() == arrived.len())
        });
        window.save();
        let expected = Scratch::sample();
        expected.write(UPLOADS, arrived);
        assert_eq!(named_questions(&window.disk), named_questions(&expected));
        assert!(window.disk.read(UPLOADS).ends_with(&[&b"15"[..], &late[2..]].concat()));
    }
}

#[test]
fn a_late_upload_follows_a_merge_and_decisions_made_since_are_kept() {
    let mut window = WindowHarness::sample();
    let (bank, uploads) = (window.disk.read(BANK), window.disk.read(UPLOADS));
    window.go("Categories");
    window.click("Merge category 1 into");
    window.click("3 Science");
    window.go("Uploads");
    window.press(egui::Key::A);
    window.wait_until(|window| window.text(BANK).chars().count() > bank.len());
    let late = window.disk.text(UPLOADS)[..300].replace("restarts", "restores");
    window.disk.write(UPLOADS, [&uploads[..], late.as_bytes()].concat());
    window.wait_until(|window| window.text(UPLOADS).contains("restores"));
    window.save();
    let named = named_questions(&window.disk);
    let categories: Vec<_> =
        named.iter().filter(|(_, text)| text.contains("key combination")).map(|(name, _)| name).collect();
    assert_eq!(categories, ["Science", "Science"]);
    assert_eq!([BANK, UPLOADS].map(|path| window.disk.read(path).len()), [bank.len() + 300, uploads.len()]);
}

#[test]
fn a_rejected_upload_comes_back_to_its_category_after_the_page_has_moved_that() {
    let mut window = WindowHarness::sample();
    let first = window.text(UPLOADS)[..40].to_owned();
    window.go("Uploads");
    window.press(egui::Key::R);
    window.go("Categories");
    window.click(&format!("Number of category {}", first[..2].parse::<u8>().unwrap()));
    window.click("15");
    window.go("Uploads");
    window.click("Rejected 1");
    window.click("Bring back");
    assert!(window.text(UPLOADS).contains(&format!("15{}", &first[2..])));
}

#[test]
fn a_search_in_quotes_finds_the_words_only_side_by_side() {
    let mut window = WindowHarness::sample().on("Questions");
    for (query, is_found) in
        [("ocean largest", true), ("\"ocean largest\"", false), ("which “largest  ocean”", true)]
    {
        window.fill("Search the questions", query);
        window.settle();
        let rows = window.texts().into_iter().filter(|text| text.starts_with("Question "));
        assert_eq!(rows.filter(|text| text.contains("largest ocean")).count() > 0, is_found, "{query}");
    }
}

#[test]
fn a_typed_question_that_the_bank_has_is_added_only_after_a_warning() {
    let mut window = WindowHarness::sample();
    let before = window.text(BANK);
    window.go("Questions");
    window.click("Add a question");
    window.fill("Question", "which is teh largest ocean");
    window.fill("Choice 2", "Indian");
    window.fill("Choice 1", "Pacific");
    window.wait_until(|window| window.shows("The bank already asks this."));
    assert_eq!(window.text(BANK), before);
    window.click("Add anyway");
    window.wait_until(|window| window.text(BANK).contains("teh largest ocean"));
}

#[test]
fn edits_and_an_addition_are_summed_up_apart() {
    let board = Scratch::sample();
    let sheet = run(&board, "trivia export . --to csv --ids").ok().out;
    let sheet = sheet.replace("largest ocean", "widest ocean")
        + ",Science,Which gas is in a red sign?,Neon,Argon\r\n";
    board.write("sheet.csv", sheet.replace("Neon,Argon", "Neon,Argon,Xenon,Radon,,"));
    run(&board, "trivia import . sheet.csv --dry-run").ok().prints("BSDATA.DAT: 1 question changed, 1 added");
}

#[test]
fn approving_all_unflagged_leaves_an_upload_whose_flag_column_says_typo() {
    let board = Scratch::sample();
    board.replace(UPLOADS, "capital of Austria", "captial of Austria");
    let mut window = WindowHarness::open(board).on("Uploads");
    window.wait_until(|window| window.shows("typo"));
    let before = window.text(BANK).len();
    window.click("Approve all unflagged");
    assert!(window.text(BANK).len() > before && !window.text(BANK).contains("captial"));
}

fn without_rows(sheet: &str, is_deleted: impl Fn(usize) -> bool) -> String {
    let rows = sheet.split_inclusive('\n').enumerate();
    rows.filter(|(row, _)| !is_deleted(*row)).map(|(_, line)| line).collect()
}

#[test]
fn deleted_rows_are_counted_and_only_their_questions_go_and_only_when_asked() {
    let board = Scratch::sample();
    let sheet = run(&board, "trivia export . --to csv --ids").ok().out;
    let last = sheet.lines().count() - 1;
    board.write("sheet.csv", without_rows(&sheet, |row| [1, 40, last].contains(&row)));
    run(&board, "trivia merge .").ok();
    run(&board, "trivia replace . ocean sea").ok();
    let mut expected = named_questions(&board);
    let result = run(&board, "trivia import . sheet.csv --json").ok().json();
    let numbers: Vec<_> = result["missing"].as_array().unwrap().iter().map(|gone| &gone["number"]).collect();
    assert_eq!((json!(numbers), &named_questions(&board)), (json!([1, 40, last]), &expected));
    for _ in 0..2 {
        run(&board, "trivia import . sheet.csv --delete-missing").ok();
    }
    [last, 40, 1].into_iter().for_each(|number| drop(expected.remove(number - 1)));
    assert_eq!(named_questions(&board), expected);
}

#[test]
fn an_export_of_one_category_or_with_a_broken_row_offers_no_other_question() {
    let board = Scratch::sample();
    let sheet =
        without_rows(&run(&board, "trivia export . --to csv --ids --category 2").ok().out, |row| row == 2);
    for (sheet, missing) in [(sheet.clone(), 1), (sheet.replace("\"Danube\"", ""), 0)] {
        board.write("sheet.csv", sheet);
        assert_eq!(
            run(&board, "trivia import . sheet.csv --delete-missing --dry-run --json").ok().json()["deleted"],
            missing
        );
    }
}

#[test]
fn the_dialog_offers_to_delete_the_questions_of_deleted_rows() {
    let sheet = run(&Scratch::sample(), "trivia export . --to csv --ids").ok().out;
    let mut window =
        crate::spreadsheet::importing(without_rows(&sheet, |row| row == 2 || row == 3), "Missing 2");
    let before = window.text(BANK);
    window.click("Delete it");
    window.wait_until(|window| window.shows("It will be deleted from the bank."));
    window.click("Delete 1 question");
    assert!(window.text(BANK).len() == before.len() - 300 && !window.text(BANK).contains("Canberra"));
}
