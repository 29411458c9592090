//! Big State Trivia's files, and the question banks that can be imported into them.

pub mod banks;
pub mod config;
pub mod questions;

pub(crate) mod question;
