//! What the scanner learns of a file without reading all of it.

use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use doorwright_formats::is_dos_name;

use crate::board::disk::host_paths::short_name;
use crate::board::listing::executable::{PROGRAM_START_BYTES, is_windows_program};
use crate::board::{BoardPath, Entry, EntryKind};

/// Enough of a file's metadata to notice that it was written.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct FileStamp {
    pub size: u64,
    pub modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let of = |metadata: Metadata| Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
        };
        fs::metadata(path).ok().map(of)
    }
}

/// A link to each folder with a long name, under the name that DOS knows it by.
pub(super) fn short_names(folder: &BoardPath, host: &Path, entries: &[Entry]) -> Vec<Entry> {
    let link = |entry: &Entry| {
        let target = match &entry.kind {
            EntryKind::File => return None,
            _ if entry.dos_name.is_ascii() && is_dos_name(&entry.dos_name) => return None,
            EntryKind::Folder => folder.join(&entry.name),
            EntryKind::Link(target) => target.clone(),
        };
        Some(Entry::new(short_name(&host.join(&entry.name))?, EntryKind::Link(target)))
    };
    entries.iter().filter_map(link).collect()
}

pub(super) fn mark_windows_programs(folder: &Path, entries: &mut [Entry]) {
    /// A folder with more programs than this is a download area, and slow to look into.
    const MOST_PROGRAMS: usize = 100;
    let is_program = |entry: &&mut Entry| entry.kind == EntryKind::File && entry.dos_name.ends_with(".EXE");
    for entry in entries.iter_mut().filter(is_program).take(MOST_PROGRAMS) {
        let start = start_of(&folder.join(&entry.name), PROGRAM_START_BYTES);
        entry.is_windows_program = start.is_some_and(|start| is_windows_program(&start));
    }
}

pub(super) fn start_of(file: &Path, length: usize) -> Option<Vec<u8>> {
    let mut start = Vec::with_capacity(length);
    file.is_file().then(|| File::open(file)?.take(length as u64).read_to_end(&mut start))?.ok()?;
    Some(start)
}
