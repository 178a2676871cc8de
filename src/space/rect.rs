//! Rectangles of any size, anywhere on a board.

use std::fmt;
use std::ops::{Add, Range, Sub};

use super::{Axis, FAR, Offset, Point, Region, Size};
use crate::error::Result;

/// A rectangle of at least one cell. `right` and `bottom` are the first column and row past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    /// Where cells may lie on the endless plane.
    pub const EVERYWHERE: Self = Self { left: -FAR, top: -FAR, right: FAR + 1, bottom: FAR + 1 };

    pub fn at(corner: Point, size: Size) -> Self {
        let Point { x: left, y: top } = corner;
        Self {
            left,
            top,
            right: left + i64::from(size.width),
            bottom: top + i64::from(size.height),
        }
    }

    pub fn cell(point: Point) -> Self {
        Self::at(point, Size::new(1, 1))
    }

    /// The smallest that holds both cells.
    pub fn spanning(one: Point, other: Point) -> Self {
        Self::cell(one).union(Self::cell(other))
    }

    /// `None` if either range is empty.
    pub fn from_ranges(columns: Range<i64>, rows: Range<i64>) -> Option<Self> {
        let rect =
            Self { left: columns.start, top: rows.start, right: columns.end, bottom: rows.end };
        (!columns.is_empty() && !rows.is_empty()).then_some(rect)
    }

    /// Neither range may be empty.
    pub fn from_fn(mut range: impl FnMut(Axis) -> Range<i64>) -> Self {
        Self::from_ranges(range(Axis::X), range(Axis::Y)).expect("a rectangle holds a cell")
    }

    /// The smallest that holds them all.
    pub fn hull(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    /// The top left cell.
    pub fn corner(self) -> Point {
        Point::new(self.left, self.top)
    }

    /// The middle cell, or the one after the middle of an even side.
    pub fn middle(self) -> Point {
        Point::from_fn(|axis| self.corner()[axis] + (self.side(axis) / 2) as i64)
    }

    pub fn range(self, axis: Axis) -> Range<i64> {
        axis.pick(self.left..self.right, self.top..self.bottom)
    }

    /// The same with another range, which must not be empty, on one axis.
    pub fn with_range(self, axis: Axis, range: Range<i64>) -> Self {
        Self::from_fn(|each| if each == axis { range.clone() } else { self.range(each) })
    }

    pub fn width(self) -> u64 {
        self.right.abs_diff(self.left)
    }

    pub fn height(self) -> u64 {
        self.bottom.abs_diff(self.top)
    }

    pub fn side(self, axis: Axis) -> u64 {
        axis.pick(self.width(), self.height())
    }

    pub fn area(self) -> u128 {
        u128::from(self.width()) * u128::from(self.height())
    }

    /// Refused if it is too large to be held densely.
    pub fn size(self) -> Result<Size> {
        Size::checked(self.width(), self.height())
    }

    /// Its place in dense cells whose top left is at `corner`, and which must hold it.
    #[track_caller]
    pub fn region_from(self, corner: Point) -> Region {
        let [x, y, right, bottom] = [
            self.left - corner.x,
            self.top - corner.y,
            self.right - corner.x,
            self.bottom - corner.y,
        ]
        .map(|at| u32::try_from(at).expect("the rectangle lies in the cells"));
        Region::new(x, y, right - x, bottom - y)
    }

    pub fn contains(self, point: Point) -> bool {
        Axis::BOTH.into_iter().all(|axis| self.range(axis).contains(&point[axis]))
    }

    pub fn holds(self, inner: Self) -> bool {
        self.intersection(inner) == Some(inner)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        Self::from_ranges(
            self.left.max(other.left)..self.right.min(other.right),
            self.top.max(other.top)..self.bottom.min(other.bottom),
        )
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// With `margin` more cells on every side.
    pub fn grown(self, margin: u32) -> Self {
        let margin = i64::from(margin);
        Self::from_fn(|axis| self.range(axis).start - margin..self.range(axis).end + margin)
    }

    /// Grown until its sides lie on multiples of `grain`.
    pub fn aligned(self, grain: u32) -> Self {
        let down = |at: i64| at - at.rem_euclid(grain.into());
        Self::from_fn(|axis| down(self.range(axis).start)..-down(-self.range(axis).end))
    }

    /// The rectangle cut at the multiples of a tile's sides, in reading order.
    pub fn cut(self, tile: Size) -> impl Iterator<Item = Self> {
        fn runs(range: Range<i64>, step: u32) -> impl Iterator<Item = Range<i64>> {
            let step = i64::from(step);
            (range.start.div_euclid(step)..=(range.end - 1).div_euclid(step))
                .map(move |n| range.start.max(n * step)..range.end.min((n + 1) * step))
        }
        runs(self.top..self.bottom, tile.height).flat_map(move |rows| {
            runs(self.left..self.right, tile.width)
                .filter_map(move |columns| Self::from_ranges(columns, rows.clone()))
        })
    }
}

/// The same cells on a board whose top left is the origin.
impl From<Region> for Rect {
    fn from(region: Region) -> Self {
        Self::at(Point::new(region.x.into(), region.y.into()), region.size)
    }
}

impl Add<Offset> for Rect {
    type Output = Self;

    fn add(self, Offset { dx, dy }: Offset) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy }
    }
}

impl Sub<Offset> for Rect {
    type Output = Self;

    fn sub(self, offset: Offset) -> Self {
        self + -offset
    }
}

/// Its sides, as `640 × 480`.
impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.width(), self.height())
    }
}

/// A rectangle of square blocks, 2^`level` cells a side, that lie on multiples of that side.
/// Pictures have a sample for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// At most [`Blocks::MAX_LEVEL`].
    pub level: u32,
    /// The top left block, counted in blocks.
    pub first: Point,
    /// In blocks.
    pub size: Size,
}

impl Blocks {
    /// At this level two blocks span the whole plane.
    pub const MAX_LEVEL: u32 = 60;

    /// The blocks that hold the part of `rect` where cells may lie. Refused if there are too
    /// many to hold densely.
    pub fn covering(rect: Rect, level: u32) -> Result<Self> {
        let clamp = |at: i64| at.clamp(-FAR, FAR) >> level;
        let first = Point::new(clamp(rect.left), clamp(rect.top));
        let last = Point::new(clamp(rect.right - 1), clamp(rect.bottom - 1));
        Ok(Self { level, first, size: Rect::spanning(first, last).size()? })
    }

    /// The blocks' own numbers.
    pub fn numbers(self) -> Rect {
        Rect::at(self.first, self.size)
    }

    /// The cells that they hold.
    pub fn cells(self) -> Rect {
        let numbers = self.numbers();
        Rect::from_fn(|axis| {
            numbers.range(axis).start << self.level..numbers.range(axis).end << self.level
        })
    }

    /// The place, row by row, of the block that holds `cell`.
    pub fn index_of(self, cell: Point) -> usize {
        let row = (cell.y >> self.level) - self.first.y;
        (row * i64::from(self.size.width) + (cell.x >> self.level) - self.first.x) as usize
    }

    /// A block's population as a share of it, in 255ths rounded up: only an empty one gives 0.
    pub fn share(self, population: u64) -> u8 {
        (255 * u128::from(population)).div_ceil(1 << (2 * self.level)).min(255) as u8
    }
}
