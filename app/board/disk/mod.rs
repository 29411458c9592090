//! Everything that touches a board's folder. The window calls it only through [`Worker`].

mod access;
mod backups;
mod door_lock;
pub mod drafts;
mod export;
mod files;
mod flush;
pub(super) mod host_paths;
mod in_place;
mod in_use;
mod late_uploads;
pub mod log;
mod on_disk;
mod preferences;
mod read;
mod real_drives;
mod replace;
mod restore;
mod sample;
mod save;
mod save_record;
mod scan;
mod scores;
mod stand_ins;
#[cfg(test)]
mod tests;
mod transaction;
mod watch;
mod whole_files;
mod worker;

use std::path::Path;

pub use backups::{Backup, backups};
pub use door_lock::{DoorLock, NotLocked, log_call, read_call_log};
pub use export::{Existing, export, has_extension};
pub use on_disk::{dos_listing, find_on_disk, in_any_case};
pub use preferences::{Preferences, Theme};
pub use read::{explain, read_file, read_limited, size_text};
pub use restore::Restorable;
pub use sample::{Sample, write_sample};
pub use save::{SaveRequest, Saved};
pub use scan::Progress;
pub use scores::copy_scores;
pub use stand_ins::{folder_made_by, making_folder};
pub use whole_files::{PLACEHOLDER, deleting_folder, reading};
pub use worker::{DiskEvent, Worker};

use super::{Board, BoardPath, BoardState, Change, History, Refusal};
use files::Disk;
use scan::Scanner;

/// Whether opening the board will finish or undo a save.
pub fn has_interrupted_save(folder: &Path) -> bool {
    Disk::at(folder).is_ok_and(|disk| !transaction::unfinished(&disk).is_empty())
}

/// A board read to the end, for commands and tests that can wait.
pub struct OpenedBoard {
    pub board: Board,
    /// What recovery did on opening.
    pub notes: Vec<String>,
    /// Whether a save may move what DOS could be running.
    pub state: BoardState,
    history: History,
    scanner: Scanner,
    disk: Disk,
}

impl OpenedBoard {
    pub fn open(folder: &Path) -> Result<Self, Refusal> {
        let disk = Disk::at(folder)?;
        let notes = save::recover(&disk);
        let (board, scanner) = (Board::empty(disk.root().to_owned()), Scanner::new(disk.root()));
        let mut opened =
            Self { board, notes, state: BoardState::Running, history: History::default(), scanner, disk };
        opened.catch_up();
        Ok(opened)
    }

    /// A board of which nothing is read but Doorwright's settings for it. It takes no time, however large it is.
    pub fn settings_only(folder: &Path) -> Result<Board, Refusal> {
        let disk = Disk::at(folder)?;
        let (mut board, mut scanner) = (Board::empty(disk.root().to_owned()), Scanner::new(disk.root()));
        // Files are read before any folder is listed, and the deadline stops it there.
        History::default().absorb(&mut board, scanner.work(Some(std::time::Instant::now())));
        Ok(board)
    }

    /// Reads a file that is not read unasked, such as a screen.
    pub fn load(&mut self, path: &BoardPath) {
        self.load_all(std::slice::from_ref(path));
    }

    pub fn load_all(&mut self, paths: &[BoardPath]) {
        paths.iter().for_each(|path| self.scanner.follow(path));
        self.catch_up();
    }

    /// Makes `change` in memory.
    pub fn apply(&mut self, change: &Change) -> Result<(), Refusal> {
        self.history.apply(&mut self.board, change).map(drop)
    }

    /// See [`History::record`].
    pub fn record(&mut self, change: &Change) {
        self.history.record(&mut self.board, change);
    }

    /// Saves. If another command has just changed the doors, the door edits are made again on its files first.
    pub fn save(&mut self) -> Result<Saved, Refusal> {
        const MOST_TRIES: usize = 32;
        let mut tries = 0;
        loop {
            tries += 1;
            let request = SaveRequest::new(&self.board, &self.history).when(self.state);
            let saved = save::save(&self.disk, &request);
            if let Ok(saved) = &saved {
                request.mark_saved(&mut self.board, &mut self.history, saved);
            } else if request.outdated(&self.disk).is_none() || tries == MOST_TRIES {
                return saved;
            }
            request.paths_to_read(saved.is_ok()).for_each(|path| self.scanner.follow(path));
            self.catch_up();
            match saved {
                Ok(saved) => {
                    return Ok(Saved { replayed: (tries > 1).then_some(request.description), ..saved });
                }
                Err(refusal) if !self.board.clashes().is_empty() => return Err(refusal),
                Err(_) => {}
            }
        }
    }

    fn catch_up(&mut self) {
        while self.scanner.is_busy() {
            let update = self.scanner.work(None);
            self.history.absorb(&mut self.board, update);
        }
    }
}
