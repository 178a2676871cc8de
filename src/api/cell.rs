//! Cells and rectangles, as the library's users see them.

use crate::error::{Error, Result};
use crate::rule::{CellKind, entropy};
use crate::space::{Dense, Point, Rect, Size};

/// A number that holds a cell's [`state`](Cell::state) in an array: `u8`, or for a sandpile `u32`.
pub trait State: Dense {}

impl State for u8 {}

impl State for u32 {}

/// A rectangle of cells; `x` runs right and `y` down. A board's top left is (0, 0), but a pattern
/// with no bounds has the coordinates that its file gives it, as in Golly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The first column.
    pub x: i64,
    /// The first row.
    pub y: i64,
    /// How many columns.
    pub width: u32,
    /// How many rows.
    pub height: u32,
}

impl Area {
    /// Refused if a side of `rect` is too long.
    pub(super) fn of(rect: Rect) -> Result<Self> {
        if rect.width().max(rect.height()) > u32::MAX.into() {
            return Err(Error::Usage(format!(
                "the pattern is {rect}, and an Area's sides have 32 bits"
            )));
        }
        Ok(Self::start_of(rect))
    }

    /// For an array of so many `cells`. `None` if that is empty.
    pub(super) fn holding(self, cells: usize) -> Result<Option<Rect>> {
        if cells == 0 && self.width.min(self.height) == 0 {
            return Ok(None);
        }
        let (corner, size) = (Point::new(self.x, self.y), Size::checked(self.width, self.height)?);
        if !Rect::EVERYWHERE.contains(corner) {
            return Err(Error::Usage("an array lies within 10¹⁸ cells of the origin".into()));
        }
        Ok(Some(Rect::at(corner, size.holding(cells)?)))
    }

    /// `rect`, without the columns and rows that a side cannot count.
    pub(super) fn start_of(rect: Rect) -> Self {
        let side = |side: u64| side.try_into().unwrap_or(u32::MAX);
        Self { x: rect.left, y: rect.top, width: side(rect.width()), height: side(rect.height()) }
    }
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// 0 for dead and 1 for alive; higher under a Generations rule. In a sandpile, the grains.
    pub state: u32,
    /// Under Entropy, the number of its group. Otherwise, and for a cell in no group, 0.
    pub group: u32,
    /// Under Entropy, its entropy. Otherwise 0.
    pub entropy: u8,
}

impl Cell {
    pub(super) fn unpacked(kind: CellKind, state: u64) -> Self {
        match kind {
            CellKind::States(_) | CellKind::Marked(_) | CellKind::Grains => {
                Self { state: state as u32, ..Self::default() }
            }
            CellKind::Entropy => {
                let entropy::Cell { alive, entropy, group } = state.into();
                Self { state: alive.into(), group, entropy }
            }
        }
    }
}
