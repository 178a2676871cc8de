//! Takes in what other threads have done: the board's status and events, and the outcomes of jobs.

use super::canvas::Framing;
use super::chooser::Answer;
use super::dialogs::Dialog;
use super::files::document::{Document, Saved};
use super::files::opening::Opened;
use super::intent::Intent;
use super::jobs::JobKind;
use super::outcome::Outcome;
use super::panels::Tab;
use super::questions::checks::{self, Found};
use super::{App, gesture};
use crate::error::{Error, shown};
use crate::live::{Command, Event, Rival};
use crate::scene::usual_soup;
use crate::space::Topology;
use crate::universe::edit::Edit;

impl App {
    /// Takes in what other threads have done since the last frame.
    pub(super) fn catch_up(&mut self) {
        // Outcomes are taken first: the status that follows an opened board is then never older than it.
        let finished = self.jobs.take_finished();
        let before = self.board.update();
        self.jobs.follow(self.board.status.board);
        if let Some(before) = before
            && before.board == self.board.status.board
            && before.world.topology != self.board.status.world.topology
        {
            self.topology_changed(before.world.topology);
        }
        self.tabs.update();
        self.serve_script();
        self.trace_difference();
        if let Some(path) = self.rule_watch.changed(&self.board.status.world.rule, &self.context) {
            self.read_rule(path);
        }
        self.editor.follow(&self.board.status.world.rule);
        if let Some(rule) = self.editor.work(&self.context) {
            self.change_rule(gesture::next(), rule);
        }
        for job in finished {
            if self.jobs.is_obsolete(&job) {
                continue;
            }
            let (kind, is_late) = (job.kind, self.jobs.is_late(&job));
            match job.outcome {
                Ok(Outcome::Chosen(Answer::Path(purpose, _)))
                    if is_late && purpose.is_for_one_board() =>
                {
                    self.notices.error("Another board is on show now, so that file was not used.");
                }
                Ok(outcome) => self.guarded(|app: &mut Self| app.take_in(outcome)),
                Err(error) => self.job_failed(kind, &error),
            }
        }
        for event in self.board.take_events() {
            match event {
                Event::Failed(text) => {
                    self.panels.rule.revert();
                    self.tools.gesture = None;
                    self.notices.error(text);
                }
                Event::Notice(text) => self.notices.tell(text),
                Event::Returned(board) => self.show_again(board),
            }
        }
    }

    /// Sets out to trace a comparison's difference as soon as it has one.
    fn trace_difference(&mut self) {
        let tracer = &mut self.panels.compare.tracer;
        if tracer.follow(self.board.status.comparison.as_ref()) {
            self.jobs.cancel_all(JobKind::Trace);
            if let Some(work) = tracer.work() {
                self.jobs.start(JobKind::Trace, work, Outcome::Traced);
            }
        }
    }

    fn topology_changed(&mut self, old: Topology) {
        let new = self.board.status.world.topology;
        if old.rect() != new.rect() {
            self.canvas.navigator.topology_changed(old, new);
            self.findings.clear();
            self.tools.selection = None;
        }
        if old.rect() != new.rect() && (old.is_endless() || new.is_endless()) {
            // A pattern that lay outside its new bounds has been moved to their middle.
            let work = checks::find_pattern(&self.board);
            self.jobs.start(JobKind::FindPattern, work, Outcome::FoundAgain);
        }
    }

    /// A save that failed also calls off quitting.
    fn job_failed(&mut self, kind: JobKind, error: &Error) {
        self.quitting &= kind != JobKind::Save;
        match error {
            Error::Cancelled => self.notices.tell(format!("{} was cancelled.", kind.label())),
            _ => self.notices.error(format!("{} failed: {error}", kind.label())),
        }
    }

    fn take_in(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Opened(opened) => self.show_opened(opened),
            Outcome::Restored(opened) => {
                self.show_opened(opened);
                self.document.forget_saving();
                self.recovery.adopt_orphan();
            }
            Outcome::InDoubt(prompt) => self.dialogs.open(Dialog::Marks(prompt)),
            Outcome::Saved(saved) => self.note_saved(saved),
            Outcome::Undecided(dilemma, next) => {
                self.quitting = false;
                self.document.after_saving = next;
                self.dialogs.open(Dialog::WhichBoard(dilemma));
            }
            Outcome::Duplicated(opened) => {
                self.show_opened(opened);
                self.document.forget_saving();
            }
            Outcome::Written(messages) => self.notices.tell_each(messages),
            Outcome::KeptCopy(cost) => self.recovery.note_cost(cost),
            Outcome::Chosen(Answer::Path(purpose, path)) => {
                self.carry_out(Intent::Use(purpose, path));
            }
            Outcome::Chosen(Answer::Cancelled) => self.carry_out(Intent::CallOffSaving),
            Outcome::Chosen(Answer::NeverShown(question)) => {
                self.dialogs.typed_paths_only = true;
                self.dialogs.open(Dialog::path(&question));
            }
            Outcome::Copied(text) => self.carry_out(Intent::CopyText(text)),
            Outcome::Cut((text, rect)) => {
                self.carry_out(Intent::CopyText(text));
                self.carry_out(Intent::edit(Edit::Clear(rect)));
            }
            Outcome::CopiedView(image) => {
                self.notices.tell(format!(
                    "Copied the view, {} × {} pixels.",
                    image.width(),
                    image.height()
                ));
                self.context.copy_image(image);
            }
            Outcome::Pasted(pasted) => {
                self.notices.tell_each(pasted.warnings);
                self.carry_out(Intent::Hold(pasted.pattern, pasted.rule));
            }
            Outcome::Rule(rule) => self.take_rule_from_file(rule),
            Outcome::SavedRule((path, text)) => self.note_rule_saved(path, &text),
            Outcome::Engine(backend) => self.board.send(Command::Engine(Box::new(backend))),
            Outcome::Rival((rival, warnings)) => {
                self.notices.tell_each(warnings);
                self.board.send(Command::Compare(Some(rival)));
            }
            Outcome::RivalEngine(backend) => {
                self.board.send(Command::Compare(Some(Rival::Engine(Box::new(backend)))));
            }
            Outcome::Traced(traced) => {
                if let Some(finding) = self.panels.compare.tracer.take_in(traced)
                    && let Some(report) = &self.board.status.comparison
                {
                    self.notices
                        .error(finding.describe(report.names.each_ref().map(String::as_str)));
                }
            }
            Outcome::Found(found) => self.canvas.navigator.fit_pattern(found.board, found.bounds),
            Outcome::FoundAgain(found) => {
                let view = self.canvas.visible(&self.board.status.world);
                if found.pattern.is_some_and(|pattern| {
                    view.and_then(|view| view.intersection(pattern)).is_none()
                }) {
                    self.canvas.navigator.fit_pattern(found.board, found.bounds);
                }
            }
            Outcome::FoundToKeepInView(found) if !self.canvas.navigator.reach.lens.is_plain() => {
                self.canvas.navigator.fit_pattern(found.board, found.bounds);
            }
            Outcome::FoundToKeepInView(found) => {
                if let Some(pattern) =
                    found.pattern.filter(|_| found.board == self.board.status.board)
                {
                    self.canvas.navigator.keep_in_view(
                        pattern,
                        &self.board.status.world,
                        self.canvas.size,
                    );
                }
            }
            Outcome::FoundInSelection(Found { pattern: Some(pattern), .. }) => {
                self.tools.selection = Some(pattern)
            }
            Outcome::FoundToSelect(Found { pattern: None, .. }) | Outcome::FoundInSelection(_) => {
                self.notices.tell("There are no cells to select.")
            }
            Outcome::FoundToSelect(found) => {
                self.tools.selection = Some(self.board.status.world.topology.frame(found.pattern));
            }
            Outcome::Lively(places) => self.visit_next_of(&places),
            Outcome::Proposed((size, edges)) => self.panels.board.bounds.propose(size, edges),
            Outcome::Identified(identity) => {
                self.show_tab(Tab::Census);
                self.findings.identity = Some(identity);
            }
            Outcome::Counted(census) if census.is_of(&self.board.status) => {
                self.findings.take_census(census)
            }
            Outcome::FoundCopies(copies) if copies.is_of(&self.board.status) => {
                self.findings.take_copies(copies)
            }
            Outcome::Counted(_) | Outcome::FoundCopies(_) => {}
            Outcome::Verified(verdict) => {
                if verdict.differs_at.is_some() {
                    self.notices.error(&verdict.text);
                } else {
                    self.notices.tell(&verdict.text);
                }
                self.panels.compare.verdict = Some(verdict);
            }
        }
    }

    pub(super) fn show_opened(&mut self, opened: Opened) {
        let last_scene = std::mem::replace(&mut self.last_scene, opened.preset);
        opened.stage(last_scene, &mut self.preferences.settings, &mut self.tools);
        self.preferences.announce(&self.context, self.board.remote());
        self.panels.note_opened(opened.seed);
        if let Some(preset) = opened.story.filter(|preset| preset.is_soup()) {
            (self.panels.board.density, self.tools.options.mix) = usual_soup(preset);
        }
        self.findings.clear();
        self.canvas.navigator.frame(opened.board, opened.framing());
        if opened.runs_at_once() {
            self.board.send(Command::Run(true));
        }
        self.cards.shows_gallery = false;
        self.cards.story = opened.story;
        self.document
            .give_way_to(Document::opened(opened.path, opened.board), self.canvas.navigator.view());
        self.document.bookmarks = opened.view.bookmarks;
        self.document.bookmarks.retain(|(camera, _)| camera.scale > 0.0);
        if opened.has_lost_past {
            self.document.spare_file();
        }
        self.notices.forget_errors();
        self.notices.tell_each(opened.warnings);
    }

    /// Undoing or redoing has brought back the board with this number.
    fn show_again(&mut self, board: u64) {
        if self.document.board() == board {
            return;
        }
        let seen = self.document.return_to(board, self.canvas.navigator.view());
        self.canvas.navigator.frame(
            board,
            seen.map_or(Framing::Board, |(camera, lens)| Framing::Camera(camera, lens)),
        );
        self.panels.note_opened(None);
        self.findings.clear();
        // Undoing a script has put back the selection too.
        self.tools.selection.take_if(|_| self.scripts.step.is_none());
        self.cards.story = None;
    }

    fn note_saved(&mut self, saved: Saved) {
        self.notices.tell(format!("Saved {}", shown(&saved.path)));
        self.notices.tell_each(saved.warnings.clone());
        let is_own = self.document.note_saved(&saved);
        if is_own {
            self.preferences.settings.remember(&saved.path);
        }
        let Some(next) = saved.next else { return };
        if saved.is_picture {
            self.notices.tell("A picture does not keep your drawing, so the board stays open.");
        } else if saved.drawing.is_none() {
            self.notices
                .tell("That file does not hold all that you drew, so the board stays open.");
        } else if is_own {
            // If more has been drawn meanwhile, that is asked about in its turn.
            self.carry_out(*next);
        }
    }
}
