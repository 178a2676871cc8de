//! Sizes and rectangles that are small enough to be held densely.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::Axis;
use crate::error::{Error, Result};

pub const MAX_SIDE: u32 = 1 << 20;

/// `range` cut at each multiple of `step`.
pub fn cut(range: Range<u32>, step: u32) -> impl Iterator<Item = Range<u32>> {
    (range.start / step..range.end.div_ceil(step))
        .map(move |n| range.start.max(n * step)..range.end.min((n + 1) * step))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    /// Refuses sides of 0 or beyond [`MAX_SIDE`].
    pub fn checked(width: impl Into<u128>, height: impl Into<u128>) -> Result<Self> {
        let (width, height) = (width.into(), height.into());
        let fits = |side: u128| (1..=MAX_SIDE.into()).contains(&side);
        if !fits(width) || !fits(height) {
            return Err(Error::Side { width, height, limit: MAX_SIDE });
        }
        Ok(Self::new(width as u32, height as u32))
    }

    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// Refused unless an array of so many `cells` fills it.
    pub fn holding(self, cells: usize) -> Result<Self> {
        if self.area() == cells as u64 {
            return Ok(self);
        }
        Err(Error::Usage(format!("an array of {cells} states does not fill {self} cells")))
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn side(self, axis: Axis) -> u32 {
        axis.pick(self.width, self.height)
    }

    pub fn sides(self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// Whether `inner` fits on a board of this size.
    pub fn holds(self, inner: Self) -> bool {
        inner.width <= self.width && inner.height <= self.height
    }

    /// The cell at these coordinates, if that is on a board of this size.
    pub fn cell(self, [x, y]: [i64; 2]) -> Option<[u32; 2]> {
        let within = |at: i64, side: u32| u32::try_from(at).ok().filter(|&at| at < side);
        Some([within(x, self.width)?, within(y, self.height)?])
    }

    /// The whole of a board of this size.
    pub fn region(self) -> Region {
        Region { x: 0, y: 0, size: self }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    /// `WxH`, or one number for a square.
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse::<u128>(), height.trim().parse::<u128>()) {
            (Ok(width), Ok(height)) => Self::checked(width, height),
            _ => Err(Error::Usage("expected a width and a height, as in 1920x1080".into())),
        }
    }
}

/// A rectangle of at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub size: Size,
}

impl Region {
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, size: Size::new(width, height) }
    }

    /// The rectangle from the first corner up to, but without, the second, if that holds a cell.
    pub fn between([left, top]: [u32; 2], [right, bottom]: [u32; 2]) -> Option<Self> {
        (left < right && top < bottom).then(|| Self::new(left, top, right - left, bottom - top))
    }

    pub fn corner(self) -> [u32; 2] {
        [self.x, self.y]
    }

    /// The first column past the rectangle.
    pub fn right(self) -> u32 {
        self.x + self.size.width
    }

    /// The first row past the rectangle.
    pub fn bottom(self) -> u32 {
        self.y + self.size.height
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        Self::between(
            [self.x.max(other.x), self.y.max(other.y)],
            [self.right().min(other.right()), self.bottom().min(other.bottom())],
        )
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// The rectangle cut into bands of whole rows, from the top, each small enough to hold in
    /// memory beside a huge board: 4 MiB a plane at most.
    pub fn bands(self) -> impl Iterator<Item = Self> {
        self.bands_of(1)
    }

    /// The same, but lower where that many `planes` would take more than 32 MiB.
    pub fn bands_of(self, planes: u32) -> impl Iterator<Item = Self> {
        self.cut((1 << 25) / self.size.width.next_multiple_of(128) / planes.div_ceil(8))
    }

    /// The rectangle cut into bands of so many `rows`, and a last one of what is left.
    pub fn cut(self, rows: u32) -> impl Iterator<Item = Self> {
        (self.y..self.bottom())
            .step_by(rows as usize)
            .map(move |y| Self::new(self.x, y, self.size.width, rows.min(self.bottom() - y)))
    }
}
