//! Where a file's header, records and trailer lie.

use super::fit::{GARBLED, structural_faults};
use super::line_ends::{LineEnds, ends_of_dos_lines};
use super::record::Record;
use super::{Layout, Shape, Storage};
use crate::dos::text::{CTRL_Z, UTF8_MARK};

#[derive(Debug, Clone)]
pub(super) struct RecordBounds {
    pub header_end: usize,
    pub ends: Ends,
    pub trailer_start: usize,
}

/// Where each whole record ends.
#[derive(Debug, Clone)]
pub(super) enum Ends {
    Every { size: usize, count: usize },
    Listed(Vec<usize>),
}

impl RecordBounds {
    pub fn of(bytes: &[u8], layout: &Layout) -> Self {
        match layout.record_size() {
            Some(size) => divide_fixed(bytes, layout.description().header, size),
            None => divide_text(&bytes[..text_end(bytes, layout)], layout),
        }
    }

    pub fn len(&self) -> usize {
        match &self.ends {
            Ends::Every { count, .. } => *count,
            Ends::Listed(ends) => ends.len(),
        }
    }

    /// Where a record starts; for one past the last, where the tail does.
    pub fn start(&self, index: usize) -> usize {
        match &self.ends {
            Ends::Every { size, .. } => self.header_end + index * size,
            Ends::Listed(ends) => index.checked_sub(1).map_or(self.header_end, |previous| ends[previous]),
        }
    }

    fn has_tail(&self) -> bool {
        self.start(self.len()) < self.trailer_start
    }

    fn records<'a>(&self, bytes: &'a [u8]) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        (0..self.len()).map(move |index| &bytes[self.start(index)..self.start(index + 1)])
    }
}

pub(super) fn mark_length(bytes: &[u8]) -> usize {
    if bytes.starts_with(UTF8_MARK) { UTF8_MARK.len() } else { 0 }
}

fn divide_fixed(bytes: &[u8], header: usize, size: usize) -> RecordBounds {
    let header_end = header.min(bytes.len());
    let count = (bytes.len() - header_end) / size;
    let end = header_end + count * size;
    // COPY and some transfer protocols pad a file with Ctrl-Z.
    let padded = bytes[end..].iter().all(|byte| *byte == CTRL_Z);
    RecordBounds {
        header_end,
        ends: Ends::Every { size, count },
        trailer_start: if padded { end } else { bytes.len() },
    }
}

/// A text file ends at Ctrl-Z, but not at one that a caller typed in the middle of a whole record.
fn text_end(bytes: &[u8], layout: &Layout) -> usize {
    let next_mark = |from: usize| memchr::memchr(CTRL_Z, &bytes[from..]).map_or(bytes.len(), |at| from + at);
    let mut end = next_mark(0);
    if !bytes[end..].contains(&b'\n') {
        return end;
    }
    let first = &layout.fields()[0];
    let starts_with_text = !first.role.is_number() && first.storage != Storage::Quoted;
    let bounds = divide_text(bytes, layout);
    for (index, record) in bounds.records(bytes).enumerate() {
        let (start, next) = (bounds.start(index), bounds.start(index + 1));
        let is_typed = || {
            (end > start || starts_with_text)
                && record.ends_with(b"\n")
                && structural_faults(layout, record) < GARBLED
        };
        if (start..next).contains(&end) && is_typed() {
            end = next_mark(next);
        }
    }
    end
}

/// Any LF ends a line, unless the file reads better with those that a caller typed taken as text.
fn divide_text(text: &[u8], layout: &Layout) -> RecordBounds {
    let usual = divide_lines(text, layout, LineEnds::new(text));
    if layout.description().bare_line_feeds || !may_have_typed_line_feeds(text, layout, &usual) {
        return usual;
    }
    let strict = divide_lines(text, layout, ends_of_dos_lines(text));
    let score = |bounds: &RecordBounds| {
        let worth = |record| match structural_faults(layout, record) {
            0 => 2,
            GARBLED.. => -2,
            _ => isize::from(layout.shape() == Shape::Quoted),
        };
        bounds.records(text).map(worth).sum::<isize>() - isize::from(bounds.has_tail())
    };
    let is_better = strict.len() > 0 && score(&strict) >= score(&usual);
    if is_better { strict } else { usual }
}

/// Looking at every line end would slow the opening of a large bank, and an early one shows at the end.
fn may_have_typed_line_feeds(text: &[u8], layout: &Layout, usual: &RecordBounds) -> bool {
    const LOOKED_AT: usize = 256 << 10;
    let end = &text[text.len().saturating_sub(LOOKED_AT)..];
    LineEnds::new(end).any(|after| after > 1 && !end[..after].ends_with(b"\r\n"))
        || usual.has_tail()
        || match layout.shape() {
            Shape::Quoted => usual.records(text).any(|record| !record.ends_with(b"\r\n")),
            _ => usual.records(text).next_back().is_some_and(|last| structural_faults(layout, last) > 0),
        }
}

fn divide_lines(text: &[u8], layout: &Layout, mut line_ends: impl Iterator<Item = usize>) -> RecordBounds {
    let unended = text.last().is_some_and(|last| *last != b'\n').then_some(text.len());
    let header_lines = line_ends.by_ref().chain(unended).take(layout.description().header);
    let header_end = header_lines.last().unwrap_or(mark_length(text));
    let (words_end, is_quoted) = (text.trim_ascii_end().len(), layout.shape() == Shape::Quoted);
    let lines_a_record = if is_quoted { 1 } else { layout.fields().len() };
    let (mut ends, mut start) = (Vec::new(), header_end);
    while start < words_end
        && let Some(end) = line_ends.nth(lines_a_record - 1)
    {
        if !is_quoted || !text[start..end].trim_ascii_start().is_empty() {
            ends.push(end);
            start = end;
        }
    }
    if start < words_end && unended.is_some() && is_whole(layout, &text[start..]) {
        start = text.len();
        ends.push(start);
    }
    let trailer_start = if start >= words_end { start } else { text.len() };
    RecordBounds { header_end, ends: Ends::Listed(ends), trailer_start }
}

/// Whether a last record with no line end has all of its last field, as far as anyone can tell.
fn is_whole(layout: &Layout, bytes: &[u8]) -> bool {
    let record = Record::new(layout, bytes);
    let last = layout.fields().len() - 1;
    record.spans.len() > last
        && match record.raw(last).trim_ascii() {
            [b'"', .., b'"'] => true,
            raw => !raw.is_empty() && layout.fields()[last].storage != Storage::Quoted,
        }
}
