//! The Nibbles page.

use doorwright_formats::nibbles::Levels;
use egui::{Key, Modifiers, vec2};

use crate::desk::Desk;
use crate::scratch::Scratch;

const LEVELS: &str = "NIBBLES/LEVELS.ASM";
const CONSTANTS: &str = "NIBBLES/NIBBLES.ASM";

fn open() -> Desk {
    let mut desk = Desk::sample();
    desk.go("Nibbles");
    desk
}

fn changed_lines(desk: &Desk, path: &str) -> Vec<String> {
    let (saved, edited) = (desk.disk.text(path), desk.text(path));
    assert_eq!(saved.lines().count(), edited.lines().count());
    saved.lines().zip(edited.lines()).filter(|(old, new)| old != new).map(|(_, new)| new.to_owned()).collect()
}

#[test]
fn a_board_without_the_files_can_play_and_create_them() {
    let mut desk = Desk::open(Scratch::of(&[("README", b"")]));
    desk.go("Nibbles");
    desk.assert_shows("High score 1500");
    desk.click("Create LEVELS.ASM");
    desk.save();
    assert_eq!(Levels::parse(&desk.disk.read(LEVELS)).len(), 10);
    assert!(desk.disk.text(CONSTANTS).contains("apples3\tequ\t12"));
}

#[test]
fn a_drag_paints_one_row_and_undoes_as_one() {
    let mut desk = open();
    let maze = desk.control("Maze").rect();
    let at = |column: f32| maze.min + vec2(column + 0.5, 9.5) * maze.width() / 20.0;
    desk.harness.hover_at(at(2.0));
    desk.harness.drag_at(at(2.0));
    desk.harness.hover_at(at(5.0));
    desk.harness.hover_at(at(8.0));
    desk.harness.drop_at(at(8.0));
    desk.settle();
    assert_eq!(changed_lines(&desk, LEVELS), ["\tdc.l\t%10111111100000000001"]);
    desk.undo();
    assert_eq!(desk.board().unsaved().count(), 0);
}

#[test]
fn the_keyboard_paints_and_a_blocked_start_is_told_and_mended() {
    let mut desk = open();
    desk.control("Maze").focus();
    desk.settle();
    desk.press(Key::Space);
    desk.press_with(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(changed_lines(&desk, LEVELS), ["\tdc.l\t%10000100000000000001"; 2]);
    desk.assert_shows("The start is blocked");
    desk.click("Clear the start");
    assert_eq!(changed_lines(&desk, LEVELS).len(), 1);
}

#[test]
fn levels_are_added_copied_moved_deleted_and_played_at_once() {
    let mut desk = open();
    desk.click("Level 2");
    ["Copy", "Move down", "Level 1", "Delete", "Add"].into_iter().for_each(|button| desk.click(button));
    desk.save();
    let levels = Levels::parse(&desk.disk.read(LEVELS));
    let names = [0, 1, 2].map(|level| levels.name(level).unwrap());
    assert_eq!(
        (levels.len(), names),
        (11, ["The Garden Wall", "Four Hay Bales", "The Garden Wall"].map(String::from))
    );
    desk.assert_shows("No game gets past level 10");
    desk.click("Play level");
    desk.assert_shows("Level 11: an apple is worth 65");
    desk.press(Key::ArrowUp);
    desk.wait_until(|desk| desk.shows("Crash!"));
}

#[test]
fn a_constant_is_edited_in_place_and_reaches_the_game() {
    let mut desk = open();
    desk.fill("Hard lives", "none");
    desk.assert_shows("lives3 must be from 1 to 99");
    desk.fill("Hard lives", "42");
    assert_eq!(changed_lines(&desk, CONSTANTS), ["lives3\tequ\t42"]);
    desk.assert_shows("lives 42");
    desk.click("Raw text");
    desk.assert_shows("; Level 1: The Meadow");
}
