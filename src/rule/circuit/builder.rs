//! Records gates, and makes each only once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::gate::{COLUMNS, Gate, Gates, Logic, Signal, Target};
use super::logic::Word;

#[derive(Clone)]
pub struct Builder {
    pub gates: Vec<Gate>,
    indices: HashMap<Gate, usize>,
}

impl Gates for Builder {
    fn add(&mut self, logic: Logic) -> usize {
        self.push(Gate::Logic(logic))
    }
}

impl Builder {
    pub fn new() -> Self {
        Self { gates: vec![Gate::Zero], indices: HashMap::from([(Gate::Zero, 0)]) }
    }

    pub fn push(&mut self, gate: Gate) -> usize {
        *self.indices.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            self.gates.len() - 1
        })
    }

    /// A gate whose output is `signal` itself, and not its opposite.
    pub fn gate_for(&mut self, signal: Signal, target: Target) -> usize {
        match (self.gates[signal.gate], target) {
            _ if !signal.inverted => signal.gate,
            (Gate::Logic(logic), Target::ThreeInputs) => {
                self.add(Logic { table: !logic.table, ..logic })
            }
            _ => self.add(Logic { table: !COLUMNS[0], inputs: [signal.gate, 0, 0] }),
        }
    }
}

/// For each gate, whether `outputs` depend on it.
pub fn needed(gates: &[Gate], outputs: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut needed = vec![false; gates.len()];
    let mut unseen: Vec<usize> = outputs.into_iter().chain([0]).collect();
    while let Some(index) = unseen.pop() {
        if !std::mem::replace(&mut needed[index], true) {
            match gates[index] {
                Gate::Logic(logic) => unseen.extend(logic.operands()),
                Gate::Delay(source) => unseen.push(source),
                Gate::Zero | Gate::Alive { .. } | Gate::Plane { .. } => {}
            }
        }
    }
    needed
}

/// The gates that `outputs` depend on, in the same order. Renumbers `outputs` to match.
pub fn pruned(gates: &[Gate], outputs: &mut [usize]) -> Vec<Gate> {
    let needed = needed(gates, outputs.iter().copied());
    let kept: Vec<usize> = (0..gates.len()).filter(|&index| needed[index]).collect();
    let place = |old: usize| kept.partition_point(|&index| index < old);
    for output in outputs {
        *output = place(*output);
    }
    let renumbered = |&index: &usize| match gates[index] {
        Gate::Logic(logic) => Gate::Logic(Logic { inputs: logic.inputs.map(place), ..logic }),
        Gate::Delay(source) => Gate::Delay(place(source)),
        input => input,
    };
    kept.iter().map(renumbered).collect()
}

/// A [`Word`] that records what is done to it.
#[derive(Clone, Copy)]
pub struct Wire<'a, const TERNARY: bool> {
    pub builder: &'a RefCell<Builder>,
    pub signal: Signal,
}

impl<'a, const TERNARY: bool> Wire<'a, TERNARY> {
    pub fn input(builder: &'a RefCell<Builder>, gate: Gate) -> Self {
        Self { builder, signal: Signal::of(builder.borrow_mut().push(gate)) }
    }

    fn logic(self, table: u8, b: Signal, c: Signal) -> Self {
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
