//! The table that every list uses, tried on the Doors page.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::NodeT;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

fn full_menu() -> WindowHarness {
    let menu: String = (1..=24).map(|number| format!("Game {number},SEC>=10\r\n")).collect();
    WindowHarness::open(Scratch::of(&[("SFDOOR.MNU", menu.as_bytes())])).on("Doors")
}

fn is_in_sight(window: &WindowHarness, row: &str) -> bool {
    let list = window.control("Doors").rect();
    window.texts().iter().any(|text| text == row)
        && list.contains_rect(window.control(row).rect().shrink(1.0))
}

#[test]
fn all_24_doors_fit_in_the_usual_window() {
    let window = full_menu();
    assert!(is_in_sight(&window, "Door A: Game 1") && is_in_sight(&window, "Door Z: Game 24"));
}

#[test]
fn a_list_scrolls_to_what_the_palette_and_the_keys_select() {
    let mut window = full_menu();
    window.harness.set_size(vec2(1024.0, 640.0));
    window.settle();
    assert!(!is_in_sight(&window, "Door Z: Game 24"));
    window.pick_from_palette("game 24");
    assert!(is_in_sight(&window, "Door Z: Game 24"));
    window.press(Key::Escape);
    window.press(Key::Home);
    assert!(is_in_sight(&window, "Door A: Game 1"));
    assert_eq!(window.control("Door A: Game 1").accesskit_node().is_selected(), Some(true));
}

#[test]
fn a_refusal_moves_no_control() {
    let mut window = full_menu();
    let places =
        |window: &WindowHarness| ["Doors", "Title", "Remove door"].map(|name| window.control(name).rect());
    let before = places(&window);
    window.drop_on_window(&window.disk.path("SFDOOR.MNU"));
    window.wait_until(|window| window.shows("Dismiss"));
    assert_eq!(places(&window), before);
}

#[test]
fn an_editor_that_the_board_lacks_is_under_add_a_door() {
    let mut window = WindowHarness::open(Scratch::of(&[("SFDOOR.MNU", b"Chess,10\r\n")]));
    window.press_with(Modifiers::COMMAND, Key::Num2);
    window.click("Add a door");
    window.click("Nibbles");
    window.assert_shows("Create LEVELS.ASM");
}

#[test]
fn a_row_that_the_mouse_picks_takes_the_keys() {
    let mut window = WindowHarness::sample().on("Doors");
    window.click_with_pointer("Door C: Hello Door");
    window.press(Key::Delete);
    window.assert_shows("Removed Hello Door");
}

#[test]
fn a_fault_in_a_doors_own_config_marks_its_row_and_names_it_in_the_overview() {
    let board = Scratch::sample();
    board.replace("DOORS/GUPPY/SUPERG.CFG", r"C:\DOORS", r"C:\GONE");
    let mut window = WindowHarness::open(board);
    window.assert_shows("Mend door B, Super Guppy");
    window.go("Doors");
    window.assert_shows("B, ⚠ Super Guppy");
    window.click("Door B: Super Guppy");
    window.assert_shows(r"C:\GONE");
}
