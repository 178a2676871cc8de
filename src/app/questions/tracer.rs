//! Traces a comparison's first difference in the background, and keeps what was found.

use std::sync::Arc;

use crate::analysis::trace::{Finding, Mismatch};
use crate::app::jobs::Work;
use crate::live::Report;
use crate::progress::Progress;

pub struct Traced {
    mismatch: Arc<Mismatch>,
    finding: Finding,
}

/// Traces the difference of the comparison that is on show, and forgets any other.
#[derive(Default)]
pub struct Tracer {
    mismatch: Option<Arc<Mismatch>>,
    pub finding: Option<Finding>,
}

impl Tracer {
    fn is_about(&self, mismatch: Option<&Arc<Mismatch>>) -> bool {
        self.mismatch.as_ref().map(Arc::as_ptr) == mismatch.map(Arc::as_ptr)
    }

    /// Returns whether the difference to trace is no longer the same one.
    pub fn follow(&mut self, report: Option<&Report>) -> bool {
        let mismatch = report.and_then(|report: &Report| report.mismatch.as_ref());
        let has_changed = !self.is_about(mismatch);
        if has_changed {
            *self = Self { mismatch: mismatch.cloned(), finding: None };
        }
        has_changed
    }

    pub fn work(&self) -> Option<impl Work<Traced> + use<>> {
        let mismatch = self.mismatch.clone()?;
        Some(move |progress: &Progress| Ok(Traced { finding: mismatch.trace(progress)?, mismatch }))
    }

    /// Returns the finding, unless it has come too late.
    pub fn take_in(&mut self, traced: Traced) -> Option<&Finding> {
        self.is_about(Some(&traced.mismatch)).then(|| &*self.finding.insert(traced.finding))
    }
}
