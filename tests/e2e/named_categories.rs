//! Question files that spell out their categories, and repairs that must not trust a wrong layout.

use doorwright_formats::Category;
use doorwright_formats::trivia::config::TriviaConfig;
use serde_json::json;

use crate::question_commands::rules;
use crate::scratch::{Scratch, run, shared};

const SETTINGS: &str = "C:\\SF\\\r\nDOOR.SYS\r\nN\r\n0\r\n3\r\n10\r\nSysop\r\nMy BBS\r\nTOP.ANS\r\nTOP.ASC";
const NAMES: [&str; 3] = ["Star Maps", "Old Films", "Rivers"];

fn records(numbers: std::ops::Range<usize>, names: [&str; 3]) -> String {
    let record = |n: usize| {
        let question =
            format!("{} is the one that has {} parts?", ["What", "Which of these", "Who"][n % 3], n * 37);
        let choices =
            ["Oak", "Maple", "Willow", "Elm"].map(|tree| format!("{:25}", format!("{tree} {}", n * 7)));
        format!(
            "{:20}{question:70}{}{}",
            names[n * n / 7 % 3],
            choices.concat(),
            ["A", "B", "C", "D"][n * 5 / 3 % 4]
        )
    };
    numbers.map(record).collect()
}

fn board() -> Scratch {
    let mut config = TriviaConfig::parse(format!("{SETTINGS}{}", "\r\n".repeat(17)).as_bytes());
    Category::all().zip(NAMES).for_each(|(category, name)| config.set_category(category, name).unwrap());
    let (bank, uploads) = (records(0..70, NAMES), records(70..76, NAMES));
    Scratch::of(&[
        ("BSTRIV.CFG", &config.to_bytes()),
        ("BSDATA.DAT", bank.as_bytes()),
        ("UPLOAD.DAT", uploads.as_bytes()),
    ])
}

#[test]
fn they_are_accepted_and_renamed_and_no_fix_touches_them() {
    let board = board();
    run(&board, "trivia category . 1 Comets").refused("not confirmed");
    let layout = run(&board, "trivia layout . --accept --json").ok().json();
    assert_eq!((&layout["header_size"], &layout["fields"][0]["first"]), (&0.into(), &"name".into()));
    run(&board, "check . --fix");
    assert_eq!(board.text("BSDATA.DAT"), records(0..70, NAMES));
    run(&board, "trivia category . 1 Comets").ok();
    let renamed = ["Comets", NAMES[1], NAMES[2]];
    assert_eq!(
        (board.text("BSDATA.DAT"), board.text("UPLOAD.DAT")),
        (records(0..70, renamed), records(70..76, renamed))
    );
    assert_eq!(run(&board, "trivia list . --json").ok().json()[0]["category"], 1);
    run(&board, "trivia category . 1 rivers").refused("same name");
    run(&board, "trivia category . 1 Comets-and-other-visitors").refused("room for 20");
    run(&board, "trivia category . 1 ''").refused("Move or delete");
    run(&board, "trivia category . 1 '' --move-to 3").ok();
    assert_eq!(board.text("BSDATA.DAT"), records(0..70, [NAMES[2], NAMES[1], NAMES[2]]));
}

#[test]
fn a_stored_layout_that_takes_a_name_for_a_count_cuts_nothing() {
    let board = board();
    let fields = [("unknown", 16), ("question", 70), ("answer", 100), ("category", 1), ("unknown", 4)].map(
        |(role, width)| {
            let first = if role == "category" { "A" } else { "1" };
            format!("{{ role = '{role}', storage = 'padded', width = {width}, first = '{first}' }}")
        },
    );
    let layout = format!(
        "shape = 'fixed'\nheader = 4\ncount = {{ storage = 'binary', width = 4 }}\nfields = [{}]",
        fields.join(",")
    );
    board.write(".doorwright/board.toml", format!("version = 1\n[folders.'.'.questions_layout]\n{layout}\n"));
    assert!(rules(&board).contains(&"questions-misfit".to_owned()));
    run(&board, "check . --fix");
    assert_eq!(board.text("BSDATA.DAT"), records(0..70, NAMES));
}

#[test]
fn an_ending_that_both_files_have_is_not_cut_off() {
    let board = board();
    run(&board, "trivia layout . --accept").ok();
    ["BSDATA.DAT", "UPLOAD.DAT"].iter().for_each(|name| board.write(name, board.text(name) + "END"));
    run(&board, "check . --fix").prints("No repair is offered");
    assert!(board.text("BSDATA.DAT").ends_with("END") && board.text("UPLOAD.DAT").ends_with("END"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_cases_read_whole() {
    let lists = [("basic", 366), ("pascal", 353)].map(|(kind, size)| {
        let board = Scratch::copy_of(&shared(&format!("cases/questions/named-categories-{kind}")));
        let before = ["BSDATA.DAT", "UPLOAD.DAT"].map(|name| board.read(name));
        let layout = run(&board, "trivia layout . --accept --json").ok().json();
        let sizes = ["/record_size", "/header_size", "/questions", "/uploads/questions"]
            .map(|key| layout.pointer(key));
        assert_eq!(json!(sizes), json!([size, 0, 69, 60]));
        run(&board, "check . --fix");
        assert_eq!(["BSDATA.DAT", "UPLOAD.DAT"].map(|name| board.read(name)), before);
        let list = run(&board, "trivia list . --json").ok().rows();
        list.iter()
            .map(|entry| ["category", "question", "answer"].map(|key| entry[key].clone()))
            .collect::<Vec<_>>()
    });
    assert_eq!(lists[0], lists[1]);
}
