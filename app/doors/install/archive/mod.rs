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

use crate::board::{Bytes, FileMarks, Refusal};

pub const MOST_BYTES: u64 = 200 << 20;
const MOST_FILES: usize = 5_000;

/// Files and folders by their DOS paths within the archive, in capitals: `DATA\WORLD.DAT`.
#[derive(Debug, Clone, Default)]
pub struct Archive {
    /// What messages call it.
    pub name: String,
    /// Where it is, if it is a folder of files.
    pub unpacked_at: Option<std::path::PathBuf>,
    pub files: BTreeMap<String, Bytes>,
    pub folders: BTreeSet<String>,
    /// The date and read-only mark of each file.
    pub marks: BTreeMap<String, FileMarks>,
    /// The files that could not keep their names: each as it was called, and its path now.
    pub renamed: Vec<(String, String)>,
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

    /// Adds a file and returns its path. `read` is called only if the name is safe and `size` bytes are within the limits.
    pub fn add_file(
        &mut self,
        entry: &str,
        size: u64,
        marks: FileMarks,
        read: impl FnOnce() -> std::io::Result<Vec<u8>>,
    ) -> Result<Option<String>, Refusal> {
        self.count(1, size)?;
        let Some(path) = self.register(entry, false)? else { return Ok(None) };
        match read() {
            Ok(bytes) if bytes.len() as u64 == size => self.put(path.clone(), Arc::new(bytes), marks),
            Ok(_) => return Err(self.damaged(entry, "its size is not what the archive says")),
            Err(error) => return Err(self.damaged(entry, error)),
        }
        Ok(Some(path))
    }

    /// Gives `path` to a file. Another file that had it gets a spare name, so that neither is lost.
    pub fn put(&mut self, path: String, bytes: Bytes, marks: FileMarks) {
        if self.folders.contains(&path) || self.files.get(&path).is_some_and(|other| *other != bytes) {
            let spare = self.spare_names(&path).next().unwrap_or_default();
            self.renamed.push((path.clone(), spare.clone()));
            match self.take(&path) {
                Some((bytes, marks)) => self.put(spare, bytes, marks),
                None => return self.put(spare, bytes, marks),
            }
        }
        self.marks.insert(path.clone(), marks);
        self.files.insert(path, bytes);
    }

    pub fn take(&mut self, path: &str) -> Option<(Bytes, FileMarks)> {
        Some((self.files.remove(path)?, self.marks.remove(path).unwrap_or_default()))
    }

    /// Every file, with its bytes and marks.
    pub fn entries(&self) -> impl Iterator<Item = (&String, Bytes, FileMarks)> {
        self.files
            .iter()
            .map(|(path, bytes)| (path, bytes.clone(), self.marks.get(path).copied().unwrap_or_default()))
    }

    /// Other names for `path` that nothing in the archive has.
    pub fn spare_names(&self, path: &str) -> impl Iterator<Item = String> {
        names::spare(path).filter(|spare| !self.files.contains_key(spare) && !self.folders.contains(spare))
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
        let names = names::of_entry(entry, is_folder).map_err(|fault| self.refuse_entry(entry, fault))?;
        let (mut path, mut short_path) = (String::new(), String::new());
        for (index, name) in names.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\\" };
            path = format!("{path}{separator}{name}");
            short_path = format!("{short_path}{separator}{}", names::cut_short(name));
            let is_folder = is_folder || index + 1 < names.len();
            match self.seen.get(&short_path) {
                Some(seen) if seen.is_folder && is_folder && seen.path == path => continue,
                // No door can ask for such a name, so it may as well be another.
                Some(seen) if !is_folder && (names::is_odd(entry) || names::is_odd(&seen.entry)) => {
                    let spare = self.spare_names(&path).next();
                    path = spare.unwrap_or_default();
                    break;
                }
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
        if !is_folder && !path.is_empty() && !path.ends_with(&names::last(entry).to_ascii_uppercase()) {
            self.renamed.push((names::printable(entry), path.clone()));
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
