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

pub use events::XtrnEvent;
pub use ini::{Group, Ini};
pub use placeholders::XtrnCodes;
pub use program::{DropFileType, Flags, ProgramKey, XtrnProgram};
pub use recipe::Recipe;
pub use xtrn::{Xtrn, XtrnSection};
