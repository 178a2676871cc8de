//! What the processor knows of the tiles on the device, and which of them need stepping.

use bytemuck::{Pod, Zeroable};

use crate::rule::Lattice;
use crate::space::{Arena, Region, Size};

/// The side of a tile.
pub const TILE: u32 = 96;
/// The cells on each side of a tile, and so the most generations in a pass.
pub const HALO: u32 = 16;

/// A tile's state, as `shaders/sandpile/board.wgsl` describes it.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct State(u32);

impl State {
    pub fn planes(self) -> u32 {
        self.0 >> 1 & 63
    }

    pub fn population(self) -> u64 {
        (self.0 >> 8).into()
    }

    /// The bits of the most that a cell gives to each neighbour. 0 means stable.
    pub fn share_bits(self, lattice: Lattice) -> u32 {
        match lattice {
            Lattice::Square | Lattice::Triangle => self.planes().saturating_sub(2),
            Lattice::Hex => (self.planes() + (self.0 & 1)).saturating_sub(3),
        }
    }
}

/// The tiles across and down a board.
pub fn tiles_of(size: Size) -> Size {
    Size::new(size.width.div_ceil(TILE), size.height.div_ceil(TILE))
}

pub struct PileGrid {
    pub arena: Arena,
    /// Row after row, as of the last whole generation.
    pub states: Vec<State>,
}

impl PileGrid {
    pub fn new(arena: Arena) -> Self {
        Self { states: vec![State(0); tiles_of(arena.size).area() as usize], arena }
    }

    pub fn share_bits(&self, tile: u32) -> u32 {
        self.states[tile as usize].share_bits(self.arena.rule.lattice())
    }

    /// The tiles that hold a part of `region`.
    pub fn touching(&self, region: Region) -> impl Iterator<Item = u32> + use<> {
        let across = tiles_of(self.arena.size).width;
        let columns = region.x / TILE..region.right().div_ceil(TILE);
        (region.y / TILE..region.bottom().div_ceil(TILE))
            .flat_map(move |row| columns.clone().map(move |column| row * across + column))
    }

    /// The planes that the highest pile of the tiles under `region` takes.
    pub fn depth(&self, region: Region) -> u32 {
        self.touching(region).map(|tile| self.states[tile as usize].planes()).max().unwrap_or(0)
    }

    /// The parts of `region` in tiles that have grains, in reading order.
    pub fn occupied(&self, region: Region) -> impl Iterator<Item = Region> {
        let across = tiles_of(self.arena.size).width;
        (self.touching(region).filter(|&tile| self.states[tile as usize].planes() > 0))
            .map(move |tile| Region::new(tile % across * TILE, tile / across * TILE, TILE, TILE))
            .filter_map(move |tile| tile.intersection(region))
    }

    /// The tiles within a tile's side of one. A torus's last tile may be thin, so the two beside
    /// it are neighbours too.
    fn around(&self, tile: u32) -> impl Iterator<Item = u32> {
        let (tiles, wraps) = (tiles_of(self.arena.size), self.arena.edges.wraps());
        let line = move |at: u32, count: u32| {
            let (before, after) = if wraps {
                (1 + u32::from(at == 0), 1 + u32::from(at + 2 == count))
            } else {
                (at.min(1), (count - 1 - at).min(1))
            };
            (2 * count + at - before..2 * count + at + after + 1).map(move |at| at % count)
        };
        let columns = line(tile % tiles.width, tiles.width);
        line(tile / tiles.width, tiles.height)
            .flat_map(move |row| columns.clone().map(move |column| row * tiles.width + column))
    }
}

/// The tiles that can change within some generations: those that topple, and rings around them.
pub struct Reach {
    pub tiles: Vec<u32>,
    /// How long the list holds good.
    pub generations: u64,
    listed: Vec<bool>,
    /// Where the last ring starts in `tiles`.
    ring: usize,
}

impl Reach {
    /// With `sleep` off, every tile counts as toppling.
    pub fn new(grid: &PileGrid, sleep: bool) -> Self {
        let all = 0..grid.states.len() as u32;
        let listed: Vec<bool> =
            all.clone().map(|tile| !sleep || grid.share_bits(tile) > 0).collect();
        let tiles = all.filter(|&tile| listed[tile as usize]).collect();
        Self { tiles, generations: 0, listed, ring: 0 }
    }

    /// Adds a ring. Toppling spreads by at most a cell a generation.
    pub fn widen(&mut self, grid: &PileGrid) {
        let end = self.tiles.len();
        if end < self.listed.len() {
            for index in std::mem::replace(&mut self.ring, end)..end {
                let is_new =
                    |&tile: &u32| !std::mem::replace(&mut self.listed[tile as usize], true);
                self.tiles.extend(grid.around(self.tiles[index]).filter(is_new));
            }
        }
        self.generations += u64::from(TILE);
    }
}
