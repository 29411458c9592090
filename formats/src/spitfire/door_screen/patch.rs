//! Changing a screen file so that it draws a given picture, with as few of its bytes touched as may be.
//!
//! Every result is drawn again and compared with the picture that was asked for. `None` means that it differed.

use std::collections::BTreeMap;
use std::ops::Range;

use super::canvas::{Canvas, CursorState, Stroke};
use super::cell::{Cell, Row, WIDTH};
use crate::dos::ansi::{Pen, Token, Tokenizer, resize_sauce};

/// A jump cannot reach below a terminal's last row.
const SCREEN_ROWS: usize = 25;

type Splice = (Range<usize>, Vec<u8>);

impl Canvas {
    /// The file with each row drawn as in `wanted`.
    pub(crate) fn repainted(&self, wanted: &[Row]) -> Option<Self> {
        let mut splices = Vec::new();
        for (row, (old, new)) in self.rows.iter().zip(wanted).enumerate().filter(|(_, (old, new))| old != new)
        {
            let strokes: Vec<_> = self.strokes.iter().filter(|stroke| stroke.row == row).collect();
            let is_alone = strokes.iter().filter(|stroke| !stroke.glyphs.is_empty()).count() == 1;
            let mut shares = BTreeMap::<usize, Range<usize>>::new();
            let mut previous: Option<(usize, usize)> = None;
            for column in (0..WIDTH).filter(|&column| old[column] != new[column]) {
                // A title that is drawn over a finished frame grows in its own stroke, and not in the frame's.
                let continued = previous.filter(|(_, last)| column - last <= 3).map(|(stroke, _)| stroke);
                let stroke = stroke_for(&strokes, column).max(continued)?;
                shares.entry(stroke).or_insert(column..column).end = column + 1;
                previous = Some((stroke, column));
            }
            splices.extend(
                shares.into_iter().map(|(stroke, share)| self.redraw(strokes[stroke], share, new, is_alone)),
            );
        }
        self.spliced(splices, wanted)
    }

    /// The file with `cells` as a new row at index `row`.
    pub fn with_row(&self, row: usize, cells: &Row) -> Option<Self> {
        let mut wanted = self.rows.clone();
        wanted.insert(row.min(wanted.len()), *cells);
        let shifted = self.shifted_jumps(row, 1)?;
        let length = cells.iter().rposition(|cell| *cell != Cell::BLANK).map_or(0, |last| last + 1);
        let drawn = |pen: Pen| self.encode(&cells[..length], pen, pen);
        let line_end = if length == WIDTH { &[] } else { self.line_end };
        let as_line = self.line_starts(row).map(|start| (start.at, [&drawn(start.pen), line_end].concat()));
        let before_jump =
            self.jumps.iter().filter(|jump| (jump.top..=jump.row).contains(&row)).take(1).map(|jump| {
                let to_row = format!("\x1B[{};1H", row - jump.top + 1).into_bytes();
                (jump.from.at, [to_row, drawn(jump.from.pen)].concat())
            });
        // The last line of a file need not be ended.
        let at_end = self.strokes.last().filter(|last| last.row + 1 == row);
        let at_end = at_end.map(|last| (last.end.at, [self.line_end, &drawn(last.end.pen)].concat()));
        let mut ways = as_line.chain(before_jump).chain(at_end);
        ways.find_map(|(at, bytes)| self.spliced([vec![(at..at, bytes)], shifted.clone()].concat(), &wanted))
    }

    pub(crate) fn without_row(&self, row: usize) -> Option<Self> {
        let mut wanted = self.rows.clone();
        (row < wanted.len()).then(|| wanted.remove(row))?;
        let shifted = self.shifted_jumps(row + 1, -1)?;
        let mut spans =
            self.line_starts(row).flat_map(|from| self.line_starts(row + 1).map(move |to| (from, to)));
        spans.find_map(|(from, to)| {
            let cut = (from.at..to.at, self.encode(&[], from.pen, to.pen));
            self.spliced([vec![cut], shifted.clone()].concat(), &wanted)
        })
    }

    /// Where the row above ends. TheDraw breaks long rows and goes back up, so there can be a few such places.
    fn line_starts(&self, row: usize) -> impl Iterator<Item = CursorState> {
        let starts = self.strokes.iter().filter(move |stroke| stroke.starts_line && stroke.row == row);
        starts.take(8).map(|stroke| stroke.start)
    }

    /// Sends every jump to `row` or below it one row further down or up.
    fn shifted_jumps(&self, row: usize, by: isize) -> Option<Vec<Splice>> {
        let moved = self.jumps.iter().filter(|jump| jump.top < row && row <= jump.row);
        moved
            .map(|jump| {
                let number =
                    (jump.row - jump.top + 1).checked_add_signed(by).filter(|row| *row <= SCREEN_ROWS)?;
                Some((jump.from.at..jump.end, format!("\x1B[{number};{}H", jump.column + 1).into_bytes()))
            })
            .collect()
    }

    /// Draws the columns `share` of `row` in place of what the stroke drew there.
    fn redraw(&self, stroke: &Stroke, share: Range<usize>, row: &Row, is_alone: bool) -> Splice {
        let before = stroke.glyphs.iter().rfind(|glyph| glyph.column < share.start);
        let first =
            stroke.glyphs.first().filter(|first| first.column <= share.start).unwrap_or(&stroke.start);
        let from =
            before.map_or(*first, |last| CursorState { at: last.at + 1, column: last.column + 1, ..*last });
        let after = stroke.glyphs.iter().find(|glyph| glyph.column >= share.end);
        let to = after.copied().unwrap_or(stroke.end);
        let mut cells = row.get(from.column..to.column.max(share.end)).unwrap_or_default();
        let next = self.bytes.get(to.at..).unwrap_or_default();
        let ends_line = to.column < WIDTH && matches!(next.first(), None | Some(b'\r' | b'\n' | 0x1A));
        while let Some((&last, rest)) = cells.split_last()
            && last == Cell::BLANK
            && ends_line
            && is_alone
        {
            cells = rest;
        }
        let mut bytes = self.encode(cells, from.pen, to.pen);
        let is_column_needed = !ends_line
            && !matches!(Tokenizer::first(next), Some((Token::Sequence(code), _)) if b"HfKu".contains(&code.letter));
        if share.end > to.column && is_column_needed && self.bytes.contains(&0x1B) {
            bytes.extend(format!("\x1B[{}D", share.end - to.column).bytes());
        }
        (from.at..to.at, bytes)
    }

    /// The bytes that draw `cells`, starting with one pen and leaving another.
    fn encode(&self, cells: &[Cell], mut pen: Pen, last: Pen) -> Vec<u8> {
        let change = |from: Pen, to: Pen| match self.pen_changes.get(&(from, to)) {
            _ if from == to => Vec::new(),
            Some(artists) => self.bytes[artists.clone()].to_vec(),
            None => to.sequence().into_bytes(),
        };
        let mut bytes = Vec::new();
        for cell in cells {
            if *cell != (Cell { pen, ..*cell }) {
                bytes.extend(change(pen, cell.pen));
                pen = cell.pen;
            }
            bytes.push(cell.glyph);
        }
        [bytes, change(pen, last)].concat()
    }

    fn spliced(&self, mut splices: Vec<Splice>, wanted: &[Row]) -> Option<Self> {
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut bytes, mut done) = (Vec::new(), 0);
        for (range, new) in splices {
            bytes.extend(self.bytes.get(done..range.start)?);
            bytes.extend(new);
            done = range.end;
        }
        bytes.extend(self.bytes.get(done..)?);
        resize_sauce(&mut bytes, self.bytes.len(), wanted.len() as isize - self.rows.len() as isize);
        Self::draw(&bytes).filter(|canvas| canvas.rows == wanted)
    }
}

/// Which of a row's strokes is to draw a column: the last that did, or else the nearest on its left.
fn stroke_for(strokes: &[&Stroke], column: usize) -> Option<usize> {
    let drew = |stroke: &&Stroke| stroke.glyphs.iter().any(|glyph| glyph.column == column);
    let nearness = |index: usize| {
        Some((strokes[index].glyphs.iter().rfind(|glyph| glyph.column < column)?.column, index))
    };
    (strokes.iter().rposition(drew))
        .or_else(|| Some((0..strokes.len()).filter_map(nearness).max()?.1))
        .or_else(|| strokes.iter().position(|stroke| stroke.start.column <= column))
}
