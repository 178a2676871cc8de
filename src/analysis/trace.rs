//! Finds where a difference between two engines began, and has the reference say which is wrong.

use std::fmt;

use crate::analysis::compare::{Difference, difference};
use crate::analysis::cone;
use crate::analysis::trail::Trail;
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::{Board, CellMap, Rect};
use crate::units;
use crate::universe::Universe;

/// A difference as a check saw it, with all that is needed to trace it on any thread.
pub struct Mismatch {
    backends: [Backend; 2],
    trail: Trail,
    seen: Difference,
}

/// How a difference came again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recurrence {
    /// With a generation stepped at a time.
    SingleSteps,
    /// Only with this many stepped at once, as with a fault in a deep kernel.
    LongStep(u64),
    /// The difference did not recur from this generation, at which the sides last agreed.
    Never(Big),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The first difference if it came again, and else the one that was seen.
    pub difference: Difference,
    /// `None` if the search did not come to an end.
    pub recurrence: Option<Recurrence>,
    /// The reference's state of the difference's cell, or why there is none.
    pub expected: Result<u64, String>,
}

impl Finding {
    pub fn is_reproduced(&self) -> bool {
        matches!(self.recurrence, Some(Recurrence::SingleSteps | Recurrence::LongStep(_)))
    }

    /// Those of the two sides that the reference disagrees with, if it has judged.
    pub fn wrong<T>(&self, sides: [T; 2]) -> Option<Vec<T>> {
        let expected = *self.expected.as_ref().ok()?;
        let judged = sides.into_iter().zip(self.difference.states);
        Some(judged.filter(|(_, state)| *state != expected).map(|(side, _)| side).collect())
    }

    /// The difference, and what was found out about it.
    pub fn describe(&self, names: [&str; 2]) -> String {
        format!("{}. {}", self.difference.describe(names), self.explain(names))
    }

    /// The sentences that follow [`Difference::describe`], given the names of the two sides.
    pub fn explain(&self, names: [&str; 2]) -> String {
        let recurrence = match &self.recurrence {
            None | Some(Recurrence::SingleSteps) => String::new(),
            Some(Recurrence::LongStep(generations)) => {
                format!("It shows only when {generations} generations are stepped at once. ")
            }
            Some(Recurrence::Never(agreed)) => format!(
                "It could not be reproduced from generation {}, at which they last agreed. ",
                units::count(agreed)
            ),
        };
        let names = if names[0] == names[1] { ["the first", "the second"] } else { names };
        let judgement = match &self.expected {
            Ok(state) => {
                let culprit = match self.wrong(names).as_deref() {
                    Some([name]) => format!("{name} is"),
                    _ => "both are".into(),
                };
                let state = self.difference.in_words(*state);
                format!("The reference has {state} there, so {culprit} wrong.")
            }
            Err(cause) if self.recurrence.is_some() => {
                format!("The reference could not judge it: {cause}.")
            }
            Err(cause) => format!("It could not be traced or judged: {cause}."),
        };
        recurrence + &judgement
    }
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.seen.fmt(f)
    }
}

impl Mismatch {
    pub fn new(sides: [&Universe; 2], trail: Trail, seen: Difference) -> Self {
        // An engine that gave way to another would seem to have mended.
        let alone = |side: &Universe| side.backend().alone();
        Self { backends: sides.map(alone), trail, seen }
    }

    /// Fails only if it is cancelled, or by a bug. Any other failure is part of the finding, so
    /// that the difference is still told.
    pub fn trace(&self, progress: &Progress) -> Result<Finding> {
        let mut finding = Finding {
            difference: self.seen.clone(),
            recurrence: None,
            expected: Err(String::new()),
        };
        finding.expected = match self.find_and_judge(&mut finding, progress) {
            Err(error @ (Error::Cancelled | Error::Bug { .. })) => return Err(error),
            Err(error) => Err(error.to_string()),
            Ok(Some(state)) => Ok(state),
            Ok(None) => Err("run again, the engines differed where they had agreed before".into()),
        };
        Ok(finding)
    }

    /// Returns the reference's state, unless there is no board that agrees to start from.
    fn find_and_judge(&self, finding: &mut Finding, progress: &Progress) -> Result<Option<u64>> {
        let (start, agreed) = (&self.trail.start()?, self.trail.generation());
        let generations = &self.seen.generation - &start.header.generation;
        progress.begin(&generations * 2);
        let load = |backend: &Backend| -> Result<Universe> {
            let mut run = Universe::for_run(backend, start, &generations)?;
            // The window's engines would otherwise step without their deep kernels at first.
            run.prepare()?;
            self.trail.replay(&mut run, progress).map(|()| run)
        };
        let mut pair =
            Pair { runs: [load(&self.backends[0])?, load(&self.backends[1])?], progress };
        let last_agreed = if self.trail.is_empty() {
            start.clone()
        } else if pair.step(0)?.is_none() {
            pair.runs[1].board()?
        } else {
            return Ok(None);
        };

        let stride = (&self.seen.generation - &agreed).saturating_u64();
        let mut recurrence = Recurrence::Never(agreed.clone());
        if let Some(first) = pair.single_steps(stride)? {
            finding.difference = first;
            recurrence = Recurrence::SingleSteps;
        } else if let Some(first) = pair.shortest_step(&last_agreed, stride)? {
            recurrence = Recurrence::LongStep((&first.generation - agreed).saturating_u64());
            finding.difference = first;
        }
        finding.recurrence = Some(recurrence);
        drop(pair);
        judge(&last_agreed, &finding.difference, progress).map(Some)
    }
}

/// Both engines, run again.
struct Pair<'a> {
    runs: [Universe; 2],
    progress: &'a Progress,
}

impl Pair<'_> {
    fn step(&mut self, generations: u64) -> Result<Option<Difference>> {
        for run in &mut self.runs {
            run.step(generations, self.progress)?;
        }
        let [ours, theirs] = &self.runs;
        difference([ours, theirs], Rect::EVERYWHERE, ours.generation())
    }

    /// The first difference now, or at any of the next `generations`.
    fn single_steps(&mut self, generations: u64) -> Result<Option<Difference>> {
        let mut found = self.step(0)?;
        for _ in 0..generations {
            if found.is_some() {
                break;
            }
            found = self.step(1)?;
        }
        Ok(found)
    }

    /// The difference after the shortest single step from `board` that makes one, of at most
    /// `longest`. The step doubles until one does, and the gap is then halved.
    fn shortest_step(&mut self, board: &Board, longest: u64) -> Result<Option<Difference>> {
        let (mut sound, mut faulty): (u64, Option<(u64, Difference)>) = (1, None);
        loop {
            let generations = match faulty {
                None => longest.min(2 * sound),
                Some((generations, _)) => sound.midpoint(generations),
            };
            if generations <= sound {
                return Ok(faulty.map(|(_, found)| found));
            }
            self.progress.begin(2 * generations);
            for run in &mut self.runs {
                run.restore(board)?;
            }
            match self.step(generations)? {
                Some(found) => faulty = Some((generations, found)),
                None => sound = generations,
            }
        }
    }
}

/// The state that the reference gives the cell of `found`, from an earlier `board`.
fn judge(board: &Board, found: &Difference, progress: &Progress) -> Result<u64> {
    let (world, cell) =
        (&board.header.world, Rect::cell(found.cell.near().ok_or_else(Error::far)?));
    let generations = (&found.generation - &board.header.generation).saturating_u64();
    let steps = u32::try_from(generations).expect("checks are a few hundred generations apart");
    let cone = cell.grown(steps * world.rule.reach());
    progress.begin(generations);
    if world.rule.is_local() && cone.area() < world.topology.rect().area() {
        return Ok(cone::forecast(&board.header, &board.pattern, cell, steps)?.get(0, 0));
    }
    let mut whole = Universe::for_run(&Backend::reference(), board, generations)?;
    whole.step(generations, progress)?;
    Ok(whole.read(cell)?.get(0, 0))
}
