//! The window. [`App`] is all of its behaviour, and needs no display; `shell` gives it one.
//!
//! `App` is made of parts that each own their state. Keys, panels and dialogs read that state and
//! return [`Intent`]s, which `perform` carries out after the frame is laid out. What takes a while
//! is a job, whose [`Outcome`] `arrivals` takes in. The board changes only by a [`Command`].

mod action;
mod advice;
mod arrivals;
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
mod filing;
mod gesture;
mod housekeeping;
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
use dialogs::{Dialog, Dialogs};
use editor::Editor;
use files::document::Document;
use files::opening;
use files::recovery::Recovery;
use files::rule_watch::RuleWatch;
use files::saved_view::SavedView;
use input::Input;
use intent::Intent;
use jobs::{JobKind, Jobs};
use layout::Layout;
use live_board::LiveBoard;
use look::style;
use notices::Notices;
use options::preferences::Preferences;
pub use options::settings::Folders;
use outcome::Outcome;
use panels::{Panels, Tab};
use questions::findings::Findings;
use scripting::Scripts;
use tabs::Tabs;
use tools::Tools;

use crate::big::Big;
use crate::engine::Backend;
use crate::engine::choice::EngineOptions;
use crate::error::Result;
use crate::scene::preset::Preset;
use crate::scene::request::Request;
use crate::space::Board;
use crate::unwind;
use crate::view::draw::{Layer, SharedShading};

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
}
