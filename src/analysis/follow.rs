//! Keeps track of a moving pattern.

use crate::error::Result;
use crate::space::{CellMap, Rect};
use crate::universe::Universe;

pub struct Follower {
    rect: Rect,
}

impl Follower {
    /// The board is looked at again after at most this many generations.
    pub const STRIDE: u64 = 8;
    pub const LONGEST_SIDE: u32 = 4096;

    pub fn new(rect: Rect) -> Self {
        Self { rect }
    }

    /// Where the pattern is. On a torus this keeps counting past the seams.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Where the pattern is `generations` later, unless it has died or grown too large.
    pub fn moved_on(&self, universe: &Universe, generations: u64) -> Result<Option<Self>> {
        let topology = universe.world().topology;
        let search = Rect::from_fn(|axis| {
            // A search as wide as a torus would find the pattern twice.
            let round = topology.circumference(axis).map_or(u64::MAX, u64::from);
            let room = round.saturating_sub(self.rect.side(axis)) / 2;
            let spread = generations.saturating_mul(universe.world().rule.reach().into());
            let reach = spread.min(room).min(Self::LONGEST_SIDE.into()) as i64;
            self.rect.range(axis).start - reach..self.rect.range(axis).end + reach
        });
        if search.width().max(search.height()) > Self::LONGEST_SIDE.into() {
            return Ok(None);
        }
        // What moves is the population, and not the entropy that it leaves.
        let cells = topology.read_around(universe, search)?.populated(universe.kind())?;
        Ok(cells
            .bounding_box()
            .map(|found| Self::new(Rect::from(found) + search.corner().offset())))
    }
}
