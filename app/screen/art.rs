//! A screen file: its text, its SAUCE record and its limits.

use std::ops::Range;

use doorwright_formats::display_codes::Dialect;
use doorwright_formats::dos::cp437;
use doorwright_formats::spitfire::door_screen::expand_macros;

use super::{COLUMNS, ROWS, Screen, Terminal};

const CTRL_Z: u8 = 0x1A;
const MOST_ROWS: usize = 20_000;
const MOST_COLUMNS: usize = 1_000;
/// Wide pictures get fewer rows.
const MOST_CELLS: usize = 4_000_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    #[error("Its SAUCE record asks for {0} columns. The limit is {MOST_COLUMNS}.")]
    Columns(usize),
    #[error("It moves the cursor below row {0}, the limit for a screen.")]
    Rows(usize),
}

/// The 128 bytes in which art programs describe a picture.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sauce {
    pub title: String,
    pub author: String,
    pub group: String,
    pub width: Option<usize>,
    pub bright_backgrounds: bool,
}

impl Sauce {
    /// Parts a file into its record, if it has one, and what comes before the record's comments.
    fn split(file: &[u8]) -> Option<(&[u8], Self)> {
        let (before, record) = file.split_last_chunk::<128>().filter(|(_, end)| end.starts_with(b"SAUCE"))?;
        let text = |field: &[u8]| cp437::decode(field).trim_matches([' ', '\0']).to_owned();
        // Only ASCII, ANSI and animated ANSI keep a width and flags in these places.
        let is_text = record[94] == 1 && record[95] <= 2;
        let width = usize::from(u16::from_le_bytes([record[96], record[97]]));
        let sauce = Self {
            title: text(&record[7..42]),
            author: text(&record[42..62]),
            group: text(&record[62..82]),
            width: Some(width).filter(|&width| is_text && width > 0),
            bright_backgrounds: is_text && record[105] & 1 != 0,
        };
        let (picture, comments) =
            before.split_at(before.len().saturating_sub(5 + 64 * usize::from(record[104])));
        Some((if comments.starts_with(b"COMNT") { picture } else { before }, sauce))
    }
}

/// A screen file, ready to be sent to a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Art {
    bytes: Vec<u8>,
    pub sauce: Option<Sauce>,
    /// Whether the file has line feeds but no carriage return, so that each was given one.
    pub has_unix_lines: bool,
}

impl Art {
    pub fn parse(file: &[u8]) -> Self {
        let (picture, sauce) = (&file[Self::picture_in(file)], Sauce::split(file).map(|(_, sauce)| sauce));
        let has_unix_lines = picture.contains(&b'\n') && !picture.contains(&b'\r');
        let bytes = if has_unix_lines {
            picture.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
        } else {
            picture.to_vec()
        };
        Self { bytes, sauce, has_unix_lines }
    }

    /// The bytes of a file that are sent: after any UTF-8 mark, and before Ctrl-Z and SAUCE.
    pub(super) fn picture_in(file: &[u8]) -> Range<usize> {
        let before_sauce = Sauce::split(file).map_or(file, |(rest, _)| rest);
        let picture = before_sauce.split(|&byte| byte == CTRL_Z).next().unwrap_or_default();
        (if picture.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 })..picture.len()
    }

    /// With ANSI in place of a board package's own colour codes.
    pub fn with_codes(self, dialect: Dialect) -> Self {
        Self { bytes: dialect.to_ansi(&self.bytes), ..self }
    }

    /// With SPITFIRE's macros replaced by what `value` gives for each name.
    pub fn with_macros(self, value: impl Fn(&str) -> String) -> Self {
        Self { bytes: expand_macros(&self.bytes, value), ..self }
    }

    /// What a board would send.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn wants_bright_backgrounds(&self) -> bool {
        self.sauce.as_ref().is_some_and(|sauce| sauce.bright_backgrounds)
    }

    pub(super) fn width(&self) -> usize {
        self.sauce.as_ref().and_then(|sauce| sauce.width).unwrap_or(COLUMNS)
    }

    /// A blank terminal of 25 rows, as wide as the picture.
    pub fn terminal(&self) -> Terminal {
        Terminal::sized(self.width().min(MOST_COLUMNS), ROWS)
    }

    /// A blank terminal that is too tall to scroll.
    pub(super) fn tall_terminal(&self) -> Terminal {
        Terminal::sized(self.width(), self.most_rows())
    }

    fn most_rows(&self) -> usize {
        MOST_ROWS.min(MOST_CELLS / self.width())
    }

    /// The picture down to its last written row, on a screen too tall to scroll.
    pub fn whole(&self) -> Result<Screen, TooLarge> {
        if self.width() > MOST_COLUMNS {
            return Err(TooLarge::Columns(self.width()));
        }
        let mut terminal = self.tall_terminal();
        for piece in self.bytes.chunks(4096) {
            terminal.feed(piece);
            if terminal.has_overflowed() {
                return Err(TooLarge::Rows(self.most_rows()));
            }
        }
        Ok(terminal.written())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_sauce(picture: &[u8], width: u16, comments: u8) -> Vec<u8> {
        let mut record = [b' '; 128];
        record[..12].copy_from_slice(b"SAUCE00Title");
        record[94..96].copy_from_slice(&[1, 1]);
        record[96..98].copy_from_slice(&width.to_le_bytes());
        record[104..106].copy_from_slice(&[comments, 1]);
        [picture, &record].concat()
    }

    #[test]
    fn sauce_gives_the_width_and_is_not_drawn() {
        let commented = [b"abcdefCOMNT".as_slice(), &[b'x'; 64]].concat();
        for file in
            [with_sauce(b"abcdef\x1A", 4, 0), with_sauce(b"abcdef", 4, 0), with_sauce(&commented, 4, 1)]
        {
            let art = Art::parse(&file);
            assert_eq!(art.whole().unwrap().text(), "abcd\nef\n");
            assert!(art.wants_bright_backgrounds());
            assert_eq!(art.sauce.unwrap().title, "Title");
        }
    }

    #[test]
    fn a_file_saved_by_a_modern_editor_reads_like_a_dos_one() {
        for file in [b"a\r\nb\r\n".as_slice(), b"a\nb\n", b"\xEF\xBB\xBFa\r\nb", b"a\r\nb\x1Aold"] {
            assert_eq!(Art::parse(file).whole().unwrap().text(), "a\nb\n");
        }
    }

    #[test]
    fn pictures_past_the_limits_are_refused() {
        for file in [b"\x1B[1000000000Bx".as_slice(), b"\x1B[99999999999999999999999;1H", &[b'\n'; 20_001]] {
            assert_eq!(Art::parse(file).whole(), Err(TooLarge::Rows(20_000)));
        }
        assert_eq!(Art::parse(&with_sauce(b"", 60_000, 0)).whole(), Err(TooLarge::Columns(60_000)));
    }

    #[test]
    fn an_empty_file_is_one_blank_row() {
        assert_eq!(Art::parse(b"").whole().unwrap().text(), "\n");
    }
}
