//! A board that stands on Windows where its own files say that it does, such as `C:\SF`.
//!
//! Its drives are then the computer's own. Those are too large to scan, so only the folders that the board's
//! files name are read, and the folders on the way down to them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use doorwright_formats::DosPath;

use super::host_paths::{canonical, drive_root};
use super::read::read_limited;
use crate::board::FileKind;
use crate::board::drives::{drive_letter, paths_in};

/// How many folders deep a named folder is read.
const DEPTH: usize = 3;

/// Folders at the top of a drive that are never read just because a path names them.
const SYSTEM_FOLDERS: [&str; 5] = ["Windows", "Program Files", "Program Files (x86)", "ProgramData", "Users"];

pub(super) struct RealDrives {
    root: PathBuf,
    /// False for a share or a copy, whose files call its drive C:. Their other drives are not this computer's.
    runs_here: bool,
    /// The host paths that the board's files mention, and those of them that led nowhere.
    mentioned: BTreeSet<PathBuf>,
    missing: Vec<PathBuf>,
    /// As much of each mentioned path as exists, in its long names.
    reached: BTreeSet<PathBuf>,
    /// The folders that are mentioned, or that hold a mentioned file.
    named: BTreeSet<PathBuf>,
}

impl RealDrives {
    /// `None` unless the board's batch files name the opened folder by its place on its drive.
    pub fn of(root: &Path) -> Option<Self> {
        if !cfg!(windows) {
            return None;
        }
        let own_letter = drive_letter(root);
        let mut drives = Self {
            root: root.to_owned(),
            runs_here: false,
            mentioned: BTreeSet::new(),
            missing: Vec::new(),
            reached: BTreeSet::new(),
            named: BTreeSet::new(),
        };
        let batches = main_batches(root);
        let texts =
            batches.iter().filter_map(|batch| read_limited(batch, FileKind::MainBatch.size_limit()).ok());
        let names_root = |path: &DosPath| {
            let host = drives.host(path, root).filter(|_| path.is_rooted() && !path.names().is_empty());
            let mut hosts = host.into_iter().flat_map(on_each_node);
            hosts.any(|host| canonical(&host).is_ok_and(|real| real.starts_with(root)))
        };
        let to_root: Vec<_> = texts.flat_map(|text| paths_in(&text)).filter(names_root).collect();
        drives.runs_here = own_letter == Some('C')
            || to_root.iter().any(|path| path.drive().is_some() && path.drive() == own_letter);
        drives.follow(batches);
        drives.follow(other_nodes_batches(root));
        // For its PATH.
        drives.follow(vec![drive_root(root).join("AUTOEXEC.BAT")]);
        (!to_root.is_empty()).then_some(drives)
    }

    /// Takes note of the paths in a batch file or config. True if there are new folders to read.
    pub fn note(&mut self, file: &Path, text: &[u8]) -> bool {
        let folder = file.parent().unwrap_or(file);
        let hosts = paths_in(text).into_iter().filter_map(|path| self.host(&path, folder));
        let mut hosts: Vec<_> = hosts.flat_map(on_each_node).collect();
        hosts.retain(|host| self.mentioned.insert(host.clone()));
        self.follow(hosts)
    }

    /// Tries the paths that led nowhere again. True if there are new folders to read.
    pub fn look_again(&mut self) -> bool {
        let missing = std::mem::take(&mut self.missing);
        self.follow(missing)
    }

    fn follow(&mut self, paths: Vec<PathBuf>) -> bool {
        let known = self.reached.len() + self.named.len();
        for path in &paths {
            let Some((part, real)) = path.ancestors().find_map(|part| Some((part, canonical(part).ok()?)))
            else {
                continue;
            };
            // A program is often named without its extension.
            let is_program =
                || ["EXE", "COM", "BAT"].iter().any(|ending| path.with_extension(ending).is_file());
            let folder = if real.is_file() { real.parent().unwrap_or(&real) } else { &real };
            if part != path && !is_program() {
                self.missing.push(path.clone());
            } else if !is_system_folder(folder) {
                self.named.insert(folder.to_owned());
                // Doors that are not on the menu lie beside those that are.
                let is_for_doors =
                    |above: &&Path| above.file_name().is_some_and(|name| name.eq_ignore_ascii_case("DOORS"));
                self.named.extend(folder.parent().filter(is_for_doors).map(Path::to_owned));
            }
            self.reached.insert(real);
        }
        self.reached.len() + self.named.len() > known
    }

    /// The roots of the drives that the board uses.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.reached.iter().map(|path| drive_root(path))
    }

    /// Whether a file or folder on one of these drives is the board's, or on the way to something that is.
    pub fn wants(&self, host: &Path) -> bool {
        (self.root.parent().is_some() && host.starts_with(&self.root))
            || host.ancestors().take(DEPTH + 1).any(|folder| self.named.contains(folder))
            || self.reached.range(host.to_owned()..).next().is_some_and(|below| below.starts_with(host))
    }

    /// Where a path in a file of `folder` leads.
    fn host(&self, path: &DosPath, folder: &Path) -> Option<PathBuf> {
        let mut host = match path.drive() {
            None if path.is_rooted() => drive_root(folder).to_owned(),
            None => folder.to_owned(),
            Some(letter) if self.runs_here => PathBuf::from(format!("{letter}:\\")),
            Some(letter) if letter != 'C' && Some(letter) != drive_letter(&self.root) => return None,
            _ => drive_root(&self.root).to_owned(),
        };
        for name in path.names() {
            if name == ".." {
                host.pop();
            } else {
                host.push(name);
            }
        }
        // Looking at an empty floppy drive is slow, and may raise a dialog.
        (!matches!(drive_letter(&host), Some('A' | 'B'))).then_some(host)
    }
}

/// Every SF.BAT in `root` or up to two folders below it. A board of another make has other names, so without
/// one, the batch files of `root` itself.
fn main_batches(root: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let folders_in = |folder: &PathBuf| {
        let folders = entries(folder).filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.map(|entry| entry.path()).filter(|folder| !is_system_folder(folder))
    };
    let mut level = vec![root.to_owned()];
    for depth in 0..=2 {
        let found: Vec<_> =
            level.iter().map(|folder| folder.join("SF.BAT")).filter(|file| file.is_file()).collect();
        if !found.is_empty() {
            return found;
        }
        level = level.iter().filter(|_| depth < 2).flat_map(folders_in).collect();
    }
    let is_batch = |file: &PathBuf| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("BAT"));
    entries(root).map(|entry| entry.path()).filter(is_batch).collect()
}

/// The SF.BAT of `C:\SF2` and the like, for the `root` `C:\SF` or `C:\SF1`.
fn other_nodes_batches(root: &Path) -> Vec<PathBuf> {
    let (Some(parent), Some(name)) = (root.parent(), root.file_name()) else { return Vec::new() };
    let folders = numbered(parent, name.to_string_lossy().trim_end_matches(|c: char| c.is_ascii_digit()));
    folders.iter().map(|folder| folder.join("SF.BAT")).filter(|batch| batch.is_file()).collect()
}

/// `path`, and what it leads to if each variable in it, as in `C:\SF%NODE%`, is a node's number.
fn on_each_node(path: PathBuf) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for name in &path {
        found = match name.to_string_lossy().split_once('%') {
            Some((start, _)) => found.iter().flat_map(|folder| numbered(folder, start)).collect(),
            None => found.iter().map(|folder| folder.join(name)).collect(),
        };
    }
    found.retain(|other| *other != path);
    found.push(path);
    found
}

/// What is called `start` in `folder`, with or without a node's number after it.
fn numbered(folder: &Path, start: &str) -> Vec<PathBuf> {
    let is_numbered = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_uppercase();
        stem.strip_prefix(&start.to_uppercase())
            .is_some_and(|rest| rest.is_empty() || rest.parse::<u8>().is_ok())
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(is_numbered)
        .collect()
}

fn is_system_folder(folder: &Path) -> bool {
    let names: Vec<_> = folder.strip_prefix(drive_root(folder)).unwrap_or(folder).iter().collect();
    match names[..] {
        [] => true,
        [only] => SYSTEM_FOLDERS.iter().any(|system| only.eq_ignore_ascii_case(system)),
        [top, ..] => top.eq_ignore_ascii_case("Windows"),
    }
}
