//! Fixed records side by side, and what can be said of a column of their bytes.

use super::column::tolerance;
use crate::trivia::questions::Storage;
use crate::trivia::questions::field::trim;

#[derive(Clone, Copy)]
pub(super) struct Grid<'a, 'r> {
    /// In the order of the file, then perhaps some uploads.
    pub rows: &'r [&'a [u8]],
    /// How many of the rows come before the uploads.
    pub own: usize,
    /// Nothing from this column on is looked at.
    pub end: usize,
    pub strings: Storage,
    /// Whether strings lie over memory that was never cleared.
    pub has_leftovers: bool,
    columns: &'r [Vec<u8>],
}

/// The bytes of each column, top to bottom.
pub(super) fn transposed(rows: &[&[u8]], size: usize) -> Vec<Vec<u8>> {
    (0..size).map(|at| rows.iter().map(|row| row[at]).collect()).collect()
}

pub(super) fn is_printable(byte: u8) -> bool {
    byte >= b' ' && byte != 0x7F
}

/// Whether bytes could be something that a person typed.
fn is_words(text: &[u8]) -> bool {
    let (mut accents, mut spaces) = (0, 0);
    for &byte in text {
        match byte {
            0..b' ' | 0x7F => return false,
            b' ' => spaces += 1,
            _ if spaces >= 4 => return false,
            _ => (accents, spaces) = (accents + usize::from(byte > 0x7F), 0),
        }
    }
    accents * 2 <= text.len()
}

impl<'a, 'r> Grid<'a, 'r> {
    pub(super) fn new(rows: &'r [&'a [u8]], columns: &'r [Vec<u8>], own: usize, strings: Storage) -> Self {
        Self { rows, own, end: columns.len(), strings, has_leftovers: false, columns }
    }

    /// A column from top to bottom; nothing past the end.
    pub(super) fn bytes(&self, at: usize) -> &[u8] {
        self.columns[..self.end].get(at).map_or(&[], Vec::as_slice)
    }

    pub(super) fn count(&self, at: usize, test: impl Fn(u8) -> bool) -> usize {
        self.bytes(at).iter().filter(|byte| test(**byte)).count()
    }

    pub(super) fn all(&self, at: usize, test: impl Fn(u8) -> bool) -> bool {
        at < self.end && self.bytes(at).iter().all(|byte| test(*byte))
    }

    pub(super) fn nearly_all(&self, at: usize, test: impl Fn(u8) -> bool) -> bool {
        self.count(at, test) + tolerance(self.rows.len()) >= self.rows.len()
    }

    /// The first column from `at` on that fails a test.
    pub(super) fn run(&self, at: usize, test: impl Fn(usize) -> bool) -> usize {
        (at..self.end).find(|at| !test(*at)).unwrap_or(self.end)
    }

    pub(super) fn is_noise(&self, at: usize) -> bool {
        self.count(at, |byte| !byte.is_ascii()) * 4 > self.rows.len()
    }

    pub(super) fn is_padding(&self, at: usize) -> bool {
        self.all(at, |byte| matches!(byte, 0 | b' '))
            && (self.strings != Storage::Padded || self.count(at, |byte| byte == b' ') > 0)
    }

    pub(super) fn string(&self, row: &'a [u8], at: usize) -> Option<&'a [u8]> {
        let rest = row.get(at..self.end)?;
        let text = match self.strings {
            Storage::Pascal => rest.get(1..=usize::from(*rest.first()?))?,
            _ => &rest[..memchr::memchr(0, rest)?],
        };
        is_words(text).then_some(text)
    }

    /// The longest of the Pascal or C strings that start here, if nearly every record has one.
    pub(super) fn longest_string(&self, at: usize) -> Option<usize> {
        // Padding would pass for a length of 32 or for a C string's start, as would leftover memory.
        // So would the top byte of a time in seconds since 1970, which was punctuation in those years.
        let is_time = || {
            at > 2
                && self.is_noise(at - 2)
                && self.count(at, |byte| matches!(byte, b'!'..=b'/')) * 2 > self.rows.len()
        };
        let leftover = self.strings == Storage::Nul && (self.is_noise(at) || is_time());
        if leftover || self.count(at, |byte| byte == b' ') * 2 > self.rows.len() {
            return None;
        }
        let (mut longest, mut filled, mut broken) = (0, 0, 0);
        for row in self.rows {
            match self.string(row, at) {
                Some(text) if trim(text).is_empty() => {}
                Some(text) => (longest, filled) = (longest.max(text.len()), filled + 1),
                None if broken == tolerance(self.rows.len()) => return None,
                None => broken += 1,
            }
        }
        // Lone characters are likelier a flag before a code, unless every record has one, or they end a question.
        let are_marks =
            || self.rows.iter().all(|row| matches!(self.string(row, at), Some([] | [b'?' | b'.'])));
        (filled > broken * 4 && (longest > 1 || filled == self.rows.len() || are_marks())).then_some(longest)
    }
}
