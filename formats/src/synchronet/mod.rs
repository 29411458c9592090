//! Synchronet 3.20 and later: its .ini files, the doors in `xtrn.ini`, and its installer's recipes.

pub mod access;
mod events;
mod ini;
mod placeholders;
mod program;
mod recipe;
#[cfg(test)]
mod tests;
mod xtrn;

pub use events::TimedEvent;
pub use ini::{Group, Ini};
pub use placeholders::Placeholders;
pub use program::{DropFileType, Flags, Program, ProgramKey};
pub use recipe::Recipe;
pub use xtrn::{Section, Xtrn};
