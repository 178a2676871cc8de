//! Allocations that are refused with a message, where the system would kill the process.

use bytemuck::Zeroable;

use crate::error::{Error, Result};

/// Asking the system takes longer than a small allocation does.
const WORTH_CHECKING: u64 = 64 << 20;

/// The bytes that this process can still expect to get, if the system says.
fn available() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0)?;
    // A container's file cache gives way to us, so only its resident memory counts as taken.
    let container = system.cgroup_limits().map(|c| c.total_memory.saturating_sub(c.rss));
    Some(container.map_or(machine, |container| container.min(machine)))
}

/// Refuses if `needed` more bytes for `what` ("a 9 × 9 board") would not fit in memory.
pub fn check(needed: u64, what: impl FnOnce() -> String) -> Result<()> {
    match (needed >= WORTH_CHECKING).then(available).flatten() {
        Some(available) if available < needed => {
            Err(Error::Memory { what: what(), needed, holder: "this machine".into(), available })
        }
        _ => Ok(()),
    }
}

/// `length` zeroes for `what`.
pub fn zeroed<T: Zeroable>(length: u64, what: impl Fn() -> String) -> Result<Vec<T>> {
    let needed = length.saturating_mul(size_of::<T>() as u64);
    check(needed, &what)?;
    (usize::try_from(length).ok())
        .and_then(|length| bytemuck::allocation::try_zeroed_vec(length).ok())
        .ok_or_else(|| Error::Allocation { what: what(), needed })
}
