//! 64 × 64 bits, laid out so that a generation needs hardly any moves between vector lanes.
//!
//! A tile's own cells are the middle 48 × 48, its *core*. The 8 cells all round are for copies of
//! its neighbours' cells while it is stepped, and are 0 at rest.

use std::array;

use bytemuck::{Pod, Zeroable};

use crate::engine::cpu::vector::Vector;
use crate::rule::circuit::logic::ternary;

/// The cells along a side of the core.
pub const CORE: i32 = 48;

/// The cells between the core and the square's edge.
pub const HALO: i32 = 8;

/// The core's bits in a row.
pub const CORE_BITS: u64 = ((1 << CORE) - 1) << HALO;

/// Every eighth row of a square. Lanes 0 and 7 are halo.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Band(pub [u64; 8]);

/// Row y is lane y / 8 of band y % 8, so the rows above and below those of one band are simply
/// the bands before and after it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Square(pub [Band; 8]);

impl Band {
    pub const EMPTY: Self = Self([0; 8]);

    const CORE: Self =
        Self([0, CORE_BITS, CORE_BITS, CORE_BITS, CORE_BITS, CORE_BITS, CORE_BITS, 0]);

    const LAST_ROWS: Self = Self([0, 0, 0, 0, 0, 0, u64::MAX, 0]);

    /// How many vectors make a band.
    pub const fn parts<V: Vector>() -> usize {
        8 / V::LANES
    }

    #[inline(always)]
    pub fn get<V: Vector>(&self, part: usize) -> V {
        bytemuck::cast_slice::<Self, V>(std::slice::from_ref(self))[part]
    }

    #[inline(always)]
    pub fn set<V: Vector>(&mut self, part: usize, vector: V) {
        self.0[part * V::LANES..][..V::LANES].copy_from_slice(vector.lanes());
    }

    /// The rows that are 8 higher. What comes into the outermost lane does not matter.
    #[inline(always)]
    pub fn higher(self) -> Self {
        let [a, b, c, d, e, f, g, h] = self.0;
        Self([h, a, b, c, d, e, f, g])
    }

    #[inline(always)]
    pub fn lower(self) -> Self {
        let [a, b, c, d, e, f, g, h] = self.0;
        Self([b, c, d, e, f, g, h, a])
    }

    /// Which of the 3 × 3 tiles around this one have any of these bits in their squares, as a bit
    /// for each in reading order.
    #[inline(always)]
    pub fn seen_by(self) -> u32 {
        let across = |row: u64| {
            let (west, east) = (row & 0xff << HALO != 0, row >> CORE != 0);
            u32::from(west) | u32::from(row != 0) << 1 | u32::from(east) << 2
        };
        let [_, top, a, b, c, d, bottom, _] = self.0;
        across(top) | across(top | a | b | c | d | bottom) << 3 | across(bottom) << 6
    }
}

/// The middle rows at rest, with their halos filled from the rows on each side.
#[inline(always)]
fn side_by_side<V: Vector>([west, mut middle, east]: [V; 3]) -> V {
    for (lane, row) in middle.lanes_mut().iter_mut().enumerate() {
        *row |= west.lanes()[lane] >> CORE | east.lanes()[lane] << CORE;
    }
    middle
}

impl Square {
    pub const EMPTY: Self = Self([Band::EMPTY; 8]);

    #[inline(always)]
    pub fn row(&self, y: i32) -> u64 {
        self.0[y as usize % 8].0[y as usize / 8 % 8]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: i32) -> &mut u64 {
        &mut self.0[y as usize % 8].0[y as usize / 8 % 8]
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64; 64] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64; 64] {
        bytemuck::cast_mut(self)
    }

    /// Replaces each row with `combine` of it and the same row of `other`.
    #[inline(always)]
    pub fn update(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        for (word, &other) in self.words_mut().iter_mut().zip(other.words()) {
            *word = combine(*word, other);
        }
    }

    /// All bands, one over the other.
    #[inline(always)]
    pub fn overlaid(&self) -> Band {
        Band(array::from_fn(|lane| self.0.iter().fold(0, |any, band| any | band.0[lane])))
    }

    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// A bit for each word that is not 0.
    #[inline(always)]
    fn used_words(&self) -> u64 {
        let words = self.words().iter().enumerate();
        words.fold(0, |used, (index, &word)| used | u64::from(word != 0) << index)
    }

    /// The column and the row of some bit.
    #[inline(always)]
    pub fn first_bit(&self) -> Option<(i32, i32)> {
        let index = self.used_words().trailing_zeros() as i32;
        let word = self.words().get(index as usize)?;
        Some((word.trailing_zeros() as i32, index % 8 * 8 + index / 8))
    }

    /// Shows `visit` the column and the row of each bit.
    #[inline(always)]
    pub fn each_bit(&self, mut visit: impl FnMut(i32, i32)) {
        let mut used = self.used_words();
        while used != 0 {
            let index = used.trailing_zeros() as i32;
            let mut word = self.words()[index as usize];
            while word != 0 {
                visit(word.trailing_zeros() as i32, index % 8 * 8 + index / 8);
                word &= word - 1;
            }
            used &= used - 1;
        }
    }

    /// The middle one of 3 × 3 squares at rest, with its halo filled from the others.
    #[inline(always)]
    pub fn gather<V: Vector>(around: [&Self; 9]) -> Self {
        let mut square = Self::EMPTY;
        for band in 0..8 {
            let (mut own, mut rims) = (Band::EMPTY, Band::EMPTY);
            for part in 0..Band::parts::<V>() {
                // The last rows of the tiles above, and the first rows of those below.
                let mut ends = [V::zeroed(); 3];
                for (column, end) in ends.iter_mut().enumerate() {
                    let above = around[column].0[band].get::<V>(part);
                    let below = around[column + 6].0[band].get::<V>(part);
                    let is_last = Band::LAST_ROWS.get::<V>(part);
                    *end = ternary!(V, |is_last, above, below| below ^ is_last & (above ^ below));
                }
                rims.set(part, side_by_side(ends));
                let [west, middle, east] = [around[3], around[4], around[5]];
                own.set(
                    part,
                    side_by_side::<V>([
                        west.0[band].get(part),
                        middle.0[band].get(part),
                        east.0[band].get(part),
                    ]),
                );
            }
            let [_, a, b, c, d, e, f, _] = own.0;
            square.0[band] = Band([rims.0[6], a, b, c, d, e, f, rims.0[1]]);
        }
        square
    }

    /// Takes the core of `next`, and adds to `changes` the bits that this flips.
    #[inline(always)]
    pub fn take_core<V: Vector>(&mut self, next: &Self, changes: &mut Band) {
        for part in 0..Band::parts::<V>() {
            let (core, mut flipped) = (Band::CORE.get::<V>(part), changes.get::<V>(part));
            for band in 0..8 {
                let (old, new) = (self.0[band].get::<V>(part), next.0[band].get::<V>(part) & core);
                flipped = ternary!(V, |flipped, old, new| flipped | old ^ new);
                self.0[band].set(part, new);
            }
            changes.set(part, flipped);
        }
    }

    /// Adds the bits of the core of `other`.
    #[inline(always)]
    pub fn add_core<V: Vector>(&mut self, other: &Self) {
        for part in 0..Band::parts::<V>() {
            for band in 0..8 {
                let new = other.0[band].get::<V>(part) & Band::CORE.get(part);
                self.0[band].set(part, self.0[band].get::<V>(part) | new);
            }
        }
    }
}
