//! One generation of a square. Its outermost good cells go wrong with each.

use std::sync::Arc;

use super::life::PlainRule;
use super::square::{Band, Square};
use crate::engine::cpu::kernel::{ColumnKernel, Upcoming, columns_and_slots, scratch_for};
use crate::engine::cpu::vector::{Aligned, Path, Vector};
use crate::rule::circuit::Effort;
use crate::rule::circuit::logic::{self, add, add_pairs};
use crate::rule::kernel::Turn;

#[inline(always)]
fn row_sum<V: Vector>(row: V) -> [V; 2] {
    add(row.west(), row, row.east())
}

/// Conway's rule, in registers.
#[inline(always)]
pub fn life<V: Vector>(square: &mut Square) {
    let (first, last, parts) = (square.0[0], square.0[7], Band::parts::<V>());
    for part in 0..parts {
        let above = last.get::<V>(part).after(last.get((part + parts - 1) % parts));
        let below = first.get::<V>(part).before(first.get((part + 1) % parts));
        let mut column = [V::zeroed(); 8];
        for (rows, band) in column.iter_mut().zip(&square.0) {
            *rows = band.get(part);
        }
        life_in_column(&mut column, [above, below]);
        for (band, rows) in square.0.iter_mut().zip(column) {
            band.set(part, rows);
        }
    }
}

/// The same for up to 8 `generations`. In those, a cell reaches no further than the next lane, so a
/// square with little in it takes only one vector's lanes.
#[inline(always)]
pub fn life_for<V: Vector>(square: &mut Square, generations: u32) {
    let lanes = square.overlaid().0.into_iter().enumerate();
    let used = lanes.fold(0, |used, (lane, rows)| used | u8::from(rows != 0) << lane);
    let reached = used | used << 1 | used >> 1;
    let first = (reached.trailing_zeros() as usize).min(8 - V::LANES);
    if V::LANES == 8 || u32::from(reached) >> (first + V::LANES) != 0 {
        for _ in 0..generations {
            life::<V>(square);
        }
        return;
    }
    let mut column = [V::zeroed(); 8];
    for (rows, band) in column.iter_mut().zip(&square.0) {
        rows.lanes_mut().copy_from_slice(&band.0[first..][..V::LANES]);
    }
    for _ in 0..generations {
        let rims = [column[7].after(V::zeroed()), column[0].before(V::zeroed())];
        life_in_column(&mut column, rims);
    }
    for (band, rows) in square.0.iter_mut().zip(column) {
        band.0[first..][..V::LANES].copy_from_slice(rows.lanes());
    }
}

/// `rims` are the rows above the first of `column`, and those below the last.
#[inline(always)]
fn life_in_column<V: Vector>(column: &mut [V; 8], rims: [V; 2]) {
    let (mut above, mut upper) = (row_sum(rims[0]), row_sum(column[0]));
    for top in [0, 2, 4, 6] {
        let (lower, below) =
            (row_sum(column[top + 1]), row_sum(*column.get(top + 2).unwrap_or(&rims[1])));
        let pair = add_pairs(upper, lower);
        column[top] = logic::life(pair, above, column[top]);
        column[top + 1] = logic::life(pair, below, column[top + 1]);
        (above, upper) = (lower, below);
    }
}

/// Finds the best kernel for `rule`, which takes some tenths of a second. Later planes have it.
pub fn prepare(rule: PlainRule) {
    ColumnKernel::of(&Turn::Life(rule.transition, rule.states), Path::fastest(), Effort::Thorough);
}

/// Any rule, by the `cpu` engine's kernel. A square's bands are its column.
pub struct SquareStepper {
    kernel: Arc<ColumnKernel>,
    scratch: Aligned,
}

impl SquareStepper {
    pub fn new(rule: PlainRule, path: Path) -> Self {
        let kernel = ColumnKernel::at_hand(&Turn::Life(rule.transition, rule.states), path);
        let kernel = kernel.expect("the Life family has kernels for columns");
        let mut scratch = Aligned::default();
        scratch_for(&mut scratch, path.lanes(), rule.kind().planes() as usize, kernel.slots);
        Self { kernel, scratch }
    }

    /// `planes` has a square for each bit of the states.
    #[inline(always)]
    pub fn step<V: Vector>(&mut self, planes: &mut [Square]) {
        let (columns, slots) = columns_and_slots::<V>(&mut self.scratch, planes.len());
        // Stepping one part of the bands must not change what the next is given.
        let mut rims = [[Band::EMPTY; 2]; u8::BITS as usize];
        for (rim, square) in rims.iter_mut().zip(&*planes) {
            *rim = [square.0[7].higher(), square.0[0].lower()];
        }
        for part in 0..Band::parts::<V>() {
            for ((column, square), [above, below]) in columns.iter_mut().zip(&*planes).zip(&rims) {
                column[0] = above.get(part);
                column[9] = below.get(part);
                for band in 0..8 {
                    column[1 + band] = square.0[band].get(part);
                }
            }
            self.kernel.step(columns, 8, slots, Upcoming::nothing());
            for (column, square) in columns.iter().zip(&mut *planes) {
                for (band, &rows) in square.0.iter_mut().zip(column) {
                    band.set(part, rows);
                }
            }
        }
    }
}
