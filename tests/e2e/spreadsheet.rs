//! Correcting the bank in a spreadsheet, importing what does not fit at first, and merging categories.

use serde_json::{Value, json};

use crate::question_commands::rules;
use crate::scratch::{BANK, RECORD, Scratch, run};
use crate::window_harness::WindowHarness;

/// The rows of the sample's export with ids, as cells. None of its texts has a quote beside a comma.
fn sheet(board: &Scratch) -> Vec<Vec<String>> {
    let text = run(board, "trivia export . --to csv --ids").ok().out;
    let cells = |line: &str| match line.split_once(",\"") {
        None => line.split(',').map(str::to_owned).collect(),
        Some((id, rest)) => {
            let (texts, position) = rest.rsplit_once("\",").unwrap();
            [id].into_iter()
                .chain(texts.split("\",\""))
                .chain([position])
                .map(|cell| cell.replace("\"\"", "\""))
                .collect()
        }
    };
    text.trim_start_matches('\u{FEFF}').lines().map(cells).collect()
}

/// With semicolons, LF, and quotes only where they are needed.
fn save(board: &Scratch, rows: &[Vec<String>]) {
    let cell = |cell: &String| match cell.contains([';', '"']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    let lines: Vec<_> = rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(";")).collect();
    board.write("sheet.csv", lines.join("\n"));
}

fn import(board: &Scratch) -> Value {
    run(board, "trivia import . sheet.csv --json").ok().json()
}

fn questions(board: &Scratch) -> Value {
    run(board, "trivia list . --json").ok().json()
}

#[test]
fn ten_corrected_rows_change_ten_records_where_they_stand() {
    let board = Scratch::sample();
    let (before, mut rows, mut expected) = (board.read(BANK), sheet(&board), questions(&board));
    for number in 1..=7 {
        rows[number][2] = format!("Is this question {number}?");
        expected[number - 1]["question"] = json!(rows[number][2]);
    }
    rows[8][1] = "science".to_owned();
    expected[7]["category"] = json!(3);
    rows[9][3] = "Café".to_owned();
    expected[8]["answer"] = json!("Café");
    rows[10][4] = "Nobody".to_owned();
    expected[9]["wrong"][0] = json!("Nobody");
    rows.truncate(100);
    rows[1..].sort_by(|a, b| a[3].cmp(&b[3]));
    save(&board, &rows);
    run(&board, "trivia import . sheet.csv")
        .ok()
        .prints("0 added, 10 changed, 0 skipped")
        .prints("+ [1] Is this question 1?");
    assert_eq!(questions(&board), expected);
    assert_eq!(board.read(BANK)[10 * RECORD..], before[10 * RECORD..]);
    let again = import(&board);
    assert_eq!((&again["changed"], &again["skipped"]), (&json!(0), &json!([])));
}

#[test]
fn a_question_that_changed_since_clashes_and_one_that_only_moved_does_not() {
    let board = Scratch::sample();
    let mut rows = sheet(&board);
    [2, 5].into_iter().for_each(|number| rows[number][2] = format!("Is this question {number}?"));
    let mut copied = rows[7].clone();
    copied[2] = "Is this a copied row?".to_owned();
    let mut new = copied.clone();
    new[0].clear();
    rows.extend([copied, new]);
    rows.remove(1);
    save(&board, &rows);
    let mut bank = board.read(BANK).split_off(RECORD);
    bank[2] = b'#';
    board.write(BANK, &bank);
    let result = import(&board);
    assert_eq!([&result["changed"], &result["clashes"], &result["added"]], [&json!(1), &json!(2), &json!(1)]);
    assert_eq!(questions(&board)[3]["question"], "Is this question 5?");
    assert_eq!(board.read(BANK)[..3 * RECORD], bank[..3 * RECORD]);
}

#[test]
fn columns_that_were_deleted_stay_as_they_are() {
    let board = Scratch::sample();
    let (before, mut rows) = (board.read(BANK), sheet(&board));
    let wrong = rows[1][4].clone();
    rows.iter_mut().for_each(|row| row.truncate(4));
    save(&board, &rows);
    import(&board);
    assert_eq!(board.read(BANK), before);
    let former = std::mem::replace(&mut rows[1][3], wrong.clone());
    save(&board, &rows);
    import(&board);
    let first = &questions(&board)[0];
    assert!(
        first["answer"] == wrong.trim_start_matches('\'')
            && first["wrong"].as_array().unwrap().contains(&json!(former))
    );
}

const RIVERS: &str = "category,question,answer
Geography,Which river runs through Vienna?,Danube
Geography,Which river runs through Bonn?,Rhine
Geography,Which river runs through Baghdad?,Tigris
Geography,Which river runs through Florence?,Arno
Geography,Which wind is it?,The one that blows from the north in winter and spring
";

#[test]
fn wrong_choices_are_proposed_only_when_asked_for_and_the_leftovers_are_saved() {
    let board = Scratch::sample();
    board.write(BANK, &board.read(BANK)[..RECORD]);
    board.write("sheet.csv", RIVERS);
    assert_eq!(import(&board)["added"], 0);
    let result =
        run(&board, "trivia import . sheet.csv --propose-choices --leftovers left.csv --json").ok().json();
    assert_eq!(result["added"], 4);
    let mut wrong: Vec<_> =
        result["proposed"][0]["wrong"].as_array().unwrap().iter().map(Value::to_string).collect();
    wrong.sort();
    assert_eq!(wrong, ["\"Arno\"", "\"Rhine\"", "\"Tigris\""]);
    assert_eq!(
        run(&board, "trivia convert left.csv --to json").ok().json()[0]["question"],
        "Which wind is it?"
    );
}

#[test]
fn blank_choices_and_a_wrong_encoding_are_each_said_once_and_007_is_a_name() {
    let board = Scratch::sample();
    board.write(BANK, &board.read(BANK)[..RECORD]);
    board.write("sheet.csv", b"category,question,answer,wrong\n007,Who is Q?,A,B\n7,Is ice cold?,Yes,No\n7,Caf\xE9?,A,B\n7,Th\xE9?,A,B\n");
    let ran = run(&board, "trivia import . sheet.csv").ok();
    assert!(ran.out.contains("1 added, 3 skipped") && ran.err.contains("is not mapped"), "{ran:#?}");
    assert_eq!([ran.err.matches("is not UTF-8").count(), ran.err.matches("blank choices").count()], [1, 1]);
}

#[test]
fn merging_categories_moves_questions_and_uploads_and_a_small_one_runs_dry() {
    let board = Scratch::sample();
    let in_category = |command: &str, category: u8| {
        run(&board, command).ok().rows().iter().filter(|entry| entry["category"] == category).count()
    };
    let lists = ["trivia list . --json", "trivia list . --uploads --json"];
    let both = lists.map(|list| in_category(list, 2) + in_category(list, 3));
    run(&board, "trivia category . 2 --merge-into 12").refused("no name");
    run(&board, "trivia category . 2 --merge-into 3").ok();
    assert_eq!(lists.map(|list| in_category(list, 3)), both);
    assert!(!board.text("DOORS/TRIVIA/BSTRIV2.CFG").contains("Geography") && rules(&board).is_empty());
    board.write(BANK, &board.read(BANK)[..3 * RECORD]);
    assert!(rules(&board).contains(&"questions-running-dry".to_owned()));
}

#[test]
fn the_categories_page_merges_one_that_is_running_dry() {
    let board = Scratch::sample();
    board.write(BANK, &board.read(BANK)[..2 * RECORD]);
    let mut window = WindowHarness::open(board).on("Categories");
    window.assert_shows("Running dry: 1 Computers & Modems, 2 Geography.");
    window.click("Merge category 2 into");
    window.click("1 Computers & Modems");
    window.assert_shows("Running dry: 1 Computers & Modems.");
    assert!(window.text(BANK)[RECORD..].starts_with("01"));
}

pub fn importing(text: impl AsRef<[u8]>, shown: &str) -> WindowHarness {
    let mut window = WindowHarness::sample();
    let file = window.outside_file("new.csv", text);
    window.drop_on_window(&file);
    window.wait_until(|window| window.shows(shown));
    window
}

#[test]
fn the_dialog_shows_a_correction_as_a_difference() {
    let text = run(&Scratch::sample(), "trivia export . --to csv --ids").ok().out;
    let mut window = importing(text.replace("largest ocean", "widest ocean"), "Changed 1");
    window.assert_shows("- [2] Which is the largest ocean?");
    window.assert_shows("+ [2] Which is the widest ocean?");
    window.click("Change 1 question");
    assert!(window.text(BANK).contains("widest ocean"));
}

#[test]
fn the_dialog_names_a_category_shortens_a_misfit_and_saves_the_leftovers() {
    let mut window = importing(RIVERS.replace("Geography", "Water: Rivers"), "Send all to");
    window.click_each(&["Water: Rivers", "A new category", "Do not fit 5"]);
    window.assert_shows("answer has 54 characters, room for 32");
    window.click("Use the proposal");
    window.click("Use 3 proposals");
    window.assert_shows("line 3, Which river runs through Bonn?, ");
    window.click("Save the leftovers…");
    let file = window.home.path().join("left.csv");
    window.fill("File to write", file.to_str().unwrap());
    window.click("Write");
    assert_eq!(std::fs::read_to_string(file).unwrap().lines().count(), 2);
    window.click("Do not fit 1");
    window.fill("Choice 1", "Mistral");
    window.fill("Choice 2", "Sirocco");
    window.click("Use my edit");
    window.click("Add 5 questions");
    assert!(window.text("DOORS/TRIVIA/BSTRIV2.CFG").contains("\r\nRivers\r\n"));
    assert!(window.text(BANK).contains("09Which wind is it?") && window.text(BANK).contains("Mistral"));
}

#[test]
fn the_dialog_says_at_once_how_many_questions_a_wrong_encoding_leaves_out() {
    let file =
        b"Question,Answer\nWho painted The Farm?,Mir\xf3\nAnd soft clocks?,Dal\xed\nAnd Guernica?,Picasso\n";
    let mut window = importing(file, "2 more questions cannot be read in this encoding");
    window.click("Encoding");
    window.click("Windows, Western (1252)");
    window.wait_until(|window| window.shows("3 questions in categories that are left out"));
    assert!(!window.shows("cannot be read"));
}

#[test]
fn a_list_in_the_dialog_opens_again_after_a_tab_is_clicked() {
    let mut window = importing(RIVERS, "Do not fit 5");
    for category in ["3 Science", "2 Geography"] {
        window.click_with_pointer("Send all to");
        window.click_with_pointer(category);
        window.click_with_pointer("Do not fit 5");
        window.assert_shows("no wrong choices");
        assert_eq!(window.control("Send all to").value().as_deref(), Some(category));
    }
}

const NO_HEADER: &str = "Which moon has lakes?,Io,Rhea,Titan\nWhich moon has geysers?,Luna,Phobos,Triton\n";

#[test]
fn a_command_asks_for_the_columns_of_a_file_without_a_header_and_names_those_not_used() {
    let folder = Scratch::of(&[("new.csv", NO_HEADER.as_bytes())]);
    run(&folder, "trivia convert new.csv --to json").refused("--columns question,answer,wrong,wrong");
    let ran = run(&folder, "trivia convert new.csv --to json --columns question,wrong,unused,answer").ok();
    assert!(ran.json()[0]["answer"] == "Titan" && ran.err.contains("Not used: column 3."), "{ran:#?}");
}

#[test]
fn the_dialog_asks_for_them_too_and_a_new_category_moves_no_row() {
    let mut window = importing(NO_HEADER, "this is a guess");
    for (column, role) in [(2, "Not used"), (4, "Right answer")] {
        window.click(&format!("What column {column} holds"));
        window.click(role);
    }
    window.click("Use these columns");
    window.wait_until(|window| window.shows("Not used: column 2."));
    let before = window.control("No category").rect();
    window.click("No category");
    window.click("A new category");
    assert_eq!(window.control("No category").rect().min, before.min);
    window.assert_shows("Which moon has lakes?, Titan");
}
