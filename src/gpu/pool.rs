//! Buffers that are used again and again, so that a steady frame makes none.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use wgpu::{Buffer, BufferUsages};

/// A larger buffer is freed as soon as it has been used.
const LARGEST_KEPT: u64 = 1 << 26;
const UNUSED_FOR: Duration = Duration::from_secs(5);

/// A buffer that nobody else gets while a clone of this lives. It holds whatever its last user
/// left. The queue keeps its order, so it may be dropped as soon as its commands are submitted.
pub type Lease = Arc<Buffer>;

/// Each buffer, and when it was last leased.
#[derive(Default)]
pub struct Pool(Mutex<Vec<(Lease, Instant)>>);

impl Pool {
    /// A buffer of at least `size` bytes. `make` makes one of a given size.
    pub fn lease(&self, size: u64, usage: BufferUsages, make: impl FnOnce(u64) -> Buffer) -> Lease {
        if size > LARGEST_KEPT {
            return Arc::new(make(size));
        }
        let size = size.max(4096).next_power_of_two();
        let is_free = |lease: &Lease| Arc::strong_count(lease) == 1;
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let suits =
            |lease: &Lease| is_free(lease) && lease.size() == size && lease.usage() == usage;
        let index = kept.iter().position(|(lease, _)| suits(lease));
        let lease = index.map_or_else(|| Arc::new(make(size)), |index| kept.swap_remove(index).0);
        kept.retain(|(lease, since)| !is_free(lease) || since.elapsed() < UNUSED_FOR);
        kept.push((lease.clone(), Instant::now()));
        lease
    }
}
