//! How a run's copy differs from the board: what an earlier call left there, and what is taken away.

use doorwright_formats::DosPath;

use super::scratch::ScratchDrives;
use super::{DosError, Driver, Evidence, FileAction, WrittenFile, read_file};
use crate::board::Board;

#[derive(Debug, Clone, Default)]
pub struct Circumstances {
    /// What an earlier run wrote on its copy.
    pub files: Vec<WrittenFile>,
    /// The folders that it made, which may be empty.
    pub folders: Vec<DosPath>,
    pub removed: Vec<DosPath>,
    /// A driver that DOS is to lack.
    pub without: Option<Driver>,
}

impl Circumstances {
    /// The copy as this run, which began with the board's own files, has left it.
    pub fn after(evidence: &Evidence) -> Self {
        let made = evidence
            .recording
            .requests
            .iter()
            .filter(|request| request.action == FileAction::MakeFolder && request.is_granted());
        Self {
            files: evidence.written.clone(),
            folders: made.map(|request| request.path.clone()).collect(),
            ..Self::default()
        }
    }

    pub(super) fn apply(&self, board: &Board, scratch: &mut ScratchDrives) -> Result<(), DosError> {
        self.folders.iter().try_for_each(|folder| scratch.make_folder(folder))?;
        for file in &self.files {
            let Ok(path) = file.path.parse() else { continue };
            match file.whole(read_file(board, &path).as_ref().map(|bytes| bytes.as_slice())) {
                Some(bytes) => scratch.write(&path, &bytes)?,
                None => scratch.remove(&path)?,
            }
        }
        self.removed.iter().try_for_each(|path| scratch.remove(path))
    }
}
