//! Any levels.asm or nibbles.asm survives reading and editing.

#![no_main]

use doorwright_formats::nibbles::{Constants, Difficulty, Levels, Maze, Setting};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut levels = Levels::parse(bytes);
    assert_eq!(levels.to_bytes(), bytes);
    levels.problems();
    let maze = Maze::walled();
    let _ = (
        levels.set_maze(0, &maze),
        levels.duplicate(0),
        levels.push(&maze, "New"),
        levels.move_level(0, 2),
        levels.remove(1),
    );

    let mut constants = Constants::parse(bytes);
    assert_eq!(constants.to_bytes(), bytes);
    constants.problems();
    let _ = constants.set(Setting::Lives, Difficulty::Easy, 9);
});
