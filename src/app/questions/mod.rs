//! Questions about the board that are answered in the background, and their answers.

pub mod checks;
pub mod findings;
pub mod inspector;
pub mod tracer;
