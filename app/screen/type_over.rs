//! Typing over the text of a screen file where it stands.
//!
//! The file is drawn while noting which bytes drew each cell. After every character it is drawn again, and the edit
//! is refused unless that one cell is all that has changed.

use std::ops::Range;

use doorwright_formats::Invalid;
use doorwright_formats::display_codes::{Dialect, likely_code};
use doorwright_formats::dos::ansi::{ESC, Token, Tokenizer, resize_sauce};
use doorwright_formats::dos::cp437;

use super::{Art, Cell, Screen};

const MOST_BYTES: usize = 256 << 10;
const MOST_COLUMNS: usize = 160;
/// An animation passes over one place many times. Only its last passes are tried.
const MOST_TRIES: usize = 8;
/// Stands for a code that is one control byte.
const CODE_GLYPH: u8 = 0xFE;

#[derive(Clone)]
pub struct EditableScreen {
    file: Vec<u8>,
    dialect: Dialect,
    screen: Screen,
    pieces: Vec<Piece>,
    /// The board's own codes, in order.
    codes: Vec<Vec<u8>>,
    is_plain: bool,
}

/// Some bytes of the file, and where the cursor was before them.
#[derive(Clone)]
struct Piece {
    bytes: Range<usize>,
    column: usize,
    row: usize,
    role: PieceRole,
}

#[derive(Clone, Copy, PartialEq)]
enum PieceRole {
    Glyph,
    /// Part of a code that is shown as it is typed.
    Code,
    /// A step over this many columns, which art programs write for spaces.
    Step(usize),
    LineEnd,
}

impl EditableScreen {
    pub fn read(file: &[u8], dialect: Dialect) -> Result<Self, Invalid> {
        let (art, picture) = (Art::parse(file), Art::picture_in(file));
        if picture.len() > MOST_BYTES || art.width() > MOST_COLUMNS {
            return Err(Invalid::new(format!(
                "It is over {} KB or {MOST_COLUMNS} columns.",
                MOST_BYTES >> 10
            )));
        }
        let bytes = &file[..picture.end];
        if std::str::from_utf8(bytes)
            .is_ok_and(|text| text.contains(|one: char| one > '\u{7FF}' && one != '\u{FEFF}'))
        {
            return Err(Invalid::new("It was saved as UTF-8, and not in DOS's characters."));
        }
        let (mut terminal, mut pieces, mut codes) = (art.tall_terminal(), Vec::new(), Vec::new());
        let (mut at, mut code_end, mut is_plain) = (picture.start, 0, !bytes.contains(&ESC));
        while let Some(&byte) = bytes.get(at) {
            let (column, row) = terminal.place();
            let code = dialect.code_at(bytes, at).filter(|_| byte != b'\n' && at >= code_end);
            let looks_like_code = code.as_ref().map(|code| code.length).or_else(|| likely_code(&bytes[at..]));
            if let Some(length) = looks_like_code.filter(|_| at >= code_end) {
                codes.push(bytes[at..at + length].to_vec());
                code_end = at + length;
            }
            if let Some(ansi) = code.as_ref().and_then(|code| code.ansi.as_ref()) {
                is_plain &= !ansi.ends_with('m');
                terminal.feed(ansi.as_bytes());
                at = code_end;
                continue;
            }
            let Some((token, length)) = Tokenizer::first(&bytes[at..]) else { break };
            let role = match token {
                Token::Sequence(step) if step.letter == b'C' => Some(PieceRole::Step(step.number().max(1))),
                Token::Text(b'\n') if bytes[..at].ends_with(b"\r") => None,
                Token::Text(b'\r' | b'\n') if length == 1 => Some(PieceRole::LineEnd),
                Token::Text(_) if at < code_end => Some(PieceRole::Code),
                Token::Text(0x07..=b'\t') => None,
                Token::Text(_) if length == 1 => Some(PieceRole::Glyph),
                _ => None,
            };
            pieces.extend(role.map(|role| Piece { bytes: at..at + length, column, row, role }));
            terminal.feed(match byte {
                b'\n' if art.has_unix_lines => b"\r\n",
                ..b' ' if code.is_some() => &[CODE_GLYPH],
                _ => &bytes[at..at + length],
            });
            if terminal.has_overflowed() {
                return Err(Invalid::new("It has more rows than a screen may have."));
            }
            at += length;
        }
        let (column, row) = terminal.place();
        pieces.push(Piece { bytes: at..at, column, row, role: PieceRole::LineEnd });
        Ok(Self { file: file.to_vec(), dialect, screen: terminal.written(), pieces, codes, is_plain })
    }

    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// The whole picture, with the codes that depend on the call as they are typed.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Whether it has no colours and no cursor codes, so that it is best edited as text.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// The screen with `text` from this place to the right.
    pub fn typed(&self, column: usize, row: usize, text: &str) -> Result<Self, Invalid> {
        if text.contains(char::is_control) {
            return Err(Invalid::new("Only one line can be typed at a time."));
        }
        let mut glyphs = cp437::encode(text)?.into_iter().zip(column..);
        glyphs.try_fold(self.clone(), |screen, (glyph, column)| screen.with_glyph(column, row, glyph))
    }

    fn with_glyph(self, column: usize, row: usize, glyph: u8) -> Result<Self, Invalid> {
        let old = self.screen.cell(column, row).ok_or_else(|| Invalid::new("The line is full."))?;
        if old.glyph == glyph {
            return Ok(self);
        }
        let reaching = self.pieces.iter().rev().filter(|piece| piece.row == row && piece.reaches(column));
        // Text is replaced. Only where no byte drew anything is one added.
        let (drawing, passing): (Vec<_>, Vec<_>) =
            reaching.partition(|piece| matches!(piece.role, PieceRole::Glyph | PieceRole::Code));
        let passing = passing.into_iter().filter(|_| old.glyph == b' ');
        let mut why = "Nothing is drawn there, and adding to it would change the rest of the picture.";
        for piece in drawing.into_iter().chain(passing).take(MOST_TRIES) {
            let Some(file) = self.spliced(piece, column, glyph) else {
                return Err(Invalid::new(
                    "That is part of a code that the board fills in, so it is left as it is.",
                ));
            };
            let new = Self::read(&file, self.dialect)?;
            let cell = new.screen.cell(column, row).unwrap_or(Cell::BLANK);
            if new.codes != self.codes {
                why = "The board would take that for one of its codes.";
            } else if glyph != b' ' && cell.style.foreground() == cell.style.background() {
                why = "Text there would have the colour of its background.";
            } else if cell.glyph == glyph && self.looks_the_same_around(&new.screen, (column, row)) {
                return Ok(new);
            }
        }
        Err(Invalid::new(why))
    }

    /// The file with `piece` made to draw `glyph` in `column`. `None` for part of a code.
    fn spliced(&self, piece: &Piece, column: usize, glyph: u8) -> Option<Vec<u8>> {
        let before = column - piece.column;
        let step = |columns| if columns > 0 { format!("\x1B[{columns}C").into_bytes() } else { Vec::new() };
        let new = match piece.role {
            PieceRole::Code => return None,
            PieceRole::Glyph => vec![glyph],
            PieceRole::Step(columns) => [step(before), vec![glyph], step(columns - before - 1)].concat(),
            PieceRole::LineEnd => {
                [&vec![b' '; before], &[glyph][..], &self.file[piece.bytes.clone()]].concat()
            }
        };
        let mut file = self.file.clone();
        file.splice(piece.bytes.clone(), new);
        resize_sauce(&mut file, self.file.len(), 0);
        Some(file)
    }

    /// Whether `new` differs only in the glyph at `place`. A space shows nothing but its background.
    fn looks_the_same_around(&self, new: &Screen, (column, row): (usize, usize)) -> bool {
        let place = row * self.screen.width + column;
        let is_alike = |(at, (old, new)): (usize, (&Cell, &Cell))| {
            (old.glyph == new.glyph || at == place)
                && (old.style == new.style
                    || old.glyph == b' ' && old.style.background() == new.style.background())
        };
        new.cells.len() == self.screen.cells.len()
            && self.screen.cells.iter().zip(&new.cells).enumerate().all(is_alike)
    }
}

impl Piece {
    fn reaches(&self, column: usize) -> bool {
        match self.role {
            PieceRole::Glyph | PieceRole::Code => self.column == column,
            PieceRole::Step(columns) => (self.column..self.column + columns).contains(&column),
            PieceRole::LineEnd => self.column <= column,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn typed(file: &[u8], dialect: Dialect, column: usize, text: &str) -> Result<Vec<u8>, String> {
        let screen = EditableScreen::read(file, dialect).and_then(|screen| screen.typed(column, 0, text));
        screen.map(|screen| screen.file).map_err(|why| why.to_string())
    }

    #[test]
    fn only_the_characters_bytes_change_whatever_the_codes() {
        for (dialect, old) in [
            (Dialect::AnsiOnly, "\x1B[2J\x1B[1;33mD\x1B[s\r\n\x1B[u\x1B[0marts\x1B[5C|\r\n\x1Aold"),
            (Dialect::Spitfire, "@CLS@@PROMPTOFF@\x1B[33mD\x02arts @FNAME@\n"),
            (Dialect::Synchronet, "\x01l\x01h\x01yD\x01narts @ALIAS@\r\n"),
            (Dialect::Mystic, "|CL|14D|07|17arts |UH"),
            (Dialect::Pcboard, "@CLS@@X1ED@X07arts @USER@\r\n"),
        ] {
            let at = old.find("arts").unwrap();
            let (before, after) = (old[..at].rfind('D').unwrap(), at + 4);
            let new = [&old[..before], "C", &old[before + 1..at], "hess", &old[after..]].concat();
            assert_eq!(typed(old.as_bytes(), dialect, 0, "Chess"), Ok(new.into_bytes()), "{dialect:?}");
            assert!(!EditableScreen::read(old.as_bytes(), dialect).unwrap().is_plain());
        }
    }

    #[test]
    fn text_grows_into_a_step_and_past_the_end_of_its_line_and_sauce_stays_true() {
        assert_eq!(typed(b"Go\x1B[4C|", Dialect::AnsiOnly, 2, "lf").unwrap(), b"Golf\x1B[2C|");
        let with_sauce = |picture: &[u8]| {
            let mut record = [0; 128];
            record[..7].copy_from_slice(b"SAUCE00");
            record[90] = picture.len() as u8;
            [picture, b"\x1A", &record].concat()
        };
        assert_eq!(typed(&with_sauce(b"Go\r\nx"), Dialect::AnsiOnly, 3, "on"), Ok(with_sauce(b"Go on\r\nx")));
    }

    #[test]
    fn what_cannot_be_done_exactly_is_refused() {
        let refusals: [(&[u8], _, _, _, _); 8] = [
            (b"Hi @FNAME@", Dialect::Spitfire, 4, "x", "part of a code"),
            (b"Hi |14there", Dialect::AnsiOnly, 4, "x", "part of a code"),
            (b"abcd", Dialect::Mystic, 0, "|07", "one of its codes"),
            (b"\x1B[30m  ", Dialect::AnsiOnly, 0, "x", "colour of its background"),
            (b"a\x1B[44m\r\nb", Dialect::AnsiOnly, 5, "x", "rest of the picture"),
            (b"a\r\nb", Dialect::AnsiOnly, 79, "x", "rest of the picture"),
            (b"a", Dialect::AnsiOnly, 0, "€", "€"),
            ("┌─┐".as_bytes(), Dialect::AnsiOnly, 0, "x", "UTF-8"),
        ];
        for (file, dialect, column, text, reason) in refusals {
            let refusal = typed(file, dialect, column, text).unwrap_err();
            assert!(refusal.contains(reason), "{}: {refusal}", file.escape_ascii());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_callers_terminal_shows_the_new_letter_and_no_other_change(
            file in "(\x1B\\[[0-9]?[A-DHKsu]|\x1B\\[[34][1-6]m|[ab \t]|\r\n){0,24}",
            column in 0..12_usize,
        ) {
            if let Ok(new) = typed(file.as_bytes(), Dialect::AnsiOnly, column, "Z") {
                let mut expected = Art::parse(file.as_bytes()).whole().unwrap();
                expected.set(column, 0, Cell { glyph: b'Z', ..Cell::BLANK });
                prop_assert_eq!(Art::parse(&new).whole().unwrap().text(), expected.text());
            }
        }
    }
}
