//! ANSI codes: telling them from text, and what those mean that every terminal knows.

use std::ops::Range;

/// Starts every code.
pub const ESC: u8 = 0x1B;
/// ANSI numbers its colours red first, VGA blue first. The table is its own inverse.
pub const ANSI_TO_VGA: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
const MOST_NUMBERS: usize = 16;

/// A piece of what a terminal is sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// A glyph or a control byte.
    Text(u8),
    /// The byte after an ESC that starts no sequence.
    Escaped(u8),
    Sequence(Sequence),
}

/// `ESC[`, numbers and a letter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sequence {
    /// Says what it does.
    pub letter: u8,
    numbers: [u16; MOST_NUMBERS],
    last: usize,
}

/// Takes bytes one at a time, so they may arrive in any pieces.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tokenizer(State);

#[derive(Debug, Clone, Copy, Default)]
enum State {
    #[default]
    InText,
    AfterEscape,
    InSequence(Sequence),
}

impl Tokenizer {
    /// The first token of `bytes`, and how many bytes it takes.
    pub fn first(bytes: &[u8]) -> Option<(Token, usize)> {
        let mut tokenizer = Self::default();
        bytes.iter().zip(1..).find_map(|(&byte, length)| Some((tokenizer.push(byte)?, length)))
    }

    /// The token that this byte ends.
    #[inline]
    pub fn push(&mut self, byte: u8) -> Option<Token> {
        let token = match (&mut self.0, byte) {
            (_, ESC) => return self.go_on(State::AfterEscape),
            (State::AfterEscape, b'[') => return self.go_on(State::InSequence(Sequence::default())),
            (State::AfterEscape, _) => Token::Escaped(byte),
            (State::InSequence(sequence), b' '..=b'?') => {
                sequence.add(byte);
                return None;
            }
            (State::InSequence(sequence), b'@'..=b'~') => {
                Token::Sequence(Sequence { letter: byte, ..*sequence })
            }
            _ => Token::Text(byte),
        };
        self.0 = State::InText;
        Some(token)
    }

    fn go_on(&mut self, next: State) -> Option<Token> {
        self.0 = next;
        None
    }
}

impl Sequence {
    fn add(&mut self, byte: u8) {
        let number = &mut self.numbers[self.last];
        match byte {
            b';' => self.last = (self.last + 1).min(MOST_NUMBERS - 1),
            b'0'..=b'9' => *number = number.saturating_mul(10).saturating_add(u16::from(byte - b'0')),
            _ => {}
        }
    }

    /// Its first number, or 0.
    pub fn number(&self) -> usize {
        self.numbers[0].into()
    }

    /// The column and row to which it moves the cursor, if it does. They may lie past the screen's edge.
    pub fn moves(&self, column: usize, row: usize) -> Option<(usize, usize)> {
        let steps = self.number().max(1);
        Some(match self.letter {
            b'A' => (column, row.saturating_sub(steps)),
            b'B' => (column, row + steps),
            b'C' => (column + steps, row),
            b'D' => (column.saturating_sub(steps), row),
            b'H' | b'f' => (self.numbers[1].saturating_sub(1).into(), steps - 1),
            _ => return None,
        })
    }

    /// The columns that `ESC[K` erases in a row of this width.
    pub fn erased_columns(&self, column: usize, width: usize) -> Range<usize> {
        match self.number() {
            0 => column..width,
            1 => 0..column + 1,
            _ => 0..width,
        }
    }
}

/// Where a tab leads. In a caller's terminal it only moves: it draws nothing, and stops at the last column.
pub fn tab_stop(column: usize, width: usize) -> usize {
    (column / 8 * 8 + 8).min(width - 1)
}

/// The colours that the next character gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pen {
    foreground: u8,
    background: u8,
    /// A bit for each of the codes below that is in force.
    switches: u16,
}

const BOLD: u16 = 1;
const BLINK: u16 = 5;
const REVERSE: u16 = 7;
const HIDDEN: u16 = 8;

impl Pen {
    /// Grey on black.
    pub const PLAIN: Self = Self { foreground: 7, background: 0, switches: 0 };

    /// Obeys `ESC[m`.
    pub fn select(&mut self, sequence: &Sequence) {
        for &code in &sequence.numbers[..=sequence.last] {
            match code {
                0 => *self = Self::PLAIN,
                BOLD | BLINK | REVERSE | HIDDEN => self.switches |= 1 << code,
                22 => self.switches &= !(1 << BOLD),
                25 | 27 => self.switches &= !(1 << (code - 20)),
                30..=37 => self.foreground = code as u8 - 30,
                40..=47 => self.background = code as u8 - 40,
                _ => {}
            }
        }
    }

    fn has(self, switch: u16) -> bool {
        self.switches & 1 << switch != 0
    }

    /// The colour that a space shows, by VGA's number.
    pub(crate) fn paper(self) -> u8 {
        ANSI_TO_VGA[usize::from(if self.has(REVERSE) { self.foreground } else { self.background })]
    }

    /// The byte in which VGA keeps these colours.
    pub fn attribute(self) -> u8 {
        let ink = ANSI_TO_VGA[usize::from(if self.has(REVERSE) { self.background } else { self.foreground })];
        let ink = if self.has(HIDDEN) { self.paper() } else { ink | u8::from(self.has(BOLD)) << 3 };
        ink | self.paper() << 4 | u8::from(self.has(BLINK)) << 7
    }

    /// The sequence that selects this pen after any other.
    pub(crate) fn sequence(self) -> String {
        let switches = (1..=HIDDEN).filter(|code| self.has(*code));
        let colours = [30 + self.foreground, 40 + self.background].map(u16::from);
        let colours = colours.into_iter().filter(|code| ![37, 40].contains(code));
        let codes: String = switches.chain(colours).map(|code| format!(";{code}")).collect();
        format!("\x1B[0{codes}m")
    }
}

/// Keeps true what a SAUCE record says of the picture's bytes and rows.
pub fn resize_sauce(bytes: &mut [u8], old_length: usize, more_rows: isize) {
    let more_bytes = bytes.len() as isize - old_length as isize;
    let Some(record) = bytes.last_chunk_mut::<128>().filter(|record| record.starts_with(b"SAUCE")) else {
        return;
    };
    for (field, more) in [(90..94, more_bytes), (98..100, more_rows)] {
        let old = record[field.clone()].iter().rfold(0, |number, &byte| number << 8 | usize::from(byte));
        if let Some(new) = old.checked_add_signed(more).filter(|_| old > 0) {
            record[field].iter_mut().zip(new.to_le_bytes()).for_each(|(place, byte)| *place = byte);
        }
    }
}
