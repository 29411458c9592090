//! The source view's cursor and selection. A character of a DOS file is a byte, so columns count both.

use doorwright_formats::dos::cp437;
use doorwright_formats::hints::{HintSource, Level, LineKind};
use doorwright_formats::{DosText, Invalid};
use egui::Key;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextPosition {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Caret {
    pub head: TextPosition,
    /// The selection's other end.
    pub anchor: TextPosition,
}

pub fn line(text: &DosText, line: usize) -> &[u8] {
    text.raw_line(line).unwrap_or_default()
}

impl TextPosition {
    pub fn within(self, text: &DosText) -> Self {
        let at = self.line.min(text.len().saturating_sub(1));
        Self { line: at, column: self.column.min(line(text, at).len()) }
    }

    pub fn end_of(text: &DosText, line: usize) -> Self {
        Self { line, column: usize::MAX }.within(text)
    }

    /// One character or one word to the left, or the end of the line above.
    pub fn before(self, text: &DosText, by_word: bool) -> Self {
        match (self.column, self.line.checked_sub(1)) {
            (0, above) => above.map_or(self, |above| Self::end_of(text, above)),
            (column, _) => Self {
                column: column - stride(line(text, self.line).iter().take(column).rev(), by_word),
                ..self
            },
        }
    }

    pub fn after(self, text: &DosText, by_word: bool) -> Self {
        match stride(line(text, self.line).iter().skip(self.column), by_word) {
            0 if self.line + 1 < text.len() => Self { line: self.line + 1, column: 0 },
            stride => Self { column: self.column + stride, ..self },
        }
    }

    /// Where a key takes the cursor, if it is one that moves it. Up and down may leave it past a line's end.
    pub fn moved(self, text: &DosText, key: Key, far: bool, page: usize) -> Option<Self> {
        let indent = line(text, self.line).iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let to_line = |line: usize| Self { line: line.min(text.len().saturating_sub(1)), ..self };
        Some(match key {
            Key::ArrowLeft => self.within(text).before(text, far),
            Key::ArrowRight => self.within(text).after(text, far),
            Key::ArrowUp => to_line(self.line.saturating_sub(1)),
            Key::ArrowDown => to_line(self.line + 1),
            Key::PageUp => to_line(self.line.saturating_sub(page)),
            Key::PageDown => to_line(self.line + page),
            Key::Home if far => Self::default(),
            Key::Home => Self { column: if self.column == indent { 0 } else { indent }, ..self },
            Key::End => Self::end_of(text, if far { usize::MAX } else { self.line }),
            _ => return None,
        })
    }
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn stride<'a>(bytes: impl Iterator<Item = &'a u8> + Clone, by_word: bool) -> usize {
    if !by_word {
        return bytes.take(1).count();
    }
    let gap = bytes.clone().take_while(|byte| !is_in_word(byte)).count();
    gap + bytes.skip(gap).take_while(|byte| is_in_word(byte)).count()
}

impl Caret {
    pub fn at(spot: TextPosition) -> Self {
        Self { head: spot, anchor: spot }
    }

    pub fn word_at(text: &DosText, spot: TextPosition) -> Self {
        let bytes = line(text, spot.line);
        let left = bytes.iter().take(spot.column).rev().take_while(|byte| is_in_word(byte)).count();
        let right = bytes.iter().skip(spot.column).take_while(|byte| is_in_word(byte)).count();
        Self {
            anchor: TextPosition { column: spot.column - left, ..spot },
            head: TextPosition { column: spot.column + right, ..spot },
        }
    }

    /// The selection's start and end.
    pub fn span(self, text: &DosText) -> (TextPosition, TextPosition) {
        (self.head.min(self.anchor).within(text), self.head.max(self.anchor).within(text))
    }

    /// The columns of a line that are selected; one past its end stands for the line break.
    pub fn columns(self, text: &DosText, at: usize) -> std::ops::Range<usize> {
        let (start, end) = self.span(text);
        let from = if at == start.line { start.column } else { 0 };
        let to = if at == end.line { end.column } else { line(text, at).len() + 1 };
        if (start.line..=end.line).contains(&at) { from..to } else { 0..0 }
    }

    pub fn selected(self, text: &DosText) -> String {
        let (start, end) = self.span(text);
        let part = |at| {
            let (bytes, columns) = (line(text, at), self.columns(text, at));
            cp437::decode(bytes.get(columns.start..columns.end.min(bytes.len())).unwrap_or_default())
        };
        (start.line..=end.line).map(part).collect::<Vec<_>>().join("\n")
    }

    /// Puts `typed` in place of the selection, and the cursor after it.
    pub fn replace(&mut self, source: &mut HintSource, typed: &str) -> Result<(), Invalid> {
        let text = source.lines();
        let (start, end) = self.span(text);
        let before =
            cp437::decode(line(text, start.line).split_at(start.column).0) + &typed.replace("\r\n", "\n");
        let mut lines: Vec<_> = before.split(['\n', '\r']).map(str::to_owned).collect();
        let head = TextPosition {
            line: start.line + lines.len() - 1,
            column: lines.last().map_or(0, |last| last.chars().count()),
        };
        if let Some(last) = lines.last_mut() {
            last.push_str(&cp437::decode(line(text, end.line).split_at(end.column).1));
        }
        source.replace_lines(start.line..end.line + 1, &lines)?;
        *self = Self::at(head);
        Ok(())
    }

    /// What Enter types: a break, and the indentation that keeps an answer's next line whole.
    pub fn line_break(self, source: &HintSource) -> String {
        let (start, _) = self.span(source.lines());
        let before = line(source.lines(), start.line).iter().take(start.column);
        let indent = match source.kind(start.line) {
            LineKind::Item { level: Level::Answer, column } | LineKind::Continued { column }
                if start.column >= column =>
            {
                column
            }
            _ => before.take_while(|byte| **byte == b' ').count(),
        };
        format!("\n{:indent$}", "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selection_over_lines_is_copied_and_replaced() {
        let mut source = HintSource::parse(b"on\x82\r\ntwo\nthree");
        let mut caret =
            Caret { head: TextPosition { line: 0, column: 2 }, anchor: TextPosition { line: 1, column: 99 } };
        assert_eq!(caret.selected(source.lines()), "é\ntwo");
        caret.replace(&mut source, "e\r\nx").unwrap();
        assert_eq!(
            (source.to_bytes().as_slice(), caret.head),
            (b"one\r\nx\nthree".as_slice(), TextPosition { line: 1, column: 1 })
        );
        assert!(caret.replace(&mut source, "€").is_err());
    }

    #[test]
    fn the_cursor_moves_by_words_and_over_line_ends() {
        let text = DosText::parse(b"  ab cd\nx");
        let path = std::iter::successors(Some(TextPosition::default()), |spot| {
            spot.moved(&text, Key::ArrowRight, true, 1)
        });
        let path: Vec<_> = path.take(6).map(|spot| (spot.line, spot.column)).collect();
        assert_eq!(path, [(0, 0), (0, 4), (0, 7), (1, 0), (1, 1), (1, 1)]);
    }
}
