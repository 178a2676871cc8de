//! Which states a block of cells has, in one word.
//!
//! Each state up to [`LISTED`] has a bit, from the lowest on. The top byte is the highest of any others.

use super::{Blocks, Point};

pub const LISTED: u8 = 24;
const BITS: u32 = (1 << LISTED) - 1;

pub fn of(state: u8) -> u32 {
    match state {
        0 => 0,
        1..=LISTED => 1 << (state - 1),
        _ => u32::from(state) << LISTED,
    }
}

pub fn join(one: u32, other: u32) -> u32 {
    (one | other) & BITS | one.max(other) & !BITS
}

/// From the lowest up.
#[cfg(any(test, feature = "window"))]
pub fn states(word: u32) -> impl Iterator<Item = u8> {
    let listed = (1..=LISTED).filter(move |&state: &u8| word & of(state) != 0);
    listed.chain(Some((word >> LISTED) as u8).filter(|&other: &u8| other > 0))
}

/// Shows `visit` the word of each state in a run of cells, and the cells that have it. The run has a
/// word for each bit plane.
pub fn each_state(planes: &[u64], mut visit: impl FnMut(u32, u64)) {
    let mut rest = planes.iter().fold(0, |any, plane| any | plane);
    while rest != 0 {
        let (first, mut state, mut cells) = (rest.trailing_zeros(), 0, rest);
        for (index, plane) in planes.iter().enumerate() {
            let bit = plane >> first & 1;
            state |= bit << index;
            cells &= plane ^ bit.wrapping_sub(1);
        }
        visit(of(state as u8), cells);
        rest &= !cells;
    }
}

/// Joins such a run, from the cell `start` on, to the `words` of the `blocks` that hold it.
pub fn add_run(words: &mut [u32], blocks: Blocks, start: Point, planes: &[u64]) {
    each_state(planes, |word: u32, mut cells: u64| {
        let first = start.x + i64::from(cells.trailing_zeros());
        let row = &mut words[blocks.index_of(Point::new(first, start.y))..];
        while cells != 0 {
            let block = (start.x + i64::from(cells.trailing_zeros())) >> blocks.level;
            let place = &mut row[(block - (first >> blocks.level)) as usize];
            *place = join(*place, word);
            let end = ((block + 1) << blocks.level) - start.x;
            cells &= u64::MAX.unbounded_shl(end.min(64) as u32);
        }
    });
}
