//! As much of a line of 68000 assembler as levels and constants need. Ranges count bytes.

use std::ops::Range;

/// `label: operation operand,operand ; comment`
pub(super) struct Statement<'a> {
    /// With its colon, if it has one.
    pub label: Range<usize>,
    /// In small letters.
    pub operation: String,
    pub operands: Vec<Range<usize>>,
    pub line: &'a str,
}

impl<'a> Statement<'a> {
    pub fn parse(line: &'a str) -> Self {
        let code = if is_comment(line) { "" } else { line.split(';').next().unwrap_or_default() };
        let first = word(code, 0);
        let second = word(code, first.end);
        let is_data = |word: &Range<usize>| code[word.clone()].to_ascii_lowercase().starts_with("dc.");
        let defines = DEFINITIONS.iter().any(|name| code[second.clone()].eq_ignore_ascii_case(name));
        let labelled =
            code[first.clone()].ends_with(':') || defines || (first.start == 0 && !is_data(&first));
        let (label, operation) = if labelled { (first, second) } else { (0..0, first) };
        let mut operands = Vec::new();
        let mut start = operation.end;
        for piece in code[start..].split(',') {
            let from = start + piece.len() - piece.trim_start().len();
            // Assemblers take whatever follows the operands and a space as a comment.
            let operand = piece.split_whitespace().next().unwrap_or_default();
            operands.extend((!operand.is_empty()).then_some(from..from + operand.len()));
            if operand != piece.trim() {
                break;
            }
            start += piece.len() + 1;
        }
        Self { label, operation: code[operation].to_ascii_lowercase(), operands, line }
    }

    pub fn name(&self) -> &'a str {
        self.line[self.label.clone()].trim_end_matches(':')
    }
}

/// The operations that give a name a value.
pub(super) const DEFINITIONS: [&str; 3] = ["equ", "set", "="];

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with([';', '*'])
}

/// The next word. A colon ends one, and `=` is one by itself.
fn word(code: &str, from: usize) -> Range<usize> {
    let rest = code[from..].trim_start();
    let start = code.len() - rest.len();
    let length = match rest.char_indices().find(|(_, c)| c.is_whitespace() || matches!(c, ':' | '=')) {
        Some((at, ':')) | Some((at @ 0, '=')) => at + 1,
        Some((at, _)) => at,
        None => rest.len(),
    };
    start..start + length
}

/// A longword in binary (`%`), hex (`$`) or decimal.
pub(super) fn number(text: &str) -> Option<u32> {
    match text.split_at_checked(1)? {
        ("%", digits) => u32::from_str_radix(digits, 2).ok(),
        ("$", digits) => u32::from_str_radix(digits, 16).ok(),
        ("-", _) => text.parse().ok().map(i32::cast_unsigned),
        _ => text.parse().ok(),
    }
}

/// `value` in the base, the width and the case of `model`.
pub(super) fn spelled_like(model: &str, value: u32) -> String {
    let width = model.len().saturating_sub(1);
    match model.chars().next() {
        Some('%') => format!("%{value:0width$b}"),
        Some('$') if model.contains(char::is_lowercase) => format!("${value:0width$x}"),
        Some('$') => format!("${value:0width$X}"),
        _ => value.to_string(),
    }
}
