//! The files that the window reads, keeps and watches: the board's own, its recovery, and pictures.

pub mod document;
pub mod opening;
pub mod recovery;
pub mod rule_watch;
pub mod saved_view;
pub mod sharing;
