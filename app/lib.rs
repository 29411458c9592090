//! The inside of the `doorwright` program, public only for its own tests and benchmarks.
//! Programs should use the command line, which is stable.

#![doc(hidden)]

pub mod board;
pub mod cli;
pub mod doctor;
pub mod doors;
pub mod dosbox;
pub mod games;
pub mod gui;
mod plain_text;
pub mod preview;
pub mod screen;
pub mod simulation;
pub mod software;
mod words;
