//! Writing a file that the sysop asked for by name, and that is no part of a save.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::files::explain;
use crate::board::Refusal;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

/// False if a file is there and is kept. One that is replaced stays whole until the new one is.
pub fn export(path: &Path, bytes: &[u8], existing: Existing) -> Result<bool, Refusal> {
    let written = match File::create_new(path) {
        Ok(mut file) => file.write_all(bytes),
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        Err(_) if existing == Existing::Keep => return Ok(false),
        Err(_) => replace(path, bytes),
    };
    written.map(|()| true).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Refusal::at(path.display(), "There is no such folder."),
        _ => Refusal::at(path.display(), explain(&error)),
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut old = File::options().write(true).open(path)?;
    let metadata = old.metadata()?;
    if !metadata.is_file() {
        // A device or a pipe, such as /dev/stdout.
        return old.write_all(bytes);
    }
    drop(old);
    let real = dunce::canonicalize(path)?;
    let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    new.write_all(bytes)?;
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    Ok(new.persist(real).map(drop)?)
}
