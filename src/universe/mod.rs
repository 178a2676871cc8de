//! A running board. A [`Universe`] is its one owner; edits and the log are built on that.
//! The window adds undo to it, as an [`explorer::Explorer`], and a command steps it as a [`Run`].

mod atlas;
pub mod edit;
pub mod explorer;
mod idle;
mod layout;
pub mod log;
mod owner;
mod referee;
mod run;
mod spacing;
mod state;
#[cfg(test)]
mod tests;

pub use owner::{Universe, end_of};
pub use run::Run;
