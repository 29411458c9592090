//! Which of the files in doors' folders are read without being asked for.

use doorwright_formats::door_config::is_drop_file_name;

use crate::board::{BoardPath, Entry, FileGroup, is_download_list, is_text};

/// A folder with more files than this is a collection, not a door.
const MOST_ENTRIES: usize = 1000;
const LARGEST_CONFIG_OR_SCREEN: u64 = 64 * 1024;
/// For a text whose name does not say what it is.
const LARGEST_OTHER: u64 = 4 * 1024;
/// Past this many followed files, only likely configs are added.
const MOST_FOLLOWED: usize = 1500;

/// How likely a folder is to belong to a door.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FolderUse {
    HoldsProgram,
    BelowProgram,
    Unknown,
    Collection,
    /// One of the board software's own, with thousands of files that belong to no door.
    SoftwaresOwn,
}

/// Whether a folder of this name, among the entries `beside`, holds Synchronet's or Mystic's messages, source or web site.
pub(super) fn is_softwares_own(name: &str, beside: &[Entry]) -> bool {
    let has = |wanted: &str| beside.binary_search_by(|entry| entry.dos_name.as_str().cmp(wanted)).is_ok();
    let is_among = |names: &str| names.split(' ').any(|own| own == name);
    (has("CTRL") && has("EXEC") && is_among("3RDP CTRL DATA DOCS EXEC INSTALL REPO SRC WEB WEBV4"))
        || (has("MYSTIC.DAT") && is_among("DATA DOCS ECHOMAIL LOGS MSGS"))
}

impl FolderUse {
    /// `parent` is `None` at the top of a drive, whose COMMAND.COM says nothing about the folders below.
    pub fn of(entries: &[Entry], parent: Option<Self>) -> Self {
        let names = || entries.iter().map(|entry| entry.dos_name.as_str());
        if parent == Some(Self::SoftwaresOwn) {
            Self::SoftwaresOwn
        } else if entries.len() > MOST_ENTRIES || names().any(is_download_list) {
            Self::Collection
        } else if names().any(|name| FileGroup::of(name).can_be_run()) {
            Self::HoldsProgram
        } else if parent == Some(Self::HoldsProgram) {
            Self::BelowProgram
        } else {
            Self::Unknown
        }
    }

    pub fn has_door_screens(self) -> bool {
        matches!(self, Self::HoldsProgram | Self::BelowProgram)
    }

    /// Whether to read a file of this folder that starts with `start`, when `followed` are read already.
    pub fn wants(self, path: &BoardPath, size: u64, start: &[u8], followed: usize) -> bool {
        let name = path.dos_name();
        // A drop file holds a caller's password, and like a log or a flag it changes with every call.
        let is_temporary = is_drop_file_name(&name) || name.ends_with(".LOG") || name.ends_with(".FLG");
        match FileGroup::by_name(path) {
            _ if matches!(self, Self::Collection | Self::SoftwaresOwn) || size > LARGEST_CONFIG_OR_SCREEN => {
                false
            }
            FileGroup::Config => followed < 2 * MOST_FOLLOWED && is_text(start),
            _ if followed >= MOST_FOLLOWED || is_temporary => false,
            FileGroup::Screen => self.has_door_screens(),
            _ => self == Self::HoldsProgram && (1..=LARGEST_OTHER).contains(&size) && is_text(start),
        }
    }
}
