//! What a sysop can do. Each action reads the board and returns a `Change` or a `Refusal`.

pub mod batch_text;
pub mod categories;
pub mod door_configs;
pub mod door_files;
pub mod door_name;
pub mod doors;
pub mod duplicates;
pub mod hints;
pub mod import;
pub mod install;
pub mod levels;
pub mod new_node;
pub mod plain_text;
pub mod questions;
pub mod settings;
pub mod tidy;
pub mod trivia_setup;
pub mod uploads;
