//! The boards that users ask for: files, built-in scenes and soups, with their changes.

mod built_in;
mod files;
pub mod framing;
mod machines;
mod making;
pub mod mix;
pub mod piles;
pub mod preset;
pub mod request;
pub mod series;
mod shelf;
#[cfg(test)]
mod tests;

pub use files::{read_file, read_file_with};

#[cfg(feature = "window")]
pub use built_in::{phase_name, usual_soup};
