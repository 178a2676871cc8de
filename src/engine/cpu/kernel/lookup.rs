//! Steps columns by a decision diagram, a byte a cell. `shaders/step/lookup.wgsl` is its twin.
//!
//! It works in *groups* of 8 cells side by side, whose look-ups overlap in the processor. A group
//! is looked up only if a cell in or beside it has just changed.

use std::sync::Arc;

use super::layout::COLUMN_ROWS;
use crate::rule::diagram::{Diagram, KEEP};
use crate::space::dense::{gathered, spread};

/// A row of one lane, a byte a cell, between two groups of dead cells.
type Bytes = [u64; 10];

pub struct Lookup {
    diagram: Arc<Diagram>,
    fills_empty_space: bool,
}

/// The cells that are set in `row`, and those beside them.
fn widened(row: u64) -> u64 {
    row << 1 | row | row >> 1
}

impl Lookup {
    pub fn new(diagram: Arc<Diagram>) -> Self {
        Self { fills_empty_space: diagram.fills_empty_space(), diagram }
    }

    /// As `ColumnKernel::step`, with the columns as `words`. The last column has the changes.
    /// Vectors would not help its look-ups, so it is compiled once.
    #[inline(never)]
    pub fn step(&self, words: &mut [u64], lanes: usize, rows: usize) {
        let planes = words.len() / (COLUMN_ROWS * lanes) - 1;
        for lane in 0..lanes {
            let at = |plane: usize, row: usize| (plane * COLUMN_ROWS + row) * lanes + lane;
            // The last three rows that were unpacked, each in the place of its number modulo 3.
            let (mut bytes, mut unpacked) = ([Bytes::default(); 3], 0);
            for top in 0..rows {
                let any =
                    |plane: usize| (top..top + 3).fold(0, |any, row| any | words[at(plane, row)]);
                let mut restless = widened(any(planes));
                if restless != 0 && !self.fills_empty_space {
                    restless &=
                        widened((0..planes).fold(0, |occupied, plane| occupied | any(plane)));
                }
                let mut flips = [0_u64; 8];
                if restless != 0 {
                    for row in unpacked.max(top)..top + 3 {
                        bytes[row % 3] = unpack((0..planes).map(|plane| words[at(plane, row)]));
                    }
                    unpacked = top + 3;
                    let block = [0, 1, 2].map(|dy| &bytes[(top + dy) % 3]);
                    for group in (0..8).filter(|group| restless >> (8 * group) & 0xff != 0) {
                        let changes = self.next(block, group) ^ block[1][1 + group];
                        for (plane, flips) in flips[..planes].iter_mut().enumerate() {
                            *flips |= u64::from(gathered(changes >> plane)) << (8 * group);
                        }
                    }
                }
                for (plane, flips) in flips[..planes].iter().enumerate() {
                    words[at(plane, top)] = words[at(plane, top + 1)] ^ flips;
                }
                words[at(planes, top)] = flips.iter().fold(0, |any, flips| any | flips);
            }
        }
    }

    /// The next states of a `group` in the middle row of `block`.
    #[inline(always)]
    fn next(&self, block: [&Bytes; 3], group: usize) -> u64 {
        let Diagram { inputs, entries, roots } = &*self.diagram;
        let eight = |[dx, dy]: [i32; 2]| -> [u8; 8] {
            let row: &[u8] = bytemuck::cast_slice(block[(1 + dy) as usize]);
            bytemuck::pod_read_unaligned(&row[8 * group + (8 + dx) as usize..][..8])
        };
        let mut next = eight([0, 0]);
        // An earlier root overwrites what a later one has said.
        for &root in roots.iter().rev() {
            let mut nodes = [root; 8];
            for &input in inputs {
                for (node, state) in nodes.iter_mut().zip(eight(input)) {
                    *node = entries[*node as usize + usize::from(state)];
                }
            }
            for (next, node) in next.iter_mut().zip(nodes) {
                *next = if node == KEEP { *next } else { node as u8 };
            }
        }
        u64::from_le_bytes(next)
    }
}

fn unpack(planes: impl Iterator<Item = u64>) -> Bytes {
    let mut bytes = Bytes::default();
    for (plane, word) in planes.enumerate().filter(|&(_, word)| word != 0) {
        for (group, byte) in bytes[1..].iter_mut().zip(word.to_le_bytes()) {
            *group |= spread(byte) << plane;
        }
    }
    bytes
}
