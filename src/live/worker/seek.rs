//! The board's way to a target generation, and how much of it the user sees.

use std::time::{Duration, Instant};

use crate::big::Big;
use crate::universe::explorer::Explorer;

/// A shorter seek, such as a step back, shows only where it ends.
const HIDDEN_FOR: Duration = Duration::from_millis(600);
/// A longer one shows how far it has come this often. Each frame would take time from it.
const BETWEEN_GLIMPSES: Duration = Duration::from_millis(250);

/// The start of the latest seek. The explorer has its target, for as long as it lasts.
pub struct Seek {
    started: Instant,
    last_shown: Option<Instant>,
    from: Big,
    /// Whether the user named the target, which may then be any distance away.
    is_named: bool,
}

impl Seek {
    pub fn start(explorer: &Explorer, is_named: bool) -> Self {
        Self { started: Instant::now(), last_shown: None, from: explorer.generation(), is_named }
    }

    /// The generations from which and to which the board is on its way.
    pub fn span(&self, explorer: &Explorer) -> Option<[Big; 2]> {
        explorer.target().map(|target: Big| [self.from.clone(), target])
    }

    fn is_young(&self, explorer: &Explorer) -> bool {
        explorer.target().is_some() && self.started.elapsed() < HIDDEN_FOR
    }

    pub fn is_hidden(&self, explorer: &Explorer) -> bool {
        let was_just_shown =
            self.last_shown.is_some_and(|at: Instant| at.elapsed() < BETWEEN_GLIMPSES);
        self.is_young(explorer) || explorer.target().is_some() && was_just_shown
    }

    pub fn note_shown(&mut self) {
        self.last_shown = Some(Instant::now());
    }

    /// Commands wait for a step or a replay, but not for a long seek: once that is on show, they
    /// apply to the board as it goes by.
    pub fn holds_commands(&self, explorer: &Explorer) -> bool {
        explorer.target().is_some() && !self.is_named || self.is_young(explorer)
    }
}
