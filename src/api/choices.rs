//! Edges and engines, and their names.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;

use super::Error;
use crate::engine::choice::EngineKind;
use crate::error::{self, printable};
use crate::space::EdgeChoice;

/// What lies beyond a board. It is read from, and displays as, the name that `--edges` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Dead cells, for ever.
    Dead,
    /// The other side: the board is a torus.
    Wrap,
    /// The board is a round dish, with dead cells outside it.
    Dish,
    /// Nothing: the board is the endless plane.
    Plane,
    /// The other side, in mirror image above and below: the board is a Klein bottle.
    Klein,
    /// The other side, in mirror image: the board is a cross-surface.
    Cross,
    /// The next side round a corner: the board, which must be square, is a sphere.
    Sphere,
}

/// What steps a board. All give exactly the same cells. It is read from a name, such as `cpu`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// A hardware GPU if there is one and the board repays starting it, else the processor.
    /// If the GPU fails, the processor takes over, and [`take_warnings`](crate::Simulation::take_warnings) says why.
    /// On the endless plane, [`Hash`](Self::Hash) has the board whenever it is faster.
    #[default]
    Auto,
    /// A GPU, or a software driver if there is no other. It never falls back.
    Gpu,
    /// The processor's widest vectors, on all cores.
    Cpu,
    /// The plain, slow stepper that the others are checked against.
    Reference,
    /// HashLife, for vast patterns and long runs on the endless plane.
    Hash,
}

/// The choice that the command line calls `name`. `what` says what they all are.
pub(super) fn named<T: ValueEnum>(name: &str, what: &str) -> error::Result<T> {
    T::from_str(name, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let known = Vec::from_iter(values.map(|value| value.get_name().to_owned())).join(", ");
        error::Error::Usage(format!(
            "\"{:.60}\" is not one of the {what}: {known}",
            printable(name)
        ))
    })
}

impl Edges {
    pub(super) fn choice(self) -> EdgeChoice {
        match self {
            Self::Dead => EdgeChoice::Dead,
            Self::Wrap => EdgeChoice::Wrap,
            Self::Dish => EdgeChoice::Dish,
            Self::Plane => EdgeChoice::Plane,
            Self::Klein => EdgeChoice::Klein,
            Self::Cross => EdgeChoice::Cross,
            Self::Sphere => EdgeChoice::Sphere,
        }
    }

    pub(super) fn of(choice: EdgeChoice) -> Self {
        match choice {
            EdgeChoice::Dead => Self::Dead,
            EdgeChoice::Wrap => Self::Wrap,
            EdgeChoice::Dish => Self::Dish,
            EdgeChoice::Plane => Self::Plane,
            EdgeChoice::Klein => Self::Klein,
            EdgeChoice::Cross => Self::Cross,
            EdgeChoice::Sphere => Self::Sphere,
        }
    }
}

impl FromStr for Edges {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named(name, "edges").map(Self::of).map_err(Error)
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.choice().fmt(f)
    }
}

impl Engine {
    pub(super) fn kind(self) -> EngineKind {
        match self {
            Self::Auto => EngineKind::Auto,
            Self::Gpu => EngineKind::Gpu,
            Self::Cpu => EngineKind::Cpu,
            Self::Hash => EngineKind::Hash,
            Self::Reference => EngineKind::Reference,
        }
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(match named(name, "engines").map_err(Error)? {
            EngineKind::Auto => Self::Auto,
            EngineKind::Gpu => Self::Gpu,
            EngineKind::Cpu => Self::Cpu,
            EngineKind::Hash => Self::Hash,
            EngineKind::Reference => Self::Reference,
        })
    }
}
