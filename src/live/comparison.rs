//! A second board that is stepped beside the one on show, and checked against it.

use std::time::{Duration, Instant};

use super::pace::{Speedometer, Throttle};
use crate::analysis::compare::{Difference, Unnumbered, difference};
use crate::analysis::patches::{self, Coverage, Round};
use crate::engine::{Backend, Engine};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::rule::entropy::Cell;
use crate::scene::scene::{Scene, transfer};
use crate::space::{Region, Source, World};
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;

#[derive(Clone, Debug)]
pub enum Rival {
    /// The same board on the reference engine; on a large board, random patches of it.
    Reference,
    /// Random patches on the reference engine, whatever the size.
    Patches,
    /// The same board under another rule.
    Rule(Rule),
    /// The same board with this cell flipped.
    Flip([i64; 2]),
    /// Another board, centred; stepped under the same rule, or held still.
    File { scene: Box<Scene>, steps: bool },
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub names: [String; 2],
    /// Each side's cell updates a second, while it is stepping.
    pub speeds: [f64; 2],
    /// The first and the last generation checked.
    pub checked: [u64; 2],
    /// The first difference seen, and the one at the last generation checked.
    pub first: Option<Difference>,
    pub latest: Option<Difference>,
    /// When checking patches: how much, and the last ones.
    pub sampled: Option<(Coverage, Vec<Region>)>,
    /// Whether the two sides ought to agree.
    pub is_verification: bool,
}

enum Side {
    /// With the generations that it is behind.
    Board(Box<dyn Engine>, u64),
    /// With the generation at which it is due.
    Patches(Option<(Round, u64)>),
}

pub struct Comparison {
    pub rival: Rival,
    pub report: Report,
    /// The explorer's count when both sides last had the same treatment.
    pub revision: u64,
    side: Side,
    speeds: [Speedometer; 2],
    checks: Throttle,
    rng: fastrand::Rng,
}

fn copy(explorer: &Explorer, backend: &Backend, world: World) -> Result<Box<dyn Engine>> {
    let mut engine = backend.engine(world)?;
    transfer(explorer.engine(), engine.world().size.region(), [0, 0], engine.as_mut())?;
    Ok(engine)
}

/// The least change to a state. A cell that is flipped leaves its group.
fn flipped(rule: &Rule, state: u64) -> u64 {
    match rule {
        Rule::Life(_) => (state != 1).into(),
        Rule::Sandpile(_) => state ^ 1,
        Rule::Entropy(_) => Cell { group: 0, ..Cell::from(state ^ 1) }.into(),
    }
}

impl Comparison {
    pub fn start(rival: Rival, explorer: &Explorer) -> Result<Self> {
        let (world, backend) = (explorer.engine().world().clone(), explorer.backend());
        let (names, other): ([String; 2], _) = match &rival {
            Rival::Reference if !patches::is_advisable(&world) => (
                [backend.name.into(), "reference".into()],
                Some(copy(explorer, &Backend::reference(), world)?),
            ),
            Rival::Reference | Rival::Patches => {
                patches::check_possible(&world)?;
                ([backend.name.into(), "reference".into()], None)
            }
            Rival::Rule(rule) if !rule.is_same_family(&world.rule) => {
                return Err(Error::Usage("both sides must be of one family of rules".into()));
            }
            Rival::Rule(rule) if rule.lattice() != world.rule.lattice() => {
                return Err(Error::Usage("both sides must be hexagonal, or both square".into()));
            }
            Rival::Rule(rule) => (
                [world.rule.to_string(), rule.to_string()],
                Some(copy(explorer, backend, World { rule: rule.clone(), ..world })?),
            ),
            &Rival::Flip(cell) => {
                let inside = world.size.cell(cell).filter(|[x, y]| world.span(*y).contains(x));
                let [x, y] = inside.ok_or_else(|| {
                    Error::Usage(format!("the cell {cell:?} is not on the board"))
                })?;
                let mut engine = copy(explorer, backend, world)?;
                let mut cell = engine.read(Region::new(x, y, 1, 1))?;
                cell.set(0, 0, flipped(&engine.world().rule, cell.get(0, 0)));
                engine.write(x, y, &cell)?;
                (["the board".into(), format!("({x}, {y}) flipped")], Some(engine))
            }
            Rival::File { scene, .. } => {
                let mut scene = scene.clone().centred_on(world.size)?;
                scene.header.world = world;
                (["the board".into(), "the file".into()], Some(scene.load(backend)?))
            }
        };
        let mut comparison = Self {
            report: Report {
                names,
                checked: [explorer.generation(); 2],
                sampled: other.is_none().then(Default::default),
                is_verification: matches!(rival, Rival::Reference | Rival::Patches),
                ..Report::default()
            },
            rival,
            revision: explorer.revision,
            side: other.map_or(Side::Patches(None), |mut engine| {
                engine.set_generation(explorer.generation());
                Side::Board(engine, 0)
            }),
            speeds: Default::default(),
            checks: Throttle::new(),
            rng: fastrand::Rng::new(),
        };
        comparison.check(explorer)?;
        Ok(comparison)
    }

    pub fn other_board(&self) -> Option<&dyn Engine> {
        match &self.side {
            Side::Board(engine, _) => Some(engine.as_ref()),
            Side::Patches(_) => None,
        }
    }

    /// Whether a check is under way, which nothing may disturb.
    pub fn is_busy(&self) -> bool {
        matches!(self.side, Side::Board(_, 1..) | Side::Patches(Some(_)))
    }

    /// Draws on the other side what has just been drawn on the explorer's board.
    pub fn mirror(&mut self, edit: &Edit, explorer: &Explorer) -> Result<()> {
        if let Side::Board(engine, _) = &mut self.side {
            edit.apply(engine, explorer.backend(), 0)?;
        }
        self.revision = explorer.revision;
        self.check(explorer)
    }

    /// Compares whole boards that are in step.
    pub fn check(&mut self, explorer: &Explorer) -> Result<()> {
        let Side::Board(other, 0) = &self.side else { return Ok(()) };
        let (started, ours) = (Instant::now(), explorer.engine());
        let unnumbered = [Unnumbered(ours), Unnumbered(other.as_ref())];
        let sides: [&dyn Source; 2] = match self.report.is_verification {
            true => [ours, other.as_ref()],
            false => [&unnumbered[0], &unnumbered[1]],
        };
        let found = difference(sides, ours.world().size.region(), ours.generation())?;
        self.checks.done(started);
        self.note(found, ours.generation());
        Ok(())
    }

    fn note(&mut self, found: Option<Difference>, generation: u64) {
        let report = &mut self.report;
        (report.first, report.latest, report.checked[1]) =
            (report.first.or(found), found, generation);
    }

    /// Works for about `budget` on whichever side is behind, and returns the explorer's progress.
    pub fn advance(
        &mut self,
        explorer: &mut Explorer,
        limit: u64,
        budget: Duration,
    ) -> Result<u64> {
        const PATCHES: u64 = 4;
        let area = explorer.engine().world().size.area() as f64;
        let limit = limit.min(explorer.target().unwrap_or(u64::MAX) - explorer.generation());
        let steps = !matches!(self.rival, Rival::File { steps: false, .. });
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
                let forecast = Round::new(explorer.engine(), PATCHES, stride, &mut self.rng)?;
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
                *behind += if steps { done } else { 0 };
                self.report.speeds[1] = self.speeds[1].reading * area;
                if self.report.is_verification || self.checks.allows(3) {
                    self.check(explorer)?;
                }
            }
            Side::Patches(round) => {
                if let Some((round, _)) = round.take_if(|(_, due)| *due == explorer.generation()) {
                    let (coverage, patches) = self.report.sampled.get_or_insert_default();
                    *patches = round.patches().collect();
                    let found = round.check(explorer.engine(), coverage)?;
                    self.note(found, explorer.generation());
                }
            }
        }
        Ok(done)
    }
}
