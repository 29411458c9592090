//! One field of every sampled record, before its role is known.

use std::collections::HashSet;

use super::share;
use crate::trivia::questions::field::trim;
use crate::trivia::questions::record::{comma_spans, line_spans, unquote_trimmed};
use crate::trivia::questions::{Field, First, Role, Shape, Storage};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    /// A small number or a letter.
    Number,
    /// Empty in every record.
    Blank,
    Other,
}

pub(super) struct Column<'a> {
    pub kind: Kind,
    /// Its role starts as unknown, and its width takes in any unused bytes behind it.
    pub field: Field,
    pub raw: Vec<&'a [u8]>,
    /// The text of each cell, trimmed.
    pub texts: Vec<&'a [u8]>,
    /// If this may be the high byte of a 16-bit counter, that counter's largest value.
    pub as_counter: Option<usize>,
}

impl<'a> Column<'a> {
    pub(super) fn new(kind: Kind, field: Field, raw: Vec<&'a [u8]>) -> Self {
        let texts = raw.iter().map(|raw| trim(field.content(raw))).collect();
        Self { kind, field, raw, texts, as_counter: None }
    }

    /// Whether it holds words and has no role yet.
    pub(super) fn is_free_text(&self) -> bool {
        self.kind == Kind::Text && self.field.role == Role::Unknown && self.longest() > 1
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &'a [u8]> + '_ {
        self.texts.iter().copied().filter(|text| !text.is_empty())
    }

    /// The length of its longest text.
    pub(super) fn longest(&self) -> usize {
        let length = |raw: &&[u8]| match self.field.storage {
            Storage::Padded => raw.iter().rposition(|byte| *byte > b' ').map_or(0, |last| last + 1),
            _ => self.field.content(raw).len(),
        };
        self.raw.iter().map(length).max().unwrap_or(0)
    }

    /// The share of its texts that are different from each other.
    pub(super) fn variety(&self) -> f64 {
        let mut seen = HashSet::new();
        share(self.filled(), |text| seen.insert(text))
    }
}

/// How many of this many records may break a rule without disproving it.
pub(super) fn tolerance(records: usize) -> usize {
    records / 20
}

/// The numbering that these single characters follow, if they are letters for at most sixteen things.
pub(super) fn lettering(cells: impl Iterator<Item = u8> + Clone) -> Option<First> {
    let all_from = |first: u8| {
        let strays = cells.clone().filter(|cell| !(first..first + 16).contains(cell)).count();
        strays <= tolerance(cells.clone().count())
    };
    [(b'A', First::CapitalA), (b'a', First::SmallA)]
        .into_iter()
        .find(|(a, _)| all_from(*a))
        .map(|(_, first)| first)
}

/// The fields of a text record.
pub(super) fn cells(shape: Shape, row: &[u8]) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    match shape {
        Shape::Quoted => Box::new(comma_spans(row).map(|span| &row[span])),
        _ => Box::new(line_spans(row).map(|span| &row[span])),
    }
}

pub(super) fn of_text<'a>(shape: Shape, rows: &[&'a [u8]], count: usize) -> Vec<Column<'a>> {
    let table: Vec<Vec<_>> = rows.iter().map(|row| cells(shape, row).collect()).collect();
    let column = |index| table.iter().map(|row| row.get(index).copied().unwrap_or_default()).collect();
    (0..count).map(|index| text_column(shape, column(index))).collect()
}

fn text_column(shape: Shape, raw: Vec<&[u8]>) -> Column<'_> {
    // Between commas, a text may be quoted only when it holds one.
    let enough = if shape == Shape::Quoted { 0.0 } else { 0.9 };
    let quoted = share(&raw, |cell| matches!(cell.trim_ascii(), [b'"', .., b'"'])) > enough;
    let texts: Vec<_> = raw.iter().map(|cell| unquote_trimmed(cell)).collect();
    let is_digits = |text: &&[u8]| matches!(text.len(), 1..=9) && text.iter().all(u8::is_ascii_digit);
    let digits = texts.iter().filter(|text| !is_digits(text)).count() <= tolerance(raw.len());
    let letters = lettering(texts.iter().map(|text| if let [letter] = text { *letter } else { 0 }));
    let kind = match letters {
        _ if texts.iter().all(|text| text.is_empty()) => Kind::Blank,
        None if !digits => Kind::Text,
        _ => Kind::Number,
    };
    let any = |test: fn(&[u8]) -> bool| kind == Kind::Number && share(&raw, |cell| test(cell)) > 0.1;
    let storage = match () {
        () if quoted => Storage::Quoted,
        () if any(|cell| matches!(cell, [b' ', .., b' '])) => Storage::Spaced,
        () if any(|cell| matches!(cell, [b' ', _])) => Storage::RightAligned,
        () if any(|cell| matches!(cell, [b'0', _])) => Storage::ZeroFilled,
        () => Storage::Plain,
    };
    Column::new(kind, Field::new(Role::Unknown, storage, 2).from(letters.unwrap_or_default()), raw)
}
