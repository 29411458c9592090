//! Unsaved work, kept outside the board so that it survives a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::time::Duration;

use super::SaveRequest;
use super::files::Disk;
use super::read::explain;
use super::save_record::{ManifestFile, SaveRecord, SaveStage, next_number, numbered};
use crate::board::change::WholeFile;
use crate::board::kind::{has_menu_and_batch, is_door_file};
use crate::board::{Board, Change, FileVersions, Refusal};

/// Every window's drafts, for [`write_all`].
static OPEN: Mutex<Vec<Weak<Drafts>>> = Mutex::new(Vec::new());

/// One window's place for drafts of one board. While it lives, no other window is offered them.
pub struct Drafts {
    folder: PathBuf,
    /// The latest work, until it is written.
    pending: Mutex<Option<SaveRequest>>,
    writing: Mutex<()>,
    lock: Option<File>,
}

/// The unsaved work of a window that did not close.
pub struct Draft {
    pub description: String,
    pub files: Vec<FileVersions>,
    listed: Vec<ManifestFile>,
    folder: PathBuf,
}

impl Drafts {
    pub fn new(store: &Path, root: &Path) -> Result<Arc<Self>, Refusal> {
        let create = || -> io::Result<Self> {
            fs::create_dir_all(store)?;
            let folder = tempfile::Builder::new().prefix("window-").tempdir_in(store)?.keep();
            let lock = File::create(folder.join("lock"))?;
            lock.lock()?;
            fs::write(folder.join("board"), root.as_os_str().as_encoded_bytes())?;
            Ok(Self { folder, pending: Mutex::default(), writing: Mutex::default(), lock: Some(lock) })
        };
        let drafts = Arc::new(create().map_err(|error| Refusal::at(store.display(), explain(&error)))?);
        let mut open = locked(&OPEN);
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&drafts));
        Ok(drafts)
    }

    /// Notes the work that [`write`](Self::write) is to keep. It does not wait for the disk.
    pub fn set(&self, work: SaveRequest) {
        *locked(&self.pending) = Some(work);
    }

    /// Keeps the latest work in place of the last draft, which goes only when the new one is whole.
    pub fn write(&self) -> Result<(), Refusal> {
        let _writing = locked(&self.writing);
        let Some(work) = locked(&self.pending).take() else { return Ok(()) };
        let disk = Disk::at(&self.folder)?;
        let older = numbered(&self.folder);
        if !work.files.is_empty() {
            let folder = self.folder.join(next_number(&self.folder).to_string());
            let record = SaveRecord::new(&disk, folder, &work.description, false, &work.files, &work.marks);
            let written = record
                .write(&disk, &work.files)
                .and_then(|()| record.advance(&disk, SaveStage::Staging, SaveStage::Done));
            written.inspect_err(|_| drop(disk.remove_folder(&record.folder)))?;
        }
        older.iter().try_for_each(|(_, folder)| disk.remove_folder(folder))
    }

    /// Call when the sysop has saved or discarded the work. It only removes the file that names the board, so it
    /// need not wait for a draft that is being written. The drafts are deleted when this is dropped.
    pub fn close(&self) {
        let _ = fs::remove_file(self.folder.join("board"));
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        drop(self.lock.take());
        if !self.folder.join("board").exists() {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes every window's latest work, on a panic.
pub(super) fn write_all() {
    const PATIENCE: Duration = Duration::from_secs(10);
    // On a thread of its own, since the one that panicked may be holding a lock that this needs.
    let (done, wait) = mpsc::channel::<()>();
    let write = move || {
        let open: Vec<_> = locked(&OPEN).iter().filter_map(Weak::upgrade).collect();
        open.iter().filter_map(|drafts| drafts.write().err()).for_each(|refusal| log::error!("{refusal}"));
        drop(done);
    };
    if std::thread::Builder::new().spawn(write).is_ok() {
        let _ = wait.recv_timeout(PATIENCE);
    }
}

impl Draft {
    /// The work that a crash left behind on the board in `root`.
    pub fn find(store: &Path, root: &Path) -> Option<Self> {
        fs::read_dir(store).ok()?.flatten().map(|entry| entry.path()).find_map(|folder| {
            File::open(folder.join("lock")).ok()?.try_lock().ok()?;
            let board = fs::read(folder.join("board")).ok();
            let newest = numbered(&folder)
                .iter()
                .rev()
                .find_map(|(_, draft)| SaveRecord::read(draft, SaveStage::Done).ok());
            let (Some(board), Some(record)) = (board, newest) else {
                let _ = fs::remove_dir_all(&folder);
                return None;
            };
            let files = (board == root.as_os_str().as_encoded_bytes()).then(|| record.files())?.ok()?;
            Some(Self {
                description: record.manifest.description,
                files,
                listed: record.manifest.files,
                folder,
            })
        })
    }

    /// The work as one change, merged with whatever the files hold now.
    pub fn resume(&self, board: &Board) -> Change {
        // The save finds out if one of these is no longer as the draft remembers it.
        let unread =
            self.files.iter().filter(|file| board.kind(&file.path).is_none() && board.exists(&file.path));
        let start = Change::new(&self.description).knowing(unread.filter_map(|file| {
            Some(WholeFile {
                path: file.path.clone(),
                bytes: file.before.clone()?,
                marks: Default::default(),
            })
        }));
        let board = &board.with(&start).unwrap_or_else(|_| board.clone());
        // A menu and its SF.BAT are never merged separately, since that can cross doors.
        let door_files = || self.files.iter().filter(|file| is_door_file(&file.path));
        let keeps_own_doors = has_menu_and_batch(door_files().map(|file| &file.path))
            && door_files().any(|file| board.current(&file.path) != file.before);
        self.files.iter().zip(&self.listed).fold(start, |change, (file, item)| {
            let current = board.current(&file.path);
            let is_kept_whole = keeps_own_doors && is_door_file(&file.path) && current != file.before;
            match board
                .merger(&file.path)
                .merge(&file.before, &file.after, &current)
                .ok()
                .filter(|_| !is_kept_whole)
            {
                Some(merged) => change.set(&file.path, merged).marked(&file.path, item.marks),
                None => change.set(&file.path, file.after.clone()).warn(format!(
                    "{} was changed on disk, in a place that your recovered work changes too. Saving \
                     replaces the version on disk.",
                    file.path
                )),
            }
        })
    }

    pub fn discard(self) {
        let _ = fs::remove_dir_all(self.folder);
    }
}
