//! Collecting the pieces that show in a tile and its halo.
//!
//! While a soup floods, a window holds some twenty groups and no test on one of them can be
//! predicted. So lists here are written first and lengthened afterwards, without a branch.

use super::mask::Mask;
use super::table::Id;
use super::tile::{Block, Piece};

/// Twice the cells of a window.
const SLOTS: usize = 512;

const VACANT: Id = Id::MAX;

pub struct Collector {
    /// A hash table with linear probing, vacant between calls.
    groups: [Id; SLOTS],
    cells: [Mask; SLOTS],
    taken: [u16; SLOTS],
    pieces: Vec<Piece>,
}

impl Collector {
    pub fn new() -> Self {
        Self {
            groups: [VACANT; SLOTS],
            cells: [Mask::NONE; SLOTS],
            taken: [0; SLOTS],
            pieces: Vec::new(),
        }
    }

    /// One piece for each group in the window of `block`, given each tile's own.
    #[inline(always)]
    pub fn collect<'a>(
        &mut self,
        block: &Block<'_>,
        of: impl Fn(usize) -> &'a [Piece],
    ) -> &[Piece] {
        let (mut taken, mut showing) = (0, [0_u8; 256]);
        block.each_view(
            #[inline(always)]
            |tile, view| {
                let (pieces, mut shown) = (of(tile), 0_u8);
                for (index, piece) in pieces.iter().enumerate() {
                    showing[usize::from(shown)] = index as u8;
                    shown += u8::from(view.shows(piece.cells));
                }
                for &index in &showing[..shown.into()] {
                    let Piece { group, cells } = &pieces[usize::from(index)];
                    let mut slot = (group.wrapping_mul(0x9e37_79b9) >> 23) as usize;
                    while (self.groups[slot] ^ group).min(self.groups[slot] ^ VACANT) != 0 {
                        slot = (slot + 1) % SLOTS;
                    }
                    self.taken[taken] = slot as u16;
                    taken += usize::from(self.groups[slot] == VACANT);
                    self.groups[slot] = *group;
                    self.cells[slot] |= view.of(cells);
                }
            },
        );
        self.pieces.clear();
        for slot in self.taken[..taken].iter().map(|&slot| usize::from(slot)) {
            self.pieces.push(Piece { group: self.groups[slot], cells: self.cells[slot] });
            self.groups[slot] = VACANT;
            self.cells[slot] = Mask::NONE;
        }
        &self.pieces
    }
}
