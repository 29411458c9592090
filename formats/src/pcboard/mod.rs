//! PCBoard 14 and 15: PCBOARD.DAT, the conferences, and each one's list of doors.

mod bulletins;
mod conferences;
mod door_list;
mod settings;
#[cfg(test)]
mod tests;

pub use bulletins::bulletin_paths;
pub use conferences::Conference;
pub use door_list::{DoorList, ListedDoor, lowest_level};
pub use settings::PcboardDat;
