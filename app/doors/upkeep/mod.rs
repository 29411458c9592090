//! Looking after a door once it is installed.

mod door_lines;
pub mod nightly;
pub mod nightly_test;
pub mod score_files;
mod score_lines;
pub mod scores;

pub use door_lines::{DoorPlace, without_upkeep};
