//! Between DOS paths and the host's folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf, Prefix};

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Command;
use doorwright_formats::dos::cp437;

use super::disk::host_paths::drive_root;
use super::{Board, BoardPath, Entry, EntryKind, FileKind};

/// Where a DOS path leads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Located {
    Found(BoardPath),
    /// Nothing is there; this is the path that it would have.
    Missing(BoardPath),
    /// On a mapped drive, but in a part that is not scanned, so it may or may not exist.
    Unseen(PathBuf),
    /// The sysop has not said which folder this drive is.
    Unmapped(char),
}

impl Located {
    /// Its place on the board, whether or not anything is there.
    pub fn on_board(self) -> Option<BoardPath> {
        if let Self::Found(path) | Self::Missing(path) = self { Some(path) } else { None }
    }
}

/// What the board's software says of its folders.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SoftwareFolders {
    pub drives: Vec<(char, PathBuf)>,
    /// While one of these is missing, it is [`Located::Unseen`].
    pub made_for_calls: Vec<BoardPath>,
}

impl Board {
    /// Each drive's host folder. C: is worked out from the board's files unless the sysop set it.
    pub fn drives(&self) -> BTreeMap<char, PathBuf> {
        let mut drives = BTreeMap::from([('C', self.guessed_drive_c.clone())]);
        drives.extend(self.software_folders.drives.iter().cloned());
        drives.extend(self.real_drives().filter_map(|root| Some((drive_letter(&root)?, root))));
        drives.extend(self.settings.drives(&self.root));
        drives
    }

    pub fn set_software_folders(&mut self, folders: SoftwareFolders) {
        if folders != *self.software_folders {
            self.software_folders = folders.into();
            self.set_revision(super::document::next_revision());
        }
    }

    /// Whether the software makes this folder when a caller needs it.
    pub fn is_made_for_calls(&self, folder: &DosPath) -> bool {
        let is_it = |made: &BoardPath| self.dos_path(made).as_ref() == Some(folder);
        self.software_folders.made_for_calls.iter().any(is_it)
    }

    /// Follows `path` from the root of its drive, C: if it names none.
    pub fn locate(&self, path: &DosPath) -> Located {
        let letter = path.drive().unwrap_or('C');
        let Some(mut host) = self.drives().remove(&letter) else { return Located::Unmapped(letter) };
        let mut names = path.names().iter().filter(|name| *name != "..").peekable();
        // A drive that starts above the opened folder is known only on the way down to it.
        if let Ok(way_down) = self.root.strip_prefix(&host).map(Path::to_owned) {
            for step in &way_down {
                match names.next_if(|name| step.eq_ignore_ascii_case(name)) {
                    Some(_) => host.push(step),
                    None => break,
                }
            }
            if host != self.root && self.entries(&BoardPath::new(&host)).is_none() {
                host.extend(names);
                return Located::Unseen(host);
            }
        }
        let mut reached = BoardPath::from_host(&self.root, &host);
        while let Some(name) = names.next() {
            let Some(found) = self.find(&reached, name) else {
                let would_be =
                    names.fold(self.path_for(&reached, name), |path, name| self.path_for(&path, name));
                let is_made =
                    |made: &BoardPath| made.parent() == reached && made.name().eq_ignore_ascii_case(name);
                let is_listed = self.entries(&reached).is_some() || self.is_unsaved_folder(&reached);
                return match is_listed && !self.software_folders.made_for_calls.iter().any(is_made) {
                    true => Located::Missing(would_be),
                    false => Located::Unseen(self.host_path(&would_be)),
                };
            };
            reached = found;
        }
        Located::Found(reached)
    }

    /// What DOS calls a file or folder of the board, in capitals; `None` if no drive holds it.
    pub fn dos_path(&self, path: &BoardPath) -> Option<DosPath> {
        let host = self.host_path(path);
        let drives = self.drives();
        let holders =
            drives.iter().filter_map(|(letter, folder)| Some((letter, host.strip_prefix(folder).ok()?)));
        let (letter, rest) = holders.min_by_key(|(letter, rest)| (rest.iter().count(), **letter != 'C'))?;
        let mut names: Vec<_> =
            host.ancestors().take(rest.iter().count()).map(|step| self.name_in_dos(step)).collect();
        names.reverse();
        format!("{letter}:\\{}", names.join("\\")).parse().ok()
    }

    /// The DOS path where there is one, else the host's, for showing to the sysop.
    pub fn display_path(&self, path: &BoardPath) -> String {
        let is_own = path.as_path().starts_with(super::settings::OWN_FOLDER);
        self.dos_path(path).filter(|_| !is_own).map_or_else(|| path.to_string(), |dos| dos.to_string())
    }

    /// Drives that the board's files name but that lead nowhere.
    pub fn unmapped_drives(&self) -> BTreeSet<char> {
        let mapped = self.drives();
        self.mentioned_paths()
            .filter_map(|path| path.drive())
            .filter(|letter| !mapped.contains_key(letter))
            .collect()
    }

    /// Whether the board's drives are the computer's own, of which only the folders that it names are read.
    pub fn has_real_drives(&self) -> bool {
        self.real_drives().next().is_some()
    }

    pub(super) fn is_within_drives(&self, path: &BoardPath) -> bool {
        self.settings.allows_writing(&self.root, path)
            || self.real_drives().any(|root| path.as_path().starts_with(root))
    }

    /// The roots of the computer's own drives, for a board that runs on Windows. Only then are they scanned.
    fn real_drives(&self) -> impl Iterator<Item = PathBuf> {
        let lettered = ('C'..='Z').map(|letter| PathBuf::from(format!("{letter}:\\")));
        let roots = std::iter::once_with(|| drive_root(&self.root).to_owned()).chain(lettered);
        let is_scanned = |root: &PathBuf| self.entries(&BoardPath::from_host(&self.root, root)).is_some();
        cfg!(windows).then(|| roots.filter(is_scanned)).into_iter().flatten()
    }

    /// A file's or folder's own name in capitals, or its short one if it has that.
    fn name_in_dos(&self, host: &Path) -> String {
        let [path, folder] =
            [host, host.parent().unwrap_or(host)].map(|host| BoardPath::from_host(&self.root, host));
        let is_short_name = |entry: &&Entry| {
            matches!(&entry.kind, EntryKind::Link(target) if *target == path) && entry.dos_name.contains('~')
        };
        let entries = self.entries(&folder).filter(|_| cfg!(windows)).unwrap_or_default();
        let own = || host.file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
        entries.iter().find(is_short_name).map_or_else(own, |entry| entry.dos_name.clone())
    }

    fn is_unsaved_folder(&self, folder: &BoardPath) -> bool {
        self.unsaved().any(|path| path.starts_with(folder))
    }

    /// The folder under which most of the paths that the board's files name turn out to exist.
    pub(super) fn guess_drive_c(&self) -> PathBuf {
        let own_drive = drive_root(&self.root);
        if own_drive != self.root && self.real_drives().any(|root| root == own_drive) {
            let is_own_letter =
                |path: DosPath| path.drive().is_some() && path.drive() == drive_letter(own_drive);
            // Otherwise this is a share or a copy, of a drive that the board calls C:.
            return if self.mentioned_paths().any(is_own_letter) {
                "C:\\".into()
            } else {
                own_drive.to_owned()
            };
        }
        let on_c = self.mentioned_paths().filter(|path| matches!(path.drive(), None | Some('C')));
        let mentions: BTreeSet<Vec<String>> = on_c.map(|path| path.names().to_vec()).collect();
        let known: BTreeSet<_> = self.files().map(|(path, _)| self.host_path(&path.parent())).collect();
        let mut votes = BTreeMap::<&Path, usize>::new();
        for folder in known.iter().filter(|folder| folder.starts_with(&self.root)).take(200) {
            for names in mentions.iter().take(200) {
                for length in 1..=names.len().min(8) {
                    if let Some(drive) = strip_names(folder, &names[..length]) {
                        *votes.entry(drive).or_default() += length;
                    }
                }
            }
        }
        let winner = votes.into_iter().max_by_key(|&(folder, count)| (count, folder == self.root));
        winner.map_or(self.root.as_path(), |(folder, _)| folder).to_owned()
    }

    /// Every path in the configs and SF.BAT that leads from a drive's root.
    fn mentioned_paths(&self) -> impl Iterator<Item = DosPath> {
        use FileKind::{GuppyConfig, MainBatch, TriviaConfig};
        let files = self.files().filter(|(_, kind)| matches!(kind, MainBatch | TriviaConfig | GuppyConfig));
        let texts = files.filter_map(|(path, _)| self.bytes(path));
        texts.flat_map(|text| paths_in(text)).filter(DosPath::is_rooted)
    }
}

/// The paths in a file as they are written, and as they lead after the `D:` and `CD` lines above them.
pub fn paths_in(text: &[u8]) -> Vec<DosPath> {
    /// DOS allows a current folder of 64 characters.
    const MOST_NAMES: usize = 32;
    let mut paths = written_paths(text);
    let (mut current, mut follows_jump) = (None::<DosPath>, false);
    for line in text.split(|&byte| byte == b'\n') {
        let from_current = |path: DosPath| current.as_ref().map_or(path.clone(), |folder| folder.join(&path));
        let command = Command::of_line(cp437::decode(line).to_ascii_uppercase().trim());
        match &command {
            Command::Nothing => continue,
            // A new block, which the lines above do not lead into.
            Command::Label(_) if follows_jump => current = None,
            Command::Drive(letter) if current.as_ref().and_then(DosPath::drive) == Some(*letter) => {}
            Command::Drive(letter) => current = Some(DosPath::root(*letter)),
            Command::Cd(folder) => {
                current = folder.parse().ok().map(from_current).filter(|to| to.names().len() <= MOST_NAMES)
            }
            _ => paths.extend(written_paths(line).into_iter().map(from_current)),
        }
        if matches!(command, Command::Drive(_) | Command::Cd(_)) {
            paths.extend(current.clone());
        }
        follows_jump = matches!(command, Command::Goto(_));
    }
    paths
}

/// Every word of a batch file or config, and every phrase in quotes, that reads as a path with a folder in it.
fn written_paths(text: &[u8]) -> Vec<DosPath> {
    let text = cp437::decode(text).to_ascii_uppercase().replace("CD\\", "CD \\");
    let quoted = text.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    let words = text.split(|c: char| c.is_whitespace() || "=;<>".contains(c));
    words.chain(quoted).filter(|word| word.contains('\\')).filter_map(|word| word.parse().ok()).collect()
}

/// The capital letter of the Windows drive that `host` is on.
pub(super) fn drive_letter(host: &Path) -> Option<char> {
    let Component::Prefix(prefix) = host.components().next()? else { return None };
    let Prefix::Disk(letter) = prefix.kind() else { return None };
    Some(letter.to_ascii_uppercase().into())
}

/// `folder` without its last names, if they are `names`.
fn strip_names<'a>(folder: &'a Path, names: &[String]) -> Option<&'a Path> {
    names.iter().rev().try_fold(folder, |folder, name| {
        folder.file_name()?.eq_ignore_ascii_case(name).then(|| folder.parent())?
    })
}

#[cfg(test)]
mod tests {
    use super::paths_in;

    #[test]
    fn paths_follow_changes_of_drive_and_folder_within_a_block() {
        let batch = b"d:\r\n:AGAIN\r\ncd \\games\r\ncd lord\r\ncopy x ..\\drop\\x\r\nGOTO LOOP\r\n\r\n\
                      :DOOR_B\r\nCD..\r\nCD TW\r\nGOTO LOOP\r\n:DOOR_C\r\nCD\\\r\nCD BRE\r\n";
        let paths: Vec<_> = paths_in(batch).iter().map(ToString::to_string).collect();
        for expected in [r"D:\GAMES\LORD", r"D:\GAMES\DROP\X", r"..\TW", r"\BRE"] {
            assert!(paths.iter().any(|path| path == expected), "{expected} is not in {paths:?}");
        }
    }
}
