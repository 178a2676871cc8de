//! Runs many small soups until each has settled, and adds up what they leave.

mod file;
mod haul;
mod soups;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

pub use file::{Claim, HaulFile};
use haul::Candidate;
pub use haul::{Found, Haul, Samples};
pub use soups::{Soups, Subject, soup_cells};

use super::plane::{self, PlainRule};
use super::runner::{CutOff, Ending, Runner};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result};
use crate::progress::Progress;

/// The most soups that a thread takes at a time.
const BATCH: u64 = 256;

/// So many soups repay a search for the best kernel.
const WORTH_PREPARING: u64 = 2000;

/// How often a haul is handed over to be kept. A batch that takes longer is handed in by parts.
const BETWEEN_KEEPS: Duration = Duration::from_secs(2);

pub struct Search<'a> {
    pub soups: &'a Soups,
    pub rule: PlainRule,
    pub threads: &'a Threads,
    pub progress: &'a Progress,
    /// Called with the haul so far, every few seconds.
    pub keep: Option<&'a (dyn Fn(&Haul) + Sync)>,
}

/// Hands soups out, and adds up what they leave in their order, so that a search that stops has no gaps.
struct Ledger {
    /// The soups that no thread has taken, the last first.
    untaken: Vec<Range<u64>>,
    /// The soups that the sum lacks, the last first.
    unentered: Vec<Range<u64>>,
    /// By their first soups.
    waiting: BTreeMap<u64, Haul>,
    sum: Haul,
    kept_at: Instant,
}

/// Takes up to `count` soups off the front of `ranges`, whose last comes first.
fn take(ranges: &mut Vec<Range<u64>>, count: u64) -> Option<Range<u64>> {
    let next = ranges.pop()?;
    let end = next.end.min(next.start.saturating_add(count));
    ranges.extend(Some(end..next.end).filter(|rest| !rest.is_empty()));
    Some(next.start..end)
}

impl Ledger {
    fn enter(&mut self, first: u64, haul: Haul) {
        self.waiting.insert(first, haul);
        while let Some(next) = self.unentered.last().and_then(|it| self.waiting.remove(&it.start)) {
            take(&mut self.unentered, next.soups());
            self.sum.add(next);
        }
    }
}

impl Search<'_> {
    /// Adds to `haul` those of the soups with some `numbers` that it lacks. To be cancelled is no
    /// error: the haul is then of fewer soups.
    pub fn run(&self, haul: Haul, numbers: Range<u64>) -> Result<Haul> {
        let lacking: Vec<Range<u64>> = haul.lacks(numbers).into_iter().rev().collect();
        let (count, threads) =
            (lacking.iter().map(|it| it.end - it.start).sum::<u64>(), self.threads.count());
        self.progress.begin(count);
        if count >= WORTH_PREPARING {
            plane::prepare(self.rule);
        }
        let (untaken, unentered, waiting) = (lacking.clone(), lacking, BTreeMap::new());
        let ledger =
            Mutex::new(Ledger { untaken, unentered, waiting, sum: haul, kept_at: Instant::now() });
        let batch = (count / threads as u64 / 16).clamp(1, BATCH);
        let work = |_| self.work(&ledger, batch).inspect_err(|_| self.progress.cancel());
        self.threads.run(|| (0..threads).into_par_iter().with_max_len(1).try_for_each(work))??;
        let mut haul = ledger.into_inner().unwrap_or_else(PoisonError::into_inner).sum;
        let exact = |runner: &mut Runner, candidate| self.make_exact(runner, candidate);
        self.threads.run(|| {
            haul.longest_lived.par_iter_mut().try_for_each_init(|| Runner::new(self.rule), exact)
        })??;
        Ok(haul)
    }

    /// One thread's part.
    fn work(&self, ledger: &Mutex<Ledger>, batch: u64) -> Result<()> {
        let ledger =
            || -> MutexGuard<Ledger> { ledger.lock().unwrap_or_else(PoisonError::into_inner) };
        let (mut runner, mut numbers) = (Runner::new(self.rule), 0..0);
        while self.progress.check().is_ok() {
            if numbers.is_empty() {
                let Some(next) = take(&mut ledger().untaken, batch) else { break };
                numbers = next;
            }
            let (first, haul) = (numbers.start, self.run_some(&mut runner, &mut numbers)?);
            let mut ledger = ledger();
            ledger.enter(first, haul);
            if let Some(keep) = self.keep.filter(|_| ledger.kept_at.elapsed() >= BETWEEN_KEEPS) {
                ledger
                    .sum
                    .longest_lived
                    .iter_mut()
                    .try_for_each(|it| self.make_exact(&mut runner, it))?;
                keep(&ledger.sum);
                ledger.kept_at = Instant::now();
            }
        }
        Ok(())
    }

    fn make_exact(&self, runner: &mut Runner, candidate: &mut Candidate) -> Result<()> {
        if let Some(settled) = candidate.settled.take() {
            let cells = self.soups.cells(candidate.soup, self.rule.lattice())?;
            candidate.lifespan = runner.lifespan(&cells, settled)?;
        }
        Ok(())
    }

    /// Runs soups off the front of `numbers`, until it is time to hand them in or the search is cancelled.
    fn run_some(&self, runner: &mut Runner, numbers: &mut Range<u64>) -> Result<Haul> {
        let (first, started) = (numbers.start, Instant::now());
        let (mut haul, mut by_object): (Haul, Vec<Samples>) = Default::default();
        while !numbers.is_empty()
            && started.elapsed() < BETWEEN_KEEPS
            && self.progress.check().is_ok()
        {
            let soup = numbers.start;
            let cells = self.soups.cells(soup, self.rule.lattice())?;
            let cut_off =
                match runner.run(&cells, soups::limits(self.rule, cells.len()), self.progress) {
                    Err(Error::Cancelled) => break,
                    Err(error) => return Err(error),
                    Ok(Ending::Settled(settled)) => {
                        let about = settled.about;
                        haul.longest_lived.push(Candidate {
                            soup,
                            about,
                            lifespan: 0,
                            settled: Some(settled),
                        });
                        for &object in &runner.objects {
                            by_object
                                .resize_with(by_object.len().max(object + 1), Samples::default);
                            by_object[object].note(soup);
                        }
                        None
                    }
                    Ok(Ending::Grows(_, engines)) => {
                        let once = || Samples { count: 1, soups: vec![soup] };
                        engines.iter().for_each(|engine| haul.add_object(&engine.object, once()));
                        Some(CutOff::Grows)
                    }
                    Ok(Ending::Explodes) => Some(CutOff::Explodes),
                    Ok(Ending::Restless | Ending::Cycles(_)) => Some(CutOff::Restless),
                };
            cut_off.into_iter().for_each(|cause| haul.cut_off.entry(cause).or_default().note(soup));
            numbers.start += 1;
            self.progress.add(1);
        }
        for (object, seen) in by_object.into_iter().enumerate().filter(|(_, seen)| seen.count > 0) {
            haul.add_object(runner.sorter.classifier.object(object), seen);
        }
        haul.searched.push(first..numbers.start);
        Ok(haul)
    }
}
