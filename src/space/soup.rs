//! Random boards. `shaders/board/soup.wgsl` is the twin of this file.
//!
//! A seed must give the same soup on every engine, machine and release: nothing here may change.

use super::{Cells, Region, Source};
use crate::error::Result;
use crate::rule::StateSet;
use crate::rule::chance::mix;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    /// The chance that a cell is alive, from 0 to 1.
    pub density: f64,
    pub seed: u64,
    /// What the live cells are shared out among, evenly. With none they are all 1.
    pub states: StateSet,
}

impl Soup {
    const DIGITS: u32 = 24;

    pub const fn new(density: f64, seed: u64) -> Self {
        Self { density, seed, states: StateSet::NONE }
    }

    pub fn mixing(self, states: StateSet) -> Self {
        Self { states: if states == StateSet::of(&[1]) { StateSet::NONE } else { states }, ..self }
    }

    pub fn is_mixed(&self) -> bool {
        self.states != StateSet::NONE
    }

    /// The density in units of 2⁻²⁴.
    pub fn threshold(&self) -> u32 {
        (self.density * f64::from(1 << Self::DIGITS)).round() as u32
    }

    /// The seed, stirred so that near seeds give unrelated soups.
    pub fn keys(&self) -> [u32; 2] {
        let first = mix((self.seed as u32).wrapping_add(0x9e37_79b9));
        [first, mix((self.seed >> 32) as u32 ^ mix(first ^ 0x7f4a_7c15))]
    }

    /// The whole words of 64 cells that hold `region`. It is inlined, so that a caller can have
    /// it compiled for wider vectors.
    ///
    /// OR with fair random bits takes a density p to (1 + p) / 2, and AND takes it to p / 2, so
    /// the threshold's binary digits, lowest first, spell out any density.
    #[inline(always)]
    pub fn words(&self, region: Region) -> Result<Cells> {
        let (threshold, keys) = (self.threshold(), self.keys());
        let left = region.x / 64 * 64;
        let width = region.right().next_multiple_of(64) - left;
        let mut cells = Cells::new(super::Size::new(width, region.size.height), 1)?;
        for y in 0..region.size.height {
            let row: &mut [u32] = bytemuck::cast_slice_mut(cells.row_mut(0, y));
            if threshold >> Self::DIGITS != 0 {
                row.fill(u32::MAX);
                continue;
            }
            let inner = mix((region.y + y) ^ keys[0]);
            let outer = mix(inner.wrapping_add(keys[1]));
            for digit in threshold.trailing_zeros()..Self::DIGITS {
                for (index, word) in row.iter_mut().enumerate() {
                    let x = left + 32 * index as u32;
                    let random = mix(mix((x + digit).wrapping_add(inner)) ^ outer);
                    *word =
                        if threshold >> digit & 1 == 1 { *word | random } else { *word & random };
                }
            }
        }
        Ok(cells)
    }

    /// Reads the soup with its mix of states, leaving out any from `count` up.
    pub fn read_mixed(&self, region: Region, count: u16) -> Result<Cells> {
        let states: Vec<u8> =
            self.states.iter().filter(|&state| u16::from(state) < count).collect();
        if states.is_empty() { self.read(region) } else { self.shared_out(region, &states) }
    }

    /// Each live cell of the soup has one of `values`, all equally likely.
    pub(super) fn shared_out(&self, region: Region, values: &[u8]) -> Result<Cells> {
        let (alive, keys) = (self.read(region)?, self.keys());
        Cells::from_rows(region.size, 8, |y, states| {
            let key = mix(mix((region.y + y) ^ keys[1]).wrapping_add(keys[0]));
            for (x, state) in (0..).zip(states) {
                let random = mix(mix(region.x + x) ^ key);
                let value = values[((u64::from(random) * values.len() as u64) >> 32) as usize];
                *state = alive.get(x, y) * u64::from(value);
            }
        })
    }
}

impl Source for Soup {
    fn read(&self, region: Region) -> Result<Cells> {
        self.words(region)?.crop(Region { x: region.x % 64, y: 0, ..region })
    }
}
