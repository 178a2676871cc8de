//! All that the library promises. No type of another crate appears in it, nor one of agar's insides.

mod b0;
mod cell;
mod error;
mod fate;
mod integer;
mod setup;
mod simulation;
mod stopper;

pub use b0::B0;
pub use cell::{Area, Cell};
pub use error::{Error, ErrorKind};
pub use fate::{Fate, Objects, Outcome};
pub use integer::Integer;
pub use setup::{Edges, Engine, Setup};
pub use simulation::Simulation;
pub use stopper::Stopper;
