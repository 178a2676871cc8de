//! Questions about a board: what it holds, how it differs from another, whether it repeats, and where it goes.

pub mod census;
pub mod compare;
mod cone;
pub mod follow;
pub mod identify;
#[cfg(feature = "window")]
pub mod mutants;
pub mod patches;
pub mod plane;
pub mod search;
pub mod settling;
pub mod stable;
#[cfg(test)]
mod tests;
pub mod trace;
pub mod trail;
pub mod verify;
