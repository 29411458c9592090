//! CNAMES, and CNAMES.@@@ in which versions from 14.5 keep the same. Both are read and never written.

use crate::DosText;
use crate::dos::cp437;

const LINES_EACH: usize = 33;
const SHORTEST_RECORD: usize = 548;

/// A conference's doors and bulletins. Paths are as written, and empty where it has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Conference {
    /// Its number. The main board is 0.
    pub number: usize,
    pub name: String,
    /// The screen that lists its doors.
    pub door_screen: String,
    /// Its DOORS.LST.
    pub door_list: String,

    /// Its BLT.LST.
    pub bulletin_list: String,
}

impl Conference {
    /// The conferences of CNAMES that have a name.
    pub fn all_in_text(bytes: &[u8]) -> Vec<Self> {
        let lines: Vec<_> = DosText::parse(bytes).lines().collect();
        let field = |lines: &[String], at: usize| lines.get(at).map_or("", |line| line.trim()).to_owned();
        Self::numbered(lines.chunks(LINES_EACH).map(|lines| [0, 20, 21, 24].map(|at| field(lines, at))))
    }

    /// The same for CNAMES.@@@, whose first two bytes give the size of its records.
    pub fn all_in_records(bytes: &[u8]) -> Vec<Self> {
        let Some((size, records)) = bytes.split_first_chunk() else { return Vec::new() };
        let size = usize::from(u16::from_le_bytes(*size));
        if size < SHORTEST_RECORD {
            return Vec::new();
        }
        let field = |record: &[u8], (at, length): (usize, usize)| {
            let text = record.get(at..at + length).and_then(|field| field.split(|&byte| byte == 0).next());
            cp437::decode(text.unwrap_or_default()).trim().to_owned()
        };
        let fields = [(0, 14), (267, 29), (296, 33), (358, 33)];
        Self::numbered(records.chunks_exact(size).map(|record| fields.map(|place| field(record, place))))
    }

    fn numbered(all: impl Iterator<Item = [String; 4]>) -> Vec<Self> {
        let conference = |(number, [name, door_screen, door_list, bulletin_list]): (usize, [String; 4])| {
            let name = if number == 0 && name.is_empty() { "Main Board".to_owned() } else { name };
            Self { number, name, door_screen, door_list, bulletin_list }
        };
        all.enumerate().map(conference).filter(|conference| !conference.name.is_empty()).collect()
    }
}
