//! What a board's cells stand for under a rule that brings empty space to life.

use std::fmt;

/// The two readings of a rule with `B0`. They give the same board different futures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum B0Reading {
    /// The cells are the live ones, and empty space comes alive
    Literal,
    /// The cells are those that differ from the background, as in Golly
    Background,
}

impl fmt::Display for B0Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Literal => "literal",
            Self::Background => "background",
        })
    }
}
