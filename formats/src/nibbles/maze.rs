//! One level's walls.

/// A square of the maze, counted from 0 at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    column: u8,
    row: u8,
}

impl Cell {
    /// The square there, if it is inside the maze.
    pub fn new(column: usize, row: usize) -> Option<Self> {
        (column < Maze::COLUMNS && row < Maze::ROWS).then_some(Self { column: column as u8, row: row as u8 })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Maze::ROWS).flat_map(|row| (0..Maze::COLUMNS).filter_map(move |column| Self::new(column, row)))
    }

    /// From 0, at the left.
    pub fn column(self) -> usize {
        self.column.into()
    }

    /// From 0, at the top.
    pub fn row(self) -> usize {
        self.row.into()
    }

    /// The square so many columns right and rows down, if it is inside the maze.
    pub fn step(self, (right, down): (isize, isize)) -> Option<Self> {
        Self::new(self.column().checked_add_signed(right)?, self.row().checked_add_signed(down)?)
    }

    fn bit(self) -> u32 {
        1 << (Maze::COLUMNS - 1 - self.column())
    }
}

/// Why a maze will not play well.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MazeFault {
    pub severity: crate::Severity,
    /// The rule's lasting name.
    pub rule: &'static str,
    /// What will go wrong and what to do.
    pub message: String,
    /// The squares at fault. Turning each from wall to floor, or from floor to wall, mends it.
    pub cells: Vec<Cell>,
    /// What doing so is called.
    pub repair: &'static str,
}

/// The walls of a level. The default has none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Maze {
    /// Bits above the twentieth are kept as the file had them.
    pub(super) rows: [u32; Self::ROWS],
}

impl Maze {
    pub const COLUMNS: usize = 20;
    pub const ROWS: usize = 19;
    /// Where the snake starts, head first. It heads right.
    pub const START: [Cell; 3] =
        [Cell { column: 5, row: 3 }, Cell { column: 4, row: 3 }, Cell { column: 3, row: 3 }];

    /// A maze with a wall all round and nothing inside.
    pub fn walled() -> Self {
        let mut rows = [1 << (Self::COLUMNS - 1) | 1; Self::ROWS];
        (rows[0], rows[Self::ROWS - 1]) = ((1 << Self::COLUMNS) - 1, (1 << Self::COLUMNS) - 1);
        Self { rows }
    }

    pub fn is_wall(&self, cell: Cell) -> bool {
        self.rows[cell.row()] & cell.bit() != 0
    }

    pub fn set_wall(&mut self, cell: Cell, wall: bool) {
        let row = &mut self.rows[cell.row()];
        *row = if wall { *row | cell.bit() } else { *row & !cell.bit() };
    }

    /// The floor that the snake can reach from its start, row by row.
    pub fn reachable(&self) -> Vec<Cell> {
        let mut flooded = *self;
        let mut pending = Self::START.to_vec();
        while let Some(cell) = pending.pop() {
            flooded.set_wall(cell, true);
            let around = [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().filter_map(|step| cell.step(step));
            pending.extend(around.filter(|next| !flooded.is_wall(*next)));
        }
        Cell::all().filter(|cell| flooded.is_wall(*cell) && !self.is_wall(*cell)).collect()
    }

    /// An open last row, a blocked start and walled-off floor.
    pub fn faults(&self) -> Vec<MazeFault> {
        use crate::Severity::{Error, Warning};
        let in_last_row = |cell: &Cell| cell.row() == Self::ROWS - 1;
        let open: Vec<_> = Cell::all().filter(|cell| in_last_row(cell) && !self.is_wall(*cell)).collect();
        let start = Self::START.into_iter().chain(Self::START[0].step((1, 0)));
        let blocked: Vec<_> = start.filter(|cell| self.is_wall(*cell)).collect();
        // Judged as if the other two were mended, so that one mistake is reported once.
        let mut mended = *self;
        open.iter().chain(&blocked).for_each(|cell| mended.set_wall(*cell, !self.is_wall(*cell)));
        mended.reachable().into_iter().for_each(|cell| mended.set_wall(cell, true));
        let cut_off: Vec<_> = Cell::all().filter(|cell| !mended.is_wall(*cell)).collect();
        let squares = if cut_off.len() == 1 {
            "1 square is".to_owned()
        } else {
            format!("{} squares are", cut_off.len())
        };
        let mut faults = Vec::new();
        let mut add = |severity, rule, message: &str, cells: Vec<Cell>, repair| {
            if !cells.is_empty() {
                faults.push(MazeFault { severity, rule, message: message.to_owned(), cells, repair });
            }
        };
        let message = "The last row is open, and the game draws the score there. Make it all wall.";
        add(Error, "nibbles-last-row", message, open, "Close the last row");
        let message =
            "The start is blocked: a wall is on the snake or right in front of it. Clear those squares.";
        add(Error, "nibbles-start", message, blocked, "Clear the start");
        let message = format!(
            "{squares} walled off, so an apple there could never be eaten. Open a way in, or fill the area."
        );
        add(Warning, "nibbles-walled-off", &message, cut_off, "Fill the walled-off area");
        faults
    }
}
