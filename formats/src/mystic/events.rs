//! `data/event.dat`, laid out as `RecEvent` in Mystic's own `records.112`.

use crate::Invalid;
use crate::dos::cp437;

const RECORD: usize = 640;
const ACTIVE: usize = 4;
/// Pascal strings: where each starts, and its most characters.
const NAME: (usize, usize) = (6, 40);
const COMMAND: (usize, usize) = (57, 160);
const KIND: usize = 47;
const MINUTES: usize = 48;
const DAYS: usize = 50;
const AT_A_TIME: u8 = 2;

/// When an event runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// Minutes after midnight, and a bit for each day from Sunday.
    At(u16, u8),
    /// Every so many minutes.
    Every(u16),
    /// When something else happens.
    Otherwise,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EventRecord {
    pub name: String,
    pub is_active: bool,
    /// For the system's shell. A `|` separates two commands.
    pub command: String,
    pub timing: Timing,
}

/// An event is addressed by its place in [`events`](Self::events).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EventFile(Vec<[u8; RECORD]>);

impl EventFile {
    pub const LONGEST_COMMAND: usize = COMMAND.1;

    /// Refuses a file that does not fit the layout in every record.
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let (records, rest) = bytes.as_chunks::<RECORD>();
        let fits = |record: &[u8; RECORD]| {
            let is_text = |field| text(record, field).is_some_and(|text| !text.contains(char::is_control));
            record[ACTIVE] <= 1
                && record[DAYS..DAYS + 7].iter().all(|day| *day <= 1)
                && is_text(NAME)
                && is_text(COMMAND)
        };
        let why = "This file does not have the layout that Mystic 1.12 publishes for it.";
        (rest.is_empty() && records.iter().all(fits)).then(|| Self(records.to_vec())).ok_or(Invalid::new(why))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.concat()
    }

    pub fn events(&self) -> Vec<EventRecord> {
        let read = |record: &[u8; RECORD]| {
            let minutes = u16::from_le_bytes([record[MINUTES], record[MINUTES + 1]]);
            let days = record[DAYS..DAYS + 7].iter().rev().fold(0, |days, day| days << 1 | day);
            EventRecord {
                name: text(record, NAME).unwrap_or_default(),
                is_active: record[ACTIVE] == 1,
                command: text(record, COMMAND).unwrap_or_default(),
                timing: match record[KIND] {
                    0 | AT_A_TIME => Timing::At(minutes, days),
                    3 => Timing::Every(minutes),
                    4 => Timing::Every(60),
                    _ => Timing::Otherwise,
                },
            }
        };
        self.0.iter().map(read).collect()
    }

    /// Adds an event that runs a command every day, `minutes` after midnight.
    pub fn add_daily(&mut self, name: &str, command: &str, minutes: u16) -> Result<(), Invalid> {
        let id = |record: &[u8; RECORD]| i32::from_le_bytes([record[0], record[1], record[2], record[3]]);
        let id = self.0.iter().map(id).max().unwrap_or(0).saturating_add(1);
        let mut record = [0; RECORD];
        record[..ACTIVE].copy_from_slice(&id.to_le_bytes());
        (record[ACTIVE], record[KIND]) = (1, AT_A_TIME);
        record[MINUTES..DAYS].copy_from_slice(&minutes.to_le_bytes());
        record[DAYS..DAYS + 7].fill(1);
        put(&mut record, NAME, name, "event's name")?;
        put(&mut record, COMMAND, command, "command")?;
        self.0.push(record);
        Ok(())
    }

    /// No other record moves, because a running Mystic writes into them. So any but the last is only emptied.
    pub fn remove(&mut self, event: usize) {
        if event + 1 == self.0.len() {
            self.0.pop();
        } else if let Some(record) = self.0.get_mut(event) {
            (record[ACTIVE], record[COMMAND.0]) = (0, 0);
        }
    }
}

fn text(record: &[u8; RECORD], (at, longest): (usize, usize)) -> Option<String> {
    Some(cp437::decode(record[at + 1..=at + longest].get(..record[at].into())?))
}

fn put(
    record: &mut [u8; RECORD],
    (at, longest): (usize, usize),
    text: &str,
    what: &str,
) -> Result<(), Invalid> {
    Invalid::if_longer(text, longest, what, "Mystic")?;
    let bytes: Option<Vec<_>> =
        text.chars().filter(|one| !one.is_control()).map(cp437::encode_char).collect();
    let bytes =
        bytes.ok_or_else(|| Invalid::new(format!("The {what} has a character that Mystic lacks.")))?;
    record[at] = bytes.len() as u8;
    record[at + 1..=at + bytes.len()].copy_from_slice(&bytes);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_added_event_has_the_published_offsets_and_moves_no_other() {
        let mut file = EventFile::default();
        file.add_daily("First", "one", 5).unwrap();
        file.add_daily("Second", "two", 300).unwrap();
        let bytes = file.to_bytes();
        assert_eq!(bytes[640..653], *b"\x02\0\0\0\x01\0\x06Second");
        assert_eq!(bytes[687..701], *b"\x02\x2C\x01\x01\x01\x01\x01\x01\x01\x01\x03two");
        file.remove(0);
        assert_eq!(file.to_bytes()[640..], bytes[640..]);
        let events = EventFile::parse(&file.to_bytes()).unwrap().events();
        assert_eq!((events[0].is_active, events[1].timing), (false, Timing::At(300, 127)));
    }

    #[test]
    fn another_layout_is_refused() {
        assert!(EventFile::parse(&[0; 641]).is_err() && EventFile::parse(&[200; 640]).is_err());
    }
}
