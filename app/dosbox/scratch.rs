//! Throwaway drives for DOSBox, and what a program wrote on them.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use doorwright_formats::DosPath;
use walkdir::WalkDir;

use super::DosError;
use super::cleanup::PrivateFolder;
use crate::screen::Art;
use crate::words::count;

/// The limits of a copy, both as it is made and while a door writes on it.
pub(super) const MOST_FILES: usize = 20_000;
pub(super) const MOST_BYTES: u64 = 500 << 20;
/// The most that is read back from one file.
const MOST_READ: u64 = 256 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileChange {
    Created,
    Appended,
    Changed,
    Deleted,
}

/// A file that a DOS program touched.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrittenFile {
    /// Such as `C:\DOORS\TRIVIA\BSTRIVIA.ERR`.
    pub path: String,
    pub change: FileChange,
    /// The file, or only what was appended.
    pub bytes: Vec<u8>,
    /// The length and hash of the file as it was put on the copy.
    given: Option<(usize, u64)>,
}

impl WrittenFile {
    pub fn name(&self) -> &str {
        self.path.rsplit('\\').next().unwrap_or_default()
    }

    /// Whether the copy began with these bytes, or for `None` without the file.
    pub fn began_as(&self, bytes: Option<&[u8]>) -> bool {
        self.given == bytes.map(|bytes| (bytes.len(), hash(bytes)))
    }

    /// The whole file as the program left it, given what it began as; `None` if it was deleted.
    pub fn whole(&self, began_as: Option<&[u8]>) -> Option<Vec<u8>> {
        match self.change {
            FileChange::Deleted => None,
            FileChange::Appended => Some([began_as.unwrap_or_default(), &self.bytes].concat()),
            FileChange::Created | FileChange::Changed => Some(self.bytes.clone()),
        }
    }

    /// Whether its name marks it as a log, which is worth showing unasked.
    pub fn is_log(&self) -> bool {
        [".ERR", ".LOG"].iter().any(|extension| self.path.ends_with(extension))
    }

    /// Such as `C:\DOOR.LOG: created, 12 bytes`.
    pub fn summary(&self) -> String {
        let (path, size) = (&self.path, count(self.bytes.len(), "byte"));
        match self.change {
            FileChange::Created => format!("{path}: created, {size}"),
            FileChange::Appended => format!("{path}: {size} added"),
            FileChange::Changed => format!("{path}: changed, now {size}"),
            FileChange::Deleted => format!("{path}: deleted"),
        }
    }

    /// The bytes as a screen would show them, if they look like text.
    pub fn text(&self) -> Option<String> {
        let art = Art::parse(&self.bytes);
        let is_text = !art.bytes().is_empty() && !self.bytes.contains(&0);
        is_text.then(|| art.whole().ok()).flatten().map(|screen| screen.text())
    }
}

/// A private, temporary folder with a folder for each drive. Every name in it is in capitals.
pub(super) struct ScratchDrives {
    folder: PrivateFolder,
    pub has_read_only_files: bool,
    /// The real folder that a link among the drives leads to.
    pub linked: Option<PathBuf>,
    drives: BTreeSet<char>,
    /// The length and hash of each file as it was put there.
    given: HashMap<PathBuf, (usize, u64)>,
}

impl ScratchDrives {
    pub fn new() -> Result<Self, DosError> {
        let folder = PrivateFolder::new().map_err(DosError::during("Making a scratch folder"))?;
        Ok(Self {
            folder,
            has_read_only_files: false,
            linked: None,
            drives: BTreeSet::new(),
            given: HashMap::new(),
        })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// Runs `write` on the folder, which no signal removes meanwhile.
    pub fn change<T>(&self, write: impl FnOnce(&Path) -> T) -> T {
        self.folder.change(|| write(self.root()))
    }

    /// The host's folders that DOSBox must be able to reach.
    pub fn host_folders(&self) -> Vec<&Path> {
        [self.root()].into_iter().chain(self.linked.as_deref()).collect()
    }

    pub fn drives(&self) -> &BTreeSet<char> {
        &self.drives
    }

    /// Two drives that the board does not use: one for our own programs, and one to spare.
    /// Y: is left alone, since DOSBox Staging may keep it for itself.
    pub fn free_drives(&self) -> [char; 2] {
        let mut free = ('A'..='X').rev().filter(|letter| !self.drives.contains(letter));
        [free.next().unwrap_or('A'), free.next().unwrap_or('B')]
    }

    pub fn host(&self, path: &DosPath) -> PathBuf {
        let mut host = self.root().join(path.drive().unwrap_or('C').to_string());
        host.extend(path.names().iter().filter(|name| *name != "..").map(|name| name.to_ascii_uppercase()));
        host
    }

    pub fn holds(&self, path: &DosPath) -> bool {
        self.given.contains_key(&self.host(path))
    }

    pub fn make_folder(&mut self, path: &DosPath) -> Result<(), DosError> {
        if path.drive() == Some('Z') {
            return Err(DosError::Refused(format!("{path} is on drive Z:, which DOSBox keeps for itself.")));
        }
        self.drives.insert(path.drive().unwrap_or('C'));
        self.change(|_| fs::create_dir_all(self.host(path)))
            .map_err(DosError::during(format!("Making a scratch {path}")))
    }

    pub fn write(&mut self, path: &DosPath, bytes: &[u8]) -> Result<(), DosError> {
        self.make_folder(&path.parent())?;
        // The file that it replaces may be read-only.
        self.remove(path)?;
        self.given.insert(self.host(path), (bytes.len(), hash(bytes)));
        let written = self.change(|_| fs::write(self.host(path), bytes));
        written.map_err(DosError::during(format!("Writing a scratch {path}")))
    }

    /// Writes a file with the date and the read-only mark of `original`.
    pub fn write_like(
        &mut self,
        path: &DosPath,
        bytes: &[u8],
        original: &fs::Metadata,
    ) -> Result<(), DosError> {
        self.write_marked(path, bytes, original.modified().ok(), original.permissions().readonly())
    }

    pub fn write_marked(
        &mut self,
        path: &DosPath,
        bytes: &[u8],
        modified: Option<SystemTime>,
        is_read_only: bool,
    ) -> Result<(), DosError> {
        self.write(path, bytes)?;
        self.has_read_only_files |= is_read_only;
        let mark = |_: &Path| {
            let file = fs::File::options().write(true).open(self.host(path))?;
            modified.map_or(Ok(()), |date| file.set_modified(date))?;
            let mut permissions = file.metadata()?.permissions();
            permissions.set_readonly(true);
            if is_read_only { file.set_permissions(permissions) } else { Ok(()) }
        };
        self.change(mark).map_err(DosError::during(format!("Dating a scratch {path}")))
    }

    /// Puts a file on the drive of our own programs.
    pub fn write_tool(&self, name: &str, bytes: &[u8]) -> Result<(), DosError> {
        let file = self.root().join("tools").join(name);
        let write = |root: &Path| {
            fs::create_dir_all(file.parent().unwrap_or(root)).and_then(|()| fs::write(&file, bytes))
        };
        self.change(write).map_err(DosError::during(format!("Writing a scratch {name}")))
    }

    /// The batch files that were put on the drives.
    pub fn batch_files(&self) -> Vec<DosPath> {
        let batches = self.given.keys().filter(|file| file.extension().is_some_and(|ending| ending == "BAT"));
        batches.filter_map(|file| dos_name(self.root(), file).parse().ok()).collect()
    }

    pub fn remove(&mut self, path: &DosPath) -> Result<(), DosError> {
        let Some(_) = self.given.remove(&self.host(path)) else { return Ok(()) };
        fs::remove_file(self.host(path)).map_err(DosError::during(format!("Removing a scratch {path}")))
    }

    /// Every file that is no longer as it was given, in order of path.
    pub fn written(&self) -> Result<Vec<WrittenFile>, DosError> {
        let drives = self.drives.iter().map(|drive| self.root().join(drive.to_string()));
        let present = drives.flat_map(WalkDir::new).flatten().filter(|entry| entry.file_type().is_file());
        let files: BTreeSet<_> =
            present.map(|entry| entry.into_path()).chain(self.given.keys().cloned()).collect();
        let written = files.iter().filter_map(|file| self.compare(file).transpose());
        written.collect::<io::Result<_>>().map_err(DosError::during("Reading what the program wrote"))
    }

    fn compare(&self, file: &Path) -> io::Result<Option<WrittenFile>> {
        let mut bytes = Vec::new();
        let change = if file.is_file() {
            io::Read::read_to_end(&mut io::Read::take(fs::File::open(file)?, MOST_READ), &mut bytes)?;
            match self.given.get(file) {
                None => FileChange::Created,
                Some(&(length, sum)) if bytes.get(..length).map(hash) != Some(sum) => FileChange::Changed,
                Some(&(length, _)) if length == bytes.len() => return Ok(None),
                Some(&(length, _)) => {
                    bytes.drain(..length);
                    FileChange::Appended
                }
            }
        } else {
            FileChange::Deleted
        };
        let path = dos_name(self.root(), file);
        Ok(Some(WrittenFile { path, change, bytes, given: self.given.get(file).copied() }))
    }
}

/// Whether the scratch folder at `root` has grown past the limits of a copy. Then this is its largest file.
pub(super) fn overflow(root: &Path) -> Option<String> {
    // Room for our own files, and for the folders.
    let most_entries = 2 * MOST_FILES;
    let entries = WalkDir::new(root).into_iter().flatten().take(most_entries + 1);
    // On Windows, only this gives the present size of a file that is open.
    let size = |file: &Path| fs::symlink_metadata(file).map_or(0, |facts| facts.len());
    let sizes: Vec<_> = entries.map(|entry| (size(entry.path()), entry.into_path())).collect();
    let is_over = sizes.len() > most_entries || sizes.iter().map(|(size, _)| size).sum::<u64>() > MOST_BYTES;
    sizes.iter().max().filter(|_| is_over).map(|(_, largest)| dos_name(root, largest))
}

fn dos_name(root: &Path, file: &Path) -> String {
    let names = file.strip_prefix(root).unwrap_or(file).iter().map(|name| name.to_string_lossy());
    names.collect::<Vec<_>>().join("\\").replacen('\\', ":\\", 1)
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_is_reported_and_of_a_log_only_its_new_lines() {
        let mut scratch = ScratchDrives::new().unwrap();
        for name in ["same", "log", "changed", "gone"] {
            scratch.write(&format!(r"c:\door\{name}").parse().unwrap(), b"old").unwrap();
        }
        let folder = scratch.root().join("C/DOOR");
        for (name, text) in [("LOG", "old+new"), ("CHANGED", "other"), ("NEW", "x")] {
            fs::write(folder.join(name), text).unwrap();
        }
        fs::remove_file(folder.join("GONE")).unwrap();
        let summaries: Vec<_> = scratch.written().unwrap().iter().map(WrittenFile::summary).collect();
        let expected = [
            r"C:\DOOR\CHANGED: changed, now 5 bytes",
            r"C:\DOOR\GONE: deleted",
            r"C:\DOOR\LOG: 4 bytes added",
            r"C:\DOOR\NEW: created, 1 byte",
        ];
        assert_eq!(summaries, expected);
    }
}
