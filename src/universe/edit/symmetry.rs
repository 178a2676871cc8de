//! The turns and flips of each lattice, and soups that have them.

use crate::error::{Error, Result};
use crate::rule::Lattice;
use crate::scene::scene::centring;
use crate::space::{Cells, Region, Size, Soup, Source};

/// Turning and symmetric fills work a cell at a time, which limits them to this many.
const MOST_CELLS: u64 = 1 << 28;

/// A linear map of a lattice onto itself: a flip from left to right or not, then clockwise turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    pub flipped: bool,
    /// Of 90° on squares, and of 60° on hexagons.
    pub turns: u32,
}

fn full_turn(lattice: Lattice) -> u32 {
    match lattice {
        Lattice::Square => 4,
        Lattice::Hex => 6,
    }
}

fn check_size(size: Size) -> Result<()> {
    match size.area() > MOST_CELLS {
        true => Err(Error::Usage(format!(
            "turns, flips and symmetries are limited to 16384 × 16384 cells, but this is {size}"
        ))),
        false => Ok(()),
    }
}

impl Orientation {
    pub fn all(lattice: Lattice) -> impl Iterator<Item = Self> {
        (0..full_turn(lattice))
            .flat_map(|turns| [false, true].map(|flipped| Self { flipped, turns }))
    }

    fn map(self, [x, y]: [i64; 2], lattice: Lattice) -> [i64; 2] {
        let flipped = match (self.flipped, lattice) {
            (false, _) => [x, y],
            (true, Lattice::Square) => [-x, y],
            (true, Lattice::Hex) => [y - x, y],
        };
        (0..self.turns).fold(flipped, |[x, y], _| match lattice {
            Lattice::Square => [-y, x],
            Lattice::Hex => [x - y, x],
        })
    }

    /// The smallest rectangle that holds the image of all of `cells`.
    pub fn apply(self, cells: &Cells, lattice: Lattice) -> Result<Cells> {
        check_size(cells.size())?;
        let [right, bottom] = cells.size().sides().map(|side| i64::from(side) - 1);
        let corners = [[0, 0], [right, 0], [0, bottom], [right, bottom]]
            .map(|corner| self.map(corner, lattice));
        let low =
            [0, 1].map(|axis| corners.iter().fold(i64::MAX, |low, corner| low.min(corner[axis])));
        let [width, height] = [0, 1].map(|axis| {
            corners.iter().fold(0, |side, corner| side.max(corner[axis].abs_diff(low[axis]) + 1))
        });
        let mut image = Cells::new(Size::checked(width, height)?, cells.planes())?;
        for [x, y] in cells.positions() {
            let [to_x, to_y] = self.map([x.into(), y.into()], lattice);
            image.set((to_x - low[0]) as u32, (to_y - low[1]) as u32, cells.get(x, y));
        }
        Ok(image)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Shift([i64; 2]),
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Motion {
    /// The moved cells, and how far their top left lies from that of `cells`.
    pub fn apply(self, cells: Cells, lattice: Lattice) -> Result<(Cells, [i64; 2])> {
        let (flipped, turns) = match self {
            Self::Shift(offset) => return Ok((cells, offset)),
            Self::Clockwise => (false, 1),
            Self::Anticlockwise => (false, full_turn(lattice) - 1),
            Self::FlipLeftRight => (true, 0),
            Self::FlipTopBottom => (true, full_turn(lattice) / 2),
        };
        let mut image = Orientation { flipped, turns }.apply(&cells, lattice)?;
        // The image of a hex selection needs a larger one to hold it, which would grow at each turn.
        if lattice == Lattice::Hex {
            image = image.crop(image.bounding_box().unwrap_or(Region::new(0, 0, 1, 1)))?;
        }
        let offset = centring(image.size(), cells.size());
        Ok((image, offset))
    }
}

/// Named as on Catagolue: Cn has n rotations, and Dn has n / 2 rotations and their mirror images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    C1,
    C2,
    C3,
    C4,
    C6,
    D2,
    D4,
    D6,
    D8,
    D12,
}

impl Symmetry {
    pub fn on(lattice: Lattice) -> &'static [Self] {
        match lattice {
            Lattice::Square => &[Self::C1, Self::C2, Self::C4, Self::D2, Self::D4, Self::D8],
            Lattice::Hex => {
                &[Self::C1, Self::C2, Self::C3, Self::C6, Self::D2, Self::D4, Self::D6, Self::D12]
            }
        }
    }

    fn rotations_and_mirror(self) -> (u32, bool) {
        match self {
            Self::C1 => (1, false),
            Self::C2 => (2, false),
            Self::C3 => (3, false),
            Self::C4 => (4, false),
            Self::C6 => (6, false),
            Self::D2 => (1, true),
            Self::D4 => (2, true),
            Self::D6 => (3, true),
            Self::D8 => (4, true),
            Self::D12 => (6, true),
        }
    }

    pub fn orientations(self, lattice: Lattice) -> Vec<Orientation> {
        let (rotations, mirror) = self.rotations_and_mirror();
        (Orientation::all(lattice))
            .filter(|o| {
                (o.turns * rotations).is_multiple_of(full_turn(lattice)) && (mirror || !o.flipped)
            })
            .collect()
    }

    /// A soup in as much of a rectangle as has this symmetry about its centre; dead in the rest.
    pub fn soup(self, soup: Soup, size: Size, lattice: Lattice) -> Result<Cells> {
        check_size(size)?;
        let noise = soup.read(size.region())?;
        let group = self.orientations(lattice);
        // Twice the centre. Quarter turns need it on a cell or a corner, and hexagons on a cell.
        let mut centre = size.sides().map(|side| i64::from(side) - 1);
        match lattice {
            Lattice::Hex => centre = centre.map(|twice| twice & !1),
            Lattice::Square if self.rotations_and_mirror().0 == 4 => {
                centre[1] -= (centre[0] + centre[1]) & 1
            }
            Lattice::Square => {}
        }
        let mut cells = Cells::new(size, 1)?;
        // Each orbit takes the value of its least member.
        for [x, y] in noise.positions() {
            let doubled = [2 * i64::from(x) - centre[0], 2 * i64::from(y) - centre[1]];
            let images = group.iter().map(|orientation| {
                let [dx, dy] = orientation.map(doubled, lattice);
                size.cell([(dx + centre[0]) / 2, (dy + centre[1]) / 2])
            });
            if images.clone().all(|image| image >= Some([x, y])) {
                images.flatten().for_each(|[x, y]| cells.set(x, y, 1));
            }
        }
        Ok(cells)
    }
}
