//! All that the tree has to know of a rule: how to step its leaves, by the `cpu` engine's kernels.
//!
//! Four leaves are 64 rows of 64 cells, and a row is a lane. With 8 lanes they make a column of 8
//! vectors, in which the row under any row is in the same lane of the next vector:
//!
//! ```text
//! vector 0    rows 0  8 16 24 32 40 48 56
//! vector 1    rows 1  9 17 25 33 41 49 57
//!   …
//! vector 7    rows 7 15 23 31 39 47 55 63
//! vector 8    vector 0, moved on by a lane
//! ```
//!
//! A kernel moves its column up by a row each generation. What comes round from the other side is
//! wrong, as is what comes in at the sides, but in 16 generations neither reaches the middle.

use std::sync::Arc;

use crate::engine::cpu::kernel::{
    ColumnKernel, Extra, Upcoming, columns_and_slots, scratch_for, step_life,
};
use crate::engine::cpu::vector::{Aligned, Path, Vector, Vectorised};
use crate::rule::Rule;
use crate::rule::kernel::Turns;
use crate::space::tree::{LEAF_SIDE, Plane};

/// The most generations that four leaves tell the middle of.
pub const MOST_GENERATIONS: u32 = LEAF_SIDE as u32 / 2;

/// A word holds two rows of a plane.
const PLANE_WORDS: usize = LEAF_SIDE / 2;
const LOW: u64 = u32::MAX as u64;

/// A rule that reaches one cell, is the same at every generation, and leaves empty space empty.
pub struct LeafRule {
    kernel: Arc<ColumnKernel>,
    planes: usize,
    path: Path,
    lanes: usize,
}

/// The word of a plane that holds an even row `y` of a leaf, and the next in its high half. The
/// words that go into one vector lie together.
#[inline(always)]
fn word_of(y: usize, lanes: usize) -> usize {
    let height = 2 * LEAF_SIDE / lanes;
    y % height / 2 * (lanes / 2) + y / height
}

impl LeafRule {
    pub fn new(rule: &Rule, path: Path) -> Self {
        let kernel = ColumnKernel::at_hand(&Turns::of(rule).distinct[0], path);
        let kernel = kernel.expect("a rule that reaches one cell has a kernel for columns");
        Self { kernel, planes: rule.planes() as usize, path, lanes: path.lanes() }
    }

    /// How many words a leaf takes, which is even. They are all 0 just if all its cells are dead,
    /// and the same cells always give the same words.
    pub fn words(&self) -> usize {
        self.planes * PLANE_WORDS
    }

    /// Sets `leaf` from `planes`, of which the highest may be missing.
    pub fn pack(&self, planes: &[Plane], leaf: &mut [u64]) {
        leaf.fill(0);
        for (words, rows) in leaf.chunks_mut(PLANE_WORDS).zip(planes) {
            for y in (0..LEAF_SIDE).step_by(2) {
                words[word_of(y, self.lanes)] = u64::from(rows[y]) | u64::from(rows[y + 1]) << 32;
            }
        }
    }

    pub fn unpack(&self, leaf: &[u64]) -> Vec<Plane> {
        let row = |words: &[u64], y: usize| (words[word_of(y, self.lanes)] >> (y % 2 * 32)) as u32;
        leaf.chunks(PLANE_WORDS).map(|words| std::array::from_fn(|y| row(words, y))).collect()
    }

    /// The working space that [`step`](Self::step) needs.
    pub fn scratch(&self) -> Aligned {
        let mut scratch = Aligned::default();
        scratch_for(&mut scratch, self.lanes, self.kernel.columns(self.planes), self.kernel.slots);
        scratch
    }

    /// Sets `middle` to the middle of `four` leaves, after 0 to [`MOST_GENERATIONS`].
    pub fn step(
        &self,
        four: [&[u64]; 4],
        generations: u32,
        middle: &mut [u64],
        scratch: &mut Aligned,
    ) {
        if self.kernel.is_life() {
            self.path.run(Conway { four, generations, middle });
        } else {
            self.path.run(Any { rule: self, four, generations, middle, scratch });
        }
    }
}

/// The vectors that 64 rows fill.
#[inline(always)]
fn height<V: Vector>() -> usize {
    2 * LEAF_SIDE / V::LANES
}

/// Fills `column` with one `plane` of `four` leaves.
#[inline(always)]
fn load<V: Vector>(four: [&[u64]; 4], plane: usize, column: &mut [V]) {
    let half = V::LANES / 2;
    let [nw, ne, sw, se] = four;
    let words = plane * PLANE_WORDS..(plane + 1) * PLANE_WORDS;
    let (nw, ne, sw, se) = (&nw[words.clone()], &ne[words.clone()], &sw[words.clone()], &se[words]);
    for pair in 0..height::<V>() / 2 {
        let (west, east) = (
            V::halves(&nw[pair * half..], &sw[pair * half..]),
            V::halves(&ne[pair * half..], &se[pair * half..]),
        );
        let (mut even, mut odd) = (V::zeroed(), V::zeroed());
        for lane in 0..V::LANES {
            let (west, east) = (west.lanes()[lane], east.lanes()[lane]);
            even.lanes_mut()[lane] = west & LOW | east << 32;
            odd.lanes_mut()[lane] = west >> 32 | east & !LOW;
        }
        column[2 * pair] = even;
        column[2 * pair + 1] = odd;
    }
}

/// Sets a plane's `words` from the middle of a `column` that has made `generations`.
#[inline(always)]
fn store<V: Vector>(column: &[V], generations: u32, words: &mut [u64]) {
    let (column, words) = (&column[..height::<V>()], &mut words[..PLANE_WORDS]);
    let first = (MOST_GENERATIONS - generations) as usize;
    let row = |y: usize| {
        let at = (first + y) % (2 * LEAF_SIDE);
        column[at % height::<V>()].lanes()[at / height::<V>()] >> (LEAF_SIDE / 2) & LOW
    };
    for pair in 0..PLANE_WORDS {
        words[word_of(2 * pair, V::LANES)] = row(2 * pair) | row(2 * pair + 1) << 32;
    }
}

/// Puts the two vectors after a column that its last rows need.
#[inline(always)]
fn continue_below<V: Vector>(column: &mut [V]) {
    column[height::<V>()] = column[0].next_lanes();
    column[height::<V>() + 1] = column[1].next_lanes();
}

/// Conway's Life, whose column stays in the registers.
struct Conway<'a> {
    four: [&'a [u64]; 4],
    generations: u32,
    middle: &'a mut [u64],
}

impl Vectorised for Conway<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let mut column = [V::zeroed(); LEAF_SIDE + 2];
        let column = &mut column[..height::<V>() + 2];
        load(self.four, 0, column);
        for _ in 0..self.generations {
            continue_below(column);
            step_life(column);
        }
        let mut done = [V::zeroed(); LEAF_SIDE];
        done[..height::<V>()].copy_from_slice(&column[..height::<V>()]);
        store(&done, self.generations, self.middle);
    }
}

/// Any other rule.
struct Any<'a> {
    rule: &'a LeafRule,
    four: [&'a [u64]; 4],
    generations: u32,
    middle: &'a mut [u64],
    scratch: &'a mut Aligned,
}

impl Vectorised for Any<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (LeafRule { kernel, planes, .. }, rows) = (self.rule, height::<V>());
        let (columns, slots) = columns_and_slots::<V>(self.scratch, kernel.columns(*planes));
        for (plane, column) in columns[..*planes].iter_mut().enumerate() {
            load(self.four, plane, column);
        }
        if kernel.extra == Extra::Changes {
            columns[*planes][..rows].fill(!V::zeroed());
        }
        for _ in 0..self.generations {
            for column in columns.iter_mut() {
                continue_below(column);
            }
            kernel.step(columns, rows, slots, Upcoming::nothing());
        }
        for (column, words) in columns.iter().zip(self.middle.chunks_mut(PLANE_WORDS)) {
            store(column, self.generations, words);
        }
    }
}
