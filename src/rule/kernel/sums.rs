//! The circuit of Larger than Life with a small range: adders, over runs of three cells.
//!
//! A count is made afresh or, if that takes fewer gates, from the count of the cell above. Then
//! only the lower rim of the neighbourhood is added, and the row above its upper rim taken away.

use super::Budget;
use super::life::aged;
use crate::rule::circuit::arithmetic::{Sum, add_three, is_at_least};
use crate::rule::circuit::{Bit, Block, Circuit, Sketch};
use crate::rule::ranged::sums::{Run, Sums, runs};
use crate::rule::ranged::{Conditions, Counts};
use crate::rule::{Ranged, StateSet};

/// One for each turn. `None` if any is past the budget.
pub fn circuits(rule: &Ranged, budget: Budget) -> Option<Vec<Circuit>> {
    let reach = rule.shape.reach();
    if reach > budget.most_reach {
        return None;
    }
    let sums = Sums::of(rule);
    let limits = sums.limits();
    // A running count starts at 0 above the board, and must be neither negative nor wrong there.
    let may_run = reach > 1 && limits[0] == 0 && rule.factor(0) == 0;
    let ways: &[bool] = if may_run { &[false, true] } else { &[false] };
    let cheapest = |conditions: &Conditions| {
        let circuits = ways.iter().filter_map(|&is_running| {
            Counter { rule, sums: &sums, limits, is_running }.circuit(conditions, budget)
        });
        circuits.min_by_key(|circuit| circuit.gates.len())
    };
    sums.turns().iter().map(cheapest).collect()
}

struct Counter<'a> {
    rule: &'a Ranged,
    sums: &'a Sums<'a>,
    /// The least and the greatest count.
    limits: [i32; 2],
    is_running: bool,
}

impl Counter<'_> {
    fn circuit(&self, conditions: &Conditions, budget: Budget) -> Option<Circuit> {
        let shape = &self.rule.shape;
        let sketch = Sketch::new(self.rule.states, shape.reach(), budget.target);
        let mut counts = self.counts(&sketch, 1);
        if shape.alternates() {
            let blocks = sketch.blocks().into_iter();
            for ((block, count), turned) in blocks.zip(&mut counts).zip(self.counts(&sketch, -1)) {
                let [x_is_odd, y_is_odd] = block.parities();
                for (bit, turned) in count.iter_mut().zip(turned) {
                    *bit = (x_is_odd ^ y_is_odd).choose(turned, *bit);
                }
            }
        }
        if budget.is_far_below(sketch.gates()) {
            return None;
        }
        let next = [0, 1].map(|row| {
            let (block, count) = (sketch.blocks()[row], &counts[row]);
            let [is_born, survives] =
                [&conditions.birth, &conditions.survival].map(|it| self.is_among(count, it));
            aged(block, block.state(0)[0].choose(survives, is_born))
        });
        Some(Circuit::new(&sketch, next)).filter(|circuit| budget.allows(circuit))
    }

    /// The counts of a round's two cells, less the least that there can be. With a `way` of −1 the
    /// neighbourhood is upside down.
    fn counts<'a>(&self, sketch: &'a Sketch, way: i32) -> [Vec<Bit<'a>>; 2] {
        let reach = self.rule.shape.reach() as i32;
        let weight = |[dx, dy]: [i32; 2]| {
            let above = if self.is_running { self.sums.weight(dx, way * (dy + 1)) } else { 0 };
            ([dx, dy], self.sums.weight(dx, way * dy) - above)
        };
        let offsets = (-reach - 1..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| [dx, dy]));
        let runs = runs(offsets.map(weight));
        let [mut upper, mut lower] = sketch.blocks().map(|block| self.sum(block, &runs));
        if !self.is_running {
            return [upper.total(), lower.total()];
        }
        let mut counts = [Vec::new(), Vec::new()];
        sketch.carry(upper.places(), |above| {
            upper.add(above, 1);
            counts[0] = upper.total();
            lower.add(&counts[0], 1);
            counts[1] = lower.total();
            counts[1].clone()
        });
        counts
    }

    fn sum<'a>(&self, block: Block<'a>, runs: &[Run]) -> Sum<'a> {
        let [least, most] = self.limits.map(i64::from);
        let mut sum = Sum::new(block.constant(false), most - least);
        sum.add_constant(-least);
        // Each binary digit of the states' factors is counted as live cells are.
        for digit in 0..u8::BITS - self.rule.shape.greatest_factor().leading_zeros() {
            let has_digit = |state: u8| self.rule.factor(state) >> digit & 1 == 1;
            let counted = StateSet::from_fn(self.rule.states, has_digit);
            for &Run { dx, dy, length, weight } in runs {
                let (own, weight) = (block.is_in([0, dy], counted), i64::from(weight) << digit);
                let columns: Vec<i32> = (dx..dx + length as i32).collect();
                let (threes, rest) = columns.as_chunks::<3>();
                for &[_, middle, _] in threes {
                    let three = add_three(own.shifted(-1), own.shifted(1), own);
                    sum.add(&three.map(|bit| bit.shifted(middle)), weight);
                }
                rest.iter().for_each(|&dx| sum.add(&[own.shifted(dx)], weight));
            }
        }
        sum
    }

    fn is_among<'a>(&self, count: &[Bit<'a>], listed: &Counts) -> Bit<'a> {
        let reaches = |limit: i32| is_at_least(count, (limit - self.limits[0]).into());
        let tests =
            listed.intervals().iter().map(|&[first, last]| reaches(first) & !reaches(last + 1));
        tests.fold(count[0].constant(false), |any, test| any | test)
    }
}
