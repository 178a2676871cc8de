//! What the writers of all formats share: ways to go over a board, and views of its cells.

pub mod bands;
pub mod extract;
pub mod renumbered;
pub mod shaded;
pub mod stripped;
