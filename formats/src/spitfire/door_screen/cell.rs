//! One place on the screen, and the colours that it is drawn in.

use crate::dos::ansi::Pen;

pub(super) const WIDTH: usize = 80;

pub(super) type Row = [Cell; WIDTH];

#[derive(Debug, Clone, Copy)]
pub(super) struct Cell {
    pub glyph: u8,
    pub pen: Pen,
}

/// Cells are equal when they look the same.
impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.glyph == other.glyph
            && (self.pen == other.pen || self.glyph == b' ' && self.pen.paper() == other.pen.paper())
    }
}

impl Cell {
    pub const BLANK: Self = Self { glyph: b' ', pen: Pen::PLAIN };

    pub(crate) fn blanked(self) -> Self {
        Self { glyph: b' ', ..self }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.glyph, b' ' | 0 | 0xFF)
    }

    pub fn is_word(&self) -> bool {
        self.glyph.is_ascii_alphanumeric() || matches!(self.glyph, 0x80..=0x9A | 0xA0..=0xA5 | 0xE1)
    }

    pub fn is_text(&self) -> bool {
        self.is_word() || self.glyph.is_ascii_graphic() && self.glyph != b'|'
    }

    /// What fills the way from a title to its key or description.
    pub fn is_filler(&self) -> bool {
        self.is_blank() || b"._-\xC4\xF9\xFA".contains(&self.glyph)
    }

    pub fn is_art(&self) -> bool {
        matches!(self.glyph, b'|' | 0xB0..=0xDF) && !self.is_filler()
    }
}

pub(super) fn text_of(cells: &[Cell]) -> String {
    crate::dos::cp437::decode(&cells.iter().map(|cell| cell.glyph).collect::<Vec<_>>())
}

pub(super) fn has_words(cells: &[Cell]) -> bool {
    cells.iter().any(Cell::is_word)
}
