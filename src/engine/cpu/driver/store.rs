//! The board as it stands: its arena, and the sheets that hold its cells.

use std::ops::Range;

use super::sheet::Sheet;
use super::sheets::Sheets;
use super::tiles::{BLOCK, CpuTileGrid, HALO, Part, STRIPS, TILE, spanned};
use crate::error::Result;
use crate::space::{Arena, Cells, Region};

pub struct SheetStore {
    pub arena: Arena,
    pub grid: CpuTileGrid,
    pub sheets: Sheets,
    /// In a dish, [`Arena::span`] of each row.
    pub spans: Vec<Range<u32>>,
}

/// Some rows of one plane of a sheet.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    /// The whole sheet.
    pub bytes: &'a [u8],
    first: u32,
    pitch: u32,
}

impl<'a> Rows<'a> {
    /// From row `y` down.
    #[inline]
    pub fn of(cells: &'a Cells, plane: usize, y: u32) -> Self {
        let length = 8 * cells.stride() as u32;
        let pitch = length * cells.planes();
        let first = y * pitch + plane as u32 * length;
        Self { bytes: bytemuck::cast_slice(cells.words()), first, pitch }
    }

    /// Where `byte` of each row is, without end.
    #[inline(always)]
    pub fn offsets(self, byte: usize) -> impl Iterator<Item = usize> + use<> {
        let (first, pitch) = (self.first + byte as u32, self.pitch);
        (0..u32::MAX).map(move |row| (first + row * pitch) as usize)
    }
}

/// A run of a window's rows or columns that lie in one row or column of blocks.
pub struct Stretch {
    /// Where it is in the window.
    pub within: Range<usize>,
    /// Where it begins on the board, unless it is off that.
    pub start: Option<u32>,
}

impl SheetStore {
    pub fn new(arena: Arena) -> Self {
        let grid = CpuTileGrid::new(arena.size);
        let sheets = Sheets::new(grid.blocks());
        Self { spans: spans(&arena), arena, grid, sheets }
    }

    pub fn set_arena(&mut self, arena: Arena) {
        self.spans = spans(&arena);
        self.arena = arena;
    }

    /// The memory that the board takes when it is full.
    pub fn bytes(arena: &Arena) -> u64 {
        let (size, planes) = (arena.size, arena.rule.planes());
        let row = Region::new(0, 0, size.width, 1);
        let parts = CpuTileGrid::new(size).parts(row);
        parts.map(|part| Sheet::bytes(part.local.size, planes)).sum::<u64>()
            * u64::from(size.height)
    }

    /// Cuts `length` columns (`axis` 0) or rows from `first` on, at blocks' borders and the edges.
    #[inline]
    pub fn stretches(
        &self,
        axis: usize,
        first: i32,
        length: usize,
    ) -> impl Iterator<Item = Stretch> {
        let (side, block) = (self.arena.size.sides()[axis] as i32, BLOCK.sides()[axis] as i32);
        let (wraps, mut done) = (self.arena.edges.wraps(), 0);
        std::iter::from_fn(move || {
            let rest = length.checked_sub(done).filter(|&rest| rest > 0)?;
            let mut at = first + done as i32;
            if wraps && !(0..side).contains(&at) {
                at = at.rem_euclid(side);
            }
            let (start, run) = match at {
                ..0 => (None, -at as usize),
                _ if at >= side => (None, rest),
                _ => (Some(at as u32), (block - at % block).min(side - at) as usize),
            };
            let within = done..done + run.min(rest);
            done = within.end;
            Some(Stretch { within, start })
        })
    }

    /// The rows from the cell's own down, and the cell's bit in each.
    #[inline]
    pub fn rows_at(&self, x: u32, y: u32, plane: usize) -> Option<(Rows<'_>, usize)> {
        let cells = self.sheets[self.grid.block_at(x, y)].cells()?;
        Some((Rows::of(cells, plane, y % BLOCK.height), (x % BLOCK.width + HALO) as usize))
    }

    /// Of `length` rows of one block from (`x`, `y`) down, those where the lane of the strip at
    /// `x` may hold life: where they are among the `length`, and their bytes.
    #[inline(always)]
    pub fn inhabited_at(
        &self,
        [x, y]: [u32; 2],
        length: usize,
        plane: usize,
    ) -> Option<(Range<usize>, Rows<'_>)> {
        let sheet = &self.sheets[self.grid.block_at(x, y)];
        let (strip, top) = ((x % BLOCK.width / TILE.width) as usize, y % BLOCK.height);
        let near = [strip.saturating_sub(1), strip, (strip + 1).min(STRIPS - 1)];
        let tiles = near.into_iter().fold(0, |tiles, strip| tiles | sheet.occupied.0[strip]);
        let rows = spanned(tiles, top, length)?;
        Some((rows.clone(), Rows::of(sheet.cells()?, plane, top + rows.start as u32)))
    }

    /// The parts of `region` in blocks that have cells, in the blocks' order.
    pub fn held_parts(&self, region: Region) -> Vec<Part> {
        let is_held = |part: &Part| self.sheets[part.block].cells().is_some();
        let across = region.size.width.div_ceil(BLOCK.width) as usize;
        if across * region.size.height.div_ceil(BLOCK.height) as usize <= self.sheets.count() {
            return self.grid.parts(region).filter(is_held).collect();
        }
        let parts = self.sheets.iter().filter_map(|(block, _)| self.grid.part(block, region));
        let mut parts: Vec<Part> = parts.filter(is_held).collect();
        parts.sort_unstable_by_key(|part| part.block);
        parts
    }

    pub fn read(&self, region: Region) -> Result<Cells> {
        let mut cells = Cells::new(region.size, self.arena.rule.planes())?;
        self.read_into(region, &mut cells, [0, 0]);
        Ok(cells)
    }

    /// Copies `region` to (`x`, `y`) in `target`, which is dead there.
    pub fn read_into(&self, region: Region, target: &mut Cells, [x, y]: [u32; 2]) {
        for Part { block, local, offset } in self.grid.parts(region) {
            self.sheets[block].read(local, target, [x + offset[0], y + offset[1]]);
        }
    }
}

fn spans(arena: &Arena) -> Vec<Range<u32>> {
    if arena.edges.is_masked() { arena.spans().collect() } else { Vec::new() }
}
