//! What each install wrote, so that a later one can tell which files nobody has touched.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::merge::lines;
use super::settings::OWN_FOLDER;
use super::{Board, BoardPath, Change};

/// One line of `.doorwright/installed.jsonl`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InstalledFile {
    pub path: BoardPath,
    /// The [`digest`](super::digest) of the bytes that were written.
    pub digest: String,
    /// Whether they were made or fitted for this board, and so are not the archive's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adapted: bool,
    /// The lines that were written to fit it. A newer version replaces it only with a file that has them too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fitted_lines: Vec<String>,
}

impl InstalledFile {
    pub fn list_path() -> BoardPath {
        BoardPath::new(OWN_FOLDER).join("installed.jsonl")
    }
}

impl Board {
    /// What the last install wrote to `path`. The file may have changed or gone since.
    pub fn installed(&self, path: &BoardPath) -> Option<InstalledFile> {
        let by_path = self.cached(|board| {
            let files = board.installed_lines().filter_map(|(_, file)| file);
            files.map(|file| (file.path.clone(), file)).collect::<BTreeMap<_, _>>()
        });
        by_path.get(path).cloned()
    }

    /// The change that records `files`, and forgets earlier records of them and of whatever `is_gone`.
    pub fn record_installed(&self, files: &[InstalledFile], is_gone: impl Fn(&BoardPath) -> bool) -> Change {
        let mut new: BTreeMap<_, _> = files.iter().map(|file| (&file.path, file)).collect();
        let mut list = Vec::new();
        for (line, old) in self.installed_lines() {
            let is_kept = old.is_none_or(|old| match new.get(&old.path) {
                Some(file) => **file == old && new.remove(&old.path).is_some(),
                None => !is_gone(&old.path),
            });
            list.extend(is_kept.then(|| line.trim_ascii_end().to_vec()));
        }
        list.extend(new.values().filter_map(|file| serde_json::to_vec(file).ok()));
        let bytes: Vec<u8> = list.into_iter().flat_map(|line| line.into_iter().chain(*b"\n")).collect();
        Change::default().set(&InstalledFile::list_path(), (!bytes.is_empty()).then(|| bytes.into()))
    }

    fn installed_lines(&self) -> impl Iterator<Item = (&[u8], Option<InstalledFile>)> {
        let list = self.bytes(&InstalledFile::list_path()).map(|bytes| lines(bytes)).unwrap_or_default();
        list.into_iter().map(|line| (line, serde_json::from_slice(line).ok()))
    }
}
