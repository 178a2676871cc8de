//! The window. [`App`] is all of its behaviour, and needs no display; `shell` gives it one.
//!
//! Panels read the state and return [`Intent`]s, which `App` carries out between frames.

mod action;
mod canvas;
mod checks;
mod chooser;
mod dialogs;
mod files;
pub mod frames;
pub mod icon;
mod inspector;
mod jobs;
mod layout;
mod minimap;
mod navigation;
mod overlay;
mod panels;
mod perform;
mod recovery;
mod selection;
mod settings;
pub mod shell;
mod style;
mod surface;
#[cfg(test)]
mod tests;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use action::Action;
use canvas::Canvas;
use dialogs::Dialog;
use files::Document;
use jobs::{Jobs, Outcome};
use panels::Panels;
use recovery::Recovery;
pub use settings::Folders;
use settings::{Settings, SettingsFile};
use tools::Tools;

use crate::engine::Backend;
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::live::{Command, Event, Live, Status};
use crate::priority::giving_way;
use crate::rule::Rule;
use crate::scene::request::Request;
use crate::scene::scene::Scene;
use crate::space::Cells;
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;
use crate::view::draw::Layer;

/// Something that the user wants done.
pub enum Intent {
    Do(Action),
    Send(Command),
    /// A gesture of its own.
    Edit(Edit),
    Open(Request),
    Engine(EngineKind),
    /// Loads text from the clipboard as the board.
    OpenText(String),
    /// Takes text from the clipboard as a pattern to place.
    PasteText(String),
    /// Takes up a pattern to place, made for this rule.
    Hold(Arc<Cells>, Rule),
    /// Centres the view on a cell, from close by.
    Visit([i64; 2]),
    /// Asks for a file's name, for one of several purposes.
    Choose(chooser::Purpose),
    Use(chooser::Purpose, PathBuf),
    Restore,
    /// Carries on, though that discards unsaved drawing.
    Confirmed(Box<Intent>),
    /// Saves, and then carries on.
    SaveThen(Box<Intent>),
}

/// What the window starts with.
pub struct Start {
    pub backend: Backend,
    /// For changing to another engine.
    pub setup: EngineOptions,
    pub scene: Scene,
    pub request: Request,
    pub warnings: Vec<String>,
    pub folders: Option<Folders>,
}

/// A message over the board. An error stays until it is dismissed.
struct Notice {
    text: String,
    is_error: bool,
    since: Instant,
}

pub struct App {
    context: egui::Context,
    setup: EngineOptions,
    live: Live,
    status: Status,
    settings: Settings,
    settings_file: SettingsFile,
    document: Document,
    recovery: Recovery,
    canvas: Canvas,
    tools: Tools,
    panels: Panels,
    jobs: Jobs,
    dialog: Option<Dialog>,
    notices: Vec<Notice>,
    /// The rule that hex mode goes back to.
    other_lattices_rule: Option<Rule>,
    /// Whether the user has asked to quit; that waits for saves to end.
    quitting: bool,
    /// Whether the next text from the clipboard is to be opened, not pasted.
    opens_clipboard: bool,
    /// Set once the system's file dialog has failed to appear.
    typed_paths_only: bool,
    frames_per_second: f64,
}

impl App {
    pub fn new(context: &egui::Context, start: Start) -> Result<Self> {
        let (settings_file, settings, complaint) = SettingsFile::load(start.folders.as_ref());
        style::install(context);
        let opening = files::Opening::new(&start.scene, Some(&start.request), start.warnings);
        let history = settings.history_bytes();
        let explorer = giving_way(|| Explorer::new(start.backend, start.scene, history))?;
        let (status, waker) = (Status::new(&explorer), context.clone());
        let recovery = Recovery::new(start.folders.as_ref());
        let mut app = Self {
            context: context.clone(),
            setup: start.setup,
            live: Live::start(explorer, move || waker.request_repaint()),
            panels: Panels::new(&status),
            status,
            settings,
            settings_file,
            document: Document::default(),
            dialog: recovery.orphan().map(|_| Dialog::Recover),
            recovery,
            canvas: Canvas::default(),
            tools: Tools::default(),
            jobs: Jobs::new(context),
            notices: Vec::new(),
            other_lattices_rule: None,
            quitting: false,
            opens_clipboard: false,
            typed_paths_only: false,
            frames_per_second: 0.0,
        };
        app.tell_board_settings(None);
        app.opened(opening);
        complaint.into_iter().for_each(|text| app.notify(text, true));
        Ok(app)
    }

    /// Runs one frame, and returns what to draw under it.
    pub fn frame(&mut self, ui: &mut egui::Ui) -> Vec<Layer> {
        self.catch_up();
        let before = self.settings.clone();
        let mut intents = self.read_input();
        let layers = self.lay_out(ui, &mut intents);
        intents.into_iter().for_each(|intent| self.carry_out(intent));
        if self.settings != before {
            self.tell_board_settings(Some(&before));
            self.context.request_repaint();
        }
        self.housekeep();
        layers
    }

    /// What a frame does that cannot wait until there is one.
    pub fn work_unseen(&mut self) {
        self.catch_up();
        self.housekeep();
    }

    pub fn title(&self) -> String {
        format!("{}{} - agar", if self.has_unsaved_drawing() { "*" } else { "" }, self.board_name())
    }

    pub fn count_frame(&mut self, since_last: Duration) {
        const SMOOTHING: f64 = 0.5;
        let seconds = since_last.as_secs_f64().max(1e-4);
        self.frames_per_second +=
            (1.0 / seconds - self.frames_per_second) * (seconds / SMOOTHING).min(1.0);
    }

    pub fn ask_to_quit(&mut self) {
        self.carry_out(Intent::Do(Action::Quit));
        self.context.request_repaint();
    }

    pub fn has_finished(&self) -> bool {
        self.quitting && !self.jobs.is_saving()
    }

    /// Keeps the settings, and leaves nothing to recover.
    pub fn close(&mut self) {
        self.jobs.finish();
        if self.quitting {
            self.recovery.clear();
        }
        // The window has gone, and with it the place to complain.
        let _ = self.settings_file.flush(&self.settings);
    }

    fn send(&self, command: Command) {
        self.live.remote.send(command);
    }

    fn notify(&mut self, text: impl Into<String>, is_error: bool) {
        const MOST_NOTICES: usize = 4;
        let text = text.into();
        self.notices.retain(|notice| notice.text != text);
        self.notices.push(Notice { text, is_error, since: Instant::now() });
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
        self.context.request_repaint();
    }

    /// Takes in what other threads have done since the last frame.
    fn catch_up(&mut self) {
        // Outcomes come first: the status that follows an opened board is then never older than it.
        let outcomes: Vec<Outcome> = self.jobs.take_outcomes();
        if let Some(status) = self.live.take_status() {
            if status.world.size != self.status.world.size {
                self.canvas.navigator.board_resized(self.status.world.size, status.world.size);
                self.tools.selection = None;
            }
            self.status = status;
        }
        outcomes.into_iter().for_each(|outcome| outcome(self));
        for event in self.live.take_events() {
            match event {
                Event::Failed(text) => {
                    self.panels.rule.revert();
                    self.notify(text, true);
                }
                Event::Notice(text) => self.notify(text, false),
                Event::Moved(region) => self.tools.selection = region,
            }
        }
    }

    /// Sends the board's thread those of its settings that differ from `before`.
    fn tell_board_settings(&self, before: Option<&Settings>) {
        let now = &self.settings;
        if before.is_none_or(|before| before.speed != now.speed) {
            self.send(Command::Speed(now.speed));
        }
        if before.is_none_or(|before| before.pause_when_settled != now.pause_when_settled) {
            self.send(Command::PauseWhenSettled(now.pause_when_settled));
        }
        if before.is_none_or(|before| before.history_mebibytes != now.history_mebibytes) {
            self.send(Command::Budget(now.history_bytes()));
        }
        self.context.set_theme(now.appearance.preference());
    }

    fn housekeep(&mut self) {
        const NOTICE_LASTS: Duration = Duration::from_secs(7);
        self.notices.retain(|notice| notice.is_error || notice.since.elapsed() < NOTICE_LASTS);
        let fading = self.notices.iter().filter(|notice| !notice.is_error);
        let mut waits: Vec<Duration> =
            fading.map(|notice| NOTICE_LASTS.saturating_sub(notice.since.elapsed())).collect();
        match self.settings_file.keep(&self.settings) {
            Ok(wait) => waits.extend(wait),
            Err(error) => self.notify(format!("Settings will not be remembered: {error}"), true),
        }
        waits.extend(self.keep_recovery_file());
        if let Some(wait) = waits.into_iter().min() {
            self.context.request_repaint_after(wait);
        }
    }
}
