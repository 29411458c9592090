//! The lines of the new file, written to exact widths.

use super::marks::PADDING;
use crate::dos::batch::LONGEST_LINE;
use crate::dos::cp437;

/// A line's bytes, with its end.
pub(super) type Line = Vec<u8>;

pub(super) fn width(lines: &[Line]) -> usize {
    lines.iter().map(Vec::len).sum()
}

/// The line with spaces before its end, so that it takes `width` bytes; `None` if it cannot.
pub(super) fn widened(line: &[u8], width: usize) -> Option<Line> {
    let end = line.iter().rev().take_while(|byte| b"\r\n".contains(byte)).count();
    let (text, end) = line.split_at(line.len() - end);
    let spaces = width.checked_sub(line.len())?;
    (spaces == 0 || text.len() + spaces <= LONGEST_LINE).then(|| [text, &vec![b' '; spaces], end].concat())
}

pub(super) struct Output {
    pub lines: Vec<Line>,
    pub line_end: &'static [u8],
}

impl Output {
    pub fn width(&self) -> usize {
        width(&self.lines)
    }

    /// `text` is our own, or was read from a batch file, so DOS can hold it.
    pub fn line(&self, text: &str) -> Line {
        [&cp437::encode(text).unwrap_or_default(), self.line_end].concat()
    }

    pub fn push(&mut self, text: &str) {
        self.lines.push(self.line(text));
    }

    /// Writes spaces up to the byte `end`: at the end of the last line if they fit, or else as a line.
    pub(crate) fn blank_to(&mut self, end: usize) {
        let missing = end.saturating_sub(self.width());
        let Some(last) = self.lines.last_mut() else { return };
        match widened(last, last.len() + missing) {
            Some(wider) => *last = wider,
            None => self.push(&" ".repeat(missing.saturating_sub(self.line_end.len()))),
        }
    }

    /// Lines that do nothing and take exactly `width` bytes.
    pub fn padding(&self, mut width: usize) -> Option<Vec<Line>> {
        let mut lines = Vec::new();
        while width > 0 {
            let part = if width > LONGEST_LINE { LONGEST_LINE - 2 * PADDING[0].len() } else { width };
            lines.push(PADDING.iter().find_map(|mark| widened(&self.line(mark), part))?);
            width -= part;
        }
        Some(lines)
    }
}
