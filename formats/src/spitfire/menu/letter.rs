//! The key that a caller presses for a door.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Invalid;

const KEYS: &[u8; Letter::COUNT] = b"ABCDEFHIJKLMNOPRSTUVWXYZ";

/// A door's letter, which is its position in the menu: A to Z without G (goodbye) and Q (quit).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Letter(u8);

impl Letter {
    /// How many letters there are, and so how many doors a menu holds.
    pub const COUNT: usize = 24;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).filter_map(Self::from_index)
    }

    /// The letter of a position, counted from 0.
    pub fn from_index(index: usize) -> Option<Self> {
        u8::try_from(index).ok().filter(|_| index < Self::COUNT).map(Self)
    }

    /// The letter for a key, in either case.
    pub fn from_char(key: char) -> Option<Self> {
        let key = u8::try_from(key.to_ascii_uppercase()).ok()?;
        Self::from_index(KEYS.binary_search(&key).ok()?)
    }

    /// The position, counted from 0.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn to_char(self) -> char {
        char::from(KEYS[self.index()])
    }
}

impl FromStr for Letter {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        text.trim().parse().ok().and_then(Self::from_char).ok_or_else(|| {
            Invalid::new(format!("{text:?} is not a door's letter. Doors are A to Z, without G and Q."))
        })
    }
}

impl TryFrom<String> for Letter {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse()
    }
}

impl From<Letter> for String {
    fn from(letter: Letter) -> Self {
        letter.to_string()
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_char().fmt(out)
    }
}

impl fmt::Debug for Letter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
