//! A fast, exact explorer for cellular automata on very large boards.

mod board;
mod engine;
mod error;
mod format;
mod gpu;
mod rule;
#[cfg(test)]
mod testing;
