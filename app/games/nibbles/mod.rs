//! Nibbles 68k.

pub mod levels;
pub mod simulation;
