//! A screen file drawn as a caller's terminal would, remembering which bytes drew each cell.

use std::collections::HashMap;
use std::ops::Range;

use super::cell::{Cell, Row, WIDTH};
use super::macros::{Macro, macro_at};
use crate::dos::ansi::{Pen, Sequence, Token, Tokenizer, tab_stop};

/// No menu is taller or larger.
const MOST_ROWS: usize = 200;
const MOST_BYTES: usize = 64 * 1024;

/// The cursor's column and pen just before the byte `at`.
#[derive(Debug, Clone, Copy)]
pub(super) struct CursorState {
    pub at: usize,
    pub column: usize,
    pub pen: Pen,
}

/// Bytes that draw from left to right on one row: only glyphs, colours and steps to the right.
pub(super) struct Stroke {
    pub row: usize,
    pub start: CursorState,
    pub glyphs: Vec<CursorState>,
    pub end: CursorState,
    /// Whether it starts because the row above has ended.
    pub starts_line: bool,
}

/// A sequence that sends the cursor to a row by number.
pub(super) struct RowJump {
    pub from: CursorState,
    pub end: usize,
    /// The canvas's row at the top of the screen, which moves down with each clearing.
    pub top: usize,
    pub row: usize,
    pub column: usize,
}

pub(super) struct Canvas {
    pub bytes: Vec<u8>,
    /// What is drawn after the screen is cleared comes below what was drawn before.
    pub rows: Vec<Row>,
    pub strokes: Vec<Stroke>,
    pub jumps: Vec<RowJump>,
    /// The bytes that the file itself uses for each change of colour, so that edits can use the same.
    pub pen_changes: HashMap<(Pen, Pen), Range<usize>>,
    pub line_end: &'static [u8],
}

struct Cursor {
    row: usize,
    top: usize,
    point: CursorState,
    saved: (usize, usize),
    paper: Cell,
    wraps: bool,
}

impl Canvas {
    /// `None` for a file too large to be a menu.
    pub fn draw(bytes: &[u8]) -> Option<Self> {
        let sauce = bytes.len().checked_sub(128).filter(|&at| bytes[at..].starts_with(b"SAUCE"));
        let length = memchr::memchr(0x1A, bytes).or(sauce).unwrap_or(bytes.len());
        let picture = bytes.get(..length).filter(|_| length <= MOST_BYTES)?;
        let mut canvas = Self {
            bytes: bytes.to_vec(),
            rows: Vec::new(),
            strokes: Vec::new(),
            jumps: Vec::new(),
            pen_changes: HashMap::new(),
            line_end: if picture.contains(&b'\n') && !picture.contains(&b'\r') { b"\n" } else { b"\r\n" },
        };
        let at = if picture.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
        let point = CursorState { at, column: 0, pen: Pen::PLAIN };
        let mut cursor = Cursor { row: 0, top: 0, point, saved: (0, 0), paper: Cell::BLANK, wraps: true };
        canvas.start_stroke(&cursor, true);
        while cursor.point.at < length {
            canvas.step(picture, &mut cursor);
            if cursor.row >= MOST_ROWS {
                return None;
            }
        }
        Some(canvas)
    }

    fn step(&mut self, picture: &[u8], cursor: &mut Cursor) {
        let before = cursor.point;
        let Some((token, length)) = Tokenizer::first(&picture[before.at..]) else {
            cursor.point.at = picture.len();
            return;
        };
        cursor.point.at += length;
        let byte = match token {
            Token::Sequence(sequence) => return self.obey(&sequence, before, cursor),
            Token::Text(byte) | Token::Escaped(byte) => byte,
        };
        let before = CursorState { at: cursor.point.at - 1, ..before };
        match (byte, macro_at(picture, before.at)) {
            (b'\n', found) if found.is_none() || self.line_end == b"\n" => self.next_line(cursor),
            (_, Some((_, kind @ (Macro::Clear | Macro::Silent), length))) => {
                cursor.point.at = before.at + length;
                if kind == Macro::Clear {
                    self.clear(cursor);
                }
                self.start_stroke(cursor, false);
            }
            (byte @ (b'\r' | 0x08), _) => {
                cursor.point.column = if byte == b'\r' { 0 } else { before.column.saturating_sub(1) };
                self.start_stroke(cursor, false);
            }
            (b'\t', _) => {
                cursor.point.column = tab_stop(before.column, WIDTH);
                self.extend_stroke(cursor, None);
            }
            (glyph, _) => {
                self.row(cursor)[before.column] = Cell { glyph, pen: before.pen };
                cursor.point.column += 1;
                self.extend_stroke(cursor, Some(before));
                if cursor.point.column == WIDTH && cursor.wraps {
                    self.next_line(cursor);
                } else if cursor.point.column == WIDTH {
                    cursor.point.column -= 1;
                    self.start_stroke(cursor, false);
                }
            }
        }
    }

    fn obey(&mut self, sequence: &Sequence, before: CursorState, cursor: &mut Cursor) {
        if let Some((column, row)) = sequence.moves(before.column, cursor.row.saturating_sub(cursor.top)) {
            (cursor.row, cursor.point.column) = (cursor.top + row, column.min(WIDTH - 1));
        }
        let erased = Cell { glyph: b' ', pen: before.pen };
        match (sequence.letter, sequence.number()) {
            (b'm', _) => {
                cursor.point.pen.select(sequence);
                self.pen_changes.entry((before.pen, cursor.point.pen)).or_insert(before.at..cursor.point.at);
            }
            (b'H' | b'f', _) => {
                let (top, row, column) = (cursor.top, cursor.row, cursor.point.column);
                self.jumps.push(RowJump { from: before, end: cursor.point.at, top, row, column });
            }
            (b'J', 0) if cursor.row < self.rows.len() => {
                self.row(cursor)[before.column..].fill(erased);
                self.rows.truncate(cursor.row + 1);
            }
            (b'J', 2) => self.clear(cursor),
            (b'K', _) => self.row(cursor)[sequence.erased_columns(before.column, WIDTH)].fill(erased),
            (b'h' | b'l', 7) => cursor.wraps = sequence.letter == b'h',
            (b's', _) => cursor.saved = (cursor.row, before.column),
            (b'u', _) => (cursor.row, cursor.point.column) = cursor.saved,
            _ => {}
        }
        match sequence.letter {
            b'm' | b'C' => self.extend_stroke(cursor, None),
            _ => self.start_stroke(cursor, false),
        }
    }

    fn row(&mut self, cursor: &Cursor) -> &mut Row {
        if self.rows.len() <= cursor.row {
            self.rows.resize(cursor.row + 1, [cursor.paper; WIDTH]);
        }
        &mut self.rows[cursor.row]
    }

    fn clear(&mut self, cursor: &mut Cursor) {
        (cursor.top, cursor.row, cursor.point.column) = (self.rows.len(), self.rows.len(), 0);
        cursor.paper = Cell { glyph: b' ', pen: cursor.point.pen };
    }

    fn next_line(&mut self, cursor: &mut Cursor) {
        self.row(cursor);
        (cursor.row, cursor.point.column) = (cursor.row + 1, 0);
        self.start_stroke(cursor, true);
    }

    fn start_stroke(&mut self, cursor: &Cursor, starts_line: bool) {
        let (row, start) = (cursor.row, cursor.point);
        self.strokes.push(Stroke { row, start, glyphs: Vec::new(), end: start, starts_line });
    }

    fn extend_stroke(&mut self, cursor: &Cursor, glyph: Option<CursorState>) {
        if let Some(stroke) = self.strokes.last_mut() {
            stroke.glyphs.extend(glyph);
            stroke.end = cursor.point;
        }
    }
}
