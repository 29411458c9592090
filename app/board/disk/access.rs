//! Owners, permissions and access lists of what a save creates, so that one user's save does not lock out another.
//!
//! All of it is best effort: only root may give a file away, and FAT has no permissions.

#[cfg(unix)]
pub(super) use unix::*;
#[cfg(not(unix))]
pub(super) use windows::*;

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    use std::path::Path;

    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr, listxattr};

    const READ_AND_WRITE: u32 = 0o666;
    const WRITE: u32 = 0o222;
    const OWNER_WRITES: u32 = 0o200;
    /// Linux's limit for one extended attribute, and for the list of their names.
    const LARGEST_ATTRIBUTE: usize = 64 << 10;

    /// Gives `file`, which is at `path`, the owner, group, mode and access list of `like`.
    pub fn copy(file: &File, _path: &Path, like: &Path) {
        let Ok(old) = fs::metadata(like) else { return };
        // The folder may have given it a list that `like` does not have.
        let _ = fremovexattr(file, "system.posix_acl_access");
        // Access lists are extended attributes, Samba's too.
        let (mut names, mut value) = (vec![0; LARGEST_ATTRIBUTE], vec![0; LARGEST_ATTRIBUTE]);
        let length = listxattr(like, &mut names[..]).unwrap_or(0);
        for name in names[..length].split(|byte| *byte == 0).filter(|name| !name.is_empty()) {
            if let Ok(length) = getxattr(like, name, &mut value[..]) {
                let _ = fsetxattr(file, name, &value[..length], XattrFlags::empty());
            }
        }
        set(file, &old, old.mode());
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

    /// A file that stops being read-only can be written by those of its readers who can write to its folder.
    pub fn set_read_only(path: &Path, read_only: bool) {
        let (Ok(file), Some(Ok(folder))) = (fs::metadata(path), path.parent().map(fs::metadata)) else {
            return;
        };
        if file.permissions().readonly() != read_only {
            let writers = OWNER_WRITES | (file.mode() >> 1 & folder.mode() & WRITE);
            let mode = if read_only { file.mode() & !WRITE } else { file.mode() | writers };
            let _ = fs::set_permissions(path, Permissions::from_mode(mode));
        }
    }

    /// Replaces or removes a file that may be read-only, which only Windows minds.
    pub fn despite_read_only(_: &Path, operation: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        operation()
    }

    /// The device and inode of a file that has hard links. Replacing it by a rename would break those.
    pub fn hard_link_id(path: &Path) -> Option<(u64, u64)> {
        fs::metadata(path).ok().filter(|file| file.nlink() > 1).map(|file| (file.dev(), file.ino()))
    }
}

#[cfg(not(unix))]
mod windows {
    use std::fs::{self, File};
    use std::io;
    use std::os::windows::ffi::OsStrExt;
    use std::path::Path;

    use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, GetFileSecurityW, SetFileSecurityW};

    /// An access list takes at most 64 KB, and what describes it a little more.
    const LARGEST_DESCRIPTOR: usize = 68 << 10;

    #[allow(unsafe_code)]
    pub fn copy(_: &File, path: &Path, like: &Path) {
        let wide = |path: &Path| path.as_os_str().encode_wide().chain([0]).collect::<Vec<_>>();
        let (path, like) = (wide(path), wide(like));
        let (mut descriptor, mut needed) = (vec![0_u64; LARGEST_DESCRIPTOR / 8], 0);
        let (buffer, what) = (descriptor.as_mut_ptr().cast(), DACL_SECURITY_INFORMATION);
        // SAFETY: both names end in a zero, and the buffer is aligned and as long as is said.
        unsafe {
            if GetFileSecurityW(like.as_ptr(), what, buffer, LARGEST_DESCRIPTOR as u32, &mut needed) != 0 {
                SetFileSecurityW(path.as_ptr(), what, buffer);
            }
        }
    }

    /// A new file inherits its folder's access list by itself.
    pub fn inherit(_: &File, _: &Path) {}

    pub fn set_read_only(path: &Path, read_only: bool) {
        if let Ok(mut permissions) = fs::metadata(path).map(|file| file.permissions()) {
            permissions.set_readonly(read_only);
            let _ = fs::set_permissions(path, permissions);
        }
    }

    pub fn despite_read_only(path: &Path, operation: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        if !fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
            return operation();
        }
        set_read_only(path, false);
        operation().inspect_err(|_| set_read_only(path, true))
    }

    pub fn hard_link_id(_: &Path) -> Option<(u64, u64)> {
        None
    }
}
