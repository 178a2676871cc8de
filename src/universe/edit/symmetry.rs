//! The turns and flips of each lattice, and soups that have them.

use super::MOST_CELLS_AT_ONCE;
use crate::error::{Error, Result};
use crate::rule::{Lattice, Rule};
use crate::space::{CellMap, Cells, Offset, Pattern, PatternBuilder, Point, Rect, Size};
use crate::space::{Soup, tile_hulls};

/// A linear map of a lattice onto itself: a flip from left to right or not, then clockwise turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    pub flipped: bool,
    /// Of 90° on squares, and of 60° on hexagons.
    pub turns: u32,
}

fn full_turn(lattice: Lattice) -> u32 {
    match lattice {
        Lattice::Square | Lattice::Triangle => 4,
        Lattice::Hex => 6,
    }
}

/// Turns and symmetric fills work a cell at a time, which limits their size.
fn check_area(cells: u128) -> Result<()> {
    if cells <= MOST_CELLS_AT_ONCE {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "turns, flips and symmetries are limited to 16384 × 16384 cells, but this has {cells}"
    )))
}

impl Orientation {
    pub fn all(lattice: Lattice) -> impl Iterator<Item = Self> {
        (0..full_turn(lattice))
            .flat_map(|turns| [false, true].map(|flipped| Self { flipped, turns }))
    }

    /// The image of one cell about the origin.
    pub fn map(self, Point { x, y }: Point, lattice: Lattice) -> Point {
        let flipped = match (self.flipped, lattice) {
            (false, _) => Point::new(x, y),
            (true, Lattice::Square | Lattice::Triangle) => Point::new(-x, y),
            (true, Lattice::Hex) => Point::new(y - x, y),
        };
        (0..self.turns).fold(flipped, |Point { x, y }, _| match lattice {
            Lattice::Square | Lattice::Triangle => Point::new(-y, x),
            Lattice::Hex => Point::new(x - y, x),
        })
    }

    /// The one that takes it back. A flip and any turns are a flip about some other line.
    fn inverse(self, lattice: Lattice) -> Self {
        let back = (full_turn(lattice) - self.turns) % full_turn(lattice);
        if self.flipped { self } else { Self { turns: back, ..self } }
    }

    /// The smallest rectangle that holds the image of all of `rect`.
    fn map_rect(self, rect: Rect, lattice: Lattice) -> Rect {
        let image = |x: i64, y: i64| self.map(Point::new(x, y), lattice);
        let (right, bottom) = (rect.right - 1, rect.bottom - 1);
        let one_way = Rect::spanning(image(rect.left, rect.top), image(right, bottom));
        one_way.union(Rect::spanning(image(right, rect.top), image(rect.left, bottom)))
    }

    /// The image of `pattern` about the origin.
    pub fn apply(self, pattern: &Pattern, lattice: Lattice) -> Result<Pattern> {
        const PAGE: Size = Size::new(256, 256);
        let everywhere = pattern.extent().unwrap_or(Rect::EVERYWHERE);
        let parts = tile_hulls(pattern.occupied(everywhere)?, PAGE);
        check_area(parts.iter().map(|part| part.area()).sum())?;
        let mut image = PatternBuilder::new(pattern.kind());
        // On hexagons the parts' images overlap, so each page of the image fetches its own cells.
        for page in tile_hulls(parts.into_iter().map(|part| self.map_rect(part, lattice)), PAGE) {
            let source = self.inverse(lattice).map_rect(page, lattice);
            let from = pattern.read(source)?;
            let mut cells = Cells::new(page.size()?, from.planes())?;
            for [x, y] in from.positions() {
                let to = self.map(source.corner() + Offset::new(x.into(), y.into()), lattice);
                if page.contains(to) {
                    cells.set((to.x - page.left) as u32, (to.y - page.top) as u32, from.get(x, y));
                }
            }
            image.add(page.corner(), cells)?;
        }
        Ok(image.finish())
    }
}

/// Snapshots hold the names of its variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Motion {
    Shift(Offset),
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Motion {
    /// Moves `pattern` together with the `frame` that holds it. A turn or a flip keeps the frame's
    /// middle where it is.
    pub fn apply(
        self,
        pattern: &Pattern,
        frame: Rect,
        lattice: Lattice,
    ) -> Result<(Pattern, Rect)> {
        let (flipped, turns) = match self {
            Self::Shift(offset) => return Ok((pattern.shifted(offset), frame + offset)),
            Self::Clockwise => (false, 1),
            Self::Anticlockwise => (false, full_turn(lattice) - 1),
            Self::FlipLeftRight => (true, 0),
            Self::FlipTopBottom => (true, full_turn(lattice) / 2),
        };
        let orientation = Orientation { flipped, turns };
        let image = orientation.apply(pattern, lattice)?;
        let turned = match lattice {
            Lattice::Square | Lattice::Triangle => orientation.map_rect(frame, lattice),
            // The image of a hex frame needs a larger one to hold it, which would grow at each turn.
            Lattice::Hex => image.extent().unwrap_or(Rect::cell(Point::ORIGIN)),
        };
        let back = frame.middle() - turned.middle();
        Ok((image.shifted(back), turned + back))
    }
}

/// Named as on Catagolue: Cn has n rotations, and Dn has n / 2 rotations and their mirror images.
/// Snapshots hold the names of its variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
            Lattice::Square | Lattice::Triangle => {
                &[Self::C1, Self::C2, Self::C4, Self::D2, Self::D4, Self::D8]
            }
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
    pub fn soup(self, soup: Soup, size: Size, rule: &Rule) -> Result<Cells> {
        check_area(size.area().into())?;
        let (noise, lattice) = (soup.read_mixed(size.region(), rule.states())?, rule.lattice());
        let group = self.orientations(lattice);
        // Twice the centre. Quarter turns need it on a cell or a corner, and hexagons on a cell.
        let mut centre = size.sides().map(|side| i64::from(side) - 1);
        match lattice {
            Lattice::Hex => centre = centre.map(|twice| twice & !1),
            Lattice::Square | Lattice::Triangle if self.rotations_and_mirror().0 == 4 => {
                centre[1] -= (centre[0] + centre[1]) & 1
            }
            Lattice::Square | Lattice::Triangle => {}
        }
        let mut cells = Cells::new(size, rule.planes())?;
        // Each orbit takes the value of its least member.
        for [x, y] in noise.positions() {
            let doubled = Point::new(2 * i64::from(x) - centre[0], 2 * i64::from(y) - centre[1]);
            let images = group.iter().map(|orientation| {
                let Point { x: dx, y: dy } = orientation.map(doubled, lattice);
                size.cell([(dx + centre[0]) / 2, (dy + centre[1]) / 2])
            });
            if images.clone().all(|image| image >= Some([x, y])) {
                let state = noise.get(x, y);
                images.flatten().for_each(|[x, y]| cells.set(x, y, state));
            }
        }
        Ok(cells)
    }
}
