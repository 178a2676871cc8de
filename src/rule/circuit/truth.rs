//! Truth tables over the 512 blocks of 3 × 3 cells.

use std::array;
use std::ops::{BitAnd, BitXor, Not};

use super::gate::{Gate, Logic, apply};

/// The row and the column of the 3 × 3 block, if gate number `index` is one of its cells.
pub fn place_in_block(gates: &[Gate], index: usize) -> Option<[usize; 2]> {
    match gates[index] {
        Gate::Plane { row, .. } => Some([row as usize, 1]),
        Gate::Shift { gate, by } => Some([place_in_block(gates, gate)?[0], (1 + by) as usize]),
        Gate::Zero | Gate::Delay(_) | Gate::Feedback(_) | Gate::Logic(_) => None,
    }
}

/// A Boolean function of the block: bit i is its value for block i.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TruthTable([u64; 8]);

impl TruthTable {
    pub const NONE: Self = Self([0; 8]);

    pub fn from_fn(value: impl Fn(u16) -> bool) -> Self {
        Self(array::from_fn(|word| {
            (0..64).fold(0, |bits, bit| bits | u64::from(value(word as u16 * 64 + bit)) << bit)
        }))
    }

    /// What `logic` computes, given the table of each gate before it.
    pub fn of_logic(logic: Logic, tables: &[Self]) -> Self {
        let [a, b, c] = logic.inputs.map(|input| &tables[input].0);
        Self(array::from_fn(|i| apply(logic.table, [a[i], b[i], c[i]])))
    }

    /// What each of `gates` computes. They read only the live cells of rows 0 to 2.
    pub fn of_gates(gates: &[Gate]) -> Vec<Self> {
        let mut tables = Vec::with_capacity(gates.len());
        for (index, &gate) in gates.iter().enumerate() {
            tables.push(match (gate, place_in_block(gates, index)) {
                (_, Some([row, column])) => {
                    Self::from_fn(|block| block >> (8 - 3 * row - column) & 1 == 1)
                }
                (Gate::Logic(logic), _) => Self::of_logic(logic, &tables),
                _ => Self::NONE,
            });
        }
        tables
    }

    pub fn inverted_if(self, invert: bool) -> Self {
        if invert { !self } else { self }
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

impl Not for TruthTable {
    type Output = Self;
    fn not(self) -> Self {
        Self(array::from_fn(|i| !self.0[i]))
    }
}

impl BitAnd for TruthTable {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl BitXor for TruthTable {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        Self(array::from_fn(|i| self.0[i] ^ other.0[i]))
    }
}
