//! Numbers for gestures. The edits that share a number are undone together.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::live::Command;
use crate::universe::edit::Edit;

/// A number that no gesture has had.
pub fn next() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// The command for an edit that is a gesture of its own.
pub fn alone(edit: Edit) -> Command {
    Command::Edit(next(), edit)
}
