//! No console window behind the app, on Windows.
//!
//! This is a console program, since shells wait for no other kind and so lose its output and exit
//! code. The manifest asks Windows 11 to open no console for it. Older versions open one anyway.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

/// Closes a console that was opened just for us. Gives whether a shell's console remains.
#[allow(unsafe_code)]
pub fn leave_unless_shared() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the pointer and the length describe `processes`.
    let attached = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) };
    if attached == 1 {
        // SAFETY: it takes no arguments, and nothing of ours holds a handle to the console.
        unsafe { FreeConsole() };
    }
    attached > 1
}
