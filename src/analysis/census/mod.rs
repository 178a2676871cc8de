//! What objects a board holds, and where. `docs/census.md` says what counts as one.

mod classifier;
mod count;
mod find;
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
pub use object::{Object, gcd};
pub use windows::Scope;
