//! What lies beyond the last cell of a bounded board.

use std::fmt;
use std::ops::Range;

use super::{Size, Twist};
use crate::rule::Lattice;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    /// Everything off the board is dead.
    #[default]
    Dead,
    /// A torus.
    Wrap,
    /// A round petri dish.
    Dish,
    /// A shifted torus, a Klein bottle, a cross-surface or a sphere.
    Twisted(Twist),
}

impl Edges {
    /// The edges that every engine knows without help from a halo.
    #[cfg(test)]
    pub const ALL: [Self; 3] = [Self::Dead, Self::Wrap, Self::Dish];

    /// Whether each edge is joined to the opposite one, cell to cell.
    pub fn wraps(self) -> bool {
        match self {
            Self::Wrap => true,
            Self::Dead | Self::Dish | Self::Twisted(_) => false,
        }
    }

    pub fn twist(self) -> Option<Twist> {
        match self {
            Self::Twisted(twist) => Some(twist),
            Self::Dead | Self::Wrap | Self::Dish => None,
        }
    }

    /// Whether nothing can leave the board.
    pub fn is_closed(self) -> bool {
        self.wraps() || self.twist().is_some()
    }

    /// Whether some cells of the rectangle cannot hold life.
    pub fn is_masked(self) -> bool {
        match self {
            Self::Dish => true,
            Self::Dead | Self::Wrap | Self::Twisted(_) => false,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Wrap | Self::Twisted(Twist::Shifted { .. }) => "wrap",
            Self::Twisted(Twist::Klein { .. }) => "klein",
            Self::Twisted(Twist::Cross) => "cross",
            Self::Twisted(Twist::Sphere) => "sphere",
            Self::Dish => "dish",
        }
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The columns of row `y` that are inside the dish.
///
/// With dx = 2x − (W − 1), dy likewise and D = min(W, H), inside means dx² + dy² ≤ D² on squares.
/// On hexagons it means 4(dx² − dx·dy + dy²) ≤ 3D², that is (2dx − dy)² ≤ 3(D² − dy²). On triangles it
/// means dx² + 3dy² ≤ D².
pub(super) fn dish_span(size: Size, lattice: Lattice, y: u32) -> Range<u32> {
    let (width, height) = (i64::from(size.width), i64::from(size.height));
    let dy = 2 * i64::from(y) - (height - 1);
    let room = width.min(height).pow(2) - dy * dy;
    if room < 0 {
        return 0..0;
    }
    // Either way |scale·x − middle| ≤ reach.
    let (scale, middle, reach) = match lattice {
        Lattice::Square => (2, width - 1, room.isqrt()),
        Lattice::Triangle if room < 2 * dy * dy => return 0..0,
        Lattice::Triangle => (2, width - 1, (room - 2 * dy * dy).isqrt()),
        Lattice::Hex => (4, 2 * (width - 1) + dy, (3 * room).isqrt()),
    };
    let first = (middle - reach + scale - 1).div_euclid(scale).clamp(0, width);
    let end = ((middle + reach).div_euclid(scale) + 1).clamp(first, width);
    first as u32..end as u32
}
