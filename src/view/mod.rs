//! Cameras, themes, and drawing pictures of a board into any texture.

pub mod camera;
pub mod draw;
pub mod labels;
mod layer;
mod loners;
pub mod look;
pub mod picture;
pub mod picture_maker;
pub mod place;
#[cfg(test)]
mod tests;
pub mod theme;
pub mod tones;
