//! How a board is cut up.
//!
//! ```text
//!  ┌─ block: 32 strips ─ ─ ─ ┐      a lane holds one row of a strip, between its halos:
//!  ┌────┬────┬────┬─ ─ ─┬────┐
//!  │tile│    │    │     │    │ 8    ┌───┬──────────────────┬───┐
//!  ├────┼────┼────┼─ ─ ─┼────┤      │ 8 │        48        │ 8 │
//!  ╎    ╎  32 tiles down     ╎      └───┴──────────────────┴───┘
//!  └────┴────┴────┴─ ─ ─┴────┘
//!    48
//! ```

use std::ops::{BitAnd, BitOr, Range};

use crate::engine::cpu::kernel::{MOST_ROWS, MOST_SPREAD};
pub use crate::engine::cpu::vector::STRIP_BYTES;
use crate::space::{Region, Size, cut};

pub const HALO: u32 = 8;
pub const TILE: Size = Size::new(64 - 2 * HALO, 8);
const _: () = assert!(TILE.width as usize == 8 * STRIP_BYTES);
pub const STRIPS: usize = 32;
pub const BLOCK: Size = Size::new(STRIPS as u32 * TILE.width, u32::BITS * TILE.height);

const _: () = assert!(BLOCK.height as usize == MOST_ROWS);
// So a pass takes a change no further than the next tile.
const _: () = assert!(MOST_SPREAD <= HALO && MOST_SPREAD <= TILE.height);

/// A set of a block's tiles: a word for each strip, with the top tile in bit 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileSet(pub [u32; STRIPS]);

/// A word with the bits in `range` set.
#[inline(always)]
pub fn bits(range: Range<u32>) -> u64 {
    !u64::MAX.unbounded_shl(range.end) & u64::MAX.unbounded_shl(range.start)
}

/// The runs of 1 bits in `word`, lowest first.
#[inline(always)]
pub fn runs(mut word: u32) -> impl Iterator<Item = Range<u32>> {
    std::iter::from_fn(move || {
        let start = (word != 0).then(|| word.trailing_zeros())?;
        let end = start + (word >> start).trailing_ones();
        word &= u32::MAX.unbounded_shl(end);
        Some(start..end)
    })
}

/// Among `length` rows of a strip from row `top` down, those from the first of `tiles` to the last.
#[inline(always)]
pub fn spanned(tiles: u32, top: u32, length: usize) -> Option<Range<usize>> {
    let bottom = top + length as u32;
    let tiles = tiles & bits(top / TILE.height..bottom.div_ceil(TILE.height)) as u32;
    let (last, first) = (tiles.checked_ilog2()?, tiles.trailing_zeros());
    let row = |tile: u32| ((tile * TILE.height).max(top).min(bottom) - top) as usize;
    Some(row(first)..row(last + 1))
}

impl TileSet {
    /// The tiles that hold any of `region`, which is measured from the block's corner.
    #[inline(always)]
    pub fn covering(region: Region) -> Self {
        let rows = bits(region.y / TILE.height..region.bottom().div_ceil(TILE.height)) as u32;
        let strips = region.x / TILE.width..region.right().div_ceil(TILE.width);
        Self(std::array::from_fn(|strip| if strips.contains(&(strip as u32)) { rows } else { 0 }))
    }

    /// The cells of a run of tiles in one strip.
    pub fn region(strip: usize, run: Range<u32>) -> Region {
        let (y, height) = (run.start * TILE.height, (run.end - run.start) * TILE.height);
        Region::new(strip as u32 * TILE.width, y, TILE.width, height)
    }

    /// The rows of tiles that have any.
    #[inline(always)]
    pub fn rows(&self) -> u32 {
        self.0.iter().fold(0, |any, strip| any | strip)
    }

    /// The strips that have any, as bits.
    #[inline(always)]
    pub fn strips(&self) -> u32 {
        (0..STRIPS).fold(0, |any, strip| any | u32::from(self.0[strip] != 0) << strip)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows() == 0
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|strip| strip.count_ones()).sum::<u32>() as usize
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|strip| self.0[strip] & !other.0[strip]))
    }

    /// Rectangles of cells that hold them all and do not overlap. Empty strips and empty rows of
    /// tiles keep them apart.
    pub fn patches(&self) -> impl Iterator<Item = Region> {
        runs(self.strips()).flat_map(|strips| {
            let (first, last) = (strips.start as usize, strips.end as usize - 1);
            let rows = self.0[first..=last].iter().fold(0, |any, strip| any | strip);
            runs(rows)
                .map(move |run| Self::region(first, run.clone()).union(Self::region(last, run)))
        })
    }

    /// The smallest rectangle of cells that holds them all.
    pub fn bounds(&self) -> Option<Region> {
        let first = self.0.iter().position(|&strip| strip != 0)?;
        let last = self.0.iter().rposition(|&strip| strip != 0)?;
        let run = self.rows().trailing_zeros()..self.rows().ilog2() + 1;
        Some(Self::region(first, run.clone()).union(Self::region(last, run)))
    }
}

impl BitOr for TileSet {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|strip| self.0[strip] | other.0[strip]))
    }
}

impl BitAnd for TileSet {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|strip| self.0[strip] & other.0[strip]))
    }
}

/// A board's blocks, numbered row by row.
#[derive(Clone, Copy)]
pub struct CpuTileGrid {
    pub size: Size,
    pub columns: u32,
    pub rows: u32,
}

/// What a region has in one block.
#[derive(Clone, Copy)]
pub struct Part {
    pub block: usize,
    /// Measured from the block's corner.
    pub local: Region,
    /// Measured from the region's corner.
    pub offset: [u32; 2],
}

impl CpuTileGrid {
    pub fn new(size: Size) -> Self {
        let (columns, rows) =
            (size.width.div_ceil(BLOCK.width), size.height.div_ceil(BLOCK.height));
        Self { size, columns, rows }
    }

    pub fn blocks(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    /// The block that holds a cell.
    #[inline(always)]
    pub fn block_at(self, x: u32, y: u32) -> usize {
        (y / BLOCK.height * self.columns + x / BLOCK.width) as usize
    }

    /// The block's cells, as far as they are on the board.
    #[inline(always)]
    pub fn region(self, block: usize) -> Region {
        let x = block as u32 % self.columns * BLOCK.width;
        let y = block as u32 / self.columns * BLOCK.height;
        let Size { width, height } = self.size;
        Region::new(x, y, BLOCK.width.min(width - x), BLOCK.height.min(height - y))
    }

    /// The block's tiles that have cells on the board.
    #[inline(always)]
    pub fn tiles(self, block: usize) -> TileSet {
        TileSet::covering(self.region(block).size.region())
    }

    /// What `region` has in one block, if anything.
    pub fn part(self, block: usize, region: Region) -> Option<Part> {
        let home = self.region(block);
        let Region { x, y, size } = home.intersection(region)?;
        let local = Region { x: x - home.x, y: y - home.y, size };
        Some(Part { block, local, offset: [x - region.x, y - region.y] })
    }

    /// `region`, which is on the board, cut at the blocks' borders.
    pub fn parts(self, region: Region) -> impl Iterator<Item = Part> {
        cut(region.y..region.bottom(), BLOCK.height).flat_map(move |ys| {
            cut(region.x..region.right(), BLOCK.width).map(move |xs| Part {
                block: self.block_at(xs.start, ys.start),
                local: Region::new(
                    xs.start % BLOCK.width,
                    ys.start % BLOCK.height,
                    xs.end - xs.start,
                    ys.end - ys.start,
                ),
                offset: [xs.start - region.x, ys.start - region.y],
            })
        })
    }
}
