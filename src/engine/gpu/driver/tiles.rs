//! The grid of tiles that sleep and wake, and sets of them.

use std::ops::Range;

use super::shape::Shape;
use crate::space::{Arena, Region, Size};

#[derive(Clone, Copy, Debug)]
pub struct GpuTileGrid {
    board: Size,
    is_torus: bool,
    /// A tile's width and height in cells. Those at the right and the bottom may be cut short.
    pub tile: [u32; 2],
    /// Tiles across and down.
    pub count: [u32; 2],
}

/// Tiles by their number, which runs row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct TileSet(Vec<u64>);

impl TileSet {
    pub fn len(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn insert(&mut self, tile: u32) {
        self.0[tile as usize / 64] |= 1 << (tile % 64);
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0_u32..).zip(&self.0).flat_map(|(index, &word)| {
            let some = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(some(word), move |bits| some(bits & (bits - 1)))
                .map(move |bits| 64 * index + bits.trailing_zeros())
        })
    }
}

impl GpuTileGrid {
    pub fn new(arena: &Arena, shape: Shape) -> Self {
        let tile = [128 * shape.texels(), shape.grain.rows];
        let count = [0, 1].map(|axis| arena.size.sides()[axis].div_ceil(tile[axis]));
        Self { board: arena.size, is_torus: arena.edges.wraps(), tile, count }
    }

    pub fn len(&self) -> u32 {
        self.count[0] * self.count[1]
    }

    pub fn empty_set(&self) -> TileSet {
        TileSet(vec![0; self.len().div_ceil(64) as usize])
    }

    pub fn region(&self, tile: u32) -> Region {
        let ([width, height], across) = (self.tile, self.count[0]);
        let (x, y) = (tile % across * width, tile / across * height);
        Region::new(x, y, width.min(self.board.width - x), height.min(self.board.height - y))
    }

    /// The tiles along one axis that lie within `reach` of `cells`: those on the board itself,
    /// and those reached round each side of a torus.
    fn near(&self, axis: usize, cells: Range<u32>, reach: u32) -> impl Iterator<Item = u32> {
        let (side, tile) = (i64::from(self.board.sides()[axis]), self.tile[axis]);
        let (start, end) =
            (i64::from(cells.start) - i64::from(reach), i64::from(cells.end + reach));
        let laps = if self.is_torus { -1..2 } else { 0..1 };
        laps.map(move |lap| [start, end].map(|at| (at + lap * side).clamp(0, side) as u32))
            .filter(|[start, end]| start < end)
            .flat_map(move |[start, end]| start / tile..end.div_ceil(tile))
    }

    /// Adds to `set` each tile that has a cell within `reach` of `region`.
    pub fn add_near(&self, set: &mut TileSet, region: Region, reach: u32) {
        for row in self.near(1, region.y..region.bottom(), reach) {
            for column in self.near(0, region.x..region.right(), reach) {
                set.insert(row * self.count[0] + column);
            }
        }
    }
}
