//! Random boards. `shaders/board/soup.wgsl` is the twin of this file.
//!
//! A seed must give the same soup on every engine, machine and release: nothing here may change.

use super::{Cells, Region, Source};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    /// The chance that a cell is alive, from 0 to 1.
    pub density: f64,
    pub seed: u64,
}

/// The finaliser of Austin Appleby's MurmurHash3.
fn mix(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x85eb_ca6b);
    x = (x ^ x >> 13).wrapping_mul(0xc2b2_ae35);
    x ^ x >> 16
}

impl Soup {
    const DIGITS: u32 = 24;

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

    /// For a sandpile: each live cell of the soup has from 1 to `most` grains, all equally likely.
    pub(super) fn grains(&self, region: Region, most: u32) -> Result<Cells> {
        let (alive, keys) = (self.read(region)?, self.keys());
        Cells::from_rows(region.size, 8, |y, states| {
            let key = mix(mix((region.y + y) ^ keys[1]).wrapping_add(keys[0]));
            for (x, state) in (0..).zip(states) {
                let random = mix(mix(region.x + x) ^ key);
                *state = alive.get(x, y) * (1 + ((u64::from(random) * u64::from(most)) >> 32));
            }
        })
    }
}

impl Source for Soup {
    fn read(&self, region: Region) -> Result<Cells> {
        self.words(region)?.crop(Region { x: region.x % 64, y: 0, ..region })
    }
}
