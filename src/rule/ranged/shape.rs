//! The neighbourhoods of Larger than Life.

use std::fmt;
use std::sync::Arc;

use crate::rule::Lattice;

pub const MAX_RANGE: u32 = 500;

/// A neighbourhood that has a letter of its own, and any range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Moore,
    VonNeumann,
    Circular,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Gaussian,
    Hexagonal,
    Asterisk,
    Tripod,
    Triangular,
}

/// Each form with its letter and its name.
pub const FORMS: [(Form, char, &str); 15] = [
    (Form::Moore, 'M', "Square"),
    (Form::VonNeumann, 'N', "Diamond"),
    (Form::Circular, 'C', "Circle"),
    (Form::Euclidean, '2', "Euclidean"),
    (Form::Checkerboard, 'B', "Checkerboard"),
    (Form::AlignedCheckerboard, 'D', "Aligned checkerboard"),
    (Form::Cross, '+', "Cross"),
    (Form::Saltire, 'X', "Saltire"),
    (Form::Star, '*', "Star"),
    (Form::Hash, '#', "Hash"),
    (Form::Gaussian, 'G', "Gaussian"),
    (Form::Hexagonal, 'H', "Hexagon"),
    (Form::Asterisk, 'A', "Asterisk"),
    (Form::Tripod, '3', "Tripod"),
    (Form::Triangular, 'L', "Triangular"),
];

impl Form {
    pub fn max_range(self) -> u32 {
        match self {
            Self::Gaussian => 50,
            Self::Triangular => MAX_RANGE / 2,
            _ => MAX_RANGE,
        }
    }

    fn weight(self, range: i32, dx: i32, dy: i32) -> i32 {
        let (across, down) = (dx.abs(), dy.abs());
        let is_neighbour = match self {
            Self::Gaussian => return (range + 1 - across) * (range + 1 - down),
            Self::Moore => true,
            Self::VonNeumann => across + down <= range,
            Self::Circular => dx * dx + dy * dy <= range * range + range,
            Self::Euclidean => dx * dx + dy * dy <= range * range,
            Self::Checkerboard => (across + down) % 2 == 1,
            Self::AlignedCheckerboard => (across + down) % 2 == 0,
            Self::Cross => dx == 0 || dy == 0,
            Self::Saltire => across == down,
            Self::Star => dx == 0 || dy == 0 || across == down,
            Self::Hash => across == 1 || down == 1,
            Self::Hexagonal => (dx - dy).abs() <= range,
            Self::Asterisk => dx == 0 || dy == 0 || dx == dy,
            Self::Tripod => dx.max(dy) == 0 && dx * dy == 0 || dx == dy && dx > 0,
            Self::Triangular => down <= range && across + down <= 2 * range + i32::from(dy < 0),
        };
        i32::from(is_neighbour && (dx, dy) != (0, 0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cells {
    Form(Form),
    /// 0 or 1 for each cell of the square, in reading order. The middle one is 0.
    Custom(Arc<[i8]>, Lattice),
    /// The same with any weights, and perhaps a factor for each state.
    Weighted(Arc<[i8]>, Lattice, Option<Arc<[u8]>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub range: u32,
    pub cells: Cells,
}

impl Shape {
    /// No neighbour is further away along either axis.
    pub fn reach(&self) -> u32 {
        if self.cells == Cells::Form(Form::Triangular) { 2 * self.range } else { self.range }
    }

    pub fn lattice(&self) -> Lattice {
        match self.cells {
            Cells::Form(Form::Hexagonal | Form::Asterisk | Form::Tripod) => Lattice::Hex,
            Cells::Form(Form::Triangular) => Lattice::Triangle,
            Cells::Form(_) => Lattice::Square,
            Cells::Custom(_, grid) | Cells::Weighted(_, grid, _) => grid,
        }
    }

    /// Whether the neighbourhood is upside down for the cells whose x + y is odd.
    pub fn alternates(&self) -> bool {
        self.lattice() == Lattice::Triangle
    }

    /// What the cell at an offset within the [reach](Self::reach) counts for.
    pub fn weight(&self, dx: i32, dy: i32) -> i32 {
        let range = self.range as i32;
        match &self.cells {
            Cells::Form(form) => form.weight(range, dx, dy),
            Cells::Custom(weights, _) | Cells::Weighted(weights, ..) => {
                weights[((dy + range) * (2 * range + 1) + dx + range) as usize].into()
            }
        }
    }

    /// Every offset within the reach with its weight, in reading order.
    pub fn weights(&self) -> impl Iterator<Item = ([i32; 2], i32)> {
        let side = -(self.reach() as i32)..=self.reach() as i32;
        side.clone().flat_map(move |dy| side.clone().map(move |dx| ([dx, dy], self.weight(dx, dy))))
    }

    /// What a neighbour's weight is multiplied by in each state, if not only state 1 counts.
    pub fn factors(&self) -> Option<&[u8]> {
        match &self.cells {
            Cells::Weighted(.., factors) => factors.as_deref(),
            Cells::Form(_) | Cells::Custom(..) => None,
        }
    }

    pub fn greatest_factor(&self) -> u8 {
        self.factors().and_then(|factors| factors.iter().copied().max()).unwrap_or(1)
    }

    /// The least and the greatest count that there can be.
    pub fn limits(&self) -> [i32; 2] {
        let mut limits = [0, 0];
        for (_, weight) in self.weights() {
            limits[usize::from(weight > 0)] += weight * i32::from(self.greatest_factor());
        }
        limits
    }
}

/// What follows `N`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cells {
            Cells::Form(form) => return write!(f, "{}", FORMS[*form as usize].1),
            Cells::Custom(cells, _) => {
                f.write_str("@")?;
                let (before, after) = cells.split_at(cells.len() / 2);
                for four in before.chunks(4).chain(after[1..].chunks(4)) {
                    write!(f, "{:x}", four.iter().fold(0, |digit, cell| digit << 1 | cell))?;
                }
            }
            Cells::Weighted(weights, _, factors) => {
                f.write_str("W")?;
                let digits = if weights.iter().all(|weight| weight.abs() < 8) { 1 } else { 2 };
                for weight in weights.iter() {
                    let sign = u8::from(*weight < 0) << (4 * digits - 1);
                    write!(f, "{:0digits$x}", sign | weight.unsigned_abs())?;
                }
                if let Some(factors) = factors {
                    f.write_str(",")?;
                    factors.iter().try_for_each(|factor| write!(f, "{factor:x}"))?;
                }
            }
        }
        f.write_str(match self.lattice() {
            Lattice::Square => "",
            Lattice::Hex => "H",
            Lattice::Triangle => "L",
        })
    }
}
