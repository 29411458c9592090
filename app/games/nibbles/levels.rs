//! Edits of Nibbles' levels.asm and of the constants in its nibbles.asm. Levels are indexed from 0.

use doorwright_formats::Invalid;
use doorwright_formats::nibbles::{Cell, Constants, Difficulty, Levels, Maze, Setting};

use crate::board::{Board, BoardPath, Change, Refusal};

/// Doorwright's own ten mazes.
pub const OWN_LEVELS: &[u8] = include_bytes!("../../../sample-data/NIBBLES/LEVELS.ASM");
const OWN_CONSTANTS: &[u8] = include_bytes!("../../../sample-data/NIBBLES/NIBBLES.ASM");

/// The two files of one folder, whether or not they exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LevelFiles {
    pub levels: BoardPath,
    pub constants: BoardPath,
}

impl LevelFiles {
    pub fn in_folder(board: &Board, folder: &BoardPath) -> Self {
        Self {
            levels: board.path_for(folder, "LEVELS.ASM"),
            constants: board.path_for(folder, "NIBBLES.ASM"),
        }
    }

    /// Creates whichever of the two is missing, with Doorwright's mazes and the manual's constants.
    pub fn create(&self, board: &Board) -> Change {
        let files = [(&self.levels, OWN_LEVELS), (&self.constants, OWN_CONSTANTS)];
        let missing: Vec<_> = files.into_iter().filter(|(path, _)| !board.exists(path)).collect();
        let names: Vec<_> = missing.iter().map(|(path, _)| path.name()).collect();
        let change = Change::new(format!("Created {}", names.join(" and ")));
        missing.into_iter().fold(change, |change, (path, bytes)| change.write(path, bytes.to_vec()))
    }

    /// Makes some squares of a level wall, or floor.
    pub fn paint(&self, board: &Board, level: usize, cells: &[Cell], wall: bool) -> Result<Change, Refusal> {
        self.edit(board, format!("Painted level {}", level + 1), |levels| {
            let mut maze = levels.maze(level).unwrap_or_default();
            cells.iter().for_each(|cell| maze.set_wall(*cell, wall));
            levels.set_maze(level, &maze)
        })
    }

    /// Mends the fault that a rule of [`Maze::faults`] finds in a level.
    pub fn mend(&self, board: &Board, level: usize, rule: &str) -> Result<Change, Refusal> {
        self.edit(board, format!("Mended level {}", level + 1), |levels| {
            let mut maze = levels.maze(level).unwrap_or_default();
            let faults = maze.faults().into_iter().filter(|fault| fault.rule == rule);
            faults.flat_map(|fault| fault.cells).for_each(|cell| maze.set_wall(cell, !maze.is_wall(cell)));
            levels.set_maze(level, &maze)
        })
    }

    /// Adds an empty level at the end.
    pub fn add(&self, board: &Board) -> Result<Change, Refusal> {
        self.edit(board, "Added a level".to_owned(), |levels| levels.push(&Maze::walled(), ""))
    }

    pub fn rename(&self, board: &Board, level: usize, name: &str) -> Result<Change, Refusal> {
        self.edit(board, format!("Renamed level {}", level + 1), |levels| levels.rename(level, name))
    }

    pub fn copy(&self, board: &Board, level: usize) -> Result<Change, Refusal> {
        self.edit(board, format!("Copied level {}", level + 1), |levels| levels.duplicate(level))
    }

    pub fn move_to(&self, board: &Board, level: usize, to: usize) -> Result<Change, Refusal> {
        self.edit(board, format!("Moved level {} to {}", level + 1, to + 1), |levels| {
            levels.move_level(level, to)
        })
    }

    /// Deletes a level, and lowers each levels constant that would then run past the last one.
    pub fn delete(&self, board: &Board, level: usize) -> Result<Change, Refusal> {
        let mut change =
            self.edit(board, format!("Deleted level {}", level + 1), |levels| levels.remove(level))?;
        for (difficulty, left) in self.overruns(&board.with(&change)?) {
            let lowered = self.set(&board.with(&change)?, Setting::Levels, difficulty, left)?;
            let name = Setting::Levels.name(difficulty);
            change = change.and(lowered).warn(format!("{name} is now {left}, the number of levels left."));
        }
        Ok(change)
    }

    pub fn set(
        &self,
        board: &Board,
        setting: Setting,
        difficulty: Difficulty,
        value: u32,
    ) -> Result<Change, Refusal> {
        let mut constants = Constants::parse(board.read(&self.constants)?);
        constants.set(setting, difficulty, value)?;
        Ok(Change::new(format!("Set {} to {value}", setting.name(difficulty)))
            .write(&self.constants, constants.to_bytes()))
    }

    /// Each difficulty that asks for more levels than there are, with the number there are.
    pub fn overruns(&self, board: &Board) -> Vec<(Difficulty, u32)> {
        let (Some(levels), Some(constants)) = (board.bytes(&self.levels), board.bytes(&self.constants))
        else {
            return Vec::new();
        };
        let (count, constants) = (Levels::parse(levels).len() as u32, Constants::parse(constants));
        let overruns =
            |difficulty: &Difficulty| count > 0 && constants.get(Setting::Levels, *difficulty) > Some(count);
        Difficulty::ALL.into_iter().filter(overruns).map(|difficulty| (difficulty, count)).collect()
    }

    fn edit(
        &self,
        board: &Board,
        description: String,
        edit: impl FnOnce(&mut Levels) -> Result<(), Invalid>,
    ) -> Result<Change, Refusal> {
        let mut levels = Levels::parse(board.read(&self.levels)?);
        edit(&mut levels).map_err(|invalid| Refusal::at(&self.levels, invalid))?;
        Ok(Change::new(description).write(&self.levels, levels.to_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deleting_a_level_lowers_only_the_constants_that_would_overrun() {
        let empty = Board::from_files(&[("README", "")]);
        let files = LevelFiles::in_folder(&empty, &BoardPath::new("NIBBLES"));
        let board = empty.with(&files.create(&empty)).unwrap();
        let board = board.with(&files.delete(&board, 0).unwrap()).unwrap();
        let expected = String::from_utf8_lossy(OWN_CONSTANTS).replace("equ\t10", "equ\t9");
        assert_eq!(**board.bytes(&files.constants).unwrap(), expected.into_bytes());
        assert_eq!(Levels::parse(board.bytes(&files.levels).unwrap()).name(0).unwrap(), "The Garden Wall");
    }
}
