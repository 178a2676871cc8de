//! Questions about a board: how it differs from another, whether it repeats, and where it goes.

pub mod compare;
mod cone;
pub mod follow;
pub mod identify;
pub mod patches;
pub mod settling;
pub mod stable;
#[cfg(test)]
mod tests;
pub mod trace;
pub mod trail;
pub mod verify;
