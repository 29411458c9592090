//! Writing a file that the sysop asked for by name, and that is no part of a save. Every export goes through here.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::access;
use super::read::explain;
use crate::board::settings::OWN_FOLDER;
use crate::board::{BoardPath, FileKind, Refusal};

const PNG_SIGNATURE: [u8; 8] = *b"\x89PNG\r\n\x1A\n";

/// What to do when a file of the same type is already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

/// Writes `bytes`, a file of the type whose usual ending is `extension`. False if a file is there and is kept.
///
/// An export has no backup, so it never replaces a file of another type. One that is replaced stays whole
/// until the new one is.
pub fn export(path: &Path, extension: &str, bytes: &[u8], existing: Existing) -> Result<bool, Refusal> {
    let real = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let has_extension = has_extension(&real, extension);
    let is_boards_name = FileKind::by_name(&BoardPath::new(&real)).is_some() && !has_extension;
    if is_boards_name || real.iter().any(|name| name == OWN_FOLDER) {
        return Err(Refusal::at(
            path.display(),
            "This is the name of one of a board's own files, and an export makes no backup. Pick another name.",
        ));
    }
    let holds_something = fs::metadata(&real).is_ok_and(|old| old.is_file() && old.len() > 0);
    if holds_something && !has_extension && !(extension == "png" && is_png(&real)) {
        let reason = format!("This is not a .{extension} file, so it is not replaced. Pick another name.");
        return Err(Refusal::at(path.display(), reason));
    }
    let written = match File::create_new(path) {
        Ok(mut file) => file.write_all(bytes),
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        Err(_) if existing == Existing::Keep => return Ok(false),
        Err(_) => replace(&real, bytes),
    };
    written.map(|()| true).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Refusal::at(path.display(), "There is no such folder."),
        _ => Refusal::at(path.display(), explain(&error)),
    })
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    let given = path.extension().unwrap_or_default();
    given.eq_ignore_ascii_case(wanted) || (wanted == "html" && given.eq_ignore_ascii_case("htm"))
}

fn is_png(path: &Path) -> bool {
    let mut start = [0; PNG_SIGNATURE.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == PNG_SIGNATURE
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut old = File::options().write(true).open(path)?;
    let metadata = old.metadata()?;
    if !metadata.is_file() {
        // A device or a pipe, such as /dev/stdout.
        return old.write_all(bytes);
    }
    drop(old);
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    access::copy(new.as_file(), new.path(), path);
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    Ok(new.persist(path).map(drop)?)
}
