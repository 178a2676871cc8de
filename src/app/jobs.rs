//! Work that takes a while, each piece on a thread of its own.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::JoinHandle;
use std::time::Instant;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::{priority, unwind};

/// What a job does. It owns all that it needs, and so cannot touch the window.
pub trait Work<T>: FnOnce(&Progress) -> Result<T> + Send + 'static {}

impl<T, F: FnOnce(&Progress) -> Result<T> + Send + 'static> Work<T> for F {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    Open,
    /// Quitting waits for it.
    Save,
    Export,
    Share,
    KeepInView,
    KeepCopy,
    /// This job waits for the user, so nothing may wait for it.
    FileDialog,
    Copy,
    Cut,
    Paste,
    ReadRule,
    ChangeEngine,
    FindPattern,
    Identify,
    Census,
    Find,
    Lively,
    Verify,
    OpenRival,
    ReadRival,
    Trace,
}

impl JobKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Open | Self::ReadRule | Self::ReadRival => "Opening",
            Self::Save => "Saving",
            Self::Export => "Exporting",
            Self::Share => "Drawing the view",
            Self::KeepInView => "Fitting the view",
            Self::KeepCopy => "Keeping a copy of unsaved drawing",
            Self::FileDialog => "The file dialog",
            Self::Copy => "Copying",
            Self::Cut => "Cutting",
            Self::Paste => "Pasting",
            Self::ChangeEngine => "Changing the engine",
            Self::FindPattern => "Finding the pattern",
            Self::Identify => "Identifying",
            Self::Census => "The census",
            Self::Find => "Finding copies",
            Self::Lively => "Looking for activity",
            Self::Verify => "Verifying",
            Self::OpenRival => "Opening the second engine",
            Self::Trace => "Tracing the difference",
        }
    }

    /// Whether its answer is of use only to the board that was on show when it started.
    fn is_for_one_board(self) -> bool {
        match self {
            Self::KeepInView
            | Self::Cut
            | Self::ReadRule
            | Self::FindPattern
            | Self::Identify
            | Self::Census
            | Self::Find
            | Self::Lively
            | Self::Verify
            | Self::OpenRival
            | Self::ReadRival
            | Self::Trace => true,
            Self::Open
            | Self::Save
            | Self::Export
            | Self::Share
            | Self::KeepCopy
            | Self::FileDialog
            | Self::Copy
            | Self::Paste
            | Self::ChangeEngine => false,
        }
    }

    /// Whether the status bar shows its progress, with a button that cancels it.
    pub fn is_shown(self) -> bool {
        !matches!(self, Self::KeepCopy | Self::FileDialog | Self::KeepInView)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId(u64);

#[derive(Clone)]
pub struct Job {
    pub id: JobId,
    pub kind: JobKind,
    pub progress: Progress,
    pub started: Instant,
}

struct Running<O> {
    job: Job,
    thread: JoinHandle<()>,
    outcome: Receiver<Result<O>>,
    /// Whether it was cancelled by the window and not by the user, who need not hear of that.
    is_unwanted: bool,
    /// How often the board had given way to another when it started.
    boards_before: u64,
}

/// A job that has ended.
pub struct Finished<O> {
    pub kind: JobKind,
    pub outcome: Result<O>,
    boards_before: u64,
}

/// The jobs that run. Each ends in an `O`, or in an error.
pub struct Jobs<O> {
    context: egui::Context,
    running: Vec<Running<O>>,
    started: u64,
    /// The explorer's number for the board on show, and how often that has changed.
    board: u64,
    boards_before: u64,
}

impl<O: Send + 'static> Jobs<O> {
    pub fn new(context: &egui::Context) -> Self {
        Self {
            context: context.clone(),
            running: Vec::new(),
            started: 0,
            board: 0,
            boards_before: 0,
        }
    }

    /// A panic in `work` ends the job with [`Error::Bug`].
    pub fn start<T: 'static>(&mut self, kind: JobKind, work: impl Work<T>, outcome_of: fn(T) -> O) {
        self.started += 1;
        let progress = Progress::default();
        let id = JobId(self.started);
        let job = Job { id, kind, progress: progress.clone(), started: Instant::now() };
        let (sender, outcome) = mpsc::channel();
        let context = self.context.clone();
        let thread = std::thread::spawn(move || {
            priority::give_way();
            // Nobody listens once the window has closed.
            let _ = sender.send(unwind::as_bug(|| work(&progress)).map(outcome_of));
            context.request_repaint();
        });
        self.running.push(Running {
            job,
            thread,
            outcome,
            is_unwanted: false,
            boards_before: self.boards_before,
        });
        self.context.request_repaint();
    }

    pub fn running(&self) -> Vec<Job> {
        self.wanted().cloned().collect()
    }

    fn wanted(&self) -> impl Iterator<Item = &Job> {
        self.running.iter().filter(|running| !running.is_unwanted).map(|running| &running.job)
    }

    pub fn is_running(&self, kind: JobKind) -> bool {
        self.wanted().any(|job: &Job| job.kind == kind)
    }

    /// Whether even those that nobody wants have ended.
    #[cfg(test)]
    pub fn have_all_ended(&self) -> bool {
        self.running.is_empty()
    }

    pub fn cancel(&self, id: JobId) {
        if let Some(running) = self.running.iter().find(|running| running.job.id == id) {
            running.job.progress.cancel();
        }
    }

    /// Cancels the jobs of a `kind` that nobody wants any more.
    pub fn cancel_all(&mut self, kind: JobKind) {
        self.call_off(|own: JobKind| own == kind);
    }

    fn call_off(&mut self, is_unwanted: impl Fn(JobKind) -> bool) {
        for running in self.running.iter_mut().filter(|running| is_unwanted(running.job.kind)) {
            running.job.progress.cancel();
            running.is_unwanted = true;
        }
    }

    /// Notes which `board` is on show. If it is another, the jobs for the last one are cancelled.
    pub fn follow(&mut self, board: u64) {
        if std::mem::replace(&mut self.board, board) != board {
            self.boards_before += 1;
            self.call_off(JobKind::is_for_one_board);
        }
    }

    /// Whether another board has been on show since the job started.
    pub fn is_late(&self, finished: &Finished<O>) -> bool {
        finished.boards_before != self.boards_before
    }

    /// Whether its answer, or its failure, is about a board that has gone.
    pub fn is_obsolete(&self, finished: &Finished<O>) -> bool {
        self.is_late(finished) && finished.kind.is_for_one_board()
    }

    pub fn take_finished(&mut self) -> Vec<Finished<O>> {
        let mut finished: Vec<Finished<O>> = Vec::new();
        self.running.retain(|running: &Running<O>| {
            let outcome = match running.outcome.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => {
                    Err(Error::Bug { message: "its thread gave no answer".into(), place: None })
                }
                Ok(outcome) => outcome,
            };
            if !(running.is_unwanted && matches!(outcome, Err(Error::Cancelled))) {
                let (kind, boards_before) = (running.job.kind, running.boards_before);
                finished.push(Finished { kind, outcome, boards_before });
            }
            false
        });
        finished
    }

    /// Cancels all but saves, and waits, so that no file is left half made.
    pub fn finish(&mut self) {
        for Running { job, .. } in &self.running {
            if job.kind != JobKind::Save {
                job.progress.cancel();
            }
        }
        for Running { job, thread, .. } in self.running.drain(..) {
            if job.kind != JobKind::FileDialog {
                // A panic has been logged by the thread itself.
                let _ = thread.join();
            }
        }
    }
}
