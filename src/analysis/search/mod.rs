//! Runs many small soups until each has settled, and adds up what they leave.

mod escapes;
mod soup;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

pub use soup::CutOff;
use soup::{Runner, Settled};

use super::census::Object;
use super::plane::{CORE, Cell, PlainRule};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::scene::series::Series;

/// How many sample soups are kept of each thing, and how many of the longest-lived.
const SAMPLES: usize = 10;

/// How many soups are run again for their exact lifespans.
const CANDIDATES: usize = 3 * SAMPLES;

/// The most soups that a thread takes at a time.
const BATCH: u64 = 256;

/// How often something was seen, and the first few soups that had it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Samples {
    pub count: u64,
    pub soups: Vec<u64>,
}

impl Samples {
    fn note(&mut self, soup: u64) {
        self.count += 1;
        if self.soups.len() < SAMPLES && self.soups.last() != Some(&soup) {
            self.soups.push(soup);
        }
    }

    fn add(&mut self, later: Self) {
        self.count += later.count;
        self.soups.extend(later.soups.into_iter().take(SAMPLES - self.soups.len()));
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Haul {
    /// It is of the soups from 0 up to this.
    pub soups: u64,
    /// The commonest first.
    pub objects: Vec<(Arc<Object>, Samples)>,
    /// Nothing in these soups is counted.
    pub cut_off: BTreeMap<CutOff, Samples>,
    /// Soups and their lifespans, the longest first.
    pub longest_lived: Vec<(u64, u64)>,
}

/// What a run of soups has left.
#[derive(Default)]
struct Tally {
    /// The first soup after the run.
    end: u64,
    objects: BTreeMap<String, (Arc<Object>, Samples)>,
    cut_off: BTreeMap<CutOff, Samples>,
    longest: Vec<(Reverse<Settled>, u64)>,
}

impl Tally {
    fn add(&mut self, next: Self) {
        self.end = next.end;
        for (code, (object, samples)) in next.objects {
            self.objects.entry(code).or_insert((object, Samples::default())).1.add(samples);
        }
        for (cause, samples) in next.cut_off {
            self.cut_off.entry(cause).or_default().add(samples);
        }
        self.longest.extend(next.longest);
        self.longest.sort_unstable();
        self.longest.truncate(CANDIDATES);
    }
}

/// Adds tallies up in the order of their soups, so that the sum is the same whatever the threads.
#[derive(Default)]
struct Ledger {
    sum: Tally,
    /// By their first soups.
    waiting: BTreeMap<u64, Tally>,
}

impl Ledger {
    fn enter(&mut self, first: u64, tally: Tally) {
        self.waiting.insert(first, tally);
        while let Some(next) = self.waiting.remove(&self.sum.end) {
            self.sum.add(next);
        }
    }
}

/// A soup's cells, about the middle of a tile.
fn cells_of(series: &Series, number: u64, rule: PlainRule) -> Vec<Cell> {
    let middle = CORE / 2 - 8;
    let cell = |[x, y]: [i32; 2]| Cell { x: x + middle, y: y + middle, state: 1 };
    series.cells(number, rule.lattice()).into_iter().map(cell).collect()
}

struct Search<'a> {
    series: &'a Series,
    rule: PlainRule,
    progress: &'a Progress,
}

impl Search<'_> {
    /// If the search is cancelled, the tally is of the soups that were finished.
    fn run_batch(&self, runner: &mut Runner, numbers: Range<u64>) -> Result<Tally> {
        let mut tally = Tally { end: numbers.start, ..Tally::default() };
        let mut by_object: Vec<Samples> = Vec::new();
        for number in numbers {
            let cells = cells_of(self.series, number, self.rule);
            match self.progress.check().and_then(|()| runner.run(&cells, self.progress)) {
                Err(Error::Cancelled) => break,
                Err(error) => return Err(error),
                Ok(Err(cause)) => tally.cut_off.entry(cause).or_default().note(number),
                Ok(Ok(settled)) => {
                    tally.longest.push((Reverse(settled), number));
                    for &object in &runner.objects {
                        if object >= by_object.len() {
                            by_object.resize_with(object + 1, Samples::default);
                        }
                        by_object[object].note(number);
                    }
                }
            }
            tally.end = number + 1;
            self.progress.add(1);
        }
        for (object, samples) in by_object.into_iter().enumerate().filter(|(_, s)| s.count > 0) {
            let object = runner.sorter.classifier.object(object);
            tally.objects.insert(object.apgcode.clone(), (Arc::clone(object), samples));
        }
        Ok(tally)
    }

    fn run_all(&self, soups: u64, threads: usize) -> Result<Tally> {
        let batch = (soups / threads as u64 / 16).clamp(1, BATCH);
        let (next, ledger) = (AtomicU64::new(0), Mutex::new(Ledger::default()));
        (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| -> Result<()> {
            let mut runner = Runner::new(self.rule);
            loop {
                let first = next.fetch_add(batch, Relaxed);
                if first >= soups || self.progress.check().is_err() {
                    return Ok(());
                }
                let numbers = first..soups.min(first.saturating_add(batch));
                let tally =
                    self.run_batch(&mut runner, numbers).inspect_err(|_| self.progress.cancel())?;
                ledger.lock().unwrap_or_else(PoisonError::into_inner).enter(first, tally);
            }
        })?;
        Ok(ledger.into_inner().unwrap_or_else(PoisonError::into_inner).sum)
    }

    fn haul(&self, tally: Tally) -> Haul {
        let mut objects: Vec<(Arc<Object>, Samples)> = tally.objects.into_values().collect();
        objects.sort_by_key(|(_, samples)| Reverse(samples.count));
        let lifespan =
            |runner: &mut Runner, (Reverse(settled), number): (Reverse<Settled>, u64)| {
                (number, runner.lifespan(&cells_of(self.series, number, self.rule), settled))
            };
        let mut longest_lived: Vec<(u64, u64)> =
            tally.longest.into_par_iter().map_init(|| Runner::new(self.rule), lifespan).collect();
        longest_lived.sort_by_key(|&(number, lifespan)| (Reverse(lifespan), number));
        longest_lived.truncate(SAMPLES);
        Haul { soups: tally.end, objects, cut_off: tally.cut_off, longest_lived }
    }
}

/// Runs the first so many `soups` of a series. To be cancelled is no error:
/// the haul is then of fewer soups.
pub fn search(
    series: &Series,
    rule: &Rule,
    soups: u64,
    threads: &Threads,
    progress: &Progress,
) -> Result<Haul> {
    let search = Search { series, rule: PlainRule::of(rule)?, progress };
    series.symmetry.check(rule.lattice())?;
    progress.begin(soups);
    threads.run(|| Ok(search.haul(search.run_all(soups, threads.count())?)))?
}
