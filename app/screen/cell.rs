//! One place on the screen, as VGA keeps it: a glyph and an attribute byte.

use doorwright_formats::dos::cp437;

/// The sixteen colours, in VGA's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Colour {
    Black,
    Blue,
    Green,
    Cyan,
    Red,
    Magenta,
    Brown,
    Grey,
    DarkGrey,
    LightBlue,
    LightGreen,
    LightCyan,
    LightRed,
    LightMagenta,
    Yellow,
    White,
}

impl Colour {
    /// This colour on one of the first eight. As on VGA, a later one means blinking.
    pub const fn on(self, background: Self) -> Style {
        Style(self as u8 | (background as u8) << 4)
    }
}

/// A cell's colours. A [`Colour`] alone converts to that colour on black.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Style(pub(super) u8);

impl Style {
    /// Grey on black.
    pub const PLAIN: Self = Colour::Grey.on(Colour::Black);

    #[cfg(test)]
    pub const fn blinking(self) -> Self {
        Self(self.0 | 0x80)
    }

    pub const fn blinks(self) -> bool {
        self.0 & 0x80 != 0
    }

    /// The text's colour, 0 to 15.
    pub(super) const fn foreground(self) -> u8 {
        self.0 & 0x0F
    }

    /// The colour behind it, 0 to 7.
    pub(super) const fn background(self) -> u8 {
        self.0 >> 4 & 0x07
    }
}

impl From<Colour> for Style {
    fn from(colour: Colour) -> Self {
        colour.on(Colour::Black)
    }
}

/// What the bytes below 32 look like.
const LOW_GLYPHS: [char; 32] = [
    ' ', '☺', '☻', '♥', '♦', '♣', '♠', '•', '◘', '○', '◙', '♂', '♀', '♪', '♫', '☼', '►', '◄', '↕', '‼', '¶',
    '§', '▬', '↨', '↑', '↓', '→', '←', '∟', '↔', '▲', '▼',
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    /// A CP437 byte.
    pub glyph: u8,
    pub style: Style,
}

impl Cell {
    pub const BLANK: Self = Self { glyph: b' ', style: Style::PLAIN };

    /// The cell that shows `character`, which may be a picture such as `♥`; `?` if DOS lacks it.
    pub fn new(character: char, style: impl Into<Style>) -> Self {
        let picture = || (0..).zip(LOW_GLYPHS).chain([(0x7F, '⌂')]).find(|(_, low)| *low == character);
        let glyph = cp437::encode_char(character).or_else(|| Some(picture()?.0)).unwrap_or(b'?');
        Self { glyph, style: style.into() }
    }

    /// The Unicode character that looks like this cell; never a control character.
    pub fn character(self) -> char {
        match self.glyph {
            b' '..=b'~' => char::from(self.glyph),
            0x7F => '⌂',
            0xFF => ' ',
            glyph => (LOW_GLYPHS.get(usize::from(glyph)).copied())
                .or_else(|| cp437::decode(&[glyph]).chars().next())
                .unwrap_or(' '),
        }
    }
}
