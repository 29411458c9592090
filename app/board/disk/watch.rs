//! File change events from the operating system. Polling finds what it misses, so its failures are harmless.

use std::path::{Path, PathBuf};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::board::Update;

/// Windows keeps a watched folder open, and will then not rename any folder above it.
const WATCHES_ROOT_ONLY: bool = cfg!(windows);

pub(super) struct Watch(Option<RecommendedWatcher>);

impl Watch {
    pub fn new(root: &Path, touched: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let on_event = move |event: notify::Result<Event>| match event {
            // Reading a file is an event too, and would start the next read.
            Ok(event) if !matches!(event.kind, EventKind::Access(_)) => touched(event.paths),
            _ => {}
        };
        let mut watcher = notify::recommended_watcher(on_event).ok();
        if let Some(watcher) = watcher.as_mut().filter(|_| WATCHES_ROOT_ONLY) {
            let _ = watcher.watch(root, RecursiveMode::Recursive);
        }
        Self(watcher)
    }

    /// Watches folders rather than files, because editors replace files.
    pub fn follow(&mut self, root: &Path, update: &Update) {
        let Some(watcher) = self.0.as_mut().filter(|_| !WATCHES_ROOT_ONLY) else { return };
        for (folder, entries) in &update.folders {
            let _ = match entries {
                Some(_) => watcher.watch(&folder.under(root), RecursiveMode::NonRecursive),
                None => watcher.unwatch(&folder.under(root)),
            };
        }
    }
}
