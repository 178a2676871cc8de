//! One birth and survival table over a cell's 3 × 3 block.
//!
//! A *block* is nine bits, numbered as Golly's `MAP` strings number them:
//!
//! ```text
//! 8 7 6
//! 5 4 3
//! 2 1 0
//! ```

use super::Lattice;

/// The cell's own bit in a block.
pub const CENTRE: u16 = 1 << 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Moore,
    Hex,
    VonNeumann,
}

impl Neighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hex, Self::VonNeumann];

    /// The bits of a block that are neighbours.
    pub fn mask(self) -> u16 {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hex => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    pub fn size(self) -> u32 {
        self.mask().count_ones()
    }

    pub fn lattice(self) -> Lattice {
        match self {
            Self::Hex => Lattice::Hex,
            Self::Moore | Self::VonNeumann => Lattice::Square,
        }
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hex => "H",
            Self::VonNeumann => "V",
        }
    }

    /// Every arrangement of live neighbours, as a block with a dead centre, in rising order.
    pub fn arrangements(self) -> impl Iterator<Item = u16> {
        (0..512).filter(move |block| block & !self.mask() == 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    neighbourhood: Neighbourhood,
    table: [u64; 8],
}

impl Transition {
    /// Conway's, `B3/S23`.
    pub fn life() -> Self {
        Self::totalistic(Neighbourhood::Moore, 1 << 3, 1 << 2 | 1 << 3)
    }

    /// `alive` is shown only the centre and the neighbours of each block.
    pub fn from_fn(neighbourhood: Neighbourhood, alive: impl Fn(u16) -> bool) -> Self {
        let mut table = [0; 8];
        for block in 0..512 {
            let bit = alive(block & (neighbourhood.mask() | CENTRE));
            table[usize::from(block / 64)] |= u64::from(bit) << (block % 64);
        }
        Self { neighbourhood, table }
    }

    /// Bit n of `birth` and `survival` stands for n live neighbours.
    pub fn totalistic(neighbourhood: Neighbourhood, birth: u16, survival: u16) -> Self {
        Self::from_fn(neighbourhood, |block| {
            let counts = if block & CENTRE == 0 { birth } else { survival };
            counts >> (block & !CENTRE).count_ones() & 1 == 1
        })
    }

    /// Stephen Wolfram's rule `number`, as Golly runs it: each row makes the one below, and stays.
    pub fn wolfram(number: u8) -> Self {
        Self::from_fn(Neighbourhood::Moore, |block| {
            block & CENTRE != 0 || number >> (block >> 6) & 1 == 1
        })
    }

    /// For a table with `B0`: those that take turns to tell which cells differ from the background.
    /// If a full block stays full, the background is always full. Otherwise it is full in the odd
    /// generations.
    pub fn against_background(&self) -> Vec<Self> {
        const FULL: u16 = 0x1ff;
        let between = |before: u16, after: bool| {
            Self::from_fn(self.neighbourhood, |block| self.next(block ^ before) != after)
        };
        if self.next(FULL) {
            vec![between(FULL, true)]
        } else {
            vec![between(0, true), between(FULL, false)]
        }
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Whether the centre of `block` is alive in the next generation.
    pub fn next(&self, block: u16) -> bool {
        self.table[usize::from(block / 64)] >> (block % 64) & 1 == 1
    }

    /// What all arrangements of `count` neighbours do to a live or a dead centre, if they agree.
    pub fn for_count(&self, alive: bool, count: u32) -> Option<bool> {
        let centre = if alive { CENTRE } else { 0 };
        let mut results = (self.neighbourhood.arrangements())
            .filter(|block| block.count_ones() == count)
            .map(|block| self.next(block | centre));
        let first = results.next()?;
        results.all(|result| result == first).then_some(first)
    }

    /// The same table, but with one result for all arrangements of `count` neighbours.
    pub fn with_count(&self, alive: bool, count: u32, next: bool) -> Self {
        Self::from_fn(self.neighbourhood, |block| {
            let chosen = (block & CENTRE != 0) == alive && (block & !CENTRE).count_ones() == count;
            if chosen { next } else { self.next(block) }
        })
    }

    /// The same table, but with one result for all of `blocks`.
    pub fn with_blocks(&self, blocks: &[u16], next: bool) -> Self {
        Self::from_fn(self.neighbourhood, |block| {
            if blocks.contains(&block) { next } else { self.next(block) }
        })
    }

    /// Whether it is the same when mirrored from left to right, and about a diagonal.
    pub fn is_symmetric(&self) -> bool {
        let moved = |block: u16, places: [u16; 9]| {
            (0..9).map(|bit| (block >> bit & 1) << places[bit]).sum()
        };
        let mirrors = [[2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]];
        self.neighbourhood != Neighbourhood::Hex
            && (0..512).all(|block| {
                mirrors.iter().all(|&to| self.next(moved(block, to)) == self.next(block))
            })
    }

    /// Whether only the number of live neighbours matters.
    pub fn is_totalistic(&self) -> bool {
        (0..=self.neighbourhood.size())
            .all(|n| self.for_count(false, n).is_some() && self.for_count(true, n).is_some())
    }
}
