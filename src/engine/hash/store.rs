//! Every node that the engine knows, each once, with what it is known to become.

use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::pages::Pages;
use super::table::{self, MOST_ENTRIES, NodeTable, RUN};
use crate::space::memory;

/// A node's number. Nodes with the same cells have the same one.
pub type Id = u32;

/// Empty space, of any level.
pub const EMPTY: Id = 0;
/// The bit that a leaf's number has, and a branch's has not.
pub const LEAF: Id = 1 << 31;

/// A branch is two words of children, and a word of [`Memo`].
const BRANCH_WORDS: usize = 3;

/// A branch's middle after the last step that was asked of it, and that step's size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Memo(pub u64);

impl Memo {
    pub const NONE: Self = Self(0);
    /// A thread is at work on it.
    pub const CLAIMED: Self = Self(1);

    /// For a step of 2^`exponent` generations.
    #[inline(always)]
    pub fn new(exponent: u32, result: Id) -> Self {
        Self(u64::from(exponent + 1) << 32 | u64::from(result))
    }

    #[inline(always)]
    pub fn after(self, exponent: u32) -> Option<Id> {
        ((self.0 >> 32) as u32 == exponent + 1).then_some(self.0 as Id)
    }

    /// With the step's exponent.
    pub fn result(self) -> Option<(u32, Id)> {
        Some((((self.0 >> 32) as u32).checked_sub(1)?, self.0 as Id))
    }
}

/// The numbers that one thread has taken and not yet used.
#[derive(Clone, Default)]
pub struct Runs {
    branches: Range<u32>,
    leaves: Range<u32>,
}

pub struct NodeStore {
    pub branches: NodeTable,
    pub leaves: NodeTable,
    /// The most bytes that the two may take.
    pub budget: u64,
}

#[inline(always)]
pub fn pack([a, b, c, d]: [Id; 4]) -> [u64; 2] {
    [u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32]
}

#[inline(always)]
pub fn unpack([north, south]: [u64; 2]) -> [Id; 4] {
    [north as Id, (north >> 32) as Id, south as Id, (south >> 32) as Id]
}

impl NodeStore {
    /// It starts with the least room, which any budget is taken to have.
    pub fn new(leaf_words: usize, budget: u64) -> io::Result<Self> {
        let (branches, leaves) =
            (NodeTable::new(2, 1, 4 * RUN)?, NodeTable::new(leaf_words, 0, RUN)?);
        Ok(Self { branches, leaves, budget })
    }

    pub fn bytes(&self) -> u64 {
        self.branches.bytes() + self.leaves.bytes()
    }

    #[inline(always)]
    fn entry(&self, branch: Id) -> &[AtomicU64] {
        self.branches.entry(branch, BRANCH_WORDS)
    }

    /// Those of empty space are empty.
    #[inline(always)]
    pub fn children(&self, branch: Id) -> [Id; 4] {
        let entry = self.entry(branch);
        unpack([entry[0].load(Acquire), entry[1].load(Acquire)])
    }

    #[inline(always)]
    pub fn memo(&self, branch: Id) -> Memo {
        Memo(self.entry(branch)[2].load(Acquire))
    }

    #[inline(always)]
    pub fn set_memo(&self, branch: Id, memo: Memo) {
        self.entry(branch)[2].store(memo.0, Release);
    }

    /// A leaf's cells, as its rule has packed them.
    #[inline(always)]
    pub fn cells(&self, leaf: Id) -> &[u64] {
        self.leaves.key(leaf & !LEAF)
    }

    /// The branches with these children, or `None` if there is no room. Their waits for memory
    /// overlap, so several at once cost little more than one.
    #[inline(always)]
    pub fn join<const N: usize>(&self, families: [[Id; 4]; N], runs: &mut Runs) -> Option<[Id; N]> {
        let (mut ids, mut hashes) = ([EMPTY; N], [0; N]);
        for at in 0..N {
            hashes[at] = table::hash(&pack(families[at]));
            self.branches.prefetch_slot(hashes[at]);
        }
        for at in 0..N {
            let key = pack(families[at]);
            if key != [0; 2] {
                ids[at] = self.branches.intern(&key, hashes[at], 1, &mut runs.branches)?;
            }
        }
        Some(ids)
    }

    /// The leaf with these cells, or `None` if there is no room.
    #[inline(always)]
    pub fn leaf(&self, cells: &[u64], runs: &mut Runs) -> Option<Id> {
        if cells.iter().fold(0, |any, word| any | word) == 0 {
            return Some(EMPTY);
        }
        Some(self.leaves.intern(cells, table::hash(cells), 0, &mut runs.leaves)? | LEAF)
    }

    /// Enlarges a new store for a board of so many nodes, if the budget has room for that.
    /// Returns the bytes that the board takes.
    pub fn make_room_for(&mut self, branches: u64, leaves: u64) -> u64 {
        let bytes = branches * self.branches.entry_bytes() + leaves * self.leaves.entry_bytes();
        if bytes + self.bytes() <= self.budget && machine_has(bytes) {
            for (table, more) in [(&mut self.branches, branches), (&mut self.leaves, leaves)] {
                let capacity = (u64::from(table.capacity()) + more).min(MOST_ENTRIES.into());
                // A refusal shows when the board does not go in.
                let _ = table.grow(capacity as u32);
            }
        }
        bytes
    }

    /// Enlarges each table that is full, or says that the budget or the system will not have it.
    pub fn grow(&mut self) -> bool {
        /// A table that is smaller than this grows fourfold, and any other twofold.
        const SMALL: u64 = 8 << 20;
        let mut bytes = self.bytes();
        for table in [&mut self.branches, &mut self.leaves] {
            if table.len() < table.capacity() {
                continue;
            }
            let factor = if table.bytes() < SMALL { 4 } else { 2 };
            let capacity = table.capacity().saturating_mul(factor).min(MOST_ENTRIES);
            let more = u64::from(capacity - table.capacity()) * table.entry_bytes();
            bytes += more;
            let is_allowed = more > 0 && bytes + table.bytes_held_twice() <= self.budget;
            if !is_allowed {
                return false;
            }
            let copied = if Pages::IS_RESIZED_BY_COPY { table.bytes() } else { 0 };
            if !machine_has(more + copied) || table.grow(capacity).is_err() {
                self.budget = bytes - more;
                return false;
            }
        }
        true
    }
}

/// Whether `bytes` more would leave the rest of the program as much again, up to a point.
pub fn machine_has(bytes: u64) -> bool {
    const FOR_THE_REST: u64 = 256 << 20;
    const TRIFLE: u64 = 16 << 20;
    // Pages that are never touched cost nothing, but they do meet a limit on the address space.
    let trial = || memory::zeroed::<u8>(bytes + bytes.min(FOR_THE_REST), String::new);
    bytes < TRIFLE || trial().map(std::hint::black_box).is_ok()
}
