//! The window. [`App`] is all of its behaviour, and needs no display; `shell` gives it one.
//!
//! `App` is made of parts that each own their state. Keys, panels and dialogs read that state and
//! return [`Intent`]s, which `perform` carries out after the frame is laid out. What takes a while
//! is a job, and comes back as an [`Outcome`]. The board changes only by a [`Command`].

mod action;
mod advice;
mod browser;
mod building;
mod canvas;
mod cards;
mod chooser;
mod clipboard;
mod dialogs;
mod dilemma;
pub mod display;
mod editor;
mod files;
mod gesture;
mod input;
mod intent;
mod inventing;
mod jobs;
mod keys;
mod layout;
mod live_board;
mod look;
mod notices;
mod options;
mod outcome;
mod panels;
mod perform;
mod places;
mod questions;
mod saving;
mod screen;
mod scripting;
mod tabs;
#[cfg(test)]
mod tests;
mod thumbnails;
mod tools;

use std::time::Duration;

use action::Action;
use browser::Browser;
use canvas::{Canvas, Framing};
use cards::Cards;
use chooser::Answer;
use dialogs::{Dialog, Dialogs};
use editor::Editor;
use files::document::{Document, Saved};
use files::opening::Opened;
use files::recovery::Recovery;
use files::rule_watch::RuleWatch;
use files::saved_view::SavedView;
use input::Input;
use intent::Intent;
use jobs::{JobKind, Jobs};
use layout::Layout;
use live_board::LiveBoard;
use notices::Notices;
use options::preferences::Preferences;
pub use options::settings::Folders;
use outcome::Outcome;
use panels::{Panels, Tab};
use questions::checks::Found;
use questions::findings::Findings;
use scripting::Scripts;
use tabs::Tabs;
use tools::Tools;

use crate::big::Big;
use crate::engine::Backend;
use crate::engine::choice::EngineOptions;
use crate::error::{Error, Result, shown};
use crate::live::{Command, Event, Rival};
use crate::scene::preset::Preset;
use crate::scene::request::Request;
use crate::scene::usual_soup;
use crate::space::{Board, Topology};
use crate::universe::edit::Edit;
use crate::unwind;
use crate::view::draw::{Layer, SharedShading};
use crate::view::legend;
use files::opening;
use look::style;
use questions::checks;

/// What the window starts with.
pub struct Start {
    pub backend: Backend,
    /// The options that any other engine is opened with.
    pub engine_options: EngineOptions,
    pub board: Board,
    pub request: Request,
    /// A grid to ask about, for which `board` only stands in.
    pub in_doubt: Option<Request>,
    pub warnings: Vec<String>,
    pub folders: Option<Folders>,
    /// Whether no board was asked for, so that the user is offered the scenes.
    pub is_welcome: bool,
}

pub struct App {
    context: egui::Context,
    board: LiveBoard,
    preferences: Preferences,
    document: Document,
    recovery: Recovery,
    rule_watch: RuleWatch,
    input: Input,
    canvas: Canvas,
    tools: Tools,
    findings: Findings,
    panels: Panels,
    dialogs: Dialogs,
    jobs: Jobs<Outcome>,
    notices: Notices,
    tabs: Tabs,
    browser: Browser,
    editor: Editor,
    cards: Cards,
    scripts: Scripts,
    /// The last board that was opened, if it was a scene.
    last_scene: Option<Preset>,
    /// What the window draws with, and the time from one of its frames to the next.
    screen: Option<(SharedShading, Duration)>,
    /// The generation at which the pattern was last looked for, to keep it in view.
    fitted_at: Option<Big>,
    /// Whether the user has asked to quit; that waits for saves to end.
    quitting: bool,
}

impl App {
    pub fn new(context: &egui::Context, start: Start) -> Result<Self> {
        let Start {
            backend,
            engine_options,
            board,
            request,
            in_doubt,
            warnings,
            folders,
            is_welcome,
        } = start;
        style::install(context);
        let (preferences, complaint) = Preferences::load(folders.as_ref());
        let (mut board, mut opened) = opening::prepare(board, Some(&request), warnings)?;
        let past = opened.past(None, &mut board, Some(&request));
        let history = preferences.settings.history_bytes();
        let board = LiveBoard::start(context, backend, engine_options, board, past, history)?;
        let mut app = Self {
            context: context.clone(),
            panels: Panels::new(&board.status),
            board,
            preferences,
            document: Document::default(),
            recovery: Recovery::new(folders.as_ref()),
            rule_watch: RuleWatch::default(),
            input: Input::default(),
            canvas: Canvas::default(),
            tools: Tools::default(),
            findings: Findings::default(),
            dialogs: Dialogs::default(),
            jobs: Jobs::new(context),
            notices: Notices::new(context),
            tabs: Tabs::default(),
            browser: Browser::default(),
            editor: Editor::default(),
            cards: Cards::default(),
            scripts: Scripts::default(),
            last_scene: None,
            screen: None,
            fitted_at: None,
            quitting: false,
        };
        if app.recovery.orphan().is_some() {
            app.dialogs.open(Dialog::Recover);
        }
        app.show_opened(opened);
        if is_welcome {
            app.cards.shows_gallery = true;
            app.canvas.navigator.frame(app.board.status.board, Framing::CloseUp);
        }
        if let Some(request) = in_doubt {
            app.open(opening::Source::Request(request));
        }
        if let Some(complaint) = complaint {
            app.notices.error(complaint);
        }
        Ok(app)
    }

    /// Runs one frame, and returns what to draw under it.
    pub fn frame(&mut self, ui: &mut egui::Ui) -> Vec<Layer> {
        self.guarded(Self::catch_up);
        let mut intents: Vec<Intent> = Vec::new();
        self.guarded(|app: &mut Self| {
            if app.give_script_input() && !app.dialogs.is_open() {
                intents = app.input.read(&app.context);
            }
        });
        let mut layers: Vec<Layer> = Vec::new();
        self.guarded(|app: &mut Self| layers = app.lay_out(ui, &mut intents));
        for intent in intents {
            self.guarded(|app: &mut Self| app.carry_out(intent));
        }
        self.guarded(Self::housekeep);
        layers
    }

    /// What a frame does that cannot wait until there is one.
    pub fn work_unseen(&mut self) {
        self.guarded(Self::catch_up);
        self.guarded(Self::housekeep);
    }

    pub fn title(&self) -> String {
        format!("{} - agar", self.document.title(&self.board.status))
    }

    pub fn ask_to_quit(&mut self) {
        self.carry_out(Intent::Do(Action::Quit));
    }

    pub fn has_finished(&self) -> bool {
        self.quitting && !self.jobs.is_running(JobKind::Save)
    }

    /// Keeps the settings, and leaves nothing to recover.
    pub fn close(&mut self) {
        self.end_script();
        self.scripts = Scripts::default();
        self.jobs.finish();
        self.tabs.close_all(self.quitting);
        self.screen = None;
        if self.quitting {
            self.recovery.clear();
        }
        if let Err(error) = self.preferences.flush() {
            // The window has gone, so the log is the only place to complain.
            tracing::error!("the settings were not kept: {error}");
        }
    }

    /// Reports a panic in `work` as a bug. The board is on a thread of its own, and is not harmed.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        let outcome = unwind::as_bug(|| {
            work(self);
            Ok(())
        });
        if let Err(bug) = outcome {
            self.notices.error(bug.to_string());
        }
    }

    fn lay_out(&mut self, ui: &mut egui::Ui, intents: &mut Vec<Intent>) -> Vec<Layer> {
        self.canvas.set_presses(self.scripts.presses());
        let layout = Layout {
            script: self.scripts.banner(),
            status: &self.board.status,
            remote: self.board.remote(),
            settings: &self.preferences.settings,
            board_name: &self.document.name(&self.board.status),
            path: self.document.path(),
            tabs: (&self.tabs.names(self.document.title(&self.board.status)), self.tabs.shown),
            browser: &mut self.browser,
            editor: &mut self.editor,
            cards: &mut self.cards,
            jobs: &self.jobs.running(),
            findings: &self.findings,
            tools: &mut self.tools,
            canvas: &mut self.canvas,
            panels: &mut self.panels,
            dialogs: &mut self.dialogs,
            notices: &mut self.notices,
        };
        layout.show(ui, intents)
    }

    /// Takes in what other threads have done since the last frame.
    fn catch_up(&mut self) {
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

    fn show_opened(&mut self, opened: Opened) {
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

    fn show_tab(&mut self, tab: Tab) {
        self.panels.tab = tab;
        self.preferences.settings.panel = true;
    }

    fn saved_view(&self) -> SavedView {
        let navigator = &self.canvas.navigator;
        let view = SavedView::new(
            navigator.camera,
            navigator.reach.lens.clone(),
            &self.preferences.settings,
        );
        SavedView { bookmarks: self.document.bookmarks.clone(), ..view }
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
    fn keep_copy_now(&mut self) {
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

    fn housekeep(&mut self) {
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
}
