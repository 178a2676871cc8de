//! From the pixels of a PNG or a GIF to cells.

use crate::format::fault::{Fault, Outcome};
use crate::format::reading::draft::Draft;
use crate::rule::CellKind;
use crate::space::{Cells, Pattern, Point, Size};

/// What the pixels of one of agar's own pictures stand for. It is stored in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Legend {
    /// Each square of `scale` pixels is a cell, and its palette index up to `last` is its state.
    States {
        last: u8,
        scale: u32,
    },
    Hexagons,
    Shades,
    Density,
}

impl Legend {
    /// The last state and the scale. Scale 0 says that the first byte is a kind of picture instead.
    pub fn to_bytes(self) -> [u8; 5] {
        let (first, scale) = match self {
            Self::States { last, scale } => (last, scale),
            Self::Hexagons => (0, 0),
            Self::Shades => (1, 0),
            Self::Density => (2, 0),
        };
        let [a, b, c, d] = scale.to_be_bytes();
        [first, a, b, c, d]
    }

    /// With no scale, it is 1.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&first, rest) = bytes.split_first()?;
        Some(match (first, rest.first_chunk().map_or(1, |scale| u32::from_be_bytes(*scale))) {
            (0, 0) => Self::Hexagons,
            (1, 0) => Self::Shades,
            (_, 0) => Self::Density,
            (last, scale) => Self::States { last, scale },
        })
    }

    /// What the picture shows in place of a square for each state.
    fn shown(self) -> Option<&'static str> {
        match self {
            Self::States { .. } => None,
            Self::Hexagons => Some("a board of hexagons or triangles"),
            Self::Shades => Some("a board's colours, not its states"),
            Self::Density => Some("a board that was shrunk to densities"),
        }
    }
}

/// Takes the rows of a picture whose legend is [`Legend::States`].
pub struct StateRows {
    last: u8,
    scale: u32,
    states: Vec<u8>,
}

impl StateRows {
    /// `None` unless the `legend` is of states, and suits a picture of this `size`.
    pub fn new(legend: Option<Legend>, size: Size, draft: &mut Draft) -> Option<Self> {
        let Legend::States { last, scale } = legend? else { return None };
        let [width, height] = size.sides().map(|side| side.is_multiple_of(scale).then_some(side));
        draft.set_size(Size::new(width? / scale, height? / scale));
        Some(Self { last, scale, states: vec![0; (size.width / scale) as usize] })
    }

    /// `index` gives the palette index of each pixel in row `y`.
    pub fn add(&mut self, y: u32, index: impl Fn(usize) -> u8, draft: &mut Draft) -> Outcome {
        if !y.is_multiple_of(self.scale) {
            return Ok(());
        }
        for (x, state) in self.states.iter_mut().enumerate() {
            let index = index(x * self.scale as usize);
            *state = if index <= self.last { index } else { 0 };
        }
        draft.buffer.row((y / self.scale).into(), &self.states)
    }
}

/// Red, green and blue, or `None` for a pixel that is more transparent than not.
pub type Colour = Option<[u8; 3]>;

/// Makes the rarer of dark and light alive; in a picture of two colours that are both dark or
/// both light, the rarer colour.
pub struct Contrast {
    dark: Cells,
    unlike_first: Cells,
    /// The first three.
    colours: Vec<Colour>,
}

impl Contrast {
    pub fn new(size: Size) -> Outcome<Self> {
        let (dark, unlike_first) = (Cells::new(size, 1)?, Cells::new(size, 1)?);
        Ok(Self { dark, unlike_first, colours: Vec::new() })
    }

    /// Takes pixels of row `y`, each with its column.
    pub fn add(&mut self, y: u32, pixels: impl Iterator<Item = (usize, Colour)>) {
        let (dark, unlike_first) = (self.dark.row_mut(0, y), self.unlike_first.row_mut(0, y));
        for (x, pixel) in pixels {
            if self.colours.len() < 3 && !self.colours.contains(&pixel) {
                self.colours.push(pixel);
            }
            dark[x / 64] |= u64::from(pixel.is_some_and(is_dark)) << (x % 64);
            unlike_first[x / 64] |= u64::from(pixel != self.colours[0]) << (x % 64);
        }
    }

    pub fn finish(self, legend: Option<Legend>, draft: &mut Draft) -> Outcome {
        let (size, shown) = (self.dark.size(), legend.and_then(Legend::shown));
        let has_shades = self.colours.len() > 2;
        let mut cells = if (1..size.area()).contains(&self.dark.population()) {
            self.dark
        } else if !has_shades {
            self.unlike_first
        } else if let Some(shown) = shown {
            return Err(Fault::new(format!("this picture shows {shown}, and holds no cells")));
        } else {
            return Err(Fault::new("the picture is all dark or all light; raise its contrast"));
        };
        if let Some(shown) = shown {
            draft.warnings.push(format!(
                "this picture shows {shown}. Its pixels are loaded, and they are not that board's cells"
            ));
        } else if has_shades {
            let warning = "the picture has more than two colours, so it may not show a cell for \
                           each pixel; the rarer of dark and light is taken as alive";
            draft.warnings.push(warning.into());
        }
        if cells.population() * 2 > size.area() {
            for y in 0..size.height {
                for (done, word) in (0..).step_by(64).zip(cells.row_mut(0, y)) {
                    *word ^= !u64::MAX.unbounded_shl(size.width - done);
                }
            }
        }
        draft.set_size(size);
        draft.pattern = Some(Pattern::dense(CellKind::BINARY, Point::ORIGIN, cells)?);
        Ok(())
    }
}

fn is_dark(colour: [u8; 3]) -> bool {
    let [red, green, blue] = colour.map(u32::from);
    299 * red + 587 * green + 114 * blue < 128_000
}
