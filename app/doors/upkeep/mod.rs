//! Looking after a door once it is installed.

pub mod bulletins;
mod door_lines;
pub mod exec;
mod folder_users;
mod installed_door;
pub mod nightly;
pub mod nightly_test;
pub mod score_files;
mod score_lines;
pub mod scores;
pub mod uninstall;
pub mod update;

pub use door_lines::{DoorPlace, without_upkeep};
pub use installed_door::{InstalledDoor, node_listing};
