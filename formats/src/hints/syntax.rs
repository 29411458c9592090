//! The start of a TOPIC, QUESTION or ANSWER line. Columns count bytes from 0.

use std::ops::Range;

use super::Level;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct ItemHeading {
    pub level: Level,
    pub keyword: Range<usize>,
    pub in_capitals: bool,
    /// Empty, at the keyword's end, when the number is missing.
    pub digits: Range<usize>,
    pub number: Option<u64>,
    /// Where the text begins, or would.
    pub column: usize,
}

impl ItemHeading {
    /// Reads a keyword in any case with its number, or one in capitals without.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let keyword = word_after(line, 0);
        let word = line.get(keyword.clone())?;
        let level =
            Level::ALL.into_iter().find(|level| word.eq_ignore_ascii_case(level.keyword().as_bytes()))?;
        let in_capitals = word == level.keyword().as_bytes();
        let second = word_after(line, keyword.end);
        let number = line.get(second.clone()).and_then(number);
        let digits = if number.is_some() { second } else { keyword.end..keyword.end };
        let text = word_after(line, digits.end);
        let column = if text.is_empty() { digits.end + 1 } else { text.start };
        (in_capitals || number.is_some()).then_some(Self {
            level,
            keyword,
            in_capitals,
            digits,
            number,
            column,
        })
    }

    /// Whether it is spelled as the manual asks, and so starts an item however far it is indented.
    pub(crate) fn is_exact(&self) -> bool {
        self.in_capitals && self.number.is_some()
    }
}

/// How many spaces and tabs a line starts with.
pub(super) fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| is_gap(byte)).count()
}

/// Whether a line of an answer's text would be taken for the start of an item.
pub(super) fn reads_as_item(text: &str) -> bool {
    ItemHeading::parse(text.as_bytes()).is_some_and(|head| head.is_exact())
}

fn is_gap(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn word_after(line: &[u8], from: usize) -> Range<usize> {
    let start = from + indent(line.get(from..).unwrap_or_default());
    start..start + line.iter().skip(start).take_while(|byte| !is_gap(byte)).count()
}

fn number(word: &[u8]) -> Option<u64> {
    word.first().filter(|first| first.is_ascii_digit())?;
    str::from_utf8(word).ok()?.parse().ok()
}
