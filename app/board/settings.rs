//! What Doorwright remembers about a board: `.doorwright/board.toml`.
//!
//! It is a document like any other, so changing it is undone, merged and saved with the rest.

mod comments;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use doorwright_formats::spitfire::door_screen::KeptEntries;
use doorwright_formats::trivia::questions::Layout;
use serde::{Deserialize, Serialize};

use super::{Board, BoardPath, Change, FileKind, LaunchedDoor, Refusal};

pub const OWN_FOLDER: &str = ".doorwright";

/// The format version of everything in [`OWN_FOLDER`].
pub const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// 0 if the file names none.
    #[serde(default)]
    version: u32,
    /// The oldest backups go once all of them take more than this.
    pub backup_megabytes: u32,
    /// What runs the board's batch files, once the sysop has said.
    pub shell: Option<Shell>,
    /// The doctor's rules that are switched off.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub silenced: BTreeSet<String>,
    /// The flags and suggestions for uploads that are switched off.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub flags_off: BTreeSet<String>,
    /// The entries that the sysop took off the starter list of swear words.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub allowed_words: BTreeSet<String>,
    /// Each drive's host folder: absolute, or relative to the board's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub drives: BTreeMap<char, PathBuf>,
    /// The doors that `door launch` starts, by the name in its command.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub launch: BTreeMap<String, LaunchedDoor>,
    /// The DOS paths of the batch files that the sysop has named as nightly events.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub event_files: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    folders: BTreeMap<String, FolderSettings>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    /// COMMAND.COM, or DOSBox.
    Dos,
    /// Windows' cmd.exe.
    Cmd,
}

/// What belongs to one install or SPITFIRE home.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FolderSettings {
    /// The confirmed layout of BSDATA.DAT.
    pub questions_layout: Option<Layout>,
    /// The confirmed layout of UPLOAD.DAT.
    pub uploads_layout: Option<Layout>,

    /// The confirmed errorlevel of each door letter.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub letters: BTreeMap<char, u8>,
    /// The access rule to give back to each closed door, by title.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub closed_doors: BTreeMap<String, String>,
    /// What each door ran when Doorwright last changed the doors, by title: to notice when they get crossed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub door_commands: BTreeMap<String, String>,

    /// Whether a screen is the door menu, by its name without an ending, where the sysop has said.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub door_screens: BTreeMap<String, bool>,
    /// The entries of doors that are off a screen for now, by the screen's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub kept_entries: BTreeMap<String, KeptEntries>,

    /// How many bytes of BSTRIVIA.ERR the sysop has seen.
    pub errors_seen: Option<usize>,

    /// Hint sources whose .HNT file looks older but is current, each with its own date in seconds since 1970.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub compiled_hints: BTreeMap<String, i64>,

    /// The DOS folders to copy when a door runs under DOSBox, by the door's title.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub run_folders: BTreeMap<String, Vec<String>>,

    /// The command that the manual of this folder's door wants run each night. Empty if the sysop wants no reminder.
    pub nightly: Option<String>,
    /// What `door launch` copies after each call to this folder's door.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bulletins: Vec<PublishedScores>,
}

/// A door's score file, and the bulletin to which it is copied.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublishedScores {
    pub file: BoardPath,
    pub bulletin: BoardPath,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsFault {
    #[error("A newer Doorwright wrote this (format {0}). Upgrade Doorwright to save changes to this board.")]
    Newer(u32),
    #[error(
        "Doorwright's settings for this board are damaged, so they are not used. Mend or delete the file. {0}"
    )]
    Broken(String),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            backup_megabytes: 500,
            shell: None,
            silenced: BTreeSet::new(),
            flags_off: BTreeSet::new(),
            allowed_words: BTreeSet::new(),
            drives: BTreeMap::new(),
            launch: BTreeMap::new(),
            event_files: BTreeSet::new(),
            folders: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub fn path() -> BoardPath {
        BoardPath::new(OWN_FOLDER).join("board.toml")
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, SettingsFault> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let broken = |error: toml::de::Error| {
            let before = bytes.iter().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|&&byte| byte == b'\n').count() + 1;
            SettingsFault::Broken(format!("Line {line}: {}.", error.message().trim()))
        };
        match toml::from_slice::<Self>(bytes) {
            Ok(settings) if settings.version == VERSION => Ok(settings),
            // A newer format may not read as ours at all, so its version is read alone.
            other => match toml::from_slice::<Versioned>(bytes).map_err(broken)?.version {
                newer if newer > VERSION => Err(SettingsFault::Newer(newer)),
                _ => other.map_err(broken),
            },
        }
    }

    /// The file `text`, which reads as `old`, edited to read as these settings.
    fn written_over(&self, text: &[u8], old: &Self) -> Option<String> {
        let table = |settings: &Self| toml::to_string(settings).ok()?.parse::<toml::Table>().ok();
        let edited = comments::edit(str::from_utf8(text).ok()?, &table(old)?, &table(self)?)?;
        Self::parse(edited.as_bytes()).is_ok_and(|read| read == *self).then_some(edited)
    }

    pub fn folder(&self, folder: &BoardPath) -> Option<&FolderSettings> {
        self.folders.get(&folder_key(folder))
    }

    /// Takes from `old` the set-ups of launched doors, and the rules of closed ones, that are no longer here.
    pub(super) fn recall_doors(&mut self, old: &Self) {
        self.launch = old.launch.clone().into_iter().chain(std::mem::take(&mut self.launch)).collect();
        for (name, old) in old.folders.iter().filter(|(_, folder)| !folder.closed_doors.is_empty()) {
            let rules = &mut self.folders.entry(name.clone()).or_default().closed_doors;
            *rules = old.closed_doors.clone().into_iter().chain(std::mem::take(rules)).collect();
        }
    }

    pub fn folder_mut(&mut self, folder: &BoardPath) -> &mut FolderSettings {
        self.folders.entry(folder_key(folder)).or_default()
    }

    /// The confirmed layout of a BSDATA.DAT or UPLOAD.DAT.
    pub fn layout_of(&self, path: &BoardPath) -> Option<&Layout> {
        let folder = self.folder(&path.parent())?;
        match FileKind::by_name(path)? {
            FileKind::Questions => folder.questions_layout.as_ref(),
            FileKind::Uploads => folder.uploads_layout.as_ref(),
            _ => None,
        }
    }

    /// Every confirmed layout.
    pub(super) fn layouts(&self) -> impl Iterator<Item = &Layout> {
        self.folders.values().flat_map(|folder| folder.questions_layout.iter().chain(&folder.uploads_layout))
    }

    /// The drives that the sysop mapped, as absolute folders.
    pub(super) fn drives(&self, root: &Path) -> impl Iterator<Item = (char, PathBuf)> {
        self.drives.iter().map(move |(letter, folder)| {
            let mut host = root.to_owned();
            for part in folder.components() {
                match part {
                    Component::CurDir => {}
                    Component::ParentDir => drop(host.pop()),
                    _ => host.push(part),
                }
            }
            (letter.to_ascii_uppercase(), host)
        })
    }

    /// Only the opened folder and the drives that the sysop mapped are ever written.
    pub(super) fn allows_writing(&self, root: &Path, path: &BoardPath) -> bool {
        let host = path.under(root);
        host.starts_with(root) || self.drives(root).any(|(_, folder)| host.starts_with(folder))
    }
}

/// In capitals, so that settings survive a copy that changes the case of names.
pub fn folder_key(folder: &BoardPath) -> String {
    folder.with_slashes().to_ascii_uppercase()
}

impl Board {
    /// A change to the board's settings. Join it to others with [`Change::and`].
    pub fn change_settings(
        &self,
        description: impl Into<String>,
        edit: impl FnOnce(&mut Settings),
    ) -> Result<Change, Refusal> {
        let path = Settings::path();
        if let Some(fault) = self.fault(&path) {
            return Err(Refusal::at(&path, fault));
        }
        let mut settings = self.settings().clone();
        edit(&mut settings);
        settings.folders.retain(|_, folder| *folder != FolderSettings::default());
        if settings == *self.settings() {
            return Ok(Change::new(description));
        }
        let edited = self.bytes(&path).and_then(|old| settings.written_over(old, self.settings()));
        let text = edited
            .map_or_else(|| toml::to_string(&settings), Ok)
            .map_err(|error| Refusal::at(&path, error))?;
        Ok(Change::new(description).write(&path, text.into_bytes()))
    }
}
