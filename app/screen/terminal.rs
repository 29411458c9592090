//! A terminal: bytes in, cells out. `live` has what is done only for a door that is running.

mod live;

use doorwright_formats::dos::ansi::{Pen, Sequence, Token, Tokenizer, tab_stop};

use super::{COLUMNS, Cell, ROWS, Screen, Style};

/// Lines kept after they scroll off the top.
const SCROLLBACK: usize = 20_000;

/// Draws a screen file or a live door as a caller sees it. Bytes may arrive in any pieces.
#[derive(Debug, Clone)]
pub struct Terminal {
    /// The scrollback and then the screen. Rows not yet written to are absent.
    lines: Screen,
    /// The row of `lines` at the top of the screen.
    top: usize,
    height: usize,
    column: usize,
    row: usize,
    saved: (usize, usize),
    pen: Pen,
    wraps: bool,
    overflowed: bool,
    tokenizer: Tokenizer,
    /// Notes are being sent, up to Ctrl-N.
    plays_music: bool,
    replies: Vec<u8>,
    is_live: bool,
    /// The row that `ESC[M` has just deleted, in case music follows and it meant no such thing.
    deleted_row: Option<Vec<Cell>>,
}

impl Default for Terminal {
    fn default() -> Self {
        Self::new()
    }
}

impl Terminal {
    /// A blank terminal of 80 by 25.
    pub fn new() -> Self {
        Self::sized(COLUMNS, ROWS)
    }

    pub(super) fn sized(width: usize, height: usize) -> Self {
        Self {
            lines: Screen::sized(width, 0),
            top: 0,
            height,
            column: 0,
            row: 0,
            saved: (0, 0),
            pen: Pen::PLAIN,
            wraps: true,
            overflowed: false,
            tokenizer: Tokenizer::default(),
            plays_music: false,
            replies: Vec::new(),
            is_live: false,
            deleted_row: None,
        }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.is_live && self.live_byte(byte) {
                continue;
            }
            match self.tokenizer.push(byte) {
                Some(Token::Escaped(b'7')) if self.is_live => self.saved = (self.column, self.row),
                Some(Token::Escaped(b'8')) if self.is_live => (self.column, self.row) = self.saved,
                Some(Token::Text(byte) | Token::Escaped(byte)) => self.text(byte),
                Some(Token::Sequence(sequence)) => self.command(&sequence),
                None => {}
            }
        }
    }

    /// The screen as it stands, with its cursor.
    pub fn screen(&self) -> Screen {
        self.scrolled_back(0)
    }

    /// How many lines have scrolled off the top and are still kept.
    pub fn scrollback(&self) -> usize {
        self.top
    }

    /// The screen as seen `lines` further up.
    pub fn scrolled_back(&self, lines: usize) -> Screen {
        let mut screen = self.rows(self.top.saturating_sub(lines), self.height);
        if lines == 0 {
            screen.set_cursor(self.column, self.row);
        }
        screen
    }

    /// Everything down to the last row that was written on.
    pub(super) fn written(&self) -> Screen {
        self.rows(0, self.lines.height().max(1))
    }

    /// The cursor's column and row.
    pub(super) fn place(&self) -> (usize, usize) {
        (self.column, self.row)
    }

    /// Whether the cursor was ever sent below the last row.
    pub(super) fn has_overflowed(&self) -> bool {
        self.overflowed
    }

    fn rows(&self, first: usize, count: usize) -> Screen {
        let mut screen = Screen::sized(self.lines.width, count);
        let kept = self.lines.cells.iter().skip(first * self.lines.width);
        screen.cells.iter_mut().zip(kept).for_each(|(place, cell)| *place = *cell);
        screen
    }

    /// What the terminal has to say back, such as where its cursor is.
    pub fn take_replies(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.replies)
    }

    fn text(&mut self, byte: u8) {
        match byte {
            0x07 => {}
            0x08 => self.column = self.column.saturating_sub(1),
            b'\t' => self.column = tab_stop(self.column, self.lines.width),
            b'\r' => self.column = 0,
            b'\n' => self.line_feed(),
            glyph => self.write(glyph),
        }
    }

    fn write(&mut self, glyph: u8) {
        let (column, cell) = (self.column, Cell { glyph, style: Style(self.pen.attribute()) });
        if let Some(place) = self.line(self.row).get_mut(column) {
            *place = cell;
        }
        if column + 1 < self.lines.width {
            self.column += 1;
        } else if self.wraps {
            self.column = 0;
            self.line_feed();
        }
    }

    /// A row of the screen, made if it is not there yet.
    fn line(&mut self, row: usize) -> &mut [Cell] {
        let end = (self.top + row + 1) * self.lines.width;
        if self.lines.cells.len() < end {
            self.lines.cells.resize(end, Cell::BLANK);
        }
        self.lines.row_mut(self.top + row)
    }

    fn line_feed(&mut self) {
        if self.row + 1 < self.height {
            self.row += 1;
            return;
        }
        self.overflowed = true;
        self.top += 1;
        // Dropping many lines at a time keeps scrolling cheap.
        if self.top >= SCROLLBACK + SCROLLBACK / 4 {
            let dropped = (self.top - SCROLLBACK) * self.lines.width;
            self.lines.cells.drain(..dropped.min(self.lines.cells.len()));
            self.top = SCROLLBACK;
        }
    }

    fn command(&mut self, sequence: &Sequence) {
        let (column, row, letter, first) = (self.column, self.row, sequence.letter, sequence.number());
        if let Some((column, row)) = sequence.moves(column, row) {
            return self.go(column, row);
        }
        match letter {
            b'J' if first == 2 => self.clear(),
            b'J' if first == 0 => {
                self.erase(row, column..usize::MAX);
                self.lines.cells.truncate((self.top + row + 1) * self.lines.width);
            }
            b'K' => self.erase(row, sequence.erased_columns(column, self.lines.width)),
            b'h' | b'l' if first == 7 => self.wraps = letter == b'h',
            b'm' => self.pen.select(sequence),
            b'n' if first == 6 => self.replies.extend(format!("\x1B[{};{}R", row + 1, column + 1).bytes()),
            b's' => self.saved = (column, row),
            b'u' => (self.column, self.row) = self.saved,
            _ if self.is_live => self.live_command(letter, first),
            _ => {}
        }
    }

    fn go(&mut self, column: usize, row: usize) {
        self.overflowed |= row >= self.height;
        (self.column, self.row) = (column.min(self.lines.width - 1), row.min(self.height - 1));
    }

    fn clear(&mut self) {
        self.lines.cells.truncate(self.top * self.lines.width);
        (0..ROWS).for_each(|row| self.erase(row, 0..usize::MAX));
        self.go(0, 0);
    }

    /// Blanks part of a row in the pen's colours. Black on an unwritten row adds nothing.
    fn erase(&mut self, row: usize, columns: std::ops::Range<usize>) {
        let style = Style(self.pen.attribute());
        if self.top + row < self.lines.height() || style.background() != 0 {
            let cells = self.line(row).iter_mut().take(columns.end).skip(columns.start);
            cells.for_each(|cell| *cell = Cell { glyph: b' ', style });
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::Colour;
    use super::*;

    fn fed(bytes: &[u8]) -> Terminal {
        let mut terminal = Terminal::new();
        terminal.feed(bytes);
        terminal
    }

    fn check(bytes: &[u8], text: &str) {
        assert_eq!(fed(bytes).screen().text().trim_end(), text, "{}", bytes.escape_ascii());
    }

    #[test]
    fn control_bytes_move_the_cursor_or_draw_their_glyphs() {
        check(b"abc\rX", "Xbc");
        check(b"ab\x08X\x07", "aX");
        check(b"ab\nc", "ab\n  c");
        check(b"ab\tc", "ab      c");
        check(b"ABCDEFGH\r\tZ", "ABCDEFGHZ");
        check(b"\x01\x03\x0C\x7F", "☺♥♀⌂");
    }

    #[test]
    fn writing_column_80_wraps_at_once_unless_wrapping_is_off() {
        assert_eq!(fed(&[b'x'; 80]).screen().cursor(), Some((0, 1)));
        assert_eq!(fed(b"\x1B[=7l\x1B[99Cabc").screen().cursor(), Some((79, 0)));
    }

    #[test]
    fn erasing_homes_the_cursor_only_for_the_whole_screen() {
        check(b"old\r\nold\x1B[2Jnew", "new");
        check(b"abcd\x1B[2D\x1B[KX", "abX");
        let blue = fed(b"\x1B[44m\x1B[2J").screen().cell(79, 24).unwrap();
        assert_eq!(blue.style, Colour::Grey.on(Colour::Blue));
    }

    #[test]
    fn the_cursor_is_saved_restored_and_stopped_at_the_edges() {
        check(b"a\x1B[s\x1B[3;2Hc\x1B[ub", "ab\n\n c");
        assert_eq!(fed(b"\x1B[255;255H\x1B[6n").take_replies(), b"\x1B[25;80R");
        assert_eq!(fed(b"\x1B[9A\x1B[9D\x1B[6n").take_replies(), b"\x1B[1;1R");
    }

    #[test]
    fn bold_is_the_bright_colour_and_stays_with_the_text_when_reversed() {
        let screen = fed(b"\x1B[1;33;44ma\x1B[7mb\x1B[mc").screen();
        let styles = [0, 1, 2].map(|column| screen.cell(column, 0).unwrap().style);
        assert_eq!(
            styles,
            [Colour::Yellow.on(Colour::Blue), Colour::LightBlue.on(Colour::Brown), Style::PLAIN]
        );
    }

    #[test]
    fn lines_that_scroll_off_are_kept_up_to_a_limit() {
        let lines = |count: usize| (1..=count).map(|n| format!("{n}\r\n")).collect::<String>();
        let terminal = fed(lines(30).as_bytes());
        assert_eq!(terminal.scrollback(), 6);
        assert!(terminal.screen().text().starts_with("7\n"));
        assert!(terminal.scrolled_back(6).text().starts_with("1\n"));
        let terminal = fed(lines(26_000).as_bytes());
        assert!(terminal.scrollback() < 25_000);
        assert!(terminal.screen().text().ends_with("26000\n\n"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn bytes_draw_the_same_however_they_are_split(
            text in "(\x1B\\[[0-9;=]{0,6}[A-Ka-u]|[a\r\n\t\x1B]){0,30}",
            size in 1..5_usize,
        ) {
            let mut pieces = Terminal::new();
            text.as_bytes().chunks(size).for_each(|piece| pieces.feed(piece));
            prop_assert!(pieces.screen() == fed(text.as_bytes()).screen());
        }
    }
}
