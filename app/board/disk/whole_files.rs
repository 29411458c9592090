//! Reading files of any size or type, such as a door's programs, so that a change can replace or delete them.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::files::LARGEST_FILE;
use super::read::{explain, read_limited, size_text};
use super::stand_ins::StandIn;
use crate::board::change::WholeFile;
use crate::board::settings::OWN_FOLDER;
use crate::board::{Board, BoardPath, Change, FileMarks, Refusal};

/// A change holds only files, so an empty one of this name stands for an empty folder.
pub const PLACEHOLDER: &str = "EMPTY.DIR";

const MOST_BYTES: u64 = 1 << 30;
const MOST_FILES: usize = 50_000;

/// A change that alters nothing yet, but has read `paths`. What is added to it may replace or delete them, and
/// [`Board::with`] it holds their bytes. Those that are not files on disk are passed over.
pub fn reading<'a>(board: &Board, paths: impl IntoIterator<Item = &'a BoardPath>) -> Result<Change, Refusal> {
    let sized = |path: &'a BoardPath| {
        fs::metadata(board.host_path(path)).ok().filter(fs::Metadata::is_file).map(|file| (path, file.len()))
    };
    let mut total = 0;
    let files: Vec<_> = paths.into_iter().filter_map(sized).collect();
    for (path, size) in &files {
        total += size;
        if total > MOST_BYTES {
            return Err(too_much(&path.parent()));
        }
    }
    let read = files.into_iter().map(|(path, _)| read_whole(board.root(), path));
    Ok(Change::default().knowing(read.collect::<Result<Vec<_>, _>>()?))
}

/// The change that deletes `folder` with all that is in it. The save's backup keeps everything. A batch file that
/// `is_run` can be deleted only on a stopped board.
pub fn deleting_folder(
    board: &Board,
    folder: &BoardPath,
    is_run: impl Fn(&BoardPath) -> bool,
) -> Result<Change, Refusal> {
    let host = board.host_path(folder);
    let is_drive = board.drives().values().any(|drive| drive.starts_with(&host));
    if board.root().starts_with(&host) || is_drive || folder.starts_with(&BoardPath::new(OWN_FOLDER)) {
        return Err(Refusal::at(folder, "The board itself needs this folder, so it cannot be deleted."));
    }
    let (mut paths, mut stand_ins) = (Vec::new(), Vec::new());
    // What a link leads to is not the folder's.
    for entry in WalkDir::new(&host).follow_root_links(false).into_iter().filter(|_| host.exists()) {
        let entry = entry.map_err(|error| Refusal::at(folder, error))?;
        let path = BoardPath::from_host(board.root(), entry.path());
        let target = fs::read_link(entry.path()).ok().and_then(|target| target.to_str().map(str::to_owned));
        if entry.file_type().is_file() {
            paths.push(path);
        } else if cfg!(unix) && target.is_some() && entry.file_name().to_str().is_some() {
            stand_ins.push(StandIn { path, target, exists: true }.as_file());
        } else if !entry.file_type().is_dir() {
            let reason = "This is a link or a device, which a backup cannot keep. Remove it yourself first.";
            return Err(Refusal::at(path, reason));
        } else if fs::read_dir(entry.path()).is_ok_and(|mut inside| inside.next().is_none()) {
            stand_ins.push(StandIn { path, target: None, exists: true }.as_file());
        }
        if paths.len() + stand_ins.len() > MOST_FILES {
            return Err(too_much(folder));
        }
    }
    let mut change = reading(board, &paths)?;
    paths.extend(board.unsaved().filter(|path| path.starts_with(folder)).cloned());
    let depth = |path: &BoardPath| path.as_path().components().count();
    let files = paths.iter().map(|path| (path, None));
    for (path, stands_for) in files.chain(stand_ins.iter().map(|file| (&file.path, file.marks.stands_for))) {
        let (own_folders, is_unused) = (depth(path) - depth(folder), !is_run(path));
        let marks = FileMarks { own_folders, is_unused, stands_for, ..FileMarks::default() };
        change = change.delete(path).marked(path, Some(marks));
    }
    let forget = board.record_installed(&[], |path| path.starts_with(folder));
    Ok(change.knowing(stand_ins).and(forget).described(format!("Deleted {folder}")))
}

pub(super) fn read_whole(root: &Path, path: &BoardPath) -> Result<WholeFile, Refusal> {
    let host = path.under(root);
    let read = || {
        let marks = FileMarks::of_board_file(&fs::metadata(&host)?);
        Ok(WholeFile { path: path.clone(), bytes: read_limited(&host, LARGEST_FILE)?, marks })
    };
    read().map_err(|error| Refusal::at(path, explain(&error)))
}

fn too_much(folder: &BoardPath) -> Refusal {
    let most = size_text(MOST_BYTES);
    Refusal::at(
        folder,
        format!("One save can replace or delete at most {MOST_FILES} files, of {most} in all."),
    )
}
