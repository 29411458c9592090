//! Mystic 1.12: its menus, any item of which can be a door, and `mystic.dat`.
//!
//! Mystic's present source is closed. These layouts follow the source of 1.10, and fit the files of
//! 1.12's alphas 39 to 47.

pub mod access;
mod command_line;
mod events;
mod item_text;
mod menu;
mod settings;
#[cfg(test)]
mod tests;

pub use command_line::{DoorData, MenuCodes};
pub use events::{EventFile, EventRecord, Timing};
pub use item_text::without_codes;
pub use menu::{ItemCommand, MenuItem, MysticMenu};
pub use settings::MysticDat;
