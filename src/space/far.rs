//! Positions of any size. Only a [`Tree`](super::Tree) has cells past [`FAR`].

use std::fmt;
use std::ops::{Add, Neg, Sub};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Axis, FAR, Point, Rect};
use crate::big::Big;

/// A cell's place, or the way to it from the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BigPoint {
    pub x: BigInt,
    pub y: BigInt,
}

impl BigPoint {
    pub const ORIGIN: Self = Self { x: BigInt::ZERO, y: BigInt::ZERO };

    pub fn from_fn(mut coordinate: impl FnMut(Axis) -> BigInt) -> Self {
        Self { x: coordinate(Axis::X), y: coordinate(Axis::Y) }
    }

    /// From x and y, each as a [`Big`] is read, with or without a minus.
    pub fn parse(texts: [&str; 2]) -> Option<Self> {
        let [x, y] = texts.map(|text: &str| {
            let size = text.strip_prefix('-').unwrap_or(text).parse::<Big>().ok()?;
            let size = BigInt::from(BigUint::from(size));
            Some(if text.starts_with('-') { -size } else { size })
        });
        Some(Self { x: x?, y: y? })
    }

    pub fn on(&self, axis: Axis) -> &BigInt {
        axis.pick(&self.x, &self.y)
    }

    /// The same, if it is within [`FAR`].
    pub fn near(&self) -> Option<Point> {
        let near = |at: &BigInt| at.to_i64().filter(|at: &i64| (-FAR..=FAR).contains(at));
        Some(Point::new(near(&self.x)?, near(&self.y)?))
    }

    /// The nearest that is within [`FAR`].
    pub fn clamped(&self) -> Point {
        let beyond = |at: &BigInt| if *at < BigInt::ZERO { -FAR } else { FAR };
        let near = |at: &BigInt| at.to_i64().map_or(beyond(at), |at: i64| at.clamp(-FAR, FAR));
        Point::new(near(&self.x), near(&self.y))
    }

    /// A round place from which this one is well within [`FAR`]: the origin, if that will do. It is
    /// in line with a tree's nodes, so the cells about it are had without cutting any.
    pub fn landmark(&self) -> Self {
        const GRAIN: u32 = 59;
        Self::from_fn(|axis: Axis| (self.on(axis) + (1_i64 << (GRAIN - 1))) >> GRAIN << GRAIN)
    }

    /// The bits of the longer coordinate, without its sign.
    pub fn bits(&self) -> u32 {
        self.x.bits().max(self.y.bits()) as u32
    }
}

impl From<Point> for BigPoint {
    fn from(point: Point) -> Self {
        Self::from_fn(|axis: Axis| point[axis].into())
    }
}

impl Add for &BigPoint {
    type Output = BigPoint;

    fn add(self, other: Self) -> BigPoint {
        BigPoint::from_fn(|axis: Axis| self.on(axis) + other.on(axis))
    }
}

impl Sub for &BigPoint {
    type Output = BigPoint;

    fn sub(self, other: Self) -> BigPoint {
        BigPoint::from_fn(|axis: Axis| self.on(axis) - other.on(axis))
    }
}

impl Neg for &BigPoint {
    type Output = BigPoint;

    fn neg(self) -> BigPoint {
        &BigPoint::ORIGIN - self
    }
}

impl fmt::Display for BigPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x = {}, y = {}", self.x, self.y)
    }
}

/// A rectangle, by its top left and its bottom right cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BigRect {
    pub first: BigPoint,
    pub last: BigPoint,
}

impl BigRect {
    pub fn side(&self, axis: Axis) -> Big {
        Big::from((self.last.on(axis) - self.first.on(axis)).into_parts().1) + 1
    }

    pub fn middle(&self) -> BigPoint {
        BigPoint::from_fn(|axis: Axis| (self.first.on(axis) + self.last.on(axis)) >> 1)
    }

    pub fn area(&self) -> Big {
        self.side(Axis::X) * self.side(Axis::Y)
    }

    /// The same, if it is within [`FAR`].
    pub fn near(&self) -> Option<Rect> {
        Some(Rect::spanning(self.first.near()?, self.last.near()?))
    }

    /// With each side that is past [`FAR`] brought in to there.
    pub fn clamped(&self) -> Rect {
        Rect::spanning(self.first.clamped(), self.last.clamped())
    }
}

impl From<Rect> for BigRect {
    fn from(rect: Rect) -> Self {
        let last = Point::new(rect.right - 1, rect.bottom - 1);
        Self { first: rect.corner().into(), last: last.into() }
    }
}

impl PartialEq<Point> for BigPoint {
    fn eq(&self, other: &Point) -> bool {
        self.near() == Some(*other)
    }
}
