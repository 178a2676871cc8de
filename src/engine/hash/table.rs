//! Gives each distinct key a number, from many threads at once and with no lock.
//!
//! ```text
//! index     │      │ hash, 2 │      │ hash, 1 │ hash, 3 │      │     open addressing
//! entries   │ 0: all zero │ 1: key, extra │ 2: key, extra │ 3: …     in the order of making
//! ```
//!
//! Entries that are made together are wanted together, so their order serves the cache. A key
//! that is new costs one miss, in the index. Numbers outlast growth, and the index grows by one
//! pass from end to end, as a slot's place rises with its hash.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::marks::LiveMarks;
use super::pages::Pages;
use crate::engine::prefetch::prefetch;

/// A number takes 31 bits, and the highest few are never given out.
pub const MOST_ENTRIES: u32 = (1 << 31) - (1 << 20);

/// A thread takes this many numbers at a time.
pub const RUN: u32 = 64;

/// Slots for each entry that there is room for, in halves.
const HALF_SLOTS: usize = 3;

/// Keeps a count that threads write off the cache line of what they all read.
#[repr(align(128))]
struct Apart(AtomicU32);

pub struct NodeTable {
    entries: Pages,
    index: Pages,
    slots: usize,
    /// The words of a key, and of a whole entry.
    key_words: usize,
    entry_words: usize,
    capacity: u32,
    /// The first number that no thread has taken.
    taken: Apart,
}

#[inline(always)]
pub fn hash(key: &[u64]) -> u32 {
    let mixed = key.as_chunks().0.iter().fold(0, |so_far: u64, [a, b]: &[u64; 2]| {
        let product =
            u128::from(a ^ so_far ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
        (product >> 64) as u64 ^ product as u64
    });
    (mixed >> 32) as u32
}

#[inline(always)]
fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
}

/// Puts `slot` in the first free place from its home on.
fn place(index: &mut [u64], slot: u64) {
    let mut at = home((slot >> 32) as u32, index.len());
    while index[at] != 0 {
        at = if at + 1 == index.len() { 0 } else { at + 1 };
    }
    index[at] = slot;
}

fn slots_for(capacity: u32) -> usize {
    capacity as usize * HALF_SLOTS / 2
}

impl NodeTable {
    /// A key has an even number of words.
    pub fn new(key_words: usize, extra_words: usize, capacity: u32) -> io::Result<Self> {
        let (entry_words, slots) = (key_words + extra_words, slots_for(capacity));
        Ok(Self {
            entries: Pages::new(capacity as usize * entry_words)?,
            index: Pages::new(slots)?,
            slots,
            key_words,
            entry_words,
            capacity,
            taken: Apart(AtomicU32::new(1)),
        })
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// The numbers that have been taken, of which each thread may have a run unused.
    pub fn len(&self) -> u32 {
        self.taken.0.load(Relaxed).min(self.capacity)
    }

    /// What room for one entry takes, with its share of the index and of a collection's marks.
    pub fn entry_bytes(&self) -> u64 {
        (8 * self.entry_words + 4 * HALF_SLOTS + 1) as u64
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.capacity) * self.entry_bytes()
    }

    /// What is held twice while the table changes its size: the index, and on some systems the entries.
    pub fn bytes_held_twice(&self) -> u64 {
        let copied = if Pages::IS_RESIZED_BY_COPY { self.entries.len() } else { 0 };
        8 * (self.slots + copied) as u64
    }

    /// Entry `number`. The caller says how many `words` an entry has, so that it can be a constant.
    #[inline(always)]
    pub fn entry(&self, number: u32, words: usize) -> &[AtomicU64] {
        debug_assert_eq!(words, self.entry_words);
        &self.entries[number as usize * words..][..words]
    }

    /// The key of a `number` that [`intern`](Self::intern) has given, or of 0.
    #[inline(always)]
    pub fn key(&self, number: u32) -> &[u64] {
        let key = &self.entry(number, self.entry_words)[..self.key_words];
        // SAFETY: a key is written before its number is given out, and after that only through
        // `&mut self`. Vectors cannot load atomics.
        unsafe { std::slice::from_raw_parts(key.as_ptr().cast(), key.len()) }
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u32) {
        prefetch(self.index.as_ptr().wrapping_add(home(hash, self.slots)).cast());
    }

    /// The number of `key`, which is not all zero. A new one gets the next of the thread's `run`
    /// of numbers, and `extra` words of 0 after it. `None` if the table is full.
    #[inline(always)]
    pub fn intern(
        &self,
        key: &[u64],
        hash: u32,
        extra: usize,
        run: &mut Range<u32>,
    ) -> Option<u32> {
        let (index, words) = (&self.index[..self.slots], key.len() + extra);
        let mut at = home(hash, index.len());
        loop {
            let mut slot = index[at].load(Acquire);
            if slot == 0 {
                if run.start == run.end {
                    *run = self.take_run()?;
                }
                for (word, &value) in self.entry(run.start, words).iter().zip(key) {
                    word.store(value, Relaxed);
                }
                let new = u64::from(hash) << 32 | u64::from(run.start);
                match index[at].compare_exchange(0, new, AcqRel, Acquire) {
                    Ok(_) => return run.next(),
                    Err(other) => slot = other,
                }
            }
            if (slot >> 32) as u32 == hash {
                let pairs = self.entry(slot as u32, words).iter().zip(key);
                if pairs.fold(0, |any, (word, value)| any | word.load(Relaxed) ^ value) == 0 {
                    return Some(slot as u32);
                }
            }
            at = if at + 1 == index.len() { 0 } else { at + 1 };
        }
    }

    #[cold]
    fn take_run(&self) -> Option<Range<u32>> {
        let next = |start: u32| (start < self.capacity).then_some((start + RUN).min(self.capacity));
        let start = self.taken.0.fetch_update(Relaxed, Relaxed, next).ok()?;
        let run = start..next(start)?;
        // A collection leaves old entries behind, and the next one looks at the extra words of all.
        for number in run.clone() {
            for word in &self.entry(number, self.entry_words)[self.key_words..] {
                word.store(0, Relaxed);
            }
        }
        Some(run)
    }

    /// Makes room for `capacity` entries, which keep their numbers. On failure nothing has changed.
    pub fn grow(&mut self, capacity: u32) -> io::Result<()> {
        let slots = slots_for(capacity);
        let mut index = Pages::new(slots)?;
        self.entries.resize(capacity as usize * self.entry_words)?;
        let new = &mut index.words_mut()[..slots];
        for &slot in self.index.words_mut().iter().filter(|&&slot| slot != 0) {
            place(new, slot);
        }
        self.index = index;
        self.slots = slots;
        self.capacity = capacity;
        Ok(())
    }

    /// Keeps only the entries that are marked, each under its [rank](LiveMarks::rank), and as `change`
    /// leaves it. There is then room for `capacity`, or as before if the system will not have that.
    /// No thread's run of numbers holds any more.
    pub fn compact(&mut self, marks: &LiveMarks, capacity: u32, change: impl Fn(&mut [u64])) {
        let (words, mut kept) = (self.entry_words, 1);
        let entries = self.entries.words_mut();
        for number in marks.iter().skip(1) {
            let from = number as usize * words;
            entries.copy_within(from..from + words, kept * words);
            change(&mut entries[kept * words..][..words]);
            kept += 1;
        }
        self.taken = Apart(AtomicU32::new(kept as u32));
        if capacity == self.capacity || self.resize_empty(capacity).is_err() {
            self.index.words_mut().fill(0);
        }
        self.fill_index();
    }

    fn resize_empty(&mut self, capacity: u32) -> io::Result<()> {
        let index = Pages::new(slots_for(capacity))?;
        self.entries.resize(capacity as usize * self.entry_words)?;
        self.index = index;
        self.slots = slots_for(capacity);
        self.capacity = capacity;
        Ok(())
    }

    fn fill_index(&mut self) {
        /// So many slots are fetched before the first of them is needed.
        const BATCH: u32 = 32;
        for first in (1..self.len()).step_by(BATCH as usize) {
            let (numbers, mut hashes) = (first..self.len().min(first + BATCH), [0; BATCH as usize]);
            for (number, found) in numbers.clone().zip(&mut hashes) {
                *found = hash(self.key(number));
                self.prefetch_slot(*found);
            }
            let index = &mut self.index.words_mut()[..self.slots];
            for (number, hash) in numbers.zip(hashes) {
                place(index, u64::from(hash) << 32 | u64::from(number));
            }
        }
    }
}
