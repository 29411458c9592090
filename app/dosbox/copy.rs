//! Copying the board's folders to the scratch drives, with its unsaved edits.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, UNIX_EPOCH};
use std::{fmt, fs};

use doorwright_formats::{DosPath, Invalid};

use super::scratch::{MOST_BYTES, MOST_FILES, ScratchDrives};
use super::{DosError, FileAction, FileRequest};
use crate::board::{Board, Bytes, FileKind, Located, disk, is_download_list};

/// What board packages call their user files, without the ending.
const USER_FILES: [&str; 4] = ["SFUSERS", "USERS", "USER", "ALLUSERS"];
/// A subfolder whose name starts like this is taken for a download area, unless the sysop lists it.
const AREA_NAMES: [&str; 5] = ["DOWNLOAD", "DNLOAD", "DLOAD", "UPLOAD", "FILES"];

/// A folder to copy, written as for XCOPY: `C:\DOORS\GAME`, with ` /S` for its subfolders too.
/// The path may also be that of one file, which is how a user file gets onto the copy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Folder {
    pub path: DosPath,
    pub subfolders: bool,
}

impl FromStr for Folder {
    type Err = Invalid;

    fn from_str(line: &str) -> Result<Self, Invalid> {
        let line = line.trim().to_ascii_uppercase();
        let deep = line.strip_suffix("/S");
        let path = DosPath::from_str(r"C:\")?.join(&deep.unwrap_or(&line).trim().parse()?);
        Ok(Self { path, subfolders: deep.is_some() })
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.path, if self.subfolders { " /S" } else { "" })
    }
}

impl Folder {
    pub(super) fn covers(&self, folder: &DosPath) -> bool {
        let below = folder.drive() == self.path.drive() && folder.names().starts_with(self.path.names());
        below && (self.subfolders || *folder == self.path)
    }
}

/// Copies `folders`, and returns a sentence for each thing that was left out.
pub(super) fn copy_folders(
    board: &Board,
    folders: &[Folder],
    program_folders: &[DosPath],
    scratch: &mut ScratchDrives,
    stop: &AtomicBool,
) -> Result<Vec<String>, DosError> {
    let inside = board.drives().values().filter_map(|drive| dunce::canonicalize(drive).ok()).collect();
    let mut copier = Copier {
        scratch,
        stop,
        program_folders,
        inside,
        seen: HashSet::new(),
        notes: Vec::new(),
        files: 0,
        bytes: 0,
    };
    for folder in folders {
        match disk::find_on_disk(board, &folder.path) {
            Some(host) if host.is_dir() => copier.folder(&host, &folder.path, folder.subfolders)?,
            Some(host) => copier.file(&host, &folder.path)?,
            // It holds only unsaved files.
            _ if matches!(board.locate(&folder.path), Located::Found(_)) => {
                copier.scratch.make_folder(&folder.path)?
            }
            _ if board.is_made_for_calls(&folder.path) => copier.scratch.make_folder(&folder.path)?,
            _ if is_user_file(folder.path.name()) => {}
            _ => copier.notes.push(format!("{} is not a folder of this board.", folder.path)),
        }
        copier.seen.clear();
    }
    let notes = copier.notes;
    for path in board.unsaved() {
        let Some(file) = board.dos_path(path) else { continue };
        if folders.iter().any(|folder| folder.covers(&file.parent())) {
            match board.bytes(path) {
                Some(_) if disk::folder_made_by(path).is_some() => scratch.make_folder(&file.parent())?,
                Some(bytes) => {
                    let marks = board.marks(path).unwrap_or_default();
                    let modified = marks.modified.and_then(|seconds| {
                        UNIX_EPOCH.checked_add(Duration::from_secs(seconds.try_into().ok()?))
                    });
                    scratch.write_marked(&file, bytes, modified, marks.read_only)?;
                }
                None => scratch.remove(&file)?,
            }
        }
    }
    Ok(notes)
}

/// The board's file at a DOS path, with its unsaved edits, whether or not the board has read it.
pub fn read_file(board: &Board, path: &DosPath) -> Option<Bytes> {
    let known =
        if let Located::Found(file) = board.locate(path) { board.bytes(&file).cloned() } else { None };
    known.or_else(|| disk::read_limited(&disk::find_on_disk(board, path)?, FileKind::Other.size_limit()).ok())
}

/// What a copy of `folders` would have to gain for a program to find what it asked for, if the board has that.
pub(super) fn to_add_for(board: &Board, folders: &[Folder], request: &FileRequest) -> Option<Folder> {
    let path = &request.path;
    let host = disk::find_on_disk(board, path);
    let alone = |path: &DosPath| Folder { path: path.clone(), subfolders: false };
    if host.is_some() && is_user_file(request.name()) && !folders.contains(&alone(path)) {
        return Some(alone(path));
    }
    let folder = if host.is_some_and(|host| host.is_dir()) { path.clone() } else { path.parent() };
    let needed = if request.action == FileAction::Create { &folder } else { path };
    let exists =
        matches!(board.locate(needed), Located::Found(_)) || disk::find_on_disk(board, needed).is_some();
    (exists && !folders.iter().any(|copied| copied.covers(&folder))).then(|| alone(&folder))
}

/// Whether a file of this name holds the callers' records and passwords, or is an index or a backup of them.
pub(super) fn is_user_file(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    USER_FILES.iter().any(|known| stem.eq_ignore_ascii_case(known))
}

struct Copier<'a> {
    scratch: &'a mut ScratchDrives,
    stop: &'a AtomicBool,
    /// A door's own folder is no download area, though its archive may have brought a FILES.BBS.
    program_folders: &'a [DosPath],
    /// The drives' real folders. No link is followed out of them.
    inside: Vec<PathBuf>,
    seen: HashSet<PathBuf>,
    notes: Vec<String>,
    files: usize,
    bytes: u64,
}

impl Copier<'_> {
    fn real(&mut self, host: &Path, path: &DosPath) -> Option<PathBuf> {
        let real = dunce::canonicalize(host).ok();
        let real = real.filter(|real| self.inside.iter().any(|drive| real.starts_with(drive)));
        if real.is_none() {
            self.notes.push(format!("{path} was left out: it is a link that leads off the board's drives."));
        }
        real
    }

    fn folder(&mut self, host: &Path, path: &DosPath, subfolders: bool) -> Result<(), DosError> {
        let Some(host) = self.real(host, path).filter(|real| self.seen.insert(real.clone())) else {
            return Ok(());
        };
        self.scratch.make_folder(path)?;
        let entries = disk::dos_listing(&host).map_err(DosError::during(format!("Reading {path}")))?;
        if let Some((list, _)) = entries.iter().find(|(name, _)| is_download_list(name))
            && !self.program_folders.contains(path)
        {
            self.notes.push(format!(
                "The files in {path} were not copied, because its {list} marks it as a download area."
            ));
            return Ok(());
        }
        // A door's list of its own players may have such a name too.
        let is_doors_own = |name: &str| {
            !name.starts_with("SF")
                && self.program_folders.iter().any(|door| {
                    !door.names().is_empty() && Folder { path: door.clone(), subfolders: true }.covers(path)
                })
        };
        let entries: Vec<_> = (entries.into_iter())
            .filter(|(name, host)| !is_user_file(name) || host.is_dir() || is_doors_own(name))
            .collect();
        // DOS could not name the others, `.doorwright` among them.
        for (name, host) in entries.iter().filter(|(name, _)| !name.starts_with('.') && !name.contains('\\'))
        {
            let Some(name_as_path) = name.parse().ok().filter(|path: &DosPath| path.drive().is_none()) else {
                continue;
            };
            let path = path.join(&name_as_path);
            match (host.is_dir(), subfolders) {
                (false, _) => self.file(host, &path)?,
                (true, false) => {}
                (true, true) if AREA_NAMES.iter().any(|area| name.starts_with(area)) => {
                    self.notes.push(format!("{path} was left out: it is named like a download area."));
                }
                (true, true) => self.folder(host, &path, true)?,
            }
        }
        Ok(())
    }

    fn file(&mut self, host: &Path, path: &DosPath) -> Result<(), DosError> {
        if self.stop.load(Ordering::SeqCst) {
            return Err(DosError::Stopped);
        }
        let Some(host) = self.real(host, path).filter(|real| real.is_file()) else { return Ok(()) };
        if self.scratch.holds(path) {
            return Ok(());
        }
        self.files += 1;
        let facts = fs::metadata(&host);
        self.bytes += facts.as_ref().map_or(0, fs::Metadata::len);
        if self.files > MOST_FILES || self.bytes > MOST_BYTES {
            return Err(DosError::TooLarge(format!(
                "The folders to copy hold more than {MOST_FILES} files or {} MB, which is the limit for a \
                 scratch copy. Copying stopped at {path}. List fewer folders, or leave out the subfolders \
                 (/S) of one.",
                MOST_BYTES >> 20
            )));
        }
        match facts.and_then(|facts| Ok((fs::read(&host)?, facts))) {
            Ok((bytes, facts)) => self.scratch.write_like(path, &bytes, &facts)?,
            Err(cause) => self.notes.push(format!("{path} was left out: {cause}.")),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{BoardPath, Change};

    fn on_disk(files: &[&str]) -> (tempfile::TempDir, Board) {
        let root = tempfile::tempdir().unwrap();
        for file in files.iter().map(|file| root.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "saved").unwrap();
        }
        let board = disk::OpenedBoard::open(root.path()).unwrap().board;
        (root, board)
    }

    /// Each copied file as `path=contents`, and the notes.
    fn copied(board: &Board, folders: &[&str]) -> (Vec<String>, String) {
        let mut scratch = ScratchDrives::new().unwrap();
        let folders: Vec<_> = folders.iter().map(|folder| folder.parse().unwrap()).collect();
        let notes = copy_folders(
            board,
            &folders,
            &[r"C:\DOOR".parse().unwrap()],
            &mut scratch,
            &AtomicBool::new(false),
        )
        .unwrap();
        let files = walkdir::WalkDir::new(scratch.root()).sort_by_file_name().into_iter().flatten();
        let files = files.filter(|entry| entry.file_type().is_file() && entry.depth() > 1).map(|entry| {
            let path = BoardPath::from_host(scratch.root(), entry.path());
            format!("{path}={}", fs::read_to_string(entry.path()).unwrap())
        });
        (files.collect(), notes.join("\n"))
    }

    #[test]
    fn the_copy_has_unsaved_edits_and_subfolders_only_on_request() {
        let (_root, board) = on_disk(&["sf/a.dat", "sf/msg/b.dat", "Game/data/c.dat", "other/d.dat"]);
        let edit = Change::new("Edited").write(&BoardPath::new("Game/new.cfg"), b"unsaved".to_vec());
        let (files, notes) = copied(&board.with(&edit).unwrap(), &[r"C:\SF", r"\game /s", r"C:\GONE"]);
        assert_eq!(files, ["C/GAME/DATA/C.DAT=saved", "C/GAME/NEW.CFG=unsaved", "C/SF/A.DAT=saved"]);
        assert_eq!(notes, r"C:\GONE is not a folder of this board.");
    }

    #[test]
    fn user_files_are_copied_only_by_name_but_a_door_keeps_its_own_players() {
        let files = ["sf/sfusers.dat", "sf/sfusers.bak", "sf/users.bbs", "sf/a.dat", "door/data/users.dat"];
        let (_root, board) = on_disk(&files);
        assert_eq!(copied(&board, &[r"C:\ /S"]).0, ["C/DOOR/DATA/USERS.DAT=saved", "C/SF/A.DAT=saved"]);
        let named = copied(&board, &[r"C:\SF", r"C:\SF\SFUSERS.DAT"]).0;
        assert_eq!(named, ["C/SF/A.DAT=saved", "C/SF/SFUSERS.DAT=saved"]);
    }

    #[test]
    fn download_areas_are_never_copied() {
        let (_root, board) = on_disk(&["a.dat", "games/sffiles.bbs", "games/x.zip", "uploads/y.zip"]);
        let (files, notes) = copied(&board, &[r"C:\ /S", r"C:\GAMES"]);
        assert_eq!(files, ["C/A.DAT=saved"]);
        assert!(notes.contains(r"C:\GAMES were not copied") && notes.contains(r"C:\UPLOADS was left out"));
    }

    #[test]
    fn a_doors_own_folder_is_copied_even_with_a_file_list() {
        let (_root, board) = on_disk(&["door/files.bbs"]);
        assert_eq!(copied(&board, &[r"C:\DOOR"]).0, ["C/DOOR/FILES.BBS=saved"]);
    }

    #[test]
    #[cfg(unix)]
    fn links_are_not_followed_off_the_board_or_round_in_circles() {
        use std::os::unix::fs::symlink;
        let ((root, board), (outside, _)) = (on_disk(&["door/a.dat"]), on_disk(&["private.txt"]));
        symlink(outside.path(), root.path().join("door/out")).unwrap();
        symlink(outside.path().join("private.txt"), root.path().join("door/out.txt")).unwrap();
        symlink(".", root.path().join("door/loop")).unwrap();
        symlink("a.dat", root.path().join("door/b.dat")).unwrap();
        let (files, notes) = copied(&board, &[r"C:\DOOR /S", r"C:\DOOR\OUT"]);
        assert_eq!(files, ["C/DOOR/A.DAT=saved", "C/DOOR/B.DAT=saved"]);
        assert!(notes.contains(r"C:\DOOR\OUT.TXT was left out"));
    }
}
