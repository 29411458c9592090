//! The Hints page, and the popup's own window.

use doorwright::gui::HintWindow;
use doorwright_formats::hints::HintSource;
use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::desk::Desk;
use crate::scratch::Scratch;

const FILE: &str = "HINTS/CAVE.TXT";
const CAVE: &str = "; The Cave\r\nTOPIC 1 Mouth\r\n  QUESTION 1 How do I see?\r\n    ANSWER 1 Find a\r\n             lamp.\r\n    \
    ANSWER 2 Rub it.\r\n; Spoilers\r\nTOPIC 2 Depths\r\n  QUESTION 1 Who snores?\r\n    ANSWER 1 A bear.\r\n";

fn open(text: &str) -> Desk {
    let mut desk = Desk::open(Scratch::of(&[(FILE, text.as_bytes())]));
    desk.go("Hints");
    desk
}

fn send(desk: &mut Desk, event: Event) {
    desk.harness.event(event);
    desk.settle();
}

fn answers(desk: &Desk, topic: usize) -> Vec<String> {
    HintSource::parse(desk.text(FILE).as_bytes()).hints().topics.remove(topic).questions.remove(0).answers
}

#[test]
fn an_answer_is_typed_indented_previewed_saved_and_undone() {
    let mut desk = open(CAVE);
    desk.click("answer 1.1.2: Rub it.");
    desk.fill("Answer text", "Rub it");
    desk.press(Key::Enter);
    send(&mut desk, Event::Text("twice.".into()));
    desk.assert_shows("► Rub it ");
    desk.save();
    assert_eq!(desk.disk.text(FILE), CAVE.replace("Rub it.", "Rub it\r\n             twice."));
    desk.undo();
    assert_eq!(desk.text(FILE), CAVE);
    desk.fill("Answer text", "5 €");
    desk.assert_shows("DOS has no character €");
}

#[test]
fn a_source_is_written_from_nothing_by_keyboard() {
    let mut desk = Desk::open(Scratch::of(&[("README", b"")]));
    desk.go("Hints");
    desk.click("Create a hint source");
    desk.fill("Game", "Cave");
    desk.press(Key::Enter);
    desk.click("Add topic");
    for text in ["Mouth", "Why?", "Because."] {
        send(&mut desk, Event::Text(text.into()));
        desk.press_with(Modifiers::COMMAND, Key::Enter);
    }
    send(&mut desk, Event::Text("So.".into()));
    desk.save();
    assert_eq!(
        desk.disk.text(FILE),
        "; Cave\r\n; A hint source for POPHINT.\r\nTOPIC 1 Mouth\r\n  QUESTION 1 Why?\r\n    ANSWER 1 Because.\r\n    ANSWER 2 So.\r\n"
    );
}

#[test]
fn the_outlines_keys_move_paste_and_delete() {
    let mut desk = open(CAVE);
    desk.click("answer 1.1.1: Find a lamp.");
    desk.press(Key::ArrowDown);
    desk.press_with(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(answers(&desk, 1), ["Rub it.", "A bear."]);
    send(&mut desk, Event::Paste("One\n\nTwo\n".into()));
    desk.press(Key::Delete);
    assert_eq!(answers(&desk, 1), ["Rub it.", "One", "A bear."]);
    desk.click("Paste answers…");
    desk.fill("Lines to paste", "It’s big");
    desk.click("Use the nearest DOS characters");
    desk.click("Add answers");
    assert_eq!(answers(&desk, 1)[3], "It's big");
}

#[test]
fn a_row_is_dragged_into_another_question() {
    let mut desk = open(CAVE);
    let from = desk.control("answer 2.1.1: A bear.").rect().center();
    let to = desk.control("answer 1.1.2: Rub it.").rect().center() - vec2(0.0, 6.0);
    desk.harness.hover_at(from);
    desk.harness.drag_at(from);
    desk.harness.hover_at(from.lerp(to, 0.5));
    desk.harness.hover_at(to);
    desk.settle();
    desk.harness.drop_at(to);
    desk.settle();
    assert_eq!(answers(&desk, 0), ["Find a\nlamp.", "A bear.", "Rub it."]);
    desk.assert_shows("1 problem");
}

#[test]
fn outline_source_and_popup_follow_each_other() {
    let mut desk = open(CAVE);
    desk.click("Source");
    desk.click("question 2.1: Who snores?");
    assert_eq!(desk.control("Source text").value().unwrap(), "  QUESTION 1 Who snores?");
    desk.assert_shows("► Who snores?");
    desk.press(Key::F6);
    desk.press(Key::Enter);
    assert_eq!(desk.control("Source text").value().unwrap(), "    ANSWER 1 A bear.");
    desk.control("Source text").focus();
    desk.settle();
    (0..4).for_each(|_| desk.press(Key::ArrowUp));
    desk.assert_shows("► Rub it.");
    desk.click("Outline");
    assert_eq!(desk.control("Answer text").value().unwrap(), "Rub it.");
}

#[test]
fn typing_in_the_source_indents_and_undoes() {
    let mut desk = open(CAVE);
    desk.click("Source");
    desk.click("answer 2.1.1: A bear.");
    desk.press(Key::Enter);
    desk.press(Key::Enter);
    ["B", "i", "g", "x"].into_iter().for_each(|text| send(&mut desk, Event::Text(text.into())));
    desk.press(Key::Backspace);
    assert_eq!(desk.text(FILE), format!("{CAVE}             Big\r\n"));
    desk.undo();
    desk.undo();
    assert_eq!(desk.text(FILE), CAVE);
}

#[test]
fn find_and_replace_changes_only_the_matches() {
    let mut desk = open(CAVE);
    desk.press_with(Modifiers::COMMAND, Key::F);
    desk.fill("Find", "LAMP");
    desk.assert_shows("1 of 1");
    desk.fill("Replace with", "torch");
    desk.click("Replace");
    desk.fill("Find", "th");
    desk.fill("Replace with", "ss");
    desk.click("Match case");
    desk.click("Replace all");
    assert_eq!(desk.text(FILE), CAVE.replace("lamp", "torch").replace("th", "ss"));
}

#[test]
fn a_cut_line_is_shown_cut_and_repaired() {
    let mut desk = open(&CAVE.replace("             lamp", "           lamp"));
    desk.click("Next problem");
    desk.assert_shows("Line 5: POPHINT will cut \"la\"");
    desk.assert_shows("║ mp.");
    desk.click("Indent the line");
    assert_eq!(desk.text(FILE), CAVE);
}

#[test]
fn the_palette_finds_a_question_and_outside_changes_show() {
    let mut desk = open(CAVE);
    desk.go("Overview");
    desk.press_with(Modifiers::COMMAND, Key::K);
    desk.fill("Search", "snores");
    desk.press(Key::Enter);
    assert_eq!(desk.control("Question text").value().unwrap(), "Who snores?");
    desk.disk.write(FILE, CAVE.replace("snores", "growls"));
    desk.wait_until(|desk| desk.shows("► Who growls?"));
    desk.press_with(Modifiers::COMMAND, Key::F);
    send(&mut desk, Event::Text("growls".into()));
    desk.press(Key::Escape);
    send(&mut desk, Event::Text("hums".into()));
    assert_eq!(desk.text(FILE), CAVE.replace("snores", "hums"));
}

#[test]
fn the_builder_turns_keys_into_a_code_and_the_popup_obeys() {
    let mut desk = open(CAVE);
    desk.click("Publish");
    desk.click("Press the hot key's keys");
    desk.press_with(Modifiers::ALT, Key::F5);
    desk.click("/B Black and white");
    desk.fill("Swap folder", r"D:\TMP");
    desk.assert_shows(r"POPHINT C:\HINTS\CAVE.HNT /B /H 083F /S D:\TMP");
    desk.assert_shows(r"POPHINT C:\HINTS\CAVE.HNT /U");
    desk.fill("Hot key code", "0023");
    desk.assert_shows("must be 01 to 0F");
    desk.click("Press the hot key's keys");
    desk.press_with(Modifiers::CTRL | Modifiers::COMMAND, Key::K);
    desk.assert_shows("/H 0425");
    desk.fill("Hot key code", "0824");
    desk.click("Try it");
    assert!(!desk.shows("Mouth"));
    desk.press_with(Modifiers::ALT, Key::J);
    desk.assert_shows("► Mouth");
}

#[test]
fn an_export_asks_before_replacing_and_imports_again() {
    let mut desk = open(CAVE);
    desk.disk.write("HINTS/CAVE.uhs", "mine");
    desk.click("Publish");
    desk.click("UHS 88a…");
    desk.click("Export");
    assert_eq!(desk.disk.text("HINTS/CAVE.uhs"), "mine");
    desk.click("Replace it");
    desk.assert_shows("answer 1 was joined into one line");
    desk.click("Done");
    desk.click("Import…");
    let exported = desk.disk.path("HINTS/CAVE.uhs");
    desk.fill("File to import", exported.to_str().unwrap());
    desk.click("Read");
    desk.click("Create");
    desk.assert_shows("is already there");
    desk.fill("File name", "again");
    desk.click("Create");
    assert!(desk.text("HINTS/AGAIN.TXT").contains("ANSWER 1 Find a lamp.\r\n"));
}

#[test]
#[ignore = "needs DOSBox and nasm"]
fn compiling_in_the_window_is_a_change_that_the_next_edit_makes_stale() {
    let disk = Scratch::of(&[(FILE, CAVE.as_bytes())]);
    crate::hint_commands::assemble_makehint(&disk, "MAKEHINT.EXE");
    let mut desk = Desk::open(disk);
    desk.go("Hints");
    desk.click("Publish");
    desk.click("Compile");
    desk.save();
    assert_eq!(desk.disk.text("HINTS/CAVE.HNT"), format!("HNT{CAVE}"));
    let compiled = std::fs::File::options().write(true).open(desk.disk.path("HINTS/CAVE.HNT")).unwrap();
    compiled.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    desk.wait_until(|desk| desk.shows("is older than its source"));
    desk.click("Compile");
    desk.wait_until(|desk| desk.shows("is up to date"));
    desk.click("Outline");
    desk.fill("Topic title", "Door");
    desk.click("Publish");
    desk.assert_shows("is older than its source");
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
