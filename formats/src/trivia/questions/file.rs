//! A whole question file: header, records, and whatever follows them.

use std::ops::Range;

use super::divide::{RecordBounds, mark_length};
use super::field::Number;
use super::record::line_spans;
use super::{Count, Layout, Shape, Storage};
use crate::dos::text::UTF8_MARK;
use crate::{Category, Invalid, Problem, Question, Severity};

/// Past this many questions, a door that counts in 16 bits may stop counting.
pub const MOST_QUESTIONS_IN_16_BITS: usize = 32_767;

/// A question file read through a layout. It borrows the bytes and decodes a record only when asked.
///
/// The header, the records, the tail and the trailer, in that order, are the whole file.
#[derive(Debug, Clone)]
pub struct QuestionFile<'a> {
    bytes: &'a [u8],
    layout: Layout,
    bounds: RecordBounds,
    /// The places of the records that are shown, if some are not.
    shown: Option<Vec<usize>>,
}

impl<'a> QuestionFile<'a> {
    /// Finds the records in `bytes`. Pass no bytes for a file that is missing.
    pub fn parse(bytes: &'a [u8], layout: &Layout) -> Self {
        Self { bytes, layout: layout.clone(), bounds: RecordBounds::of(bytes, layout), shown: None }
    }

    /// The same file without its holes: the records of NULs that a door leaves when it writes past the end.
    /// They are not counted or listed, and [`rebuild`](Self::rebuild) leaves them out.
    #[must_use]
    pub fn without_holes(self) -> Self {
        let is_used = |index: &usize| {
            self.bytes[self.bounds.start(*index)..self.bounds.start(index + 1)].iter().any(|byte| *byte != 0)
        };
        let shown = (0..self.bounds.len()).filter(is_used).collect();
        Self { shown: Some(shown), ..self }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn len(&self) -> usize {
        self.shown.as_ref().map_or(self.bounds.len(), Vec::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a record lies in the file.
    pub fn span(&self, index: usize) -> Option<Range<usize>> {
        let index = self.shown.as_ref().map_or(Some(index), |shown| shown.get(index).copied())?;
        (index < self.bounds.len()).then(|| self.bounds.start(index)..self.bounds.start(index + 1))
    }

    /// A record's bytes; in a text file, with its line ends.
    pub fn record(&self, index: usize) -> Option<&'a [u8]> {
        self.bytes.get(self.span(index)?)
    }

    pub fn records(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + DoubleEndedIterator + '_ {
        (0..self.len()).map(|index| self.record(index).unwrap_or_default())
    }

    pub fn question(&self, index: usize) -> Option<Question> {
        self.record(index).map(|record| self.layout.decode(record))
    }

    pub fn questions(&self) -> impl ExactSizeIterator<Item = Question> + '_ {
        self.records().map(|record| self.layout.decode(record))
    }

    /// A record's category, without reading the rest. `None` also when it is not one of the sixteen.
    pub fn category(&self, index: usize) -> Option<Category> {
        self.layout.category(self.record(index)?)
    }

    /// What stands before the first record.
    pub fn header(&self) -> &'a [u8] {
        &self.bytes[..self.bounds.header_end]
    }

    /// A last record that was cut short; empty when the file is whole.
    pub fn tail(&self) -> &'a [u8] {
        &self.bytes[self.bounds.start(self.bounds.len())..self.bounds.trailer_start]
    }

    /// What ends the file without being a record: blank lines, or Ctrl-Z and all after it.
    pub fn trailer(&self) -> &'a [u8] {
        &self.bytes[self.bounds.trailer_start..]
    }

    /// The number of questions that the header claims, if it has a readable count.
    pub(crate) fn stated_count(&self) -> Option<usize> {
        let count = self.layout.description().count.as_ref()?;
        let raw = self.header().get(self.count_span(count, self.header())?)?;
        let Number::Value(value) = count.field().number(raw) else { return None };
        Some(usize::try_from(value).ok()?.saturating_sub(usize::from(count.plus_one)))
    }

    /// A record cut short, a count that disagrees, and more questions than a 16-bit door can count.
    pub fn problems(&self) -> Vec<Problem> {
        let (count, mut problems) = (self.len(), Vec::new());
        if !self.tail().is_empty() {
            let message = format!(
                "The last record is cut short: it has only {} bytes, after {count} whole records. Every \
                 question that the door adds after it will be garbled. Set the cut record aside.",
                self.tail().len()
            );
            problems.push(Problem::new(Severity::Error, "questions-cut-record", None, message));
        }
        if let Some(stated) =
            self.stated_count().filter(|stated| ![count, self.bounds.len()].contains(stated))
        {
            let effect = if stated < count { "skip or overwrite the rest" } else { "read past the end" };
            let message = format!(
                "The header counts {stated} questions but the file holds {count}, so the door may {effect}. \
                 Correct the count."
            );
            problems.push(Problem::new(Severity::Warning, "questions-count", None, message));
        }
        if count > MOST_QUESTIONS_IN_16_BITS {
            let message = format!(
                "The file holds {count} questions. A 16-bit door may stop counting at 32,767, and then \
                 miss the rest or fail."
            );
            problems.push(Problem::new(Severity::Warning, "questions-too-many", None, message));
        }
        problems
    }

    /// The file with these records in place of its own: the same header with its count brought up to
    /// date, the records, then the tail and trailer. An empty file gets a fresh header.
    ///
    /// Refused if the header cannot hold the count, or a fixed record has the wrong size.
    pub fn rebuild<'r>(&self, records: impl IntoIterator<Item = &'r [u8]>) -> Result<Vec<u8>, Invalid> {
        self.assemble(records, self.tail())
    }

    /// The file without its tail, and with its count brought up to date.
    pub fn without_tail(&self) -> Result<Vec<u8>, Invalid> {
        self.assemble(self.records(), &[])
    }

    fn assemble<'r>(
        &self,
        records: impl IntoIterator<Item = &'r [u8]>,
        tail: &[u8],
    ) -> Result<Vec<u8>, Invalid> {
        let records: Vec<_> = records.into_iter().collect();
        if let Some(size) = self.layout.record_size()
            && let Some(odd) = records.iter().find(|record| record.len() != size)
        {
            return Err(Invalid::new(format!("This file's records have {size} bytes, not {}.", odd.len())));
        }
        let mut bytes = self.header_counting(records.len())?;
        bytes.reserve_exact(records.iter().map(|record| record.len()).sum::<usize>() + tail.len() + 4);
        for part in records.into_iter().chain([tail]).filter(|part| !part.is_empty()) {
            self.end_line(&mut bytes);
            bytes.extend_from_slice(part);
        }
        bytes.extend_from_slice(self.trailer());
        Ok(bytes)
    }

    /// Ends a text file's last line, which may have stood unended at the end of a file.
    fn end_line(&self, bytes: &mut Vec<u8>) {
        match bytes.last() {
            _ if self.layout.shape() == Shape::Fixed || bytes == UTF8_MARK => {}
            None | Some(b'\n') => {}
            Some(b'\r') => bytes.push(b'\n'),
            Some(_) => bytes.extend(self.layout.line_end()),
        }
    }

    fn header_counting(&self, records: usize) -> Result<Vec<u8>, Invalid> {
        let description = self.layout.description();
        let mut header = self.header().to_vec();
        if description.shape == Shape::Fixed {
            let in_digits = description.count.as_ref().is_some_and(|count| count.storage != Storage::Binary);
            header.resize(description.header, if in_digits { b' ' } else { 0 });
        } else {
            while line_spans(&header).count() < description.header {
                header.extend(self.layout.line_end());
            }
        }
        if let Some(count) = description.count.as_ref().filter(|_| self.stated_count() != Some(records))
            && let Some(span) = self.count_span(count, &header)
        {
            let value = records + usize::from(count.plus_one);
            let stored = count.field().store_number(description.shape, value, &header[span.clone()]);
            let no_room = || {
                let reason = format!("The count in this file's header cannot hold {records} questions.");
                Invalid::new(reason)
            };
            header.splice(span, stored.ok_or_else(no_room)?);
        }
        Ok(header)
    }

    fn count_span(&self, count: &Count, header: &[u8]) -> Option<Range<usize>> {
        if self.layout.shape() == Shape::Fixed {
            return Some(count.at..count.at + count.width);
        }
        let mark = mark_length(header);
        line_spans(&header[mark..]).nth(count.at).map(|line| line.start + mark..line.end + mark)
    }
}
