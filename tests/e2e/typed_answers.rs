//! Banks whose callers type their answers: second answers, and questions that need their choices.

use serde_json::{Value, json};

use crate::scratch::{Scratch, run};
use crate::window_harness::WindowHarness;

const FIRST_NAMES: [&str; 8] = ["Ada", "Boris", "Clementine", "Dov", "Edwina", "Fitz", "Gwendolyn", "Hal"];
const SURNAMES: [&str; 9] =
    ["Quill", "Ravensworth", "Sable", "Thorn", "Underhay", "Vane", "Wick", "Yarrow", "Zell"];
const THINGS: [&str; 7] = ["mill", "lighthouse", "bridge", "chapel", "observatory", "dam", "tower"];

/// Pascal records of a category, a question, an answer, the field that `other` fills, and an alias.
fn board(other: impl Fn(usize, &str) -> String) -> Scratch {
    let string = |text: &str, room: usize| {
        [&[text.len() as u8], text.as_bytes(), &vec![0; room - text.len()]].concat()
    };
    let record = |n: usize| {
        let (surname, thing) = (SURNAMES[n % 9], THINGS[n % 7]);
        let text =
            format!("Who built the {thing} of {} in {}?", ["Ashby", "Coldwater", "Elm"][n % 3], 1700 + n);
        let (answer, alias) =
            (format!("{} {surname}", FIRST_NAMES[n % 8]), ["Kelp", "Baud Rider", ""][n / 5 % 3]);
        [
            vec![(n * n / 7 % 3 + 1) as u8],
            string(&text, 70),
            string(&answer, 30),
            string(&other(n, surname), 30),
            string(alias, 20),
        ]
        .concat()
    };
    let config = Scratch::sample().read("DOORS/TRIVIA/BSTRIV1.CFG");
    Scratch::of(&[("BSDATA.DAT", &(0..70).flat_map(record).collect::<Vec<_>>()), ("BSTRIV.CFG", &config)])
}

fn surname_at_times(n: usize, surname: &str) -> String {
    if n.is_multiple_of(3) { surname.to_owned() } else { String::new() }
}

fn stranger(n: usize) -> String {
    format!(
        "{}{} {}{}",
        ["Mo", "Li", "Jo", "Ka", "Ty"][n % 5],
        ["na", "ra", "ssa"][n % 3],
        ["Oak", "Fern"][n % 2],
        THINGS[n % 7]
    )
}

fn mostly_a_stranger(n: usize, _: &str) -> String {
    if n.is_multiple_of(4) { String::new() } else { stranger(n) }
}

fn roles(board: &Scratch, options: &str) -> Vec<Value> {
    let layout = run(board, format!("trivia layout . --json {options}").trim_end()).ok().json();
    let roles = layout["fields"].as_array().unwrap().iter().map(|field| field["role"].clone());
    roles.skip_while(|role| role != "answer").skip(1).take(2).collect()
}

#[test]
fn the_field_behind_the_answer_is_a_second_one_if_it_is_mostly_blank_or_resembles_it() {
    let seldom = |n: usize, _: &str| if n.is_multiple_of(8) { stranger(n) } else { String::new() };
    for board in [board(surname_at_times), board(|_, surname| surname.to_owned()), board(seldom)] {
        assert_eq!(roles(&board, "--accept"), ["second-answer", "alias"]);
    }
    assert_eq!(roles(&board(|n, _| stranger(n)), "--accept"), ["wrong", "alias"]);
}

#[test]
fn a_field_that_could_be_either_is_confirmed_only_once_the_sysop_has_said_which() {
    let unsure = board(mostly_a_stranger);
    run(&unsure, "trivia layout . --accept").refused("--other-answers");
    assert!(!run(&unsure, "trivia layout . --other-answers wrong").ok().out.contains("second answer"));
    assert_eq!(roles(&unsure, "--accept --other-answers wrong"), ["wrong", "alias"]);
    assert_eq!(roles(&unsure, "--accept --other-answers accepted"), ["second-answer", "alias"]);

    let mut window = WindowHarness::open(board(mostly_a_stranger)).on("Layout");
    window.click("Confirm the layout");
    window.assert_shows("not confirmed");
    window.assert_shows("is read as a second answer");
    window.click("It is a wrong choice");
    assert!(!window.shows("is read as a second answer"));
    window.click("Confirm the layout");
    assert!(window.text(".doorwright/board.toml").contains("\"wrong\""));
}

fn last_question(board: &Scratch) -> Value {
    run(board, "trivia list . --json").ok().rows().last().unwrap().clone()
}

#[test]
fn an_imported_wrong_choice_never_becomes_a_second_answer() {
    let board = confirmed();
    assert_eq!(last_question(&board)["second_answers"], json!(["Wick"]));
    board.write("new.csv", "question,answer,wrong\nWhat is the capital of Turkey?,Ankara,Istanbul\n");
    run(&board, "trivia import . new.csv --category 2").ok();
    assert!(board.text("BSDATA.DAT").contains("Ankara") && !board.text("BSDATA.DAT").contains("Istanbul"));
}

fn confirmed() -> Scratch {
    let board = board(surname_at_times);
    run(&board, "trivia layout . --accept").ok();
    board
}

#[test]
fn nothing_is_imported_through_a_layout_that_takes_second_answers_for_wrong_ones() {
    let board = board(surname_at_times);
    run(&board, "trivia layout . --accept --other-answers wrong").ok();
    board.write("new.csv", "question,answer,wrong\nWhat is the capital of Turkey?,Ankara,Istanbul\n");
    run(&board, "trivia import . new.csv --category 2").refused("--other-answers accepted");
}

#[test]
fn second_answers_come_in_from_yaml_and_survive_a_spreadsheet() {
    let board = confirmed();
    board.write("new.yaml", "How many arms has an octopus?:\n- 8\n- Eight\n- VIII\n");
    run(&board, "trivia import . new.yaml --category 3").ok().says("no room for some other accepted answers");
    assert_eq!(last_question(&board)["second_answers"], json!(["Eight"]));
    board.write("all.csv", run(&board, "trivia export . --to csv --ids").ok().out.replace("Eight", "Ate"));
    assert_eq!(run(&board, "trivia import . all.csv --json").ok().json()["changed"], 1);
    assert_eq!(last_question(&board)["second_answers"], json!(["Ate"]));
}

const MIXED: &str = "category,question,answer,wrong
Science,Which of the following is a noble gas?,Neon,Iron
Science,How heavy is a photon?,None of the above,A gram
Science,Which planet has a day longer than its year?,Venus,Mars
Science,Which metal melts in the hand?,Gallium,Tin
";

#[test]
fn what_cannot_be_typed_is_held_back_and_any_row_can_be_left_out_or_go_to_the_uploads() {
    let board = confirmed();
    board.write("new.csv", MIXED);
    let bank = board.read("BSDATA.DAT");
    let result =
        run(&board, "trivia import . new.csv --leave-out 5 --add-anyway 2 --to-uploads --json").ok().json();
    let skipped: Vec<_> = result["skipped"].as_array().unwrap().iter().map(|row| &row["line"]).collect();
    assert_eq!((json!(skipped), board.read("BSDATA.DAT")), (json!([3, 5]), bank));
    let waiting = run(&board, "trivia list . --uploads --json").ok().json();
    assert_eq!([&waiting[0]["flags"], &waiting[1]["answer"]], [&json!(["needs-choices"]), &json!("Venus")]);
    assert_eq!(run(&board, "trivia import . new.csv --to-uploads --json").ok().json()["added"], 1);
}

#[test]
fn the_dialog_holds_them_back_too() {
    let mut window = WindowHarness::open(confirmed());
    let file = window.outside_file("new.csv", MIXED);
    window.drop_on_window(&file);
    window.wait_until(|window| window.shows("Need choices 2"));
    window.click("Leave it out");
    window.assert_shows("Left out 1");
    window.click("Review in Uploads first");
    window.click("Send 1 question to Uploads");
    assert!(window.text("UPLOAD.DAT").contains("Gallium") && !window.text("UPLOAD.DAT").contains("Venus"));
}

#[test]
fn the_form_edits_a_second_answer() {
    let mut window = WindowHarness::open(confirmed()).on("Questions");
    assert_eq!(window.control("Also accepted").value().as_deref(), Some("Quill"));
    window.fill("Also accepted", "Miss Q");
    assert!(window.text("BSDATA.DAT").contains("Miss Q"));
}
