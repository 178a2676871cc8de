//! While a script works on a board, all that it does is one step of undo: the history is shelved
//! once, and the script goes on with a copy.

use super::Explorer;
use super::shelf::Side;
use crate::error::Result;
use crate::space::Board;
use crate::universe::edit::Edit;
use crate::universe::log::{Log, Replay};

/// After so many edits, a script's history starts afresh from the board as it stands.
const MOST_ENTRIES: usize = 1024;

pub struct Scripting {
    /// The first generation, once the history no longer reaches back to it.
    pub(super) seed: Option<Board>,
}

impl Explorer {
    /// `number` names the step in the [`Timeline`](super::Timeline). A second call does nothing.
    pub fn begin_script(&mut self, number: u64) {
        if self.scripting.is_none() {
            let copy = self.history.so_far(self.generation());
            self.history.forget_undone();
            self.shelf.forget_later();
            self.exchange(copy, self.generation(), Side::Earlier, Some(number));
            self.scripting = Some(Scripting { seed: None });
        }
    }

    pub fn end_script(&mut self) {
        if self.scripting.take().is_some() {
            self.history.runs.floor = self.generation();
        }
    }

    /// As [`edit`](Self::edit). The board may get a new number.
    pub fn edit_for_script(&mut self, edit: Edit) -> Result<()> {
        if self.history.entries.len() >= MOST_ENTRIES {
            let mut seed = self.scripting.as_ref().and_then(|it| it.seed.clone());
            if seed.is_none() && self.generation() > *self.start() {
                let first = self.history.restarted()?;
                seed = Some(Replay::new(first, self.backend().clone())?.universe().board()?);
            }
            self.history = Log::new(self.board()?, self.history.budget);
            self.scripting = Some(Scripting { seed });
            self.renumber();
        }
        self.edit(0, edit).map(drop)
    }

    /// Goes back to the first generation, under the rule that it had, and forgets what followed.
    pub fn restart_for_script(&mut self) -> Result<()> {
        if let Some(seed) = self.scripting.as_ref().and_then(|it| it.seed.clone()) {
            return self.open(seed);
        }
        self.history = self.history.restarted()?;
        self.replay_to(&self.start().clone())
    }
}
