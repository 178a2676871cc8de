//! Cells that are fetched a region at a time, wherever they live.

use super::{Cells, Region, Size};
use crate::error::Result;

/// A board in memory or in an engine. Reading it in [`Region::bands`] needs no second copy.
pub trait Source {
    /// A copy of `region`, which lies on the board.
    fn read(&self, region: Region) -> Result<Cells>;

    /// The smallest rectangle that holds the population of `region`.
    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        let mut found: Option<Region> = None;
        for band in region.bands() {
            if let Some(part) = self.read(band)?.bounding_box() {
                let part = Region { x: band.x + part.x, y: band.y + part.y, ..part };
                found = Some(found.map_or(part, |so_far| so_far.union(part)));
            }
        }
        Ok(found)
    }
}

impl Source for Cells {
    fn read(&self, region: Region) -> Result<Cells> {
        self.crop(region)
    }
}

/// A board on a plane of dead cells. Any region of the plane can be read.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub cells: &'a dyn Source,
    pub size: Size,
    pub planes: u32,
    /// Where the board's top left lies.
    pub origin: [i64; 2],
}

impl Placed<'_> {
    /// The same plane, with (0, 0) moved to `corner`.
    pub fn seen_from(self, corner: [i64; 2]) -> Self {
        Self { origin: [0, 1].map(|axis| self.origin[axis] - corner[axis]), ..self }
    }
}

impl Source for Placed<'_> {
    fn read(&self, region: Region) -> Result<Cells> {
        let shift = self.seen_from(region.corner().map(i64::from)).origin;
        let Some(part) = self.size.region().shifted_within(shift, region.size) else {
            return Cells::new(region.size, self.planes);
        };
        let found = self.cells.read(part.shifted_back(shift))?;
        if part.size == region.size {
            return Ok(found);
        }
        let mut cells = Cells::new(region.size, self.planes)?;
        cells.copy_from(part.x, part.y, &found, part.size.region());
        Ok(cells)
    }
}

impl Cells {
    pub fn placed(&self, origin: [i64; 2]) -> Placed<'_> {
        Placed { cells: self, size: self.size(), planes: self.planes(), origin }
    }
}
