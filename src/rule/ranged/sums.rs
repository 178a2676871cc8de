//! A rule as the fast engines count it: in runs of cells along a row.

use super::Ranged;
use super::counts::Conditions;

/// Neighbours side by side that have one weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The offset of the leftmost.
    pub dx: i32,
    pub dy: i32,
    pub length: u32,
    pub weight: i32,
}

/// The runs of `weights`, which come in reading order.
pub fn runs(weights: impl Iterator<Item = ([i32; 2], i32)>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for ([dx, dy], weight) in weights.filter(|&(_, weight)| weight != 0) {
        match runs.last_mut() {
            Some(run) if (run.dx + run.length as i32, run.dy, run.weight) == (dx, dy, weight) => {
                run.length += 1;
            }
            _ => runs.push(Run { dx, dy, length: 1, weight }),
        }
    }
    runs
}

/// A hole in the middle would cut a run in two. So where it can, a cell counts itself as it does
/// its neighbour, and the conditions for survival allow for that.
pub struct Sums<'a> {
    rule: &'a Ranged,
    /// What the cell's own weight is raised by.
    extra: i32,
}

impl<'a> Sums<'a> {
    pub fn of(rule: &'a Ranged) -> Self {
        let shape = &rule.shape;
        let has_hole = shape.factors().is_none() && shape.weight(0, 0) == 0;
        Self { rule, extra: if has_hole { shape.weight(1, 0).max(0) } else { 0 } }
    }

    /// At any offset.
    pub fn weight(&self, dx: i32, dy: i32) -> i32 {
        match dx.unsigned_abs().max(dy.unsigned_abs()) {
            0 => self.rule.shape.weight(0, 0) + self.extra,
            distance if distance <= self.rule.shape.reach() => self.rule.shape.weight(dx, dy),
            _ => 0,
        }
    }

    /// The least and the greatest sum.
    pub fn limits(&self) -> [i32; 2] {
        let [least, most] = self.rule.shape.limits();
        [least, most + self.extra]
    }

    /// The rule's, for these sums and within their limits.
    pub fn turns(&self) -> Vec<Conditions> {
        let limits = self.limits();
        let for_sums = |turn: &Conditions| Conditions {
            birth: turn.birth.within(limits),
            survival: turn.survival.shifted(self.extra).within(limits),
        };
        self.rule.turns.iter().map(for_sums).collect()
    }
}
