//! The memory that a kernel works in.

use crate::engine::cpu::vector::{Aligned, Vector};
use crate::engine::prefetch::prefetch;

/// The most rows that a kernel is asked for in its last generation.
pub const MOST_ROWS: usize = 256;

/// The most cells that a change may spread by over all the generations of one column.
pub const MOST_SPREAD: u32 = 7;

/// What a kernel may spoil after its last row.
pub const SPOILT_ROWS: usize = 20;

pub const COLUMN_ROWS: usize = MOST_ROWS + 2 * MOST_SPREAD as usize + SPOILT_ROWS;

/// One bit plane of some strips of cells, one in each lane. Its length is fixed, so that machine
/// code finds every plane at a fixed distance from the first.
pub type Column<V> = [V; COLUMN_ROWS];

/// Makes `scratch` large enough for so many columns and slots, of vectors of so many `lanes`.
pub fn scratch_for(scratch: &mut Aligned, lanes: usize, columns: usize, slots: usize) {
    scratch.resize(scratch.len().max((columns * COLUMN_ROWS + slots) * lanes));
}

/// The first so many `columns` of `scratch`, and the rest of it.
#[inline(always)]
pub fn columns_and_slots<V: Vector>(
    scratch: &mut Aligned,
    columns: usize,
) -> (&mut [Column<V>], &mut [V]) {
    let (columns, slots) = scratch.cast::<V>().split_at_mut(columns * COLUMN_ROWS);
    (columns.as_chunks_mut().0, slots)
}

/// Memory that will soon be wanted. A kernel fetches a piece with each row, which costs nothing
/// beside its logic, whereas a burst of fetches would wait for the memory.
#[derive(Clone, Copy)]
pub struct Upcoming {
    pub next: *const u8,
    pub step: usize,
}

impl Upcoming {
    /// A column of [`MOST_ROWS`] fetches all of `words`.
    pub fn new(words: &[u64]) -> Self {
        Self { next: words.as_ptr().cast(), step: size_of_val(words).div_ceil(MOST_ROWS) }
    }

    /// Fetches only what is in the cache anyway.
    pub fn nothing() -> Self {
        static AT_HAND: [u64; 1] = [0];
        Self::new(&AT_HAND[..0])
    }

    #[inline(always)]
    pub fn fetch(&mut self) {
        prefetch(self.next);
        self.next = self.next.wrapping_add(self.step);
    }
}
