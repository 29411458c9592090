//! One user at a time in a launched door's folder, and the log of its calls.
//!
//! Two DOSBoxes do not see each other's file locks. The lock is the system's, so it goes when its holder does.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{access, explain, in_use, log};
use crate::board::settings::{OWN_FOLDER, folder_key};
use crate::board::{Board, BoardPath, Refusal};

/// Long enough for a save to finish, or the last caller's DOSBox to end.
const PATIENCE: Duration = Duration::from_secs(1);

/// Nobody else plays the door or saves its files until this is dropped.
#[derive(Debug)]
pub struct DoorLock {
    _file: File,
}

#[derive(Debug)]
pub enum NotLocked {
    Busy,
    Failed(Refusal),
}

impl DoorLock {
    /// For a caller.
    pub fn take(board: &Board, folder: &BoardPath) -> Result<Self, NotLocked> {
        let path = own_file(board.root(), folder, "lock");
        let taken = make(&path).and_then(|()| Self::of_file(&path));
        taken.map_err(|error| match error.kind() {
            ErrorKind::ResourceBusy => NotLocked::Busy,
            _ => NotLocked::Failed(Refusal::at(path.display(), explain(&error))),
        })
    }

    fn of_file(path: &Path) -> io::Result<Self> {
        // Locking needs no right to write, but over NFS it does.
        let file = File::options().read(true).write(true).open(path).or_else(|_| File::open(path))?;
        in_use::retry(PATIENCE, || in_use::lock(&file)).map(|()| Self { _file: file })
    }

    /// Locks each door that holds one of `paths` and has ever been launched. Every save does this. Work that
    /// copies a door's files and saves them later can call it first, to fail early, but must let go before it saves.
    pub fn take_around<'a>(
        root: &Path,
        paths: impl IntoIterator<Item = &'a BoardPath>,
    ) -> Result<Vec<Self>, Refusal> {
        let ancestors = paths.into_iter().flat_map(|path| path.as_path().ancestors());
        let folders: BTreeSet<_> = ancestors.map(BoardPath::new).collect();
        let mut files: Vec<_> =
            folders.iter().map(|folder| (own_file(root, folder, "lock"), folder)).collect();
        files.retain(|(file, _)| file.exists());
        files.sort();
        files.dedup_by(|later, first| later.0 == first.0);
        let lock = |(file, folder): &(PathBuf, &BoardPath)| {
            Self::of_file(file).map_err(|error| match error.kind() {
                ErrorKind::ResourceBusy => Refusal::at(
                    folder,
                    "A caller is in this door, so nothing was changed. Try again when they have left.",
                ),
                _ => Refusal::at(file.display(), explain(&error)),
            })
        };
        files.iter().map(lock).collect()
    }
}

/// Adds a line to the log of a door's calls.
pub fn log_call(board: &Board, folder: &BoardPath, text: &str) -> io::Result<()> {
    let path = own_file(board.root(), folder, "log");
    make(&path)?;
    log::append(&path, &format!("{text}\n"))
}

/// That log; empty if the door was never launched.
pub fn read_call_log(board: &Board, folder: &BoardPath) -> String {
    let bytes = super::read_limited(&own_file(board.root(), folder, "log"), 1 << 20).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn own_file(root: &Path, folder: &BoardPath, ending: &str) -> PathBuf {
    let name = folder_key(folder).replace(['/', ':'], "+");
    root.join(OWN_FOLDER).join("launched").join(format!("{name}.{ending}"))
}

/// Makes an empty file and its two folders, for whoever may use the board: the sysop and the board may be two users.
fn make(path: &Path) -> io::Result<()> {
    let steps: Vec<_> = path.ancestors().take(3).collect();
    for step in steps.into_iter().rev() {
        let made = if step == path { File::create_new(step).map(drop) } else { fs::create_dir(step) };
        match made {
            Ok(()) => File::open(step).iter().for_each(|file| access::inherit(file, step)),
            Err(_) if step.exists() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
