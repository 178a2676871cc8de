//! A board drawn as rows of palette indices: squares, hexagons, triangles, or the density of a huge one.

use super::overview::{Emit, FULL, Frame, HEX_PITCH, Overview};
use super::pixels::Legend;
use crate::format::fault::{Fault, Outcome};
use crate::format::options::Options;
use crate::format::writing::extract::Rows;
use crate::format::writing::shaded::Shaded;
use crate::rule::{Lattice, Rule};
use crate::space::{CellMap, Lineage, Rect, Size, World, shade};

/// Lengths of a picture's longer side, in pixels.
const PLEASANT: u32 = 800;
const OF_DENSITY: u32 = 2048;
const LARGEST_UNASKED: u32 = 8192;
const LARGEST: u32 = 16384;

const LARGEST_FITTING_SCALE: u32 = 64;

/// From the centre of a hexagon that is 1 wide to its top.
const HEX_RADIUS: f64 = 0.5 / HEX_PITCH;

/// The width and height of a rectangle as drawn, in cell widths.
fn extent(rect: Rect, lattice: Lattice) -> [f64; 2] {
    let [width, height] = [rect.width() as f64, rect.height() as f64];
    match lattice {
        Lattice::Square => [width, height],
        Lattice::Triangle => lattice.to_plane([width + 1.0, height]),
        Lattice::Hex => {
            [width + (height - 1.0) / 2.0, (height - 1.0) * HEX_PITCH + 2.0 * HEX_RADIUS]
        }
    }
}

/// The largest scale at which the picture is at most `pixels` a side; 0 if there is none.
fn scale_within(pixels: u32, rect: Rect, lattice: Lattice) -> u32 {
    let [width, height] = extent(rect, lattice);
    (f64::from(pixels) / width.max(height)) as u32
}

/// The pixels a cell that make a picture of about 800 pixels, or `None` if `rect` is so large
/// that only its density can be shown.
pub fn fitting_scale(world: &World, rect: Rect) -> Option<u32> {
    let lattice = world.rule.lattice();
    // Rows of hexagons are closer than their width, so at one pixel some would not show.
    let least = if lattice == Lattice::Hex { 2 } else { 1 };
    (scale_within(LARGEST_UNASKED, rect, lattice) >= least)
        .then(|| scale_within(PLEASANT, rect, lattice).clamp(least, LARGEST_FITTING_SCALE))
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Cells { scale: u32 },
    Density { cells_a_pixel: u64 },
}

pub struct Picture {
    rule: Rule,
    frame: Frame,
    style: Style,
    /// In pixels.
    pub size: Size,
    pub palette: Vec<[u8; 3]>,
    /// The index for pixels that show no cell. States past `last_state` share its colour.
    outside: u8,
    last_state: u8,
    lineage: Lineage,
}

impl Picture {
    /// Plans a picture of `rect`. Unless `options` has a scale, `plain` asks for a pixel a square.
    pub fn new(world: &World, rect: Rect, options: &Options, plain: bool) -> Outcome<Self> {
        let lattice = world.rule.lattice();
        let frame = Frame::new(world, rect);
        let [width, height] = extent(rect, lattice);
        let style = match (options.scale, fitting_scale(world, rect)) {
            (Some(scale), _) => Style::Cells { scale: checked_scale(scale, rect, lattice)? },
            (None, Some(_)) if plain && lattice == Lattice::Square => Style::Cells { scale: 1 },
            (None, Some(scale)) => Style::Cells { scale },
            (None, None) => {
                let cells_a_pixel = (width.max(height) / f64::from(OF_DENSITY)).ceil() as u64;
                Style::Density { cells_a_pixel }
            }
        };
        // From afar, triangles are shown as they are stored.
        let is_stored = lattice == Lattice::Triangle && matches!(style, Style::Density { .. });
        let sides = if is_stored { extent(rect, Lattice::Square) } else { [width, height] };
        let [width, height] = sides.map(|side| match style {
            Style::Cells { scale } => (side * f64::from(scale)).ceil() as u32,
            Style::Density { cells_a_pixel } => (side / cells_a_pixel as f64).ceil() as u32,
        });

        let colour = |state: u16| {
            let colours = &options.colours;
            colours.get(usize::from(state)).or(colours.last()).copied().unwrap_or_default()
        };
        let mut palette: Vec<[u8; 3]> = match style {
            _ if is_shaded(&world.rule) => {
                (0..shade::all(&world.rule).len() as u16).map(colour).collect()
            }
            Style::Cells { .. } => (0..world.rule.states()).map(colour).collect(),
            Style::Density { .. } => (0..=FULL).map(|s| blend(colour(0), colour(1), s)).collect(),
        };
        let has_outside = frame.has_outside();
        if has_outside {
            palette.truncate(255);
        }
        let last_state = (palette.len() - 1) as u8;
        palette.extend(has_outside.then_some(options.outside));
        let (outside, size) = ((palette.len() - 1) as u8, Size::new(width, height));
        Ok(Self {
            rule: world.rule.clone(),
            frame,
            style,
            size,
            palette,
            outside,
            last_state,
            lineage: Lineage::default(),
        })
    }

    pub fn legend(&self) -> Legend {
        match self.style {
            Style::Density { .. } => Legend::Density,
            _ if self.rule.lattice() != Lattice::Square => Legend::Hexagons,
            _ if is_shaded(&self.rule) || u16::from(self.last_state) + 1 != self.rule.states() => {
                Legend::Shades
            }
            Style::Cells { scale } => Legend::States { last: self.last_state, scale },
        }
    }

    /// Hands `emit` each row of pixels, from the top.
    pub fn draw(&mut self, cells: &dyn CellMap, emit: Emit) -> Outcome {
        if !is_shaded(&self.rule) {
            return self.draw_indices(cells, emit);
        }
        let mut lineage = std::mem::take(&mut self.lineage);
        self.draw_indices(&Shaded::new(cells, &self.rule, self.frame.rect, &mut lineage)?, emit)?;
        self.lineage = lineage;
        Ok(())
    }

    fn draw_indices(&self, cells: &dyn CellMap, emit: Emit) -> Outcome {
        let Self { ref frame, size, outside, .. } = *self;
        match self.style {
            Style::Cells { scale } => {
                let rows = Rows::new(cells, frame.rect)?;
                match frame.lattice {
                    Lattice::Square => self.squares(rows, scale as usize, emit),
                    Lattice::Hex => self.hexagons(rows, scale.into(), emit),
                    Lattice::Triangle => self.triangles(rows, scale.into(), emit),
                }
            }
            Style::Density { cells_a_pixel: step } => {
                let overview = Overview { frame, step, size, outside };
                if is_shaded(&self.rule) {
                    overview.sampled(cells, emit)
                } else {
                    overview.density(cells, emit)
                }
            }
        }
    }

    /// The indices for the cells of the next row, which is row `y`; none below the last.
    fn next_indices(&self, rows: &mut Rows, y: u32) -> Outcome<Vec<u8>> {
        let Some((band, row)) = rows.next()? else { return Ok(Vec::new()) };
        let mut indices = vec![0; self.frame.rect.width() as usize];
        band.unpack_row(row, &mut indices);
        for index in &mut indices {
            *index = self.last_state.min(*index);
        }
        let span = self.frame.span(y.into());
        indices[..span.start as usize].fill(self.outside);
        indices[span.end as usize..].fill(self.outside);
        Ok(indices)
    }

    fn squares(&self, mut rows: Rows, scale: usize, emit: Emit) -> Outcome {
        for y in 0..self.frame.rect.height() as u32 {
            let mut pixels = self.next_indices(&mut rows, y)?;
            if scale > 1 {
                pixels =
                    pixels.iter().flat_map(|&index| std::iter::repeat_n(index, scale)).collect();
            }
            (0..scale).try_for_each(|_| emit(&pixels))?;
        }
        Ok(())
    }

    fn triangles(&self, mut rows: Rows, scale: f64, emit: Emit) -> Outcome {
        let odd = (self.frame.rect.left ^ self.frame.rect.top) & 1;
        let mut pixels = vec![0; self.size.width as usize];
        let (mut row, mut fetched) = (Vec::new(), 0);
        for pixel_y in 0..self.size.height {
            let [_, y] = Lattice::Triangle.to_board([0.0, (f64::from(pixel_y) + 0.5) / scale]);
            while f64::from(fetched) <= y {
                row = self.next_indices(&mut rows, fetched)?;
                fetched += 1;
            }
            for (pixel_x, pixel) in (0..).zip(&mut pixels) {
                let x = (f64::from(pixel_x) + 0.5) / scale - 0.5 + odd as f64;
                let [column, _] = Lattice::Triangle.cell_at([x, y]);
                *pixel = row.get((column - odd) as usize).copied().unwrap_or(self.outside);
            }
            emit(&pixels)?;
        }
        Ok(())
    }

    /// A pixel shows the cell whose centre is nearest, which is in one of the two rows around it.
    fn hexagons(&self, mut rows: Rows, scale: f64, emit: Emit) -> Outcome {
        let last_row = (self.frame.rect.height() - 1) as f64;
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
}

/// Whether cells are drawn by their shades, since their states do not fit in a palette.
fn is_shaded(rule: &Rule) -> bool {
    rule.kind().beyond_a_byte().is_some()
}

fn checked_scale(scale: u32, rect: Rect, lattice: Lattice) -> Outcome<u32> {
    let advice = match scale_within(LARGEST, rect, lattice) {
        largest if (1..=largest).contains(&scale) => return Ok(scale),
        0 => "no scale fits; leave it out for a picture of the density".into(),
        largest => format!("the scale can be from 1 to {largest}"),
    };
    Err(Fault::new(format!(
        "cannot draw a {rect} board at scale {scale}: a picture has 1 to {LARGEST} pixels a side, \
         so {advice}"
    )))
}

fn blend(from: [u8; 3], to: [u8; 3], shade: u8) -> [u8; 3] {
    let [shade, full] = [shade, FULL].map(u32::from);
    [0, 1, 2]
        .map(|i| ((u32::from(from[i]) * (full - shade) + u32::from(to[i]) * shade) / full) as u8)
}
