//! Pictures of the main pages, compared with those in `tests/pictures`.
//!
//! After a change that is meant, renew them with `UPDATE_SNAPSHOTS=1 cargo test --test e2e pictures -- --ignored`.

use doorwright::gui::Destination;
use egui::{Color32, Vec2, vec2};
use egui_kittest::{SnapshotOptions, SnapshotResults, try_image_snapshot_options};
use tempfile::TempDir;

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

const LARGE: Vec2 = vec2(1440.0, 900.0);
const SMALL: Vec2 = vec2(1024.0, 640.0);
/// Versions of the software renderer differ in a few pixels at the edges of letters.
const STRAY_PIXELS: usize = 100;

fn compare(theme: &str, size: Vec2, pages: &[&str]) {
    // The built-in sample, because the window does not show its temporary path.
    let mut window = WindowHarness::start(
        Scratch::of(&[]),
        TempDir::new().unwrap(),
        Destination::Sample(Default::default()),
    );
    window.harness.set_size(size);
    window.pick_from_palette(&format!("theme: {theme}"));
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures");
    let options = SnapshotOptions::new().output_path(folder).max_failed_pixels(STRAY_PIXELS);
    let mut results = SnapshotResults::new();
    for page in pages {
        window.go(page);
        let mut picture = window.harness.render().unwrap();
        // The real window is cleared to this colour, and the harness leaves it transparent.
        let background = window.harness.ctx.global_style().visuals.panel_fill;
        for pixel in picture.pixels_mut() {
            let [red, green, blue, alpha] = pixel.0;
            pixel.0 = background.blend(Color32::from_rgba_premultiplied(red, green, blue, alpha)).to_array();
        }
        let name = format!("{}-{theme}-{}", page.to_lowercase(), size.x);
        results.add(try_image_snapshot_options(&picture, name, &options));
    }
    results.unwrap();
}

#[test]
#[ignore = "needs software Vulkan"]
fn the_main_pages_in_the_dark_theme() {
    compare("dark", LARGE, &["Doors", "Uploads"]);
}

#[test]
#[ignore = "needs software Vulkan"]
fn the_main_pages_in_the_light_theme() {
    compare("light", LARGE, &["Overview", "Doors"]);
}

#[test]
#[ignore = "needs software Vulkan"]
fn the_main_pages_in_the_smallest_window() {
    compare("light", SMALL, &["Doors", "Uploads", "Problems"]);
}
