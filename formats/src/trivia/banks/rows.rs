//! Splits delimited text into rows.
//!
//! The `csv` crate lets one unclosed quote swallow the rows after it and drops the quotes of a typed
//! `"Jaws" was made by?`, both without a word. Questions are full of quotes, so here a cell counts as
//! quoted only if its closing quote also ends it.

/// No bank has more columns; the cells beyond stay in the last one.
const MAX_CELLS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Row {
    pub line: usize,
    /// Trimmed.
    pub cells: Vec<String>,
    /// A cell opens a quote and never closes it.
    pub unclosed: bool,
}

impl Row {
    /// Empty beyond the row's end.
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn asks(&self) -> bool {
        self.cells.iter().any(|cell| cell.contains('?'))
    }
}

/// The rows that hold any text.
pub(super) fn rows(text: &str, separator: char) -> impl Iterator<Item = Row> {
    let (mut rest, mut line) = (text, 1);
    let next = move || {
        if rest.is_empty() {
            return None;
        }
        let mut row = Row { line, cells: Vec::new(), unclosed: false };
        loop {
            let ends = [if row.cells.len() < MAX_CELLS { separator } else { '\n' }, '\n'];
            let (cell, after) = quoted(rest, separator).unwrap_or_else(|| {
                let (cell, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
                row.unclosed |= cell.trim_start().starts_with('"') && cell.matches('"').count() == 1;
                (cell.to_owned(), after)
            });
            line += cell.matches('\n').count();
            row.cells.push(cell.trim().to_owned());
            rest = after.get(1..).unwrap_or_default();
            if !after.starts_with(separator) {
                line += 1;
                return Some(row);
            }
        }
    };
    std::iter::from_fn(next).filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

/// A quoted cell's text, and what follows it.
fn quoted(text: &str, separator: char) -> Option<(String, &str)> {
    let mut rest = text.trim_start_matches(' ').strip_prefix('"')?;
    let mut cell = String::new();
    loop {
        let (part, after) = rest.split_once('"')?;
        cell.push_str(part);
        let Some(more) = after.strip_prefix('"') else {
            let after = after.trim_start_matches(' ');
            return (after.is_empty() || after.starts_with([separator, '\n'])).then_some((cell, after));
        };
        cell.push('"');
        rest = more;
    }
}
