//! Steps a board, and writes the generations asked for, checkpoints and statistics.
//!
//! A run that is resumed leaves the same files as one that was never stopped. Each export is
//! written whole or not at all, and what grows as the run goes is a [`journal`]. Every snapshot
//! has a [`bookmark`], which says how many exports were done and how long each journal was. A run
//! [`claims`] its files first, so that no other writes them meanwhile.

mod bookmark;
mod claims;
mod columns;
mod fingerprint;
mod frames;
mod job;
mod journal;
#[cfg(feature = "window")]
mod past;
mod plan;
mod saving;
mod snapshots;
mod stats;
pub mod stops;

pub use bookmark::Resumed;
pub use columns::Columns;
#[cfg(feature = "window")]
pub use columns::{state_columns, stats_heading, stats_row};
pub use fingerprint::fingerprint;
pub use job::Event;
#[cfg(feature = "window")]
pub use past::{past_records, read_past};
pub use plan::{Export, Goal, Interval};
pub use saving::{same_file, save};
