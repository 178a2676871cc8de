//! The signals that stop a run, and their like on Windows.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use super::terminal;
use crate::engine::gpu::tune::exit_if_tuning;
use crate::error::Error;
use crate::progress::Progress;

const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// A signal that comes again within this time is the same request: `timeout` sends each twice.
const ECHO: Duration = Duration::from_millis(100);

/// Raised by Ctrl-C or `kill`.
static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Raised when the terminal closes.
static HAS_HUNG_UP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The first Ctrl-C, `kill` or closing of the terminal cancels `progress`, so that the run can
/// leave a snapshot. A second Ctrl-C or `kill` ends the process at once.
pub fn cancel_on_interrupt(progress: Progress) {
    if let Err(error) = watch(progress) {
        terminal::warnings([format!("Ctrl-C will lose the work so far: {error}")]);
    }
}

fn watch(progress: Progress) -> io::Result<()> {
    thread::Builder::new().name("signals".into()).spawn(move || {
        let wait_for = |flags: &[&AtomicBool]| {
            while !flags.iter().any(|flag| flag.load(Relaxed)) {
                thread::sleep(BETWEEN_LOOKS);
            }
        };
        wait_for(&[&IS_ASKED, &HAS_HUNG_UP]);
        progress.cancel();
        thread::sleep(ECHO);
        IS_ASKED.store(false, Relaxed);
        wait_for(&[&IS_ASKED]);
        let status = Error::Cancelled.exit_status();
        exit_if_tuning(status);
        std::process::exit(status.into())
    })?;
    system::listen()
}

#[cfg(unix)]
mod system {
    use std::ffi::c_int;

    use signal_hook::consts::signal;

    use super::*;

    pub fn listen() -> io::Result<()> {
        catch(signal::SIGINT, &IS_ASKED)?;
        catch(signal::SIGTERM, &IS_ASKED)?;
        catch(signal::SIGHUP, &HAS_HUNG_UP)?;
        // A write past `ulimit -f` then fails as one to a full disk does.
        catch(signal::SIGXFSZ, &Arc::default())
    }

    /// Has `signal` raise `flag`, unless whoever started this process wants it ignored, as `nohup` does.
    fn catch(signal: c_int, flag: &Arc<AtomicBool>) -> io::Result<()> {
        if !is_ignored(signal) {
            signal_hook::flag::register(signal, Arc::clone(flag))?;
        }
        Ok(())
    }

    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeroes are a valid `sigaction`. With no new action given, the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(windows)]
mod system {
    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };
    use windows_sys::core::BOOL;

    use super::*;

    pub fn listen() -> io::Result<()> {
        // SAFETY: the handler is a plain function, which any thread may run.
        if unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) } == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(())
    }

    /// Windows runs this on a thread of its own.
    extern "system" fn handle(event: u32) -> BOOL {
        if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
            IS_ASKED.store(true, Relaxed);
            return true.into();
        }
        // The console is closing, or the user logging off. The process ends when this returns, or
        // after 5 s. So it never returns, and the run has that long to leave its snapshot and exit.
        HAS_HUNG_UP.store(true, Relaxed);
        loop {
            thread::park();
        }
    }
}
