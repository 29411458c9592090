//! Reading a door's archive, or a folder that holds its files.

use std::path::Path;

use walkdir::WalkDir;

use super::archive::{Archive, MOST_BYTES};
use crate::board::disk::{explain, read_file, read_limited};
use crate::board::{FileMarks, Refusal};

pub fn read_archive(path: &Path) -> Result<Archive, Refusal> {
    let unreadable = |error| Refusal::at(path.display(), explain(&error));
    let whole = dunce::canonicalize(path).map_err(unreadable)?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    if whole.is_dir() {
        let mut archive = Archive::empty(&name);
        archive.unpacked_at = Some(whole.clone());
        return read_folder(&whole, archive);
    }
    Archive::unpack(&name, &read_limited(&whole, MOST_BYTES).map_err(unreadable)?)
}

fn read_folder(folder: &Path, mut archive: Archive) -> Result<Archive, Refusal> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.file_type().is_file() || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let (mut files, mut bytes) = (Vec::new(), 0_u64);
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| archive.refuse(error))?;
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy().into_owned();
        if entry.file_type().is_dir() {
            archive.add_folder(&name)?;
        } else if entry.file_type().is_file() {
            let file = std::fs::metadata(entry.path()).map_err(|error| archive.refuse(error))?;
            bytes = bytes.saturating_add(file.len());
            files.push((name, entry.into_path(), FileMarks::of_file(&file)));
            archive.check_room(files.len(), bytes)?;
        } else {
            return Err(archive.refuse_link(&name));
        }
    }
    files.sort_by(|one, other| one.0.cmp(&other.0));
    for (name, path, marks) in files {
        let bytes = read_file(&path, MOST_BYTES)?;
        archive.add_file(&name, bytes.len() as u64, marks, || Ok(std::sync::Arc::unwrap_or_clone(bytes)))?;
    }
    Ok(archive)
}
