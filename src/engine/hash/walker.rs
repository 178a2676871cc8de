//! One thread's way through a step.
//!
//! A branch of level n tells its own middle for up to 2ⁿ⁻² generations. That comes from the results
//! of nine overlapping squares of the level below, and then of four more that are made of those:
//!
//! ```text
//! ┌───┬───┬───┬───┐
//! │   │   │   │   │      ┌───┬───┬───┐
//! ├───0───1───2───┤      │ 0 │ 1 │ 2 │      ┌───┬───┐
//! │   │   │   │   │      ├───a───b───┤      │ a │ b │
//! ├───3───4───5───┤  ->  │ 3 │ 4 │ 5 │  ->  ├───┼───┤
//! │   │   │   │   │      ├───c───d───┤      │ c │ d │
//! ├───6───7───8───┤      │ 6 │ 7 │ 8 │      └───┴───┘
//! │   │   │   │   │      └───┴───┴───┘
//! └───┴───┴───┴───┘
//! ```
//!
//! Every thread starts at the root. It claims a square before working on it, and passes over those
//! that others have claimed. When only such are left, it goes into one and helps. A result is the
//! same whoever makes it, so a claim that is missed costs only time.
//!
//! To halt, a thread just returns. All that was finished is in the store, so it is back at its place
//! after one walk down from the root.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::leaf::LeafRule;
use super::store::{EMPTY, Id, Memo, NodeStore, Runs};
use crate::engine::cpu::vector::Aligned;
use crate::space::tree::LEAF_LEVEL;

/// The lowest branches, which the leaf rule steps.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// A square of a lower level is too soon done for two threads to share it.
const SHARED_LEVEL: u32 = BASE_LEVEL + 3;

/// Results between two looks at the clock.
const BETWEEN_LOOKS: u64 = 64;

/// A square about the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub id: Id,
    pub level: u32,
}

/// What the threads of one attempt at a step share.
pub struct Attempt<'a> {
    pub store: &'a NodeStore,
    pub rule: &'a LeafRule,
    pub from: Root,
    /// The step is of 2^`exponent` generations.
    pub exponent: u32,
    pub deadline: Option<Instant>,
    /// Whether there is more than one thread.
    pub is_shared: bool,
    pub is_halted: AtomicBool,
    /// Whether it was halted for want of room.
    pub is_full: AtomicBool,
}

/// What a thread keeps from one attempt to the next.
#[repr(align(128))]
pub struct Desk {
    pub runs: Runs,
    /// How many results it has made.
    pub work: u64,
    /// The branches that it was in the middle of, and their squares, when it halted.
    pub unfinished: Vec<Id>,
    leaf: Vec<u64>,
    scratch: Aligned,
}

impl Desk {
    pub fn new(rule: &LeafRule) -> Self {
        let (leaf, scratch) = (vec![0; rule.words()], rule.scratch());
        Self { runs: Runs::default(), work: 0, unfinished: Vec::new(), leaf, scratch }
    }
}

impl Attempt<'_> {
    /// How many levels the walk goes down at most. It recurses once for each.
    pub fn depth(&self) -> u32 {
        self.from.level.max(self.exponent + 1) + 2
    }

    /// The board after the step, unless the attempt is halted.
    pub fn walk(&self, desk: &mut Desk) -> Option<Root> {
        desk.unfinished.clear();
        let mut walker = Walker { attempt: self, store: self.store, desk };
        let Root { id, level } = walker.framed(self.from)?;
        let [result] = walker.results([id], level)?;
        Some(Root { id: result, level: level - 1 })
    }
}

/// Its methods give `None` once the attempt is halted.
struct Walker<'a> {
    attempt: &'a Attempt<'a>,
    store: &'a NodeStore,
    desk: &'a mut Desk,
}

impl Walker<'_> {
    /// The smallest root whose middle holds all that the step can reach.
    fn framed(&mut self, mut root: Root) -> Option<Root> {
        while root.level > BASE_LEVEL {
            let parts = self.store.children(root.id).map(|child: Id| self.store.children(child));
            if (0..16).any(|at: usize| at / 4 + at % 4 != 3 && parts[at / 4][at % 4] != EMPTY) {
                break;
            }
            let [id] = self.join([[parts[0][3], parts[1][2], parts[2][1], parts[3][0]]])?;
            root = Root { id, level: root.level - 1 };
        }
        let level = root.level.max(self.attempt.exponent + 1) + 2;
        for _ in root.level..level {
            let ([a, b, c, d], o) = (self.store.children(root.id), EMPTY);
            let children = self.join([[o, o, o, a], [o, o, b, o], [o, c, o, o], [d, o, o, o]])?;
            [root.id] = self.join([children])?;
        }
        Some(Root { id: root.id, level })
    }

    #[cold]
    fn halt_for_room<T>(&self) -> Option<T> {
        self.attempt.is_full.store(true, Relaxed);
        self.attempt.is_halted.store(true, Relaxed);
        None
    }

    #[inline(always)]
    fn join<const N: usize>(&mut self, families: [[Id; 4]; N]) -> Option<[Id; N]> {
        self.store.join(families, &mut self.desk.runs).or_else(|| self.halt_for_room())
    }

    /// The middle of `four` leaves after `generations`.
    fn step_leaves(&mut self, four: [Id; 4], generations: u32) -> Option<Id> {
        let Desk { leaf, scratch, runs, .. } = self.desk;
        let cells = four.map(|id: Id| self.store.cells(id));
        self.attempt.rule.step(cells, generations, leaf, scratch);
        self.store.leaf(leaf, runs).or_else(|| self.halt_for_room())
    }

    /// A branch of `level` makes the whole step if it can, and else as much as it can.
    #[inline(always)]
    fn exponent_at(&self, level: u32) -> u32 {
        self.attempt.exponent.min(level - 2)
    }

    #[inline(always)]
    fn results<const N: usize>(&mut self, squares: [Id; N], level: u32) -> Option<[Id; N]> {
        let mut results = [EMPTY; N];
        if self.fill(&squares, level, &mut results).is_none() {
            self.desk.unfinished.extend(squares);
            return None;
        }
        Some(results)
    }

    #[inline(always)]
    fn fill<const N: usize>(
        &mut self,
        squares: &[Id; N],
        level: u32,
        results: &mut [Id; N],
    ) -> Option<()> {
        let exponent = self.exponent_at(level);
        // A bit for each square that has no result yet.
        let mut missing = 0_u32;
        for at in 0..N {
            let known = self.store.memo(squares[at]).after(exponent);
            results[at] = known.unwrap_or(EMPTY);
            missing |= u32::from(known.is_none() & (squares[at] != EMPTY)) << at;
        }
        let mut claimed = 0_u32;
        while missing != 0 {
            let at = missing.trailing_zeros() as usize;
            missing &= missing - 1;
            let memo = self.store.memo(squares[at]);
            if let Some(result) = memo.after(exponent) {
                results[at] = result;
            } else if memo == Memo::CLAIMED {
                claimed |= 1 << at;
            } else {
                results[at] = self.make(squares[at], level)?;
            }
        }
        while claimed != 0 {
            let at = claimed.trailing_zeros() as usize;
            claimed &= claimed - 1;
            results[at] = self.help(squares[at], level)?;
        }
        Some(())
    }

    /// The result of a branch that another thread has claimed. It never waits for long, as that
    /// thread may have lost its core.
    #[inline(never)]
    fn help(&mut self, branch: Id, level: u32) -> Option<Id> {
        const PATIENCE: u32 = 200;
        for _ in 0..if level < SHARED_LEVEL { PATIENCE } else { 1 } {
            if let Some(result) = self.store.memo(branch).after(self.exponent_at(level)) {
                return Some(result);
            }
            std::hint::spin_loop();
        }
        self.make(branch, level)
    }

    /// Makes the result of `branch`, and notes it.
    fn make(&mut self, branch: Id, level: u32) -> Option<Id> {
        if self.attempt.is_halted.load(Relaxed) {
            return None;
        }
        let (exponent, children) = (self.exponent_at(level), self.store.children(branch));
        let made = if level == BASE_LEVEL {
            self.step_leaves(children, 1 << exponent)
        } else {
            if self.attempt.is_shared {
                self.store.set_memo(branch, Memo::CLAIMED);
            }
            self.step_branches(children, level)
        };
        let Some(result) = made else {
            if self.store.memo(branch) == Memo::CLAIMED {
                self.store.set_memo(branch, Memo::NONE);
            }
            return None;
        };
        self.store.set_memo(branch, Memo::new(exponent, result));
        self.desk.work += 1;
        if self.desk.work.is_multiple_of(BETWEEN_LOOKS)
            && self.attempt.deadline.is_some_and(|deadline: Instant| Instant::now() >= deadline)
        {
            self.attempt.is_halted.store(true, Relaxed);
        }
        Some(result)
    }

    #[inline(always)]
    fn step_branches(&mut self, [nw, ne, sw, se]: [Id; 4], level: u32) -> Option<Id> {
        let store = self.store;
        let [a, b, c, d] =
            [store.children(nw), store.children(ne), store.children(sw), store.children(se)];
        let [north, west, middle, east, south] = self.join([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ])?;
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        let r = self.results(nine, level - 1)?;
        let families = [
            [r[0], r[1], r[3], r[4]],
            [r[1], r[2], r[4], r[5]],
            [r[3], r[4], r[6], r[7]],
            [r[4], r[5], r[7], r[8]],
        ];
        let result = self.finish(families, level);
        if result.is_none() {
            self.desk.unfinished.extend(nine);
        }
        result
    }

    /// The result of a branch of `level`, from the four squares that its nine have become.
    #[inline(always)]
    fn finish(&mut self, families: [[Id; 4]; 4], level: u32) -> Option<Id> {
        let quarters = if self.exponent_at(level) > self.exponent_at(level - 1) {
            let four = self.join(families)?;
            self.results(four, level - 1)?
        } else {
            self.middles(families, level - 1)?
        };
        self.join([quarters]).map(|[result]| result)
    }

    /// The middles of squares of `level` with these children, as they are.
    #[inline(never)]
    fn middles(&mut self, families: [[Id; 4]; 4], level: u32) -> Option<[Id; 4]> {
        if level > BASE_LEVEL {
            let inner =
                |four: [Id; 4]| [0, 1, 2, 3].map(|at| self.store.children(four[at])[3 - at]);
            return self.join(families.map(inner));
        }
        let mut middles = [EMPTY; 4];
        for (middle, four) in middles.iter_mut().zip(families) {
            if four != [EMPTY; 4] {
                *middle = self.step_leaves(four, 0)?;
            }
        }
        Some(middles)
    }
}
