//! What a family writes its circuit with: the cells around a cell, as bits that record gates.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use super::arithmetic::{Bit, Sum, add_three, looked_up};
use super::builder::Builder;
use super::formula::{Effort, Formula};
use super::gate::{Gate, Signal, Target};
use super::order::needed;
use crate::rule::{CellKind, StateSet, Transition};

/// A circuit in the making.
pub struct Sketch {
    pub(super) builder: RefCell<Builder>,
    pub(super) states: u16,
    planes: u8,
    pub(super) reach: i8,
    pub(super) target: Target,
    pub(super) reads_parities: Cell<bool>,
    /// For a row and some states, whether its cells are in one of them.
    tests: RefCell<HashMap<(i8, StateSet), Signal>>,
}

impl Sketch {
    pub fn new(states: u16, reach: u32, target: Target) -> Self {
        Self {
            builder: RefCell::new(Builder::new()),
            states,
            planes: CellKind::States(states).planes() as u8,
            reach: reach as i8,
            target,
            reads_parities: Cell::new(false),
            tests: RefCell::default(),
        }
    }

    /// With a reach of 1, for cells that hold a number of so many `planes`. That has too many values
    /// to be tested for a set of states.
    pub fn for_numbers(planes: u32, target: Target) -> Self {
        Self { planes: planes as u8, ..Self::new(2, 1, target) }
    }

    /// Around the upper and the lower of the two cells that a round makes.
    pub fn blocks(&self) -> [Block<'_>; 2] {
        [self.reach, self.reach + 1].map(|row| Block { sketch: self, row })
    }

    /// How many gates have been recorded, whether or not they will be needed.
    pub fn gates(&self) -> usize {
        self.builder.borrow().gates.len()
    }

    pub(super) fn planes(&self) -> u8 {
        self.planes
    }

    /// The planes of a sketch are the state's, the two parities, and then those of draws.
    pub(super) fn first_drawn(&self) -> u8 {
        self.planes() + 2
    }

    /// Whether `bits` depend on any [`parities`](Block::parities) that have been asked for.
    pub fn needs_parities(&self, bits: &[Bit]) -> bool {
        let (gates, parities) = (&self.builder.borrow().gates, self.planes()..self.first_drawn());
        let is_parity =
            |gate: &Gate| matches!(gate, Gate::Plane { plane, .. } if parities.contains(plane));
        let is_needed = needed(gates, bits.iter().map(|bit| bit.signal.gate));
        gates.iter().zip(is_needed).any(|(gate, is_needed)| is_needed && is_parity(gate))
    }

    /// Says whether its circuit is to have the parities, whatever has been asked for.
    pub fn set_reads_parities(&self, reads: bool) {
        self.reads_parities.set(reads);
    }

    fn bit(&self, signal: Signal) -> Bit<'_> {
        Bit { builder: &self.builder, signal }
    }

    fn input(&self, gate: Gate) -> Bit<'_> {
        self.bit(Signal::of(self.builder.borrow_mut().push(gate)))
    }

    /// A number of so many `places` that starts at 0, and is what `next` made of it in the round
    /// before. Empty rows must leave it at 0.
    pub fn carry<'a>(&'a self, places: usize, next: impl FnOnce(&[Bit<'a>]) -> Vec<Bit<'a>>) {
        // Until it has a source, a gate names itself, which tells it from every other.
        let own: Vec<Bit> = (0..places).map(|_| self.input(Gate::Feedback(self.gates()))).collect();
        for (bit, source) in own.iter().zip(next(&own)) {
            assert!(!source.signal.inverted, "empty rows leave a running sum at 0");
            self.builder.borrow_mut().gates[bit.signal.gate] = Gate::Feedback(source.signal.gate);
        }
    }
}

/// The cells within reach of one cell. An offset is `[dx, dy]` from that.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    sketch: &'a Sketch,
    row: i8,
}

impl<'a> Block<'a> {
    pub fn constant(self, value: bool) -> Bit<'a> {
        self.sketch.bit(Signal::FALSE.inverted_if(value))
    }

    pub fn sketch(self) -> &'a Sketch {
        self.sketch
    }

    pub fn states(self) -> u16 {
        self.sketch.states
    }

    /// The state of the cell `dy` rows below.
    pub fn state(self, dy: i32) -> Vec<Bit<'a>> {
        (0..self.sketch.planes()).map(|plane| self.plane(dy, plane)).collect()
    }

    fn plane(self, dy: i32, plane: u8) -> Bit<'a> {
        self.sketch.input(Gate::Plane { row: self.row + dy as i8, plane })
    }

    /// Whether the cell's x is odd, and its y. They lie in two more planes, above the state's.
    pub fn parities(self) -> [Bit<'a>; 2] {
        self.sketch.reads_parities.set(true);
        [0, 1].map(|axis| self.plane(0, self.sketch.planes() + axis))
    }

    /// The cell's bit in one of the planes that chance fills. It must not be shifted.
    pub fn drawn(self, plane: u8) -> Bit<'a> {
        self.plane(0, self.sketch.first_drawn() + plane)
    }

    /// Whether the cell at an offset has one of `states`. A row is tested once, and then shifted.
    pub fn is_in(self, [dx, dy]: [i32; 2], states: StateSet) -> Bit<'a> {
        let mut tests = self.sketch.tests.borrow_mut();
        let signal = *tests.entry((self.row + dy as i8, states)).or_insert_with(|| {
            let entry = |state: u16| Some(states.contains(state as u8));
            looked_up(&self.state(dy), &(0..self.states()).map(entry).collect::<Vec<_>>()).signal
        });
        self.sketch.bit(signal).shifted(dx)
    }

    /// What `answer` says of the cell's own state, where `None` means that it does not matter.
    pub fn own(self, answer: impl Fn(u8) -> Option<bool>) -> Bit<'a> {
        let table: Vec<Option<bool>> =
            (0..self.states()).map(|state| answer(state as u8)).collect();
        looked_up(&self.state(0), &table)
    }

    /// Whether any of the cells at `offsets`, which come row by row, has one of `states`.
    pub fn any_in(self, offsets: &[[i32; 2]], states: StateSet) -> Bit<'a> {
        let in_row = |row: &[[i32; 2]]| {
            row.iter().fold(self.constant(false), |any, &at| any | self.is_in(at, states))
        };
        let mut rows: Vec<Bit> = offsets.chunk_by(|a, b| a[1] == b[1]).map(in_row).collect();
        // Both blocks of a round begin with the two rows that they share.
        if !self.is_lower() {
            rows.reverse();
        }
        rows.into_iter().fold(self.constant(false), |any, row| any | row)
    }

    /// How many of the neighbours at `offsets` have one of `states`.
    pub fn count(self, offsets: &[[i32; 2]], states: StateSet) -> Vec<Bit<'a>> {
        let mut sum = Sum::new(self.constant(false), offsets.len() as i64);
        let reach = i32::from(self.sketch.reach);
        for dy in -reach..=reach {
            let in_row = offsets.iter().filter(|at| at[1] == dy);
            let mut row: Vec<[i32; 2]> = in_row.copied().collect();
            // A whole row is summed by itself, so that the sum also serves the cell two rows down.
            row.sort_unstable_by_key(|at| at[0] == 0);
            match row.iter().map(|&at| self.is_in(at, states)).collect::<Vec<_>>()[..] {
                [west, east, own] => sum.add(&add_three(west, east, own), 1),
                ref others => others.iter().for_each(|&cell| sum.add(&[cell], 1)),
            }
        }
        sum.total()
    }

    /// What `transition` makes of the 3 × 3 block, in which `is_alive` tells of each offset.
    pub fn decide(
        self,
        transition: &Transition,
        effort: Effort,
        is_alive: impl Fn([i32; 2]) -> Bit<'a>,
    ) -> Bit<'a> {
        let formula = Formula::of(transition, self.sketch.target, effort);
        let block = [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| is_alive([dx, dy]).signal));
        let next = formula.add(&mut self.sketch.builder.borrow_mut(), block, self.is_lower());
        self.sketch.bit(next)
    }

    fn is_lower(self) -> bool {
        self.row > self.sketch.reach
    }
}
