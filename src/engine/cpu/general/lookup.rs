//! Steps a window by a decision diagram, a byte a cell.
//!
//! It works in *groups* of 8 cells side by side, whose look-ups overlap in the processor. A group
//! is looked up only if it or one around it has just changed. A word has a bit for each group of a row.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::window::Window;
use crate::engine::cpu::vector::{gathered, spread};
use crate::rule::diagram::{Automaton, Diagram, KEEP};

/// A diagram that takes several cells in each look-up, as the digits of one byte.
pub struct Lookup {
    /// The offsets of the cells, and how many of them go in a look-up. The last may take fewer.
    inputs: Vec<[i32; 2]>,
    digits: usize,
    states: u16,
    diagram: Arc<Diagram>,
    fills_empty_space: bool,
}

/// Reads `digits` inputs of a plain diagram at a time. Its memory is that diagram's node.
struct Widening<'a> {
    plain: &'a Diagram,
    states: usize,
    digits: usize,
    entries_left: usize,
}

impl Automaton for Widening<'_> {
    type Memory = u32;

    fn read(&mut self, &node: &u32, input: usize) -> Option<Vec<u32>> {
        let mut nodes = vec![node];
        for _ in self.plain.inputs.chunks(self.digits).nth(input)? {
            let entries = |&node: &u32| &self.plain.entries[node as usize..][..self.states];
            nodes = nodes.iter().flat_map(entries).copied().collect();
        }
        self.entries_left = self.entries_left.checked_sub(nodes.len())?;
        Some(nodes)
    }

    fn result(&self, &result: &u32) -> u32 {
        result
    }
}

impl Lookup {
    pub fn new(plain: Arc<Diagram>, states: u16) -> Self {
        /// A larger diagram would lose more in the cache than it saves.
        const MOST_ENTRIES: usize = 1 << 16;
        let widened = |digits: usize| {
            let widening = Widening {
                plain: &plain,
                states: states.into(),
                digits,
                entries_left: MOST_ENTRIES,
            };
            let firsts: Vec<[i32; 2]> = plain.inputs.iter().copied().step_by(digits).collect();
            Some((digits, Arc::new(Diagram::of(widening, plain.root, &firsts)?)))
        };
        let most_digits = 256_u16.ilog(states.max(2)) as usize;
        let (digits, diagram) =
            (2..=most_digits).rev().find_map(widened).unwrap_or((1, plain.clone()));
        let fills_empty_space = plain.next([0; 9]) != 0;
        Self { inputs: plain.inputs.clone(), digits, states, diagram, fills_empty_space }
    }
}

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
fn look_up(lookup: &Lookup, offsets: &[isize], cells: &[u8], at: usize) -> u64 {
    let Diagram { entries, root, .. } = &*lookup.diagram;
    let mut nodes = [*root; 8];
    for offsets in offsets.chunks(lookup.digits) {
        // No byte carries into the next.
        let mut numbers: u64 = 0;
        for &offset in offsets {
            let eight: [u8; 8] =
                bytemuck::pod_read_unaligned(&cells[at.wrapping_add_signed(offset)..][..8]);
            numbers = numbers * u64::from(lookup.states) + u64::from_le_bytes(eight);
        }
        for (node, number) in nodes.iter_mut().zip(numbers.to_le_bytes()) {
            *node = entries[*node as usize + usize::from(number)];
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
pub fn step(lookup: &Lookup, window: &mut Window, generations: usize) {
    let mut restless = unpack(window);
    if lookup.fills_empty_space {
        restless.fill(u64::MAX);
    }
    let (groups, core) = (8 * window.stride, window.core);
    let offsets: Vec<isize> = lookup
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
                let next = look_up(lookup, &offsets, cast_slice(&window.spare), 8 * group);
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
