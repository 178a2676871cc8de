//! Ends the program with status 3 when memory runs out where nothing checks for it.
//!
//! Large allocations are refused with an error. A small one that fails aborts the process instead,
//! be it in Rust's library, in the C library as a thread starts, or in a driver.

use std::io;

use signal_hook::consts::SIGABRT;
use signal_hook::low_level;

const MESSAGE: &str =
    "error: this process has run out of memory; raise its limit, or use a smaller board\n";

/// The status of [`Error::Allocation`](crate::error::Error::Allocation).
const STATUS: i32 = 3;

pub fn end_cleanly_when_out_of_memory() {
    let on_abort = || {
        if is_out_of_memory() {
            // SAFETY: the pointer and the length are those of one string.
            unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
            low_level::exit(STATUS);
        }
        let _ = low_level::emulate_default_handler(SIGABRT);
    };
    // SAFETY: the handler only makes system calls. It takes no lock, and allocates nothing.
    // If it cannot be set, an abort stays an abort.
    let _ = unsafe { low_level::register(SIGABRT, on_abort) };
}

/// Whether this thread's last failure was for want of memory, or there is hardly any to be had.
fn is_out_of_memory() -> bool {
    const LITTLE: usize = 4 << 20;
    io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory
        || memmap2::MmapMut::map_anon(LITTLE).is_err()
}
