//! Sets of the states that a cell can have.

use std::ops::BitOr;

/// A bit for each of 256 states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StateSet([u64; 4]);

impl StateSet {
    pub const NONE: Self = Self([0; 4]);

    pub fn of(states: &[u8]) -> Self {
        states.iter().copied().collect()
    }

    /// Those of the first `states` that are `wanted`.
    pub fn from_fn(states: u16, wanted: impl Fn(u8) -> bool) -> Self {
        (0..states).map(|state| state as u8).filter(|&state| wanted(state)).collect()
    }

    pub fn insert(&mut self, state: u8) {
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
    }

    pub fn contains(self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    pub fn count(self) -> u16 {
        self.0.iter().map(|word| word.count_ones() as u16).sum()
    }

    /// In rising order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..4_u8).flat_map(move |index| {
            let some = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(some(self.0[usize::from(index)]), move |bits| {
                some(bits & (bits - 1))
            })
            .map(move |bits| 64 * index + bits.trailing_zeros() as u8)
        })
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<T: IntoIterator<Item = u8>>(states: T) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.insert(state));
        set
    }
}

impl BitOr for StateSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}
