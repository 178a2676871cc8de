//! What ends each frame: keeping the settings, the copy of unsaved drawing, the view and the legend
//! up to date.

use std::time::Duration;

use super::App;
use super::jobs::JobKind;
use super::outcome::Outcome;
use super::questions::checks;
use crate::view::legend;

impl App {
    pub(super) fn housekeep(&mut self) {
        self.preferences.announce(&self.context, self.board.remote());
        let mut waits: Vec<Duration> = Vec::from_iter(self.notices.fade());
        match self.preferences.keep() {
            Ok(wait) => waits.extend(wait),
            Err(error) => self.notices.error(format!("Settings will not be remembered: {error}")),
        }
        match self.copy_due_in() {
            Some(Duration::ZERO) => self.keep_copy_now(),
            wait => waits.extend(wait),
        }
        self.keep_in_view();
        self.read_ramp();
        self.tools.check_floating(&self.board.status);
        // Its marks are at true places.
        self.findings.tour.take_if(|_| !self.canvas.navigator.reach.lens.is_plain());
        if let Some(wait) = waits.into_iter().min() {
            self.context.request_repaint_after(wait);
        }
    }

    /// As [`Recovery::due_in`], unless a copy is being made.
    fn copy_due_in(&mut self) -> Option<Duration> {
        if self.jobs.is_running(JobKind::KeepCopy) {
            return None;
        }
        let status = &self.board.status;
        self.recovery
            .due_in(self.document.has_unsaved_drawing(status).then_some(status.timeline.drawing))
    }

    /// Brings the copy of unsaved drawing up to date, if it is behind.
    pub(super) fn keep_copy_now(&mut self) {
        if self.copy_due_in().is_some() {
            let view = self.saved_view();
            let work = self.recovery.keep(&self.board, view);
            self.jobs.start(JobKind::KeepCopy, work, Outcome::KeptCopy);
        }
    }

    /// Looks for the pattern again with each count, which comes only as often as the board can afford.
    fn keep_in_view(&mut self) {
        let (status, is_on) = (&self.board.status, self.preferences.settings.fit_while_running);
        let counted = status.counts.iter().rfind(|count| count.generation <= status.generation);
        let counted = counted.map(|count| count.generation.clone()).filter(|_| is_on);
        if !self.jobs.is_running(JobKind::KeepInView)
            && std::mem::replace(&mut self.fitted_at, counted.clone()) != counted
            && is_on
        {
            self.jobs.start(
                JobKind::KeepInView,
                checks::find_pattern(&self.board),
                Outcome::FoundToKeepInView,
            );
        }
    }

    /// Keeps the legend's figures up with the picture.
    fn read_ramp(&mut self) {
        let (Some((shading, _)), Some(picture)) =
            (&self.screen, self.board.status.pictures.first())
        else {
            return;
        };
        let is_wanted =
            self.preferences.settings.legend && legend::has_ramp(&picture.look, &picture.rule);
        let (before, reader) = (self.cards.ramp.latest, &mut self.cards.ramp);
        // A device that has failed is reported by the frame.
        if is_wanted
            && reader.update(shading).is_ok()
            && (!reader.knows(picture.serial) || reader.latest != before)
        {
            self.context.request_repaint_after(Duration::from_millis(50));
        }
    }
}
