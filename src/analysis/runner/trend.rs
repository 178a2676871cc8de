//! Whether a population grows evenly, from its counts at each beat.

use crate::analysis::census::growth::Grower;

/// Growth is believed once it has been even for this many counts, and for the last third of them.
const GROWING: usize = 96;

/// So many more cells in so many beats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth {
    pub cells: i64,
    pub beats: usize,
}

/// The quickest growth that has held for the last `span` of `counts`.
pub fn even_growth(counts: &[u64], span: usize) -> Option<Growth> {
    let first = counts.len().checked_sub(span).filter(|_| span > 0)?;
    (1..=span.min(first)).find_map(|beats| {
        let gain = |at: usize| counts[at] as i64 - counts[at - beats] as i64;
        let is_even = (first..counts.len()).all(|at| gain(at) == gain(first));
        is_even.then(|| Growth { cells: gain(first), beats })
    })
}

#[derive(Default)]
pub struct Trend {
    growth: Option<Growth>,
    /// The engines behind it, and the generation by which all that may meet has done so.
    pub found: Option<(u64, Vec<Grower>)>,
}

impl Trend {
    /// The growth, if there is any. What was found of an earlier one is dropped.
    pub fn review(&mut self, counts: &[u64]) -> Option<Growth> {
        let growth = even_growth(counts, GROWING.max(counts.len() / 3)).filter(|it| it.cells > 0);
        if growth != self.growth {
            *self = Self { growth, found: None };
        }
        growth
    }
}
