//! A fast, exact explorer for cellular automata on very large boards.
//!
//! Most of this crate is the `agar` program. The library makes or loads a board, steps it on an
//! engine, reads and writes its cells, and saves it: a [`Setup`] starts a [`Simulation`].
//!
//! ```
//! use agar::{Area, Setup};
//!
//! // A pattern with no bounds lies on the endless plane, so this glider never meets an edge.
//! let mut glider = Setup::bytes("#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$3o!").start()?;
//! glider.step(400)?;
//! assert_eq!(glider.population()?, 5);
//! assert_eq!(glider.bounding_box()?, Some(Area { x: 100, y: 100, width: 3, height: 3 }));
//! # Ok::<(), agar::Error>(())
//! ```
//!
//! Rules, edges, engines and file formats are those of the program, and its manual describes them.

// Without the window, what only it uses is left over.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod analysis;
mod api;
#[cfg(feature = "window")]
mod app;
mod archive;
mod batch;
mod big;
mod cli;
mod editor;
mod engine;
mod error;
mod export;
mod format;
mod gpu;
mod library;
#[cfg(feature = "window")]
mod live;
mod priority;
mod progress;
mod rule;
mod scene;
mod space;
mod subprocess;
#[cfg(test)]
mod testing;
mod units;
mod universe;
mod unwind;
mod view;

#[doc(hidden)]
pub use api::scripts;
pub use api::{
    Area, B0, Batch, Blend, Cell, Census, Edges, Engine, Error, ErrorKind, Fate, Haul, Integer,
    Objects, Outcome, Pattern, Rule, Setup, Simulation, Soups, State, Stopper, Verdict,
};
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[doc(hidden)]
pub use cli::main;
