//! The name of a file or folder of the board.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A path from the board's folder, in the host's own spelling; absolute on a drive mapped elsewhere.
/// It never holds `..`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
pub struct BoardPath(Arc<Path>);

impl BoardPath {
    /// The board's own folder.
    pub fn root() -> Self {
        Self::new("")
    }

    /// Drops every `.` and `..` of `path`.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let plain = |part: &Component<'_>| !matches!(part, Component::CurDir | Component::ParentDir);
        Self(path.as_ref().components().filter(plain).collect::<PathBuf>().into())
    }

    /// The board's name for an absolute host path.
    pub fn from_host(root: &Path, host: &Path) -> Self {
        Self::new(host.strip_prefix(root).unwrap_or(host))
    }

    pub fn join(&self, name: impl AsRef<OsStr>) -> Self {
        let names = Path::new(&name).components().filter(|part| matches!(part, Component::Normal(_)));
        Self(self.0.components().chain(names).collect::<PathBuf>().into())
    }

    /// The folder that holds it; the board's folder holds itself.
    pub fn parent(&self) -> Self {
        self.0.parent().map_or_else(|| self.clone(), |parent| Self(parent.into()))
    }

    /// The folders that hold it, the innermost first.
    pub fn folders_above(&self) -> impl Iterator<Item = Self> {
        self.0.ancestors().skip(1).map(|folder| Self(folder.into()))
    }

    /// The last name, as the host spells it.
    pub fn name(&self) -> String {
        self.0.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The last name in capitals, as DOS sees it.
    pub fn dos_name(&self) -> String {
        self.name().to_ascii_uppercase()
    }

    pub fn starts_with(&self, folder: &Self) -> bool {
        self.0.starts_with(&folder.0) && self.0.has_root() == folder.0.has_root()
    }

    pub fn as_path(&self) -> &Path {
        &self.0
    }

    /// The spelling for stored files, which is the same on every system.
    pub(super) fn with_slashes(&self) -> String {
        let text = self.0.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        if text.is_empty() { ".".to_owned() } else { text }
    }

    pub(super) fn under(&self, root: &Path) -> PathBuf {
        root.components().chain(self.0.components()).collect()
    }
}

impl Default for BoardPath {
    fn default() -> Self {
        Self::root()
    }
}

impl fmt::Display for BoardPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.has_root() {
            true => out.pad(&self.0.to_string_lossy()),
            false => out.pad(&self.with_slashes()),
        }
    }
}

/// A folder unpacked from a DOS archive can have a name that is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Raw(OsString),
}

impl From<BoardPath> for Stored {
    fn from(path: BoardPath) -> Self {
        match path.0.to_str() {
            Some(_) => Self::Text(path.with_slashes()),
            None => Self::Raw(path.0.as_os_str().to_owned()),
        }
    }
}

impl From<Stored> for BoardPath {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Text(text) => Self::new(text),
            Stored::Raw(raw) => Self::new(raw),
        }
    }
}
