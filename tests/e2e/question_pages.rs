//! The Questions and Layout pages.

use doorwright::board::BoardPath;
use doorwright::games::trivia::questions;
use doorwright_formats::{Category, Question};
use egui::{Key, Modifiers};

use crate::question_commands::unconfirmed;
use crate::scratch::{BANK, UPLOADS};
use crate::window_harness::WindowHarness;

fn bank(window: &WindowHarness) -> Vec<Question> {
    questions::readable(window.board(), &BoardPath::new(BANK)).unwrap().questions().collect()
}

fn first_row(window: &WindowHarness) -> String {
    let is_row = |text: &String| text.starts_with("Question ") && text.contains(": ");
    window.texts().into_iter().find(is_row).unwrap()
}

#[test]
fn a_question_is_found_and_edited_and_undo_restores_its_bytes() {
    let mut window = WindowHarness::sample().on("Questions");
    let (before, bytes) = (bank(&window), window.text(BANK));
    window.fill("Search the questions", &before[40].text.to_uppercase());
    assert_eq!(first_row(&window), format!("Question 41: {}", before[40].text));
    window.fill("Question", "What is reworded?");
    let mut expected = before;
    expected[40].text = "What is reworded?".to_owned();
    assert_eq!(bank(&window), expected);
    window.fill("Choice 1", &"x".repeat(200));
    window.assert_shows("has 200 characters");
    window.press(Key::Escape);
    (0..3).for_each(|_| window.undo());
    assert_eq!(window.text(BANK), bytes);
}

#[test]
fn a_title_sorts_its_column_and_then_reverses_it() {
    let mut window = WindowHarness::sample().on("Questions");
    let mut texts: Vec<_> = bank(&window).into_iter().map(|question| question.text).collect();
    texts.sort_by_key(|text| text.to_lowercase());
    for expected in [texts.first(), texts.last()] {
        window.click("Sort by Question");
        assert!(first_row(&window).ends_with(expected.unwrap()));
    }
}

#[test]
fn a_new_question_joins_the_end_only_once_it_is_whole() {
    let mut window = WindowHarness::sample().on("Questions");
    let before = bank(&window);
    window.click("Add a question");
    window.fill("Question", "Which way is up?");
    window.click("Add to the bank");
    window.assert_shows("no right answer");
    window.fill("Choice 1", "Down");
    window.fill("Choice 2", "Up");
    window.click("Choice 2 is right");
    window.click("Add to the bank");
    window.save();
    let after = bank(&window);
    let (added, old) = after.split_last().unwrap();
    assert_eq!((old, added.text.as_str(), added.answer()), (&before[..], "Which way is up?", "Up"));
    window.assert_shows(&format!("Question {}: Which way is up?", after.len()));
}

#[test]
fn a_whole_category_is_moved_by_showing_it_and_selecting_all() {
    let mut window = WindowHarness::sample().on("Questions");
    let moved = |question: Question| match question.category == Category::new(2) {
        true => Question { category: Category::new(3), ..question },
        false => question,
    };
    let expected: Vec<_> = bank(&window).into_iter().map(moved).collect();
    window.click_each(&["Show category", "2 Geography", "Select all", "Move to", "3 Science"]);
    assert_eq!(bank(&window), expected);
}

#[test]
fn several_questions_are_deleted_by_keyboard_after_a_warning() {
    let mut window = WindowHarness::sample().on("Questions");
    let mut expected = bank(&window);
    window.press(Key::ArrowDown);
    window.press_with(Modifiers::SHIFT, Key::ArrowDown);
    window.assert_shows("remembers answered questions by number");
    window.press(Key::Delete);
    expected.drain(1..3);
    assert_eq!(bank(&window), expected);
}

#[test]
fn the_bank_is_read_only_until_the_proposed_layout_is_confirmed() {
    let mut window = WindowHarness::open(unconfirmed());
    let before = bank(&window);
    window.go("Questions");
    window.assert_shows("Read-only until you confirm");
    window.press(Key::Delete);
    assert_eq!(bank(&window), before);
    window.click("Open the layout");
    window.assert_shows(&format!("Record 1: {} Answer: {}", before[0].text, before[0].answer()));
    window.click("Confirm the layout");
    window.save();
    assert!(questions::writable(window.board(), &BoardPath::new(UPLOADS)).is_ok());
    // Confirming leads back to the page that asked for it.
    window.press(Key::Delete);
    assert_eq!(bank(&window), before[1..]);
}

#[test]
fn a_second_layout_is_shown_before_it_can_be_confirmed() {
    let disk = unconfirmed();
    let upload =
        |n| format!("{},\"What is {n} plus {n}?\",\"{}\",\"none\",\"one\",\"odd\"\r\n", n % 8 + 1, n + n);
    std::fs::write(disk.path(UPLOADS), (1..40).map(upload).collect::<String>()).unwrap();
    let mut window = WindowHarness::open(disk).on("Layout");
    window.click("Next: UPLOAD.DAT");
    window.assert_shows("Record 1: What is 1 plus 1?");
    assert!(questions::writable(window.board(), &BoardPath::new(UPLOADS)).is_err());
    window.click("Confirm the layout");
    for file in [BANK, UPLOADS] {
        assert!(questions::writable(window.board(), &BoardPath::new(file)).is_ok());
    }
}

#[test]
fn a_correction_reaches_both_files_and_a_senseless_one_says_why() {
    let mut window = WindowHarness::open(unconfirmed());
    let proposed = questions::readable(window.board(), &BoardPath::new(BANK)).unwrap().layout().clone();
    let field =
        |role: &str| 1 + proposed.fields().iter().position(|field| field.role.name() == role).unwrap();
    window.go("Layout");
    window.click("Correct the layout");
    window.click(&format!("Role of field {}", field("category")));
    window.click("unknown");
    window.assert_shows("One field must be the category");
    window.click("Use the proposal");
    window.click(&format!("Role of field {}", field("alias")));
    window.click("unknown");
    window.assert_shows("New records get");
    window.click("Confirm the layout");
    let uploads = questions::writable(window.board(), &BoardPath::new(UPLOADS)).unwrap();
    assert!(!uploads.is_empty() && uploads.questions().all(|upload| upload.author.is_empty()));
}

#[test]
fn undo_on_the_layout_page_takes_back_a_correction_before_any_other_work() {
    let mut window = WindowHarness::sample().on("Uploads");
    window.click("Approve all unflagged");
    let merged = window.text(BANK);
    window.go("Layout");
    window.click_each(&["Correct the layout", "Role of field 1", "unknown"]);
    window.undo();
    assert!(!window.shows("One field must be the category") && window.text(BANK) == merged);
    window.press_with(Modifiers::COMMAND, Key::Y);
    window.assert_shows("One field must be the category");
    (0..2).for_each(|_| window.undo());
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn a_missing_bank_is_created_described_from_scratch_and_filled() {
    let disk = unconfirmed();
    [BANK, UPLOADS].into_iter().for_each(|file| std::fs::remove_file(disk.path(file)).unwrap());
    let mut window = WindowHarness::open(disk).on("Questions");
    window.click_each(&[
        "Create BSDATA.DAT",
        "Open the layout",
        "Kind of file",
        "Text, with commas between fields",
        "Confirm the layout",
    ]);
    window.go("Questions");
    window.click("Add a question");
    window.fill("Question", "Is it new?");
    window.fill("Answer", "Yes");
    window.click("Add to the bank");
    window.save();
    assert_eq!(window.disk.text(BANK), "1,\"Is it new?\",\"Yes\"\r\n");
}

#[test]
fn the_overview_counts_questions_before_their_layout_is_confirmed() {
    let mut window = WindowHarness::open(unconfirmed());
    let questions = bank(&window).len();
    window.assert_shows(&format!("{questions} questions"));
    window.click("Check the layout");
    window.assert_shows("not confirmed");
}

#[test]
fn the_palette_imports_on_the_questions_page() {
    let mut window = WindowHarness::sample();
    window.pick_from_palette("import a question bank");
    window.assert_shows("File to import");
    window.assert_shows("Search the questions");
}
