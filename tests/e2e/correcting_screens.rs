//! Correcting a screen in the window, and a door's description on the screens.

use doorwright::board::disk::Sample;
use doorwright::screen::EditableScreen;
use doorwright_formats::display_codes::Dialect;
use egui::{Key, vec2};

use crate::scratch::Scratch;
use crate::window_harness::WindowHarness;

const TYPE_OVER: &str = "The screen, to type over";

fn correcting(board: Scratch, name: &str) -> WindowHarness {
    let mut window = WindowHarness::open(board);
    window.pick_from_palette(name);
    window.click("Correct it");
    window
}

fn sample(sample: Sample) -> Scratch {
    let board = Scratch::of(&[]);
    sample.write(board.root()).unwrap();
    board
}

#[test]
fn a_plain_screen_is_edited_as_text_beside_its_preview() {
    let mut window = correcting(Scratch::of(&[("NEWS.ASC", b"Helo\r\n\xC4\xC4\r\n\x1A")]), "NEWS.ASC");
    window.fill("Text of NEWS.ASC", "Hello\n──");
    assert!(window.control("Preview screen").value().unwrap().starts_with("Hello"));
    window.save();
    assert_eq!(window.disk.read("NEWS.ASC"), b"Hello\r\n\xC4\xC4\r\n\x1A");
}

#[test]
fn a_coloured_screen_is_typed_over_by_keyboard_in_the_smallest_window_and_undone() {
    let old = "\x1B[2J\x1B[36m== \x1B[1;33mN\x1B[0mews\r\nHi @FNAME@, op\x1B[32men Monday\r\n";
    let mut window = correcting(Scratch::of(&[("NEWS.CLR", old.as_bytes())]), "NEWS.CLR");
    window.harness.set_size(vec2(1024.0, 640.0));
    window.press(Key::Home);
    window.type_text("Tips!");
    window.press(Key::Backspace);
    window.press(Key::Enter);
    window.type_text("Yo, you");
    window.assert_shows("part of a code that the board fills in");
    window.press(Key::End);
    (0..6).for_each(|_| window.press(Key::ArrowLeft));
    window.type_text("Saturday");
    assert_eq!(window.control(TYPE_OVER).rect().width(), 640.0);
    window.press(Key::Escape);
    window.assert_shows("Correct it");
    window.save();
    let new = old.replace("N\x1B[0mews", "T\x1B[0mips ").replace("Monday", "Saturday");
    assert_eq!(window.disk.text("NEWS.CLR"), new);
    (0..2).for_each(|_| window.undo());
    assert_eq!(window.text("NEWS.CLR"), old);
}

#[test]
fn a_click_places_the_caret_past_the_packages_own_colour_codes() {
    for (package, old) in
        [(Sample::Synchronet, "\x01h\x01yBig \x01ngame\r\n"), (Sample::Mystic, "|14Big |07game\r\n")]
    {
        let board = sample(package);
        board.write("HELLO.ASC", old);
        let mut window = correcting(board, "HELLO.ASC");
        let fifth_cell = window.control(TYPE_OVER).rect().min + vec2(36.0, 8.0);
        window.drag(fifth_cell, fifth_cell);
        window.type_text("door");
        assert_eq!(window.text("HELLO.ASC"), old.replace("game", "door"));
    }
}

#[test]
fn a_doors_description_is_a_field_that_reaches_every_screen_or_none() {
    let plain = "DOORS\r\n[A] Darts      Throw them   |\r\n[B] Chess      Think hard   |\r\n[C] Word Hunt  Spell        |\r\n";
    let coloured = plain.replace("Th", "\x1B[33mTh").replace("|", "\x1B[0m|");
    let mut window = WindowHarness::open(Scratch::of(&[
        ("SF/SFDOOR.MNU", b"Darts,SEC>=10\r\nChess,SEC>=10\r\nWord Hunt,SEC>=10\r\n"),
        ("SF/SF.BAT", b"SPITFIRE\r\n"),
        ("SF/DISPLAY/SFDOOR10.BBS", plain.as_bytes()),
        ("SF/DISPLAY/SFDOOR10.CLR", coloured.as_bytes()),
    ]))
    .on("Doors");
    assert_eq!(window.control("Description").value().unwrap(), "Throw them");
    window.fill("Description", "A game of the pub");
    window.assert_shows("room for 12 characters");
    assert_eq!(window.board().unsaved().count(), 0);
    window.fill("Description", "Aim for it");
    assert_eq!(window.text("SF/DISPLAY/SFDOOR10.BBS"), plain.replace("Throw them", "Aim for it"));
    assert_eq!(window.text("SF/DISPLAY/SFDOOR10.CLR"), coloured.replace("Throw them", "Aim for it"));
}

#[test]
fn a_synchronet_list_has_descriptions_too_and_is_among_the_screens() {
    let board = sample(Sample::Synchronet);
    let titles = board.run(&["menu", "list", ".", "--json"]).column("title");
    let line = |(number, title)| format!("\x01y{number}) {title:<24}\x01cSome fun\r\n");
    let screen: String = (1..).zip(titles).map(line).collect();
    board.write("text/menu/xtrn1.msg", &screen);
    let mut window = WindowHarness::open(board).on("Doors");
    window.fill("Description", "Great fun");
    assert_eq!(window.text("text/menu/xtrn1.msg"), screen.replacen("Some fun", "Great fun", 1));
    window.pick_from_palette("xtrn1.msg");
    window.click("Correct it");
    window.assert_shows(TYPE_OVER);
}

#[test]
#[ignore = "needs ../shared"]
fn typing_over_a_letter_of_real_art_changes_one_byte() {
    let mut typed = 0;
    for (name, file) in Scratch::copy_of(&crate::scratch::shared("ansi")).files() {
        let Ok(old) = EditableScreen::read(&file, Dialect::AnsiOnly) else { continue };
        let lines: Vec<_> = old.screen().lines().collect();
        let letter = |(row, line): (usize, &String)| {
            Some((line.chars().position(|one| one.is_ascii_lowercase())?, row))
        };
        for (column, row) in lines.iter().enumerate().filter_map(letter).take(4) {
            let Ok(new) = old.typed(column, row, "Z") else { continue };
            assert_eq!(new.file().len(), file.len(), "{name}");
            assert_eq!(new.file().iter().zip(&file).filter(|(new, old)| new != old).count(), 1, "{name}");
            typed += 1;
        }
    }
    assert!(typed >= 10, "{typed}");
}

#[test]
fn screens_are_listed_by_name_whatever_their_case() {
    let board = Scratch::of(&[("NEWS.ASC", b"News"), ("intro.asc", b"Welcome")]);
    let window = WindowHarness::open(board).on("Screens");
    assert!(window.control("Preview screen").value().unwrap().starts_with("Welcome"));
}
