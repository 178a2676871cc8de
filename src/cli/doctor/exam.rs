//! Runs checks and timings so that none can keep the others from running, or the report from coming.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::findings::Notebook;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, TIME_TO_LET_GO};
use crate::progress::Progress;
use crate::unwind::as_bug;

pub const OUT_OF_TIME: &str = "time ran out";

pub struct Exam {
    /// The adapter itself is not kept, as it may hold a lost device.
    adapter: wgpu::AdapterInfo,
    gpu: Option<Gpu>,
    /// Whether a job has failed on that device.
    is_spoilt: bool,
    pub notebook: Notebook,
    /// Nothing starts after this, and timings stop at it.
    pub deadline: Instant,
}

impl Exam {
    pub fn new(adapter: wgpu::Adapter, notebook: Notebook) -> Self {
        let adapter = adapter.get_info();
        Self { adapter, gpu: None, is_spoilt: false, notebook, deadline: Instant::now() }
    }

    /// A device on which nothing has failed.
    fn device(&mut self) -> Result<Gpu> {
        let is_spoilt = std::mem::take(&mut self.is_spoilt);
        let retired = self.gpu.take_if(|_| is_spoilt).map(|spoilt: Gpu| spoilt.retire());
        let gpu = match (&self.gpu, retired) {
            (Some(gpu), _) => gpu.clone(),
            (None, Some(retired)) => retired.reopen(TIME_TO_LET_GO, || ())?,
            (None, None) => Gpu::open_described(&self.adapter, false)?,
        };
        Ok(self.gpu.insert(gpu).clone())
    }

    /// Runs `job`. The outer error is a panic, or the device's fault; the inner one is the job's own.
    fn attempt<T>(&mut self, job: impl FnOnce(&Gpu) -> Result<T>) -> Result<Result<T>> {
        let outcome = as_bug(|| {
            let gpu = self.device()?;
            // Calls into wgpu may panic once the device is lost, and then the loss is the cause.
            let outcome = as_bug(|| Ok(job(&gpu)));
            gpu.probe().and(outcome)
        });
        self.is_spoilt |= outcome.is_err();
        outcome
    }

    fn may_begin(&self, name: &str) -> bool {
        let has_time = Instant::now() < self.deadline;
        if has_time {
            self.notebook.begin(name);
        } else {
            self.notebook.skip(name, OUT_OF_TIME);
        }
        has_time
    }

    /// Runs a check, which returns what it found wrong. Says whether it ran and passed.
    pub fn check(&mut self, name: &str, job: impl FnOnce(&Gpu) -> Result<Option<String>>) -> bool {
        if !self.may_begin(name) {
            return false;
        }
        let cause = self.attempt(job).flatten().unwrap_or_else(|error| Some(error.to_string()));
        let has_passed = cause.is_none();
        self.is_spoilt |= !has_passed;
        self.notebook.record(name, cause);
        has_passed
    }

    /// Runs a timing, which is cancelled at the deadline. A board that the device refuses is
    /// skipped, but a panic or a lost device is a failed check.
    pub fn time<T>(
        &mut self,
        name: &str,
        job: impl FnOnce(&Gpu, &Progress) -> Result<T>,
    ) -> Option<T> {
        if !self.may_begin(name) {
            return None;
        }
        match until(self.deadline, |progress| self.attempt(|gpu| job(gpu, progress))) {
            Ok(Ok(figures)) => return Some(figures),
            Ok(Err(Error::Cancelled)) => self.notebook.skip(name, OUT_OF_TIME),
            Ok(Err(refusal)) => self.notebook.skip(name, &refusal.to_string()),
            Err(fault) => self.notebook.record(name, Some(fault.to_string())),
        }
        None
    }
}

fn time_to(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}

/// Runs `job` with a progress that is cancelled at `deadline`.
fn until<T>(deadline: Instant, job: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            if ended.recv_timeout(time_to(deadline)) == Err(RecvTimeoutError::Timeout) {
                progress.cancel();
            }
        });
        let _running = running;
        job(progress)
    })
}

/// Runs `work` on a thread of its own, and says whether it ended by `deadline`. If not, what it
/// was doing is a failed check, and the thread is still there.
pub fn supervise(
    notebook: &Notebook,
    deadline: Instant,
    work: impl FnOnce() + Send + 'static,
) -> bool {
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || {
        let outcome = as_bug(|| {
            work();
            Ok(())
        });
        // Nobody is listening after the deadline.
        let _ = sender.send(outcome);
    });
    let outcome = ended.recv_timeout(time_to(deadline));
    let cause = match &outcome {
        Ok(Ok(())) => return true,
        Ok(Err(bug)) => bug.to_string(),
        Err(_) => "it did not end; the driver may have hung".into(),
    };
    let latest = notebook.open().latest.clone();
    notebook.record(&latest, Some(cause));
    notebook.skip("everything else", &format!("it comes after \"{latest}\""));
    outcome.is_ok()
}
