//! Any bytes draw, as a file and as a door's output.

#![no_main]

// The screen alone, so that the fuzzer need not build the window.
#[allow(dead_code, unused_imports)]
#[path = "../../../app/preview/screen/mod.rs"]
mod screen;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = screen::Art::parse(bytes).whole();
    let mut terminal = screen::Terminal::new();
    bytes.chunks(7).for_each(|chunk| terminal.feed(chunk));
    terminal.scrolled_back(terminal.scrollback());
});
