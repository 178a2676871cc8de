//! Decides when the board can spare the time for pictures, counts and inspections.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::counts::Counts;
use super::inspector::Inspector;
use super::labeller::Labeller;
use super::outbox::Outbox;
use super::pictures::Pictures;
use crate::error::Result;
use crate::live::clocks::FRAME;
use crate::live::comparison::Comparison;
use crate::live::status::Status;
use crate::space::{BigRect, Lens};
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
    labeller: Labeller,
    /// With the lens that it was taken through.
    overview: Option<(Arc<Picture>, Lens)>,
}

impl Observer {
    /// Forgets what it knew of the board before this one.
    pub fn start_afresh(&mut self) {
        self.pictures.start_afresh();
        self.counts = Counts::default();
        self.labeller = Labeller::default();
    }

    /// Drops all that may be on a device. It is taken afresh.
    pub fn drop_pictures(&mut self) {
        self.pictures.drop_all();
        self.counts.drop_pending();
        self.inspector.drop_pending();
        self.labeller = Labeller::default();
        self.overview = None;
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
            outbox.begin_picture();
            self.pictures.take(explorer, comparison)?;
            outbox.has_news = true;
        }
        let times = if spare > AT_LEISURE { 2 } else { 20 };
        if let Some(picture) = self.pictures.latest().first()
            && self.labeller.is_stale(picture)
            && (spare > IDLE || self.labeller.is_affordable(times))
        {
            self.labeller.label(picture, explorer, comparison)?;
            outbox.has_news = true;
        }
        if self.inspector.is_stale(explorer) && (spare > IDLE || self.inspector.is_affordable()) {
            outbox.has_news |= self.inspector.inspect(explorer)?;
        }
        outbox.has_news |= self.inspector.collect(explorer, !spare.is_zero())?;
        Ok(())
    }

    pub fn is_count_due(&self, explorer: &Explorer, spare: Duration) -> bool {
        let times = if spare > AT_LEISURE { 4 } else { 20 };
        let is_affordable = !self.counts.is_under_way() && self.counts.throttle.allows(times);
        self.counts.is_stale(explorer) && (spare > IDLE || is_affordable)
    }

    /// As [`Counts::collect`]. With each count comes an overview.
    pub fn collect_count(&mut self, explorer: &Explorer, waits: bool) -> Result<Option<Instant>> {
        let started = self.counts.collect(explorer, waits)?;
        if started.is_some() {
            let lens = explorer.lens_for_board();
            let extent = self.counts.bounds.as_ref().map(|bounds: &BigRect| lens.rect(bounds));
            let frame = explorer.universe().world().topology.frame(extent);
            self.overview = Some((Arc::new(self.pictures.overview(explorer, frame)?), lens));
        }
        Ok(started)
    }

    pub fn report(&self, status: &mut Status) {
        let bounds = status.world.topology.rect();
        // The board may have been given other bounds since it was last observed.
        let is_current = |picture: &&Arc<Picture>| picture.topology.rect() == bounds;
        status.population = self.counts.population.clone();
        status.counts = self.counts.series.clone();
        status.pictures = self.pictures.latest().iter().filter(is_current).cloned().collect();
        status.magnified = self.pictures.magnified.clone();
        status.lens = self.pictures.lens.clone();
        let overview = self.overview.as_ref().filter(|(_, lens)| *lens == status.lens);
        status.overview = overview.map(|(picture, _)| picture).filter(is_current).cloned();
        status.bounds = self.counts.bounds.clone().filter(|_| status.overview.is_some());
        status.extent = status.bounds.as_ref().map(|bounds: &BigRect| status.lens.rect(bounds));
        if status.world.rule.kind().has_groups() {
            status.labels = self.labeller.latest.clone();
        }
        status.inspection = self.inspector.latest;
    }
}
