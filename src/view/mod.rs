//! Cameras, themes, and drawing pictures of a board into any texture.

pub mod camera;
pub mod draw;
#[cfg(test)]
mod tests;
pub mod theme;
