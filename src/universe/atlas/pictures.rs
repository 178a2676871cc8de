//! Densities and samples of a board's blocks, from those of an arena's.
//!
//! `cores` has the plots by their cores, and `aligned` is the highest level at which the board's
//! blocks are the arena's too. Larger blocks are made from blocks of that level.

use crate::engine::{Engine, MAX_LEVEL};
use crate::error::Result;
use crate::space::{Axis, Blocks, Offset, Point, Rect, RectIndex, Region};
use crate::universe::layout::Plot;

/// The same blocks as the engine counts them.
fn in_arena(blocks: Blocks, plot: &Plot) -> Region {
    let shift = Offset::from_fn(|axis| plot.shift[axis] >> blocks.level);
    (blocks.numbers() + shift).region_from(Point::ORIGIN)
}

/// Shows `visit` each of `values`, one for each of `blocks`, with its block's first cell.
fn each_block<T: Copy>(blocks: Blocks, values: &[T], mut visit: impl FnMut(Point, T)) {
    for (y, row) in (blocks.first.y..).zip(values.chunks(blocks.size.width as usize)) {
        for (x, &value) in (blocks.first.x..).zip(row) {
            visit(Point::new(x << blocks.level, y << blocks.level), value);
        }
    }
}

/// A share that is pooled from smaller blocks has been rounded up twice.
pub fn density(
    engine: &dyn Engine,
    cores: &RectIndex<Plot>,
    aligned: u32,
    blocks: Blocks,
) -> Result<Vec<u8>> {
    let level = blocks.level.min(aligned).min(MAX_LEVEL);
    let mut sums: Vec<u64> = Vec::new();
    for (part, plot) in cores.parts_in(blocks.cells()) {
        let Some(part) = part.intersection(Rect::EVERYWHERE) else { continue };
        let fine = Blocks::covering(part, level)?;
        let shares = engine.density(in_arena(fine, plot), level)?;
        if fine == blocks {
            return Ok(shares);
        }
        sums.resize(blocks.size.area() as usize, 0);
        each_block(fine, &shares, |cell, share| {
            if share != 0 {
                sums[blocks.index_of(cell)] += u64::from(share);
            }
        });
    }
    let pooled = 1_u128 << (2 * (blocks.level - level));
    let mean = |sum: u64| if sum == 0 { 0 } else { u128::from(sum).div_ceil(pooled) as u8 };
    let mut shares: Vec<u8> = sums.into_iter().map(mean).collect();
    shares.resize(blocks.size.area() as usize, 0);
    Ok(shares)
}

pub fn sample(
    engine: &dyn Engine,
    cores: &RectIndex<Plot>,
    aligned: u32,
    blocks: Blocks,
) -> Result<Vec<u64>> {
    // An arena has no block larger than this, and its engine shifts numbers of 32 bits.
    let level = blocks.level.min(aligned).min(crate::space::MAX_SIDE.ilog2());
    let mask = (1_i64 << blocks.level) - 1;
    let mut samples = vec![0; blocks.size.area() as usize];
    for (part, plot) in cores.parts_in(blocks.cells()) {
        // From the first cell in the part that starts a block to the last one.
        let firsts = |axis: Axis| {
            let range = part.range(axis);
            (range.start + mask) & !mask..((range.end - 1) & !mask) + 1
        };
        let firsts = Rect::from_ranges(firsts(Axis::X), firsts(Axis::Y));
        let Some(firsts) = firsts.and_then(|firsts| firsts.intersection(Rect::EVERYWHERE)) else {
            continue;
        };
        let fine = Blocks::covering(firsts, level)?;
        let states = engine.sample(in_arena(fine, plot), level)?;
        if fine == blocks {
            return Ok(states);
        }
        each_block(fine, &states, |cell, state| {
            if (cell.x | cell.y) & mask == 0 {
                samples[blocks.index_of(cell)] = state;
            }
        });
    }
    Ok(samples)
}
