//! PNG and GIF: boards as pictures, and pictures as boards.

pub mod gif;
pub mod overview;
pub mod picture;
pub mod pixels;
pub mod png;
pub mod screenshot;
pub mod svg;
pub mod video;
