//! The two source files of Nibbles 68k that make custom levels: levels.asm and nibbles.asm.
//!
//! The manual gives a level's height and the constants' names. The width, the order of the bits and
//! the snake's start are those of the later version 4.1, whose source is public.
//!
//! ```
//! use doorwright_formats::nibbles::{Levels, Maze};
//!
//! let mut levels = Levels::parse(b"");
//! levels.push(&Maze::walled(), "Empty room")?;
//! assert_eq!(Levels::parse(&levels.to_bytes()).maze(0), Some(Maze::walled()));
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod assembler;
mod constants;
mod levels;
mod maze;
#[cfg(test)]
mod tests;

pub use constants::{Constants, Difficulty, Setting};
pub use levels::Levels;
pub use maze::{Cell, Maze, MazeFault};
