//! Steps a window by a decision diagram, a byte a cell.
//!
//! It works in *groups* of 8 cells side by side, whose look-ups overlap in the processor. A group
//! is looked up only if it or one around it has just changed. A word has a bit for each group of a row.

use bytemuck::cast_slice;

use super::window::Window;
use crate::engine::cpu::vector::{gathered, spread};
use crate::rule::diagram::{Diagram, KEEP};

/// Fills `window.spare` with its cells, and says which groups of each row are not empty.
fn unpack(window: &mut Window) -> Vec<u64> {
    let groups = 8 * window.stride;
    assert!(groups <= 64, "a row's groups fit in a word");
    window.spare.reset(groups * window.rows);
    for (shift, plane) in window.planes.iter().enumerate() {
        for (eight, &word) in
            window.spare.chunks_mut(8).zip(plane.iter()).filter(|&(_, &word)| word != 0)
        {
            for (group, byte) in eight.iter_mut().zip(word.to_le_bytes()) {
                *group |= spread(byte) << shift;
            }
        }
    }
    let in_use =
        |row: &[u64]| row.iter().rfold(0, |used, &group| used << 1 | u64::from(group != 0));
    window.spare.chunks(groups).map(in_use).collect()
}

/// The next states of the 8 cells from `cells[at]` on. `offsets` lead to the diagram's inputs.
#[inline(always)]
fn look_up(diagram: &Diagram, offsets: &[isize], cells: &[u8], at: usize) -> u64 {
    let mut nodes = [diagram.root; 8];
    for &offset in offsets {
        for (node, &state) in nodes.iter_mut().zip(&cells[at.wrapping_add_signed(offset)..][..8]) {
            *node = diagram.entries[*node as usize + usize::from(state)];
        }
    }
    let next = |(&node, &own): (&u32, &u8)| if node == KEEP { own } else { node as u8 };
    nodes
        .iter()
        .zip(&cells[at..at + 8])
        .map(next)
        .rfold(0, |word, state| word << 8 | u64::from(state))
}

/// The numbers of the bits that are set.
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Vectors would not help its look-ups, so it is compiled once.
#[inline(never)]
pub fn step(diagram: &Diagram, window: &mut Window, generations: usize) {
    let mut restless = unpack(window);
    if diagram.next([0; 9]) != 0 {
        restless.fill(u64::MAX);
    }
    let (groups, core) = (8 * window.stride, window.core);
    let offsets: Vec<isize> = diagram
        .inputs
        .iter()
        .map(|&[dx, dy]| dy as isize * 8 * groups as isize + dx as isize)
        .collect();
    let inside: &[u8] = cast_slice(&window.inside);
    let mut touched: Vec<u64> = vec![0; window.rows];
    // Each group that has changed, and by which bits.
    let mut changes: Vec<(usize, u64)> = Vec::new();
    // Only what is within `margin` of the core can still matter to it.
    for margin in (0..generations).rev() {
        let columns = (1 << (core.right + margin).div_ceil(8)) - (1 << ((core.left - margin) / 8));
        changes.clear();
        let mut above = restless[core.top - margin - 1];
        for y in core.top - margin..core.bottom + margin {
            let own = std::mem::take(&mut restless[y]);
            let near = above | own | restless[y + 1];
            for column in ones((near << 1 | near | near >> 1) & columns) {
                let group = y * groups + column;
                let next = look_up(diagram, &offsets, cast_slice(&window.spare), 8 * group);
                let change = (next & (0xff * spread(inside[group]))) ^ window.spare[group];
                if change != 0 {
                    changes.push((group, change));
                    restless[y] |= 1 << column;
                }
            }
            touched[y] |= restless[y];
            above = own;
        }
        for &(group, change) in &changes {
            window.spare[group] ^= change;
        }
    }

    for (y, &columns) in touched.iter().enumerate().take(core.bottom).skip(core.top) {
        for group in ones(columns).map(|column| y * groups + column) {
            for (shift, plane) in window.planes.iter_mut().enumerate() {
                plane.cast::<u8>()[group] = gathered(window.spare[group] >> shift);
            }
        }
    }
    let changed: &mut [u8] = window.changed.cast();
    for (group, change) in changes {
        changed[group] = gathered([4, 2, 1].iter().fold(change, |any, shift| any | any >> shift));
    }
}
