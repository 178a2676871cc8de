//! Positions on a board, and the distances between them.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Index, IndexMut, Neg, Sub};

/// No cell is further from 0 on either axis, so sums and differences of positions fit in 64 bits.
pub const FAR: i64 = 1_000_000_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }

    /// The one of `x` and `y` that belongs to this axis.
    pub fn pick<T>(self, x: T, y: T) -> T {
        match self {
            Self::X => x,
            Self::Y => y,
        }
    }
}

/// A cell's place: x grows to the right and y downwards. Points are sorted in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

/// The way from one point to another. Snapshots hold the names of its fields.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Offset {
    pub dx: i64,
    pub dy: i64,
}

impl Point {
    pub const ORIGIN: Self = Self::new(0, 0);

    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub fn from_fn(mut coordinate: impl FnMut(Axis) -> i64) -> Self {
        Self::new(coordinate(Axis::X), coordinate(Axis::Y))
    }

    /// The way here from the origin.
    pub fn offset(self) -> Offset {
        self - Self::ORIGIN
    }
}

impl Offset {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(dx: i64, dy: i64) -> Self {
        Self { dx, dy }
    }

    pub fn from_fn(mut distance: impl FnMut(Axis) -> i64) -> Self {
        Self::new(distance(Axis::X), distance(Axis::Y))
    }
}

impl Ord for Point {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Point {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x = {}, y = {}", self.x, self.y)
    }
}

impl Index<Axis> for Point {
    type Output = i64;

    fn index(&self, axis: Axis) -> &i64 {
        axis.pick(&self.x, &self.y)
    }
}

impl IndexMut<Axis> for Point {
    fn index_mut(&mut self, axis: Axis) -> &mut i64 {
        axis.pick(&mut self.x, &mut self.y)
    }
}

impl Index<Axis> for Offset {
    type Output = i64;

    fn index(&self, axis: Axis) -> &i64 {
        axis.pick(&self.dx, &self.dy)
    }
}

impl Add<Offset> for Point {
    type Output = Self;

    fn add(self, offset: Offset) -> Self {
        Self::new(self.x + offset.dx, self.y + offset.dy)
    }
}

impl Sub<Offset> for Point {
    type Output = Self;

    fn sub(self, offset: Offset) -> Self {
        self + -offset
    }
}

impl Sub for Point {
    type Output = Offset;

    fn sub(self, other: Self) -> Offset {
        Offset::new(self.x - other.x, self.y - other.y)
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.dx + other.dx, self.dy + other.dy)
    }
}

impl Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Offset {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.dx, -self.dy)
    }
}
