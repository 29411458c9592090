//! Any bytes draw, as a file and as a door's output, and can be corrected as a door screen.

#![no_main]

use doorwright_formats::spitfire::door_screen::DoorScreen;
use doorwright_formats::spitfire::menu::Menu;

// The screen alone, so that the fuzzer need not build the window.
#[allow(dead_code, unused_imports)]
#[path = "../../../app/screen/mod.rs"]
mod screen;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = screen::Art::parse(bytes).whole();
    let mut terminal = screen::Terminal::new();
    bytes.chunks(7).for_each(|chunk| terminal.feed(chunk));
    terminal.scrolled_back(terminal.scrollback());
    let before = Menu::parse(b"Dice,10\r\nMaze,10\r\nWord Hunt,20\r\n");
    let after = Menu::parse(b"Word Hunt,10\r\nDice,10\r\nA Much Longer Title,10\r\nDarts,10\r\n");
    let _ =
        DoorScreen::read("DOOR10.CLR", bytes, &before).map(|screen| (screen.mend(), screen.follow(&after)));
});
