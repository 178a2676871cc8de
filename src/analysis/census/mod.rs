//! What objects a board holds, and where. `docs/census.md` says what counts as one.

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
