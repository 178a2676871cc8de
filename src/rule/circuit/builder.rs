//! Records gates, and makes each only once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use foldhash::fast::FixedState;

use super::gate::{COLUMNS, Gate, Gates, Logic, Signal};
use super::logic::Word;

#[derive(Clone)]
pub struct Builder {
    pub gates: Vec<Gate>,
    indices: HashMap<Gate, usize, FixedState>,
}

impl Gates for Builder {
    fn add(&mut self, logic: Logic) -> usize {
        self.push(Gate::Logic(logic))
    }
}

impl Builder {
    pub fn new() -> Self {
        Self { gates: vec![Gate::Zero], indices: HashMap::from_iter([(Gate::Zero, 0)]) }
    }

    pub fn push(&mut self, gate: Gate) -> usize {
        *self.indices.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            self.gates.len() - 1
        })
    }

    /// What `signal` is `by` columns to the right.
    pub fn shifted(&mut self, signal: Signal, by: i8) -> Signal {
        if by == 0 || signal.gate == 0 {
            return signal;
        }
        Signal { gate: self.push(Gate::Shift { gate: signal.gate, by }), ..signal }
    }

    /// The cells of two states in the 3 × 3 block whose top row is `top`.
    pub fn block(&mut self, top: i8) -> [[Signal; 3]; 3] {
        [top, top + 1, top + 2].map(|row| {
            let own = Signal::of(self.push(Gate::Plane { row, plane: 0 }));
            [-1, 0, 1].map(|dx| self.shifted(own, dx))
        })
    }

    /// A gate whose output is `signal` itself, and not its opposite.
    pub fn gate_for(&mut self, signal: Signal) -> usize {
        if !signal.inverted {
            return signal.gate;
        }
        self.add(Logic { table: !COLUMNS[0], inputs: [signal.gate, 0, 0] })
    }
}

/// A [`Word`] that records what is done to it.
#[derive(Clone, Copy)]
pub struct Wire<'a, const TERNARY: bool> {
    pub builder: &'a RefCell<Builder>,
    pub signal: Signal,
}

impl<'a, const TERNARY: bool> Wire<'a, TERNARY> {
    pub fn logic(self, table: u8, b: Signal, c: Signal) -> Self {
        Self { signal: self.builder.borrow_mut().logic(table, [self.signal, b, c]), ..self }
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<const TERNARY: bool> $operator for Wire<'_, TERNARY> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.logic(COLUMNS[0].$method(COLUMNS[1]), other.signal, Signal::FALSE)
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const TERNARY: bool> Not for Wire<'_, TERNARY> {
    type Output = Self;
    fn not(self) -> Self {
        Self { signal: !self.signal, ..self }
    }
}

impl<const TERNARY: bool> Word for Wire<'_, TERNARY> {
    const TERNARY: bool = TERNARY;

    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        a.logic(TABLE as u8, b.signal, c.signal)
    }
}
