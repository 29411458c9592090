//! On Windows, Doorwright is a console program, so that commands print and batch files wait for their
//! exit codes. Opening the window lets go of a console that was made just for it.

#[cfg(windows)]
#[allow(unsafe_code)]
pub(super) fn release() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut processes = [0; 2];
    // SAFETY: the buffer is as long as the call is told, and Rust ignores output once there is no console.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }
}

#[cfg(not(windows))]
pub(super) fn release() {}
