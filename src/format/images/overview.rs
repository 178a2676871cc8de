//! A frame that is too large for a pixel a cell, drawn with many cells in each pixel.
//!
//! The work follows the picture's size and what is occupied, never the frame's area.

use std::ops::Range;

use crate::format::fault::Outcome;
use crate::format::writing::bands::each_stretch;
use crate::rule::Lattice;
use crate::space::{Arena, CellMap, Cells, MAX_SIDE, Point, Rect, Size, World};

/// Between rows of hexagons that are 1 wide.
pub const HEX_PITCH: f64 = 0.866_025_403_784_438_6;

/// The shades of a density picture. A single cell gets the faintest, which is still easy to see.
const FAINTEST: f32 = 72.0;
pub const FULL: u8 = 254;

/// Takes a row of pixels.
pub type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> Outcome;

/// The rectangle that a picture shows. Its rows and columns count from its top left.
pub struct Frame {
    pub rect: Rect,
    pub lattice: Lattice,
    /// The board, if some of its cells cannot hold life.
    mask: Option<Arena>,
}

impl Frame {
    pub fn new(world: &World, rect: Rect) -> Self {
        let mask = world.arena().filter(|arena| arena.edges.is_masked());
        Self { rect, lattice: world.rule.lattice(), mask }
    }

    /// Whether some pixels show no cell.
    pub fn has_outside(&self) -> bool {
        self.mask.is_some() || self.lattice != Lattice::Square
    }

    /// The columns of row `y` that are in the dish, if there is one.
    pub fn span(&self, y: u64) -> Range<u64> {
        let Some(arena) = &self.mask else { return 0..self.rect.width() };
        let row = u32::try_from(self.rect.top + y as i64).ok().filter(|&y| y < arena.size.height);
        let span = row.map_or(0..0, |row| arena.span(row));
        let local = |x: u32| ((i64::from(x) - self.rect.left).max(0) as u64).min(self.rect.width());
        local(span.start)..local(span.end)
    }
}

pub struct Overview<'a> {
    pub frame: &'a Frame,
    /// A pixel's side, in cells.
    pub step: u64,
    /// In pixels.
    pub size: Size,
    /// The index for pixels that show no cell.
    pub outside: u8,
}

impl Overview<'_> {
    /// The row of pixels that row `y` falls in.
    fn pixel_row(&self, y: u64) -> u32 {
        let down = match self.frame.lattice {
            Lattice::Square | Lattice::Triangle => y,
            Lattice::Hex => (y as f64 * HEX_PITCH) as u64,
        };
        // The picture's size is rounded, which matters only past 2⁵³ cells.
        (down / self.step).min(u64::from(self.size.height) - 1) as u32
    }

    /// The first row that falls in `pixel_row` or below it, or else the frame's height.
    fn first_row(&self, pixel_row: u32) -> u64 {
        let mut range = 0..self.frame.rect.height();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            if self.pixel_row(middle) < pixel_row {
                range.start = middle + 1;
            } else {
                range.end = middle;
            }
        }
        range.start
    }

    /// How many cells row `y` is drawn to the right of the picture's edge.
    fn indent(&self, y: u64) -> u64 {
        match self.frame.lattice {
            Lattice::Square | Lattice::Triangle => 0,
            Lattice::Hex => self.frame.rect.height().saturating_sub(y + 1) / 2,
        }
    }

    /// The column of pixels that a cell falls in, by its distance from the picture's edge.
    fn pixel_column(&self, x: u64) -> usize {
        (x / self.step).min(u64::from(self.size.width) - 1) as usize
    }

    /// A cell's row, and its distance from the picture's edge.
    fn place(&self, cell: Point) -> (u64, u64) {
        let y = cell.y.abs_diff(self.frame.rect.top);
        (y, cell.x.abs_diff(self.frame.rect.left) + self.indent(y))
    }

    /// Goes down the picture with a number for each pixel of a row, which starts at 0. `add` gets
    /// each stretch of cells that falls in the row, and `finish` then gets the row's number.
    fn each_pixel_row(
        &self,
        cells: &dyn CellMap,
        mut add: impl FnMut(&mut [u64], Point, &Cells, u32),
        mut finish: impl FnMut(u32, &[u64]) -> Outcome,
    ) -> Outcome {
        let mut numbers = vec![0; self.size.width as usize];
        let mut current = 0;
        let mut advance = |numbers: &mut [u64], to: u32| -> Outcome {
            while current < to {
                finish(current, numbers)?;
                numbers.fill(0);
                current += 1;
            }
            Ok(())
        };
        each_stretch(cells, self.frame.rect, |start, cells, row| {
            advance(&mut numbers, self.pixel_row(self.place(start).0))?;
            add(&mut numbers, start, cells, row);
            Ok(())
        })?;
        advance(&mut numbers, self.size.height)
    }

    /// Shades cannot be averaged, so a pixel shows one of its cells.
    pub fn sampled(&self, shades: &dyn CellMap, emit: Emit) -> Outcome {
        let add = |samples: &mut [u64], start: Point, cells: &Cells, row: u32| {
            let (y, left) = self.place(start);
            if y == self.first_row(self.pixel_row(y)) {
                let columns =
                    left.next_multiple_of(self.step)..left + u64::from(cells.size().width);
                for x in columns.step_by(self.step as usize) {
                    samples[self.pixel_column(x)] = cells.get((x - left) as u32, row);
                }
            }
        };
        self.each_pixel_row(shades, add, |pixel_row, samples| {
            let y = self.first_row(pixel_row);
            let span = if y < self.frame.rect.height() { self.frame.span(y) } else { 0..0 };
            let pixel = |(column, &sample): (u64, &u64)| {
                let x = (column * self.step).checked_sub(self.indent(y));
                if x.is_some_and(|x| span.contains(&x)) { sample as u8 } else { self.outside }
            };
            emit(&(0..).zip(samples).map(pixel).collect::<Vec<u8>>())
        })
    }

    /// A pixel shows how much of it is populated.
    pub fn density(&self, cells: &dyn CellMap, emit: Emit) -> Outcome {
        let add = |populations: &mut [u64], start: Point, cells: &Cells, row: u32| {
            let (_, left) = self.place(start);
            let width = u64::from(cells.size().width);
            let population_before = prefix_counter(cells.occupied(row));
            let (first, last) = (self.pixel_column(left), self.pixel_column(left + width - 1));
            let mut before = 0;
            for (column, population) in (first as u64..).zip(&mut populations[first..last]) {
                let so_far = population_before(((column + 1) * self.step - left) as u32);
                *population += u64::from(so_far - before);
                before = so_far;
            }
            populations[last] += u64::from(population_before(width as u32) - before);
        };
        let shade = |(&population, area): (&u64, u128)| match (population, area) {
            (0, 0) => self.outside,
            (0, _) => 0,
            _ => {
                let density = (population as f32 / area as f32).min(1.0);
                (FAINTEST + (f32::from(FULL) - FAINTEST) * density.sqrt()) as u8
            }
        };
        self.each_pixel_row(cells, add, |pixel_row, populations| {
            emit(&populations.iter().zip(self.areas(pixel_row)).map(shade).collect::<Vec<u8>>())
        })
    }

    /// How many cells of the board each pixel of a row shows. In a frame that is higher than any
    /// bounded board, one row of cells stands for several.
    fn areas(&self, pixel_row: u32) -> Vec<u128> {
        let rows = self.first_row(pixel_row)..self.first_row(pixel_row + 1);
        let stride = self.frame.rect.height().div_ceil(MAX_SIDE.into());
        // A span is all that follows its start, less all that follows its end. Each of those is a
        // part of one pixel, and the whole of every later one.
        let mut changes = vec![(0_i128, 0_i128); self.size.width as usize];
        for y in rows.clone().step_by(stride as usize) {
            let weight = i128::from(stride.min(rows.end - y));
            let span = self.frame.span(y);
            for (x, weight) in [(span.start, weight), (span.end, -weight)] {
                let x = x + self.indent(y);
                if let Some((part, whole)) = changes.get_mut((x / self.step) as usize) {
                    *part += weight * i128::from(self.step - x % self.step);
                    *whole += weight * i128::from(self.step);
                }
            }
        }
        let mut from_the_left = 0;
        let area = |(part, whole): (i128, i128)| {
            let area = from_the_left + part;
            from_the_left += whole;
            area as u128
        };
        changes.into_iter().map(area).collect()
    }
}

/// A function that counts the bits of `words` before any column, up to the one past the last.
fn prefix_counter(words: impl Iterator<Item = u64>) -> impl Fn(u32) -> u32 {
    let mut total = 0;
    let sums: Vec<(u32, u64)> = (words.chain([0]))
        .map(|word| {
            total += word.count_ones();
            (total, word)
        })
        .collect();
    move |x| {
        let (through, word) = sums[x as usize / 64];
        through - (word >> (x % 64)).count_ones()
    }
}
