//! Questions about a board: how it differs from another, whether it repeats, and where it goes.

pub mod compare;
pub mod follow;
pub mod identify;
pub mod patches;
pub mod settling;
pub mod stable;
pub mod verify;
