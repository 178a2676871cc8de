//! Adds gates to a circuit, folding constants and sharing repeats, and knows what each computes.

use std::array;
use std::ops::{BitAnd, BitXor, Not};

use super::{Gate, Signal};

/// A Boolean function of the 3 × 3 block: bit i is its value for block i.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Table([u64; 8]);

impl Table {
    pub const NONE: Self = Self([0; 8]);

    pub fn from_fn(value: impl Fn(u16) -> bool) -> Self {
        Self(array::from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(value(word as u16 * 64 + bit)) << bit)
        }))
    }

    fn get(self, block: u16) -> bool {
        self.0[usize::from(block / 64)] >> (block % 64) & 1 == 1
    }

    pub fn is_none(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// A short digest for which digest(a ^ b) = digest(a) ^ digest(b).
    pub fn digest(self) -> u64 {
        self.0.iter().fold(0, |digest: u64, word| digest.rotate_left(11) ^ digest >> 7 ^ word)
    }
}

impl Not for Table {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl BitAnd for Table {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl BitXor for Table {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i] ^ other.0[i]))
    }
}

impl Signal {
    pub(super) const FALSE: Self = Self { gate: 0, inverted: false };

    pub(super) fn inverted_if(self, invert: bool) -> Self {
        Self { inverted: self.inverted != invert, ..self }
    }
}

impl Not for Signal {
    type Output = Self;
    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

#[derive(Clone)]
pub struct Builder {
    gates: Vec<Gate>,
    /// What each gate computes. Meaningless for gates that depend on a [`Gate::Plane`].
    tables: Vec<Table>,
}

impl Builder {
    pub fn new() -> Self {
        Self { gates: vec![Gate::Zero], tables: vec![Table::NONE] }
    }

    pub fn table(&self, signal: Signal) -> Table {
        let table = self.tables[signal.gate];
        if signal.inverted { !table } else { table }
    }

    pub fn push(&mut self, gate: Gate) -> Signal {
        let index = self.gates.iter().position(|&known| known == gate).unwrap_or_else(|| {
            let t = &self.tables;
            let table = match gate {
                Gate::Zero | Gate::Plane(_) => Table::NONE,
                // The new row is the block's bottom one, and a delay moves a signal up a row.
                Gate::Alive(dx) => Table::from_fn(|block| block >> (1 - dx) & 1 == 1),
                Gate::Delay(a) => Table::from_fn(|block| t[a].get(block >> 3)),
                Gate::And(a, b) => t[a] & t[b],
                Gate::AndNot(a, b) => t[a] & !t[b],
                Gate::Or(a, b) => !(!t[a] & !t[b]),
                Gate::Xor(a, b) => t[a] ^ t[b],
            };
            self.gates.push(gate);
            self.tables.push(table);
            self.gates.len() - 1
        });
        Signal { gate: index, inverted: false }
    }

    pub fn delay(&mut self, a: Signal) -> Signal {
        self.push(Gate::Delay(a.gate)).inverted_if(a.inverted)
    }

    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        let (a, b) = if a.gate <= b.gate { (a, b) } else { (b, a) };
        if a == Signal::FALSE || a == !b {
            return Signal::FALSE;
        }
        if a == !Signal::FALSE || a == b {
            return b;
        }
        match (a.inverted, b.inverted) {
            (false, false) => self.push(Gate::And(a.gate, b.gate)),
            (false, true) => self.push(Gate::AndNot(a.gate, b.gate)),
            (true, false) => self.push(Gate::AndNot(b.gate, a.gate)),
            (true, true) => !self.push(Gate::Or(a.gate, b.gate)),
        }
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        let plain = match (a.gate.min(b.gate), a.gate.max(b.gate)) {
            (low, high) if low == high => Signal::FALSE,
            (0, gate) => Signal { gate, inverted: false },
            (low, high) => self.push(Gate::Xor(low, high)),
        };
        plain.inverted_if(a.inverted != b.inverted)
    }

    /// The ones and the twos of a + b + c.
    pub fn add(&mut self, a: Signal, b: Signal, c: Signal) -> [Signal; 2] {
        let (one_of_two, both) = (self.xor(a, b), self.and(a, b));
        let carried = self.and(one_of_two, c);
        [self.xor(one_of_two, c), self.or(both, carried)]
    }

    /// The gates that `outputs` depend on, in order.
    pub fn gates_behind(&self, outputs: &[Signal]) -> Vec<(usize, Gate)> {
        let mut needed = vec![false; self.gates.len()];
        outputs.iter().for_each(|signal| needed[signal.gate] = true);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if needed[index] {
                gate.operands().for_each(|operand| needed[operand] = true);
            }
        }
        self.gates.iter().copied().enumerate().filter(|&(index, _)| needed[index]).collect()
    }
}
