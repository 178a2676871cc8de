//! Steps a window one generation under Larger than Life, by a [`Plan`].
//!
//! Cells become bytes, and every loop is a plain one over a row, which the compiler makes vectors
//! of. A run's sum takes a pass for each doubling of its length.

use bytemuck::{Pod, cast_slice};

use super::lines::Lines;
use super::plan::{Carry, Group, Plan, Term};
use super::window::Window;
use crate::engine::cpu::vector::{Vector, spread};
use crate::rule::Ranged;
use crate::rule::ranged::sums::Sums;
use crate::rule::ranged::{Conditions, Counts};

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
struct Scratch<'a> {
    zeroes: &'a [u8],
    cells: &'a mut [u8],
    run: &'a mut [u8],
    shorter: &'a mut [u8],
    group: &'a mut [u8],
}

impl Scratch<'_> {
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

pub struct Counting {
    rule: Ranged,
    /// One, or one for the cells whose x + y is even and one for the others.
    plans: Vec<Plan>,
    turns: Vec<Conditions>,
    /// Whether 16 bits tell every count from every other.
    is_narrow: bool,
}

impl Counting {
    pub fn new(rule: &Ranged) -> Self {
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
            turns: sums.turns(),
            is_narrow: most - least <= u16::MAX.into(),
        }
    }

    /// Makes the generation after `generation`.
    #[inline(always)]
    pub fn step<V: Vector>(&self, window: &mut Window, generation: u64) {
        let conditions = &self.turns[(generation % self.turns.len() as u64) as usize];
        self.unpack::<V>(window);
        if self.is_narrow {
            self.count::<V, u16>(window, conditions);
        } else {
            self.count::<V, u32>(window, conditions);
        }
    }

    /// Fills `window.spare` with what each cell counts for.
    #[inline(always)]
    fn unpack<V: Vector>(&self, window: &mut Window) {
        let Window { planes, spare, changed: alive, .. } = window;
        spare.resize(8 * (alive.len() + PADDING));
        if let Some(factors) = self.rule.shape.factors() {
            spare.fill(0);
            for (shift, plane) in planes.iter().enumerate() {
                for (eight, &byte) in spare.iter_mut().zip(cast_slice::<u64, u8>(plane)) {
                    *eight |= spread(byte) << shift;
                }
            }
            spare.cast::<u8>().iter_mut().for_each(|cell| *cell = factors[usize::from(*cell)]);
            return;
        }
        alive.copy_from_slice(&planes[0]);
        for plane in &planes[1..] {
            alive.iter_mut().zip(&plane[..]).for_each(|(alive, fading)| *alive &= !fading);
        }
        for (cells, &word) in spare.cast::<[u8; 64]>().iter_mut().zip(&alive[..]) {
            *cells = V::bytes_of_bits(word);
        }
    }

    #[inline(always)]
    fn count<V: Vector, C: Count>(&self, window: &mut Window, conditions: &Conditions) {
        let (core, width) = (window.core, window.core_words(0).len());
        let spare = std::mem::take(&mut window.spare);
        let (cells, pitch): (&[u8], usize) = (cast_slice(&spare), 64 * window.stride);
        let mut rows = [(); 5].map(|()| Lines::zeroed(pitch + 64 * PADDING));
        let [zeroes, differences, run, shorter, group] = rows.each_mut().map(Lines::cast::<u8>);
        let mut scratch = Scratch { zeroes, cells: differences, run, shorter, group };
        // For each plan, the counts of the last row and of the one before.
        let no_counts = Lines::zeroed(64 * width * size_of::<C>());
        let mut counts = vec![[no_counts.clone(), no_counts]; self.plans.len()];
        let mut counts: Vec<[&mut [C]; 2]> =
            counts.iter_mut().map(|two| two.each_mut().map(Lines::cast)).collect();
        let (mut born, mut survive) = (vec![0; width], vec![0; width]);

        // A carry starts where the neighbourhood is wholly above the window, which counts as empty.
        let top = core.top as i32;
        for y in -top..core.bottom as i32 {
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
                    let start = usize::try_from(y + dy).ok()? * pitch + core.left;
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
                judge::<V, C>(&mut born, last, &conditions.birth, own);
                judge::<V, C>(&mut survive, last, &conditions.survival, own);
            }
            self.settle(window, y as usize, &born, &survive);
        }
        window.spare = spare;
    }

    /// Gives row `y` its next states, from the cells that would be born and those that would survive.
    #[inline(always)]
    fn settle(&self, window: &mut Window, y: usize, born: &[u64], survive: &[u64]) {
        let verdicts = born.iter().zip(survive);
        let (words, last_state) = (window.core_words(y), self.rule.states - 1);
        // Under two rules in turn, a cell that has not changed yet still may.
        let restless = if self.turns.len() > 1 { u64::MAX } else { 0 };
        let Window { planes, inside, changed, .. } = window;
        if let [alive] = &mut planes[..] {
            let cells = alive[words.clone()].iter_mut().zip(&mut changed[words.clone()]);
            for (((alive, changed), inside), (born, survives)) in
                cells.zip(&inside[words]).zip(verdicts)
            {
                let next = (*alive & survives | !*alive & born) & inside;
                *changed = next ^ *alive | next & restless;
                *alive = next;
            }
            return;
        }
        for (at, (born, survives)) in words.zip(verdicts) {
            let (mut fading, mut is_last) = (0, u64::MAX);
            for (index, plane) in planes.iter().enumerate() {
                fading |= if index > 0 { plane[at] } else { 0 };
                is_last &= if last_state >> index & 1 == 1 { plane[at] } else { !plane[at] };
            }
            // Every change is a step up by one, and round to 0 from the last state.
            let odd = planes[0][at];
            let mut carry = fading | odd & !survives | !odd & born & inside[at];
            changed[at] = carry;
            for plane in planes.iter_mut() {
                let bits = plane[at];
                plane[at] = (bits ^ carry) & !is_last;
                carry &= bits;
            }
        }
    }
}
