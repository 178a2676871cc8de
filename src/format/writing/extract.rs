//! The rectangle of a board that goes into a file, and its rows for the formats that hold every cell.

use crate::format::fault::Outcome;
use crate::space::{CellMap, Cells, Header, Point, Rect};

pub struct Extract<'a> {
    pub header: &'a Header,
    pub cells: &'a dyn CellMap,
    pub rect: Rect,
}

impl<'a> Extract<'a> {
    /// The bounding box of the population, or the first cell if there is none.
    pub fn population(header: &'a Header, cells: &'a dyn CellMap) -> Outcome<Self> {
        Ok(Self { header, cells, rect: cells.bounding_box()?.unwrap_or(Rect::cell(Point::ORIGIN)) })
    }

    /// All of each bounded axis, and the population's part of each endless one, unless there is a `frame`.
    pub fn board(header: &'a Header, cells: &'a dyn CellMap, frame: Option<Rect>) -> Outcome<Self> {
        Ok(Self { header, cells, rect: frame.map_or_else(|| header.frame(cells), Ok)? })
    }

    /// The top left cell in Golly's coordinates.
    pub fn golly_corner(&self) -> Point {
        self.rect.corner() - self.header.world.topology.middle().offset()
    }

    pub fn rows(&self) -> Outcome<Rows<'a>> {
        Rows::new(self.cells, self.rect)
    }

    /// Shows `visit` each row from the top, a byte a cell, in a buffer that it may change.
    pub fn each_row(&self, mut visit: impl FnMut(&mut [u8]) -> Outcome) -> Outcome {
        let mut rows = self.rows()?;
        let mut states = vec![0; self.rect.width() as usize];
        while let Some((band, y)) = rows.next()? {
            band.unpack_row(y, &mut states);
            visit(&mut states)?;
        }
        Ok(())
    }
}

/// Every row of a rectangle from the top, fetched a band at a time.
pub struct Rows<'a> {
    cells: &'a dyn CellMap,
    /// What has not been fetched yet.
    rest: Option<Rect>,
    band_height: u32,
    band: Option<Cells>,
    next: u32,
}

impl<'a> Rows<'a> {
    /// Refused if `rect` is too large to be gone over densely.
    pub fn new(cells: &'a dyn CellMap, rect: Rect) -> Outcome<Self> {
        const LEAST_CELLS: u32 = 1 << 20;
        const MOST_CELLS: u32 = 5 << 20;
        // Using a small band's memory again is faster than touching a large one's. But each read
        // of a GPU has its price, so this adds only a few.
        let size = rect.size()?;
        let row = size.width.next_multiple_of(64);
        let band_height = size.height.div_ceil(16).clamp(LEAST_CELLS / row, MOST_CELLS / row);
        Ok(Self { cells, rest: Some(rect), band_height, band: None, next: 0 })
    }

    /// The band that holds the next row, and the row's number in it.
    pub fn next(&mut self) -> Outcome<Option<(&Cells, u32)>> {
        if self.band.as_ref().is_none_or(|band| self.next == band.size().height) {
            self.band = None;
            self.next = 0;
            if let Some(rest) = self.rest {
                let bottom = rest.bottom.min(rest.top + i64::from(self.band_height));
                self.band = Some(self.cells.read(Rect { bottom, ..rest })?);
                self.rest = Rect::from_ranges(rest.left..rest.right, bottom..rest.bottom);
            }
        }
        self.next += 1;
        Ok(self.band.as_ref().map(|band| (band, self.next - 1)))
    }
}
