//! The telephone line: bytes reach the terminal no faster than the modem carries them.

use doorwright_formats::dos::ansi::ANSI_TO_VGA;
use std::collections::VecDeque;
use std::time::Duration;

use super::{Cell, Screen, Terminal};

/// A start bit, eight data bits and a stop bit.
const BITS_A_BYTE: f64 = 10.0;

/// A terminal with the bytes that are still on their way to it.
#[derive(Debug, Clone, Default)]
pub struct ModemLine {
    pub terminal: Terminal,
    waiting: VecDeque<u8>,
    /// The part of a byte that has been carried already.
    carried: f64,
}

impl ModemLine {
    pub fn new(terminal: Terminal) -> Self {
        Self { terminal, ..Self::default() }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.waiting.extend(bytes);
    }

    /// Drops what is waiting, and sends instead what turns the terminal's screen into `wanted`.
    pub fn redraw(&mut self, wanted: &Screen) {
        self.waiting = ansi_between(&self.terminal.screen(), wanted).into();
    }

    pub fn is_busy(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Delivers what `baud` carries in this time, or everything for `None`.
    pub fn carry(&mut self, time: Duration, baud: Option<u32>) {
        let bytes =
            baud.map_or(f64::MAX, |baud| self.carried + time.as_secs_f64() * f64::from(baud) / BITS_A_BYTE);
        let arrived: Vec<_> = self.waiting.drain(..self.waiting.len().min(bytes as usize)).collect();
        self.terminal.feed(&arrived);
        self.carried = if self.is_busy() { bytes.fract() } else { 0.0 };
    }
}

/// ANSI that turns one screen into another: from blank, if that is shorter, as a door would.
fn ansi_between(shown: &Screen, wanted: &Screen) -> Vec<u8> {
    let afresh = [b"\x1B[0m\x1B[2J".as_slice(), &changes(&Screen::new(), wanted)].concat();
    std::cmp::min_by_key(changes(shown, wanted), afresh, Vec::len)
}

fn changes(shown: &Screen, wanted: &Screen) -> Vec<u8> {
    let mut bytes = Vec::new();
    let (mut next, mut style) = (None, None);
    let changed = shown.cells.iter().zip(&wanted.cells).enumerate().filter(|(_, (old, new))| old != new);
    for (place, (_, cell)) in changed {
        if next.is_none() {
            // Without wrapping, the last cell can be written and nothing scrolls.
            bytes.extend(b"\x1B[=7l");
        }
        if next != Some(place) || place % wanted.width == 0 {
            bytes.extend(format!("\x1B[{};{}H", place / wanted.width + 1, place % wanted.width + 1).bytes());
        }
        if style != Some(cell.style) {
            bytes.extend(colours(*cell).bytes());
        }
        // These six glyphs cannot be sent: their bytes are commands.
        bytes.push(if b"\x07\x08\t\n\r\x1B".contains(&cell.glyph) { b' ' } else { cell.glyph });
        (next, style) = (Some(place + 1), Some(cell.style));
    }
    bytes
}

fn colours(cell: Cell) -> String {
    let ansi = |colour: u8| ANSI_TO_VGA[usize::from(colour & 7)];
    let bold = if cell.style.foreground() >= 8 { "1;" } else { "" };
    let blink = if cell.style.blinks() { "5;" } else { "" };
    format!("\x1B[0;{bold}{blink}3{};4{}m", ansi(cell.style.foreground()), ansi(cell.style.background()))
}

#[cfg(test)]
mod tests {
    use super::super::Colour;
    use super::*;

    #[test]
    fn at_2400_baud_240_characters_arrive_in_a_second() {
        let mut line = ModemLine::default();
        line.send(&[b'x'; 1000]);
        (0..64).for_each(|_| line.carry(Duration::from_secs(1) / 64, Some(2400)));
        assert_eq!(line.terminal.screen().text().matches('x').count(), 240);
        line.carry(Duration::ZERO, None);
        assert!(!line.is_busy());
    }

    #[test]
    fn a_redraw_ends_on_the_wanted_screen() {
        let mut line = ModemLine::default();
        for title in ["One", "Another"] {
            let mut wanted = Screen::new();
            wanted.banner(2, title);
            wanted.put_right(80, 24, title, Colour::Yellow.on(Colour::Red).blinking());
            line.redraw(&wanted);
            line.carry(Duration::ZERO, None);
            assert!(line.terminal.screen().cells == wanted.cells);
        }
    }
}
