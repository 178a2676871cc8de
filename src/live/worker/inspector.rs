//! Keeps what is known of one cell up to date.

use std::time::Instant;

use super::version::Version;
use crate::error::Result;
use crate::live::clocks::Throttle;
use crate::live::status::Inspection;
use crate::rule::entropy::Cell;
use crate::space::{Blocks, CellMap, Point, Rect};
use crate::universe::explorer::Explorer;

#[derive(Default)]
pub struct Inspector {
    pub cell: Option<Point>,
    pub latest: Option<Inspection>,
    inspected: Option<(Point, Version)>,
    throttle: Throttle,
}

impl Inspector {
    pub fn is_stale(&self, explorer: &Explorer) -> bool {
        self.cell.is_some_and(|cell| self.inspected != Some((cell, Version::of(explorer))))
    }

    pub fn is_affordable(&self) -> bool {
        self.throttle.allows(8)
    }

    pub fn inspect(&mut self, explorer: &Explorer) -> Result<()> {
        let Some(cell) = self.cell else { return Ok(()) };
        let started = Instant::now();
        let universe = explorer.universe();
        self.inspected = Some((cell, Version::of(explorer)));
        self.latest = None;
        if universe.world().topology.rect().contains(cell) {
            let state = universe.sample(Blocks::covering(Rect::cell(cell), 0)?)?[0];
            let is_in_group = universe.kind().has_groups() && Cell::from(state).group != 0;
            let group = if is_in_group { universe.unit(cell)? } else { None };
            self.latest = Some(Inspection { cell, state, group });
        }
        self.throttle.done(started);
        Ok(())
    }
}
