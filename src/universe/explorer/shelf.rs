//! Histories that a reset or another board has taken the place of, so that this can be undone.

use crate::big::Big;
use crate::universe::log::Log;

const MOST_SHELVED: usize = 16;

pub struct Shelved {
    pub history: Log,
    /// Where the board stood.
    pub generation: Big,
    /// The explorer's number for the board.
    pub board: u64,
    /// The number of the script whose work lies between it and the present history.
    pub script: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Side {
    /// What undoing comes to.
    Earlier,
    /// What redoing comes to.
    Later,
}

#[derive(Default)]
pub struct Shelf {
    /// For each side, the nearest last.
    sides: [Vec<Shelved>; 2],
}

impl Shelf {
    pub fn nearest(&mut self, side: Side) -> Option<&mut Shelved> {
        self.sides[side as usize].last_mut()
    }

    pub fn has_any(&self, side: Side) -> bool {
        !self.sides[side as usize].is_empty()
    }

    pub fn script(&self, side: Side) -> Option<u64> {
        self.sides[side as usize].last()?.script
    }

    pub fn take(&mut self, side: Side) -> Option<Shelved> {
        self.sides[side as usize].pop()
    }

    /// Forgets the checkpoints whose device has failed.
    pub fn drop_lost(&mut self) {
        for shelved in self.sides.iter_mut().flatten() {
            shelved.history.drop_lost();
        }
    }

    pub fn forget_later(&mut self) {
        self.sides[Side::Later as usize].clear();
    }

    /// The furthest go until the rest take at most `budget` bytes, but this one always stays.
    pub fn put(&mut self, side: Side, mut shelved: Shelved, budget: u64) {
        shelved.history.budget = budget / 2;
        shelved.history.trim(&shelved.generation);
        self.sides[side as usize].push(shelved);
        while self.sides[side as usize].len() > 1
            && (self.sides[side as usize].len() > MOST_SHELVED || self.bytes() > budget)
        {
            self.sides[side as usize].remove(0);
        }
    }

    pub fn bytes(&self) -> u64 {
        let histories = self.sides.iter().flatten().map(|shelved: &Shelved| &shelved.history);
        histories.map(|history: &Log| history.bytes() + history.first().bytes()).sum()
    }
}
