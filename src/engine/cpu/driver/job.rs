//! One block's share of a pass.

use super::batch::Findings;
use super::sheet::Sheet;
use super::sleep::{Awake, Changes};
use super::tiles::TileSet;

/// Where much of a block changes, this many passes take it on trust that it goes on changing.
const PASSES_ON_TRUST: u8 = 15;

pub struct PassJob {
    pub block: usize,
    pub awake: Awake,
    /// The tiles to step, how many they are, and whether they are all of the block's.
    pub stepped: TileSet,
    pub tiles: usize,
    pub whole: bool,
    /// The block's sheet in the other copy, held here until the pass ends.
    pub target: Sheet,
    pub found: Findings,
}

impl PassJob {
    /// `all` is the block's tiles.
    #[inline(always)]
    pub fn new(block: usize, mut awake: Awake, all: TileSet, target: Sheet) -> Self {
        awake.reached = awake.reached & all;
        // Whole strips are copied side by side, which beats picking out most of their tiles.
        let whole = 3 * awake.tiles().count() > 2 * all.count();
        let stepped = if whole { all } else { awake.tiles() };
        let (tiles, found) = (stepped.count(), Findings::default());
        Self { block, awake, stepped, tiles, whole, target, found }
    }

    /// How many of the first strips make whole batches of whole strips.
    #[inline(always)]
    pub fn strips_abreast(&self, lanes: usize) -> usize {
        if self.whole { self.stepped.strips().count_ones() as usize / lanes * lanes } else { 0 }
    }

    /// Completes the findings once the tiles are stepped.
    #[inline(always)]
    pub fn conclude(&mut self, surveyed: bool, depth: usize) {
        let (stepped, found) = (self.stepped, &mut self.found);
        if !surveyed {
            *found = Findings { changes: Changes::throughout(stepped), occupied: stepped };
            self.awake.trusted = self.awake.trusted.saturating_sub(1);
        } else if self.whole && 2 * found.changes.anywhere.count() > self.tiles {
            self.awake.trusted = PASSES_ON_TRUST;
        }
        // A single generation is compared with the other copy, which says nothing where that is
        // stale. What nothing could reach has not changed, whatever it was compared with.
        let unknown = if depth == 1 { self.awake.stale } else { TileSet::default() };
        let Changes { anywhere, left, right } = &mut found.changes;
        for changed in [anywhere, left, right] {
            *changed = (*changed | unknown) & self.awake.reached;
        }
        self.target.occupied = self.target.occupied.without(stepped) | found.occupied;
    }
}
