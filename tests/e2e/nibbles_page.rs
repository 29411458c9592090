//! The Nibbles page.

use doorwright_formats::nibbles::Levels;
use egui::{Key, Modifiers, vec2};

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

const LEVELS: &str = "NIBBLES/LEVELS.ASM";
const CONSTANTS: &str = "NIBBLES/NIBBLES.ASM";

fn changed_lines(window: &WindowHarness, path: &str) -> Vec<String> {
    let (saved, edited) = (window.disk.text(path), window.text(path));
    assert_eq!(saved.lines().count(), edited.lines().count());
    saved.lines().zip(edited.lines()).filter(|(old, new)| old != new).map(|(_, new)| new.to_owned()).collect()
}

#[test]
fn a_board_without_the_files_can_play_and_create_them() {
    let mut window = WindowHarness::open(Scratch::of(&[("README", b"")])).on("Nibbles");
    window.assert_shows("High score 1500");
    window.click("Create LEVELS.ASM");
    window.save();
    assert_eq!(Levels::parse(&window.disk.read(LEVELS)).len(), 10);
    assert!(window.disk.text(CONSTANTS).contains("apples3\tequ\t12"));
}

#[test]
fn a_drag_paints_one_row_and_undoes_as_one() {
    let mut window = WindowHarness::sample().on("Nibbles");
    let maze = window.control("Maze").rect();
    let at = |column: f32| maze.min + vec2(column + 0.5, 9.5) * maze.width() / 20.0;
    window.drag(at(2.0), at(8.0));
    assert_eq!(changed_lines(&window, LEVELS), ["\tdc.l\t%10111111100000000001"]);
    window.undo();
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn the_keyboard_paints_and_a_blocked_start_is_told_and_mended() {
    let mut window = WindowHarness::sample().on("Nibbles");
    window.focus("Maze");
    window.press(Key::Space);
    window.press_with(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(changed_lines(&window, LEVELS), ["\tdc.l\t%10000100000000000001"; 2]);
    window.assert_shows("The start is blocked");
    window.click("Clear the start");
    assert_eq!(changed_lines(&window, LEVELS).len(), 1);
}

#[test]
fn levels_are_added_copied_moved_deleted_and_played_at_once() {
    let mut window = WindowHarness::sample().on("Nibbles");
    window.click("Level 2");
    window.click_each(&["Copy", "Move down", "Level 1", "Delete", "Add"]);
    window.save();
    let levels = Levels::parse(&window.disk.read(LEVELS));
    let names = [0, 1, 2].map(|level| levels.name(level).unwrap());
    assert_eq!(
        (levels.len(), names),
        (11, ["The Garden Wall", "Four Hay Bales", "The Garden Wall"].map(String::from))
    );
    window.click("Difficulties");
    window.assert_shows("No game gets past level 10");
    window.click("This level");
    window.click("Play level");
    window.assert_shows("Level 11: an apple is worth 65");
    window.press(Key::ArrowUp);
    window.wait_until(|window| window.shows("Crash!"));
}

#[test]
fn a_constant_is_edited_in_place_and_reaches_the_game() {
    let mut window = WindowHarness::sample().on("Nibbles");
    window.click("Difficulties");
    window.fill("Hard lives", "none");
    window.assert_shows("lives3 must be from 1 to 99");
    window.fill("Hard lives", "42");
    assert_eq!(changed_lines(&window, CONSTANTS), ["lives3\tequ\t42"]);
    window.assert_shows("lives 42");
    window.click("Raw text");
    window.assert_shows("; Level 1: The Meadow");
}

#[test]
fn a_level_is_renamed_by_keyboard() {
    let mut window = WindowHarness::sample().on("Nibbles");
    window.press(Key::ArrowDown);
    window.press(Key::Enter);
    window.press_with(Modifiers::COMMAND, Key::A);
    "Rose Walk".chars().for_each(|key| window.type_text(&key.to_string()));
    assert_eq!(changed_lines(&window, LEVELS), ["; Level 2: Rose Walk"]);
}
