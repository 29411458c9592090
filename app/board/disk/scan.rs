//! Finding a board's files and reading them again when they change, a little at a time.

mod door_texts;
mod inspect;
mod outline;
mod queue;
mod scan_roots;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::door_texts::{FolderUse, is_softwares_own};
use self::inspect::{FileStamp, mark_windows_programs, short_names, start_of};
use self::queue::Queue;
use super::Preferences;
use super::host_paths::canonical;
use super::read::{explain, missing_as_none, read_limited, size_text};
use super::real_drives::RealDrives;
use crate::board::FileGroup;
use crate::board::door_kinds::KINDS_FOLDER;
use crate::board::kind::IDENTIFYING_BYTES;
use crate::board::settings::OWN_FOLDER;
use crate::board::{BoardPath, Content, Entry, EntryKind, FileKind, Settings, TRIVIA_SCREENS, Update};

/// All of a board's known files together may take this much memory.
const TOTAL_LIMIT: u64 = 512 << 20;

/// A folder that changes is listed again after this long for each of its entries, so that callers' uploads into a
/// large download area cost a tiny share of the processor. The files that are followed never wait.
const WAIT_PER_ENTRY: Duration = Duration::from_micros(500);
/// A folder with no more entries than this is listed at once.
const FEW_ENTRIES: usize = 200;

/// How far the first scan has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    pub files_seen: usize,
    /// Folders still to list and files still to look into.
    pub left: usize,
}

struct Folder {
    stamp: Option<FileStamp>,
    real: PathBuf,
    entries: Arc<[Entry]>,
    used: FolderUse,
    /// Whether it holds anything that is not [wanted](Scanner::wants).
    is_partly_read: bool,
}

struct FollowedFile {
    kind: FileKind,
    stamp: Option<FileStamp>,
    held: u64,
    failed: bool,
}

pub(super) struct Scanner {
    root: PathBuf,
    /// The opened folder and the drives outside it.
    scan_roots: BTreeSet<BoardPath>,
    mapped: Vec<BoardPath>,
    real_drives: Option<RealDrives>,
    folders: BTreeMap<BoardPath, Folder>,
    by_real_path: HashMap<PathBuf, BoardPath>,
    followed: BTreeMap<BoardPath, FollowedFile>,
    held: u64,
    to_read: Queue,
    to_list: Queue,
    /// Large folders that have changed, each with the time at which it joins `to_list`.
    to_list_later: HashMap<BoardPath, Instant>,
    to_identify: Queue,
    /// Each poll checks a few of the folders that hold no known file. The next one starts here.
    polled_up_to: BoardPath,
    /// Whether to leave out what has no part in starting a door. See [`outline`].
    is_outline: bool,
}

impl Scanner {
    pub fn new(root: &Path) -> Self {
        let mut scanner = Self {
            root: root.to_owned(),
            scan_roots: BTreeSet::from([BoardPath::root()]),
            mapped: Vec::new(),
            real_drives: RealDrives::of(root),
            folders: BTreeMap::new(),
            by_real_path: HashMap::new(),
            followed: BTreeMap::new(),
            held: 0,
            to_read: Queue::default(),
            to_list: Queue::default(),
            to_list_later: HashMap::new(),
            to_identify: Queue::default(),
            polled_up_to: BoardPath::root(),
            is_outline: false,
        };
        scanner.follow(&Settings::path());
        for kind in fs::read_dir(Preferences::folder().join(KINDS_FOLDER)).into_iter().flatten().flatten() {
            let path = BoardPath::new(std::path::absolute(kind.path()).unwrap_or_default());
            if path.dos_name().ends_with(".TOML") {
                scanner.follow_as(&path, FileKind::DoorKind);
            }
        }
        scanner.to_list.push(BoardPath::root());
        scanner
    }

    pub fn is_busy(&self) -> bool {
        self.left() > 0
    }

    pub fn progress(&self) -> Progress {
        Progress {
            files_seen: self.folders.values().map(|folder| folder.entries.len()).sum(),
            left: self.left(),
        }
    }

    fn left(&self) -> usize {
        self.to_read.len() + self.to_list.len() + self.to_identify.len()
    }

    /// Reads `path` now and whenever it changes, whatever its name.
    pub fn follow(&mut self, path: &BoardPath) {
        self.follow_as(path, FileKind::by_name(path).unwrap_or(FileKind::Other));
    }

    fn follow_as(&mut self, path: &BoardPath, kind: FileKind) {
        self.followed.entry(path.clone()).or_insert(FollowedFile {
            kind,
            stamp: None,
            held: 0,
            failed: false,
        });
        self.to_read.push(path.clone());
    }

    /// Takes note that something happened at a host path.
    pub fn touch(&mut self, host: &Path) {
        let path = BoardPath::from_host(&self.root, host);
        if self.followed.contains_key(&path) {
            self.to_read.push(path.clone());
        } else if may_be_hints(&path) && is_scanned(&path) && self.folders.contains_key(&path.parent()) {
            self.to_identify.push(path.clone());
        }
        for folder in [path.parent(), path] {
            if self.folders.contains_key(&folder) {
                self.list_again(folder);
            }
        }
    }

    fn list_again(&mut self, path: BoardPath) {
        match self.folders.get(&path).map_or(0, |folder| folder.entries.len()) {
            ..=FEW_ENTRIES => self.to_list.push(path),
            entries => {
                self.to_list_later
                    .entry(path)
                    .or_insert_with(|| Instant::now() + WAIT_PER_ENTRY * entries as u32);
            }
        }
    }

    /// Looks for changes that sent no event: in every known file and its folder, and a share of the other folders.
    pub fn poll(&mut self) {
        const OTHER_FOLDERS: usize = 64;
        let mut folders: HashSet<_> = self.scan_roots.iter().cloned().collect();
        for (path, file) in &self.followed {
            if file.failed || FileStamp::of(&path.under(&self.root)) != file.stamp {
                self.to_read.push(path.clone());
            }
            folders.extend(Some(path.parent()).filter(|folder| self.folders.contains_key(folder)));
        }
        let round = self.folders.range(self.polled_up_to.clone()..).chain(&self.folders);
        let others: Vec<_> = round.take(OTHER_FOLDERS).map(|(path, _)| path.clone()).collect();
        self.polled_up_to = others.last().cloned().unwrap_or_default();
        for path in folders.into_iter().chain(others) {
            if FileStamp::of(&path.under(&self.root))
                != self.folders.get(&path).and_then(|folder| folder.stamp)
            {
                self.list_again(path);
            }
        }
    }

    /// Works until nothing is left or `deadline` has passed: known files, then folders, then unknown files.
    /// With a deadline, files are reported at once, since the next folder may hold a hundred thousand.
    pub fn work(&mut self, deadline: Option<Instant>) -> Update {
        let mut update = Update::default();
        let due = self.to_list_later.extract_if(|_, at| deadline.is_none() || *at <= Instant::now());
        due.for_each(|(path, _)| self.to_list.push(path));
        loop {
            if let Some(path) = self.to_read.pop() {
                self.read(path, &mut update);
            } else if deadline.is_some_and(|deadline| !update.files.is_empty() || Instant::now() > deadline) {
                return update;
            } else if let Some(path) = self.to_list.pop() {
                self.list(path, &mut update);
            } else if let Some(path) = self.to_identify.pop() {
                self.identify(&path);
            } else {
                return update;
            }
        }
    }

    fn read(&mut self, path: BoardPath, update: &mut Update) {
        let Some(file) = self.followed.get_mut(&path) else { return };
        let host = path.under(&self.root);
        let (stamp, failed_before) = (FileStamp::of(&host), file.failed);
        self.held -= file.held;
        let size = stamp.unwrap_or_default().size;
        let fits = size > file.kind.size_limit() || self.held + size <= TOTAL_LIMIT;
        let content = match fits.then(|| missing_as_none(read_limited(&host, file.kind.size_limit()))) {
            Some(Ok(Some(bytes))) => {
                Content::Read { bytes, modified: stamp.and_then(|stamp| stamp.modified) }
            }
            Some(Ok(None)) => Content::Absent,
            Some(Err(error)) => Content::Unreadable(explain(&error)),
            None => Content::Unreadable(format!(
                "The file was not read, because the board's files together are over the limit of {}.",
                size_text(TOTAL_LIMIT)
            )),
        };
        file.failed = matches!(content, Content::Unreadable(_));
        file.held = if file.failed { 0 } else { size };
        self.held += file.held;
        if std::mem::replace(&mut file.stamp, stamp) == stamp && failed_before && file.failed {
            return;
        }
        let kind = file.kind;
        if let Content::Read { bytes, .. } = &content {
            self.follow_paths_in(&path, kind, bytes, update);
        }
        update.files.push((path, kind, content));
    }

    fn list(&mut self, path: BoardPath, update: &mut Update) {
        let host = path.under(&self.root);
        let stamp = FileStamp::of(&host);
        let (Ok(real), Ok(listing)) = (canonical(&host), fs::read_dir(&host)) else {
            return self.forget(&path, update);
        };
        self.by_real_path.insert(real.clone(), path.clone());
        let most = if self.is_outline { outline::MOST_ENTRIES } else { usize::MAX };
        let listing: Vec<_> = listing.flatten().take(most).collect();
        if listing.len() == most {
            return;
        }
        let mut entries: Vec<_> =
            listing.iter().filter_map(|entry| self.entry(&path, &real, entry)).collect();
        mark_windows_programs(&host, &mut entries);
        entries.extend(short_names(&path, &host, &entries));
        entries.sort();
        let old = self.folders.get(&path).map(|folder| folder.entries.clone());
        let old_entries = old.as_deref().unwrap_or_default();
        for gone in old_entries.iter().filter(|entry| entries.binary_search(entry).is_err()) {
            self.forget(&path.join(&gone.name), update);
        }
        let has_trivia = entries.iter().any(|entry| entry.dos_name.starts_with("BS"));
        let parent = self.folders.get(&path.parent()).filter(|_| !self.scan_roots.contains(&path.parent()));
        let beside = self.folders.get(&path.parent()).map_or(&[][..], |parent| &parent.entries);
        let used = match is_softwares_own(&path.dos_name(), beside) {
            true => FolderUse::SoftwaresOwn,
            false => FolderUse::of(&entries, parent.map(|parent| parent.used)),
        };
        let was_partly_read = self.folders.get(&path).is_some_and(|folder| folder.is_partly_read);
        let (wanted, unwanted): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| self.wants(&path, entry));
        let is_partly_read = !unwanted.is_empty();
        for entry in wanted {
            let is_new = was_partly_read || old_entries.binary_search(entry).is_err();
            self.consider(&path, entry, is_new, has_trivia, used);
        }
        let entries: Arc<[Entry]> = entries.into();
        let has_changed = old.as_ref() != Some(&entries);
        if has_changed {
            update.folders.push((path.clone(), Some(entries.clone())));
        }
        self.folders.insert(path, Folder { stamp, real, entries, used, is_partly_read });
        if has_changed && old.is_some() {
            self.look_for_named(update);
        }
    }

    fn entry(&mut self, folder: &BoardPath, real_folder: &Path, entry: &DirEntry) -> Option<Entry> {
        let (name, file_type) = (entry.file_name(), entry.file_type().ok()?);
        let path = Some(folder.join(&name)).filter(is_scanned)?;
        if file_type.is_file() {
            return Some(Entry::new(name, EntryKind::File));
        }
        let real = match file_type.is_symlink() {
            true => canonical(&entry.path()).ok()?,
            false => real_folder.join(&name),
        };
        if !file_type.is_dir() && !real.is_dir() {
            return real.is_file().then(|| Entry::new(name, EntryKind::File));
        }
        // Each folder is scanned under one path only, so a loop of links ends.
        let known_as = match real.starts_with(&self.root) {
            true => BoardPath::from_host(&self.root, &real),
            false if file_type.is_symlink() && self.root.starts_with(&real) => BoardPath::new(&real),
            false => self.by_real_path.entry(real).or_insert_with(|| path.clone()).clone(),
        };
        Some(Entry::new(name, if known_as == path { EntryKind::Folder } else { EntryKind::Link(known_as) }))
    }

    fn consider(
        &mut self,
        folder: &BoardPath,
        entry: &Entry,
        is_new: bool,
        has_trivia: bool,
        used: FolderUse,
    ) {
        // Other doors have an UPLOAD.DAT too, which is ours only once trivia's files are beside it.
        if !is_new && entry.dos_name != "UPLOAD.DAT" {
            return;
        }
        let path = folder.join(&entry.name);
        match (&entry.kind, FileKind::by_name(&path)) {
            (entry, kind) if self.is_outline && !outline::needs(entry, kind, used) => {}
            (EntryKind::Folder, _) => self.to_list.push(path),
            (EntryKind::Link(_), _) => {}
            _ if is_new && self.is_already_read(&path) => {}
            _ if self.followed.contains_key(&path) => self.to_read.push(path),
            (_, Some(FileKind::Uploads)) if !has_trivia => {}
            _ if FileKind::is_display_screen(&entry.dos_name) => self.follow(&path),
            (_, Some(FileKind::Screen)) if !TRIVIA_SCREENS.contains(&entry.dos_name.as_str()) => {
                if used.has_door_screens() {
                    self.to_identify.push(path);
                }
            }
            (_, Some(_)) => self.follow(&path),
            (_, None) if may_be_hints(&path) && used != FolderUse::SoftwaresOwn => {
                self.to_identify.push(path)
            }
            (_, None) => {}
        }
    }

    /// The settings, for one, are read before their folder is listed.
    fn is_already_read(&self, path: &BoardPath) -> bool {
        let stamp = self.followed.get(path).filter(|file| !file.failed).and_then(|file| file.stamp);
        stamp.is_some() && stamp == FileStamp::of(&path.under(&self.root))
    }

    /// Drops a file or folder that has gone. Its known files stay followed, in case it comes back.
    fn forget(&mut self, gone: &BoardPath, update: &mut Update) {
        if self.folders.contains_key(gone) {
            for (path, folder) in self.folders.extract_if(gone.clone().., |path, _| path.starts_with(gone)) {
                self.by_real_path.remove(&folder.real);
                update.folders.push((path, None));
            }
        }
        let below = self.followed.range(gone.clone()..).map(|(path, _)| path);
        below
            .take_while(|path| path.as_path().starts_with(gone.as_path()))
            .for_each(|path| self.to_read.push(path.clone()));
    }

    fn identify(&mut self, path: &BoardPath) {
        let host = path.under(&self.root);
        let Some(start) = start_of(&host, IDENTIFYING_BYTES) else { return };
        if FileKind::of(path, &start) == FileKind::HintSource {
            self.follow(path);
            self.followed.entry(path.clone()).and_modify(|file| file.kind = FileKind::HintSource);
        } else if let Some(folder) = self.folders.get(&path.parent()) {
            let is_whole = start.len() < IDENTIFYING_BYTES;
            let size =
                if is_whole { start.len() as u64 } else { FileStamp::of(&host).unwrap_or_default().size };
            if folder.used.wants(path, size, &start, self.followed.len()) {
                self.follow(path);
            }
        }
    }
}

/// Hidden files are not the board's, and of `.doorwright/` only the documents are.
fn is_scanned(path: &BoardPath) -> bool {
    match path.as_path().strip_prefix(OWN_FOLDER) {
        Ok(own) if own.as_os_str().is_empty() => true,
        Ok(own) if ["backups", "replaced", "lock"].iter().any(|name| own.starts_with(name)) => false,
        _ => !path.name().starts_with('.'),
    }
}

fn may_be_hints(path: &BoardPath) -> bool {
    FileKind::by_name(path).is_none() && !FileGroup::by_name(path).is_never_text()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upload_does_not_have_a_large_folder_listed_at_every_write() {
        let board = tempfile::tempdir().unwrap();
        let root = canonical(board.path()).unwrap();
        (0..=FEW_ENTRIES).for_each(|number| fs::write(root.join(format!("{number}.ZIP")), "").unwrap());
        let mut scanner = Scanner::new(&root);
        scanner.work(None);
        fs::write(root.join("NEW.ZIP"), "PK").unwrap();
        scanner.touch(&root.join("NEW.ZIP"));
        scanner.poll();
        assert_eq!((scanner.to_list.len(), scanner.to_list_later.len()), (0, 1));
        let (_, entries) = scanner.work(None).folders.remove(0);
        assert!(entries.unwrap().iter().any(|entry| entry.dos_name == "NEW.ZIP"));
    }
}
