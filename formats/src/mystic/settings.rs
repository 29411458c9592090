//! `mystic.dat`, which is read and never written.

use crate::dos::cp437;

/// The size of the file up to alpha 46. Later ones keep the first fields in place, and move the rest.
const EARLIER_SIZE: usize = 5282;

/// What `mystic.dat` says of the board. A field that cannot be read is `None`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MysticDat {
    /// Mystic's folder, as the computer that it runs on spells it.
    pub root: Option<String>,
    pub board_name: Option<String>,
    pub sysop: Option<String>,
    /// The theme that callers get unless they choose another.
    pub theme: Option<String>,
    /// How many callers it takes at once.
    pub nodes: Option<u8>,
}

impl MysticDat {
    /// Reads the file; `None` unless it says that it is from version 1.12.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let text = |at: usize, longest: u8| {
            let length = bytes.get(at).copied().filter(|length| (1..=longest).contains(length))?;
            let text = cp437::decode(bytes.get(at + 1..=at + usize::from(length))?);
            Some(text).filter(|text| !text.contains(char::is_control))
        };
        text(0, 8).filter(|version| version.starts_with("1.12"))?;
        let is_earlier = bytes.len() == EARLIER_SIZE;
        Some(Self {
            root: text(17, 80),
            board_name: text(989, 30),
            sysop: text(1020, 30),
            theme: text(1158, 20).filter(|_| is_earlier),
            nodes: bytes.get(4413).copied().filter(|nodes| is_earlier && *nodes > 0),
        })
    }
}
