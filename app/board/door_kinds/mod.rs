//! The kinds of door that a board knows. Each is one TOML file: built in from `door-kinds/`, or the sysop's own.

mod kind;
mod read;
mod setting;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

pub use doorwright_formats::door_config::Role;
use include_dir::{Dir, include_dir};
pub use kind::{CodedRules, ConfigKind, DROP_FOLDER, DoorKind, NODE, NodeFacts};
pub use read::KindFileError;
pub use setting::{Setting, ValueType};

use super::{Board, BoardPath, FileKind};

/// The folder of the sysop's own kinds, in `.doorwright/` and in the user's config folder.
pub const KINDS_FOLDER: &str = "doors";

static BUILT_IN_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/door-kinds");

static BUILT_IN: LazyLock<DoorKinds> = LazyLock::new(|| {
    let files = BUILT_IN_FILES.files().map(|file| (BoardPath::new(file.path()), file.contents()));
    DoorKinds { kinds: Vec::new(), mistakes: Vec::new() }.with(files)
});

/// A clone is cheap, and the default holds the built-in kinds.
#[derive(Debug, Clone)]
pub struct DoorKinds {
    /// The sysop's own come first.
    kinds: Vec<Arc<DoorKind>>,
    mistakes: Vec<(BoardPath, KindFileError)>,
}

impl Default for DoorKinds {
    fn default() -> Self {
        Self::clone(&BUILT_IN)
    }
}

impl DoorKinds {
    pub fn all(&self) -> &[Arc<DoorKind>] {
        &self.kinds
    }

    /// The kind whose file is `id`.toml.
    pub fn get(&self, id: &str) -> Option<&Arc<DoorKind>> {
        self.kinds.iter().find(|kind| kind.id == id)
    }

    /// The kind of a door whose folder holds files of these names, in capitals.
    pub fn recognise(&self, names: &[String]) -> Option<&Arc<DoorKind>> {
        self.kinds.iter().find(|kind| kind.is_in(names))
    }

    /// The sysop's files that could not be used, and why.
    pub fn mistakes(&self) -> &[(BoardPath, KindFileError)] {
        &self.mistakes
    }

    /// Adds the kinds in `files`. Each takes the place of an earlier one whose file has the same name.
    fn with<'a>(mut self, files: impl Iterator<Item = (BoardPath, &'a [u8])>) -> Self {
        let mut read = BTreeMap::new();
        for (path, bytes) in files {
            let id = path.as_path().file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            match read::parse(&id, bytes) {
                Ok(kind) => drop(read.insert(id, (kind, path, bytes))),
                Err(mistake) => self.mistakes.push((path, mistake)),
            }
        }
        let mut read: Vec<_> = read.into_values().collect();
        read.sort_by_key(|(kind, ..)| kind.configs_of.is_some());
        for (mut kind, path, bytes) in read {
            if let Some(other) = &kind.configs_of {
                let Some(model) = self.get(other) else {
                    let message = format!("There is no kind of door called \"{other}\".");
                    self.mistakes.push((path, KindFileError::at_key(bytes, "configs_of", message)));
                    continue;
                };
                kind.configs.splice(..0, model.configs.iter().cloned());
            }
            self.kinds.retain(|known| known.id != kind.id);
            self.kinds.insert(0, Arc::new(kind));
        }
        self
    }
}

impl CodedRules {
    /// The built-in kind that has these rules. The simulations and the doctor take its names and limits from it.
    fn kind(self) -> Option<&'static Arc<DoorKind>> {
        BUILT_IN.kinds.iter().find(|kind| kind.rules == Some(self))
    }

    /// The config that the door reads on a node, or when it is started without one.
    pub fn config_name(self, node: Option<u8>) -> String {
        self.kind()
            .and_then(|kind| kind.configs.first())
            .map(|config| config.file_name(node))
            .unwrap_or_default()
    }

    pub fn has_node(self, node: u8) -> bool {
        self.kind().is_some_and(|kind| (1..=kind.last_node()).contains(&node))
    }
}

impl Board {
    pub fn door_kinds(&self) -> &DoorKinds {
        &self.door_kinds
    }

    /// The kind of the door in `folder`, counting unsaved files.
    pub fn kind_in(&self, folder: &BoardPath) -> Option<&Arc<DoorKind>> {
        self.door_kinds.recognise(&self.dos_names_in(folder))
    }

    /// Every folder that holds a door of this kind, in order of path.
    pub fn folders_of(&self, kind: &DoorKind) -> Vec<BoardPath> {
        // Most folders are ruled out without going through their names.
        let starts: Vec<_> = kind.name_starts().collect();
        let listed = self.folders.iter().filter(|(_, entries)| {
            starts.iter().any(|start| {
                let first = entries.partition_point(|entry| entry.dos_name.as_str() < *start);
                entries.get(first).is_some_and(|entry| entry.dos_name.starts_with(start))
            })
        });
        let likely: BTreeSet<_> =
            listed.map(|(folder, _)| folder.clone()).chain(self.unsaved().map(BoardPath::parent)).collect();
        likely.into_iter().filter(|folder| kind.is_in(&self.dos_names_in(folder))).collect()
    }

    /// The files directly in `folder`, read or not, counting unsaved creations and deletions.
    pub fn files_in(&self, folder: &BoardPath) -> Vec<BoardPath> {
        let entries = self.entries(folder).unwrap_or_default().iter();
        let on_disk = entries.filter(|entry| entry.kind == super::EntryKind::File);
        let mut files: BTreeSet<_> = on_disk.map(|entry| folder.join(&entry.name)).collect();
        let below = self
            .documents
            .range(folder.clone()..)
            .take_while(|(path, _)| path.as_path().starts_with(folder.as_path()));
        for (path, document) in below.filter(|(path, _)| path.as_path().parent() == Some(folder.as_path())) {
            match document.exists() {
                true => files.insert(path.clone()),
                false => files.remove(path),
            };
        }
        files.into_iter().collect()
    }

    /// Their names, in capitals.
    pub fn dos_names_in(&self, folder: &BoardPath) -> Vec<String> {
        self.files_in(folder).iter().map(BoardPath::dos_name).collect()
    }

    /// The board's own files come last, so they win over those in the user's config folder.
    pub(super) fn read_door_kinds(&mut self) {
        let mut paths: Vec<_> = self.files_of(FileKind::DoorKind).collect();
        paths.sort_by_key(|path| !path.as_path().has_root());
        let files = paths.into_iter().filter_map(|path| Some((path.clone(), self.bytes(path)?.as_slice())));
        self.door_kinds = Arc::new(DoorKinds::default().with(files));
    }
}
