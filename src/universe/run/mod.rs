//! A board with no window that outlives its GPU: the fallback makes it again from a log.

mod promotion;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use super::edit::Edit;
use super::log::{Log, Renewal};
use super::owner::{SLICE, Universe};
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::{Board, Header, memory};

pub struct Run {
    universe: Universe,
    /// A recent copy and the edits since, for as long as the board may meet a GPU with a fallback.
    log: Option<Log>,
    /// The board from before any GPU had a hand in it, while it has only been stepped since.
    origin: Option<Board>,
    renewal: Renewal,
    /// How much longer to step before a promotion is considered. `None` once it has been decided.
    until_review: Option<Duration>,
}

impl Run {
    /// Loads `board`, to be stepped for `generations`.
    pub fn new(backend: &Backend, board: &Board, generations: impl Into<Big>) -> Result<Self> {
        let universe = Universe::for_run(backend, board, generations)?;
        let origin = universe.backend().may_fall_back().then(|| board.clone());
        let log = origin.clone().map(Log::unlimited);
        let until_review = Some(promotion::BETWEEN_REVIEWS);
        Ok(Self { universe, log, origin, renewal: Renewal::default(), until_review })
    }

    pub fn backend(&self) -> &Backend {
        self.universe.backend()
    }

    pub fn header(&self) -> &Header {
        self.universe.header()
    }

    pub fn generation(&self) -> Big {
        self.universe.generation()
    }

    /// The board as it stands. A read of its cells fails if the device has; one that is made
    /// through [`ask`](Self::ask) does not.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// As [`Universe::take_warning`].
    pub fn take_warning(&mut self) -> Option<String> {
        self.universe.take_warning()
    }

    /// Puts `question` to the board. If the device fails in it, the fallback is asked instead.
    pub fn ask<T>(&mut self, mut question: impl FnMut(&Universe) -> Result<T>) -> Result<T> {
        self.surviving(|universe: &mut Universe| question(universe))
    }

    /// Works towards generation `end` for about `budget`.
    pub fn advance_to(&mut self, end: &Big, budget: Duration) -> Result<()> {
        let started = Instant::now();
        self.surviving(|universe: &mut Universe| universe.advance_to(end, budget))?;
        self.renewal.note_work(started.elapsed());
        self.renew_log();
        self.consider_promotion(end, started.elapsed())
    }

    /// Steps `generations`, unless `progress` is cancelled first.
    pub fn step(&mut self, generations: impl Into<Big>, progress: &Progress) -> Result<()> {
        let end = self.generation() + generations;
        while self.generation() < end {
            progress.check()?;
            let before = self.generation();
            self.advance_to(&end, SLICE)?;
            progress.add(self.generation() - before);
        }
        Ok(())
    }

    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        let writes = self.universe.writes();
        let applied = self.surviving(|universe: &mut Universe| edit.apply(universe, 0).map(drop));
        let (Some(log), now) = (&mut self.log, self.universe.generation()) else { return applied };
        if applied.is_ok() {
            self.origin = None;
            self.renewal.note_edit(&edit);
            log.note(now, edit);
            self.renew_log();
        } else if self.universe.writes() > writes {
            // A log cannot hold half an edit, so the board goes back to what the log has.
            log.rewind(&mut self.universe, &now)?;
            log.step_to(&mut self.universe, &now, &Progress::default())?;
        }
        applied
    }

    /// Becomes `board`, which may have been made on the GPU.
    pub fn restore(&mut self, board: &Board) -> Result<()> {
        self.surviving(|universe: &mut Universe| universe.restore(board))?;
        self.origin = None;
        self.log = self.log.take().map(|_| Log::unlimited(board.clone()));
        Ok(())
    }

    fn surviving<T>(&mut self, mut work: impl FnMut(&mut Universe) -> Result<T>) -> Result<T> {
        let now = self.generation();
        loop {
            match work(&mut self.universe) {
                Err(fault @ Error::Device(_)) => self.fall_back(fault, &now)?,
                outcome => return outcome,
            }
        }
    }

    /// Makes the board again up to `generation`, on the first of the backend's successors that
    /// can. Gives `fault` if it cannot try.
    fn fall_back(&mut self, fault: Error, generation: &Big) -> Result<()> {
        let failed = self.backend().clone();
        if failed.is_untrusted() {
            self.log = self.origin.clone().map(Log::unlimited);
        }
        let Some((log, mut successor)) = self.log.as_mut().zip(failed.successor()) else {
            return Err(fault);
        };
        while let Err(error) = log
            .recover(&mut self.universe, successor.clone(), generation)
            .and_then(|()| log.step_to(&mut self.universe, generation, &Progress::default()))
        {
            let Some(next) = successor.successor() else {
                (self.log, self.origin) = (None, None);
                let (fault, name) = (fault.without_advice(), successor.name());
                let text = format!("{fault}, and the {name} engine could not take over: {error}");
                return Err(Error::Device(text));
            };
            successor = next;
        }
        self.universe.warn_of_fallback(&failed, log.start(), &fault);
        if self.backend().device().is_none() {
            (self.log, self.origin) = (None, None);
        }
        Ok(())
    }

    /// Starts the log afresh from a copy of the board, if one is due.
    fn renew_log(&mut self) {
        let is_edited = self.log.as_ref().is_some_and(|log: &Log| !log.entries.is_empty());
        let is_at_risk = self.log.is_some() && self.backend().device().is_some();
        let bytes = if is_at_risk { self.universe.arena_bytes() } else { 0 };
        if !(is_edited || is_at_risk) || !self.renewal.is_due(bytes) {
            return;
        }
        let started = Instant::now();
        // The fallback needs the board twice more. Without a copy, a replay only takes longer, and
        // a fault of the device shows again in whatever comes next.
        let room = memory::available().map_or(u64::MAX, |bytes| bytes / 4);
        if let Ok(Some(copy)) = self.universe.board_within(room) {
            self.log = Some(Log::unlimited(copy));
        }
        self.renewal.note_copy(started.elapsed());
    }
}
