//! Keeps track of a moving pattern.

use crate::engine::Engine;
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Region, Size};
use crate::universe::torus::read_anywhere;

pub struct Follower {
    /// On a torus this keeps counting past the seams.
    corner: [i64; 2],
    size: Size,
}

impl Follower {
    /// The board is looked at again after at most this many generations.
    pub const STRIDE: u64 = 8;
    pub const LONGEST_SIDE: u32 = 4096;

    pub fn new(region: Region) -> Self {
        Self { corner: region.corner().map(i64::from), size: region.size }
    }

    pub fn centre(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.corner[axis] as f64 + f64::from(self.size.sides()[axis]) / 2.0)
    }

    /// Where the pattern is `generations` later, unless it has died or grown too large.
    pub fn moved_on(&self, engine: &dyn Engine, generations: u64) -> Result<Option<Self>> {
        // A search as wide as a torus would find the pattern twice.
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let (side, board) = (self.size.sides()[axis], engine.world().size.sides()[axis]);
            let reach = (generations as u32).min(board.saturating_sub(side) / 2);
            (self.corner[axis] - i64::from(reach), side + 2 * reach)
        });
        if width.max(height) > Self::LONGEST_SIDE {
            return Ok(None);
        }
        let mut cells = read_anywhere(engine, [x, y], Size::new(width, height))?;
        // What moves is the live cells, and not the entropy that they leave.
        if matches!(engine.world().rule, Rule::Entropy(_)) {
            cells = cells.with_planes(1)?;
        }
        let found = cells.bounding_box();
        Ok(found.map(|found| Self {
            corner: [x + i64::from(found.x), y + i64::from(found.y)],
            size: found.size,
        }))
    }
}
