//! The cells of one block in one generation.

use std::sync::OnceLock;

use super::tiles::{HALO, STRIP_BYTES, TILE, TileSet};
use crate::engine::cpu::vector::Path;
use crate::error::Result;
use crate::rule::CellKind;
use crate::space::{Cells, Region, Size};

const _: () = assert!(cfg!(target_endian = "little"), "rows of cells are addressed by the byte");

#[derive(Default)]
pub struct Sheet {
    /// `None` until something comes near, and once it has left. Each row begins with a dead halo
    /// and ends with 56 dead cells, so a lane can be loaded from anywhere in it.
    cells: Option<Cells>,
    /// Every other tile is empty.
    pub occupied: TileSet,
    population: OnceLock<u32>,
}

fn padded(size: Size) -> Size {
    Size::new(size.width.next_multiple_of(TILE.width) + 64, size.height)
}

fn past_halo(region: Region) -> Region {
    Region { x: region.x + HALO, ..region }
}

impl Sheet {
    /// The memory that the cells of a block of `size` take.
    pub fn bytes(size: Size, planes: u32) -> u64 {
        8 * u64::from(padded(size).width.div_ceil(64) * planes * size.height)
    }

    /// The cells, which begin [`HALO`] columns into each row, if there may be any.
    pub fn cells(&self) -> Option<&Cells> {
        self.cells.as_ref()
    }

    /// The cells of a block of `size`, for a caller who then sets [`occupied`](Self::occupied).
    pub fn open(&mut self, size: Size, planes: u32) -> Result<&mut Cells> {
        self.population.take();
        Ok(match &mut self.cells {
            Some(cells) => cells,
            none => none.insert(Cells::new(padded(size), planes)?),
        })
    }

    /// The cells, and the part of `region` outside which they are all dead.
    pub fn inhabited(&self, region: Region) -> Option<(&Cells, Region)> {
        let cells = self.cells.as_ref()?;
        Some((cells, (self.occupied & TileSet::covering(region)).bounds()?.intersection(region)?))
    }

    /// Copies `region` to (`x`, `y`) in `target`, which is dead there.
    pub fn read(&self, region: Region, target: &mut Cells, [x, y]: [u32; 2]) {
        if let Some((cells, part)) = self.inhabited(region) {
            target.copy_from(x + part.x - region.x, y + part.y - region.y, cells, past_halo(part));
        }
    }

    /// Replaces `region` of an [open](Self::open) sheet with the cells from (`x`, `y`) on in
    /// `source`. Returns the tiles that may have changed.
    pub fn write(&mut self, region: Region, source: &Cells, [x, y]: [u32; 2]) -> TileSet {
        let cells = self.cells.as_mut().expect("the sheet is open");
        cells.copy_from(region.x + HALO, region.y, source, Region { x, y, ..region });
        let (before, touched) = (self.occupied, TileSet::covering(region));
        let add_row = |any: &mut [u64], plane: u32, y: u32| {
            any.iter_mut().zip(cells.row(plane, y)).for_each(|(any, word)| *any |= word);
        };
        self.occupied = before.without(touched) | tiles_with_bits(cells, region, add_row);
        touched & (before | self.occupied)
    }

    /// The tiles in the rows of `region` in which an open sheet differs from its `earlier` cells.
    pub fn differences(&self, earlier: &Cells, region: Region) -> TileSet {
        let cells = self.cells.as_ref().expect("the sheet is open");
        tiles_with_bits(cells, region, |any, plane, y| {
            for ((any, now), then) in
                any.iter_mut().zip(cells.row(plane, y)).zip(earlier.row(plane, y))
            {
                *any |= now ^ then;
            }
        })
    }

    pub fn is_counted(&self) -> bool {
        self.cells.is_none() || self.population.get().is_some()
    }

    /// Counted once, so a block that sleeps is not counted again.
    pub fn population(&self, kind: CellKind, path: Path) -> u32 {
        let Some(cells) = &self.cells else { return 0 };
        *self.population.get_or_init(|| {
            let Some(bounds) = self.occupied.bounds() else { return 0 };
            let rows = bounds.y..bounds.bottom().min(cells.size().height);
            path.with(
                #[inline(always)]
                || {
                    let (mut count, mut spare) = (0, Vec::new());
                    for y in rows {
                        for word in populated(cells, kind, y, &mut spare) {
                            count += word.count_ones();
                        }
                    }
                    count
                },
            )
        })
    }
}

/// Among the tiles in the rows of `region`, those where `add_row` sets a bit for some row of a plane.
fn tiles_with_bits(
    cells: &Cells,
    region: Region,
    add_row: impl Fn(&mut [u64], u32, u32),
) -> TileSet {
    let (mut tiles, mut any) = (TileSet::default(), vec![0_u64; cells.stride()]);
    for tile in region.y / TILE.height..region.bottom().div_ceil(TILE.height) {
        any.fill(0);
        for y in tile * TILE.height..cells.size().height.min((tile + 1) * TILE.height) {
            (0..cells.planes()).for_each(|plane| add_row(&mut any, plane, y));
        }
        let (strips, _) = bytemuck::cast_slice::<_, u8>(&any)[1..].as_chunks::<STRIP_BYTES>();
        for (tiles, strip) in tiles.0.iter_mut().zip(strips) {
            *tiles |= u32::from(*strip != [0; STRIP_BYTES]) << tile;
        }
    }
    tiles
}

/// Row `y`, with a bit set for each cell that counts in the population.
#[inline(always)]
pub fn populated<'a>(
    cells: &'a Cells,
    kind: CellKind,
    y: u32,
    spare: &'a mut Vec<u64>,
) -> &'a [u64] {
    if cells.planes() == 1 {
        return cells.row(0, y);
    }
    spare.clear();
    spare.extend_from_slice(cells.row(1, y));
    for plane in 2..cells.planes() {
        for (any, word) in spare.iter_mut().zip(cells.row(plane, y)) {
            *any |= word;
        }
    }
    // Only the lowest plane, and whether any other is set, can matter.
    for (word, &lowest) in spare.iter_mut().zip(cells.row(0, y)) {
        let planes = [lowest, *word];
        *word = kind.populated(2, |plane| planes[plane as usize]);
    }
    spare
}
