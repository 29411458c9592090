//! One file, as saved and as edited.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::{Bytes, FileKind, FileMarks};

#[derive(Clone, Default)]
pub(super) struct Document {
    pub kind: FileKind,
    pub saved: Option<Bytes>,
    pub current: Option<Bytes>,
    /// Those of `current`, if they are known and belong to it.
    pub marks: Option<FileMarks>,
    /// What the disk holds now, while it cannot be merged with `current`.
    pub clash: Option<Option<Bytes>>,
    pub unreadable: Option<String>,
    pub modified: Option<SystemTime>,
    // Derived by `refresh`.
    pub fault: Option<String>,
    pub unsaved: bool,
    pub revision: u64,
}

impl Document {
    pub fn exists(&self) -> bool {
        self.current.is_some() || self.unreadable.is_some()
    }

    pub fn refresh(&mut self) {
        self.revision = next_revision();
        // Once the edits are undone there is no clash, so the disk's version is taken.
        if self.saved == self.current
            && let Some(on_disk) = self.clash.take()
        {
            self.current.clone_from(&on_disk);
            (self.saved, self.marks) = (on_disk, None);
        }
        self.unsaved = self.saved != self.current;
        if !self.unsaved {
            self.current.clone_from(&self.saved);
        }
        let not_text =
            || self.saved.as_ref().filter(|_| !self.unsaved).and_then(|bytes| self.kind.why_not_text(bytes));
        self.fault = self.unreadable.clone().or_else(not_text);
    }
}

/// Unique across boards and their clones, so that a cache can never mistake one for another.
pub(super) fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
