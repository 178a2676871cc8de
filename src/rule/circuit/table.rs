//! Truth tables over the 512 blocks of 3 × 3 cells.

use std::array;
use std::ops::{BitAnd, BitXor, Not};

use super::gate::{Gate, Logic, apply};

/// A Boolean function of the block: bit i is its value for block i.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Table([u64; 8]);

impl Table {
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
        for &gate in gates {
            tables.push(match gate {
                Gate::Zero => Self::NONE,
                Gate::Alive { row, dx } => {
                    Self::from_fn(|block| block >> (7 - 3 * row as i8 - dx) & 1 == 1)
                }
                Gate::Logic(logic) => Self::of_logic(logic, &tables),
                Gate::Plane { .. } | Gate::Delay(_) => unreachable!("{gate:?} is not of a block"),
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

impl Not for Table {
    type Output = Self;
    fn not(self) -> Self {
        Self(array::from_fn(|i| !self.0[i]))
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
