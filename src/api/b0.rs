//! The two readings of a rule with `B0`.

use crate::space::B0Reading;

/// What a board's cells stand for under a rule that brings empty space to life.
///
/// ```
/// use agar::{B0, Setup};
///
/// let file = Setup::bytes("x = 1, y = 1, rule = B03/S23:T8,8\no!");
/// let (mut as_in_golly, mut literal) = (file.clone().start()?, file.b0(B0::Literal).start()?);
/// as_in_golly.step(1)?;
/// literal.step(1)?;
/// assert_eq!((as_in_golly.population()?, literal.population()?), (9, 55));
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum B0 {
    /// The cells are the live ones, and empty space comes alive. It needs bounds. Soups, grids,
    /// arrays, MCell's boards and an empty board with a size are read so.
    Literal,
    /// The cells are those that differ from the background, as in Golly. RLE, Macrocell and
    /// patterns that come without bounds are read so.
    Background,
}

impl B0 {
    pub(super) fn of(reading: B0Reading) -> Self {
        match reading {
            B0Reading::Literal => Self::Literal,
            B0Reading::Background => Self::Background,
        }
    }

    pub(super) fn reading(self) -> B0Reading {
        match self {
            Self::Literal => B0Reading::Literal,
            Self::Background => B0Reading::Background,
        }
    }
}
