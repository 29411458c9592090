//! The Hints page, and the popup's own window.

use doorwright::gui::HintWindow;
use doorwright_formats::hints::HintSource;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

const FILE: &str = "HINTS/CAVE.TXT";
const CAVE: &str = "; The Cave\r\nTOPIC 1 Mouth\r\n  QUESTION 1 How do I see?\r\n    ANSWER 1 Find a\r\n             lamp.\r\n    \
    ANSWER 2 Rub it.\r\n; Spoilers\r\nTOPIC 2 Depths\r\n  QUESTION 1 Who snores?\r\n    ANSWER 1 A bear.\r\n";

fn open(text: &str) -> WindowHarness {
    WindowHarness::open(Scratch::of(&[(FILE, text.as_bytes())])).on("Hints")
}

fn answers(window: &WindowHarness, topic: usize) -> Vec<String> {
    HintSource::parse(window.text(FILE).as_bytes()).hints().topics.remove(topic).questions.remove(0).answers
}

#[test]
fn an_answer_is_typed_indented_previewed_saved_and_undone() {
    let mut window = open(CAVE);
    window.click("answer 1.1.2: Rub it.");
    window.fill("Answer text", "Rub it");
    window.press(Key::Enter);
    window.type_text("twice.");
    window.assert_shows("► Rub it ");
    window.save();
    assert_eq!(window.disk.text(FILE), CAVE.replace("Rub it.", "Rub it\r\n             twice."));
    window.undo();
    assert_eq!(window.text(FILE), CAVE);
    window.fill("Answer text", "5 €");
    window.assert_shows("DOS has no character €");
}

#[test]
fn a_source_is_written_from_nothing_by_keyboard() {
    let mut window = WindowHarness::open(Scratch::of(&[("README", b"")])).on("Hints");
    window.click("Create a hint source");
    window.fill("Game", "Cave");
    window.press(Key::Enter);
    window.click("Add topic");
    for text in ["Mouth", "Why?", "Because."] {
        window.type_text(text);
        window.press_with(Modifiers::COMMAND, Key::Enter);
    }
    window.type_text("So.");
    window.save();
    assert_eq!(
        window.disk.text(FILE),
        "; Cave\r\n; A hint source for POPHINT.\r\nTOPIC 1 Mouth\r\n  QUESTION 1 Why?\r\n    ANSWER 1 Because.\r\n    ANSWER 2 So.\r\n"
    );
}

#[test]
fn the_outlines_keys_move_paste_and_delete() {
    let mut window = open(CAVE);
    window.click("answer 1.1.1: Find a lamp.");
    window.press(Key::ArrowDown);
    window.press_with(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(answers(&window, 1), ["Rub it.", "A bear."]);
    window.send(Event::Paste("One\n\nTwo\n".into()));
    window.press(Key::Delete);
    assert_eq!(answers(&window, 1), ["Rub it.", "One", "A bear."]);
    window.click("Paste answers…");
    window.fill("Lines to paste", "It’s Łem");
    window.click("Use the nearest DOS characters");
    window.click("Add answers");
    assert_eq!(answers(&window, 1)[3], "It's Lem");
}

#[test]
fn what_is_typed_after_a_click_on_add_goes_into_the_new_item() {
    let mut window = open(CAVE);
    for (button, text) in [("Add topic", "Cellar"), ("Add question", "Dark?"), ("Add answer", "Light it.")] {
        window.click_with_pointer(button);
        window.type_text(text);
        assert!(window.text(FILE).contains(text), "{button}");
    }
}

#[test]
fn a_row_is_dragged_into_another_question() {
    let mut window = open(CAVE);
    let from = window.control("answer 2.1.1: A bear.").rect().center();
    let to = window.control("answer 1.1.2: Rub it.").rect().center() - vec2(0.0, 6.0);
    window.drag(from, to);
    assert_eq!(answers(&window, 0), ["Find a\nlamp.", "A bear.", "Rub it."]);
    window.assert_shows("1 problem");
}

#[test]
fn outline_source_and_popup_follow_each_other() {
    let mut window = open(CAVE);
    window.click("Source");
    window.click("question 2.1: Who snores?");
    assert_eq!(window.control("Source text").value().unwrap(), "  QUESTION 1 Who snores?");
    assert!(!window.shows("► Who snores?"), "the source gets the preview's room");
    window.press(Key::F6);
    window.assert_shows("► Who snores?");
    window.press(Key::Enter);
    window.press(Key::F6);
    assert_eq!(window.control("Source text").value().unwrap(), "    ANSWER 1 A bear.");
    window.focus("Source text");
    (0..4).for_each(|_| window.press(Key::ArrowUp));
    window.click("Outline");
    window.assert_shows("► Rub it.");
    assert_eq!(window.control("Answer text").value().unwrap(), "Rub it.");
}

#[test]
fn typing_in_the_source_indents_and_undoes() {
    let mut window = open(CAVE);
    window.click("Source");
    window.click("answer 2.1.1: A bear.");
    window.press(Key::Enter);
    window.press(Key::Enter);
    ["B", "i", "g", "x"].into_iter().for_each(|text| window.type_text(text));
    window.press(Key::Backspace);
    assert_eq!(window.text(FILE), format!("{CAVE}             Big\r\n"));
    window.undo();
    window.undo();
    assert_eq!(window.text(FILE), CAVE);
}

#[test]
fn find_and_replace_changes_only_the_matches() {
    let mut window = open(CAVE);
    window.press_with(Modifiers::COMMAND, Key::F);
    window.fill("Find", "LAMP");
    window.assert_shows("1 of 1");
    window.fill("Replace with", "torch");
    window.click("Replace");
    window.fill("Find", "th");
    window.fill("Replace with", "ss");
    window.click("Match case");
    window.click("Replace all");
    assert_eq!(window.text(FILE), CAVE.replace("lamp", "torch").replace("th", "ss"));
}

#[test]
fn a_cut_line_is_shown_cut_and_repaired() {
    let mut window = open(&CAVE.replace("             lamp", "           lamp"));
    window.click("Next problem");
    window.assert_shows("Line 5: POPHINT will cut \"la\"");
    window.press(Key::F6);
    window.assert_shows("║ mp.");
    window.press(Key::F6);
    window.click("Indent the line");
    assert_eq!(window.text(FILE), CAVE);
}

#[test]
fn the_palette_finds_a_question_and_outside_changes_show() {
    let mut window = open(CAVE);
    window.go("Overview");
    window.pick_from_palette("snores");
    assert_eq!(window.control("Question text").value().unwrap(), "Who snores?");
    window.disk.write(FILE, CAVE.replace("snores", "growls"));
    window.wait_until(|window| window.shows("► Who growls?"));
    window.press_with(Modifiers::COMMAND, Key::F);
    window.type_text("growls");
    window.press(Key::Escape);
    window.type_text("hums");
    assert_eq!(window.text(FILE), CAVE.replace("snores", "hums"));
}

#[test]
fn the_builder_turns_keys_into_a_code_and_the_popup_obeys() {
    let mut window = open(CAVE);
    window.click("Publish");
    window.click("Press the hot key's keys");
    window.press_with(Modifiers::ALT, Key::F5);
    assert!(window.texts().contains(&"Options".to_owned()));
    window.click("/B Black and white");
    window.fill("Swap folder", r"D:\TMP");
    window.assert_shows(r"POPHINT C:\HINTS\CAVE.HNT /B /H 083F /S D:\TMP");
    window.assert_shows(r"POPHINT C:\HINTS\CAVE.HNT /U");
    window.fill("Hot key code", "0023");
    window.assert_shows("must be 01 to 0F");
    window.click("Press the hot key's keys");
    window.press_with(Modifiers::CTRL | Modifiers::COMMAND, Key::K);
    window.assert_shows("/H 0425");
    window.fill("Hot key code", "0824");
    window.click("Try it");
    assert!(!window.shows("Mouth"));
    window.press_with(Modifiers::ALT, Key::J);
    window.assert_shows("► Mouth");
}

#[test]
fn an_export_asks_before_replacing_and_imports_again() {
    let mut window = open(CAVE);
    window.disk.write("HINTS/CAVE.uhs", "mine");
    window.click_each(&["Publish", "UHS 88a…", "Export"]);
    assert_eq!(window.disk.text("HINTS/CAVE.uhs"), "mine");
    window.click("Replace it");
    window.assert_shows("answer 1 was joined into one line");
    window.click("Done");
    window.click("Import…");
    let exported = window.disk.path("HINTS/CAVE.uhs");
    window.fill("File to import", exported.to_str().unwrap());
    window.click("Read");
    window.click("Create");
    window.assert_shows("is already there");
    window.fill("File name", "again");
    window.click("Create");
    assert!(window.text("HINTS/AGAIN.TXT").contains("ANSWER 1 Find a lamp.\r\n"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn compiling_in_the_window_is_a_change_that_the_next_edit_makes_stale() {
    let disk = Scratch::of(&[(FILE, CAVE.as_bytes())]);
    crate::hint_commands::assemble_makehint(&disk, "MAKEHINT.EXE");
    let mut window = WindowHarness::open(disk).on("Hints");
    window.click("Publish");
    window.click("Compile");
    window.save();
    assert_eq!(window.disk.text("HINTS/CAVE.HNT"), format!("HNT{CAVE}"));
    let compiled = std::fs::File::options().write(true).open(window.disk.path("HINTS/CAVE.HNT")).unwrap();
    compiled.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    window.wait_until(|window| window.shows("is older than its source"));
    window.click("Compile");
    window.wait_until(|window| window.shows("is up to date"));
    window.click("Outline");
    window.fill("Topic title", "Door");
    window.click("Publish");
    window.assert_shows("is older than its source");
}

#[test]
fn the_popups_own_window_takes_keys_at_once() {
    let mut window =
        Harness::builder().build_eframe(|_| HintWindow::new(HintSource::parse(CAVE.as_bytes()), false));
    window.run_steps(3);
    for key in [Key::Enter, Key::Enter, Key::PageDown] {
        window.key_press(key);
        window.run_steps(2);
    }
    let screen = window.get_by_label("Preview screen").value().unwrap();
    assert!(screen.contains("► Rub it.") && screen.lines().count() == 10, "{screen}");
}

#[test]
fn a_walkthrough_is_imported_once_its_outline_has_been_shown() {
    let mut window = open(CAVE);
    let file = window
        .outside_file("moor.md", "## Bog\n\nHow do I cross?\n- Use\n- the plank.\n- Where is it\n- Ask.\n");
    window.drop_on_window(&file);
    window.wait_until(|window| window.shows("Imported question: How do I cross?"));
    assert_eq!(window.board().unsaved().count(), 0);
    window.click_each(&[
        "Create",
        "answer 1.1.3: Where is it",
        "Make a question",
        "answer 1.1.2: the plank.",
        "Join",
    ]);
    let questions =
        HintSource::parse(window.text("HINTS/MOOR.TXT").as_bytes()).hints().topics.remove(0).questions;
    let questions: Vec<_> =
        questions.iter().map(|question| format!("{} {:?}", question.text, question.answers)).collect();
    assert_eq!(questions, [r#"How do I cross? ["Use the plank."]"#, r#"Where is it ["Ask."]"#]);
}

#[test]
fn a_long_answer_wraps_by_itself_and_a_warning_moves_no_button() {
    let mut window = open(CAVE);
    window.click("answer 1.1.2: Rub it.");
    let places = |window: &WindowHarness| ["Delete", "Add answer"].map(|label| window.control(label).rect());
    let before = places(&window);
    window.fill("Answer text", &"word ".repeat(20));
    assert_eq!(answers(&window, 0)[1].lines().map(str::len).collect::<Vec<_>>(), [74, 24]);
    window.fill("Answer text", "Łódź");
    window.assert_shows("Not saved");
    assert_eq!(places(&window), before);
}

#[test]
fn an_answer_is_split_at_the_cursor_or_into_sentences() {
    let mut window = open(CAVE);
    window.click("answer 1.1.2: Rub it.");
    window.fill("Answer text", "Rub it. Wait. Wish well");
    (0..4).for_each(|_| window.press(Key::ArrowLeft));
    window.click_with_pointer("Split at cursor");
    assert_eq!(answers(&window, 0)[1..], ["Rub it. Wait. Wish", "well"]);
    window.click("answer 1.1.2: Rub it. Wait. Wish");
    window.click("Split sentences");
    assert_eq!(answers(&window, 0)[1..], ["Rub it.", "Wait.", "Wish", "well"]);
}

#[test]
fn a_new_last_answer_gets_its_number_and_the_popup_follows_it() {
    let mut window = open("TOPIC 1 Mouth\r\n  QUESTION 1 Dark?\r\n    ANSWER 1 1.  Look.\r\n");
    window.click("answer 1.1.1: 1.  Look.");
    window.click("Add answer");
    window.type_text("Squint.");
    assert_eq!(answers(&window, 0), ["1.  Look.", "2.  Squint."]);
    window.assert_shows("► 2.  Squint.");
}

#[test]
fn a_board_with_pophint_lists_hints_and_imports_a_hint_a_sentence() {
    let mut window = WindowHarness::open(Scratch::of(&[("HINTS/POPHINT.EXE", b"MZ".as_slice())]));
    let file = window.outside_file("cave.md", "# Mouth\nHow do I see?\nFind a lamp. Rub it.\n");
    window.click("Hints page");
    window.drop_on_window(&file);
    window.click("One hint a sentence");
    window.click("Create");
    assert_eq!(answers(&window, 0), ["Find a lamp.", "Rub it."]);
}
