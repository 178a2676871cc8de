//! What the board's thread reports: pictures, counts and its status.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Worker;
use crate::analysis::follow::Follower;
use crate::error::Result;
use crate::live::comparison::Comparison;
use crate::live::pace::FRAME;
use crate::live::{Count, Event, Inspection};
use crate::rule::entropy::Cell;
use crate::space::Region;
use crate::view::picture::Look;
use crate::view::picture::Picture;

const MOST_COUNTS: usize = 4096;

impl Worker {
    /// Takes pictures and counts, as far as the time to `spare` and their rations allow.
    pub(super) fn observe(&mut self, spare: Duration) -> Result<()> {
        if self.travels_unseen() || self.is_checking() {
            return Ok(());
        }
        let (version, at_leisure) = (self.version(), spare > FRAME / 4);
        let awaited = self.outbox.lock().expect("no holder panics").is_none();
        if let Some(look) = self.look.filter(|&look| self.pictured != Some((look, version))) {
            let moved = self.pictured.is_none_or(|(pictured, _)| pictured != look);
            if at_leisure || awaited && self.pictures.allows(if moved { 2 } else { 4 }) {
                self.take_pictures(look)?;
            }
        }
        if self.counted != Some(version)
            && (spare > 4 * FRAME || self.censuses.allows(if at_leisure { 4 } else { 20 }))
        {
            self.census()?;
        }
        if let Some(cell) = self.to_inspect.filter(|&cell| self.inspected != Some((cell, version)))
            && (spare > 4 * FRAME || self.inspections.allows(8))
        {
            self.inspect(cell)?;
        }
        Ok(())
    }

    fn inspect(&mut self, cell @ [x, y]: [u32; 2]) -> Result<()> {
        let (started, engine) = (Instant::now(), self.explorer.engine());
        (self.inspected, self.status.inspection) = (Some((cell, self.version())), None);
        if engine.world().size.cell(cell.map(i64::from)).is_some() {
            let state = engine.sample(Region::new(x, y, 1, 1), 0)?[0];
            let groups = engine.groups().filter(|_| Cell::from(state).group != 0);
            let group = groups.map(|groups| groups.unit(x, y)).transpose()?;
            self.status.inspection = Some(Inspection { cell, state, group });
        }
        self.inspections.done(started);
        self.news = true;
        Ok(())
    }

    fn take_pictures(&mut self, look: Look) -> Result<()> {
        let (started, ours) = (Instant::now(), self.explorer.engine());
        self.pictured = Some((look, self.version()));
        // A look that was meant for the board before this one is soon replaced.
        if !Look::extent(look.level, ours.world().size).holds(look.samples.size) {
            return Ok(());
        }
        let mut pictures = vec![self.picture_makers[0].take(ours, look)?];
        if let Some(theirs) = self.comparison.as_ref().and_then(Comparison::other_board) {
            pictures.push(self.picture_makers[1].take(theirs, look)?);
            if self.comparison.as_ref().is_some_and(|comparison| comparison.report.first.is_some())
            {
                Picture::mark(&mut pictures, ours, theirs)?;
            }
        }
        self.status.pictures = pictures.into_iter().map(Arc::new).collect();
        self.pictures.done(started);
        self.news = true;
        Ok(())
    }

    pub(super) fn census(&mut self) -> Result<()> {
        let (started, engine) = (Instant::now(), self.explorer.engine());
        let size = engine.world().size;
        let count = Count {
            generation: engine.generation(),
            population: engine.population()?,
            area: size.area(),
            tally: engine.groups().map(|groups| groups.tally()).transpose()?,
        };
        self.status.overview = Some(Arc::new(self.picture_makers[0].overview(engine)?));
        (self.status.population, self.counted, self.news) =
            (Some(count.population), Some(self.version()), true);

        let (counts, reached) = (Arc::make_mut(&mut self.status.counts), self.explorer.reached());
        counts.retain(|old| old.generation <= reached && old.generation != count.generation);
        counts.insert(counts.partition_point(|old| old.generation < count.generation), count);
        if counts.len() > MOST_COUNTS {
            *counts = counts.iter().copied().step_by(2).collect();
        }

        if let Some(comparison) = self
            .comparison
            .as_mut()
            .filter(|comparison| comparison.report.checked[1] != count.generation)
        {
            comparison.check(&self.explorer)?;
        }
        let watching = self.settling.as_mut().filter(|_| self.status.running);
        let fate =
            watching.map(|settling| settling.observe(engine, count.population)).transpose()?;
        if let Some(fate) = fate.flatten() {
            self.halt();
            self.tell(Event::Notice(fate));
        }
        self.censuses.done(started);
        Ok(())
    }

    pub(super) fn publish(&mut self) {
        if self.travels_unseen() {
            return;
        }
        let (world, status) = (self.explorer.engine().world(), &mut self.status);
        status.journey = self.explorer.target().map(|target| [self.set_out.1, target]);
        if world.size != status.world.size {
            status.pictures.retain(|picture| picture.board == world.size);
            status.overview.take_if(|overview| overview.board != world.size);
        }
        (status.world, status.name, status.generation) =
            (world.clone(), self.explorer.name(), self.explorer.generation());
        (status.board, status.timeline) = (self.explorer.boards, self.explorer.timeline());
        status.backend = self.explorer.backend().clone();
        let moving = status.running || status.journey.is_some();
        status.generations_per_second = if moving { self.speedometer.reading } else { 0.0 };
        status.followed = self.follower.as_ref().map(Follower::centre);
        status.comparison = self.comparison.as_ref().map(|comparison| comparison.report.clone());
        *self.outbox.lock().expect("no holder panics") = Some(status.clone());
        (self.wake)();
    }
}
