//! The rectangle of a board that goes into a file.

use super::fault::Outcome;
use crate::space::{Cells, Header, Region, Source};

pub struct Extract<'a> {
    pub header: &'a Header,
    pub cells: &'a dyn Source,
    pub region: Region,
}

impl<'a> Extract<'a> {
    /// The bounding box of the population, or the first cell if there is none.
    pub fn population(header: &'a Header, cells: &'a dyn Source) -> Outcome<Self> {
        let region = cells.bounding_box_in(header.world.size.region())?;
        Ok(Self { header, cells, region: region.unwrap_or(Region::new(0, 0, 1, 1)) })
    }

    /// All of each bounded axis, and the population's part of each endless one.
    pub fn board(header: &'a Header, cells: &'a dyn Source) -> Outcome<Self> {
        let mut region = header.world.size.region();
        if header.is_endless() {
            let tight = Self::population(header, cells)?.region;
            if header.endless[0].is_some() {
                (region.x, region.size.width) = (tight.x, tight.size.width);
            }
            if header.endless[1].is_some() {
                (region.y, region.size.height) = (tight.y, tight.size.height);
            }
        }
        Ok(Self { header, cells, region })
    }

    /// The top left cell in Golly's coordinates.
    pub fn origin(&self) -> [i64; 2] {
        let [x, y] = self.header.origin();
        [x + i64::from(self.region.x), y + i64::from(self.region.y)]
    }

    pub fn rows(&self) -> Rows<'a> {
        Rows::new(self.cells, self.region)
    }

    /// Shows `visit` each row from the top, a byte a cell, in a buffer that it may change.
    pub fn each_row(&self, mut visit: impl FnMut(&mut [u8]) -> Outcome) -> Outcome {
        let mut states = vec![0; self.region.size.width as usize];
        let mut rows = self.rows();
        while let Some((band, y)) = rows.next()? {
            band.unpack_row(y, &mut states);
            visit(&mut states)?;
        }
        Ok(())
    }
}

/// The rows of a region from the top, fetched a band at a time.
pub struct Rows<'a> {
    cells: &'a dyn Source,
    bands: Box<dyn Iterator<Item = Region>>,
    band: Option<Cells>,
    next: u32,
}

impl<'a> Rows<'a> {
    pub fn new(cells: &'a dyn Source, region: Region) -> Self {
        // Using a small band's memory again is faster than touching a large one's. But each read
        // of a GPU has its price, so this adds only a few.
        let rows = region.size.height.div_ceil(16).max((1 << 20) / region.size.width);
        let bands = region.cut(rows).flat_map(|part| part.bands_of(crate::rule::entropy::PLANES));
        Self { cells, bands: Box::new(bands), band: None, next: 0 }
    }

    /// The band that holds the next row, and the row's number in it.
    pub fn next(&mut self) -> Outcome<Option<(&Cells, u32)>> {
        if self.band.as_ref().is_none_or(|band| self.next == band.size().height) {
            self.band = None;
            self.band = self.bands.next().map(|band| self.cells.read(band)).transpose()?;
            self.next = 0;
        }
        self.next += 1;
        Ok(self.band.as_ref().map(|band| (band, self.next - 1)))
    }
}
