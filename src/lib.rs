//! A fast, exact explorer for cellular automata on very large boards.

mod board;
mod error;
mod format;
mod library;
mod rule;
#[cfg(test)]
mod testing;
