//! Window-sized pictures of a part of the board.

use super::labels::Label;
use super::look::{Look, Piece};
use super::place::Place;
use crate::analysis::compare::{self, Unnumbered};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Axis, Blocks, CellMap, Offset, Point, Rect, Topology};

pub struct Picture {
    pub look: Look,
    pub topology: Topology,
    pub rule: Rule,
    pub generation: u64,
    /// Row by row: the tone, the tone at the generation pictured before, 255 where the other side
    /// of a comparison differs, and the state or the density. For grains and Entropy's cells a
    /// tone is a [shade](crate::space::shade), and the cells of a group have a state from 2 up
    /// that tells it from others.
    pub samples: Vec<[u8; 4]>,
    pub labels: Vec<Label>,
}

impl Picture {
    /// A cell's state, if the picture holds it and is near enough to tell.
    pub fn state(&self, cell: Point) -> Option<u8> {
        let blocks = self.look.blocks;
        let from_first = Offset::from_fn(|axis: Axis| {
            let distance = cell[axis] - blocks.first[axis];
            self.topology
                .circumference(axis)
                .map_or(distance, |side| distance.rem_euclid(side.into()))
        });
        let pictured = blocks.first + from_first;
        let is_known = blocks.level == 0 && blocks.numbers().contains(pictured);
        is_known.then(|| self.samples[blocks.index_of(pictured)][3])
    }

    /// The middle of the block that a label is on.
    pub fn place_of(&self, label: &Label) -> Place {
        let Blocks { level, first, .. } = self.look.blocks;
        let [x, y] = label.sample;
        let block = first + Offset::new(x.into(), y.into());
        Place::middle_of(Rect::from_fn(|axis: Axis| {
            block[axis] << level..(block[axis] + 1) << level
        }))
    }

    /// In two pictures with one look, marks the samples in which their boards have a cell that
    /// differs.
    pub fn mark(pictures: &mut [Self], boards: [&dyn CellMap; 2]) -> Result<()> {
        let (look, topology) = (pictures[0].look, pictures[0].topology);
        let [ours, theirs] = boards.map(Unnumbered);
        for Piece { start, blocks } in look.pieces(topology) {
            // These have the piece's numbers, and the picture's length of a row.
            let rows = Blocks { size: look.blocks.size, ..blocks };
            compare::each_difference([&ours, &theirs], blocks.cells(), |corner, marks, _| {
                for [x, y] in marks.positions() {
                    let cell = corner + Offset::new(x.into(), y.into());
                    for picture in &mut *pictures {
                        picture.samples[start + rows.index_of(cell)][2] = u8::MAX;
                    }
                }
            })?;
        }
        Ok(())
    }
}
