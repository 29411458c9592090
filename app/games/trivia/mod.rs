//! Big State Trivia: its setup, its questions and callers' uploads.

pub mod categories;
pub mod category_order;
pub mod duplicates;
pub mod import;
pub mod questions;
pub mod setup;
pub mod simulation;
pub mod tidy;
mod typed;
pub mod uploads;
