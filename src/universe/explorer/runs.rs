//! Undoing takes back the generations since the last edit before it takes back that edit.

use super::Explorer;
use crate::big::Big;
use crate::error::Result;

impl Explorer {
    /// Notes that the user sets the board running, so that undoing returns here first.
    pub fn begin_run(&mut self) {
        let (now, runs) = (self.generation(), &mut self.history.runs);
        runs.begun.retain(|start: &Big| *start < now);
        runs.begun.push(now);
        runs.undone.clear();
    }

    /// Where the run began that is next to be undone, unless that is something else.
    pub(super) fn run_to_undo(&self) -> Option<Big> {
        let (history, now) = (&self.history, self.generation());
        let edited = history.entries[..history.applied].last().map(|entry| &entry.generation);
        let begun = history.runs.begun.iter().rfind(|&start: &&Big| *start < now);
        let start = [edited, begun].into_iter().flatten().fold(&history.runs.floor, Ord::max);
        (*start < now).then(|| start.clone())
    }

    /// Where a run ended, if that run is next to be redone.
    pub(super) fn run_to_redo(&self) -> Option<Big> {
        let (edits, end) = self.history.runs.undone.last()?;
        (*edits == self.history.undone.len()).then(|| end.clone())
    }

    pub fn undo_run_or_edit(&mut self) -> Result<()> {
        let Some(start) = self.run_to_undo() else { return self.undo() };
        let undone = (self.history.undone.len(), self.generation());
        self.history.runs.undone.push(undone);
        self.go_to(start)
    }

    pub fn redo_run_or_edit(&mut self) -> Result<()> {
        let Some(end) = self.run_to_redo() else { return self.redo() };
        self.history.runs.undone.pop();
        self.go_to(end)
    }
}
