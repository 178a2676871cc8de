//! A second board that is stepped beside the one on show, and checked against it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clocks::{Speedometer, Throttle};
use super::report::{Report, Speed};
use super::rival::{Rival, of_second_side};
use crate::analysis::compare::{Difference, Unnumbered, difference};
use crate::analysis::patches::Round;
use crate::analysis::trace::Mismatch;
use crate::analysis::trail::Trail;
use crate::analysis::verify::LONGEST_STRIDE;
use crate::big::Big;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::space::{CellMap, Rect};
use crate::universe::Universe;
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;

/// Enough generations for any engine to use its deepest kernel.
const DEEP_STRIDE: u64 = 32;

enum Side {
    /// With the generations that it is behind.
    Board(Box<Universe>, u64),
    /// With the generation at which it is due.
    Patches(Option<(Round, Big)>),
}

pub struct Comparison {
    rival: Rival,
    pub report: Report,
    /// The explorer's revision when both sides last had the same treatment.
    pub revision: u64,
    side: Side,
    /// For as long as two engines agree.
    trail: Option<Trail>,
    /// Whether a verification has failed since [`take_fault`](Self::take_fault) was last called.
    has_new_fault: bool,
    speeds: [Speedometer; 2],
    checks: Throttle,
    rng: fastrand::Rng,
}

impl Comparison {
    pub fn start(rival: Rival, explorer: &Explorer) -> Result<Self> {
        let (other, trail) = rival.board(explorer.universe())?.unzip();
        let is_software = |side: &Universe| side.backend().device().is_some_and(Gpu::is_software);
        let has_software_driver = other.iter().chain([explorer.universe()]).any(is_software);
        let mut comparison = Self {
            report: Report {
                names: rival.names(explorer.universe()),
                checked: [explorer.generation(), explorer.generation()],
                sampled: other.is_none().then(Default::default),
                is_verification: rival.is_verification(),
                has_software_driver,
                ..Report::default()
            },
            rival,
            revision: explorer.revision,
            side: other.map_or(Side::Patches(None), |other| Side::Board(Box::new(other), 0)),
            trail: trail.flatten(),
            has_new_fault: false,
            speeds: Default::default(),
            checks: Throttle::default(),
            rng: fastrand::Rng::new(),
        };
        comparison.check(explorer)?;
        Ok(comparison)
    }

    pub fn into_rival(self) -> Rival {
        self.rival
    }

    pub fn other_board(&self) -> Option<&Universe> {
        match &self.side {
            Side::Board(other, _) => Some(other),
            Side::Patches(_) => None,
        }
    }

    /// Whether a check is under way, which nothing may disturb.
    pub fn is_busy(&self) -> bool {
        matches!(self.side, Side::Board(_, 1..) | Side::Patches(Some(_)))
    }

    /// Says, once, that two sides which ought to agree have been seen to differ.
    pub fn take_fault(&mut self) -> bool {
        std::mem::take(&mut self.has_new_fault)
    }

    /// Draws on the other side what has just been drawn on the explorer's board. The sides must
    /// have [caught up](Self::catch_up) before that.
    pub fn mirror(&mut self, edit: &Edit, explorer: &Explorer) -> Result<()> {
        if let Side::Board(other, _) = &mut self.side {
            edit.apply(other, 0)?;
        }
        if let Some(trail) = &mut self.trail {
            trail.edited(edit);
        }
        self.revision = explorer.revision;
        self.check(explorer)
    }

    /// Compares whole boards that are in step, unless this generation has been checked.
    /// Returns whether it did.
    pub fn catch_up(&mut self, explorer: &Explorer) -> Result<bool> {
        let is_due = matches!(self.side, Side::Board(_, 0)) && self.unchecked(explorer) > 0;
        if is_due {
            self.check(explorer)?;
        }
        Ok(is_due)
    }

    fn unchecked(&self, explorer: &Explorer) -> u64 {
        explorer.universe().since(&self.report.checked[1])
    }

    fn check(&mut self, explorer: &Explorer) -> Result<()> {
        let Side::Board(other, 0) = &self.side else { return Ok(()) };
        let (started, ours) = (Instant::now(), explorer.universe());
        let unnumbered = [Unnumbered(ours), Unnumbered(other.as_ref())];
        let sides: [&dyn CellMap; 2] = if self.report.is_verification {
            [ours, other.as_ref()]
        } else {
            [&unnumbered[0], &unnumbered[1]]
        };
        let found = difference(sides, Rect::EVERYWHERE, ours.generation())
            .or_else(|error| other.backend().check().map_err(of_second_side).and(Err(error)))?;
        self.checks.done(started);
        if let Some(mut trail) = self.trail.take() {
            // Another engine may have taken the board over.
            self.report.names = self.rival.names(ours);
            if let Some(seen) = found.clone() {
                self.report.mismatch = Some(Arc::new(Mismatch::new([ours, other], trail, seen)));
            } else {
                trail.agreed([ours, other]);
                self.trail = Some(trail);
            }
        }
        self.note(found, explorer.generation());
        Ok(())
    }

    fn note(&mut self, found: Option<Difference>, generation: Big) {
        self.has_new_fault |=
            self.report.is_verification && found.is_some() && self.report.first.is_none();
        self.report.first = self.report.first.take().or(found.clone());
        self.report.latest = found;
        self.report.checked[1] = generation;
    }

    /// How far the explorer may go ahead: as many generations as the other side makes in a moment.
    fn lead(&self, explorer: &Explorer) -> u64 {
        let speed = self.speeds[1].reading;
        let lead = (speed / 20.0).max(1.0) as u64;
        if self.trail.is_none() {
            return lead;
        }
        // Short strides would neither test nor time the deep kernels, so those get half a second.
        let deep = DEEP_STRIDE.min((speed / 2.0) as u64);
        lead.max(deep).min(LONGEST_STRIDE - self.unchecked(explorer))
    }

    fn is_check_due(&self, explorer: &Explorer) -> bool {
        match self.trail {
            Some(_) => self.checks.allows(10) || self.unchecked(explorer) >= LONGEST_STRIDE,
            None => self.checks.allows(3),
        }
    }

    /// Works for about `budget` on whichever side is behind, and returns the explorer's progress.
    pub fn advance(
        &mut self,
        explorer: &mut Explorer,
        limit: u64,
        budget: Duration,
    ) -> Result<u64> {
        const PATCHES: u64 = 4;
        let topology = explorer.universe().world().topology;
        let to_target = explorer.target().map(|target: Big| target - explorer.generation());
        let limit = to_target.map_or(limit, |left: Big| left.saturating_u64().min(limit));
        let stride = match &mut self.side {
            Side::Board(other, behind @ 1..) => {
                let started = Instant::now();
                let done = other.advance(*behind, budget).map_err(of_second_side)?;
                *behind -= done;
                self.speeds[1].add(done as f64, started.elapsed());
                self.report.speeds[1] = Speed::on(topology, self.speeds[1].reading);
                0
            }
            Side::Board(..) => limit.min(self.lead(explorer)),
            Side::Patches(Some((_, due))) => (&*due - explorer.generation()).saturating_u64(),
            Side::Patches(round) => {
                let reach = u64::from(explorer.universe().world().rule.reach());
                let (started, stride) = (Instant::now(), limit.min(DEEP_STRIDE.div_ceil(reach)));
                let forecast = Round::new(explorer.universe(), PATCHES, stride, &mut self.rng)?;
                let speed = forecast.cell_updates() / started.elapsed().as_secs_f64();
                self.report.speeds[1] = (speed > 0.0).then_some(Speed::CellUpdates(speed));
                *round = Some((forecast, explorer.generation() + stride));
                stride
            }
        };
        let started = Instant::now();
        let done = explorer.advance(stride, budget)?;
        self.speeds[0].add(done as f64, started.elapsed());
        self.report.speeds[0] = Speed::on(topology, self.speeds[0].reading);
        if explorer.revision != self.revision {
            return Ok(done);
        }

        match &mut self.side {
            Side::Board(_, behind) => {
                *behind += if self.rival.steps() { done } else { 0 };
                if self.is_check_due(explorer) {
                    self.catch_up(explorer)?;
                }
            }
            Side::Patches(round) => {
                if let Some((round, _)) = round.take_if(|(_, due)| *due == explorer.generation()) {
                    let (coverage, patches) = self.report.sampled.get_or_insert_default();
                    *patches = round.patches().collect();
                    let found = round.check(explorer.universe(), coverage)?;
                    self.note(found, explorer.generation());
                }
            }
        }
        Ok(done)
    }
}
