//! Steps a board, and writes the generations asked for, checkpoints and statistics.

mod job;
mod plan;
mod saving;
pub mod stops;

pub use job::{Event, STATS_HEADING, stats_row};
pub use plan::{Export, Goal, Interval};
pub use saving::{same_file, save};
