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
    /// It waits for the user, so nothing waits for it.
    FileDialog,
    Copy,
    Paste,
    ChangeEngine,
    FindPattern,
    Identify,
    Census,
    Find,
    Verify,
    OpenRival,
    Trace,
}

impl JobKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Opening",
            Self::Save => "Saving",
            Self::Export => "Exporting",
            Self::Share => "Drawing the view",
            Self::KeepInView => "Fitting the view",
            Self::KeepCopy => "Keeping a copy of unsaved drawing",
            Self::FileDialog => "The file dialog",
            Self::Copy => "Copying",
            Self::Paste => "Pasting",
            Self::ChangeEngine => "Changing the engine",
            Self::FindPattern => "Finding the pattern",
            Self::Identify => "Identifying",
            Self::Census => "The census",
            Self::Find => "Finding copies",
            Self::Verify => "Verifying",
            Self::OpenRival => "Opening the second engine",
            Self::Trace => "Tracing the difference",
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
}

/// The jobs that run. Each ends in an `O`, or in an error.
pub struct Jobs<O> {
    context: egui::Context,
    running: Vec<Running<O>>,
    started: u64,
}

impl<O: Send + 'static> Jobs<O> {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), running: Vec::new(), started: 0 }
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
        self.running.push(Running { job, thread, outcome });
        self.context.request_repaint();
    }

    pub fn running(&self) -> Vec<Job> {
        self.running.iter().map(|running: &Running<O>| running.job.clone()).collect()
    }

    pub fn is_running(&self, kind: JobKind) -> bool {
        self.running.iter().any(|running: &Running<O>| running.job.kind == kind)
    }

    pub fn cancel(&self, id: JobId) {
        if let Some(running) = self.running.iter().find(|running| running.job.id == id) {
            running.job.progress.cancel();
        }
    }

    /// Cancels the jobs of a `kind` that nobody wants any more.
    pub fn cancel_all(&self, kind: JobKind) {
        for running in self.running.iter().filter(|running| running.job.kind == kind) {
            running.job.progress.cancel();
        }
    }

    pub fn take_finished(&mut self) -> Vec<(JobKind, Result<O>)> {
        let mut finished: Vec<(JobKind, Result<O>)> = Vec::new();
        self.running.retain(|running: &Running<O>| {
            let outcome = match running.outcome.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => {
                    Err(Error::Bug { message: "its thread gave no answer".into(), place: None })
                }
                Ok(outcome) => outcome,
            };
            finished.push((running.job.kind, outcome));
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
