//! The Life family as a leaf rule, by the `cpu` engine's kernels.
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

use super::leaf::{LeafRule, MOST_GENERATIONS, Scratch};
use crate::engine::cpu::life::kernel::{Kernel, Upcoming, age, step_life};
use crate::engine::cpu::life::program::CHUNK;
use crate::engine::cpu::vector::{Path, Vector, Vectorised, apart};
use crate::rule::circuit::Effort;
use crate::rule::{CellKind, Transition};
use crate::space::tree::{LEAF_SIDE, Plane};

/// A word holds two rows of a plane.
const PLANE_WORDS: usize = LEAF_SIDE / 2;
const LOW: u64 = u32::MAX as u64;

/// The vectors of the tallest column, which has two lanes, with what a kernel needs after them.
const ROWS: usize = LEAF_SIDE + 2 + CHUNK;

pub struct LifeLeaves {
    kernel: Kernel,
    states: u16,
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

struct Lanes;

impl Vectorised for Lanes {
    type Output = usize;

    fn run<V: Vector>(self) -> usize {
        V::LANES
    }
}

impl LifeLeaves {
    pub fn new(transition: &Transition, states: u16, path: Path) -> Self {
        let planes = CellKind::States(states).planes() as usize;
        Self {
            kernel: Kernel::new(transition, path, Effort::Quick),
            states,
            planes,
            path,
            lanes: path.run(Lanes),
        }
    }
}

impl LeafRule for LifeLeaves {
    fn words(&self) -> usize {
        self.planes * PLANE_WORDS
    }

    fn pack(&self, planes: &[Plane], leaf: &mut [u64]) {
        leaf.fill(0);
        for (words, rows) in leaf.chunks_mut(PLANE_WORDS).zip(planes) {
            for y in (0..LEAF_SIDE).step_by(2) {
                words[word_of(y, self.lanes)] = u64::from(rows[y]) | u64::from(rows[y + 1]) << 32;
            }
        }
    }

    fn unpack(&self, leaf: &[u64]) -> Vec<Plane> {
        let row = |words: &[u64], y: usize| (words[word_of(y, self.lanes)] >> (y % 2 * 32)) as u32;
        leaf.chunks(PLANE_WORDS).map(|words| std::array::from_fn(|y| row(words, y))).collect()
    }

    fn scratch(&self) -> Vec<Scratch> {
        vec![Scratch::default(); (self.planes + 1) * ROWS + self.kernel.slots()]
    }

    fn step(
        &self,
        four: [&[u64]; 4],
        generations: u32,
        middle: &mut [u64],
        scratch: &mut [Scratch],
    ) {
        match (&self.kernel, self.planes) {
            (Kernel::Life, 1) => self.path.run(Conway { four, generations, middle }),
            _ => self.path.run(Any { rule: self, four, generations, middle, scratch }),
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

/// Any other rule of the family.
struct Any<'a> {
    rule: &'a LifeLeaves,
    four: [&'a [u64]; 4],
    generations: u32,
    middle: &'a mut [u64],
    scratch: &'a mut [Scratch],
}

impl Vectorised for Any<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (LifeLeaves { kernel, states, planes, .. }, rows) = (self.rule, height::<V>());
        let vectors: &mut [V] = bytemuck::cast_slice_mut(self.scratch);
        let (alive, rest) = vectors.split_at_mut(ROWS);
        let (state, slots) = rest.split_at_mut(planes * ROWS);
        let (state, _) = state.as_chunks_mut::<ROWS>();
        for (plane, column) in state.iter_mut().enumerate() {
            load(self.four, plane, column);
        }
        for (at, alive) in alive[..rows].iter_mut().enumerate() {
            *alive = state[0][at];
            for column in &state[1..] {
                *alive = *alive & !column[at];
            }
        }
        for _ in 0..self.generations {
            continue_below(alive);
            kernel.step(alive, rows, slots, Upcoming::new(self.middle, 0));
            if *planes == 1 {
                continue;
            }
            for column in state.iter_mut() {
                continue_below(column);
            }
            let alive = &mut alive[..rows];
            match planes {
                2 => apart!(V, age::<V, 2, ROWS>(state, alive, *states)),
                3 => apart!(V, age::<V, 3, ROWS>(state, alive, *states)),
                4 => apart!(V, age::<V, 4, ROWS>(state, alive, *states)),
                5 => apart!(V, age::<V, 5, ROWS>(state, alive, *states)),
                6 => apart!(V, age::<V, 6, ROWS>(state, alive, *states)),
                7 => apart!(V, age::<V, 7, ROWS>(state, alive, *states)),
                _ => apart!(V, age::<V, 8, ROWS>(state, alive, *states)),
            }
        }
        for (column, words) in state.iter().zip(self.middle.chunks_mut(PLANE_WORDS)) {
            store(if *planes == 1 { &*alive } else { column }, self.generations, words);
        }
    }
}
