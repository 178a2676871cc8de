//! All that a script does is one step of undo. Each board's history sees to its own cells, and this
//! to which tabs there are.

use crate::app::App;
use crate::app::files::document::Document;
use crate::app::live_board::LiveBoard;
use crate::app::tabs::{Arrangement, Parked};
use crate::editor::Renewal;
use crate::live::Command;
use crate::universe::explorer::Explorer;

/// A tab whose board the script has changed.
pub struct ChangedTab {
    id: u64,
    /// Whether the user had unsaved drawing there.
    was_unsaved: bool,
    /// Whether its board has been replaced, so that the document that undoing returns to is kept.
    is_renewed: bool,
}

pub struct ScriptStep {
    /// The script's, as the boards' timelines have it.
    number: u64,
    changed: Vec<ChangedTab>,
    /// The tabs on the other side of the step, and those of them that are not there now.
    other: Arrangement,
    pub absent: Vec<Parked>,
    /// The ids of the tabs on this side, in order of their values.
    present: Vec<u64>,
}

impl ScriptStep {
    pub fn new(number: u64, before: Arrangement) -> Self {
        let (changed, absent, present) = Default::default();
        Self { number, changed, other: before, absent, present }
    }

    fn has_changed(&self, board: &LiveBoard) -> bool {
        self.changed.iter().any(|tab: &ChangedTab| tab.id == board.id)
    }
}

impl Drop for ScriptStep {
    fn drop(&mut self) {
        self.absent.drain(..).for_each(|tab: Parked| tab.close(true));
    }
}

impl App {
    /// Notes that the script that runs changes the board on show.
    pub(super) fn note_changed_tab(&mut self) -> &mut ChangedTab {
        let (id, was_unsaved) =
            (self.board.id, self.document.has_unsaved_drawing(&self.board.status));
        let changed = &mut self.scripts.running.as_mut().expect("a script runs").step.changed;
        let place = changed.iter().position(|tab| tab.id == id).unwrap_or(changed.len());
        changed.extend((place == changed.len()).then_some(ChangedTab {
            id,
            was_unsaved,
            is_renewed: false,
        }));
        &mut changed[place]
    }

    /// The name of the tab on show, if it had unsaved drawing before the script came to it.
    pub(super) fn users_unsaved_drawing(&mut self) -> Option<String> {
        self.note_changed_tab().was_unsaved.then(|| self.document.name(&self.board.status))
    }

    /// The script has given the board on show this `number`.
    pub(super) fn note_scripts_board(&mut self, number: u64, renewal: Renewal) {
        let tab = self.note_changed_tab();
        let (was_unsaved, was_renewed) =
            (tab.was_unsaved, std::mem::replace(&mut tab.is_renewed, true));
        let mut next = match renewal {
            Renewal::Opened(path) => Document::opened(path, number),
            Renewal::Continued => self.document.continued(number),
        };
        // Only Undo leads back to the user's drawing now, so quitting must still ask.
        if was_unsaved {
            next.forget_saving();
        }
        self.document.give_way_to(next, self.canvas.navigator.view());
        if was_renewed {
            self.document.forget_latest_former();
        }
        self.panels.note_opened(None);
        self.findings.clear();
        self.cards.story = None;
    }

    /// Makes what a script has done the step that Undo takes back, unless that is nothing.
    pub(super) fn finish_step(&mut self, mut step: ScriptStep) {
        let now = self.arrangement();
        if step.changed.is_empty() && now.ids().eq(step.other.ids()) {
            return;
        }
        // Undo and Redo ask the tab on show, so the step is in the history of that on either side.
        for id in [now.shown, step.other.shown] {
            step.changed.push(ChangedTab { id, was_unsaved: false, is_renewed: false });
        }
        let boards = self.boards().chain(step.absent.iter().map(|tab: &Parked| &tab.board));
        for board in boards.filter(|board: &&LiveBoard| step.has_changed(board)) {
            let number = step.number;
            board.remote().work(move |explorer: &mut Explorer| {
                explorer.begin_script(number);
                explorer.end_script();
                Ok(())
            });
        }
        step.present = now.sorted_ids();
        self.scripts.step = Some(step);
    }

    /// Undoes or redoes: the last script's work in every tab, if that is next in all of them, and
    /// else what is next in the one on show.
    pub(in crate::app) fn revisit(&mut self, command: fn() -> Command) {
        let next_script = |board: &LiveBoard| match command() {
            Command::Undo => board.status.timeline.script_to_undo,
            _ => board.status.timeline.script_to_redo,
        };
        let now = self.arrangement();
        let is_next = |step: &ScriptStep| {
            let mut changed = self.boards().filter(|board| step.has_changed(board));
            step.has_changed(&self.board)
                && step.present == now.sorted_ids()
                && changed.all(|board: &LiveBoard| next_script(board) == Some(step.number))
        };
        if !self.scripts.step.as_ref().is_some_and(is_next) {
            return self.board.send(command());
        }
        let Some(mut step) = self.scripts.step.take() else { return };
        let boards = self.boards().chain(step.absent.iter().map(|tab: &Parked| &tab.board));
        boards.filter(|board| step.has_changed(board)).for_each(|board| board.send(command()));
        step.absent = self.rearrange(&step.other, std::mem::take(&mut step.absent));
        step.present = std::mem::replace(&mut step.other, now).sorted_ids();
        self.scripts.step = Some(step);
    }
}
