//! The programs that have editors of their own, each with its actions and its simulation.

pub mod guppy;
pub mod hints;
pub mod nibbles;
pub mod trivia;

mod common;
#[cfg(test)]
pub mod test_configs;
