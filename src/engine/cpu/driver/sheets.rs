//! One copy of the board: a sheet for each block that something has reached.

use std::ops::Index;

use super::places::Places;
use super::sheet::Sheet;

/// Indexing gives an empty sheet for a block that has none.
pub struct Sheets {
    places: Places,
    /// Each sheet with its block, in no order. The first is the empty one, and is no block's.
    held: Vec<(usize, Sheet)>,
}

impl Sheets {
    pub fn new(blocks: usize) -> Self {
        Self { places: Places::new(blocks), held: vec![(usize::MAX, Sheet::default())] }
    }

    pub fn count(&self) -> usize {
        self.held.len() - 1
    }

    /// The blocks that have a sheet, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Sheet)> {
        self.held[1..].iter().map(|(block, sheet)| (*block, sheet))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut Sheet)> {
        self.held[1..].iter_mut().map(|(block, sheet)| (*block, sheet))
    }

    /// The block's own sheet, which is made if it has none.
    #[inline(always)]
    pub fn entry(&mut self, block: usize) -> &mut Sheet {
        let mut place = self.places.get(block);
        if place == 0 {
            place = self.held.len();
            self.places.set(block, place);
            self.held.push((block, Sheet::default()));
        }
        &mut self.held[place].1
    }

    /// Gives the block's memory back, so that it reads as empty.
    pub fn free(&mut self, block: usize) {
        let place = self.places.get(block);
        if place == 0 {
            return;
        }
        self.places.set(block, 0);
        self.held.swap_remove(place);
        if let Some(&(moved, _)) = self.held.get(place) {
            self.places.set(moved, place);
        }
    }
}

impl Index<usize> for Sheets {
    type Output = Sheet;

    #[inline(always)]
    fn index(&self, block: usize) -> &Sheet {
        &self.held[self.places.get(block)].1
    }
}
