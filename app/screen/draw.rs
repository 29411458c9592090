//! Text, boxes and banners for the simulations.

use super::{Cell, Colour, Screen, Style};

/// A rectangle of cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    pub column: usize,
    pub row: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub const fn new(column: usize, row: usize, width: usize, height: usize) -> Self {
        Self { column, row, width, height }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Border {
    Single,
    Double,
}

impl Screen {
    /// Writes one line of text and returns the column after it.
    pub fn put(&mut self, column: usize, row: usize, text: &str, style: impl Into<Style>) -> usize {
        let style = style.into();
        for (cell, character) in self.row_mut(row).iter_mut().skip(column).zip(text.chars()) {
            *cell = Cell::new(character, style);
        }
        column + text.chars().count()
    }

    /// Writes one line in the middle of a row.
    pub fn centre(&mut self, row: usize, text: &str, style: impl Into<Style>) {
        self.put(self.width.saturating_sub(text.chars().count()) / 2, row, text, style);
    }

    /// Writes one line so that it stops just before column `end`.
    pub fn put_right(&mut self, end: usize, row: usize, text: &str, style: impl Into<Style>) {
        self.put(end.saturating_sub(text.chars().count()), row, text, style);
    }

    /// Writes text wrapped to the area, as much as fits, and returns the row after it.
    pub fn paragraph(&mut self, area: Area, text: &str, style: impl Into<Style>) -> usize {
        let style = style.into();
        let lines = wrap(text, area.width);
        for (row, line) in (area.row..area.row + area.height).zip(&lines) {
            self.put(area.column, row, line, style);
        }
        area.row + lines.len().min(area.height)
    }

    /// Writes a green prompt, then what has been typed, and leaves the cursor after it.
    pub fn prompt(&mut self, column: usize, row: usize, prompt: &str, typed: &str) {
        let column = self.put(column, row, prompt, Colour::LightGreen);
        let column = self.put(column, row, typed, Colour::White);
        self.set_cursor(column, row);
    }

    pub fn fill(&mut self, area: Area, character: char, style: impl Into<Style>) {
        let cell = Cell::new(character, style);
        for row in self.cells.chunks_exact_mut(self.width).skip(area.row).take(area.height) {
            row.iter_mut().skip(area.column).take(area.width).for_each(|place| *place = cell);
        }
    }

    /// Draws a box along the area's edge and blanks its inside.
    pub fn frame(&mut self, area: Area, border: Border, style: impl Into<Style>) {
        let style = style.into();
        let [across, down, top_left, top_right, bottom_left, bottom_right] = match border {
            Border::Single => ['─', '│', '┌', '┐', '└', '┘'],
            Border::Double => ['═', '║', '╔', '╗', '╚', '╝'],
        };
        let Area { column: left, row: top, width, height } = area;
        let (right, bottom) = (left + width.saturating_sub(1), top + height.saturating_sub(1));
        let (inner_width, inner_height) = (width.saturating_sub(2), height.saturating_sub(2));
        self.fill(area, across, style);
        self.fill(Area::new(left, top + 1, width, inner_height), down, style);
        self.fill(Area::new(left + 1, top + 1, inner_width, inner_height), ' ', style);
        self.set(left, top, Cell::new(top_left, style));
        self.set(right, top, Cell::new(top_right, style));
        self.set(left, bottom, Cell::new(bottom_left, style));
        self.set(right, bottom, Cell::new(bottom_right, style));
    }

    /// A title in a blue box, three rows high from `row`, over columns 10 to 69 or wider if need be.
    pub fn banner(&mut self, row: usize, title: &str) {
        let width = (title.chars().count() + 4).max(60).min(self.width);
        let area = Area::new((self.width - width) / 2, row, width, 3);
        self.frame(area, Border::Double, Colour::LightCyan.on(Colour::Blue));
        self.centre(row + 1, title, Colour::White.on(Colour::Blue));
    }
}

/// Breaks text at spaces into lines of at most `width` characters.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1))
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawing_past_the_edge_is_clipped() {
        let mut screen = Screen::new();
        screen.put(77, 0, "♥é€ and more", Colour::Red);
        screen.put(0, 25, "below", Colour::Red);
        screen.frame(Area::new(78, 23, 9, 9), Border::Single, Colour::Red);
        let lines: Vec<_> = screen.lines().map(|line| line.trim().to_owned()).collect();
        assert_eq!(lines.len(), 25);
        assert_eq!([&lines[0], &lines[1], &lines[23], &lines[24]], ["♥é?", "", "┌─", "│"]);
    }

    #[test]
    fn a_paragraph_wraps_at_spaces_and_stays_in_its_area() {
        let mut screen = Screen::new();
        assert_eq!(screen.paragraph(Area::new(1, 0, 7, 2), "one two three four", Colour::Grey), 2);
        assert_eq!(screen.text().trim_end(), " one two\n three");
    }
}
