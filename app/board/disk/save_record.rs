//! A folder holding files as they were before and after an edit: a save's journal, a backup or a draft.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{Disk, LARGEST_FILE};
use super::read::read_file;
use super::stand_ins::StandIn;
use crate::board::merge::slice;
use crate::board::settings::VERSION;
use crate::board::{BoardPath, FileMarks, FileVersions, Refusal};

/// How far a record has come. Each stage is the name of its manifest, so a rename moves it on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SaveStage {
    /// Being written or taken away; the board is untouched.
    Staging,
    /// The board's files are being replaced.
    Replacing,
    Done,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    /// Seconds since 1970.
    pub time: i64,
    pub description: String,
    /// Made by Doorwright without being asked, and so not listed as a backup.
    pub automatic: bool,
    pub files: Vec<ManifestFile>,
    /// The folders that go with their files.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub deleted_folders: BTreeSet<BoardPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stand_ins: Vec<StandIn>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ManifestFile {
    pub path: BoardPath,
    pub existed: bool,
    pub exists: bool,
    /// How many of the folders above it the save makes.
    #[serde(default)]
    pub new_folders: usize,
    /// Recorded for a file that is deleted or gets `marks`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_before: Option<FileMarks>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks: Option<FileMarks>,
}

#[derive(Debug, Clone)]
pub(super) struct SaveRecord {
    pub folder: PathBuf,
    pub manifest: Manifest,
}

impl SaveStage {
    pub fn manifest_in(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Staging => "staging.json",
            Self::Replacing => "replacing.json",
            Self::Done => "save.json",
        })
    }
}

impl SaveRecord {
    pub fn new(
        disk: &Disk,
        folder: PathBuf,
        description: &str,
        automatic: bool,
        files: &[FileVersions],
        marks: &BTreeMap<BoardPath, FileMarks>,
    ) -> Self {
        let item = |file: &FileVersions| ManifestFile {
            path: file.path.clone(),
            existed: file.before.is_some(),
            exists: file.after.is_some(),
            marks_before: (file.after.is_none() || marks.contains_key(&file.path))
                .then(|| Some(FileMarks::of_board_file(&std::fs::metadata(disk.real(&file.path)).ok()?)))
                .flatten(),
            marks: marks.get(&file.path).copied(),
            new_folders: disk
                .real(&file.path)
                .ancestors()
                .skip(1)
                .take_while(|folder| !folder.exists())
                .count(),
        };
        let manifest = Manifest {
            version: VERSION,
            time: jiff::Timestamp::now().as_second(),
            description: description.to_owned(),
            automatic,
            files: files.iter().map(item).collect(),
            deleted_folders: marks
                .iter()
                .flat_map(|(path, marks)| path.folders_above().take(marks.own_folders))
                .collect(),
            stand_ins: Vec::new(),
        };
        Self { folder, manifest }
    }

    /// Writes the record at [`SaveStage::Staging`].
    pub fn write(&self, disk: &Disk, files: &[FileVersions]) -> Result<(), Refusal> {
        let manifest =
            serde_json::to_vec_pretty(&self.manifest).map_err(|error| Refusal::new(error.to_string()))?;
        disk.create_folder(&self.folder)?;
        disk.create(&SaveStage::Staging.manifest_in(&self.folder), &manifest, None)?;
        for (index, file) in files.iter().enumerate() {
            // A copy is as private as the file: configs hold registration keys.
            let like = disk.real(&file.path);
            for (side, bytes) in [("before", &file.before), ("after", &file.after)] {
                if bytes.is_some() {
                    disk.create(&self.copy(index, side, &file.path), slice(bytes), Some(&like))?;
                }
            }
        }
        Ok(())
    }

    pub fn read(folder: &Path, stage: SaveStage) -> Result<Self, Refusal> {
        let path = stage.manifest_in(folder);
        let refuse = |reason: String| Refusal::at(path.display(), reason);
        let bytes = read_file(&path, LARGEST_FILE)?;
        let manifest: Manifest = serde_json::from_slice(&bytes).map_err(|error| {
            refuse(format!(
                "This backup's list of files is damaged ({error}). Copy back by hand any files that you \
                 need from its folder, then move that folder out of the board."
            ))
        })?;
        if manifest.version > VERSION {
            return Err(refuse("A newer Doorwright wrote this. Upgrade to read it.".to_owned()));
        }
        Ok(Self { folder: folder.to_owned(), manifest })
    }

    /// Moves the record on, once all that was written before is safe on the disk.
    pub fn advance(&self, disk: &Disk, from: SaveStage, to: SaveStage) -> Result<(), Refusal> {
        disk.flush()?;
        disk.rename(&from.manifest_in(&self.folder), &to.manifest_in(&self.folder))?;
        // The rename has succeeded even if this fails.
        disk.flush().or(Ok(()))
    }

    pub fn files(&self) -> Result<Vec<FileVersions>, Refusal> {
        (0..self.manifest.files.len()).map(|index| self.file(index)).collect()
    }

    /// `index` is that of one of the manifest's files.
    pub fn file(&self, index: usize) -> Result<FileVersions, Refusal> {
        let item = &self.manifest.files[index];
        let read = |side, kept: bool| {
            kept.then(|| read_file(&self.copy(index, side, &item.path), LARGEST_FILE)).transpose()
        };
        let (before, after) = (read("before", item.existed)?, read("after", item.exists)?);
        Ok(FileVersions { path: item.path.clone(), before, after })
    }

    pub fn id(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn copy(&self, index: usize, side: &str, path: &BoardPath) -> PathBuf {
        self.folder.join(format!("{index}-{side}-{}", path.name()))
    }
}

/// The entries of `folder` whose names, less any extension, are numbers, lowest first.
pub(super) fn numbered(folder: &Path) -> Vec<(u64, PathBuf)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let number = |path: &Path| path.file_stem()?.to_str()?.parse::<u32>().ok().map(u64::from);
    let mut found: Vec<_> = paths.filter_map(|path| Some((number(&path)?, path))).collect();
    found.sort_unstable_by_key(|(number, _)| *number);
    found
}

pub(super) fn next_number(folder: &Path) -> u64 {
    numbered(folder).last().map_or(1, |(number, _)| number + 1)
}
