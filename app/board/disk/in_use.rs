//! Files that another program has open or locked. Each check fails with [`ErrorKind::ResourceBusy`].

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

/// Long enough for a door to write a record, DOS to read a batch line, or a virus scanner to look.
pub(super) const BRIEFLY: Duration = Duration::from_millis(if cfg!(test) { 250 } else { 3000 });

pub(super) fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    error.kind() == ErrorKind::ResourceBusy
        || (cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION)))
}

/// Repeats `operation` while its file is in use, for as long as `patience`.
pub(super) fn retry<T>(patience: Duration, mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match operation() {
            Err(error) if is_in_use(&error) && start.elapsed() < patience => {
                std::thread::sleep(Duration::from_millis(5));
            }
            result => return result,
        }
    }
}

/// Locks `file` until it is closed. On a share that has no locks this succeeds; saving still compares bytes.
pub(super) fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(ErrorKind::ResourceBusy.into()),
        _ => Ok(()),
    }
}

/// Fails if the file cannot be written, or another program has all or part of it locked.
pub(super) fn check_unlocked(path: &Path) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    // Samba and DOSEMU turn a door's record locks into these, which `lock` does not see.
    #[cfg(unix)]
    {
        use rustix::process::{Flock, FlockOffsetType, FlockType, fcntl_getlk};
        let (typ, offset_type) = (FlockType::WriteLock, FlockOffsetType::Set);
        let all_that_dos_reaches = Flock { start: 0, length: 1 << 32, pid: None, typ, offset_type };
        if let Ok(Some(_)) = fcntl_getlk(&file, &all_that_dos_reaches) {
            return Err(ErrorKind::ResourceBusy.into());
        }
    }
    lock(&file)
}

/// Fails if any other program has the file open. From then on, whoever opens it waits until `file` is closed.
#[cfg_attr(target_os = "linux", allow(unsafe_code))]
pub(super) fn keep_others_waiting(file: &File) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        const F_SETSIG: i32 = 10;
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(file);
        // Linux tells of a waiting program by a signal. SIGURG is ignored, where the usual one would end Doorwright.
        // SAFETY: both calls take only numbers, and the descriptor is open.
        let is_leased = unsafe {
            libc::fcntl(descriptor, F_SETSIG, libc::SIGURG) == 0
                && libc::fcntl(descriptor, libc::F_SETLEASE, libc::F_WRLCK) == 0
        };
        if is_leased {
            return Ok(());
        } else if io::Error::last_os_error().kind() == ErrorKind::WouldBlock {
            return Err(ErrorKind::ResourceBusy.into());
        }
    }
    let _ = file;
    Err(io::Error::other(
        "This file has several names, or is on a disk without hard links, so doors must wait while it is saved. \
         Only its owner can make them wait, and not over a network. Save as its owner, on the computer that holds it",
    ))
}

/// Fails if the file cannot be replaced because it is open, which only Windows minds.
pub(super) fn check_replaceable(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
    options.read(true).open(path).map(drop)
}

/// Renames a file over one that is known to be writable, so that Windows' "access denied" means that it is open.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::rename(from, to).map_err(|error| match error.kind() {
        ErrorKind::PermissionDenied if cfg!(windows) => ErrorKind::ResourceBusy.into(),
        _ => error,
    })
}
