//! The signals that stop a run.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use signal_hook::consts::signal;

use super::terminal;
use crate::engine::gpu::tune::exit_if_tuning;
use crate::error::Error;
use crate::progress::Progress;

const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// A signal that comes again within this time is the same request: `timeout` sends each twice.
const ECHO: Duration = Duration::from_millis(100);

/// The first Ctrl-C, `kill` or closing of the terminal cancels `progress`, so that the run can
/// leave a snapshot. A second Ctrl-C or `kill` ends the process at once.
pub fn cancel_on_interrupt(progress: Progress) {
    if let Err(error) = watch(progress) {
        terminal::warnings([format!("Ctrl-C will lose the work so far: {error}")]);
    }
}

fn watch(progress: Progress) -> io::Result<()> {
    let [is_asked, has_hung_up]: [Arc<AtomicBool>; 2] = Default::default();
    let flags = [Arc::clone(&is_asked), Arc::clone(&has_hung_up)];
    thread::Builder::new().name("signals".into()).spawn(move || {
        let wait_for = |flags: &[Arc<AtomicBool>]| {
            while !flags.iter().any(|flag| flag.load(Relaxed)) {
                thread::sleep(BETWEEN_LOOKS);
            }
        };
        wait_for(&flags);
        progress.cancel();
        thread::sleep(ECHO);
        let [is_asked, _] = flags;
        is_asked.store(false, Relaxed);
        wait_for(&[is_asked]);
        let status = Error::Cancelled.exit_status();
        exit_if_tuning(status);
        std::process::exit(status.into())
    })?;
    catch(signal::SIGINT, &is_asked)?;
    catch(signal::SIGTERM, &is_asked)?;
    #[cfg(unix)]
    {
        catch(signal::SIGHUP, &has_hung_up)?;
        // A write past `ulimit -f` then fails as one to a full disk does.
        catch(signal::SIGXFSZ, &Arc::default())?;
    }
    Ok(())
}

/// Has `signal` raise `flag`, unless whoever started this process wants it ignored, as `nohup` does.
fn catch(signal: c_int, flag: &Arc<AtomicBool>) -> io::Result<()> {
    if !is_ignored(signal) {
        signal_hook::flag::register(signal, Arc::clone(flag))?;
    }
    Ok(())
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`. With no new action given, the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
