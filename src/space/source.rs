//! Dense cells that are fetched a region at a time, wherever they live.

use super::{Cells, Region};
use crate::error::Result;

/// An arena's cells, in memory or in an engine. Reading it in [`Region::bands`] needs no second copy.
pub trait Source {
    /// A copy of `region`, which lies in the arena.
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
