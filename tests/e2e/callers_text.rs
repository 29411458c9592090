//! Nothing that a caller types locks a question file or reaches the sysop's terminal.

use egui::Key;
use serde_json::json;

use crate::question_commands::rules;
use crate::scratch::{BANK, RECORD, Scratch, UPLOADS, run};
use crate::window_harness::WindowHarness;

/// A record of the sample's bank with another question, and `choice` over its first choice.
fn typed(board: &Scratch, question: &str, choice: &str) -> Vec<u8> {
    let layout = run(board, "trivia layout . --json").ok().json();
    let mut record = board.read(BANK)[..RECORD].to_vec();
    let (mut question, mut choice) = (question, Some(choice));
    for field in layout["fields"].as_array().unwrap() {
        let [at, width] = ["offset", "width"].map(|key| field[key].as_u64().unwrap() as usize);
        let text = match field["role"].as_str().unwrap() {
            "question" => Some(std::mem::take(&mut question)),
            "choice" => choice.take(),
            _ => None,
        };
        if let Some(text) = text {
            record[at..at + width].copy_from_slice(format!("{text:width$}").as_bytes());
        }
    }
    record
}

fn with_arrow_keys(board: &Scratch) -> Vec<u8> {
    typed(board, "Which\x1B[D bird\x1A lays\0the largest egg?", "Emuu\x08")
}

fn has_control_codes(text: &str) -> bool {
    text.contains(|code: char| code.is_control() && !matches!(code, '\r' | '\n'))
}

#[test]
fn control_codes_are_flagged_and_gaps_lock_nothing() {
    let board = Scratch::sample();
    let (arrows, gaps) = (with_arrow_keys(&board), typed(&board, "To be or        to be", "  maybe"));
    board.write(UPLOADS, &gaps);
    assert_eq!(
        run(&board, "trivia list . --uploads --json").ok().json()[0]["question"],
        "To be or        to be"
    );
    board.write(UPLOADS, arrows.repeat(12));
    assert_eq!(run(&board, "trivia list . --uploads --json").ok().json()[0]["flags"][0], "control-codes");
    let merged = run(&board, "trivia merge .").ok();
    assert!(merged.out.contains("0 merged, 12 waiting") && !has_control_codes(&merged.err), "{merged:#?}");
}

#[test]
fn one_key_cleans_an_upload() {
    let board = Scratch::sample();
    let clean = typed(&board, "Which bird lays the largest egg?", "Emu");
    board.write(UPLOADS, with_arrow_keys(&board));
    let mut window = WindowHarness::open(board).on("Uploads");
    window.assert_shows("control codes");
    window.press(Key::C);
    window.save();
    assert_eq!(window.disk.read(UPLOADS), clean);
}

#[test]
fn the_doctor_cleans_a_bank_and_its_exports_import_back() {
    let board = Scratch::sample();
    let (bank, clean) = (board.read(BANK), typed(&board, "Which bird lays the largest egg?", "Emu"));
    board.write(BANK, [bank.clone(), with_arrow_keys(&board).repeat(3)].concat());
    assert!(rules(&board).contains(&"questions-control-codes".to_owned()));
    for format in ["csv", "qa", "json"] {
        let text = run(&board, &format!("trivia export . --to {format}")).ok().out;
        assert!(!has_control_codes(&text), "{format}");
        board.write("all.txt", text);
        let read = run(&board, "trivia convert all.txt --to json").ok().json();
        assert_eq!(read[bank.len() / RECORD + 2]["question"], "Which bird lays the largest egg?");
    }
    run(&board, "check . --fix");
    assert_eq!(board.read(BANK), [bank, clean.repeat(3)].concat());
}

#[test]
fn holes_are_no_uploads() {
    let board = Scratch::sample();
    let upload = board.read(UPLOADS)[..RECORD].to_vec();
    board.write(UPLOADS, [vec![0; RECORD * 5], upload].concat());
    assert_eq!(run(&board, "trivia merge . --json").ok().json(), json!({ "merged": 1, "waiting": 0 }));
    assert_eq!(board.read(UPLOADS), b"");
}

#[test]
fn a_title_with_escapes_is_printed_as_text() {
    let board = Scratch::sample();
    board.write("SF/SFDOOR.MNU", format!("\x1B[2J{}", board.text("SF/SFDOOR.MNU")));
    let ran = run(&board, "menu close . A --dry-run").ok();
    assert!(ran.err.contains("^[[2J") && !has_control_codes(&(ran.out + &ran.err)));
}
