//! A DOS text screen: CP437 cells in sixteen colours, and what draws on it.
//!
//! Places are `(column, row)` from 0. Drawing is clipped to the screen, so no call can fail.

mod art;
mod cell;
mod draw;
mod line;
mod picture;
mod terminal;
mod type_over;

pub use art::{Art, Sauce, TooLarge};
pub use cell::{Cell, Colour, Style};
pub use draw::{Area, Border, wrap};
pub use line::ModemLine;
pub use picture::{Blink, CELL_SIZE, PALETTE};
pub use terminal::Terminal;
pub use type_over::EditableScreen;

/// The width of a caller's screen.
pub const COLUMNS: usize = 80;
/// The height of a caller's screen.
pub const ROWS: usize = 25;

/// A grid of cells: 80 by 25, unless it holds a whole ANSI file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Screen {
    width: usize,
    cells: Vec<Cell>,
    cursor: Option<(usize, usize)>,
}

impl Default for Screen {
    fn default() -> Self {
        Self::new()
    }
}

impl Screen {
    /// A black screen of 80 by 25 with the cursor hidden.
    pub fn new() -> Self {
        Self::sized(COLUMNS, ROWS)
    }

    fn sized(width: usize, height: usize) -> Self {
        let width = width.max(1);
        Self { width, cells: vec![Cell::BLANK; width * height], cursor: None }
    }

    /// What is left on an 80 by 25 screen, cursor included, after showing an .ANS or .ASC file.
    pub fn from_ansi(file: &[u8]) -> Self {
        let mut terminal = Terminal::new();
        terminal.feed(Art::parse(file).bytes());
        terminal.screen()
    }

    /// A screen of 80 by 25 from its glyphs alone, row by row.
    pub fn from_glyphs(glyphs: &[u8]) -> Self {
        let mut screen = Self::new();
        screen.cells.iter_mut().zip(glyphs).for_each(|(cell, &glyph)| cell.glyph = glyph);
        screen
    }

    /// A screen of 80 by 25 from what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut screen = Self::new();
        for (cell, &[glyph, style]) in screen.cells.iter_mut().zip(bytes.as_chunks::<2>().0) {
            *cell = Cell { glyph, style: Style(style) };
        }
        screen
    }

    /// Each cell's glyph and colours, as in a PC's video memory.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.cells.iter().flat_map(|cell| [cell.glyph, cell.style.0]).collect()
    }

    /// How many cells show something other than a blank.
    pub fn visible_glyphs(&self) -> usize {
        let shows = |cell: &&Cell| {
            !matches!(cell.glyph, 0 | b' ' | 0xFF) && cell.style.foreground() != cell.style.background()
        };
        self.cells.iter().filter(shows).count()
    }

    /// Only the cells of `area`.
    pub fn part(&self, area: Area) -> Self {
        let rows = self.rows().skip(area.row).take(area.height);
        let cells = rows.flat_map(|row| row.iter().skip(area.column).take(area.width)).copied().collect();
        Self { width: area.width.min(self.width.saturating_sub(area.column)).max(1), cells, cursor: None }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Cell> {
        self.cells.chunks_exact(self.width)
    }

    pub fn cell(&self, column: usize, row: usize) -> Option<Cell> {
        self.rows().nth(row)?.get(column).copied()
    }

    pub fn set(&mut self, column: usize, row: usize, cell: Cell) {
        if let Some(place) = self.row_mut(row).get_mut(column) {
            *place = cell;
        }
    }

    fn row_mut(&mut self, row: usize) -> &mut [Cell] {
        self.cells.chunks_exact_mut(self.width).nth(row).unwrap_or_default()
    }

    /// Where the cursor is, unless it is hidden.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        self.cursor
    }

    pub fn set_cursor(&mut self, column: usize, row: usize) {
        self.cursor = Some((column.min(self.width - 1), row.min(self.height().saturating_sub(1))));
    }

    pub fn hide_cursor(&mut self) {
        self.cursor = None;
    }

    /// Takes the colours away, as for a caller without ANSI.
    pub fn make_plain(&mut self) {
        self.cells.iter_mut().for_each(|cell| cell.style = Style::PLAIN);
    }

    /// Whether anything on the screen blinks.
    pub fn blinks(&self) -> bool {
        self.cells.iter().any(|cell| cell.style.blinks() && cell.character() != ' ')
    }

    /// Each row's text, without trailing blanks.
    pub fn lines(&self) -> impl Iterator<Item = String> + '_ {
        self.rows()
            .map(|row| row.iter().map(|cell| cell.character()).collect::<String>().trim_end().to_owned())
    }

    /// All rows, each ended with a line feed.
    pub fn text(&self) -> String {
        self.lines().map(|line| line + "\n").collect()
    }
}
