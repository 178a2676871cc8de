//! Starting other programs.

use std::ffi::OsStr;
use std::process::Command;

/// A command for a program that the user is not to see. On Windows it would otherwise get a
/// console of its own, when agar has none.
pub fn hidden(program: impl AsRef<OsStr>) -> Command {
    #[cfg_attr(not(windows), allow(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}
