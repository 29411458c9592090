//! Fields that are known by their own bytes, whatever stands beside them: dates, times, flags, floating point.
//! They are found first, since their parts would pass for a category, a choice or padding.

use super::column::Kind;
use super::grid::Grid;
use super::segment::RecognisedColumn;
use super::share;
use crate::trivia::questions::{Storage, floating};

/// `9` is a digit, and `-` any mark between the parts of a date. Longer ones come first.
const STAMPS: [&[u8]; 5] = [b"99-99-9999", b"9999-99-99", b"99-99-99", b"99:99:99", b"99:99"];

fn follows(text: &[u8], pattern: &[u8]) -> bool {
    let agrees = |(byte, sign): (&u8, &u8)| match sign {
        b'9' => byte.is_ascii_digit(),
        b'-' => b"-/.".contains(byte),
        _ => byte == sign,
    };
    text.len() == pattern.len() && text.iter().zip(pattern).all(agrees)
}

/// Whether a text is a date, a time or both.
pub(super) fn is_stamp(text: &[u8]) -> bool {
    text.split(|byte| *byte == b' ').all(|word| STAMPS.iter().any(|stamp| follows(word, stamp)))
}

/// From left to right.
pub(super) fn find(grid: &Grid<'_, '_>) -> Vec<RecognisedColumn> {
    let (mut found, mut free, mut at) = (Vec::new(), 0, 0);
    while at < grid.end {
        let floating = || floating::STORAGES.into_iter().find_map(|storage| floating_at(grid, at, storage));
        match stamp_at(grid, at, free).or_else(|| truth_at(grid, at)).or_else(floating) {
            Some(piece) => {
                (free, at) = (piece.span.end, piece.span.end);
                found.push(piece);
            }
            None => at += 1,
        }
    }
    found
}

/// With its length byte, if that is not left of `free`, or its NUL.
fn stamp_at(grid: &Grid<'_, '_>, at: usize, free: usize) -> Option<RecognisedColumn> {
    if !grid.nearly_all(at, |byte| byte.is_ascii_digit()) {
        return None;
    }
    let fits = |stamp: &&[u8]| {
        let has_century =
            |text: &[u8]| stamp.len() < 10 || text.windows(2).any(|pair| matches!(pair, b"19" | b"20"));
        let cells = grid.rows.iter().map(|row| row.get(at..at + stamp.len()).unwrap_or_default());
        share(cells, |text| follows(text, stamp) && has_century(text)) > 0.9
    };
    let length = STAMPS.into_iter().find(fits)?.len();
    let counted = at > free && grid.all(at - 1, |byte| usize::from(byte) == length);
    let ended = grid.strings == Storage::Nul && grid.all(at + length, |byte| byte == 0);
    let span = at - usize::from(counted)..at + length + usize::from(ended);
    Some(RecognisedColumn::new(Kind::Other, Storage::Binary, span))
}

/// BASIC's true is -1.
fn truth_at(grid: &Grid<'_, '_>, at: usize) -> Option<RecognisedColumn> {
    let cells = || grid.rows.iter().map(|row| row.get(at..at + 2));
    let is_truth = grid.strings == Storage::Padded
        && cells().all(|cell| matches!(cell, Some(b"-1" | b" 0" | b"0 ")))
        && cells().any(|cell| cell == Some(b"-1"));
    is_truth.then(|| RecognisedColumn::new(Kind::Other, Storage::Binary, at..at + 2))
}

fn floating_at(grid: &Grid<'_, '_>, at: usize, storage: Storage) -> Option<RecognisedColumn> {
    // Small whole numbers start with a zero byte, and so does a letter behind three bytes of padding.
    let is_padded_letter = || storage == Storage::Single && grid.all(at + 2, |byte| byte == 0);
    if !grid.all(at, |byte| byte == 0) || is_padded_letter() {
        return None;
    }
    let value = |row: &&[u8]| {
        let raw = row.get(at..at + 4)?;
        floating::read(storage, raw).filter(|value| (1..0x1_0000).contains(value) || raw == [0; 4])
    };
    let values: Vec<_> = grid.rows.iter().map(value).collect::<Option<_>>()?;
    let is_small = values.iter().all(|value| *value <= 16);
    let (kind, storage) = if is_small { (Kind::Number, storage) } else { (Kind::Other, Storage::Binary) };
    // The start of a few aliases can pass for numbers, behind the padding of the field before.
    let used = grid.rows.iter().zip(&values).filter(|(_, value)| **value > 0).map(|(row, _)| &row[at + 3..]);
    let is_words = share(used, |rest| matches!(rest, [b'A'..=b'Z', b'a'..=b'z', ..])) > 0.5
        || grid.strings == Storage::Pascal && grid.longest_string(at + 2) > Some(2);
    (!is_words && values.windows(2).any(|pair| pair[0] != pair[1]))
        .then(|| RecognisedColumn::new(kind, storage, at..at + 4))
}
