//! Keeps a console from standing behind the window on Windows.
//!
//! agar is a console program, so that a shell waits for it and shows what it prints. Its manifest
//! asks for no console where it is started without one, as by a double click. Windows before 11
//! 24H2 makes one all the same, and agar closes that as it starts.

use std::io::{IsTerminal, stderr};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

use crate::error::Error;

/// Closes a console that no shell shares. Returns whether errors then have nowhere to be printed.
pub fn leave_if_unshared() -> bool {
    let (mut id, prints_to_console): (u32, bool) = (0, stderr().is_terminal());
    // SAFETY: there is room for one id, and the call writes none if there are more.
    let is_unshared = unsafe { GetConsoleProcessList(&raw mut id, 1) } == 1;
    if is_unshared && prints_to_console {
        // SAFETY: the call takes nothing. Later writes to the console fail, which agar ignores.
        unsafe { FreeConsole() };
        return true;
    }
    stderr().as_raw_handle().is_null()
}

/// Shows the error that ends agar, and waits until the user has read it.
pub fn show_instead(error: &Error) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("agar");
    dialog.set_description(error.to_string()).show();
}
