//! Which tiles a pass must step.
//!
//! Two copies of the board take turns, and every pass is an odd number of generations. So a tile
//! whose period is 1 or 2 needs no work at all once the other copy holds its other phase.
//!
//! A tile has *changed* if it differs from two generations earlier. If no tile within a pass's reach
//! has, the tile will repeat itself throughout the next pass, provided that the rule does.

use super::places::Places;
use super::tiles::{CpuTileGrid, STRIPS, TileSet};
use crate::engine::cpu::kernel::MOST_SPREAD;
use crate::space::{Arena, Region};

/// The tiles of a block that have changed.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub anywhere: TileSet,
    /// The tiles whose change can reach the strip to the left in a pass.
    pub left: TileSet,
    pub right: TileSet,
}

impl Changes {
    pub fn throughout(tiles: TileSet) -> Self {
        Self { anywhere: tiles, left: tiles, right: tiles }
    }
}

/// The tiles of a block that are awake.
#[derive(Clone, Copy, Default)]
pub struct Awake {
    /// Those that a change can reach in the next pass.
    pub reached: TileSet,
    /// Those where the other copy may not hold the previous generation.
    pub stale: TileSet,
    /// For how many more passes all of them are taken to change, which saves looking.
    pub trusted: u8,
}

impl Awake {
    #[inline(always)]
    pub fn tiles(&self) -> TileSet {
        self.reached | self.stale
    }
}

pub struct Sleep {
    grid: CpuTileGrid,
    wraps: bool,
    /// The most cells that a change spreads by in a pass.
    spread: u32,
    /// For each block, its place in `awake`, from 1.
    places: Places,
    awake: Vec<Awake>,
    /// The blocks that have a place.
    blocks: Vec<usize>,
}

impl Sleep {
    /// All asleep.
    pub fn new(arena: &Arena) -> Self {
        let grid = CpuTileGrid::new(arena.size);
        Self {
            grid,
            wraps: arena.edges.wraps(),
            spread: arena.rule.reach().max(MOST_SPREAD),
            places: Places::new(grid.blocks()),
            awake: Vec::new(),
            blocks: Vec::new(),
        }
    }

    pub fn set_arena(&mut self, arena: &Arena) {
        self.wraps = arena.edges.wraps();
        self.spread = arena.rule.reach().max(MOST_SPREAD);
    }

    pub fn blocks_awake(&self) -> usize {
        self.blocks.len()
    }

    pub fn is_awake(&self, block: usize) -> bool {
        self.places.get(block) != 0
    }

    /// The blocks that are awake. Tiles beyond the board's edges may be among those reached.
    #[inline(always)]
    pub fn in_order(&mut self) -> impl Iterator<Item = (usize, &Awake)> {
        self.blocks.sort_unstable();
        self.blocks.iter().map(|&block| (block, &self.awake[self.places.get(block) - 1]))
    }

    pub fn clear(&mut self) {
        self.blocks.drain(..).for_each(|block| self.places.set(block, 0));
        self.awake.clear();
    }

    pub fn trust(&mut self, block: usize, passes: u8) {
        if passes > 0 {
            self.entry(block).trusted = passes;
        }
    }

    #[inline(always)]
    fn entry(&mut self, block: usize) -> &mut Awake {
        if self.places.get(block) == 0 {
            self.blocks.push(block);
            self.awake.push(Awake::default());
            self.places.set(block, self.awake.len());
        }
        &mut self.awake[self.places.get(block) - 1]
    }

    #[inline(always)]
    pub fn mark_reached(&mut self, block: usize, tiles: TileSet) {
        if !tiles.is_empty() {
            let awake = self.entry(block);
            awake.reached = awake.reached | tiles;
        }
    }

    #[inline(always)]
    pub fn mark_stale(&mut self, block: usize, tiles: TileSet) {
        if !tiles.is_empty() {
            let awake = self.entry(block);
            awake.stale = awake.stale | tiles;
        }
    }

    /// Wakes tiles whose past no longer says anything of their future, and those around them.
    pub fn disturb(&mut self, block: usize, tiles: TileSet) {
        self.mark_stale(block, tiles);
        self.spread(block, &Changes::throughout(tiles));
    }

    /// Wakes the tiles that `changes` can reach.
    #[inline(always)]
    pub fn spread(&mut self, block: usize, changes: &Changes) {
        const LAST: u32 = u32::BITS - 1;
        if changes.anywhere.is_empty() {
            return;
        }
        if self.spread > MOST_SPREAD {
            return self.spread_far(block, changes.anywhere);
        }
        // The block's strips, between the nearest ones of the blocks on either side.
        let mut strips = [0; STRIPS + 2];
        strips[..STRIPS].copy_from_slice(&changes.left.0);
        for (first, tiles) in [(1, &changes.anywhere), (2, &changes.right)] {
            strips[first..].iter_mut().zip(tiles.0).for_each(|(strip, tiles)| *strip |= tiles);
        }
        let (column, row) = (block as u32 % self.grid.columns, block as u32 / self.grid.columns);
        let rows = changes.anywhere.rows();
        self.reach_across(column, row, &strips, |tiles| tiles | tiles << 1 | tiles >> 1);
        if row > 0 && rows << LAST != 0 {
            self.reach_across(column, row - 1, &strips, |tiles| tiles << LAST);
        }
        if row + 1 < self.grid.rows && rows >> LAST != 0 {
            self.reach_across(column, row + 1, &strips, |tiles| tiles >> LAST);
        }
        if self.wraps {
            self.spread_over_seams(block, changes.anywhere);
        }
    }

    /// Wakes a block and those on either side, where `reach` takes the changes in `strips`.
    #[inline(always)]
    fn reach_across(
        &mut self,
        column: u32,
        row: u32,
        strips: &[u32; STRIPS + 2],
        reach: impl Fn(u32) -> u32,
    ) {
        let block = (row * self.grid.columns + column) as usize;
        let [left, inner @ .., right] = strips;
        if column > 0 && reach(*left) != 0 {
            self.entry(block - 1).reached.0[STRIPS - 1] |= reach(*left);
        }
        for (reached, &tiles) in self.entry(block).reached.0.iter_mut().zip(inner) {
            *reached |= reach(tiles);
        }
        if column + 1 < self.grid.columns && reach(*right) != 0 {
            self.entry(block + 1).reached.0[0] |= reach(*right);
        }
    }

    /// A torus's last tiles may be of any size, so what crosses its seams is worked out in cells.
    fn spread_over_seams(&mut self, block: usize, changed: TileSet) {
        let (home, size) = (self.grid.region(block), self.grid.size);
        let (top, left) = (self.spread.min(size.height), self.spread.min(size.width));
        for rim in [
            Region::new(0, 0, size.width, top),
            Region::new(0, size.height - top, size.width, top),
            Region::new(0, 0, left, size.height),
            Region::new(size.width - left, 0, left, size.height),
        ] {
            let Some(rim) = rim.intersection(home) else { continue };
            let rim = Region { x: rim.x - home.x, y: rim.y - home.y, ..rim };
            let near = (changed & TileSet::covering(rim)).bounds();
            if let Some(cells) = near.and_then(|near| near.intersection(rim)) {
                self.reach_around(Region { x: home.x + cells.x, y: home.y + cells.y, ..cells });
            }
        }
    }

    /// What spreads further than to the next tile is worked out in cells too.
    fn spread_far(&mut self, block: usize, changed: TileSet) {
        let home = self.grid.region(block);
        for patch in changed.patches() {
            let patch = Region { x: home.x + patch.x, y: home.y + patch.y, ..patch };
            patch.intersection(home).into_iter().for_each(|cells| self.reach_around(cells));
        }
    }

    /// Wakes all that a change in `region` can reach in a pass.
    fn reach_around(&mut self, region: Region) {
        let (wraps, spread) = (self.wraps, self.spread);
        let widen = |start: u32, length: u32, side: u32| {
            if !wraps {
                return [start.saturating_sub(spread)..side.min(start + length + spread), 0..0];
            }
            let first = (start + side * spread - spread) % side;
            let end = first + side.min(length + 2 * spread);
            [first..end.min(side), 0..end.saturating_sub(side)]
        };
        for ys in widen(region.y, region.size.height, self.grid.size.height) {
            for xs in widen(region.x, region.size.width, self.grid.size.width) {
                let piece = Region::between([xs.start, ys.start], [xs.end, ys.end]);
                let grid = self.grid;
                for part in piece.into_iter().flat_map(|piece| grid.parts(piece)) {
                    self.mark_reached(part.block, TileSet::covering(part.local));
                }
            }
        }
    }
}
