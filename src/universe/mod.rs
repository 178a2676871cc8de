//! A running board: stepping, edits and history.

pub mod edit;
pub mod explorer;
pub mod run;
pub mod torus;
