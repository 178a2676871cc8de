//! Keeps what is known of one cell up to date.

use std::time::Instant;

use super::version::Version;
use crate::engine::gpu::survey::Gather;
use crate::error::Result;
use crate::gpu::Later;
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
    /// The state of that cell, on its way from a device.
    coming: Option<Later<Vec<u32>>>,
    throttle: Throttle,
}

impl Inspector {
    pub fn is_stale(&self, explorer: &Explorer) -> bool {
        self.cell.is_some_and(|cell| self.inspected != Some((cell, Version::of(explorer))))
    }

    /// Gives up waiting for a device.
    pub fn drop_pending(&mut self) {
        (self.coming, self.inspected) = (None, None);
    }

    pub fn is_affordable(&self) -> bool {
        self.coming.is_none() && self.throttle.allows(8)
    }

    /// Says whether there is news already.
    pub fn inspect(&mut self, explorer: &Explorer) -> Result<bool> {
        let Some(cell) = self.cell else { return Ok(false) };
        let (universe, started) = (explorer.universe(), Instant::now());
        self.inspected = Some((cell, Version::of(explorer)));
        self.coming = None;
        if !universe.world().topology.rect().contains(cell) {
            self.latest = None;
            return Ok(true);
        }
        let block = Blocks::covering(Rect::cell(cell), 0)?;
        let is_simple = !universe.kind().has_groups() && explorer.lens_for_board().is_plain();
        // A group's number and its neighbours take passes that depend on one another.
        if let Some(resident) = universe.resident().filter(|_| is_simple) {
            self.coming = Some(resident.fetch(Gather::Samples, block)?);
        } else {
            let state = explorer.seen()?.sample(block)?[0];
            let is_in_group = universe.kind().has_groups() && Cell::from(state).group != 0;
            let group = if is_in_group { universe.unit(cell)? } else { None };
            self.latest = Some(Inspection { cell, state, group });
        }
        self.throttle.done(started);
        Ok(self.coming.is_none())
    }

    /// Takes in a state that is on its way, if it has come or one `waits`. Says whether it is news.
    pub fn collect(&mut self, explorer: &Explorer, waits: bool) -> Result<bool> {
        let Some((cell, version)) = &self.inspected else { return Ok(false) };
        self.coming.take_if(|_| !version.leads_to(Version::of(explorer)));
        let Some(coming) = self.coming.take_if(|coming| waits || coming.is_ready()) else {
            return Ok(false);
        };
        let found = Some(Inspection { cell: *cell, state: coming.wait()?[0].into(), group: None });
        Ok(std::mem::replace(&mut self.latest, found) != found)
    }
}
