//! Leaving nothing behind: private folders and DOSBoxes go when we end, however that happens.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::time::Duration;
use std::{io, mem, thread};

const PREFIX: &str = "doorwright-dos-";
/// Locked for as long as the folder is in use.
const LOCK: &str = "lock";
/// A folder without a lock is being made at this moment, unless it is older than this.
const LONGEST_UNLOCKED: Duration = Duration::from_secs(3600);

/// Each folder in use, with its lock.
static FOLDERS: Mutex<BTreeMap<PathBuf, File>> = Mutex::new(BTreeMap::new());
/// Shared by whoever writes in a folder. A signal takes it for good.
static WRITING: RwLock<()> = RwLock::new(());
static ONLY_NOTES_SIGNALS: AtomicBool = AtomicBool::new(false);
static WAS_SIGNALLED: AtomicBool = AtomicBool::new(false);

/// A temporary folder that only this user can enter. Dropping it removes it.
pub(super) struct PrivateFolder(PathBuf);

impl PrivateFolder {
    pub fn new() -> io::Result<Self> {
        watch_signals();
        let _writing = WRITING.read();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir()?;
        // It gets its name once it is locked, so that no sweep finds it free.
        let unnamed = folder.path().join("new");
        let lock = File::create(&unnamed)?;
        // Where the disk has no locks, a sweep cannot take this one either.
        let _ = lock.try_lock();
        fs::rename(unnamed, folder.path().join(LOCK))?;
        let path = folder.keep();
        locked(&FOLDERS).insert(path.clone(), lock);
        static SWEPT: Once = Once::new();
        SWEPT.call_once(|| sweep(&path));
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Runs `write`, which could otherwise make the folder anew just after a signal has removed it.
    pub fn change<T>(&self, write: impl FnOnce() -> T) -> T {
        let _writing = WRITING.read();
        write()
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        let _writing = WRITING.read();
        locked(&FOLDERS).remove(&self.0);
        remove(&self.0);
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The lock goes last, so that the next sweep finishes a removal that was cut short. Links are not followed.
fn remove(folder: &Path) {
    let inside = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in inside.filter(|entry| entry.path().is_dir()) {
        let _ = fs::remove_dir_all(entry.path());
    }
    let _ = fs::remove_dir_all(folder);
}

/// Removes the folders beside `own` that a killed Doorwright of this user has left.
fn sweep(own: &Path) {
    let (Some(parent), Ok(own_facts)) = (own.parent(), own.metadata()) else { return };
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if !entry.file_name().to_string_lossy().starts_with(PREFIX) || entry.path() == own {
            continue;
        }
        let Ok(facts) = entry.metadata() else { continue };
        let is_old = || facts.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age > LONGEST_UNLOCKED));
        let is_left = || match File::open(entry.path().join(LOCK)) {
            Ok(lock) => lock.try_lock().is_ok(),
            Err(_) => is_old(),
        };
        if facts.is_dir() && owner(&facts) == owner(&own_facts) && is_left() {
            remove(&entry.path());
        }
    }
}

#[cfg(unix)]
fn owner(facts: &fs::Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::uid(facts)
}

/// Each user has a temporary folder of their own.
#[cfg(not(unix))]
fn owner(_: &fs::Metadata) -> u32 {
    0
}

/// From here on, a signal to stop only sets the flag that this gives. Its reader must then end in good order.
pub fn defer_signals() -> &'static AtomicBool {
    ONLY_NOTES_SIGNALS.store(true, SeqCst);
    watch_signals();
    &WAS_SIGNALLED
}

/// Whether the program should now end. If so, all other threads stand still at their next use of DOSBox.
fn clean_up_for_signal() -> bool {
    WAS_SIGNALLED.store(true, SeqCst);
    if ONLY_NOTES_SIGNALS.load(SeqCst) {
        return false;
    }
    super::child::end_all();
    mem::forget(WRITING.write());
    mem::take(&mut *locked(&FOLDERS)).into_keys().for_each(|folder| remove(&folder));
    true
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    /// As `nohup` arranges for SIGHUP.
    #[allow(unsafe_code)]
    fn is_ignored(signal: i32) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let heeded = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|signal| !is_ignored(*signal));
        let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
        thread::spawn(move || {
            for signal in signals.forever().filter(|_| clean_up_for_signal()) {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn watch_signals() {
    /// Returning 0 lets Windows end the program. It does so anyway once a closing console's handler returns.
    unsafe extern "system" fn handle(_: u32) -> i32 {
        while !clean_up_for_signal() {
            thread::park();
        }
        0
    }

    static STARTED: Once = Once::new();
    // SAFETY: `handle` has the signature that Windows calls, and lasts as long as the program.
    STARTED.call_once(|| unsafe {
        windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(handle), 1);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_removes_only_our_folders_that_nobody_uses() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = |name: &str| temporary.path().join(name);
        let names = [
            "doorwright-dos-left",
            "doorwright-dos-new",
            "doorwright-dos-own",
            "doorwright-dos-used",
            "other",
        ];
        for name in names {
            fs::create_dir_all(folder(name).join("C")).unwrap();
            fs::write(folder(name).join(if name.ends_with("new") { "new" } else { LOCK }), "").unwrap();
        }
        let used = File::open(folder("doorwright-dos-used").join(LOCK)).unwrap();
        used.lock().unwrap();
        sweep(&folder("doorwright-dos-own"));
        assert_eq!(names.map(|name| folder(name).exists()), [false, true, true, true, true]);
    }
}
