//! A door's archive, unpacked in memory. Every name in it is safe to create under a door's folder.

mod names;
#[cfg(test)]
mod tests;
mod unpack;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use doorwright_formats::is_dos_name;

pub use names::{extension, stem};
pub use unpack::is_archive;

use crate::board::{Bytes, Refusal};

pub const MOST_BYTES: u64 = 200 << 20;
const MOST_FILES: usize = 5_000;

/// Files and folders by their DOS paths within the archive, in capitals: `DATA\WORLD.DAT`.
#[derive(Debug, Clone, Default)]
pub struct Archive {
    /// What messages call it.
    pub name: String,
    pub files: BTreeMap<String, Bytes>,
    pub folders: BTreeSet<String>,
    /// The entries so far, by their paths as DOS would shorten them to 8.3.
    seen: BTreeMap<String, SeenEntry>,
    used: Totals,
}

#[derive(Debug, Clone)]
struct SeenEntry {
    entry: String,
    path: String,
    is_folder: bool,
}

/// What counts towards the limits so far, including the archive that contains this one.
#[derive(Debug, Clone, Copy, Default)]
struct Totals {
    bytes: u64,
    files: usize,
    folders: usize,
}

impl Archive {
    pub fn empty(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Reads a ZIP, ARJ or LZH archive, self-extracting or not.
    pub fn unpack(name: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        let mut archive = Self::empty(name);
        unpack::into(&mut archive, bytes).map(|()| archive)
    }

    /// Reads an archive that is a file of this one. The limits count every one that is read.
    pub fn unpack_inner(&mut self, path: &str) -> Result<Self, Refusal> {
        let bytes = self.files.get(path).ok_or_else(|| self.refuse(format!("It has no {path}.")))?;
        let mut inner = Self { used: self.used, ..Self::empty(&format!("{}: {path}", self.name)) };
        let unpacked = unpack::into(&mut inner, bytes);
        self.used = inner.used;
        unpacked.map(|()| inner)
    }

    /// Adds a file. `read` is called only if the name is safe and `size` bytes are within the limits.
    pub fn add_file(
        &mut self,
        entry: &str,
        size: u64,
        read: impl FnOnce() -> std::io::Result<Vec<u8>>,
    ) -> Result<(), Refusal> {
        self.count(1, size)?;
        let Some(path) = self.register(entry, false)? else { return Ok(()) };
        match read() {
            Ok(bytes) if bytes.len() as u64 == size => drop(self.files.insert(path, Arc::new(bytes))),
            Ok(_) => return Err(self.damaged(entry, "its size is not what the archive says")),
            Err(error) => return Err(self.damaged(entry, error)),
        }
        Ok(())
    }

    pub fn add_folder(&mut self, entry: &str) -> Result<(), Refusal> {
        self.register(entry, true).map(drop)
    }

    /// Counts files towards the limits.
    pub fn count(&mut self, files: usize, bytes: u64) -> Result<(), Refusal> {
        self.check_room(files, bytes)?;
        self.used.files += files;
        self.used.bytes += bytes;
        Ok(())
    }

    /// Refuses if so many more files and bytes would pass a limit.
    pub fn check_room(&self, files: usize, bytes: u64) -> Result<(), Refusal> {
        if self.used.files.saturating_add(files) > MOST_FILES || self.used.folders > MOST_FILES {
            Err(self.refuse("It holds more than 5,000 files or folders, which is the limit for a door."))
        } else if self.used.bytes.saturating_add(bytes) > MOST_BYTES {
            Err(self.refuse("It unpacks to more than 200 MB, which is the limit for a door."))
        } else {
            Ok(())
        }
    }

    /// Records an entry and the folders above it. Returns its path, or `None` for a hidden file to skip.
    fn register(&mut self, entry: &str, is_folder: bool) -> Result<Option<String>, Refusal> {
        let names = names::of_entry(entry).map_err(|fault| self.refuse_entry(entry, fault))?;
        let (mut path, mut short_path) = (String::new(), String::new());
        for (index, name) in names.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\\" };
            path = format!("{path}{separator}{name}");
            short_path = format!("{short_path}{separator}{}", names::cut_short(name));
            let is_folder = is_folder || index + 1 < names.len();
            match self.seen.get(&short_path) {
                Some(seen) if seen.is_folder && is_folder && seen.path == path => continue,
                Some(seen) => {
                    let other = names::printable(&seen.entry);
                    return Err(self.refuse_entry(entry, format!("and {other} are the same name to DOS.")));
                }
                None => {}
            }
            let seen = SeenEntry { entry: entry.to_owned(), path: path.clone(), is_folder };
            self.seen.insert(short_path.clone(), seen);
            if is_folder {
                self.folders.insert(path.clone());
                self.used.folders += 1;
                self.check_room(0, 0)?;
            }
        }
        Ok(Some(path).filter(|path| !path.is_empty()))
    }

    /// Paths that DOS cannot open as they are.
    pub fn long_names(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|path| !path.split('\\').all(is_dos_name))
    }

    pub fn refuse(&self, reason: impl std::fmt::Display) -> Refusal {
        Refusal::at(&self.name, reason)
    }

    fn refuse_entry(&self, entry: &str, fault: impl std::fmt::Display) -> Refusal {
        self.refuse(format!("{} {fault}", names::printable(entry)))
    }

    pub fn refuse_link(&self, entry: &str) -> Refusal {
        self.refuse_entry(entry, "is a link, which could lead out of the door's folder.")
    }

    fn damaged(&self, entry: &str, cause: impl std::fmt::Display) -> Refusal {
        self.refuse_entry(entry, format!("is damaged ({cause}). Get another copy of the archive."))
    }
}
