//! A board drawn as rows of palette indices: squares, hexagons, or the density of a huge one.

use std::ops::Range;

use super::Options;
use super::extract::Rows;
use super::fault::{Fault, Outcome};
use super::shaded::Shaded;
use crate::rule::Lattice;
use crate::space::{Edges, Lineage, Region, Size, Source, World, shade};

/// Lengths of a picture's longer side, in pixels.
const PLEASANT: u32 = 800;
const OF_DENSITY: u32 = 2048;
const LARGEST_UNASKED: u32 = 8192;
const LARGEST: u32 = 16384;

const LARGEST_FITTING_SCALE: u32 = 64;

/// Between rows of hexagons that are 1 wide, and from a hexagon's centre to its top.
const HEX_PITCH: f64 = 0.866_025_403_784_438_6;
const HEX_RADIUS: f64 = 0.5 / HEX_PITCH;

/// The shades of a density picture. A single cell gets the faintest, which is still easy to see.
const FAINTEST: f32 = 72.0;
const FULL: u8 = 254;

/// The width and height of a board as drawn, in cell widths.
fn extent(size: Size, lattice: Lattice) -> [f64; 2] {
    let [width, height] = size.sides().map(f64::from);
    match lattice {
        Lattice::Square => [width, height],
        Lattice::Hex => {
            [width + (height - 1.0) / 2.0, (height - 1.0) * HEX_PITCH + 2.0 * HEX_RADIUS]
        }
    }
}

/// The largest scale at which the picture is at most `pixels` a side; 0 if there is none.
fn scale_within(pixels: u32, size: Size, lattice: Lattice) -> u32 {
    let [width, height] = extent(size, lattice);
    (f64::from(pixels) / width.max(height)) as u32
}

/// The pixels a cell that make a picture of about 800 pixels, or `None` if the board is so large
/// that only its density can be shown.
pub fn fitting_scale(world: &World) -> Option<u32> {
    let (size, lattice) = (world.size, world.rule.lattice());
    // Rows of hexagons are closer than their width, so at one pixel some would not show.
    let least = if lattice == Lattice::Hex { 2 } else { 1 };
    (scale_within(LARGEST_UNASKED, size, lattice) >= least)
        .then(|| scale_within(PLEASANT, size, lattice).clamp(least, LARGEST_FITTING_SCALE))
}

/// Takes a row of pixels.
type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> Outcome;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Cells { scale: u32 },
    Density { cells_a_pixel: u32 },
}

pub struct Picture {
    world: World,
    region: Region,
    style: Style,
    /// In pixels.
    pub size: Size,
    pub palette: Vec<[u8; 3]>,
    /// The index for pixels that show no cell. States past `last_state` share its colour.
    outside: u8,
    last_state: u8,
    lineage: Option<Lineage>,
}

impl Picture {
    /// Plans a picture of `region`. Unless `options` has a scale, `plain` asks for a pixel a square.
    pub fn new(world: &World, region: Region, options: &Options, plain: bool) -> Outcome<Self> {
        let (size, lattice) = (region.size, world.rule.lattice());
        let [width, height] = extent(size, lattice);
        let style = match (options.scale, fitting_scale(&World { size, ..world.clone() })) {
            (Some(scale), _) => Style::Cells { scale: checked_scale(scale, size, lattice)? },
            (None, Some(_)) if plain && lattice == Lattice::Square => Style::Cells { scale: 1 },
            (None, Some(scale)) => Style::Cells { scale },
            (None, None) => {
                let cells_a_pixel = (width.max(height) / f64::from(OF_DENSITY)).ceil() as u32;
                Style::Density { cells_a_pixel }
            }
        };
        let [width, height] = [width, height].map(|side| match style {
            Style::Cells { scale } => (side * f64::from(scale)).ceil() as u32,
            Style::Density { cells_a_pixel } => (side / f64::from(cells_a_pixel)).ceil() as u32,
        });

        let colour = |state: u16| {
            let colours = &options.colours;
            colours.get(usize::from(state)).or(colours.last()).copied().unwrap_or_default()
        };
        let mut palette: Vec<[u8; 3]> = match style {
            _ if !world.rule.is_life_family() => {
                (0..shade::all(&world.rule).len() as u16).map(colour).collect()
            }
            Style::Cells { .. } => (0..world.rule.states()).map(colour).collect(),
            Style::Density { .. } => (0..=FULL).map(|s| blend(colour(0), colour(1), s)).collect(),
        };
        let has_outside = world.edges == Edges::Dish || lattice == Lattice::Hex;
        if has_outside {
            palette.truncate(255);
        }
        let last_state = (palette.len() - 1) as u8;
        palette.extend(has_outside.then_some(options.outside));
        let (outside, size) = ((palette.len() - 1) as u8, Size::new(width, height));
        Ok(Self {
            world: world.clone(),
            region,
            style,
            size,
            palette,
            outside,
            last_state,
            lineage: None,
        })
    }

    /// The last index that is a state, if each pixel is one cell and its index that cell's state.
    pub fn exact_states(&self) -> Option<u8> {
        let rule = &self.world.rule;
        let exact = self.style == Style::Cells { scale: 1 } && rule.lattice() == Lattice::Square;
        (exact && u16::from(self.last_state) + 1 == rule.states()).then_some(self.last_state)
    }

    /// Hands `emit` each row of pixels, from the top.
    pub fn draw(&mut self, cells: &dyn Source, emit: Emit) -> Outcome {
        if self.world.rule.is_life_family() {
            return self.draw_indices(cells, emit);
        }
        let mut lineage = self.lineage.take();
        self.draw_indices(&Shaded::new(cells, &self.world.rule, self.region, &mut lineage)?, emit)?;
        self.lineage = lineage;
        Ok(())
    }

    fn draw_indices(&self, cells: &dyn Source, emit: Emit) -> Outcome {
        let (rows, rule) = (Rows::new(cells, self.region), &self.world.rule);
        match (self.style, rule.lattice()) {
            (Style::Cells { scale }, Lattice::Square) => self.squares(rows, scale as usize, emit),
            (Style::Cells { scale }, Lattice::Hex) => self.hexagons(rows, scale.into(), emit),
            (Style::Density { cells_a_pixel }, _) if rule.is_life_family() => {
                self.density(rows, cells_a_pixel, emit)
            }
            (Style::Density { cells_a_pixel }, _) => self.sampled(rows, cells_a_pixel, emit),
        }
    }

    /// The columns of the region's row `y` that are on the board, and in its dish.
    fn span(&self, y: u32) -> Range<u32> {
        let span = self.world.span(self.region.y + y);
        let local = |x: u32| x.saturating_sub(self.region.x).min(self.region.size.width);
        local(span.start)..local(span.end)
    }

    /// The indices for the cells of the next row, which is row `y`; none below the last.
    fn next_indices(&self, rows: &mut Rows, y: u32) -> Outcome<Vec<u8>> {
        let Some((band, row)) = rows.next()? else { return Ok(Vec::new()) };
        let mut indices = vec![0; self.region.size.width as usize];
        band.unpack_row(row, &mut indices);
        indices.iter_mut().for_each(|index| *index = self.last_state.min(*index));
        let span = self.span(y);
        indices[..span.start as usize].fill(self.outside);
        indices[span.end as usize..].fill(self.outside);
        Ok(indices)
    }

    fn squares(&self, mut rows: Rows, scale: usize, emit: Emit) -> Outcome {
        for y in 0..self.region.size.height {
            let mut pixels = self.next_indices(&mut rows, y)?;
            if scale > 1 {
                pixels =
                    pixels.iter().flat_map(|&index| std::iter::repeat_n(index, scale)).collect();
            }
            (0..scale).try_for_each(|_| emit(&pixels))?;
        }
        Ok(())
    }

    /// A pixel shows the cell whose centre is nearest, which is in one of the two rows around it.
    fn hexagons(&self, mut rows: Rows, scale: f64, emit: Emit) -> Outcome {
        let last_row = f64::from(self.region.size.height - 1);
        let mut pixels = vec![0; self.size.width as usize];
        let (mut pair, mut fetched) = ([Vec::new(), Vec::new()], 0);
        for pixel_y in 0..self.size.height {
            let y = ((f64::from(pixel_y) + 0.5) / scale - HEX_RADIUS) / HEX_PITCH;
            let upper = y.floor();
            while f64::from(fetched) <= upper + 1.0 {
                pair = [std::mem::take(&mut pair[1]), self.next_indices(&mut rows, fetched)?];
                fetched += 1;
            }
            for (pixel_x, pixel) in (0..).zip(&mut pixels) {
                let nearest = |which: u8| {
                    let row = upper + f64::from(which);
                    let x = (f64::from(pixel_x) + 0.5) / scale - (last_row - row) / 2.0;
                    let column = x.floor();
                    let (dx, dy) = (x - column - 0.5, (y - row) * HEX_PITCH);
                    (dx * dx + dy * dy, pair[usize::from(which)].get(column as isize as usize))
                };
                let (above, below) = (nearest(0), nearest(1));
                let index = if above.0 <= below.0 { above.1 } else { below.1 };
                *pixel = index.copied().unwrap_or(self.outside);
            }
            emit(&pixels)?;
        }
        Ok(())
    }

    /// The row of pixels that row `y` of a huge board falls in, and how many cells it is indented by.
    fn place_of_row(&self, y: u32, step: u32) -> (u32, u32) {
        match self.world.rule.lattice() {
            Lattice::Square => (y / step, 0),
            Lattice::Hex => (
                (f64::from(y) * HEX_PITCH) as u32 / step,
                self.region.size.height.saturating_sub(y + 1) / 2,
            ),
        }
    }

    /// Shades cannot be averaged, so a pixel shows one of its cells.
    fn sampled(&self, mut rows: Rows, step: u32, emit: Emit) -> Outcome {
        let mut y = 0;
        for pixel_y in 0..self.size.height {
            let (indices, (_, indent)) =
                (self.next_indices(&mut rows, y)?, self.place_of_row(y, step));
            y += 1;
            while self.place_of_row(y, step).0 == pixel_y && rows.next()?.is_some() {
                y += 1;
            }
            let pixel = |x: u32| indices.get((x * step).checked_sub(indent)? as usize).copied();
            emit(
                &(0..self.size.width).map(|x| pixel(x).unwrap_or(self.outside)).collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }

    fn density(&self, mut rows: Rows, step: u32, emit: Emit) -> Outcome {
        let mut y = 0;
        for pixel_y in 0..self.size.height {
            // For each pixel, its population and its cells.
            let mut counts = vec![(0, 0); self.size.width as usize];
            while self.place_of_row(y, step).0 == pixel_y
                && let Some((band, row)) = rows.next()?
            {
                let population_before = prefix_counter(band.occupied(row));
                let (span, (_, indent)) = (self.span(y), self.place_of_row(y, step));
                let (mut start, mut before) = (span.start, population_before(span.start));
                for (pixel_x, (population, cells)) in (1..).zip(&mut counts) {
                    let end = (pixel_x * step).saturating_sub(indent).clamp(span.start, span.end);
                    let so_far = population_before(end);
                    *population += so_far - before;
                    *cells += end - start;
                    (start, before) = (end, so_far);
                }
                y += 1;
            }
            let shade = |&(population, cells): &(u32, u32)| match (population, cells) {
                (_, 0) => self.outside,
                (0, _) => 0,
                _ => {
                    let density = population as f32 / cells as f32;
                    (FAINTEST + (f32::from(FULL) - FAINTEST) * density.sqrt()) as u8
                }
            };
            emit(&counts.iter().map(shade).collect::<Vec<u8>>())?;
        }
        Ok(())
    }
}

fn checked_scale(scale: u32, size: Size, lattice: Lattice) -> Outcome<u32> {
    let advice = match scale_within(LARGEST, size, lattice) {
        largest if (1..=largest).contains(&scale) => return Ok(scale),
        0 => "no scale fits; leave it out for a picture of the density".into(),
        largest => format!("the scale can be from 1 to {largest}"),
    };
    Err(Fault::new(format!(
        "cannot draw a {size} board at scale {scale}: a picture has 1 to {LARGEST} pixels a side, \
         so {advice}"
    )))
}

fn blend(from: [u8; 3], to: [u8; 3], shade: u8) -> [u8; 3] {
    let [shade, full] = [shade, FULL].map(u32::from);
    [0, 1, 2]
        .map(|i| ((u32::from(from[i]) * (full - shade) + u32::from(to[i]) * shade) / full) as u8)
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
