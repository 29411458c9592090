//! How a sysop names a door.

use std::fmt;

use doorwright_formats::spitfire::menu::Letter;

use crate::board::BoardPath;

/// A door's letter on SPITFIRE's menu or, where no menu lists the door, its folder.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DoorName {
    Letter(Letter),
    Folder(BoardPath),
}

impl fmt::Display for DoorName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letter(letter) => letter.fmt(out),
            Self::Folder(folder) => folder.fmt(out),
        }
    }
}
