//! A second board that is stepped beside the one on show, and checked against it.

use std::time::{Duration, Instant};

use super::clocks::{Speedometer, Throttle};
use super::rival::Rival;
use crate::analysis::compare::{Difference, Unnumbered, difference};
use crate::analysis::patches::{Coverage, Round};
use crate::error::Result;
use crate::space::{CellMap, Rect, Size};
use crate::universe::Universe;
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub names: [String; 2],
    /// Each side's cell updates a second, while it is stepping; 0 if the board has no area.
    pub speeds: [f64; 2],
    /// The first and the last generation checked.
    pub checked: [u64; 2],
    /// The first difference seen, and the one at the last generation checked.
    pub first: Option<Difference>,
    pub latest: Option<Difference>,
    /// When checking patches: how much, and the last ones.
    pub sampled: Option<(Coverage, Vec<Rect>)>,
    /// Whether the two sides ought to agree.
    pub is_verification: bool,
}

enum Side {
    /// With the generations that it is behind.
    Board(Box<Universe>, u64),
    /// With the generation at which it is due.
    Patches(Option<(Round, u64)>),
}

pub struct Comparison {
    rival: Rival,
    pub report: Report,
    /// The explorer's revision when both sides last had the same treatment.
    pub revision: u64,
    side: Side,
    speeds: [Speedometer; 2],
    checks: Throttle,
    rng: fastrand::Rng,
}

impl Comparison {
    pub fn start(rival: Rival, explorer: &Explorer) -> Result<Self> {
        let other = rival.board(explorer.universe())?;
        let mut comparison = Self {
            report: Report {
                names: rival.names(explorer.universe()),
                checked: [explorer.generation(); 2],
                sampled: other.is_none().then(Default::default),
                is_verification: rival.is_verification(),
                ..Report::default()
            },
            rival,
            revision: explorer.revision,
            side: other.map_or(Side::Patches(None), |other| Side::Board(Box::new(other), 0)),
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

    /// Draws on the other side what has just been drawn on the explorer's board.
    pub fn mirror(&mut self, edit: &Edit, explorer: &Explorer) -> Result<()> {
        if let Side::Board(other, _) = &mut self.side {
            edit.apply(other, 0)?;
        }
        self.revision = explorer.revision;
        self.check(explorer)
    }

    /// Compares whole boards that are in step.
    pub fn check(&mut self, explorer: &Explorer) -> Result<()> {
        let Side::Board(other, 0) = &self.side else { return Ok(()) };
        let (started, ours) = (Instant::now(), explorer.universe());
        let unnumbered = [Unnumbered(ours), Unnumbered(other.as_ref())];
        let sides: [&dyn CellMap; 2] = if self.report.is_verification {
            [ours, other.as_ref()]
        } else {
            [&unnumbered[0], &unnumbered[1]]
        };
        let found = difference(sides, Rect::EVERYWHERE, ours.generation())?;
        self.checks.done(started);
        self.note(found, ours.generation());
        Ok(())
    }

    fn note(&mut self, found: Option<Difference>, generation: u64) {
        self.report.first = self.report.first.or(found);
        self.report.latest = found;
        self.report.checked[1] = generation;
    }

    /// Works for about `budget` on whichever side is behind, and returns the explorer's progress.
    pub fn advance(
        &mut self,
        explorer: &mut Explorer,
        limit: u64,
        budget: Duration,
    ) -> Result<u64> {
        const PATCHES: u64 = 4;
        let area = explorer.universe().world().topology.size().map_or(0, Size::area) as f64;
        let limit = limit.min(explorer.target().unwrap_or(u64::MAX) - explorer.generation());
        let stride = match &mut self.side {
            Side::Board(other, behind @ 1..) => {
                let started = Instant::now();
                let done = other.advance(*behind, budget)?;
                *behind -= done;
                self.speeds[1].add(done, started.elapsed());
                0
            }
            // As many generations as the other side makes in a moment.
            Side::Board(..) => limit.min((self.speeds[1].reading / 20.0).max(1.0) as u64),
            Side::Patches(Some((_, due))) => *due - explorer.generation(),
            Side::Patches(round) => {
                let (started, stride) = (Instant::now(), limit.min(32));
                let forecast = Round::new(explorer.universe(), PATCHES, stride, &mut self.rng)?;
                self.report.speeds[1] = forecast.cell_updates() / started.elapsed().as_secs_f64();
                *round = Some((forecast, explorer.generation() + stride));
                stride
            }
        };
        let started = Instant::now();
        let done = explorer.advance(stride, budget)?;
        self.speeds[0].add(done, started.elapsed());
        self.report.speeds[0] = self.speeds[0].reading * area;
        if explorer.revision != self.revision {
            return Ok(done);
        }

        match &mut self.side {
            Side::Board(_, behind) => {
                *behind += if self.rival.steps() { done } else { 0 };
                self.report.speeds[1] = self.speeds[1].reading * area;
                if self.report.is_verification || self.checks.allows(3) {
                    self.check(explorer)?;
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
