//! All that the library promises. No type of another crate appears in it, nor one of agar's insides.

mod b0;
mod batch;
mod cell;
mod census;
mod choices;
mod error;
mod fate;
mod haul;
mod integer;
mod pattern;
mod rule;
pub mod scripts;
mod setup;
mod simulation;
mod soups;
mod stopper;

pub use b0::B0;
pub use batch::Batch;
pub use cell::{Area, Cell, State};
pub use census::{Census, Objects};
pub use choices::{Edges, Engine};
pub use error::{Error, ErrorKind};
pub use fate::{Fate, Outcome};
pub use haul::Haul;
pub use integer::Integer;
pub use pattern::{Blend, Pattern};
pub use rule::Rule;
pub use setup::Setup;
pub use simulation::Simulation;
pub use soups::{Soups, Verdict};
pub use stopper::Stopper;
