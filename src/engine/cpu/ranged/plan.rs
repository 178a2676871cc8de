//! How a row's neighbour counts are made from those of the rows above it.
//!
//! Moving a neighbourhood down a row changes only its upper and lower rim:
//!
//! ```text
//! # # # # #      . . . . .      - - - - -
//! # # # # #      # # # # #      . . . . .
//! # # # # #  ->  # # # # #  by  . . . . .
//! . . . . .      # # # # #      + + + + +
//! ```
//!
//! So a square of any size takes one run of cells in, and one out. A checkerboard repeats after two
//! rows, and a Gaussian's weights rise steadily, so each has a carry of its own.

use std::collections::BTreeMap;

use crate::rule::ranged::sums::{Run, runs};

/// What a row's counts start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carry {
    Nothing,
    RowAbove,
    TwoRowsAbove,
    /// The row above, and as much again as that rose.
    Slope,
}

/// The sum of `length` cells from `dx` on in the row at `added`, less the same in that at `taken`.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub dx: i32,
    pub length: usize,
    pub added: Option<i32>,
    pub taken: Option<i32>,
}

/// Terms whose sum fits in a signed byte.
#[derive(Debug)]
pub struct Group {
    pub terms: Vec<Term>,
    pub weight: i32,
    /// A long run is one term, taken this many times side by side.
    pub repeats: usize,
}

#[derive(Debug)]
pub struct Plan {
    pub carry: Carry,
    pub groups: Vec<Group>,
}

impl Plan {
    /// The cheapest. `weight` is 0 beyond `reach`, and no cell counts for more than `factor`.
    pub fn new(weight: impl Fn(i32, i32) -> i32, reach: i32, factor: u8) -> Self {
        let carries = [
            (Carry::Nothing, [0, 0]),
            (Carry::RowAbove, [1, 0]),
            (Carry::TwoRowsAbove, [0, 1]),
            (Carry::Slope, [2, -1]),
        ];
        let plans = carries.into_iter().map(|(carry, [one, two])| {
            let offsets =
                (-reach - 2..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| [dx, dy]));
            let left = |[dx, dy]: [i32; 2]| {
                ([dx, dy], weight(dx, dy) - one * weight(dx, dy + 1) - two * weight(dx, dy + 2))
            };
            Self {
                carry,
                groups: groups(runs(offsets.map(left)), 127 / usize::from(factor.max(1))),
            }
        });
        plans.min_by_key(Self::cost).expect("there are four")
    }

    /// In passes over a row.
    fn cost(&self) -> usize {
        let of_term = |term: &Term| (term.length.ilog2() + term.length.count_ones()) as usize;
        let of_group =
            |group: &Group| 2 * group.repeats + group.terms.iter().map(of_term).sum::<usize>();
        self.groups.iter().map(of_group).sum()
    }
}

/// Pairs runs that differ only in their row and sign, and groups them by `most` cells.
fn groups(runs: Vec<Run>, most: usize) -> Vec<Group> {
    let mut rows: BTreeMap<(i32, usize, i32), [Vec<i32>; 2]> = BTreeMap::new();
    for Run { dx, dy, length, weight } in runs {
        rows.entry((weight.abs(), length as usize, dx)).or_default()[usize::from(weight < 0)]
            .push(dy);
    }
    let (mut groups, mut long): (Vec<Group>, Vec<Group>) = (Vec::new(), Vec::new());
    let mut room = 0;
    for ((weight, length, dx), [added, taken]) in rows {
        for pair in 0..added.len().max(taken.len()) {
            let (added, taken) = (added.get(pair).copied(), taken.get(pair).copied());
            let mut term = Term { dx, length, added, taken };
            if length > most {
                let piece = 1 << most.ilog2();
                let terms = vec![Term { length: piece, ..term }];
                long.push(Group { terms, weight, repeats: length / piece });
                term.length %= piece;
                term.dx += (length - term.length) as i32;
            }
            match groups.last_mut() {
                _ if term.length == 0 => {}
                Some(group) if group.weight == weight && term.length <= room => {
                    group.terms.push(term)
                }
                _ => {
                    groups.push(Group { terms: vec![term], weight, repeats: 1 });
                    room = most;
                }
            }
            room -= term.length;
        }
    }
    groups.extend(long);
    groups
}
