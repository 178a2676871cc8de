//! Where the search for a formula starts: a few signals that together decide the transition.

use std::cell::RefCell;

use super::builder::{Builder, Wire};
use super::gate::Signal;
use super::logic::{add, add_pairs, life};
use crate::rule::{CENTRE, Neighbourhood, Transition};

pub struct Summary {
    /// Has the gates behind the signals.
    pub builder: Builder,
    /// Partial counts of the neighbours, and the centre.
    pub counts: Vec<Signal>,
    /// The neighbours themselves, where counts are not enough.
    pub cells: Vec<Signal>,
}

impl Summary {
    /// The starts that are worth a search, the most promising first.
    pub fn all<const TERNARY: bool>(transition: &Transition) -> Vec<Self> {
        let neighbourhood = transition.neighbourhood();
        let builder = RefCell::new(Builder::new());
        let block = Block::<TERNARY>::new(&builder);
        let (counts, centre) = (block.counts(neighbourhood), block.centre().signal);
        let counts: Vec<Signal> = counts.iter().map(|wire| wire.signal).chain([centre]).collect();
        let is_neighbour = |place: &usize| (neighbourhood.mask() & !CENTRE) >> (8 - place) & 1 == 1;
        let cells: Vec<Signal> =
            (0..9).filter(is_neighbour).map(|place| block.0[place / 3][place % 3].signal).collect();
        let summary = |counts: &[Signal], cells: &[Signal]| Self {
            builder: builder.borrow().clone(),
            counts: counts.to_vec(),
            cells: cells.to_vec(),
        };
        if transition.is_totalistic() {
            return vec![summary(&counts, &[])];
        }
        vec![summary(&counts, &cells), summary(&[], &[&cells[..], &[centre]].concat())]
    }
}

/// Life's own gates, and their output.
pub fn of_life<const TERNARY: bool>() -> (Builder, Signal) {
    let builder = RefCell::new(Builder::new());
    let block = Block::<TERNARY>::new(&builder);
    let (two_rows, third_row) = block.row_sums();
    let next = life(two_rows, third_row, block.centre()).signal;
    (builder.into_inner(), next)
}

/// The live cells of the 3 × 3 block, row by row.
struct Block<'a, const TERNARY: bool>([[Wire<'a, TERNARY>; 3]; 3]);

impl<'a, const TERNARY: bool> Block<'a, TERNARY> {
    fn new(builder: &'a RefCell<Builder>) -> Self {
        let cells = builder.borrow_mut().block(0);
        Self(cells.map(|row| row.map(|signal| Wire { builder, signal })))
    }

    fn centre(&self) -> Wire<'a, TERNARY> {
        self.0[1][1]
    }

    /// The sum of the lower two rows, and that of the top one. A row's sum serves three blocks,
    /// and the sum of two rows serves two.
    fn row_sums(&self) -> ([Wire<'a, TERNARY>; 3], [Wire<'a, TERNARY>; 2]) {
        let [top, middle, bottom] = self.0.map(|[left, own, right]| add(own, right, left));
        (add_pairs(middle, bottom), top)
    }

    /// The bits of some sums that add up to the count. Moore's count takes in the centre.
    fn counts(&self, neighbourhood: Neighbourhood) -> Vec<Wire<'a, TERNARY>> {
        let [[north_west, north, _], [west, _, east], [_, south, south_east]] = self.0;
        match neighbourhood {
            Neighbourhood::Moore => {
                let (two_rows, third_row) = self.row_sums();
                [&two_rows[..], &third_row].concat()
            }
            Neighbourhood::Hex => {
                [add(west, east, north_west), add(south, south_east, north)].concat()
            }
            Neighbourhood::VonNeumann => [&add(west, east, north)[..], &[south]].concat(),
        }
    }
}
