//! The cells of one block in one generation.

use std::sync::OnceLock;

use super::tiles::{HALO, STRIP_BYTES, TILE, TileSet};
use crate::engine::cpu::vector::Path;
use crate::error::Result;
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
        self.occupied = before.without(touched);
        let mut any = vec![0_u64; cells.stride()];
        for tile in region.y / TILE.height..region.bottom().div_ceil(TILE.height) {
            any.fill(0);
            for y in tile * TILE.height..cells.size().height.min((tile + 1) * TILE.height) {
                for plane in 0..cells.planes() {
                    any.iter_mut().zip(cells.row(plane, y)).for_each(|(any, word)| *any |= word);
                }
            }
            let (strips, _) = bytemuck::cast_slice::<_, u8>(&any)[1..].as_chunks::<STRIP_BYTES>();
            for (occupied, strip) in self.occupied.0.iter_mut().zip(strips) {
                *occupied |= u32::from(*strip != [0; STRIP_BYTES]) << tile;
            }
        }
        touched & (before | self.occupied)
    }

    pub fn is_counted(&self) -> bool {
        self.cells.is_none() || self.population.get().is_some()
    }

    /// Counted once, so a block that sleeps is not counted again.
    pub fn population(&self, path: Path) -> u32 {
        let Some(cells) = &self.cells else { return 0 };
        *self.population.get_or_init(|| {
            let Some(bounds) = self.occupied.bounds() else { return 0 };
            let rows = bounds.y..bounds.bottom().min(cells.size().height);
            path.with(
                #[inline(always)]
                || {
                    let (mut count, mut spare) = (0, Vec::new());
                    for y in rows {
                        for word in populated(cells, y, &mut spare) {
                            count += word.count_ones();
                        }
                    }
                    count
                },
            )
        })
    }
}

/// Row `y`, with a bit set for each cell whose state is not 0.
#[inline(always)]
pub fn populated<'a>(cells: &'a Cells, y: u32, spare: &'a mut Vec<u64>) -> &'a [u64] {
    if cells.planes() == 1 {
        return cells.row(0, y);
    }
    spare.clear();
    spare.extend_from_slice(cells.row(0, y));
    for plane in 1..cells.planes() {
        for (any, word) in spare.iter_mut().zip(cells.row(plane, y)) {
            *any |= word;
        }
    }
    spare
}
