//! One generation of a square. Its outermost good cells go wrong with each.

use std::sync::Arc;

use super::life::PlainRule;
use super::square::{Band, Square};
use crate::engine::cpu::kernel::{ColumnKernel, Upcoming, columns_and_slots, scratch_for};
use crate::engine::cpu::vector::{Aligned, Path, Vector};
use crate::rule::circuit::logic::{add, ternary};
use crate::rule::kernel::Turn;

#[inline(always)]
fn row_sum<V: Vector>(row: V) -> [V; 2] {
    add(row.west(), row, row.east())
}

/// Conway's rule, in registers.
#[inline(always)]
pub fn life<V: Vector>(square: &mut Square) {
    let (first, last) = (square.0[7].higher(), square.0[0].lower());
    for part in 0..Band::parts::<V>() {
        let (mut above, mut middle) =
            (row_sum(first.get::<V>(part)), row_sum(square.0[0].get(part)));
        for band in 0..8 {
            let below =
                row_sum(if band < 7 { square.0[band + 1].get(part) } else { last.get(part) });
            let centre = square.0[band].get::<V>(part);
            let [ones, carry] = add(above[0], middle[0], below[0]);
            let [twos, fours] = add(above[1], middle[1], below[1]);
            // Whether the block's sum is 0, 3 or 4. With 0 or 4, the centre stays as it is.
            let just_one =
                ternary!(V, |carry, twos, fours| (carry ^ twos ^ fours) & !(carry & twos));
            let may_live = ternary!(V, |just_one, fours, ones| {
                just_one & (fours ^ ones) | !(just_one | fours | ones)
            });
            square.0[band]
                .set(part, ternary!(V, |may_live, centre, ones| may_live & (centre | ones)));
            above = middle;
            middle = below;
        }
    }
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
