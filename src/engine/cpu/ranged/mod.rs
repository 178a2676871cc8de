//! One generation of Larger than Life by sums of runs, where a circuit would be too large.
//!
//! Cells become bytes, and every loop is a plain one over a row, which the compiler makes vectors
//! of. A run's sum takes a pass for each doubling of its length.

mod plan;

use bytemuck::{Pod, cast_slice};

use super::vector::{Aligned, Path, Vector, Vectorised};
use crate::error::Result;
use crate::rule::Ranged;
use crate::rule::ranged::sums::Sums;
use crate::rule::ranged::{Conditions, Counts};
use crate::space::{Cells, Region, Size};
use plan::{Carry, Group, Plan, Term};

/// A part of a board with a halo, which is a cell deeper than the rule's reach.
pub struct Window {
    pub cells: Cells,
    /// The part that is wanted. It starts at a word.
    pub core: Region,
    /// Whether x + y is odd on the board for the core's first cell.
    pub is_odd: bool,
}

/// Enough to read a run of 127 from any cell.
const PADDING: usize = 4;

/// A count, modulo some power of two.
trait Count: Pod {
    fn of(value: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// As [`Vector::within`].
    fn within<V: Vector>(counts: &[Self; 64], least: Self, span: Self) -> u64;
}

macro_rules! count {
    ($type:ty, $within:expr) => {
        impl Count for $type {
            #[inline(always)]
            fn of(value: i32) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
            #[inline(always)]
            fn within<V: Vector>(counts: &[Self; 64], least: Self, span: Self) -> u64 {
                $within(counts, least, span)
            }
        }
    };
}
count!(u16, V::within);
count!(u32, wide_within::<V>);

#[inline(always)]
fn wide_within<V: Vector>(counts: &[u32; 64], least: u32, span: u32) -> u64 {
    let mut is_outside = [0; 64];
    for (flag, count) in is_outside.iter_mut().zip(counts) {
        *flag = u16::from(count.wrapping_sub(least) > span);
    }
    V::within(&is_outside, 0, 0)
}

/// Sets the bit in `cells` for each of `counts` that is among `listed`, and is one of its `own`.
#[inline(always)]
fn judge<V: Vector, C: Count>(cells: &mut [u64], counts: &[C], listed: &Counts, own: u64) {
    for &[first, last] in listed.intervals() {
        for (word, counts) in cells.iter_mut().zip(counts.as_chunks().0) {
            *word |= own & C::within::<V>(counts, C::of(first), C::of(last - first));
        }
    }
}

/// Sets each of `sums` to what `operation` makes of the bytes of `a` and `b` at its place.
#[inline(always)]
fn combine(sums: &mut [u8], a: &[u8], b: &[u8], operation: impl Fn(u8, u8) -> u8) {
    let (a, b) = (&a[..sums.len()], &b[..sums.len()]);
    for ((sum, &a), &b) in sums.iter_mut().zip(a).zip(b) {
        *sum = operation(a, b);
    }
}

/// Rows of signed bytes to work in.
struct ByteRows<'a> {
    zeroes: &'a [u8],
    cells: &'a mut [u8],
    run: &'a mut [u8],
    shorter: &'a mut [u8],
    group: &'a mut [u8],
}

impl ByteRows<'_> {
    /// Leaves in `run` the sums of `length` of `cells` from each on, for the first `width`.
    #[inline(always)]
    fn sum_runs(&mut self, length: usize, width: usize) {
        if length == 1 {
            return std::mem::swap(&mut self.run, &mut self.cells);
        }
        // Each binary digit of the length doubles the run, and then perhaps adds one cell.
        for digit in (0..length.ilog2()).rev() {
            std::mem::swap(&mut self.run, &mut self.shorter);
            let half = length >> (digit + 1);
            let halves = if half == 1 { &*self.cells } else { &*self.shorter };
            let run = &mut self.run[..(width + length - 2 * half).next_multiple_of(64)];
            if length >> digit & 1 == 0 {
                combine(run, halves, &halves[half..], u8::wrapping_add);
                continue;
            }
            let parts = halves.iter().zip(&halves[half..]).zip(&self.cells[2 * half..]);
            for (sum, ((&first, &second), &last)) in run.iter_mut().zip(parts) {
                *sum = first.wrapping_add(second).wrapping_add(last);
            }
        }
    }

    /// Adds a group to `counts`. `row` gives the cells from an offset on, if there is such a row.
    #[inline(always)]
    fn add<'a, C: Count>(
        &mut self,
        group: &Group,
        row: impl Fn(i32, i32) -> Option<&'a [u8]>,
        counts: &mut [C],
    ) {
        let pitch = group.terms[0].length;
        let width = (counts.len() + (group.repeats - 1) * pitch).next_multiple_of(64);
        for (index, &Term { dx, length, added, taken }) in group.terms.iter().enumerate() {
            let [added, taken] =
                [added, taken].map(|dy| dy.and_then(|dy| row(dx, dy)).unwrap_or(self.zeroes));
            if index > 0 && length == 1 {
                for (total, (&added, &taken)) in
                    self.group[..width].iter_mut().zip(added.iter().zip(taken))
                {
                    *total = total.wrapping_add(added).wrapping_sub(taken);
                }
                continue;
            }
            let cells = &mut self.cells[..(width + length - 1).next_multiple_of(64)];
            combine(cells, added, taken, u8::wrapping_sub);
            self.sum_runs(length, width);
            if index == 0 {
                std::mem::swap(&mut self.group, &mut self.run);
            } else {
                for (total, &run) in self.group[..width].iter_mut().zip(&*self.run) {
                    *total = total.wrapping_add(run);
                }
            }
        }
        let weight = C::of(group.weight);
        for repeat in 0..group.repeats {
            for (count, &part) in counts.iter_mut().zip(&self.group[repeat * pitch..]) {
                *count = count.plus(C::of((part as i8).into()).times(weight));
            }
        }
    }
}

pub struct RunCounter {
    rule: Ranged,
    /// One, or one for the cells whose x + y is even and one for the others.
    plans: Vec<Plan>,
    conditions: Conditions,
    /// Whether 16 bits tell every count from every other.
    is_narrow: bool,
}

struct Step<'a> {
    counter: &'a RunCounter,
    window: &'a Window,
    bytes: &'a mut Aligned,
    next: &'a mut Cells,
}

impl Vectorised for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { counter, window, bytes, next } = self;
        counter.unpack::<V>(&window.cells, bytes);
        if counter.is_narrow {
            counter.count::<V, u16>(window, cast_slice(bytes), next);
        } else {
            counter.count::<V, u32>(window, cast_slice(bytes), next);
        }
    }
}

impl RunCounter {
    pub fn new(rule: &Ranged, turn: usize) -> Self {
        let (sums, shape) = (Sums::of(rule), &rule.shape);
        let ways: &[i32] = if shape.alternates() { &[1, -1] } else { &[1] };
        let plan = |way: &i32| {
            Plan::new(
                |dx, dy| sums.weight(dx, way * dy),
                shape.reach() as i32,
                shape.greatest_factor(),
            )
        };
        let [least, most] = sums.limits();
        Self {
            rule: rule.clone(),
            plans: ways.iter().map(plan).collect(),
            conditions: sums.turns().swap_remove(turn),
            is_narrow: most - least <= u16::MAX.into(),
        }
    }

    /// The next generation of the window's core, and of whatever fills up its last word.
    pub fn step(&self, path: Path, window: &Window, scratch: &mut Aligned) -> Result<Cells> {
        let Size { width, height } = window.core.size;
        let mut next =
            Cells::new(Size::new(width.next_multiple_of(64), height), window.cells.planes())?;
        path.run(Step { counter: self, window, bytes: scratch, next: &mut next });
        Ok(next)
    }

    /// Fills `bytes` with what each cell counts for. A row takes as many as it has bits in `cells`.
    #[inline(always)]
    fn unpack<V: Vector>(&self, cells: &Cells, bytes: &mut Aligned) {
        let (stride, height) = (cells.stride(), cells.size().height);
        bytes.resize(bytes.len().max(8 * (stride * height as usize + PADDING)));
        let mut alive: Vec<u64> = vec![0; stride];
        for (y, row) in (0..height).zip(bytes.cast::<[u8; 64]>().chunks_mut(stride)) {
            if let Some(factors) = self.rule.shape.factors() {
                let row = &mut row.as_flattened_mut()[..cells.size().width as usize];
                cells.unpack_row(y, row);
                row.iter_mut().for_each(|cell| *cell = factors[usize::from(*cell)]);
                continue;
            }
            alive.copy_from_slice(cells.row(0, y));
            for plane in 1..cells.planes() {
                alive
                    .iter_mut()
                    .zip(cells.row(plane, y))
                    .for_each(|(alive, fading)| *alive &= !fading);
            }
            for (bytes, &word) in row.iter_mut().zip(&alive) {
                *bytes = V::bytes_of_bits(word);
            }
        }
    }

    #[inline(always)]
    fn count<V: Vector, C: Count>(&self, window: &Window, cells: &[u8], next: &mut Cells) {
        let (core, width, pitch) = (window.core, next.stride(), 64 * window.cells.stride());
        let mut rows = [(); 5].map(|()| Aligned::zeroed(pitch + 64 * PADDING));
        let [zeroes, differences, run, shorter, group] = rows.each_mut().map(Aligned::cast::<u8>);
        let mut scratch = ByteRows { zeroes, cells: differences, run, shorter, group };
        // For each plan, the counts of the last row and of the one before.
        let no_counts = Aligned::zeroed(64 * width * size_of::<C>());
        let mut counts = vec![[no_counts.clone(), no_counts]; self.plans.len()];
        let mut counts: Vec<[&mut [C]; 2]> =
            counts.iter_mut().map(|two| two.each_mut().map(Aligned::cast)).collect();
        let (mut born, mut survive) = (vec![0; width], vec![0; width]);

        // A carry starts where the neighbourhood is wholly above the window, which counts as empty.
        let top = core.y as i32;
        for y in -top..core.bottom() as i32 {
            for (plan, [last, older]) in self.plans.iter().zip(&mut counts) {
                match plan.carry {
                    Carry::Nothing if y < top => continue,
                    Carry::Nothing => last.fill(C::zeroed()),
                    Carry::RowAbove => {}
                    Carry::TwoRowsAbove => std::mem::swap(last, older),
                    Carry::Slope => {
                        for (older, last) in older.iter_mut().zip(&**last) {
                            *older = last.plus(*last).plus(older.times(C::of(-1)));
                        }
                        std::mem::swap(last, older);
                    }
                }
                let row = |dx: i32, dy: i32| {
                    let start = usize::try_from(y + dy).ok()? * pitch + core.x as usize;
                    Some(&cells[start.wrapping_add_signed(dx as isize)..])
                };
                for group in &plan.groups {
                    scratch.add(group, row, last);
                }
            }
            if y < top {
                continue;
            }
            born.fill(0);
            survive.fill(0);
            for (index, [last, _]) in counts.iter().enumerate() {
                const EVEN: u64 = u64::MAX / 3;
                let is_shifted = (index + (y - top) as usize + usize::from(window.is_odd)) % 2;
                let own = if self.plans.len() == 1 { u64::MAX } else { EVEN << is_shifted };
                judge::<V, C>(&mut born, last, &self.conditions.birth, own);
                judge::<V, C>(&mut survive, last, &self.conditions.survival, own);
            }
            self.settle(window, (y - top) as u32, [&born, &survive], next);
        }
    }

    /// Makes row `y` of the core, from the cells that would be born and those that would survive.
    #[inline(always)]
    fn settle(&self, window: &Window, y: u32, [born, survive]: [&[u64]; 2], next: &mut Cells) {
        let Window { cells, core, .. } = window;
        let row = |plane: u32| &cells.row(plane, core.y + y)[core.x as usize / 64..];
        let verdicts = born.iter().zip(survive).zip(row(0));
        if cells.planes() == 1 {
            for (next, ((born, survives), alive)) in next.row_mut(0, y).iter_mut().zip(verdicts) {
                *next = alive & survives | !alive & born;
            }
            return;
        }
        let last_state = self.rule.states - 1;
        let planes: Vec<&[u64]> = (0..cells.planes()).map(row).collect();
        for (at, ((born, survives), odd)) in verdicts.enumerate() {
            let (mut fading, mut is_last) = (0, u64::MAX);
            for (index, plane) in planes.iter().enumerate() {
                fading |= if index > 0 { plane[at] } else { 0 };
                is_last &= if last_state >> index & 1 == 1 { plane[at] } else { !plane[at] };
            }
            // Every change is a step up by one, and round to 0 from the last state.
            let mut carry = fading | odd & !survives | !odd & born;
            for (index, plane) in (0..).zip(&planes) {
                next.row_mut(index, y)[at] = (plane[at] ^ carry) & !is_last;
                carry &= plane[at];
            }
        }
    }
}
