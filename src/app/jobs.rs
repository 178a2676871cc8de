//! Work that takes a while, each piece on a thread of its own.

use std::thread::JoinHandle;
use std::time::Instant;

use super::App;
use crate::error::{Error, Result};
use crate::progress::Progress;

/// What a finished job does to the window.
pub type Outcome = Box<dyn FnOnce(&mut App) + Send>;

pub fn outcome(apply: impl FnOnce(&mut App) + Send + 'static) -> Result<Outcome> {
    Ok(Box::new(apply))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Shown with its progress; can be cancelled.
    Task,
    /// The same, but quitting waits for it.
    Save,
    /// Not shown.
    Quiet,
    /// Waits for the user, so it is neither shown nor waited for.
    Dialog,
}

pub struct Job {
    pub label: &'static str,
    pub kind: Kind,
    pub progress: Progress,
    pub started: Instant,
    thread: JoinHandle<()>,
    result: std::sync::mpsc::Receiver<Result<Outcome>>,
}

pub struct Jobs {
    context: egui::Context,
    pub running: Vec<Job>,
}

impl Jobs {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), running: Vec::new() }
    }

    pub fn start(
        &mut self,
        label: &'static str,
        kind: Kind,
        work: impl FnOnce(&Progress) -> Result<Outcome> + Send + 'static,
    ) {
        let (progress, context) = (Progress::default(), self.context.clone());
        let ((sender, result), watched) = (std::sync::mpsc::channel(), progress.clone());
        let thread = std::thread::spawn(move || {
            crate::priority::give_way();
            let _ = sender.send(work(&watched));
            context.request_repaint();
        });
        self.running.push(Job { label, kind, progress, started: Instant::now(), thread, result });
        self.context.request_repaint();
    }

    pub fn is_running(&self, label: &str) -> bool {
        self.running.iter().any(|job| job.label == label)
    }

    pub fn is_saving(&self) -> bool {
        self.running.iter().any(|job| job.kind == Kind::Save)
    }

    /// A job that failed becomes a message. A failed save also calls off quitting.
    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        self.running.retain(|job| {
            let (label, kind) = (job.label, job.kind);
            let failure = match job.result.try_recv() {
                Err(std::sync::mpsc::TryRecvError::Empty) => return true,
                Ok(Ok(outcome)) => {
                    outcomes.push(outcome);
                    return false;
                }
                Ok(Err(Error::Cancelled)) => (format!("{label} was cancelled."), false),
                Ok(Err(error)) => (format!("{label} failed: {error}"), true),
                Err(_) => (format!("{label} stopped unexpectedly."), true),
            };
            outcomes.push(Box::new(move |app| {
                app.quitting &= kind != Kind::Save;
                app.notify(failure.0, failure.1);
            }));
            false
        });
        outcomes
    }

    /// Cancels what runs, and waits, so that no file is left half made.
    pub fn finish(&mut self) {
        self.running
            .iter()
            .filter(|job| job.kind != Kind::Save)
            .for_each(|job| job.progress.cancel());
        self.running
            .drain(..)
            .filter(|job| job.kind != Kind::Dialog)
            .for_each(|job| drop(job.thread.join()));
    }
}
