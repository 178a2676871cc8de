//! Runs one soup until it has settled.

use super::escapes;
use crate::analysis::census::sorter::{QUICK, SLOW, Sorter};
use crate::analysis::census::{gcd, lcm};
use crate::analysis::plane::{Cell, LONGEST_STRIDE, PlainRule, Plane};
use crate::error::Result;
use crate::progress::Progress;
use crate::space::Rect;

/// The generations between counts of the population. Most periods divide it.
const BEAT: u32 = 6 * LONGEST_STRIDE;

/// The objects are looked for once so many counts in a row have been equal.
const STEADY: usize = 2;

/// The counts are searched for longer periods whenever there are this many more.
const REVIEW: usize = 32;

/// A soup grows for ever if it has grown evenly for this many counts.
const GROWING: usize = 256;

const MOST_GENERATIONS: u64 = 200_000;
const MOST_CELLS: u64 = 50_000;

/// As [`Plane::work`] counts it.
const MOST_WORK: u64 = 1 << 23;

const LARGEST_OBJECT: u32 = 2048;

/// Why a soup was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CutOff {
    Grows,
    Explodes,
    Restless,
}

impl CutOff {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grows => "grows for ever",
            Self::Explodes => "explodes",
            Self::Restless => "does not settle",
        }
    }
}

/// When a soup had settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Settled {
    /// Its lifespan, to within a few dozen generations.
    pub about: u64,
    /// The generation of its census.
    seen_at: u64,
    /// Of its population from then on.
    period: u64,
}

pub struct Runner {
    plane: Plane,
    is_life: bool,
    pub sorter: Sorter,
    /// What the last soup to settle has left, by the numbers of the sorter's classifier.
    pub objects: Vec<usize>,
    /// The population at each beat.
    counts: Vec<u64>,
}

/// The first of `counts` from which they repeat with this `lag`.
fn repeats_from(counts: &[u64], lag: u64) -> u64 {
    let later = counts.get(lag as usize..).unwrap_or_default();
    counts.iter().zip(later).rposition(|(a, b)| a != b).map_or(0, |last| last as u64 + 1)
}

impl Runner {
    pub fn new(rule: PlainRule) -> Self {
        let (plane, sorter) = (Plane::new(rule), Sorter::new(rule));
        Self {
            plane,
            is_life: rule == PlainRule::life(),
            sorter,
            objects: Vec::new(),
            counts: Vec::new(),
        }
    }

    pub fn run(&mut self, soup: &[Cell], progress: &Progress) -> Result<Result<Settled, CutOff>> {
        self.plane.load(soup);
        self.counts.clear();
        self.counts.push(soup.len() as u64);
        // No census is taken before these generations: one while the counts are steady, and one
        // that looks for long periods.
        let (mut next_quick, mut next_slow, mut patience) = (0, 0, u64::from(BEAT));
        let (mut steady, mut escaped) = (1, 0);
        loop {
            for _ in 0..BEAT / LONGEST_STRIDE {
                self.plane.advance(LONGEST_STRIDE);
            }
            let (population, beats) = (self.plane.population() + 5 * escaped, self.counts.len());
            if self.is_life {
                escaped += escapes::remove(&mut self.plane);
            }
            let now = beats as u64 * u64::from(BEAT);
            if self.counts[beats - 1] == population {
                steady += 1;
            } else {
                (steady, next_quick, patience) = (1, 0, BEAT.into());
            }
            self.counts.push(population);
            if population > MOST_CELLS {
                return Ok(Err(CutOff::Explodes));
            }
            if now >= MOST_GENERATIONS || self.plane.work() > MOST_WORK {
                return Ok(Err(CutOff::Restless));
            }
            let mut is_slow = false;
            if beats.is_multiple_of(REVIEW) {
                progress.check()?;
                if self.even_growth(GROWING).is_some_and(|growth| growth > 0) {
                    return Ok(Err(CutOff::Grows));
                }
                is_slow = now >= next_slow && self.even_growth(beats / 4) == Some(0);
            }
            let is_quick = now >= next_quick && (steady >= STEADY || self.plane.is_asleep());
            if !is_quick && !is_slow {
                continue;
            }
            self.sorter.begin(&self.plane, Rect::EVERYWHERE, LARGEST_OBJECT);
            let is_all_objects = self.sorter.sort(&mut self.plane, QUICK, progress)?
                || is_slow && self.sorter.sort(&mut self.plane, SLOW, progress)?;
            let wait = if is_all_objects { self.last_encounter() } else { Some(patience) };
            let Some(wait) = wait else {
                self.list_objects(escaped)?;
                return Ok(Ok(self.settled(now)));
            };
            next_quick = now + wait.max(BEAT.into());
            patience *= 2;
            if is_slow {
                next_slow = now + now / 2;
            }
        }
    }

    /// By how much the population grows in a period, if it has done so for the last `span` counts.
    fn even_growth(&self, span: usize) -> Option<i64> {
        let counts = &self.counts;
        let first = counts.len().checked_sub(span)?;
        (1..=span.min(first).min(1024)).find_map(|lag| {
            let growth = |at: usize| counts[at] as i64 - counts[at - lag] as i64;
            (first..counts.len()).all(|at| growth(at) == growth(first)).then(|| growth(first))
        })
    }

    /// In how many generations a spaceship last comes close to another object, if one ever does.
    fn last_encounter(&self) -> Option<u64> {
        let Sorter { found, classifier, .. } = &self.sorter;
        let mut last: Option<f64> = None;
        for ship in found {
            let form = classifier.form(ship.form);
            if !form.moves() {
                continue;
            }
            for other in found {
                let encounter = form.encounter(classifier.form(other.form), other.at - ship.at);
                // The sorter has seen to it that companions of one velocity never meet.
                if let Some(until) = encounter.map(|it| it.until).filter(|until| until.is_finite())
                {
                    last = Some(last.map_or(until, |last| last.max(until)));
                }
            }
        }
        last.map(|time| time as u64 + 1)
    }

    fn list_objects(&mut self, escaped: u64) -> Result<()> {
        let Sorter { found, classifier, .. } = &mut self.sorter;
        self.objects.clear();
        self.objects.extend(found.iter().map(|placed| classifier.form(placed.form).object));
        if escaped > 0 {
            let glider = classifier.object_of(&escapes::glider())?.expect("a glider is an object");
            self.objects.extend((0..escaped).map(|_| glider));
        }
        Ok(())
    }

    fn settled(&self, now: u64) -> Settled {
        let Sorter { found, classifier, .. } = &self.sorter;
        let period = found.iter().fold(1, |all, placed| {
            let own = u64::from(classifier.form(placed.form).period);
            if all % own == 0 { all } else { lcm(all, own).min(MOST_GENERATIONS) }
        });
        let lag = period / gcd(period, BEAT.into());
        Settled { about: repeats_from(&self.counts, lag) * u64::from(BEAT), seen_at: now, period }
    }

    /// The first generation from which the population of a soup repeats.
    pub fn lifespan(&mut self, soup: &[Cell], settled: Settled) -> u64 {
        self.plane.load(soup);
        // The population was still changing a beat before it was seen to repeat.
        let first = settled.about.saturating_sub(BEAT.into());
        for _ in 0..first / u64::from(LONGEST_STRIDE) {
            self.plane.advance(LONGEST_STRIDE);
        }
        self.counts.clear();
        for _ in first..=settled.seen_at + settled.period {
            self.counts.push(self.plane.population());
            self.plane.advance(1);
        }
        first + repeats_from(&self.counts, settled.period)
    }
}
