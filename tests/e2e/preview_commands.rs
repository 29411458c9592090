//! `preview` and `render`.

use std::path::Path;
use std::process::Command;

use crate::scratch::{Ran, Scratch, run, shared};

/// A PNG's width, height and pixels.
fn picture(file: &Path) -> (u32, u32, Vec<u8>) {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(std::fs::read(file).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    (frame.width, frame.height, pixels)
}

#[test]
fn the_menu_preview_is_25_lines_for_the_chosen_caller_and_changes_no_file() {
    let board = Scratch::of(&[("SFDOOR.MNU", b"Guess,SEC>=10\r\nLounge,SEC=100\r\n")]);
    let before = board.files();
    let [low, high] =
        ["20", "100"].map(|level| board.run(&["preview", ".", "menu", "--security", level]).ok());
    assert_eq!(low.out.lines().count(), 25);
    assert!(low.out.contains("Guess") && !low.out.contains("Lounge") && high.out.contains("Lounge"));
    assert!(low.err.starts_with("Simulated."));
    assert_eq!(board.files(), before);
}

#[test]
fn a_letter_of_the_sample_menu_starts_that_doors_simulation() {
    let board = Scratch::two_homes();
    for (letter, door) in [("a", "trivia"), ("b", "guppy")] {
        let through_menu = board.run(&["preview", ".", "menu", "--node", "1", "--keys", letter]).ok();
        assert_eq!(through_menu.out, board.run(&["preview", ".", door]).ok().out);
    }
}

#[test]
fn every_preview_of_the_sample_board_saves_a_picture() {
    let board = Scratch::two_homes();
    for door in ["menu", "trivia", "guppy", "nibbles"] {
        let node = if door == "menu" { "--node 2" } else { "--seed 7" };
        run(&board, &format!("preview . {door} --keys <Tick><Wait-2> --png out.png {node}")).ok();
        let (width, height, _) = picture(&board.path("out.png"));
        assert_eq!((width, height), (640, 400));
    }
}

#[test]
fn wrong_keys_and_ambiguous_boards_are_refused_with_the_remedy() {
    let board = Scratch::two_homes();
    let wrong = run(&board, "preview . guppy --keys <Entre>");
    assert!(wrong.code == 2 && wrong.err.contains("<Entre> is not a key"), "{wrong:?}");
    run(&board, "preview . menu").refused("--in SF2");
    Scratch::of(&[]).run(&["preview", ".", "hints"]).refused("no hint source");
}

#[test]
fn render_draws_the_whole_height_at_8_by_16() {
    let board = Scratch::of(&[("TALL.ANS", &b"line\r\n".repeat(40))]);
    run(&board, "render TALL.ANS --png out.png").ok();
    let (width, height, _) = picture(&board.path("out.png"));
    assert_eq!((width, height), (640, 40 * 16));
    assert_eq!(run(&board, "render TALL.ANS").ok().out, "line\n".repeat(40));
}

#[test]
fn render_refuses_what_it_cannot_draw_and_never_replaces_its_input() {
    let board = Scratch::of(&[("FAR.ANS", b"\x1B[1000000000Bx"), ("OK.ANS", b"x")]);
    let before = board.files();
    run(&board, "render FAR.ANS --png out.png").refused("FAR.ANS: It moves the cursor below row");
    run(&board, "render NONE.ANS --png out.png").refused("NONE.ANS");
    run(&board, "render OK.ANS --png ./OK.ANS").refused("an export makes no backup");
    assert_eq!(board.files(), before);
}

fn assert_matches_ansilove(screen: &Path) {
    let (scratch, name) = (Scratch::of(&[]), screen.to_str().unwrap());
    scratch.run(&["render", name, "--png", "ours.png"]).ok();
    Ran::of(Command::new("ansilove").args(["-q", "-o"]).arg(scratch.path("theirs.png")).arg(screen)).ok();
    assert!(picture(&scratch.path("ours.png")) == picture(&scratch.path("theirs.png")), "{name} differs");
}

#[test]
#[ignore = "needs ansilove"]
fn every_glyph_in_every_colour_matches_ansilove() {
    let glyphs: Vec<u8> = (0..=255).filter(|byte| !b"\x07\x08\t\n\r\x1A\x1B".contains(byte)).collect();
    let colours =
        |n: u8| format!("\x1B[0;{}3{};4{}m", if n & 64 == 0 { "" } else { "1;" }, n & 7, n >> 3 & 7);
    let file: Vec<u8> = (0..128).flat_map(|n| [colours(n).as_bytes(), &glyphs].concat()).collect();
    assert_matches_ansilove(&Scratch::of(&[("ALL.ANS", &file)]).path("ALL.ANS"));
}

#[test]
#[ignore = "needs ansilove and ../shared"]
fn public_screens_match_ansilove() {
    let files = std::fs::read_dir(shared("ansi")).unwrap().map(|entry| entry.unwrap().path());
    let screens: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|end| end == "ans" || end == "asc")).collect();
    assert!(!screens.is_empty());
    screens.iter().for_each(|screen| assert_matches_ansilove(screen));
}
