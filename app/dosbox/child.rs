//! A process that cannot outlive this one, even if this one is killed.

use std::collections::BTreeMap;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;

use super::cleanup::locked;

/// By process id. They are kept here so that a signal can end them all.
static RUNNING: Mutex<BTreeMap<u32, (Child, Guard)>> = Mutex::new(BTreeMap::new());

/// Dropping it ends the process and any that it has started.
pub(super) struct GuardedChild(u32);

impl GuardedChild {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut running = locked(&RUNNING);
        let (child, guard) = Guard::spawn(command)?;
        let id = child.id();
        running.insert(id, (child, guard));
        Ok(Self(id))
    }

    /// As [`spawn`](Self::spawn), but even root's process cannot write to a file that is marked read-only.
    pub fn spawn_without_override(command: &mut Command) -> io::Result<Self> {
        // The right is taken from one thread, and so from the programs that this thread starts.
        let spawn = || {
            #[cfg(target_os = "linux")]
            give_up_override();
            Self::spawn(command)
        };
        std::thread::scope(|scope| scope.spawn(spawn).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// `None` while it runs.
    pub fn exit_status(&self) -> Option<ExitStatus> {
        match locked(&RUNNING).get_mut(&self.0) {
            Some((child, _)) => child.try_wait().unwrap_or(Some(ExitStatus::default())),
            None => Some(ExitStatus::default()),
        }
    }

    pub fn end(&self) {
        // The lock is held throughout, so that a signal cannot find the process half ended.
        locked(&RUNNING).remove(&self.0).into_iter().for_each(end);
    }
}

impl Drop for GuardedChild {
    fn drop(&mut self) {
        self.end();
    }
}

/// It fails for any user but root, who has nothing to give up.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn give_up_override() {
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
    // SAFETY: this option of `prctl` takes one number and no pointer.
    unsafe { libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) };
}

fn end((mut child, guard): (Child, Guard)) {
    drop(guard);
    // Both fail only when the process is gone already.
    let _ = child.kill();
    let _ = child.wait();
}

/// For a program that is about to exit: whoever asks about a process afterwards waits for ever.
pub(super) fn end_all() {
    let mut running = locked(&RUNNING);
    std::mem::take(&mut *running).into_values().for_each(end);
    std::mem::forget(running);
}

/// A shell that leads the process's group, and ends that group when its pipe from us closes.
/// In a group of its own, DOSBox also does not get the signal by which a board says that its caller has gone.
#[cfg(unix)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    /// TERM comes first, because it makes DOSBox write out what a door has saved.
    const SCRIPT: &str = "trap '' HUP INT TERM; read line; kill -TERM 0; sleep 0.3; kill -KILL 0";

    fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", Self::SCRIPT]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = Self(shell.current_dir("/").process_group(0).spawn()?);
        Ok((command.process_group(guard.0.id().cast_signed()).spawn()?, guard))
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

/// A job, whose processes Windows ends when its only handle closes.
#[cfg(windows)]
struct Guard(std::os::windows::io::OwnedHandle);

#[cfg(windows)]
#[allow(unsafe_code)]
impl Guard {
    fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
        use windows_sys::Win32::System::JobObjects::{
            AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
            JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
        };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the new handle is checked and has no other owner, and `limits` is as large as the call is told.
        let guard = unsafe {
            let job = CreateJobObjectW(std::ptr::null(), std::ptr::null());
            if job.is_null() {
                return Err(io::Error::last_os_error());
            }
            let (facts, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
            SetInformationJobObject(job, JobObjectExtendedLimitInformation, facts, size);
            Self(OwnedHandle::from_raw_handle(job))
        };
        let child = command.spawn()?;
        // SAFETY: both handles are open. Should Windows refuse, MONITOR.COM still ends a DOSBox that has lost us.
        unsafe { AssignProcessToJobObject(guard.0.as_raw_handle(), child.as_raw_handle()) };
        Ok((child, guard))
    }
}
