//! Memory that a program never cleared. It shows behind each string, the same from one record to the next
//! until a longer string covers it, and another in a file that another run wrote.

use std::collections::HashSet;

use super::grid::Grid;
use super::share;
use crate::trivia::questions::Storage;

/// With fewer records, any column may stay the same by chance.
const FEWEST_RECORDS: usize = 8;
/// More columns that hardly change than a few flags and a name explain: of bytes that are no text, or of any.
const FEWEST_ODD: usize = 4;
const FEWEST_FROZEN: usize = 12;

fn is_name(text: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b" .-_'".contains(byte);
    matches!(text, [first, _, _, ..] if first.is_ascii_alphabetic()) && text.iter().all(is_plain)
}

impl Grid<'_, '_> {
    /// The same grid, supposing leftovers, if it shows any.
    pub(super) fn over_leftovers(mut self) -> Option<Self> {
        if self.strings == Storage::Padded || self.own < FEWEST_RECORDS {
            return None;
        }
        let is_odd = |byte: u8| !byte.is_ascii_graphic() && !matches!(byte, 0 | 1 | b' ');
        let slow = || (0..self.end).filter(|at| self.changes(*at) * 10 <= self.own);
        let odd = slow().filter(|at| self.count(*at, is_odd) * 4 > self.rows.len()).count();
        let is_frozen = |at: &usize| self.changes(*at) == 0 && self.own_bytes(*at).first() > Some(&b' ');
        self.has_leftovers = odd >= FEWEST_ODD || slow().filter(is_frozen).count() >= FEWEST_FROZEN;
        self.has_leftovers.then_some(self)
    }

    pub(super) fn is_leftover(&self, at: usize) -> bool {
        self.has_leftovers
            && self.is_steady(at)
            && !self.starts_sorted_code(at)
            && !self.starts_rare_string(at)
    }

    pub(super) fn is_steady(&self, at: usize) -> bool {
        self.changes(at) * 3 < self.own
    }

    fn own_bytes(&self, at: usize) -> &[u8] {
        self.bytes(at).get(..self.own).unwrap_or_default()
    }

    fn changes(&self, at: usize) -> usize {
        self.own_bytes(at).windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    /// A category seldom changes in a sorted bank, and nor does its first digit or its length.
    fn starts_sorted_code(&self, at: usize) -> bool {
        let ranges_over = |at, test: fn(u8) -> bool| {
            self.all(at, test) && self.own_bytes(at).iter().collect::<HashSet<_>>().len() >= 3
        };
        let is_code = |at| {
            ranges_over(at, |byte| byte.is_ascii_digit())
                || ranges_over(at, |byte| matches!(byte, b'A'..=b'P'))
        };
        let is_length = self.strings == Storage::Pascal && self.all(at, |byte| matches!(byte, 1 | 2));
        ranges_over(at, |byte| byte <= 16)
            || is_code(at)
            || (is_length || self.all(at, |byte| matches!(byte, b' ' | b'0' | b'1'))) && is_code(at + 1)
    }

    /// An alias or a further line of the question may be blank or the same in most records.
    fn starts_rare_string(&self, at: usize) -> bool {
        if self.longest_string(at).is_none() {
            return false;
        }
        let texts: Vec<_> = self.rows.iter().map(|row| self.string(row, at).unwrap_or_default()).collect();
        let (own, uploads) = texts.split_at(self.own);
        let first_bytes = self.own_bytes(at);
        let runs: Vec<_> = first_bytes.chunk_by(|a, b| a == b).map(|run| run[0]).collect();
        let are_names =
            |texts: &[&[u8]]| share(texts.iter().filter(|text| !text.is_empty()), |text| is_name(text)) > 0.8;
        let uploads_are_named = share(uploads, |text| is_name(text)) > 0.6;
        match runs[..] {
            [0] => uploads_are_named,
            [_] if uploads.is_empty() => {
                are_names(own) && own.iter().all(|text| text.first().is_some_and(u8::is_ascii_uppercase))
            }
            [_] => are_names(own) && uploads_are_named,
            // Leftovers that were covered do not come back.
            [first, _, ref later @ ..] if later.contains(&first) => true,
            _ => are_names(own) || self.strings == Storage::Pascal && runs.contains(&0),
        }
    }
}
