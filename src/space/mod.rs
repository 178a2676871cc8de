//! Cells and where they lie: positions, topologies, and boards at rest.
//!
//! There are two scales. A [`Region`] of an [`Arena`] is what a kernel sees: dense, and at most
//! [`MAX_SIDE`] cells a side. A [`Rect`] of a [`World`] is what a user sees: anywhere on a board
//! that may be endless. [`Source`] reads the first, and [`CellMap`] the second.

mod arena;
mod b0;
mod board;
mod cell_map;
mod cells;
pub mod dense;
mod edges;
mod far;
pub mod groups;
mod index;
mod lens;
mod lineage;
pub mod memory;
mod pattern;
mod position;
pub mod presence;
mod rect;
mod region;
pub mod shade;
mod soup;
mod source;
mod state_counts;
#[cfg(test)]
pub mod strategy;
pub mod suffix;
#[cfg(test)]
mod tests;
pub mod tile_hash;
mod topology;
pub mod tree;
mod tree_map;
mod twist;
mod world;

pub use arena::Arena;
pub use b0::B0Reading;
pub use board::{Board, Header, Notes};
pub use cell_map::{CellMap, TILE, each_tile, tile_hulls, tiles};
pub use cells::Cells;
pub use dense::Dense;
pub use edges::Edges;
pub use far::{BigPoint, BigRect};
pub use index::RectIndex;
pub use lens::{Lens, Seen};
pub use lineage::Lineage;
pub use pattern::{Pattern, PatternBuilder};
pub use position::{Axis, FAR, Offset, Point};
pub use rect::{Blocks, Rect};
pub use region::{MAX_SIDE, Region, Size, cut};
pub use soup::Soup;
pub use source::Source;
pub use state_counts::state_counts;
pub use topology::{EdgeChoice, Topology};
pub use tree::Tree;
pub use twist::Twist;
pub use world::World;
