//! Reading a file within a limit, and wording what goes wrong.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::in_use;
use crate::board::{Bytes, Refusal};

/// Short, because the scanner tries such a file again at each poll.
const IN_USE_WAIT: Duration = Duration::from_millis(200);

/// Reads an ordinary file, refusing one over `limit` bytes before reading any of it.
pub fn read_limited(path: &Path, limit: u64) -> io::Result<Bytes> {
    in_use::retry(IN_USE_WAIT, || read_once(path, limit))
}

/// As [`read_limited`], with a refusal that names the file.
pub fn read_file(path: &Path, limit: u64) -> Result<Bytes, Refusal> {
    read_limited(path, limit).map_err(|error| Refusal::at(path.display(), explain(&error)))
}

fn read_once(path: &Path, limit: u64) -> io::Result<Bytes> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("This is not an ordinary file"));
    }
    let too_large = |size| {
        let message = format!(
            "The file takes {}, over the limit of {} for this kind of file",
            size_text(size),
            size_text(limit)
        );
        io::Error::new(ErrorKind::FileTooLarge, message)
    };
    if metadata.len() > limit {
        return Err(too_large(metadata.len()));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    match File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 {
        read if read > limit => Err(too_large(read)),
        _ => Ok(Arc::new(bytes)),
    }
}

/// A size such as "64 KB".
pub fn size_text(bytes: u64) -> String {
    let unit = [(30, "GB"), (20, "MB"), (10, "KB")].into_iter().find(|(shift, _)| bytes >> shift > 0);
    unit.map_or_else(
        || format!("{bytes} bytes"),
        |(shift, name)| format!("{} {name}", bytes.div_ceil(1 << shift)),
    )
}

pub(super) fn missing_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// An I/O error as a sentence.
pub fn explain(error: &io::Error) -> String {
    match error.kind() {
        _ if in_use::is_in_use(error) => {
            "The file is in use: a door or another program has it open or locked. Try again when it has finished."
                .into()
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "The disk is full. Make room and try again.".into()
        }
        ErrorKind::ReadOnlyFilesystem => "The disk is read-only.".into(),
        ErrorKind::PermissionDenied => {
            "Access is denied. Check the permissions of the file and its folder.".into()
        }
        ErrorKind::NotFound => "There is no such file.".into(),
        _ => format!("{error}."),
    }
}
