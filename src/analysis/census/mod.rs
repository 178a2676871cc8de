//! What objects a board holds, and where. `docs/census.md` says what counts as one.
//!
//! The board is copied into a light stepper in windows of 2,048 cells a side, so memory does not
//! grow with it. After 4 generations, the cells that were ever occupied are grouped, and each group
//! is looked up; a new one is stepped alone and parted. Only what is left over is watched for longer.
//! Neighbours whose periods do not divide 4 are checked by laying their phases over each other.

mod clash;
mod classifier;
mod count;
mod find;
mod form;
pub mod growth;
mod names;
mod object;
pub mod sorter;
mod split;
pub mod table;
#[cfg(test)]
mod tests;
mod windows;

pub use count::{Census, Entry, Sightings};
pub use find::find;
pub use object::{Object, gcd, lcm, speed};
pub use windows::Scope;
