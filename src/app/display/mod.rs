//! What needs a display: the event loop, and putting frames on the screen.

pub mod controls;
pub mod frames;
pub mod icon;
pub mod pace;
pub mod shell;
pub mod surface;
