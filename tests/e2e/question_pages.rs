//! The Questions and Layout pages.

use doorwright::actions::questions;
use doorwright::board::BoardPath;
use doorwright_formats::{Category, Question};
use egui::{Key, Modifiers};

use crate::desk::Desk;
use crate::question_commands::{BANK, UPLOADS, unconfirmed};

fn bank(desk: &Desk) -> Vec<Question> {
    questions::readable(desk.board(), &BoardPath::new(BANK)).unwrap().questions().collect()
}

fn questions_page() -> Desk {
    let mut desk = Desk::sample();
    desk.go("Questions");
    desk
}

fn first_row(desk: &Desk) -> String {
    let is_row = |text: &String| text.starts_with("Question ") && text.contains(": ");
    desk.texts().into_iter().find(is_row).unwrap()
}

#[test]
fn a_question_is_found_and_edited_and_undo_restores_its_bytes() {
    let mut desk = questions_page();
    let (before, bytes) = (bank(&desk), desk.text(BANK));
    desk.fill("Search the questions", &before[40].text.to_uppercase());
    assert_eq!(first_row(&desk), format!("Question 41: {}", before[40].text));
    desk.fill("Question", "What is reworded?");
    let mut expected = before;
    expected[40].text = "What is reworded?".to_owned();
    assert_eq!(bank(&desk), expected);
    desk.fill("Choice 1", &"x".repeat(200));
    desk.assert_shows("has 200 characters");
    desk.press(Key::Escape);
    (0..3).for_each(|_| desk.undo());
    assert_eq!(desk.text(BANK), bytes);
}

#[test]
fn a_title_sorts_its_column_and_then_reverses_it() {
    let mut desk = questions_page();
    let mut texts: Vec<_> = bank(&desk).into_iter().map(|question| question.text).collect();
    texts.sort_by_key(|text| text.to_lowercase());
    for expected in [texts.first(), texts.last()] {
        desk.click("Sort by Question");
        assert!(first_row(&desk).ends_with(expected.unwrap()));
    }
}

#[test]
fn a_new_question_joins_the_end_only_once_it_is_whole() {
    let mut desk = questions_page();
    let before = bank(&desk);
    desk.click("Add a question");
    desk.fill("Question", "Which way is up?");
    desk.click("Add to the bank");
    desk.assert_shows("no right answer");
    desk.fill("Choice 1", "Down");
    desk.fill("Choice 2", "Up");
    desk.click("Choice 2 is right");
    desk.click("Add to the bank");
    desk.save();
    let after = bank(&desk);
    let (added, old) = after.split_last().unwrap();
    assert_eq!((old, added.text.as_str(), added.answer()), (&before[..], "Which way is up?", "Up"));
    desk.assert_shows(&format!("Question {}: Which way is up?", after.len()));
}

#[test]
fn a_whole_category_is_moved_by_showing_it_and_selecting_all() {
    let mut desk = questions_page();
    let moved = |question: Question| match question.category == Category::new(2) {
        true => Question { category: Category::new(3), ..question },
        false => question,
    };
    let expected: Vec<_> = bank(&desk).into_iter().map(moved).collect();
    for control in ["Show category", "2 Geography", "Select all", "Move to", "3 Science"] {
        desk.click(control);
    }
    assert_eq!(bank(&desk), expected);
}

#[test]
fn several_questions_are_deleted_by_keyboard_after_a_warning() {
    let mut desk = questions_page();
    let mut expected = bank(&desk);
    desk.press(Key::ArrowDown);
    desk.press_with(Modifiers::SHIFT, Key::ArrowDown);
    desk.assert_shows("remembers who answered what by position");
    desk.press(Key::Delete);
    expected.drain(1..3);
    assert_eq!(bank(&desk), expected);
}

#[test]
fn the_bank_is_read_only_until_the_proposed_layout_is_confirmed() {
    let mut desk = Desk::open(unconfirmed());
    let before = bank(&desk);
    desk.go("Questions");
    desk.assert_shows("Read-only until you confirm");
    desk.press(Key::Delete);
    assert_eq!(bank(&desk), before);
    desk.click("Open the layout");
    desk.assert_shows(&format!("Record 1: {} Answer: {}", before[0].text, before[0].answer()));
    desk.click("Confirm the layout");
    desk.save();
    assert!(questions::writable(desk.board(), &BoardPath::new(UPLOADS)).is_ok());
    desk.go("Questions");
    desk.press(Key::Delete);
    assert_eq!(bank(&desk), before[1..]);
}

#[test]
fn a_correction_reaches_both_files_and_a_senseless_one_says_why() {
    let mut desk = Desk::open(unconfirmed());
    let proposed = questions::readable(desk.board(), &BoardPath::new(BANK)).unwrap().layout().clone();
    let field =
        |role: &str| 1 + proposed.fields().iter().position(|field| field.role.name() == role).unwrap();
    desk.go("Layout");
    desk.click("Correct the layout");
    desk.click(&format!("Role of field {}", field("category")));
    desk.click("unknown");
    desk.assert_shows("One field must be the category");
    desk.click("Use the proposal");
    desk.click(&format!("Role of field {}", field("alias")));
    desk.click("unknown");
    desk.assert_shows("New records get");
    desk.click("Confirm the layout");
    let uploads = questions::writable(desk.board(), &BoardPath::new(UPLOADS)).unwrap();
    assert!(!uploads.is_empty() && uploads.questions().all(|upload| upload.author.is_empty()));
}

#[test]
fn undo_on_the_layout_page_takes_back_a_correction_before_any_other_work() {
    let mut desk = Desk::sample();
    desk.go("Uploads");
    desk.click("Approve all unflagged");
    let merged = desk.text(BANK);
    desk.go("Layout");
    desk.click("Correct the layout");
    desk.click("Role of field 1");
    desk.click("unknown");
    desk.undo();
    assert!(!desk.shows("One field must be the category") && desk.text(BANK) == merged);
    desk.press_with(Modifiers::COMMAND, Key::Y);
    desk.assert_shows("One field must be the category");
    (0..2).for_each(|_| desk.undo());
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn a_missing_bank_is_created_described_from_scratch_and_filled() {
    let disk = unconfirmed();
    [BANK, UPLOADS].into_iter().for_each(|file| std::fs::remove_file(disk.path(file)).unwrap());
    let mut desk = Desk::open(disk);
    desk.go("Questions");
    for control in [
        "Create BSDATA.DAT",
        "Open the layout",
        "Kind of file",
        "Text, with commas between fields",
        "Confirm the layout",
    ] {
        desk.click(control);
    }
    desk.go("Questions");
    desk.click("Add a question");
    desk.fill("Question", "Is it new?");
    desk.fill("Answer", "Yes");
    desk.click("Add to the bank");
    desk.save();
    assert_eq!(desk.disk.text(BANK), "1,\"Is it new?\",\"Yes\"\r\n");
}

#[test]
fn the_overview_counts_questions_before_their_layout_is_confirmed() {
    let mut desk = Desk::open(unconfirmed());
    let questions = bank(&desk).len();
    desk.assert_shows(&format!("{questions} trivia questions"));
    desk.click("Confirm how the questions are read");
    desk.assert_shows("not confirmed");
}

#[test]
fn the_palette_imports_on_the_questions_page() {
    let mut desk = Desk::sample();
    desk.pick_from_palette("import a question bank");
    desk.assert_shows("File to import");
    desk.assert_shows("Search the questions");
}
