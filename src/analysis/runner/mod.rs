//! Runs one pattern on a light plane until it has settled, grows regularly, or is given up.

mod escapes;
#[cfg(test)]
mod tests;
mod trend;

use serde::{Deserialize, Serialize};

use super::census::growth::{Grower, TestBed, regular_from};
use super::census::sorter::{LONGEST_PERIOD, QUICK, SLOW, Sorter};
use super::census::{gcd, lcm};
use super::plane::{Cell, LONGEST_STRIDE, PlainRule, Plane, Shape};
use crate::error::Result;
use crate::progress::Progress;
use crate::space::Rect;
use trend::{Trend, even_growth};

/// The generations between counts of the population. Most periods divide it.
pub const BEAT: u64 = 6 * LONGEST_STRIDE as u64;

/// The objects are looked for once so many counts in a row have been equal.
const STEADY: usize = 2;

/// The counts are searched for longer periods whenever there are this many more.
const REVIEW: usize = 32;

const LARGEST_OBJECT: u32 = 2048;

/// They take about 300 MiB for each bit plane.
const MOST_TILES: usize = 1 << 19;

/// When a pattern is given up. All are counts, so the machine has no say.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub generations: u64,
    pub cells: u64,
    /// In strides of a tile, as [`Plane::work`] counts them. Looking for objects counts too.
    pub work: u64,
    /// Any work is done to get this far.
    pub at_least: u64,
}

/// Why nothing is counted of a soup's ash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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

/// When a pattern's population had become regular.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settled {
    /// To within a beat.
    pub about: u64,
    /// A multiple of its period from then on.
    pub period: u64,
    /// The generation at which that was seen.
    pub seen_at: u64,
}

pub enum Ending {
    /// The pattern has become the runner's [`objects`](Runner::objects), which never meet.
    Settled(Settled),
    /// The pattern repeats with this period, perhaps displaced. Only a whole runner sees that.
    Cycles(u64),
    Grows(Settled, Vec<Grower>),
    Explodes,
    Restless,
}

pub struct Runner {
    rule: PlainRule,
    /// Whether no glider is taken off the plane, and the pattern is compared with its own past.
    is_whole: bool,
    pub plane: Plane,
    pub sorter: Sorter,
    test_bed: Option<TestBed>,
    /// What the last pattern to settle has left, by the numbers of the sorter's classifier.
    pub objects: Vec<usize>,
    /// The population at each beat.
    counts: Vec<u64>,
}

/// When objects are next looked for.
#[derive(Default)]
struct Looks {
    /// How many counts in a row have been equal, less one.
    repeated: usize,
    /// No census is taken before these generations: one while the counts are steady, and one that
    /// looks for long periods.
    next_quick: u64,
    next_slow: u64,
    /// How many censuses have failed since the count last changed.
    failures: u32,
    /// Whether the last found only objects, of which some are yet to pass each other.
    is_waiting: bool,
}

/// The first of `counts` from which they repeat with this `lag`.
fn repeats_from(counts: &[u64], lag: u64) -> u64 {
    let later = counts.get(lag as usize..).unwrap_or_default();
    counts.iter().zip(later).rposition(|(a, b)| a != b).map_or(0, |last| last as u64 + 1)
}

impl Runner {
    /// For soups, of which only the counts matter.
    pub fn new(rule: PlainRule) -> Self {
        let (plane, mut sorter) = (Plane::new(rule), Sorter::new(rule));
        // A few thousand soups fill this, so a longer search takes no more.
        sorter.classifier.most_remembered = 1 << 17;
        let (objects, counts) = Default::default();
        Self { rule, is_whole: false, plane, sorter, test_bed: None, objects, counts }
    }

    /// For a pattern that is to be left whole on the plane.
    pub fn whole(rule: PlainRule) -> Self {
        Self { is_whole: true, ..Self::new(rule) }
    }

    /// The generation that the last run came to.
    pub fn generation(&self) -> u64 {
        (self.counts.len() as u64 - 1) * BEAT
    }

    fn work(&self) -> u64 {
        self.plane.work() + self.sorter.work + self.test_bed.as_ref().map_or(0, |bed| bed.work)
    }

    pub fn run(&mut self, cells: &[Cell], limits: Limits, progress: &Progress) -> Result<Ending> {
        self.plane.load(cells);
        self.sorter.work = 0;
        self.test_bed.iter_mut().for_each(|bed| bed.work = 0);
        self.counts.clear();
        self.counts.push(cells.len() as u64);
        let (mut looks, mut trend, mut escaped) = (Looks::default(), Trend::default(), 0);
        let mut anchor: Option<(usize, Shape)> = None;
        let removes_gliders = !self.is_whole && self.rule == PlainRule::life();
        loop {
            self.plane.step(BEAT);
            let (population, beats) = (self.plane.population() + 5 * escaped, self.counts.len());
            if removes_gliders {
                escaped += escapes::remove(&mut self.plane);
            }
            looks = match self.counts[beats - 1] == population {
                true => Looks { repeated: looks.repeated + 1, ..looks },
                false => Looks { next_slow: looks.next_slow, ..Looks::default() },
            };
            self.counts.push(population);
            if population > limits.cells || self.plane.tiles() > MOST_TILES {
                return Ok(Ending::Explodes);
            }
            let most_work =
                if self.generation() < limits.at_least { u64::MAX } else { limits.work };
            let spare_work = most_work.saturating_sub(self.work());
            let is_review = beats.is_multiple_of(REVIEW);
            if is_review || self.is_whole {
                progress.check()?;
            }
            if is_review && let Some(ending) = self.has_grown(&mut trend, spare_work, progress)? {
                return Ok(ending);
            }
            if self.has_settled(&mut looks, is_review, spare_work, progress)? {
                self.list_objects(escaped)?;
                return Ok(Ending::Settled(self.settled(limits)));
            }
            if self.is_whole
                && !looks.is_waiting
                && let Some(beats) = self.repeats(&mut anchor)
            {
                return Ok(Ending::Cycles(beats as u64 * BEAT));
            }
            if self.generation() >= limits.generations || self.work() > most_work {
                return Ok(Ending::Restless);
            }
        }
    }

    /// The ending, once the population has grown evenly for as long as anything might run into anything.
    fn has_grown(
        &mut self,
        trend: &mut Trend,
        spare_work: u64,
        progress: &Progress,
    ) -> Result<Option<Ending>> {
        let now = self.generation();
        let Some(growth) = trend.review(&self.counts) else { return Ok(None) };
        let period = growth.beats as u64 * BEAT;
        if trend.found.is_none() {
            self.sorter.begin(&self.plane, Rect::EVERYWHERE, LARGEST_OBJECT);
            self.sorter.sort(&mut self.plane, QUICK, progress)?;
            let bed = self.test_bed.get_or_insert_with(|| TestBed::new(self.rule));
            let engines = bed.engines(
                &self.plane,
                &self.sorter,
                (growth.cells as u64, period as usize),
                spare_work,
                progress,
            )?;
            let forms: Vec<_> = engines.iter().filter_map(Grower::form).collect();
            let due = now.saturating_add(self.sorter.last_encounter(&forms).unwrap_or(0));
            trend.found = Some((due, engines));
        }
        let about = regular_from(&self.counts, growth.beats) as u64 * BEAT;
        let sure = trend.found.take_if(|(due, _)| now > *due);
        Ok(sure.map(|(_, engines)| Ending::Grows(Settled { about, period, seen_at: now }, engines)))
    }

    /// Looks for the objects, if that is due, and says whether they are all there is for ever.
    fn has_settled(
        &mut self,
        looks: &mut Looks,
        is_review: bool,
        spare_work: u64,
        progress: &Progress,
    ) -> Result<bool> {
        let now = self.generation();
        let is_quick =
            now >= looks.next_quick && (looks.repeated + 1 >= STEADY || self.plane.is_asleep());
        let is_slow = is_review
            && now >= looks.next_slow
            && self.plane.tiles() as u64 * u64::from(LONGEST_PERIOD / LONGEST_STRIDE) <= spare_work
            && even_growth(&self.counts, self.counts.len() / 4).is_some_and(|it| it.cells == 0);
        if !is_quick && !is_slow {
            return Ok(false);
        }
        self.sorter.begin(&self.plane, Rect::EVERYWHERE, LARGEST_OBJECT);
        looks.is_waiting = self.sorter.sort(&mut self.plane, QUICK, progress)?
            || is_slow && self.sorter.sort(&mut self.plane, SLOW, progress)?;
        let wait = match looks.is_waiting {
            true => self.sorter.last_encounter(&[]),
            false => Some(BEAT << looks.failures.min(32)),
        };
        let Some(wait) = wait else { return Ok(true) };
        (looks.next_quick, looks.failures) = (now.saturating_add(wait), looks.failures + 1);
        if is_slow {
            looks.next_slow = now + now / 2;
        }
        Ok(false)
    }

    /// How many beats ago the pattern was the same. The `anchor` is renewed ever more rarely, as in
    /// Richard Brent's search for cycles.
    fn repeats(&self, anchor: &mut Option<(usize, Shape)>) -> Option<usize> {
        let (beat, population) = (self.counts.len() - 1, self.counts[self.counts.len() - 1]);
        let shape = || Shape::of(self.plane.cells()).0;
        match anchor {
            _ if population == 0 => {}
            Some((then, earlier)) if self.counts[*then] == population && *earlier == shape() => {
                return Some(beat - *then);
            }
            Some((then, _)) if beat < 2 * *then => {}
            _ => *anchor = Some((beat, shape())),
        }
        None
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

    fn settled(&self, limits: Limits) -> Settled {
        let Sorter { found, classifier, .. } = &self.sorter;
        let period = found.iter().fold(1, |all, placed| {
            let own = u64::from(classifier.form(placed.form).period);
            if all % own == 0 { all } else { lcm(all, own).min(limits.generations) }
        });
        let about = repeats_from(&self.counts, period / gcd(period, BEAT)) * BEAT;
        Settled { about, period, seen_at: self.generation() }
    }

    /// The population of `cells` at each of some `generations`.
    pub fn populations(
        &mut self,
        cells: &[Cell],
        generations: std::ops::RangeInclusive<u64>,
        progress: &Progress,
    ) -> Result<Vec<u64>> {
        self.plane.load(cells);
        self.plane.step_watched(*generations.start(), progress)?;
        let count = |_| {
            progress.check()?;
            let population = self.plane.population();
            self.plane.advance(1);
            Ok(population)
        };
        generations.map(count).collect()
    }

    /// The first generation from which the population of a soup repeats.
    pub fn lifespan(&mut self, soup: &[Cell], settled: Settled) -> Result<u64> {
        // The population was still changing a beat before it was seen to repeat.
        let first = settled.about.saturating_sub(BEAT);
        let counts =
            self.populations(soup, first..=settled.seen_at + settled.period, &Progress::default())?;
        Ok(first + repeats_from(&counts, settled.period))
    }
}
