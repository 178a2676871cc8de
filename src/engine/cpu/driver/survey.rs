//! Counts and pictures of the board, which pass over what is known to be empty.

use super::sheet::populated;
use super::store::SheetStore;
use super::tiles::{BLOCK, HALO, Part};
use crate::engine::cpu::vector::Path;
use crate::engine::occupancy;
use crate::error::Result;
use crate::rule::CellKind;
use crate::space::tile_hash::{self, SIDE, TileHash};
use crate::space::{Cells, Region};

/// The smallest rectangle that holds the population of `region`.
pub fn bounding_box(store: &SheetStore, region: Region) -> Result<Option<Region>> {
    let mut found: Option<Region> = None;
    for Part { block, local, .. } in store.held_parts(region) {
        let Some((cells, part)) = store.sheets[block].inhabited(local) else { continue };
        let home = store.grid.region(block);
        let on_board = Region { x: home.x + part.x, y: home.y + part.y, ..part };
        if found.is_some_and(|so_far| so_far.union(on_board) == so_far) {
            continue;
        }
        if let Some(inner) = cells.crop(Region { x: part.x + HALO, ..part })?.bounding_box() {
            let inner = Region { x: on_board.x + inner.x, y: on_board.y + inner.y, ..inner };
            found = Some(found.map_or(inner, |so_far| so_far.union(inner)));
        }
    }
    Ok(found)
}

/// As [`Engine::occupied`](crate::engine::Engine::occupied).
pub fn occupied(store: &SheetStore) -> Vec<Region> {
    let whole = store.arena.size.region();
    let patches = store.held_parts(whole).into_iter().flat_map(|Part { block, .. }| {
        let home = store.grid.region(block);
        store.sheets[block].occupied.patches().filter_map(move |patch| {
            Region { x: home.x + patch.x, y: home.y + patch.y, ..patch }.intersection(home)
        })
    });
    occupancy::regions(patches, store.arena.size)
}

/// The hashes of the whole tiles that make up one `part` of a block.
pub fn tile_hashes(store: &SheetStore, path: Path, part: &Part) -> Result<Vec<TileHash>> {
    // So a block is one row of tiles, and the blocks' order is theirs.
    const { assert!(BLOCK.width.is_multiple_of(SIDE) && BLOCK.height == SIDE) };
    let home = store.grid.region(part.block);
    let region = Region { x: home.x + part.local.x, y: home.y + part.local.y, ..part.local };
    let cells = store.read(region)?;
    Ok(path.with(
        #[inline(always)]
        || tile_hash::of_cells(&cells, region.corner()),
    ))
}

/// A picture for [`Engine::density`](crate::engine::Engine::density), whose squares never
/// straddle blocks.
pub struct Density<'a> {
    pub store: &'a SheetStore,
    pub path: Path,
    pub level: u32,
    /// The squares in a row of the picture.
    pub width: usize,
}

impl Density<'_> {
    /// The `parts` of the cells under the picture, by rows of blocks, each with its rows of the
    /// picture.
    pub fn bands<'a, 'p>(
        &self,
        parts: &'a [Part],
        mut picture: &'p mut [u8],
    ) -> Vec<(&'a [Part], &'p mut [u8])> {
        let mut bands = Vec::new();
        for band in parts.chunk_by(|a, b| a.offset[1] == b.offset[1]).rev() {
            let start = (band[0].offset[1] >> self.level) as usize * self.width;
            let rows = picture.split_off_mut(start..).expect("the picture covers the parts");
            bands.push((band, rows));
        }
        bands
    }

    pub fn fill(&self, band: &[Part], picture: &mut [u8]) {
        let level = self.level;
        for &Part { block, local, offset } in band {
            let Some((cells, part)) = self.store.sheets[block].inhabited(local) else { continue };
            let squares = part.x >> level..part.right().div_ceil(1 << level);
            let first = ((offset[0] >> level) + squares.start - (local.x >> level)) as usize;
            let mut counter =
                Counter { cells, kind: self.store.arena.rule.kind(), level, spare: Vec::new() };
            for y in part.y >> level..part.bottom().div_ceil(1 << level) {
                let row = &mut picture[(y - (local.y >> level)) as usize * self.width..];
                let shares = &mut row[first..][..squares.len()];
                let rows = (y << level).max(part.y)..((y + 1) << level).min(part.bottom());
                self.path.with(
                    #[inline(always)]
                    || counter.count(rows, squares.start as usize, shares),
                );
            }
        }
    }
}

const ROW_BYTES: usize = BLOCK.width as usize / 8;

struct Counter<'a> {
    cells: &'a Cells,
    kind: CellKind,
    level: u32,
    spare: Vec<u64>,
}

impl Counter<'_> {
    /// The shares of the squares from `first` on, whose populated rows are `rows`.
    #[inline(always)]
    fn count(&mut self, rows: std::ops::Range<u32>, first: usize, shares: &mut [u8]) {
        let level = self.level;
        let share = |count: u32| ((255 * count + (1 << (2 * level)) - 1) >> (2 * level)) as u8;
        match level {
            1 => {
                let counts = self.within_bytes::<4>(rows);
                let counts = &counts.as_flattened()[first..];
                shares.iter_mut().zip(counts).for_each(|(to, &count)| *to = share(count.into()));
            }
            2 => {
                let counts = self.within_bytes::<2>(rows);
                let counts = &counts.as_flattened()[first..];
                shares.iter_mut().zip(counts).for_each(|(to, &count)| *to = share(count.into()));
            }
            _ => {
                let mut counts = [0_u16; ROW_BYTES];
                for top in rows.clone().step_by(16) {
                    let some = self.within_bytes::<1>(top..rows.end.min(top + 16));
                    counts.iter_mut().zip(some).for_each(|(sum, [count])| *sum += u16::from(count));
                }
                let squares = counts.chunks_exact(1 << (level - 3)).skip(first);
                for (to, bytes) in shares.iter_mut().zip(squares) {
                    *to = share(bytes.iter().map(|&count| u32::from(count)).sum());
                }
            }
        }
    }

    /// For each of the `PARTS` parts of each byte of a row, its population over at most 31 `rows`.
    #[inline(always)]
    fn within_bytes<const PARTS: usize>(
        &mut self,
        rows: std::ops::Range<u32>,
    ) -> [[u8; PARTS]; ROW_BYTES] {
        let mut counts = [[0; PARTS]; ROW_BYTES];
        for y in rows {
            let row: &[u8] =
                bytemuck::cast_slice(populated(self.cells, self.kind, y, &mut self.spare));
            for (counts, byte) in counts.iter_mut().zip(&row[HALO as usize / 8..]) {
                for (part, count) in counts.iter_mut().enumerate() {
                    let cells = byte >> (8 / PARTS * part) & u8::MAX >> (8 - 8 / PARTS);
                    *count += cells.count_ones() as u8;
                }
            }
        }
        counts
    }
}
