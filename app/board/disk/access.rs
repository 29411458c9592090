//! Owners and permissions of what a save creates, so that one user's save does not lock out another.
//!
//! All of it is best effort: only root may give a file away, and FAT has no permissions.
//! On Windows, new files inherit their folder's access list, so there is nothing to do.

#[cfg(unix)]
pub(super) use unix::*;
#[cfg(not(unix))]
pub(super) use windows::*;

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Metadata, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown};
    use std::path::Path;

    const READ_AND_WRITE: u32 = 0o666;
    const ROOT: u32 = 0;

    /// Gives `file` the owner, group and mode of `like`.
    pub fn copy(file: &File, like: &Metadata) {
        set(file, like, like.mode());
    }

    /// Gives `file`, a new file or folder at `path`, to whoever may use the folder that it is in.
    pub fn inherit(file: &File, path: &Path) {
        let Some(Ok(folder)) = path.parent().map(fs::metadata) else { return };
        set(file, &folder, if path.is_dir() { folder.mode() } else { folder.mode() & READ_AND_WRITE });
    }

    fn set(file: &File, owner: &Metadata, mode: u32) {
        let _ = fchown(file, None, Some(owner.gid()));
        let _ = fchown(file, Some(owner.uid()), None);
        let _ = file.set_permissions(Permissions::from_mode(mode));
    }

    /// Hands `folder` back to the owner of the folder above it, if root owns it, as it may after a save by
    /// version 0.1.0.
    pub fn return_to_owner(folder: &Path) {
        let is_roots = |entry: &Metadata| entry.uid() == ROOT;
        let Some(Ok(owner)) = folder.parent().map(fs::metadata) else { return };
        if is_roots(&owner) || !fs::symlink_metadata(folder).is_ok_and(|own| own.is_dir() && is_roots(&own)) {
            return;
        }
        for entry in walkdir::WalkDir::new(folder).contents_first(true).into_iter().flatten() {
            // A hard link may lead to somebody else's file.
            if fs::symlink_metadata(entry.path())
                .is_ok_and(|found| is_roots(&found) && (found.is_dir() || found.nlink() == 1))
            {
                let _ = lchown(entry.path(), Some(owner.uid()), Some(owner.gid()));
            }
        }
    }

    /// The device and inode of a file that has hard links. Replacing it by a rename would break those.
    pub fn hard_link_id(path: &Path) -> Option<(u64, u64)> {
        fs::metadata(path).ok().filter(|file| file.nlink() > 1).map(|file| (file.dev(), file.ino()))
    }
}

#[cfg(not(unix))]
mod windows {
    use std::fs::{File, Metadata};
    use std::path::Path;

    pub fn copy(_: &File, _: &Metadata) {}

    pub fn inherit(_: &File, _: &Path) {}

    pub fn return_to_owner(_: &Path) {}

    pub fn hard_link_id(_: &Path) -> Option<(u64, u64)> {
        None
    }
}
