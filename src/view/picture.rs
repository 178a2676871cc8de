//! Window-sized pictures of a part of the board, before they are shaded.

use std::sync::Arc;

use super::look::Look;
pub use super::values::Values;
use crate::rule::Rule;
use crate::space::{Axis, Offset, Point, Topology};

/// From this level up, an object does not show by itself.
pub const FIRST_LONE_LEVEL: u32 = 3;

/// A picture is shaded with the help of the one before it in its series.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Series {
    #[default]
    Board,
    /// The other side of a comparison.
    Rival,
    Overview,
    /// For a file or the clipboard.
    Still,
    /// What the magnifier shows.
    Magnified,
}

pub struct Picture {
    pub look: Look,
    pub topology: Topology,
    pub rule: Rule,
    pub generation: u64,
    pub series: Series,
    /// A later picture has a higher one.
    pub serial: u64,
    /// The serial at which this board's past begins. No age or colour is carried over from before.
    pub history: u64,
    /// Cells with states are whole at level 0, and populations above it. Other kinds give the
    /// first cell of each block.
    pub values: Values,
    /// From afar, the [states](crate::space::presence) of each block if they have colours. For other
    /// kinds, where first cells would miss lone objects: not 0 for each block that is populated.
    pub occupancy: Option<Values>,
    /// Not 0 where the other side of a comparison differs.
    pub marks: Option<Arc<Values>>,
}

impl Picture {
    /// A cell's state, if the picture has it at hand.
    pub fn state(&self, cell: Point) -> Option<u8> {
        let Values::Cells(cells) = &self.values else { return None };
        let blocks = self.look.blocks;
        let from_first = Offset::from_fn(|axis: Axis| {
            let distance = cell[axis] - blocks.first[axis];
            self.topology
                .circumference(axis)
                .map_or(distance, |side| distance.rem_euclid(side.into()))
        });
        let [x, y] = blocks.size.cell([from_first.dx, from_first.dy])?;
        Some(cells.get(x, y) as u8)
    }
}
