//! A way to see any part of the plane, from any distance, in coordinates of 64 bits.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::tree::MOST_LEVEL;
use super::{Axis, BigPoint, BigRect, Blocks, CellMap, Cells, Point, Rect, Tree};
use crate::error::{Error, Result};
use crate::rule::CellKind;

/// Through it, cell (0, 0) is the one at `origin`, and each cell stands for a block of 2^`scale`
/// a side. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Lens {
    pub origin: BigPoint,
    /// 0, or above the level of a tree's leaves.
    pub scale: u32,
}

/// A lens in a snapshot, with its origin in decimal digits.
#[derive(Serialize, Deserialize)]
struct Saved {
    origin: [String; 2],
    scale: u32,
}

impl From<Lens> for Saved {
    fn from(Lens { origin, scale }: Lens) -> Self {
        Self { origin: [origin.x, origin.y].map(|at| at.to_string()), scale }
    }
}

impl TryFrom<Saved> for Lens {
    type Error = &'static str;

    fn try_from(Saved { origin: [x, y], scale }: Saved) -> Result<Self, Self::Error> {
        let is_possible = scale <= MOST_LEVEL && scale.is_multiple_of(Self::STEP);
        let origin = BigPoint::parse([&x, &y]).filter(|_| is_possible);
        origin.map(|origin: BigPoint| Self { origin, scale }).ok_or("no view is that far out")
    }
}

impl Lens {
    /// Scales are multiples of this.
    pub const STEP: u32 = 16;

    /// One of this `scale` through which `cell` is well within reach.
    pub fn towards(cell: &BigPoint, scale: u32) -> Self {
        let block = BigPoint::from_fn(|axis: Axis| cell.on(axis) >> scale).landmark();
        Self { origin: BigPoint::from_fn(|axis: Axis| block.on(axis) << scale), scale }
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Refuses what needs single cells, if they are not seen.
    pub fn check_close(&self) -> Result<()> {
        if self.scale > 0 {
            return Err(Error::Usage(
                "cells cannot be told apart from so far; zoom in first".into(),
            ));
        }
        Ok(())
    }

    /// The true place of what is seen at `point`.
    pub fn cell(&self, point: Point) -> BigPoint {
        let point = BigPoint::from(point);
        BigPoint::from_fn(|axis: Axis| (point.on(axis) << self.scale) + self.origin.on(axis))
    }

    /// Where `cell` is seen, or the nearest that there is.
    pub fn point(&self, cell: &BigPoint) -> Point {
        let way = cell - &self.origin;
        BigPoint::from_fn(|axis: Axis| way.on(axis) >> self.scale).clamped()
    }

    pub fn rect(&self, rect: &BigRect) -> Rect {
        Rect::spanning(self.point(&rect.first), self.point(&rect.last))
    }

    /// `cells` as they are seen. Only those of a board that the `hash` engine could step can be
    /// seen through any but the plain lens.
    pub fn see<'a>(&self, cells: &'a dyn CellMap) -> Result<Seen<'a>> {
        if self.is_plain() {
            return Ok(Seen::Plain(cells));
        }
        let tree = Tree::of(cells)?;
        Ok(Seen::Changed(match self.scale {
            0 => Box::new(tree.about(&self.origin)?.within(Rect::EVERYWHERE)?),
            _ => Box::new(Shrunk { tree, lens: self.clone() }),
        }))
    }
}

pub enum Seen<'a> {
    Plain(&'a dyn CellMap),
    Changed(Box<dyn CellMap>),
}

impl<'a> Deref for Seen<'a> {
    type Target = dyn CellMap + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Plain(cells) => *cells,
            Self::Changed(cells) => cells.as_ref(),
        }
    }
}

/// A cell is alive if its block holds any, and as dense as that.
struct Shrunk {
    tree: Tree,
    lens: Lens,
}

impl CellMap for Shrunk {
    fn kind(&self) -> CellKind {
        self.tree.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let size = rect.size()?;
        let shares = self.density(Blocks { level: 0, first: rect.corner(), size })?;
        Cells::from_rows(size, self.kind().planes(), |y, states| {
            let row = &shares[y as usize * size.width as usize..];
            for (state, &share) in states.iter_mut().zip(row) {
                *state = (share > 0).into();
            }
        })
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        Ok(Vec::from_iter(self.bounding_box_in(within)?))
    }

    /// The box may be larger than needed, unless `within` holds the whole pattern.
    fn bounding_box_in(&self, within: Rect) -> Result<Option<Rect>> {
        Ok(self.tree.bounds().and_then(|all: &BigRect| self.lens.rect(all).intersection(within)))
    }

    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        self.tree.density_about(&self.lens.origin, self.lens.scale, blocks)
    }

    fn states(&self, blocks: Blocks) -> Result<Vec<u32>> {
        self.tree.states_about(&self.lens.origin, self.lens.scale, blocks)
    }
}
