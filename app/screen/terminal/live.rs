//! What a caller's terminal program does with a live door's bytes, beyond what a screen file needs.

use doorwright_formats::dos::ansi::ESC;

use super::{Cell, Style, Terminal};

const FORM_FEED: u8 = 0x0C;
const END_OF_MUSIC: u8 = 0x0E;

impl Terminal {
    /// A blank terminal of 80 by 25, for a door that is running.
    pub fn live() -> Self {
        Self { is_live: true, ..Self::new() }
    }

    /// Takes a byte that has a meaning of its own here, and says whether it had.
    pub(super) fn live_byte(&mut self, byte: u8) -> bool {
        if let Some(row) = self.deleted_row.take().filter(|_| byte == b'F') {
            self.insert_rows(self.row, 1);
            self.line(self.row).copy_from_slice(&row);
            self.plays_music = true;
            return true;
        }
        match byte {
            // An escape ends a tune too, so that one without its end does not hide all that follows.
            ESC => self.plays_music = false,
            _ if self.plays_music => {
                self.plays_music = byte != END_OF_MUSIC;
                return true;
            }
            FORM_FEED => self.clear(),
            _ => {}
        }
        matches!(byte, 0 | FORM_FEED)
    }

    pub(super) fn live_command(&mut self, letter: u8, first: usize) {
        let (column, row, steps) = (self.column, self.row, first.max(1));
        let blank = self.blank();
        match letter {
            b'E' => self.go(0, row.saturating_add(steps)),
            b'F' => self.go(0, row.saturating_sub(steps)),
            b'G' => self.go(steps - 1, row),
            b'J' if first == 1 => {
                (0..row).for_each(|above| self.erase(above, 0..usize::MAX));
                self.erase(row, 0..column + 1);
            }
            b'L' => self.insert_rows(row, steps),
            b'M' => {
                self.deleted_row = (first == 0).then(|| self.line(row).to_vec());
                self.delete_rows(row, steps);
            }
            b'N' => self.plays_music = true,
            b'P' => delete(self.rest_of_row(), steps, blank),
            b'S' => self.delete_rows(0, steps),
            b'T' => self.insert_rows(0, steps),
            b'X' => self.erase(row, column..column.saturating_add(steps)),
            b'@' => insert(self.rest_of_row(), steps, blank),
            b'n' if first == 255 => {
                self.replies.extend(format!("\x1B[{};{}R", self.height, self.lines.width).bytes());
            }
            _ => {}
        }
    }

    fn blank(&self) -> Cell {
        Cell { glyph: b' ', style: Style(self.pen.attribute()) }
    }

    fn rest_of_row(&mut self) -> &mut [Cell] {
        let column = self.column;
        self.line(self.row).get_mut(column..).unwrap_or_default()
    }

    /// The cells from the start of `row` to the end of the screen.
    fn rows_from(&mut self, row: usize) -> &mut [Cell] {
        self.line(self.height - 1);
        let start = (self.top + row) * self.lines.width;
        self.lines.cells.get_mut(start..).unwrap_or_default()
    }

    fn insert_rows(&mut self, row: usize, count: usize) {
        let (cells, blank) = (count.saturating_mul(self.lines.width), self.blank());
        insert(self.rows_from(row), cells, blank);
    }

    fn delete_rows(&mut self, row: usize, count: usize) {
        let (cells, blank) = (count.saturating_mul(self.lines.width), self.blank());
        delete(self.rows_from(row), cells, blank);
    }
}

/// Pushes `cells` to the right, with blanks in front.
fn insert(cells: &mut [Cell], count: usize, blank: Cell) {
    let count = count.min(cells.len());
    cells.rotate_right(count);
    cells[..count].fill(blank);
}

/// Pulls `cells` to the left, with blanks behind.
fn delete(cells: &mut [Cell], count: usize, blank: Cell) {
    let count = count.min(cells.len());
    cells[..count].fill(blank);
    cells.rotate_left(count);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_live_door_is_drawn_as_a_terminal_program_draws_it() {
        let cases: [(&[u8], &str); 16] = [
            (b"old\x0Cnew", "new"),
            (b"a\0\0b", "ab"),
            (b"ABCDEFGH\r\tZ", "ABCDEFGHZ"),
            (b"\x1B7xx\x1B8Y", "Yx"),
            (b"a\r\nb\x1B[A\x1B[MFT120CDE\x0E!", "a!\nb"),
            (b"a\x1B[NT120CDE\x0E!", "a!"),
            (b"a\r\nb\x1B[A\x1B[M!", "b!"),
            (b"a\x1B[2L", "\n\na"),
            (b"abcdef\r\x1B[3P", "def"),
            (b"abc\r\x1B[2@", "  abc"),
            (b"abcd\r\x1B[2X", "  cd"),
            (b"abcdef\x1B[5GX", "abcdXf"),
            (b"a\x1B[2Eb\x1B[Fc", "a\nc\nb"),
            (b"a\r\nb\x1B[S", "b"),
            (b"a\x1B[T\x1B[99999999999999999999999P", "\na"),
            (b"ab\r\ncde\x1B[2D\x1B[1J", "\n  e"),
        ];
        for (bytes, text) in cases {
            let mut terminal = Terminal::live();
            bytes.chunks(1).for_each(|byte| terminal.feed(byte));
            assert_eq!(terminal.screen().text().trim_end(), text, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn it_tells_its_size() {
        let mut terminal = Terminal::live();
        terminal.feed(b"\x1B[255n");
        assert_eq!(terminal.take_replies(), b"\x1B[25;80R");
    }
}
