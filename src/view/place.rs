//! Positions between cells, which are exact anywhere on the plane.

use std::ops::Add;

use crate::rule::Lattice;
use crate::space::{Axis, FAR, Offset, Point, Rect, Topology};

/// A view may reach past the plane, but no place is further out than this, so that sums and
/// differences of anchors fit in 64 bits.
const LIMIT: i64 = 2 * FAR;

/// A position in board coordinates, in which cell (x, y) reaches from x to x + 1. An `f64` could
/// not tell one cell from the next past 2⁵³, so only ways between places are ever floats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    anchor: Point,
    /// The way on from the anchor's top left corner: at least 0, and less than 1.
    fraction: [f64; 2],
}

impl Place {
    /// The top left corner of a cell.
    pub fn corner_of(cell: Point) -> Self {
        let anchor = Point::from_fn(|axis: Axis| cell[axis].clamp(-LIMIT, LIMIT));
        Self { anchor, fraction: [0.0; 2] }
    }

    pub fn centre_of(cell: Point) -> Self {
        Self::middle_of(Rect::cell(Self::corner_of(cell).anchor))
    }

    pub fn middle_of(rect: Rect) -> Self {
        let fraction = Axis::BOTH.map(|axis: Axis| (rect.side(axis) % 2) as f64 / 2.0);
        Self { fraction, ..Self::corner_of(rect.middle()) }
    }

    /// Clockwise from the top left.
    pub fn corners(Rect { left, top, right, bottom }: Rect) -> [Self; 4] {
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| Self::corner_of(Point::new(x, y)))
    }

    /// The square cell that it lies in.
    pub fn anchor(self) -> Point {
        self.anchor
    }

    pub fn fraction(self) -> [f64; 2] {
        self.fraction
    }

    /// The cell whose centre is nearest.
    pub fn cell(self, lattice: Lattice) -> Point {
        // Triangles repeat every two cells.
        let odd = (self.anchor.x ^ self.anchor.y) & 1;
        let [dx, dy] = lattice.cell_at([self.fraction[0] + odd as f64, self.fraction[1]]);
        self.anchor + Offset::new(dx - odd, dy)
    }

    /// Further on by so many cells. A distance that is not finite moves nothing.
    pub fn moved(mut self, cells: [f64; 2]) -> Self {
        for (index, axis) in Axis::BOTH.into_iter().enumerate() {
            if !cells[index].is_finite() {
                continue;
            }
            // The whole cells go apart from the rest, which a long way would otherwise round off.
            let whole = cells[index].floor();
            let rest = self.fraction[index] + (cells[index] - whole);
            let anchor = self.anchor[axis].saturating_add(whole as i64).saturating_add(rest as i64);
            self.anchor[axis] = anchor.clamp(-LIMIT, LIMIT);
            self.fraction[index] = rest.fract();
        }
        self
    }

    /// In cells.
    pub fn way_to(self, other: Self) -> [f64; 2] {
        let Offset { dx, dy } = other.anchor - self.anchor;
        [
            dx as f64 + (other.fraction[0] - self.fraction[0]),
            dy as f64 + (other.fraction[1] - self.fraction[1]),
        ]
    }

    /// The nearest place in `rect` or on its border.
    pub fn clamped(mut self, rect: Rect) -> Self {
        for (index, axis) in Axis::BOTH.into_iter().enumerate() {
            let range = rect.range(axis);
            if !range.contains(&self.anchor[axis]) {
                self.anchor[axis] = self.anchor[axis].clamp(range.start, range.end);
                self.fraction[index] = 0.0;
            }
        }
        self
    }

    /// Brought on to the board round its joined edges.
    pub fn wrapped(mut self, topology: Topology) -> Self {
        for axis in Axis::BOTH {
            if let Some(side) = topology.circumference(axis) {
                self.anchor[axis] = self.anchor[axis].rem_euclid(side.into());
            }
        }
        self
    }

    /// The same place, as many times round the joined edges as brings it nearest to `near`.
    pub fn nearest_copy(self, near: Self, topology: Topology) -> Self {
        let way = near.anchor - self.anchor;
        let turns = |axis: Axis| {
            let side = topology.circumference(axis).map(i64::from);
            side.map_or(0, |side: i64| (way[axis] + side / 2).div_euclid(side) * side)
        };
        self + Offset::from_fn(turns)
    }
}

impl Add<Offset> for Place {
    type Output = Self;

    fn add(self, offset: Offset) -> Self {
        let cell = Point::from_fn(|axis: Axis| self.anchor[axis].saturating_add(offset[axis]));
        Self { fraction: self.fraction, ..Self::corner_of(cell) }
    }
}
