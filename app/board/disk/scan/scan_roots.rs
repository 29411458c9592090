//! Where scanning starts: the opened folder, the drives that the sysop mapped, and the computer's own.

use std::collections::BTreeSet;

use super::Scanner;
use crate::board::settings::OWN_FOLDER;
use crate::board::{BoardPath, Content, Entry, FileKind, Settings, Update};

impl Scanner {
    /// Scans what a file that has just been read leads to.
    pub(super) fn follow_paths_in(
        &mut self,
        path: &BoardPath,
        kind: FileKind,
        text: &[u8],
        update: &mut Update,
    ) {
        use FileKind::{Batch, GuppyConfig, MainBatch, TriviaConfig};
        let host = path.under(&self.root);
        if kind == FileKind::Settings {
            let settings = Settings::parse(text).unwrap_or_default();
            let outside = settings.drives(&self.root).filter(|(_, folder)| !folder.starts_with(&self.root));
            self.mapped = outside.map(|(_, folder)| BoardPath::new(folder)).collect();
            self.update_scan_roots(update);
        } else if matches!(kind, MainBatch | Batch | TriviaConfig | GuppyConfig)
            && self.real_drives.as_mut().is_some_and(|drives| drives.note(&host, text))
        {
            self.scan_newly_named(update);
        }
    }

    /// Call when a folder's entries have changed, since a path that led nowhere may have been made.
    pub(super) fn look_for_named(&mut self, update: &mut Update) {
        if self.real_drives.as_mut().is_some_and(|drives| drives.look_again()) {
            self.scan_newly_named(update);
        }
    }

    /// Whether an entry of `folder` is to be looked at. On the computer's own drives, most are not.
    pub(super) fn wants(&self, folder: &BoardPath, entry: &Entry) -> bool {
        let Some(drives) = &self.real_drives else { return true };
        let path = folder.join(&entry.name);
        let is_in_mapped_folder = self.mapped.iter().any(|top| *top != top.parent() && path.starts_with(top));
        is_in_mapped_folder || path.as_path().starts_with(OWN_FOLDER) || drives.wants(&path.under(&self.root))
    }

    fn scan_newly_named(&mut self, update: &mut Update) {
        self.update_scan_roots(update);
        for (path, _) in self.folders.iter().filter(|(_, folder)| folder.is_partly_read) {
            self.to_list.push(path.clone());
        }
    }

    /// Starts on the drives that are new, and stops scanning those no longer mapped.
    fn update_scan_roots(&mut self, update: &mut Update) {
        let real = self.real_drives.iter().flat_map(|drives| drives.roots());
        let mut scan_roots: BTreeSet<_> = real.map(|drive| BoardPath::from_host(&self.root, drive)).collect();
        scan_roots.extend(self.mapped.iter().cloned().chain([BoardPath::root()]));
        for old in std::mem::replace(&mut self.scan_roots, scan_roots.clone()).difference(&scan_roots) {
            self.forget(old, update);
            for (path, file) in self.followed.extract_if(.., |path, _| path.starts_with(old)) {
                self.held -= file.held;
                update.files.push((path, file.kind, Content::Absent));
            }
        }
        scan_roots
            .into_iter()
            .filter(|top| !self.folders.contains_key(top))
            .for_each(|top| self.to_list.push(top));
    }
}
