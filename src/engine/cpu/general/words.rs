//! For kernels that step a vector of cells at a time.
//!
//! A window is gone over as one long row. Where a row's end meets the next one's start the cells
//! go wrong, but that is in the halo, and spreads no faster than the halo allows.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::lines::Lines;
use crate::engine::cpu::vector::Vector;
use crate::rule::circuit::logic::add;

/// Gives planes of `length` words the room to end with a whole vector.
pub fn pad<'a>(planes: impl IntoIterator<Item = &'a mut Lines>, length: usize) {
    const WIDEST: usize = 8;
    planes.into_iter().for_each(|plane| plane.resize(length + WIDEST + 2));
}

/// The first words of the vectors that can still be right after so many generations.
#[inline(always)]
pub fn starts<V: Vector>(
    stride: usize,
    rows: usize,
    generation: usize,
) -> impl Iterator<Item = usize> {
    let (first, end) = ((generation + 1) * stride, (rows - generation - 1) * stride);
    // Starting a little early is harmless, and keeps the vectors within cache lines.
    let first = if stride > V::LANES { first / V::LANES * V::LANES } else { first };
    (0..(end - first).div_ceil(V::LANES)).map(move |index| first + index * V::LANES)
}

#[inline(always)]
pub fn load<V: Vector>(plane: &[u64], at: usize) -> V {
    pod_read_unaligned(cast_slice(&plane[at..at + V::LANES]))
}

#[inline(always)]
pub fn store<V: Vector>(plane: &mut [u64], at: usize, cells: V) {
    cast_slice_mut(&mut plane[at..at + V::LANES]).copy_from_slice(bytes_of(&cells));
}

/// The 3 × 3 blocks of the cells from word `at` on, in reading order.
#[inline(always)]
pub fn block<V: Vector>(plane: &[u64], stride: usize, at: usize) -> [[V; 3]; 3] {
    #[inline(always)]
    fn row<V: Vector>(words: &[u64]) -> [V; 3] {
        let words = &words[..V::LANES + 2];
        let (before, own, after) = (load::<V>(words, 0), load::<V>(words, 1), load::<V>(words, 2));
        [own.west() | before.last_to_first(), own, own.east() | after.first_to_last()]
    }
    [row(&plane[at - stride - 1..]), row(&plane[at - 1..]), row(&plane[at + stride - 1..])]
}

/// The binary digits, from the lowest, of how many cells of a block are set.
#[inline(always)]
pub fn sum<V: Vector>([above, own, below]: [[V; 3]; 3]) -> [V; 4] {
    let a = add(above[0], above[1], above[2]);
    let b = add(own[0], own[1], own[2]);
    let c = add(below[0], below[1], below[2]);
    let ([ones, carry], [twos, fours]) = (add(a[0], b[0], c[0]), add(a[1], b[1], c[1]));
    [ones, carry ^ twos, fours ^ carry & twos, fours & carry & twos]
}
