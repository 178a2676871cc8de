//! How the controls look, and those that several panels use.

pub mod style;
pub mod widgets;
