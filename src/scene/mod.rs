//! The boards that users ask for: files, built-in scenes and soups, with their changes.

pub mod piles;
pub mod preset;
pub mod request;
#[allow(clippy::module_inception)]
pub mod scene;
