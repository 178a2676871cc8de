//! Golly's Macrocell: a quadtree, a node a line, children before their parents.
//!
//! A node of level n is 2ⁿ cells a side. Nodes are numbered from 1, and 0 is empty space. Leaves
//! are 8 × 8 pictures for two states, and otherwise nodes of level 1 that list four states.

mod bands;
mod lines;
mod read;
mod tree;
mod write;

pub use read::read;
pub use write::write;

use crate::space::Point;
use crate::space::tree::QUADRANTS;

const LEAF_LEVEL: u8 = 3;

/// The root's centre, the top left of its south-east child, in Golly's coordinates.
const CENTRE: Point = Point::new(0, 1);
