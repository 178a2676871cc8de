//! A running board. A [`Universe`] is its one owner; edits and history are built on that.

mod atlas;
pub mod edit;
pub mod explorer;
mod idle;
mod layout;
mod owner;
mod referee;
mod spacing;
mod spare;
mod state;
#[cfg(test)]
mod tests;

pub use owner::{Universe, end_of};
