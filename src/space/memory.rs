//! Allocations that are refused with a message, where the system would kill the process.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use sysinfo::{CGroupLimits, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Error, Result};

/// Asking the system takes longer than a small allocation does.
const WORTH_CHECKING: u64 = 64 << 20;

/// The bytes that this process can still expect to get, if the system says.
pub fn available() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // What macOS calls available includes what other programs are using, which it would swap out.
    let machine = if cfg!(target_os = "macos") {
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    if machine == 0 {
        return None;
    }
    // Only Linux has control groups, and on Windows looking at one process lists them all.
    if !cfg!(target_os = "linux") {
        return Some(machine);
    }
    // A container's file cache gives way to us, so only its resident memory counts as taken.
    let free = |group: CGroupLimits| group.total_memory.saturating_sub(group.rss);
    let groups = [system.cgroup_limits(), own_group(&mut system)];
    Some(groups.into_iter().flatten().map(free).fold(machine, u64::min))
}

/// The limits of this process's own control group, which is where Slurm and systemd set theirs.
fn own_group(system: &mut System) -> Option<CGroupLimits> {
    let id = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
    system.process(id)?.cgroup_limits()
}

/// The limits that `ulimit -d` and `ulimit -v` set on this process, in bytes.
#[cfg(target_os = "linux")]
fn limits() -> [Option<u64>; 2] {
    use rustix::process::{Resource, getrlimit};
    [Resource::Data, Resource::As].map(|resource| getrlimit(resource).current)
}

#[cfg(not(target_os = "linux"))]
fn limits() -> [Option<u64>; 2] {
    [None; 2]
}

/// The bytes that this process may still take under `ulimit -d` and `ulimit -v`, if either is set.
pub fn headroom() -> Option<u64> {
    let left = |(limit, field): (Option<u64>, &str)| {
        let (limit, status) = (limit?, std::fs::read_to_string("/proc/self/status").ok()?);
        let taken = status.lines().find_map(|line| line.strip_prefix(field))?;
        let kibibytes: u64 = taken.trim_end_matches("kB").trim().parse().ok()?;
        Some(limit.saturating_sub(kibibytes << 10))
    };
    limits().into_iter().zip(["VmData:", "VmSize:"]).filter_map(left).min()
}

/// Whether the [`headroom`] is at least so many `bytes`, or has no end.
pub fn has_headroom(bytes: u64) -> bool {
    headroom().is_none_or(|left| left >= bytes)
}

/// Refuses if `needed` more bytes for `what` ("a 9 × 9 board") would not fit in memory, or
/// within a limit such as `ulimit -d`.
pub fn check(needed: u64, what: impl Fn() -> String) -> Result<()> {
    if needed >= WORTH_CHECKING {
        // Pages that are never touched cost nothing, but they do meet such a limit.
        std::hint::black_box(zeroed::<u8>(needed, what)?);
    }
    Ok(())
}

fn check_available(needed: u64, what: impl Fn() -> String) -> Result<()> {
    match (needed >= WORTH_CHECKING).then(available).flatten() {
        Some(available) if available < needed => {
            Err(Error::Memory { what: what(), needed, holder: "this machine".into(), available })
        }
        _ => Ok(()),
    }
}

/// For what grows by many small allocations: call it before each takes `more` bytes, with the
/// `total` that `what` then holds. It refuses while there is still some memory to stop cleanly in.
pub fn claim(more: u64, total: u64, what: impl Fn() -> String) -> Result<()> {
    static RESERVE: LazyLock<u64> = LazyLock::new(|| {
        limits().into_iter().flatten().map(|limit| limit / 4).fold(WORTH_CHECKING, u64::min)
    });
    static CLAIMED: AtomicU64 = AtomicU64::new(0);
    let (reserve, between_checks) = (*RESERVE, (*RESERVE / 4).max(1));
    if CLAIMED.fetch_add(more, Relaxed) % between_checks + more < between_checks {
        return Ok(());
    }
    match zeroed::<u8>(reserve + more, &what).map(std::hint::black_box) {
        Err(Error::Memory { what, holder, available, .. }) => {
            let held = total - more;
            let needed = total + reserve;
            Err(Error::Memory { what, needed, holder, available: held + available })
        }
        Err(_) => Err(Error::Allocation { what: what(), needed: total + reserve }),
        Ok(_) => Ok(()),
    }
}

/// `length` zeroes for `what`.
pub fn zeroed<T: Zeroable>(length: u64, what: impl Fn() -> String) -> Result<Vec<T>> {
    let needed = length.saturating_mul(size_of::<T>() as u64);
    check_available(needed, &what)?;
    (usize::try_from(length).ok())
        .and_then(|length| bytemuck::allocation::try_zeroed_vec(length).ok())
        .ok_or_else(|| Error::Allocation { what: what(), needed })
}
