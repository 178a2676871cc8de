//! Decides when the board can spare the time for pictures, counts and inspections.

use std::sync::Arc;
use std::time::Duration;

use super::counts::Counts;
use super::inspector::Inspector;
use super::outbox::Outbox;
use super::pictures::Pictures;
use crate::error::Result;
use crate::live::clocks::FRAME;
use crate::live::comparison::Comparison;
use crate::live::status::Status;
use crate::space::{CellMap, Rect};
use crate::universe::explorer::Explorer;
use crate::view::picture::Picture;

/// With this long to spare a picture delays no step, and with [`IDLE`] nothing does.
const AT_LEISURE: Duration = FRAME.checked_div(4).expect("4 is not 0");
const IDLE: Duration = FRAME.saturating_mul(4);

#[derive(Default)]
pub struct Observer {
    pub pictures: Pictures,
    pub counts: Counts,
    pub inspector: Inspector,
    extent: Option<Rect>,
    overview: Option<Arc<Picture>>,
}

impl Observer {
    /// Forgets what it knew of the board before this one.
    pub fn start_afresh(&mut self) {
        self.pictures.start_afresh();
        self.counts = Counts::default();
        self.extent = None;
    }

    /// Takes pictures and inspects, as far as the time to `spare` and the throttles allow.
    pub fn look(
        &mut self,
        explorer: &Explorer,
        comparison: Option<&Comparison>,
        spare: Duration,
        outbox: &mut Outbox,
    ) -> Result<()> {
        if self.pictures.is_stale(explorer)
            && (spare > AT_LEISURE || outbox.is_awaited() && self.pictures.is_affordable())
        {
            self.pictures.take(explorer, comparison)?;
            outbox.has_news = true;
        }
        if self.inspector.is_stale(explorer) && (spare > IDLE || self.inspector.is_affordable()) {
            self.inspector.inspect(explorer)?;
            outbox.has_news = true;
        }
        Ok(())
    }

    pub fn is_count_due(&self, explorer: &Explorer, spare: Duration) -> bool {
        let times = if spare > AT_LEISURE { 4 } else { 20 };
        self.counts.is_stale(explorer) && (spare > IDLE || self.counts.throttle.allows(times))
    }

    /// Does what goes over the whole board, and returns the population.
    pub fn count(&mut self, explorer: &Explorer) -> Result<u64> {
        let population = self.counts.count(explorer)?;
        let universe = explorer.universe();
        let topology = universe.world().topology;
        self.extent = if topology.is_endless() { universe.bounding_box()? } else { None };
        let overview = self.pictures.overview(explorer, topology.frame(self.extent))?;
        self.overview = Some(Arc::new(overview));
        Ok(population)
    }

    pub fn report(&self, status: &mut Status) {
        let bounds = status.world.topology.rect();
        // The board may have been given other bounds since it was last observed.
        let is_current = |picture: &&Arc<Picture>| picture.topology.rect() == bounds;
        status.population = self.counts.population;
        status.counts = self.counts.series.clone();
        status.pictures = self.pictures.latest().iter().filter(is_current).cloned().collect();
        status.overview = self.overview.as_ref().filter(is_current).cloned();
        status.extent = self.extent.filter(|_| status.overview.is_some());
        status.inspection = self.inspector.latest;
    }
}
