//! Empty folders and symbolic links. A change holds only files, so each of these is a marked file that never reaches
//! the disk. The save makes or removes the real thing once all its files are in place.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::files::Disk;
use crate::board::change::WholeFile;
use crate::board::marks::StandsFor;
use crate::board::merge::slice;
use crate::board::{BoardPath, Change, FileMarks, FileVersions, Refusal};

const FOLDER_NAME: &str = "(empty folder)";
const LINK_ENDING: &str = " (link)";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct StandIn {
    /// That of the folder or the link itself.
    pub path: BoardPath,
    /// Where it leads, if it is a link.
    pub target: Option<String>,
    /// After the save.
    pub exists: bool,
}

/// The change that makes a folder with nothing in it, or lets it stay though its last file is deleted.
pub fn making_folder(folder: &BoardPath) -> Change {
    StandIn { path: folder.clone(), target: None, exists: false }.reversed()
}

/// The folder, if `path` is what [`making_folder`] writes.
pub fn folder_made_by(path: &BoardPath) -> Option<BoardPath> {
    (path.name() == FOLDER_NAME).then(|| path.parent())
}

impl StandIn {
    /// `None` for a real file.
    pub fn of(file: &FileVersions, marks: Option<&FileMarks>) -> Option<Self> {
        let (parent, exists) = (file.path.parent(), file.after.is_some());
        Some(match marks?.stands_for? {
            StandsFor::Folder => Self { path: parent, target: None, exists },
            StandsFor::Link => {
                let target = String::from_utf8_lossy(slice(if exists { &file.after } else { &file.before }));
                let path = parent.join(file.path.name().strip_suffix(LINK_ENDING)?);
                Self { path, target: Some(target.into_owned()), exists }
            }
        })
    }

    pub fn as_file(&self) -> WholeFile {
        let (path, stands_for) = match self.target {
            None => (self.path.join(FOLDER_NAME), StandsFor::Folder),
            Some(_) => (self.path.parent().join(self.path.name() + LINK_ENDING), StandsFor::Link),
        };
        let marks = FileMarks { stands_for: Some(stands_for), ..FileMarks::default() };
        WholeFile { path, bytes: self.target.clone().unwrap_or_default().into_bytes().into(), marks }
    }

    /// The change that makes what the save removed, or removes what it made.
    pub fn reversed(&self) -> Change {
        let file = self.as_file();
        let change = Change::default().set(&file.path, (!self.exists).then(|| file.bytes.clone()));
        change.marked(&file.path, Some(file.marks)).knowing(self.exists.then_some(file))
    }

    /// Can be done twice. Whatever else has taken the place meanwhile is left alone.
    pub fn carry_out(&self, disk: &Disk) -> Result<(), Refusal> {
        let host = self.path.under(disk.root());
        match (&self.target, self.exists) {
            (_, true) if host.symlink_metadata().is_ok() => Ok(()),
            (None, true) => disk.create_folder(&host),
            (Some(target), true) => {
                disk.create_folder(host.parent().unwrap_or(&host))?;
                disk.run(&host, |host| link(target, host))
            }
            (Some(target), false) if fs::read_link(&host).is_ok_and(|now| now == Path::new(target)) => {
                disk.run(&host, |host| fs::remove_file(host))
            }
            (Some(_), false) => Ok(()),
            // This fails for a folder in which a file has appeared.
            (None, false) => fs::remove_dir(&host).or(Ok(())),
        }
    }
}

#[cfg(unix)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Windows lets only administrators make links, so none is ever deleted there.
#[cfg(not(unix))]
fn link(_target: &str, _path: &Path) -> io::Result<()> {
    Ok(())
}
