//! `render` against ansilove, as whole processes taking turns, the cost of a full redraw, and that of
//! keeping six door screens in step with a menu.
//!
//! Run with `cargo bench --bench screen`. It measures the sample board's screens, a tall one made
//! here, and every .ans and .asc file in the folder that SCREENS names.

#![allow(clippy::unwrap_used)]

mod timing;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use doorwright::screen::{Blink, PALETTE, Screen};
use doorwright_formats::spitfire::door_screen::DoorScreen;
use doorwright_formats::spitfire::menu::{Letter, Menu};
use egui::Color32;
use rand::{RngExt, SeedableRng};
use timing::{median, median_of, timed};

fn main() {
    redraw();
    door_screens();
    let scratch = tempfile::tempdir().unwrap();
    let tall = scratch.path().join("tall.ans");
    std::fs::write(&tall, noise(2000)).unwrap();
    let folders = [Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-data")];
    let folders = folders.into_iter().chain(std::env::var_os("SCREENS").map(PathBuf::from));
    let files = folders.flat_map(walkdir::WalkDir::new).flatten().map(|entry| entry.into_path());
    let is_screen = |file: &PathBuf| {
        file.extension().is_some_and(|end| end.eq_ignore_ascii_case("ans") || end.eq_ignore_ascii_case("asc"))
    };
    for file in files.filter(is_screen).chain([tall]) {
        side_by_side(&file, &scratch.path().join("out.png"));
    }
}

/// Rows of random glyphs, changing colour at every cell.
fn noise(rows: usize) -> Vec<u8> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let cell = |_| {
        let [bold, text, behind] = [2, 8, 8].map(|choices| random.random_range(0..choices));
        let colours = format!("\x1B[0;{bold};3{text};4{behind}m");
        colours.into_bytes().into_iter().chain([random.random_range(32..=255)])
    };
    (0..rows * 80 - 1).flat_map(cell).collect()
}

fn redraw() {
    let file = noise(25);
    let palette = PALETTE.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    let draw = || Screen::from_ansi(black_box(&file)).pixels(&palette, Blink::Lit);
    let time = median_of(500, draw);
    println!("full redraw, ANSI bytes to 640x400 texture pixels: {time:.2?} (target: under 1 ms)");
}

fn door_screens() {
    let lines: String = (1..=22).map(|number| format!("Game Number {number},10\r\n")).collect();
    let before = Menu::parse(lines.as_bytes());
    let mut after = before.clone();
    after.remove(Letter::from_char('A').unwrap()).unwrap();
    let entries =
        before.doors().iter().map(|door| format!("<\x1B[1;33m{}\x1B[0m> {:30}", door.letter, door.title));
    let file: String =
        entries.collect::<Vec<_>>().chunks(2).map(|row| format!("| {}|\r\n", row.concat())).collect();
    let follow =
        || DoorScreen::read("DOOR10.CLR", file.as_bytes(), &before).unwrap().follow(&after).bytes.unwrap();
    let time = median_of(100, || (0..6).for_each(|_| drop(black_box(follow()))));
    println!("six screens of 22 doors follow a removal: {time:.2?} (target: well inside a frame of 16 ms)");
}

fn side_by_side(file: &Path, png: &Path) {
    let mut ours = Command::new(env!("CARGO_BIN_EXE_doorwright"));
    ours.arg("render").arg(file).arg("--png").arg(png);
    let mut theirs = Command::new("ansilove");
    theirs.arg("-q").arg("-o").arg(png).arg(file);
    let run = |command: &mut Command| {
        timed(|| assert!(command.stdout(Stdio::null()).status().expect("needs ansilove").success()))
    };
    let (our_times, their_times) = (0..21).map(|_| (run(&mut ours), run(&mut theirs))).unzip();
    let (ours, theirs) = (median(our_times), median(their_times));
    let (name, ratio) = (file.file_name().unwrap().display(), ours.div_duration_f64(theirs));
    println!("{name}: render {ours:.1?}, ansilove {theirs:.1?}, ratio {ratio:.2} (target: under 1)");
}
