//! The files of a DOS bulletin board, from bytes to values and back.
//!
//! No parser panics. Those of a board's text files accept any bytes, and return what they understood with
//! a list of [`Problem`]s. The others refuse a file that is not of their format, with the reason.
//! Every edit leaves the bytes it did not touch as they were. Nothing here uses a disk or a clock.

pub mod display_codes;
pub mod door_config;
pub mod dos;
pub mod guppy;
pub mod hints;
pub mod list_description;
pub mod list_screen;
pub mod mystic;
pub mod nibbles;
pub mod pcboard;
pub mod spitfire;
pub mod synchronet;
pub mod trivia;

mod config_lines;
mod placeholders;
mod problem;

pub use dos::path::{DosPath, is_device, is_dos_name};
pub use dos::text::DosText;
pub use problem::{Invalid, Problem, Severity};
pub use trivia::question::{Category, Question};

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() }
}
