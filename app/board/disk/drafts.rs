//! Unsaved work, kept outside the board so that it survives a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::SaveRequest;
use super::files::Disk;
use super::record::{Record, Stage, next_number, numbered};
use crate::board::{Board, Change, FileVersions, Refusal};

/// One window's place for drafts of one board. While it lives, no other window is offered them.
pub struct Drafts {
    folder: PathBuf,
    _lock: File,
}

/// The unsaved work of a window that did not close.
pub struct Draft {
    pub description: String,
    pub files: Vec<FileVersions>,
    folder: PathBuf,
}

impl Drafts {
    pub fn new(store: &Path, root: &Path) -> io::Result<Self> {
        fs::create_dir_all(store)?;
        let folder = tempfile::Builder::new().prefix("window-").tempdir_in(store)?.keep();
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        fs::write(folder.join("board"), root.as_os_str().as_encoded_bytes())?;
        Ok(Self { folder, _lock: lock })
    }

    /// Keeps `work` in place of the last draft, which goes only when the new one is whole.
    pub fn keep(&self, work: &SaveRequest) -> Result<(), Refusal> {
        let disk = Disk::at(&self.folder)?;
        let older = numbered(&self.folder);
        if !work.files.is_empty() {
            let folder = self.folder.join(next_number(&self.folder).to_string());
            let record = Record::new(&disk, folder, &work.description, false, &work.files);
            record.write(&disk, &work.files)?;
            record.advance(&disk, Stage::Staging, Stage::Done)?;
        }
        older.iter().try_for_each(|(_, folder)| disk.remove_folder(folder))
    }

    /// Call when the sysop has saved the work or let it go.
    pub fn close(self) {
        let Self { folder, _lock: lock } = self;
        drop(lock);
        let _ = fs::remove_dir_all(folder);
    }
}

impl Draft {
    /// The work that a crash left behind on the board in `root`.
    pub fn find(store: &Path, root: &Path) -> Option<Self> {
        fs::read_dir(store).ok()?.flatten().map(|entry| entry.path()).find_map(|folder| {
            File::open(folder.join("lock")).ok()?.try_lock().ok()?;
            let board = fs::read(folder.join("board")).ok()?;
            let newest =
                numbered(&folder).iter().rev().find_map(|(_, draft)| Record::read(draft, Stage::Done).ok());
            let Some(record) = newest else {
                let _ = fs::remove_dir_all(&folder);
                return None;
            };
            let files = (board == root.as_os_str().as_encoded_bytes()).then(|| record.files())?.ok()?;
            Some(Self { description: record.manifest.description, files, folder })
        })
    }

    /// The work as one change, carried onto whatever the files hold now.
    pub fn resume(&self, board: &Board) -> Change {
        self.files.iter().fold(Change::new(&self.description), |change, file| {
            match board.merger(&file.path).merge(&file.before, &file.after, &board.current(&file.path)) {
                Ok(merged) => change.set(&file.path, merged),
                Err(_) => change.set(&file.path, file.after.clone()).warn(format!(
                    "{} was changed in the same place after this work was left. Saving replaces that change.",
                    file.path
                )),
            }
        })
    }

    pub fn discard(self) {
        let _ = fs::remove_dir_all(self.folder);
    }
}
