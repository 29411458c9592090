//! Working without a mouse.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

#[test]
fn the_first_tab_goes_to_the_page_and_not_to_the_bars() {
    let mut window = WindowHarness::sample();
    window.press_with(Modifiers::COMMAND, Key::Num2);
    window.press(Key::Tab);
    assert!(window.control("Node").is_focused());
}

#[test]
fn a_list_is_one_tab_stop_and_enter_goes_to_its_form() {
    let mut window = WindowHarness::sample().on("Doors");
    window.focus("Add a door");
    window.press_each(&[Key::Tab, Key::Tab]);
    assert!(window.control("Menu entry").is_focused());
    window.press_with(Modifiers::SHIFT, Key::Tab);
    window.press_each(&[Key::End, Key::Home, Key::ArrowDown, Key::Enter]);
    assert!(window.control("Title").is_focused());
    assert_eq!(window.control("Title").value().as_deref(), Some("Super Guppy"));
}

#[test]
fn ctrl_f_finds_a_row_of_the_list_in_view() {
    let mut window = WindowHarness::sample().on("Doors");
    window.press_with(Modifiers::COMMAND, Key::F);
    window.type_text("gupp");
    assert_eq!(window.control("Title").value().as_deref(), Some("Super Guppy"));
}

#[test]
fn a_door_is_picked_and_removed_straight_after_going_to_its_page() {
    let mut window = WindowHarness::sample();
    window.press_with(Modifiers::COMMAND, Key::Num2);
    window.press(Key::ArrowDown);
    window.press(Key::Delete);
    window.assert_shows("Removed Super Guppy");
}

#[test]
fn a_button_that_tab_reaches_is_scrolled_into_sight() {
    let mut window = WindowHarness::sample();
    window.harness.set_size(egui::vec2(1024.0, 400.0));
    window.go("Categories");
    let last = "Category 16";
    assert!(window.control(last).rect().top() > 400.0);
    for _ in 0..40 {
        if !window.control(last).is_focused() {
            window.press(Key::Tab);
        }
    }
    assert!(window.control(last).rect().bottom() < 400.0);
}

#[test]
fn a_drop_down_list_is_worked_with_the_arrows_and_keeps_the_focus() {
    let mut window = WindowHarness::sample().on("Questions");
    window.focus("Category");
    window.press_each(&[Key::Enter, Key::ArrowDown, Key::ArrowDown, Key::Enter]);
    window.assert_shows("Edited question 1.");
    assert!(window.control("Category").is_focused());
}

#[test]
fn help_names_the_keys_of_the_page() {
    let mut window = WindowHarness::sample().on("Uploads");
    window.press(Key::F1);
    window.assert_shows("A approves, R rejects");
}

#[test]
fn enter_on_a_problem_reaches_its_fix() {
    let mut window = WindowHarness::open(Scratch::of(&[("SFDOOR.MNU", b"Chess,10\n")])).on("Problems");
    window.press_with(Modifiers::COMMAND, Key::F);
    window.type_text("CR LF");
    window.press_each(&[Key::Enter, Key::Enter, Key::Enter]);
    assert_eq!(window.text("SFDOOR.MNU"), "Chess,10\r\n");
}

#[test]
fn the_review_scrolls_by_keyboard() {
    let mut window = WindowHarness::sample();
    window.harness.set_size(egui::vec2(1024.0, 640.0));
    window.go("Doors");
    window.click("Remove door");
    window.click("Review changes");
    let top = |window: &WindowHarness| window.harness.get_by_label("- Big State Trivia,SEC>=10").rect().top();
    let before = top(&window);
    window.press(Key::End);
    assert!(top(&window) < before);
    window.press(Key::Home);
    assert_eq!(top(&window), before);
}

#[test]
fn the_palette_finds_an_unused_category_to_name() {
    let mut window = WindowHarness::sample();
    window.pick_from_palette("category 9");
    window.type_text("Rivers");
    assert_eq!(window.text("DOORS/TRIVIA/BSTRIV2.CFG").lines().nth(18), Some("Rivers"));
}

#[test]
fn a_hint_topic_is_written_from_the_palette() {
    let mut window = WindowHarness::sample();
    window.pick_from_palette("add a hint topic");
    window.type_text("The Cellar");
    assert!(window.text("HINTS/GANNET.TXT").contains("The Cellar"));
}

#[test]
fn esc_leads_from_the_form_back_to_the_list() {
    let mut window = WindowHarness::sample();
    window.pick_from_palette("door b: super guppy");
    assert!(window.control("Title").is_focused());
    window.press(Key::Escape);
    window.press(Key::Delete);
    window.assert_shows("Removed Super Guppy");
}

#[test]
fn the_pages_are_one_tab_stop_and_the_arrows_go_through_them() {
    let mut window = WindowHarness::sample();
    window.focus("Overview page");
    for (key, page) in [
        (Key::ArrowDown, "Doors"),
        (Key::ArrowDown, "Screens"),
        (Key::End, "Nibbles"),
        (Key::Home, "Overview"),
        (Key::ArrowDown, "Doors"),
    ] {
        window.press(key);
        assert!(window.control(&format!("{page} page")).is_focused(), "{page}");
    }
    window.press(Key::Tab);
    assert!(window.control("Node").is_focused());
}

#[test]
fn a_save_does_not_overtake_the_decisions_typed_before_it() {
    let mut window = WindowHarness::sample().on("Uploads");
    window.type_ahead([(Key::R, Modifiers::NONE); 8].into_iter().chain([(Key::S, Modifiers::COMMAND)]));
    // The harness does not pace the keys as the real window does.
    for _ in 0..20 {
        let (ctx, mut input) = (window.harness.ctx.clone(), window.harness.input().clone());
        eframe::App::raw_input_hook(window.harness.state_mut(), &ctx, &mut input);
        *window.harness.input_mut() = input;
        window.harness.step();
    }
    window.settle();
    window.assert_shows("4 waiting");
    assert_eq!(window.board().unsaved().count(), 0);
}

#[test]
fn the_palette_tests_one_door() {
    let mut window = WindowHarness::open(Scratch::of(&[("SFDOOR.MNU", b"Chess,10\r\n")]));
    window.pick_from_palette("test the selected door");
    window.assert_shows("Play it");
}

#[test]
fn add_a_door_spells_paths_as_dos_does() {
    let mut window = WindowHarness::sample();
    window.pick_from_palette("add a door");
    window.click(r"C:\FILES\DICE10.ZIP");
    window.assert_shows(r"C:\SF\SF.BAT");
    assert!(!window.shows("SF/SF.BAT"));
}
