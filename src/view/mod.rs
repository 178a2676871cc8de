//! Cameras, themes, and drawing pictures of a board into any texture.

pub mod camera;
pub mod draw;
mod labels;
pub mod picture;
pub mod picture_maker;
#[cfg(test)]
mod tests;
pub mod theme;
pub mod tones;
