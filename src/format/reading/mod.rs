//! What the readers of all formats share: text, its lines and rows, and the draft that they fill in.

pub mod buffer;
pub mod draft;
pub mod limits;
pub mod lines;
pub mod marks;
pub mod notes;
pub mod rows;
pub mod runs;
pub mod text;
