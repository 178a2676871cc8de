//! The settings: what they are, and how they are kept.

pub mod preferences;
pub mod settings;
