//! A copy of one entry's cells, which can be given another letter, title or column.

use std::ops::Range;

use super::cell::{Cell, Row};
use super::column::Column;
use super::entries::Entry;
use super::kept::KeptEntry;
use super::layout::EntryPlace;
use crate::dos::ansi::Pen;
use crate::spitfire::menu::Letter;

/// A title cut shorter than this no longer tells the door.
const SHORTEST_TITLE: usize = 6;

#[derive(Clone)]
pub(super) struct EntryCells {
    cells: Vec<Cell>,
    key: usize,
    key_span: Range<usize>,
    title: Range<usize>,
    anchor: usize,
    is_flush_right: bool,
}

impl EntryCells {
    pub(crate) fn copy_from(row: &Row, entry: &Entry, place: &EntryPlace, column: &Column) -> Self {
        let start = place.span.start;
        let within = |span: &Range<usize>| span.start - start..span.end - start;
        Self {
            cells: row[place.span.clone()].to_vec(),
            key: entry.key_column - start,
            key_span: within(&entry.key_span),
            title: within(&entry.title),
            anchor: column.anchor,
            is_flush_right: column.has_titles_flush_right,
        }
    }

    /// The entry alone, without its heading and the rows under it.
    pub fn kept(&self) -> KeptEntry {
        let [key_span, title] = [&self.key_span, &self.title].map(|span| [span.start, span.end]);
        let rows = vec![KeptEntry::write_row(&self.cells)];
        KeptEntry { rows, key: self.key, key_span, title, anchor: self.anchor, ..KeptEntry::default() }
    }

    /// A kept entry, for the screen that this one is on.
    pub fn restored(&self, kept: &KeptEntry) -> Option<Self> {
        let cells = kept.read_rows()?.into_iter().next()?;
        let [key_span, title] = kept.spans(cells.len())?;
        Some(Self { cells, key: kept.key, key_span, title, anchor: kept.anchor, ..*self })
    }

    /// The colours of its letter and its title.
    pub(crate) fn pens(&self) -> [Pen; 2] {
        [self.cells[self.key].pen, self.cells[self.title.end - 1].pen]
    }

    pub(crate) fn has_description(&self) -> bool {
        let is_own = |at: &usize| self.title.contains(at) || self.key_span.contains(at);
        (0..self.cells.len()).any(|at| self.cells[at].is_word() && !is_own(&at))
    }

    /// The entry without its description, as a model for a new door.
    pub(crate) fn without_description(mut self) -> Self {
        let own = self.key_span.start.min(self.title.start)..self.key_span.end.max(self.title.end);
        let filler = self.cells.get(self.title.end + 1).copied().filter(Cell::is_filler);
        for (at, cell) in self.cells.iter_mut().enumerate() {
            if !own.contains(&at) && !cell.is_art() {
                *cell = cell.blanked();
            } else if (self.title.end..self.key_span.start).contains(&at)
                && !cell.is_filler()
                && !cell.is_art()
            {
                *cell = filler.unwrap_or(cell.blanked());
            }
        }
        let length = self.cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1);
        self.cells.truncate(length);
        self
    }

    /// Takes the colours of the entry whose place it gets.
    pub(crate) fn recolour(&mut self, like: &Self) {
        let ([key, title], [new_key, new_title]) = (self.pens(), like.pens());
        let bracket = (self.cells[self.key_span.start].pen, like.cells[like.key_span.start].pen);
        for (at, cell) in self.cells.iter_mut().enumerate() {
            cell.pen = match cell.pen {
                pen if pen == key && self.key_span.contains(&at) => new_key,
                pen if pen == bracket.0 && self.key_span.contains(&at) => bracket.1,
                pen if pen == title => new_title,
                pen => pen,
            };
        }
    }

    /// Its cells as they stand in `column`, and whether the title had to be cut. `None` if it does not fit.
    pub fn fitted(&self, letter: Letter, title: Option<&[u8]>, column: &Column) -> Option<(Vec<Cell>, bool)> {
        let mut cells = self.cells.clone();
        let key = letter.to_char() as u8;
        cells[self.key].glyph =
            if cells[self.key].glyph.is_ascii_lowercase() { key.to_ascii_lowercase() } else { key };
        let whole = title.map_or_else(|| cells[self.title.clone()].to_vec(), |title| self.coloured(title));
        let shift = if self.anchor.min(column.anchor) > 0 {
            column.anchor as isize - self.anchor as isize
        } else {
            0
        };
        let fit = |length: usize| {
            let fitted = self.with_title(&cells, &whole[..length], shift)?;
            let is_as_before = length == self.title.len() && fitted.len() <= column.span.len();
            (fitted.len() <= column.room || is_as_before).then_some((fitted, length < whole.len()))
        };
        let ends_in_a_word = |length: &usize| whole[length - 1].is_word();
        let longest =
            || (SHORTEST_TITLE..whole.len()).filter(ends_in_a_word).rfind(|&length| fit(length).is_some());
        fit(whole.len()).or_else(|| {
            // Only a new title is cut, and between two words if that loses little.
            let longest = longest().filter(|_| title.is_some())?;
            let between_words = (longest * 2 / 3..=longest)
                .rfind(|length| whole[*length].is_blank() && ends_in_a_word(length));
            fit(between_words.unwrap_or(longest))
        })
    }

    /// Puts in another title. The leader or the spaces beside it take up the difference.
    fn with_title(&self, cells: &[Cell], title: &[Cell], shift: isize) -> Option<Vec<Cell>> {
        let (before, after) = (&cells[..self.title.start], &cells[self.title.end..]);
        let more = self.title.len() as isize - title.len() as isize + shift;
        if self.is_flush_right {
            let backwards: Vec<_> = before.iter().rev().copied().collect();
            let mut before = stretched(&backwards, more)?;
            before.reverse();
            return Some([&before, title, after].concat());
        }
        let pushed_along = || {
            (self.anchor == 0 && !after.iter().any(Cell::is_art))
                .then(|| after.to_vec())
                .filter(|_| gap(after).is_none_or(|gap| gap.len() <= 2))
        };
        Some([before, title, &stretched(after, more).or_else(pushed_along)?].concat())
    }

    /// A title in the colours of the old one: by the place in each word, or else by the place in the title.
    fn coloured(&self, title: &[u8]) -> Vec<Cell> {
        let old = &self.cells[self.title.clone()];
        let mut words = old.split(Cell::is_blank).filter(|word| !word.is_empty());
        let first = words.next().unwrap_or(old);
        let by_word = words.all(|word| word[0].pen == first[0].pen);
        let model = if by_word { first } else { old };
        let mut place = 0;
        let colour = |&glyph: &u8| {
            let pen = model[place.min(model.len() - 1)].pen;
            place = if by_word && glyph == b' ' { 0 } else { place + 1 };
            Cell { glyph, pen }
        };
        title.iter().map(colour).collect()
    }
}

/// The first leader or run of spaces. A dash between two spaces is neither.
fn gap(cells: &[Cell]) -> Option<Range<usize>> {
    let mut start = 0;
    cells.chunk_by(|one, next| one.is_filler() == next.is_filler()).find_map(|run| {
        let span = start..start + run.len();
        start = span.end;
        let is_dash = run.iter().map(|cell| cell.glyph).eq(*b" - ");
        let is_padding = cells.get(span.end).is_none_or(Cell::is_art);
        (run[0].is_filler() && (run.len() >= 2 || is_padding) && !is_dash).then_some(span)
    })
}

/// `cells` with their first gap made longer or shorter at its start. A leader of spaced dots stays in step.
fn stretched(cells: &[Cell], more: isize) -> Option<Vec<Cell>> {
    if more == 0 {
        return Some(cells.to_vec());
    }
    let span = gap(cells)?;
    let old = &cells[span.clone()];
    let length = old.len().checked_add_signed(more).filter(|length| *length >= old.len().min(2))?;
    let margin = usize::from(old[0].is_blank() && old.len() > 1);
    let pattern = &old[margin..];
    let is_spaced = pattern.len() > 2 && pattern[0].glyph == pattern[2].glyph;
    let from_end = |back: usize| match pattern.len().checked_sub(back + 1) {
        Some(at) => pattern[at],
        None => pattern[if is_spaced { (back + 1 - pattern.len()) % 2 } else { 0 }],
    };
    let new: Vec<_> = (0..length - margin).rev().map(from_end).collect();
    Some([&cells[..span.start + margin], &new, &cells[span.end..]].concat())
}
