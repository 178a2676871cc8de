//! Cells that are fetched by their true positions, wherever they live.

use super::tile_hash::TileHash;
use super::{BigRect, Blocks, Cells, Point, Rect, Size, Tree, presence};
use crate::big::Big;
use crate::error::Result;
use crate::rule::CellKind;

/// How much is read at a time: enough to repay a GPU's round trip, and little beside a huge board.
pub const TILE: Size = Size::new(8192, 256);

/// A board's cells, at rest or in an engine. Going through them by [`each_tile`] needs no second
/// copy, and skips empty space.
pub trait CellMap {
    fn kind(&self) -> CellKind;

    /// A dense copy of `rect`, in the kind's planes. Whatever is off the board is dead. A side
    /// past [`MAX_SIDE`](super::MAX_SIDE) is refused.
    fn read(&self, rect: Rect) -> Result<Cells>;

    /// Rectangles that lie `within`, do not overlap, and hold every cell there whose state is not
    /// 0. They may hold empty space too, and come in any order.
    fn occupied(&self, within: Rect) -> Result<Vec<Rect>>;

    /// The smallest rectangle that holds every cell `within` whose state is not 0.
    fn bounding_box_in(&self, within: Rect) -> Result<Option<Rect>> {
        let mut found: Option<Rect> = None;
        each_tile(self, within, |corner, cells| {
            let part = cells.bounding_box().map(|part| Rect::from(part) + corner.offset());
            found = Rect::hull(found.into_iter().chain(part));
            Ok(())
        })?;
        Ok(found)
    }

    fn bounding_box(&self) -> Result<Option<Rect>> {
        self.bounding_box_in(Rect::EVERYWHERE)
    }

    /// The cells as a tree, if that is how they are held. Only a tree can have cells that are too
    /// many or too far out for the other methods, which then refuse with
    /// [`Error::Vast`](crate::error::Error::Vast).
    fn tree(&self) -> Result<Option<Tree>> {
        Ok(None)
    }

    /// The cells of all that is [occupied](Self::occupied). A tree's count stops at about 2⁴².
    fn occupied_area(&self) -> Result<u128> {
        match self.tree()? {
            Some(tree) => Ok(u128::from(tree.root().leaves()) << (2 * super::tree::LEAF_LEVEL)),
            None => Ok(self.occupied(Rect::EVERYWHERE)?.into_iter().map(Rect::area).sum()),
        }
    }

    /// The [bounding box](Self::bounding_box), however far it reaches.
    fn exact_bounds(&self) -> Result<Option<BigRect>> {
        match self.tree()? {
            Some(tree) => Ok(tree.bounds().cloned()),
            None => Ok(self.bounding_box()?.map(BigRect::from)),
        }
    }

    /// The [population](Self::population), of any size.
    fn exact_population(&self) -> Result<Big> {
        match self.tree()? {
            Some(tree) => Ok(tree.population()),
            None => self.population().map(Big::from),
        }
    }

    /// As [`CellKind::populated`] counts it.
    fn population(&self) -> Result<u64> {
        let mut population = 0;
        each_tile(self, Rect::EVERYWHERE, |_, cells| {
            population += cells.population_of(self.kind());
            Ok(())
        })?;
        Ok(population)
    }

    /// For each block, row by row, the [share](Blocks::share) of it that is populated.
    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        density_by_tiles(self, blocks)
    }

    /// For each block, row by row, the [states](presence) that it has. There are at most 256.
    fn states(&self, blocks: Blocks) -> Result<Vec<u32>> {
        if let Some(tree) = self.tree()? {
            return Ok(tree.states_in(blocks));
        }
        let mut words = vec![0; blocks.size.area() as usize];
        each_tile(self, blocks.cells(), |corner, cells| {
            let mut run: Vec<u64> = vec![0; cells.planes() as usize];
            for y in 0..cells.size().height {
                for (index, _) in cells.occupied(y).enumerate().filter(|&(_, any)| any != 0) {
                    (0..)
                        .zip(&mut run)
                        .for_each(|(plane, bits)| *bits = cells.row(plane, y)[index]);
                    let start = Point::new(corner.x + 64 * index as i64, corner.y + i64::from(y));
                    presence::add_run(&mut words, blocks, start, &run);
                }
            }
            Ok(())
        })?;
        Ok(words)
    }

    /// For each block, row by row, the state of its first cell.
    fn sample(&self, blocks: Blocks) -> Result<Vec<u64>> {
        let mut samples = vec![0; blocks.size.area() as usize];
        let side = 1_i64 << blocks.level;
        let starts = |first: i64, length: u32| {
            ((-first).rem_euclid(side)..length.into()).step_by(side as usize)
        };
        each_tile(self, blocks.cells(), |corner, cells| {
            let mut states = vec![0; cells.size().width as usize];
            for y in starts(corner.y, cells.size().height) {
                cells.unpack_wide_row(y as u32, &mut states);
                for x in starts(corner.x, cells.size().width) {
                    let cell = Point::new(corner.x + x, corner.y + y);
                    samples[blocks.index_of(cell)] = states[x as usize];
                }
            }
            Ok(())
        })?;
        Ok(samples)
    }

    /// The [hashes](super::tile_hash) of the tiles that reach `within`, in order. `None` unless
    /// the cells are a bounded board in an engine, so that its tiles are the engine's own.
    fn tile_hashes(&self, _within: Rect) -> Result<Option<Vec<TileHash>>> {
        Ok(None)
    }
}

/// [`CellMap::density`], from reading the cells.
pub(super) fn density_by_tiles(map: &(impl CellMap + ?Sized), blocks: Blocks) -> Result<Vec<u8>> {
    let mut counts = vec![0; blocks.size.area() as usize];
    each_tile(map, blocks.cells(), |corner, cells| {
        count_into(&mut counts, blocks, corner, &cells.populated(map.kind())?);
        Ok(())
    })?;
    Ok(counts.into_iter().map(|count| blocks.share(count)).collect())
}

/// Adds the live cells of one plane, whose top left is at `corner`, to the counts of their blocks.
fn count_into(counts: &mut [u64], blocks: Blocks, corner: Point, alive: &Cells) {
    let side = 1_i64 << blocks.level;
    for y in 0..alive.size().height {
        for (word_x, &word) in (corner.x..).step_by(64).zip(alive.row(0, y)) {
            let mut rest = word;
            while rest != 0 {
                let x = word_x + i64::from(rest.trailing_zeros());
                let block_end = (x | (side - 1)) + 1;
                let later = u64::MAX.unbounded_shl((block_end - word_x).min(64) as u32);
                let index = blocks.index_of(Point::new(x, corner.y + i64::from(y)));
                counts[index] += u64::from((rest & !later).count_ones());
                rest &= later;
            }
        }
    }
}

/// `rects` cut at a grid of tiles. `keep` is given each tile's parts and their hull, tile after
/// tile in reading order.
fn by_tile(rects: impl IntoIterator<Item = Rect>, tile: Size, mut keep: impl FnMut(&[Rect], Rect)) {
    let tile_of = |part: &Rect| {
        Point::new(part.left.div_euclid(tile.width.into()), part.top.div_euclid(tile.height.into()))
    };
    let mut parts: Vec<Rect> = rects.into_iter().flat_map(|rect| rect.cut(tile)).collect();
    parts.sort_unstable_by_key(|part| (tile_of(part), part.corner()));
    for group in parts.chunk_by(|a, b| tile_of(a) == tile_of(b)) {
        keep(group, Rect::hull(group.iter().copied()).expect("a group is not empty"));
    }
}

/// For each tile of a grid that `rects` reach, in reading order, the hull of their parts in it.
pub fn tile_hulls(rects: impl IntoIterator<Item = Rect>, tile: Size) -> Vec<Rect> {
    let mut hulls = Vec::new();
    by_tile(rects, tile, |_, hull| hulls.push(hull));
    hulls
}

/// As [`tile_hulls`], but a tile's parts stay apart where their hull would be mostly empty space.
/// The results overlap only where `rects` do.
pub fn tiles(rects: impl IntoIterator<Item = Rect>, tile: Size) -> Vec<Rect> {
    /// A read of its own costs about as much as this many more cells in another.
    const OVERHEAD: u128 = 1 << 14;
    let mut joined = Vec::new();
    by_tile(rects, tile, |parts, hull| {
        let apart: u128 = parts.iter().map(|part| part.area() + OVERHEAD).sum();
        if hull.area() <= 4 * apart {
            joined.push(hull);
        } else {
            joined.extend(parts);
        }
    });
    joined
}

/// Shows `visit` all that is occupied `within`, in rectangles of at most a [`TILE`] that do not
/// overlap, each with its top left.
pub fn each_tile(
    map: &(impl CellMap + ?Sized),
    within: Rect,
    mut visit: impl FnMut(Point, Cells) -> Result<()>,
) -> Result<()> {
    for tile in tiles(map.occupied(within)?, TILE) {
        visit(tile.corner(), map.read(tile)?)?;
    }
    Ok(())
}
