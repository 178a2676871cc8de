//! Engines hold the cells of an arena and step them. They know nothing of files or windows.

mod backend;
pub mod choice;
pub mod cpu;
pub mod gpu;
mod groups;
pub mod hash;
mod hashing;
mod occupancy;
mod prefetch;
mod reference;
#[cfg(test)]
pub mod rigged;
#[cfg(test)]
mod tests;
mod twisted;

use std::time::Duration;

pub use backend::{Backend, BackendKind, Deviceless};
pub use groups::{Groups, Tally, Unit};
pub use reference::engine_for_part as reference_for_part;
#[cfg(test)]
pub use reference::{program::Interpreter, table::next_state};

use crate::error::Result;
use crate::space::tile_hash::TileHash;
use crate::space::{Arena, Cells, Region, Soup, Source, memory};

/// The largest blocks that [`Engine::density`] counts are 2⁸ cells a side.
pub const MAX_LEVEL: u32 = 8;

pub trait Engine: Source + Send {
    fn arena(&self) -> &Arena;

    /// Changes the rule or the edges. The cells must already suit the new arena, whose size,
    /// family and kind of cell stay the same, and which the engine [can follow](Arena::can_become).
    fn set_arena(&mut self, arena: Arena);

    /// The generation's number picks a schedule's phase.
    fn generation(&self) -> u64;

    fn set_generation(&mut self, generation: u64);

    /// Replaces the cells from (`x`, `y`) on. They must fit, and suit the rule and the dish.
    ///
    /// Under Entropy, cells of one group number are one group, together with those that a read
    /// would have shown with that number before this write. Numbers are at most the board's
    /// area, and a group is wholly alive or wholly dead. Reads give the numbers in order again.
    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()>;

    /// Replaces the whole board with a soup.
    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        write_soup(self, soup)
    }

    /// Does the one-time work that stepping `generations` from here would need, such as compiling.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }

    /// Regions that do not overlap, and hold every cell whose state is not 0. An engine that
    /// knows where it is empty makes this cost what is occupied, and not the arena's area.
    fn occupied(&self) -> Result<Vec<Region>> {
        Ok(vec![self.arena().size.region()])
    }

    /// Works towards `limit` more generations for about `budget`, and returns how many were
    /// finished. On a huge board that may be 0: the next call carries on, and meanwhile the
    /// board shows the last whole generation.
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64>;

    /// As [`Arena::population`] counts it.
    fn population(&self) -> Result<u64>;

    /// For each block of 2^`level` cells a side in `blocks`, row by row, the share of it that is
    /// populated, in 255ths rounded up: only an empty block gives 0. `level` is 1 to [`MAX_LEVEL`].
    /// The blocks may reach past the arena, where they are empty.
    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        density_by_reading(self, blocks, level)
    }

    /// For each block of 2^`level` cells a side in `blocks`, row by row, the state of its first
    /// cell, which lies on the board. Sandpiles and Entropy are pictured from this at any `level`
    /// from 0 up, so their engines make it cost the blocks and not the cells.
    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        let (left, last) = (blocks.x << level, (blocks.right() - 1) << level);
        let mut samples = Vec::new();
        for y in blocks.y..blocks.bottom() {
            let row = self.read(Region::new(left, y << level, last - left + 1, 1))?;
            samples.extend((0..blocks.size.width).map(|x| row.get(x << level, 0)));
        }
        Ok(samples)
    }

    /// The [hashes](crate::space::tile_hash) of `tiles`, in order. The region is of
    /// [whole tiles](crate::space::tile_hash::whole_tiles).
    fn tile_hashes(&self, tiles: Region) -> Result<Vec<TileHash>> {
        hashing::by_reading(self, self.occupied()?, tiles)
    }

    /// `Some` if the cells are on a GPU. Its one part is the whole arena.
    fn resident(&self) -> Option<gpu::survey::Resident> {
        None
    }

    /// `Some` where the kind of cell has groups.
    fn groups(&self) -> Option<&dyn Groups> {
        None
    }
}

/// For the soups that an engine cannot make by itself.
fn write_soup(engine: &mut (impl Engine + ?Sized), soup: Soup) -> Result<()> {
    for band in engine.arena().size.region().bands_of(8) {
        engine.write(0, band.y, &engine.arena().soup(soup, band)?)?;
    }
    Ok(())
}

fn density_by_reading(
    engine: &(impl Engine + ?Sized),
    blocks: Region,
    level: u32,
) -> Result<Vec<u8>> {
    let (arena, Region { x, y, size }) = (engine.arena(), blocks);
    let mut counts: Vec<u32> = memory::zeroed(size.area(), || "a picture".into())?;
    let cells = Region::new(x << level, y << level, size.width << level, size.height << level);
    let on_board = cells.intersection(arena.size.region());
    for band in on_board.iter().flat_map(|region| region.bands_of(arena.rule.planes())) {
        for [column, row] in engine.read(band)?.populated(arena.rule.kind())?.positions() {
            let row = (band.y - cells.y + row) >> level;
            counts[row as usize * size.width as usize + (column >> level) as usize] += 1;
        }
    }
    Ok(counts.into_iter().map(|count| (255 * count).div_ceil(1 << (2 * level)) as u8).collect())
}

/// What [`Engine::set_arena`] requires. Two kinds of cell may take the same planes, so an engine
/// that was handed the wrong one would step it without noticing.
#[track_caller]
fn debug_assert_alike(old: &Arena, new: &Arena) {
    let essence = |arena: &Arena| (arena.size, arena.rule.family(), arena.rule.kind());
    debug_assert_eq!(
        essence(old),
        essence(new),
        "an engine keeps its size, family and kind of cell"
    );
}
