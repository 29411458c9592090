//! Reading just enough of a board to start a door, while its caller waits.

use std::path::Path;

use super::Scanner;
use super::door_texts::FolderUse;
use crate::board::disk::OpenedBoard;
use crate::board::disk::files::Disk;
use crate::board::{Board, BoardState, EntryKind, FileKind, History, Refusal};

/// A folder with as many files is a download area or a message base, and is not listed to its end.
pub(super) const MOST_ENTRIES: usize = 1000;

/// Whether to look into an entry of a folder that is `used` so.
pub(super) fn needs(entry: &EntryKind, kind: Option<FileKind>, used: FolderUse) -> bool {
    use FileKind::{Batch, DoorList, DoorMenu, MainBatch, SpitfireSettings};
    match entry {
        EntryKind::Folder => !matches!(used, FolderUse::SoftwaresOwn | FolderUse::Collection),
        _ => matches!(kind, Some(Batch | DoorList | DoorMenu | MainBatch | SpitfireSettings)),
    }
}

impl OpenedBoard {
    /// The board's lists of doors and its batch files. Large folders are left out, and no other file is opened.
    pub fn outline(folder: &Path) -> Result<Self, Refusal> {
        let disk = Disk::at(folder)?;
        let scanner = Scanner { is_outline: true, ..Scanner::new(disk.root()) };
        let (board, state) = (Board::empty(disk.root().to_owned()), BoardState::Running);
        let mut opened = Self { board, notes: Vec::new(), state, history: History::default(), scanner, disk };
        opened.catch_up();
        Ok(opened)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::BoardPath;
    use crate::board::disk::write_sample;

    #[test]
    fn an_outline_has_what_starts_the_doors_and_no_questions_or_downloads() {
        let folder = tempfile::tempdir().unwrap();
        write_sample(folder.path()).unwrap();
        (0..MOST_ENTRIES)
            .for_each(|name| std::fs::write(folder.path().join(format!("FILES/{name}")), "").unwrap());
        let board = OpenedBoard::outline(folder.path()).unwrap().board;
        let is_read = |path| board.bytes(&BoardPath::new(path)).is_some();
        assert_eq!(
            ["SF/SF.BAT", "DOORS/TRIVIA/BSDATA.DAT", "HINTS/GANNET.TXT"].map(is_read),
            [true, false, false]
        );
        assert_eq!(
            ["DOORS/HELLO", "FILES"].map(|path| board.entries(&BoardPath::new(path)).is_some()),
            [true, false]
        );
    }
}
