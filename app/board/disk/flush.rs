//! Waiting until what was written is really on the disk.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::read::missing_as_none;

/// From this many files on, it is quicker to flush whole file systems, or else several files at once.
const MANY: usize = 100;

/// Unit tests make thousands of saves and cannot cut the power, so they do not wait for the disk.
const WAITS: bool = !cfg!(test);

pub(super) fn file(file: &File) -> io::Result<()> {
    if WAITS { file.sync_all() } else { Ok(()) }
}

/// Flushes files and folders. Those that have been removed since are passed over.
pub(super) fn all(paths: &BTreeSet<PathBuf>) -> io::Result<()> {
    if !WAITS || paths.len() < MANY {
        return paths.iter().try_for_each(|path| one(path));
    }
    #[cfg(target_os = "linux")]
    if file_systems(paths).is_ok() {
        return Ok(());
    }
    paths.par_iter().try_for_each(|path| one(path))
}

fn one(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        // Not every system can flush a folder, and the save has succeeded either way.
        let _ = File::open(path).and_then(|folder| file(&folder));
        return Ok(());
    }
    let opened = File::options().read(true).write(cfg!(windows)).open(path);
    missing_as_none(opened)?.as_ref().map_or(Ok(()), file)
}

#[cfg(target_os = "linux")]
fn file_systems(paths: &BTreeSet<PathBuf>) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    let mut flushed = BTreeSet::new();
    for path in paths {
        if missing_as_none(path.metadata())?.is_some_and(|metadata| flushed.insert(metadata.dev())) {
            rustix::fs::syncfs(File::open(path)?)?;
        }
    }
    Ok(())
}
