//! The `agar` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    // Mesa's device-selection layer looks for Wayland, and prints "error: XDG_RUNTIME_DIR is
    // invalid or not set" on every start outside a desktop. agar chooses its own adapter.
    #[cfg(target_os = "linux")]
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet that could be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    agar::main(std::env::args_os().collect(), std::env::current_exe().ok()).into()
}
