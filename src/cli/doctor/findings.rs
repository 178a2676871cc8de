//! What the doctor has found so far.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::frames::FrameTimes;
use crate::cli::suite::Case;
use crate::cli::terminal;
use crate::cli::timing::Timing;
use crate::engine::gpu::tune::TrialTable;
use crate::error::printable;

#[derive(Debug, Serialize)]
pub struct Checked {
    pub name: String,
    pub ok: bool,
    /// Why it failed.
    pub cause: Option<String>,
}

/// A check or a timing that has no result, through no fault of the device.
#[derive(Debug, Serialize)]
pub struct Skipped {
    pub name: String,
    pub why: String,
}

#[derive(Default)]
pub struct Findings {
    pub checks: Vec<Checked>,
    pub skipped: Vec<Skipped>,
    pub tuning: Option<TrialTable>,
    pub frames: Vec<FrameTimes>,
    pub suite: Vec<(Case, Timing)>,
    pub warnings: Vec<String>,
    /// The check or timing that was begun last.
    pub latest: String,
}

impl Findings {
    pub fn is_ok(&self) -> bool {
        self.checks.iter().all(|check| check.ok)
    }
}

/// Findings that can be read even if the thread that makes them never comes back.
#[derive(Clone, Default)]
pub struct Notebook {
    findings: Arc<Mutex<Findings>>,
    is_aloud: bool,
}

impl Notebook {
    /// One that tells standard error of each step and each failure at once, since a driver that
    /// crashes takes the report with it.
    pub fn aloud() -> Self {
        Self { is_aloud: true, ..Self::default() }
    }

    fn say(&self, text: &str) {
        if self.is_aloud {
            terminal::message(text);
        }
    }

    pub fn open(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Findings {
        std::mem::take(&mut self.open())
    }

    pub fn begin(&self, name: &str) {
        self.say(name);
        self.open().latest = name.into();
    }

    /// Notes a check, which has passed unless there is a `cause`.
    pub fn record(&self, name: &str, cause: Option<String>) {
        let cause = cause.as_deref().map(printable);
        if let Some(cause) = &cause {
            self.say(&format!("  failed: {cause}"));
        }
        self.open().checks.push(Checked { name: name.into(), ok: cause.is_none(), cause });
    }

    pub fn skip(&self, name: &str, why: &str) {
        self.open().skipped.push(Skipped { name: name.into(), why: printable(why) });
    }
}
