//! Cameras, themes, and drawing pictures of a board into any texture.
//!
//! The board's thread takes a [picture](picture), which is only packed cells or counts. Whoever
//! draws it has it [shaded](shading) into tones first, and [draws](draw) those in a theme's colours.

pub mod camera;
pub mod draw;
mod icon_sheet;
pub mod labels;
mod layer;
#[cfg(feature = "window")]
pub mod legend;
pub mod look;
pub mod off_screen;
pub mod picture;
pub mod picture_maker;
pub mod place;
pub mod recorder;
mod shading;
#[cfg(test)]
pub mod tests;
pub mod theme;
pub mod tones;
mod values;
