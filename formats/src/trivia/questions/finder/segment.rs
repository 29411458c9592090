//! Cuts fixed records into columns, from left to right, supposing one kind of string.

use std::collections::HashSet;
use std::ops::Range;

use super::column::{Column, Kind, lettering, tolerance};
use super::grid::{Grid, is_printable};
use super::{landmarks, share};
use crate::trivia::questions::{Field, First, Role, Storage};

/// More than this is noise, not a record.
const MOST_PIECES: usize = 400;

/// A column that has been recognised.
pub(super) struct RecognisedColumn {
    kind: Kind,
    storage: Storage,
    first: First,
    pub span: Range<usize>,
}

impl RecognisedColumn {
    pub(super) fn new(kind: Kind, storage: Storage, span: Range<usize>) -> Self {
        Self { kind, storage, first: First::One, span }
    }
}

/// Columns that cover the whole record, or none if it is noise.
pub(super) fn columns<'a>(mut grid: Grid<'a, '_>) -> Vec<Column<'a>> {
    let (size, mut at) = (grid.end, 0);
    let mut pieces: Vec<RecognisedColumn> = Vec::new();
    for landmark in landmarks::find(&grid).into_iter().map(Some).chain([None]) {
        grid.end = landmark.as_ref().map_or(size, |landmark| landmark.span.start);
        while at < grid.end {
            if pieces.len() >= MOST_PIECES {
                return Vec::new();
            }
            let piece = grid.piece_at(at);
            at = piece.span.end;
            pieces.push(piece);
        }
        at = landmark.as_ref().map_or(size, |landmark| landmark.span.end);
        pieces.extend(landmark);
    }
    grid.widen_lone_digits(&mut pieces);
    pieces.iter().enumerate().map(|(index, piece)| grid.column(piece, &pieces[..index])).collect()
}

impl<'a> Grid<'a, '_> {
    fn piece_at(&self, at: usize) -> RecognisedColumn {
        if self.is_leftover(at) {
            return RecognisedColumn::new(
                Kind::Blank,
                Storage::Binary,
                at..self.run(at, |at| self.is_leftover(at)),
            );
        }
        let text = || self.text_at(at).map(|end| RecognisedColumn::new(Kind::Text, self.strings, at..end));
        let code = || self.digits_at(at).or_else(|| self.letter_at(at));
        // A Pascal length can look like a digit or a letter, and either can look like the start of text.
        let found = if self.strings == Storage::Pascal { text().or_else(code) } else { code().or_else(text) };
        found.unwrap_or_else(|| self.loose_bytes_at(at))
    }

    fn loose_bytes_at(&self, at: usize) -> RecognisedColumn {
        let zeros = |at| self.all(at, |byte| byte == 0);
        if zeros(at) {
            RecognisedColumn::new(Kind::Blank, Storage::Binary, at..self.run(at, zeros))
        } else if self.is_padding(at) {
            RecognisedColumn::new(Kind::Blank, Storage::Padded, at..self.run(at, |at| self.is_padding(at)))
        } else if self.nearly_all(at, |byte| byte <= 16) {
            let width = match self.run(at + 1, zeros) - at {
                4 => 4,
                width => width.min(2),
            };
            RecognisedColumn::new(Kind::Number, Storage::Binary, at..at + width)
        } else {
            RecognisedColumn::new(Kind::Other, Storage::Binary, at..at + 1)
        }
    }

    fn digits_at(&self, at: usize) -> Option<RecognisedColumn> {
        let full = |at| self.nearly_all(at, |byte| byte.is_ascii_digit());
        let partial = |at| {
            !full(at)
                && self.count(at, |byte| byte.is_ascii_digit()) > 0
                && self.all(at, |byte| matches!(byte, b'0'..=b'9' | b' ' | 0))
        };
        let digits = |storage, end| Some(RecognisedColumn::new(Kind::Number, storage, at..end));
        let spaces = |at| self.all(at, |byte| byte == b' ');
        let teens = |at: usize| self.rows.iter().all(|row| row[at] == b'1' || !row[at + 1].is_ascii_digit());
        if partial(at) || spaces(at) {
            let units = self.run(at + 1, partial);
            if spaces(at) && full(at + 1) && partial(at + 2) && teens(at + 1) {
                return digits(Storage::Spaced, at + 3);
            }
            return digits(Storage::RightAligned, units + 1).filter(|_| full(units));
        }
        if !full(at) {
            return None;
        }
        let tens =
            self.nearly_all(at, |byte| matches!(byte, b'0' | b'1')) && self.count(at, |b| b == b'0') > 0;
        let hundreds =
            self.all(at, |byte| byte == b'0') && self.all(at + 1, |byte| matches!(byte, b'0' | b'1'));
        if hundreds && full(at + 2) && self.count(at + 1, |byte| byte == b'0') > 0 && !full(at + 3) {
            return digits(Storage::ZeroFilled, at + 3);
        }
        if full(at + 1) && (tens || self.all(at + 1, |byte| byte == b'0') && !full(at + 2)) {
            return digits(Storage::ZeroFilled, at + 2);
        }
        let end =
            if partial(at + 1) && (teens(at) || !full(at + 2)) { self.run(at + 1, partial) } else { at + 1 };
        if self.strings == Storage::Nul && self.all(end, |byte| byte == 0) {
            return digits(
                Storage::Nul,
                self.run(end, |at| self.all(at, |byte| byte == 0)).min(end.max(at + 2) + 1),
            );
        }
        if self.strings == Storage::Nul && end == at + 2 && self.longest_string(at) == Some(2) {
            return digits(Storage::Nul, at + 3);
        }
        let spare = usize::from(end == at + 1 && self.all(end, |byte| byte == b' '));
        digits(Storage::Padded, end + spare)
    }

    fn letter_at(&self, at: usize) -> Option<RecognisedColumn> {
        if self.count(at + 1, |byte| byte.is_ascii_lowercase()) * 2 > self.rows.len()
            && lettering(self.bytes(at + 1).iter().copied()).is_none_or(|_| self.has_words(at))
            && !self.is_code_before_words(at)
        {
            return None;
        }
        if self.all(at, |byte| matches!(byte, b'Y' | b'N')) {
            return Some(RecognisedColumn::new(Kind::Other, Storage::Binary, at..at + 1));
        }
        let first = lettering(self.bytes(at).iter().copied())?;
        Some(RecognisedColumn { first, ..RecognisedColumn::new(Kind::Number, Storage::Padded, at..at + 1) })
    }

    /// Whether words start here, rather than two one-letter codes side by side.
    fn has_words(&self, at: usize) -> bool {
        self.count(at + 2, |byte| byte.is_ascii_lowercase()) * 2 > self.rows.len()
    }

    /// Whether words of all sorts follow one of a few capitals, which is then no part of them.
    fn is_code_before_words(&self, at: usize) -> bool {
        let pairs: HashSet<_> = self.rows.iter().filter_map(|row| row.get(at + 1..at + 3)).collect();
        self.rows.len() >= 30 && pairs.len() > 12 && self.all(at, |byte| matches!(byte, b'A'..=b'E'))
    }

    /// Where a string that starts here ends, with the unused bytes behind it.
    fn text_at(&self, at: usize) -> Option<usize> {
        let stale = |at| self.all(at, |byte| byte == 0 || is_printable(byte));
        let longest = || self.longest_string(at).filter(|longest| !self.hides_a_string(at, *longest));
        let used = match self.strings {
            _ if self.has_leftovers => at + longest()? + 1,
            Storage::Pascal => {
                let longest = longest()?;
                let unclaimed = |at| self.digits_at(at).is_none() && self.longest_string(at).is_none();
                // Stale text fades to the right. A column that every record fills differently is new.
                let fading = |at: usize| {
                    self.count(at, |byte| byte > b' ') < self.rows.len()
                        || self.all(at, |byte| byte == self.rows[0][at])
                };
                self.run(at + 1 + longest, |at| {
                    stale(at) && fading(at) && self.count(at, |byte| byte > 0) > 0 && unclaimed(at)
                })
            }
            Storage::Nul => {
                let last_nul = at + longest()?;
                let goes_on = |at| stale(at) && self.count(at, |byte| byte > 0) > 0;
                let end =
                    self.run(last_nul, |at| goes_on(at) && (at == last_nul || !self.breaks_stale_text(at)));
                (end + usize::from(self.all(end, |byte| byte == 0))).max(last_nul + 1)
            }
            _ => self.padded_text_at(at)?,
        };
        Some(self.run(used, |at| self.is_padding(at) || self.is_leftover(at)))
    }

    /// Stale text has few capitals, digits or ends in any one column, and a new field has many.
    fn breaks_stale_text(&self, at: usize) -> bool {
        let most = |at, test: fn(u8) -> bool| self.count(at, test) * 2 > self.rows.len();
        let ends = |at| self.count(at, |byte| byte == 0);
        let starts = most(at, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            || ends(at) > ends(at - 1) + self.rows.len() / 4
            || self.letter_at(at).is_some();
        starts && !self.is_steady(at)
    }

    /// Whether this is a number that only passes for a length or a first letter because a real string follows it.
    fn hides_a_string(&self, at: usize, longest: usize) -> bool {
        let sentences = |at| {
            let texts = || self.rows.iter().map(|row| self.string(row, at).unwrap_or_default());
            share(texts(), |text| matches!(text, [b'A'..=b'Z', b'a'..=b'z', ..]))
                + share(texts(), |text| text.ends_with(b"?"))
        };
        let better = |later| self.longest_string(later).is_some() && sentences(later) > sentences(at) + 0.3;
        let may_hide = self.strings == Storage::Pascal || self.nearly_all(at, |byte| byte > b' ');
        may_hide && (at + 1..=at + longest.min(4)).any(better)
    }

    fn padded_text_at(&self, at: usize) -> Option<usize> {
        let textual = |at| {
            let (printable, controls) =
                (self.count(at, is_printable), self.count(at, |b| matches!(b, 1..=31)));
            printable > controls * 8 && controls <= tolerance(self.rows.len())
        };
        let opens_word = |row: &&[u8]| matches!(row[at..], [b'!'..=0xFF, b' '..=0xFF, ..]);
        let accents = self.count(at, |byte| !byte.is_ascii());
        (textual(at) && self.rows.iter().any(opens_word) && accents * 3 <= self.count(at, |byte| byte > b' '))
            .then(|| {
                self.run(at + 1, |next| textual(next) && (next == at + 1 || !self.starts_padded_text(next)))
            })
    }

    /// Text starts where it follows a run of padding, or where capitals follow small letters.
    fn starts_padded_text(&self, at: usize) -> bool {
        let (mut inked, mut after_padding, mut capitals, mut after_letter) = (0, 0, 0, 0);
        for row in self.rows.iter().filter(|row| row[at] > b' ') {
            inked += 1;
            after_padding += usize::from(match row[..at] {
                [.., b'.' | b'?' | b'!' | b':', b' ', b' '] => false,
                [.., b' ', b' '] | [.., 0] => true,
                _ => false,
            });
            if row[at].is_ascii_uppercase() || row[at].is_ascii_digit() {
                capitals += 1;
                after_letter += usize::from(row[at - 1].is_ascii_lowercase() || row[at - 1] == b'?');
            }
        }
        after_padding * 7 > inked || inked >= 10 && capitals * 3 > inked * 2 && after_letter * 4 > inked
    }

    /// Sixteen categories need two digits, so a lone digit behind a space is taken to be right-aligned,
    /// unless the space makes the field before it as wide as its neighbour.
    fn widen_lone_digits(&self, pieces: &mut [RecognisedColumn]) {
        for index in 1..pieces.len() {
            let twin = index > 1 && pieces[index - 2].span.len() == pieces[index - 1].span.len();
            let [before, digit] = &mut pieces[index - 1..=index] else { continue };
            let lone = (digit.kind, digit.storage, digit.first)
                == (Kind::Number, Storage::Padded, First::One)
                && digit.span.len() == 1;
            let odd_space =
                matches!(before.kind, Kind::Text | Kind::Blank) && !before.span.len().is_multiple_of(5);
            if lone && odd_space && !twin && self.all(before.span.end - 1, |byte| byte == b' ') {
                before.span.end -= 1;
                digit.span.start -= 1;
                digit.storage = Storage::RightAligned;
            }
        }
    }

    fn column(&self, piece: &RecognisedColumn, before: &[RecognisedColumn]) -> Column<'a> {
        let field = Field::new(Role::Unknown, piece.storage, piece.span.len()).from(piece.first);
        let raw = self.rows.iter().map(|row| &row[piece.span.clone()]).collect();
        let mut column = Column::new(piece.kind, field, raw);
        if piece.kind == Kind::Text && column.filled().all(|text| text.len() <= 2) {
            let single = column.texts.iter().map(|text| if let [letter] = text { *letter } else { 0 });
            let letters = lettering(single);
            if letters.is_some() || column.filled().flatten().all(u8::is_ascii_digit) {
                (column.kind, column.field.first) = (Kind::Number, letters.unwrap_or_default());
            }
        }
        let at = piece.span.start;
        // A longer run than a few counters make is leftover memory behind a string.
        let busy_before = || before.iter().rev().take(6).take_while(|piece| self.is_low_byte(piece)).count();
        if (piece.kind, piece.storage) == (Kind::Number, Storage::Binary) && busy_before() % 2 == 1 {
            let counter = |row: &&[u8]| usize::from(u16::from_le_bytes([row[at - 1], row[at]]));
            column.as_counter = self.rows.iter().map(counter).max();
        }
        column
    }

    /// Whether a byte ranges as widely as the low byte of a counter does.
    fn is_low_byte(&self, piece: &RecognisedColumn) -> bool {
        let values = || self.bytes(piece.span.start).iter().collect::<HashSet<_>>();
        piece.kind == Kind::Other
            && values().len() > (self.rows.len() / 2).min(20)
            && self.count(piece.span.start, |byte| byte > 150) > 0
    }
}
