//! The room that a door's tabs get on the Doors page.

use egui::vec2;

use crate::window_harness::WindowHarness;

#[test]
fn a_doors_tabs_get_the_full_height_and_stay_where_they_are() {
    for size in [vec2(1440.0, 900.0), vec2(1024.0, 640.0)] {
        let mut window = WindowHarness::sample();
        window.harness.set_size(size);
        window.go("Doors");
        let places = |window: &WindowHarness| {
            ["Menu entry", "Upkeep", "Add a door", "Undo"].map(|label| window.control(label).rect())
        };
        let before = places(&window);
        assert!(before[1].bottom() < 130.0 && before[1].right() < size.x, "{before:?}");
        for tab in ["Settings", "Files", "Test", "Upkeep"] {
            window.click(tab);
            assert!(!window.shows("Preview screen"), "{tab}");
            assert_eq!(places(&window), before, "{tab}");
        }
        window.click("Menu entry");
        assert_eq!(window.shows("Preview screen"), size.x > 1024.0);
    }
}

#[test]
fn the_palette_finds_each_kind_of_upkeep() {
    let mut window = WindowHarness::sample();
    for words in ["update", "uninstall", "nightly", "event", "reset selected", "publish scores"] {
        window.go("Doors");
        window.click("Menu entry");
        window.go("Overview");
        window.pick_from_palette(words);
        window.assert_shows("Nightly upkeep");
    }
}
