//! Questions about a board: what it holds, how it differs from another, whether it repeats, and where it goes.

pub mod census;
pub mod compare;
mod cone;
mod cycles;
pub mod evolving;
pub mod fate;
pub mod follow;
#[cfg(feature = "window")]
pub mod identify;
#[cfg(feature = "window")]
pub mod lively;
#[cfg(feature = "window")]
pub mod mutants;
pub mod patches;
pub mod plane;
mod runner;
pub mod search;
pub mod settling;
pub mod stable;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod trace;
pub mod trail;
pub mod verify;
