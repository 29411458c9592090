//! How many bytes or lines make a record.
//!
//! Each byte or line is reduced to a class, such as "capital" or "ends in a question mark". The best
//! period is the one whose columns describe those classes in the fewest bits. A multiple of the true
//! period predicts no better and has more columns to pay for, so it loses.

use crate::dos::text::CTRL_Z;
use crate::trivia::questions::Shape;
use crate::trivia::questions::divide::mark_length;
use crate::trivia::questions::record::{comma_spans, line_spans, unquote_trimmed};

const SAMPLE_BYTES: usize = 32 * 1024;
const SHORTEST_RECORD: usize = 16;
const SURE_RECORDS: usize = 30;
const LONGEST_RECORD: usize = 4096;
const MOST_LINES: usize = 24;
const CLASSES: usize = 7;

/// A guess at how a file repeats.
pub(super) struct RecordLengthGuess {
    pub shape: Shape,
    /// Bytes in a fixed record; otherwise fields.
    pub length: usize,
    /// The class of each of the first bytes or lines.
    pub classes: Vec<u8>,
}

/// The likeliest periods, best first.
pub(super) fn candidates(bytes: &[u8]) -> impl Iterator<Item = RecordLengthGuess> + '_ {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    text_periods(sample).into_iter().chain(std::iter::once(sample).flat_map(fixed_periods))
}

fn text_periods(sample: &[u8]) -> Vec<RecordLengthGuess> {
    let text = &sample[mark_length(sample)..memchr::memchr(CTRL_Z, sample).unwrap_or(sample.len())];
    let controls = text.iter().filter(|byte| **byte < b' ' && !byte.is_ascii_whitespace()).count();
    if controls * 1000 > text.len() {
        return Vec::new();
    }
    let lines: Vec<_> = line_spans(text).map(|line| &text[line]).collect();
    let mut counts: Vec<_> = lines.iter().map(|line| comma_spans(line).count()).collect();
    counts.retain(|count| *count > 0);
    counts.sort_unstable();
    if let Some(&length @ 3..) = counts.get(counts.len() / 2) {
        let filled = |line: &[u8]| {
            comma_spans(line).filter(|cell| !unquote_trimmed(&line[cell.clone()]).is_empty()).count()
        };
        let classes = lines.iter().map(|line| u8::from(filled(line) > 2)).collect();
        return vec![RecordLengthGuess { shape: Shape::Quoted, length, classes }];
    }
    let classes: Vec<_> = lines.iter().map(|line| line_class(unquote_trimmed(line))).collect();
    let lengths = cheapest(&classes, (3..=MOST_LINES.min(lines.len())).collect());
    lengths
        .map(|length| RecordLengthGuess { shape: Shape::Lines, length, classes: classes.clone() })
        .collect()
}

fn fixed_periods(sample: &[u8]) -> Vec<RecordLengthGuess> {
    let classes: Vec<_> = sample.iter().map(|byte| byte_class(*byte)).collect();
    let lengths = cheapest(&classes, common_distances(sample));
    lengths
        .map(|length| RecordLengthGuess { shape: Shape::Fixed, length, classes: classes.clone() })
        .collect()
}

/// The commonest distances between places where text starts, with their halves and thirds.
fn common_distances(sample: &[u8]) -> Vec<usize> {
    let starts_text = |window: &[u8]| match window {
        // A C string can follow leftover memory or stale text, with no padding before it.
        [_, 0x80..=0xFF | b'a'..=b'z', b'A'..=b'Z', b'a'..=b'z'] => true,
        [a, b, first, second] => {
            (*b < b' ' || [*a, *b] == *b"  ") && first.is_ascii_graphic() && (b' '..=b'~').contains(second)
        }
        _ => false,
    };
    let windows = sample.windows(4).enumerate();
    let starts: Vec<_> = windows.filter(|(_, window)| starts_text(window)).map(|(at, _)| at).collect();
    let mut votes = vec![0_u32; LONGEST_RECORD + 1];
    for (index, start) in starts.iter().enumerate() {
        let distances = starts[index + 1..].iter().map(|later| later - start);
        distances
            .take_while(|distance| *distance <= LONGEST_RECORD)
            .for_each(|distance| votes[distance] += 1);
    }
    let mut common: Vec<_> = (SHORTEST_RECORD..=LONGEST_RECORD).filter(|length| votes[*length] > 0).collect();
    common.sort_by_key(|length| std::cmp::Reverse(votes[*length]));
    let parts = |length: usize| (1..=3).filter(move |n| length.is_multiple_of(*n)).map(move |n| length / n);
    let mut lengths: Vec<_> = common.into_iter().take(10).flat_map(parts).collect();
    lengths.retain(|length| *length >= SHORTEST_RECORD);
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

fn cheapest(classes: &[u8], lengths: Vec<usize>) -> impl Iterator<Item = usize> {
    let mut costs: Vec<_> = lengths.into_iter().map(|length| (cost(classes, length), length)).collect();
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    // With few records, a short period can win merely by having few columns, so more are tried.
    let is_sure = |length: usize| classes.len() >= SURE_RECORDS * length;
    let is_worth_trying = |(rank, (_, length)): &(usize, &(f64, usize))| {
        let is_multiple = costs[..*rank].iter().any(|(_, better)| length.is_multiple_of(*better));
        if is_sure(*length) {
            *rank < 4 && !is_multiple
        } else {
            !is_multiple || classes.len() < SAMPLE_BYTES
        }
    };
    let kept: Vec<_> =
        costs.iter().enumerate().filter(is_worth_trying).map(|(_, (_, length))| *length).collect();
    kept.into_iter().take(12)
}

/// The length of `classes` when each is predicted from those above it in its column.
fn cost(classes: &[u8], length: usize) -> f64 {
    const PRIOR: f64 = 0.1;
    let mut counts = vec![[PRIOR; CLASSES]; length];
    let mut cost = 0.0;
    for (row, seen) in classes.chunks(length).zip(0_u32..) {
        let total = f64::from(seen) + PRIOR * CLASSES as f64;
        for (class, column) in row.iter().zip(&mut counts) {
            let count = &mut column[usize::from(*class)];
            cost -= (*count / total).ln();
            *count += 1.0;
        }
    }
    cost
}

fn byte_class(byte: u8) -> u8 {
    match byte {
        0 => 0,
        1..=31 => 1,
        b' ' => 2,
        b'A'..=b'Z' => 3,
        b'0'..=b'9' => 4,
        b'!'..=b'~' => 5,
        _ => 6,
    }
}

fn line_class(line: &[u8]) -> u8 {
    match line {
        [] => 0,
        [b'0'..=b'9'] | [b'0' | b'1', b'0'..=b'9'] => 1,
        [_] => 2,
        [.., b'?'] => 3,
        _ if line.iter().all(u8::is_ascii_digit) => 4,
        _ if line.len() > 35 => 5,
        _ => 6,
    }
}
