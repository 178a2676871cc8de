//! The way back to the last board on which two engines agreed.

use std::time::Instant;

use crate::big::Big;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::Board;
use crate::universe::Universe;
use crate::universe::edit::Edit;
use crate::universe::log::{Log, Renewal};

/// A log that starts from an earlier board that both sides had. A copy at every check would cost
/// more than the check does.
pub struct Trail {
    log: Log,
    /// The later generations at which the sides were compared.
    checks: Vec<Big>,
    renewal: Renewal,
    last_check: Instant,
}

impl Trail {
    pub fn new(start: Board) -> Self {
        let (log, renewal) = (Log::unlimited(start), Renewal::default());
        Self { log, checks: Vec::new(), renewal, last_check: Instant::now() }
    }

    /// Notes that the two sides have been compared, and are the same.
    pub fn agreed(&mut self, sides: [&Universe; 2]) {
        if sides[0].generation() > self.generation() {
            self.checks.push(sides[0].generation());
        }
        self.renewal.note_work(std::mem::replace(&mut self.last_check, Instant::now()).elapsed());
        if self.renewal.is_due(0) && !self.is_empty() {
            // A device is the slower to read.
            self.start_from(sides[usize::from(sides[0].backend().device().is_some())]);
        }
    }

    /// Without the memory for a copy, the way back only takes longer.
    pub(super) fn start_from(&mut self, side: &Universe) {
        let started = Instant::now();
        match side.board() {
            Ok(board) => *self = Self::new(board),
            Err(error) => tracing::debug!(%error, "the board that agreed was not copied"),
        }
        self.renewal.note_copy(started.elapsed());
    }

    /// Notes an edit that both sides got at the generation at which they last agreed.
    pub fn edited(&mut self, edit: &Edit) {
        self.log.note(self.generation(), edit.clone());
    }

    pub fn start(&self) -> Result<Board> {
        self.log.first().board()
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.log.entries.is_empty()
    }

    /// The generation at which the sides last agreed.
    pub fn generation(&self) -> Big {
        self.checks.last().unwrap_or(self.log.start()).clone()
    }

    /// Takes `universe` from the [start](Self::start) to the end, in the same strides as before.
    pub fn replay(&self, universe: &mut Universe, progress: &Progress) -> Result<()> {
        let mut log = self.log.stretch_from(self.log.start())?;
        log.make_due_edits(universe)?;
        self.checks.iter().try_for_each(|check: &Big| log.step_to(universe, check, progress))
    }
}
