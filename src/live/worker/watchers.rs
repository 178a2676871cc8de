//! What goes along with the board as it steps: following, noticing that it settles, comparing.
//! Each limits how far the board may step unseen, and may end when the board is changed.

use std::time::Duration;

use super::outbox::Outbox;
use crate::analysis::follow::Follower;
use crate::analysis::settling::Settling;
use crate::big::Big;
use crate::error::Result;
use crate::live::comparison::Comparison;
use crate::live::rival::Rival;
use crate::live::status::Status;
use crate::space::Rect;
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;

#[derive(Default)]
pub struct Watchers {
    follower: Option<Follower>,
    settling: Option<Settling>,
    comparison: Option<Comparison>,
}

impl Watchers {
    pub fn follow(
        &mut self,
        rect: Option<Rect>,
        explorer: &Explorer,
        outbox: &mut Outbox,
    ) -> Result<()> {
        self.follower = rect.map(Follower::new);
        self.keep_up(0, explorer, outbox)
    }

    pub fn watch_for_settling(&mut self, is_on: bool) {
        self.settling = is_on.then(Settling::default);
    }

    pub fn needs_counts(&self) -> bool {
        self.settling.is_some()
    }

    pub fn compare(&mut self, rival: Option<Rival>, explorer: &Explorer) -> Result<()> {
        // The old comparison's memory is freed before the new one needs its own.
        self.comparison = None;
        if let Some(rival) = rival {
            self.comparison = Some(Comparison::start(rival, explorer)?);
        }
        Ok(())
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }

    pub fn end_comparison(&mut self) {
        self.comparison = None;
    }

    /// Whether a comparison's check is under way, which nothing may disturb.
    pub fn is_checking(&self) -> bool {
        self.comparison.as_ref().is_some_and(Comparison::is_busy)
    }

    /// As [`Comparison::take_fault`].
    pub fn take_fault(&mut self) -> bool {
        self.comparison.as_mut().is_some_and(Comparison::take_fault)
    }

    /// The generation at which the board must next be counted, to tell whether it has settled.
    pub fn deadline(&self, explorer: &Explorer) -> Option<Big> {
        self.settling.as_ref()?.deadline().filter(|due: &Big| *due > explorer.generation())
    }

    /// As [`Explorer::advance_to`], but no further than the watchers allow, and with the other side
    /// of a comparison.
    pub fn advance(&mut self, explorer: &mut Explorer, end: Big, budget: Duration) -> Result<()> {
        let followed = self.follower.as_ref().map(|_| explorer.generation() + Follower::STRIDE);
        let end = [self.deadline(explorer), followed].into_iter().flatten().fold(end, Big::min);
        let Some(comparison) = &mut self.comparison else {
            return explorer.advance_to(&end, budget);
        };
        let limit = (end - explorer.generation()).saturating_u64();
        comparison.advance(explorer, limit, budget).map(drop)
    }

    /// Finds what is being followed again, `generations` after it was last seen.
    pub fn keep_up(
        &mut self,
        generations: u64,
        explorer: &Explorer,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let Some(follower) = self.follower.take() else { return Ok(()) };
        self.follower = follower.moved_on(explorer.universe(), generations)?;
        if self.follower.is_none() {
            let side = Follower::LONGEST_SIDE;
            outbox
                .notice(format!("There is nothing to follow, or it is over {side} cells across."));
        }
        Ok(())
    }

    /// Brings a comparison up to the board's generation.
    pub fn catch_up(&mut self, explorer: &Explorer, outbox: &mut Outbox) -> Result<()> {
        if let Some(comparison) = &mut self.comparison {
            outbox.has_news |= comparison.catch_up(explorer)?;
        }
        Ok(())
    }

    /// Says how the board has settled, once that is certain.
    pub fn fate(&mut self, explorer: &Explorer, population: Big) -> Result<Option<String>> {
        let Some(settling) = &mut self.settling else { return Ok(None) };
        settling.observe(explorer.universe(), population)
    }

    pub fn on_run(&mut self) {
        if let Some(settling) = &mut self.settling {
            settling.resume();
        }
    }

    pub fn on_edit(&mut self, edit: &Edit, explorer: &Explorer) -> Result<()> {
        match &mut self.comparison {
            Some(comparison) if edit.is_drawing() => comparison.mirror(edit, explorer),
            _ => Ok(()),
        }
    }

    pub fn end_following(&mut self, cause: &str, outbox: &mut Outbox) {
        if self.follower.take().is_some() {
            outbox.notice(format!("Following has ended, as {cause}."));
        }
    }

    /// Ends what was about one board, when another is opened or the board's cells were lost.
    pub fn start_afresh(&mut self) {
        self.follower = None;
        self.comparison = None;
    }

    /// Starts over, now that the board has changed other than by stepping.
    pub fn on_revision(&mut self, explorer: &Explorer, outbox: &mut Outbox) -> Result<()> {
        self.watch_for_settling(self.settling.is_some());
        let is_stale = |comparison: &mut Comparison| comparison.revision != explorer.revision;
        let Some(stale) = self.comparison.take_if(is_stale) else { return Ok(()) };
        // Only a copy of the board itself can be made afresh without changing what is compared.
        if stale.report.is_verification {
            return self.compare(Some(stale.into_rival()), explorer);
        }
        outbox
            .notice("The comparison has ended: its second side follows only stepping and drawing.");
        Ok(())
    }

    pub fn report(&self, status: &mut Status) {
        status.followed = self.follower.as_ref().map(Follower::rect);
        status.comparison = self.comparison.as_ref().map(|comparison| comparison.report.clone());
    }
}
