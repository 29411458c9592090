//! Cuts fixed records into columns, from left to right, supposing one kind of string.

use std::collections::HashSet;
use std::ops::Range;

use super::column::{Column, Kind, lettering, tolerance};
use super::share;
use crate::questions::field::trim;
use crate::questions::{Field, First, Role, Storage};

/// More than this is noise, not a record.
const MOST_PIECES: usize = 400;

struct Grid<'a, 'r> {
    rows: &'r [&'a [u8]],
    size: usize,
    strings: Storage,
    /// The bytes of each column, top to bottom.
    columns: Vec<Vec<u8>>,
}

/// A column that has been recognised.
struct Piece {
    kind: Kind,
    storage: Storage,
    first: First,
    span: Range<usize>,
}

impl Piece {
    fn new(kind: Kind, storage: Storage, span: Range<usize>) -> Self {
        Self { kind, storage, first: First::One, span }
    }
}

/// Columns that cover the whole record, or none if it is noise.
pub(super) fn columns<'a>(rows: &[&'a [u8]], size: usize, strings: Storage) -> Vec<Column<'a>> {
    let columns = (0..size).map(|at| rows.iter().map(|row| row[at]).collect()).collect();
    let grid = Grid { rows, size, strings, columns };
    let mut pieces: Vec<Piece> = Vec::new();
    let mut at = 0;
    while at < size {
        if pieces.len() == MOST_PIECES {
            return Vec::new();
        }
        let piece = grid.piece_at(at);
        at = piece.span.end;
        pieces.push(piece);
    }
    grid.widen_lone_digits(&mut pieces);
    pieces.iter().enumerate().map(|(index, piece)| grid.column(piece, &pieces[..index])).collect()
}

fn is_printable(byte: u8) -> bool {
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

impl<'a> Grid<'a, '_> {
    fn count(&self, at: usize, test: impl Fn(u8) -> bool) -> usize {
        self.columns.get(at).map_or(0, |column| column.iter().filter(|byte| test(**byte)).count())
    }

    fn all(&self, at: usize, test: impl Fn(u8) -> bool) -> bool {
        self.columns.get(at).is_some_and(|column| column.iter().all(|byte| test(*byte)))
    }

    fn nearly_all(&self, at: usize, test: impl Fn(u8) -> bool) -> bool {
        self.count(at, test) + tolerance(self.rows.len()) >= self.rows.len()
    }

    /// The first column from `at` on that fails a test.
    fn run(&self, at: usize, test: impl Fn(usize) -> bool) -> usize {
        (at..self.size).find(|at| !test(*at)).unwrap_or(self.size)
    }

    fn is_noise(&self, at: usize) -> bool {
        self.count(at, |byte| !byte.is_ascii()) * 4 > self.rows.len()
    }

    fn is_padding(&self, at: usize) -> bool {
        self.all(at, |byte| matches!(byte, 0 | b' '))
            && (self.strings != Storage::Padded || self.count(at, |byte| byte == b' ') > 0)
    }

    fn piece_at(&self, at: usize) -> Piece {
        let text = || self.text_at(at).map(|end| Piece::new(Kind::Text, self.strings, at..end));
        let code = || self.digits_at(at).or_else(|| self.letter_at(at));
        // A Pascal length can look like a digit or a letter, and either can look like the start of text.
        let found = if self.strings == Storage::Pascal { text().or_else(code) } else { code().or_else(text) };
        found.unwrap_or_else(|| self.loose_bytes_at(at))
    }

    fn loose_bytes_at(&self, at: usize) -> Piece {
        let zeros = |at| self.all(at, |byte| byte == 0);
        if zeros(at) {
            Piece::new(Kind::Blank, Storage::Binary, at..self.run(at, zeros))
        } else if self.is_padding(at) {
            Piece::new(Kind::Blank, Storage::Padded, at..self.run(at, |at| self.is_padding(at)))
        } else if self.nearly_all(at, |byte| byte <= 16) {
            let width = match self.run(at + 1, zeros) - at {
                4 => 4,
                width => width.min(2),
            };
            Piece::new(Kind::Number, Storage::Binary, at..at + width)
        } else {
            Piece::new(Kind::Other, Storage::Binary, at..at + 1)
        }
    }

    fn digits_at(&self, at: usize) -> Option<Piece> {
        let full = |at| self.nearly_all(at, |byte| byte.is_ascii_digit());
        let partial = |at| {
            !full(at)
                && self.count(at, |byte| byte.is_ascii_digit()) > 0
                && self.all(at, |byte| matches!(byte, b'0'..=b'9' | b' ' | 0))
        };
        let digits = |storage, end| Some(Piece::new(Kind::Number, storage, at..end));
        if partial(at) || self.all(at, |byte| byte == b' ') {
            let units = self.run(at + 1, partial);
            return digits(Storage::RightAligned, units + 1).filter(|_| full(units));
        }
        if !full(at) {
            return None;
        }
        let tens =
            self.nearly_all(at, |byte| matches!(byte, b'0' | b'1')) && self.count(at, |b| b == b'0') > 0;
        if full(at + 1) && (tens || self.all(at + 1, |byte| byte == b'0') && !full(at + 2)) {
            return digits(Storage::ZeroFilled, at + 2);
        }
        let teens = || self.rows.iter().all(|row| row[at] == b'1' || !row[at + 1].is_ascii_digit());
        let end =
            if partial(at + 1) && (teens() || !full(at + 2)) { self.run(at + 1, partial) } else { at + 1 };
        if self.strings == Storage::Nul && self.all(end, |byte| byte == 0) {
            return digits(
                Storage::Nul,
                self.run(end, |at| self.all(at, |byte| byte == 0)).min(end.max(at + 2) + 1),
            );
        }
        let spare = usize::from(end == at + 1 && self.all(end, |byte| byte == b' '));
        digits(Storage::Padded, end + spare)
    }

    fn letter_at(&self, at: usize) -> Option<Piece> {
        if self.count(at + 1, |byte| byte.is_ascii_lowercase()) * 2 > self.rows.len()
            && lettering(self.columns[at + 1].iter().copied()).is_none_or(|_| self.has_words(at))
            && !self.is_code_before_words(at)
        {
            return None;
        }
        if self.all(at, |byte| matches!(byte, b'Y' | b'N')) {
            return Some(Piece::new(Kind::Other, Storage::Binary, at..at + 1));
        }
        let first = lettering(self.columns[at].iter().copied())?;
        Some(Piece { first, ..Piece::new(Kind::Number, Storage::Padded, at..at + 1) })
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
        let used = match self.strings {
            Storage::Pascal => {
                let longest = self.longest_string(at).filter(|longest| !self.hides_a_string(at, *longest))?;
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
                let end =
                    self.run(at + self.longest_string(at)?, |at| stale(at) && self.count(at, |b| b > 0) > 0);
                (end + 1).min(self.size)
            }
            _ => self.padded_text_at(at)?,
        };
        Some(self.run(used, |at| self.is_padding(at)))
    }

    fn string<'r>(&self, row: &'r [u8], at: usize) -> Option<&'r [u8]> {
        let rest = row.get(at..)?;
        let text = match self.strings {
            Storage::Pascal => rest.get(1..=usize::from(*rest.first()?))?,
            _ => &rest[..memchr::memchr(0, rest)?],
        };
        is_words(text).then_some(text)
    }

    /// The longest of the Pascal or C strings that start here, if nearly every record has one.
    fn longest_string(&self, at: usize) -> Option<usize> {
        // Padding would pass for a length of 32 or for a C string's start, as would leftover memory.
        let leftover = self.strings == Storage::Nul && self.is_noise(at);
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
        // Lone characters are likelier a flag before a code, unless every record has one.
        (filled > broken * 4 && (longest > 1 || filled == self.rows.len())).then_some(longest)
    }

    /// Whether this is a number that only passes for a length because a real string follows it.
    fn hides_a_string(&self, at: usize, longest: usize) -> bool {
        let sentences = |at| {
            let texts = || self.rows.iter().map(|row| self.string(row, at).unwrap_or_default());
            share(texts(), |text| matches!(text, [b'A'..=b'Z', b'a'..=b'z', ..]))
                + share(texts(), |text| text.ends_with(b"?"))
        };
        let better = |later| self.longest_string(later).is_some() && sentences(later) > sentences(at) + 0.3;
        (at + 1..=at + longest.min(4)).any(better)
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
            .then(|| self.run(at + 1, |at| textual(at) && !self.starts_padded_text(at)))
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
    fn widen_lone_digits(&self, pieces: &mut [Piece]) {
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

    fn column(&self, piece: &Piece, before: &[Piece]) -> Column<'a> {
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
    fn is_low_byte(&self, piece: &Piece) -> bool {
        let values = || self.columns[piece.span.start].iter().collect::<HashSet<_>>();
        piece.kind == Kind::Other
            && values().len() > (self.rows.len() / 2).min(20)
            && self.count(piece.span.start, |byte| byte > 150) > 0
    }
}
