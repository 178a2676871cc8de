//! What the window asks to have pictured.

use super::tones::{Colouring, Ramp, USUAL_RAMP};
use crate::engine::gpu::survey::Piece;
use crate::error::Result;
use crate::space::{Axis, Blocks, Edges, Point, Rect, Size, Topology};

/// Whether the board can be drawn over and over, joined at its seams: a bounded torus.
pub fn can_tile(topology: Topology) -> bool {
    Axis::BOTH.into_iter().all(|axis: Axis| topology.circumference(axis).is_some())
}

/// The numbers of the blocks that hold `rect`.
pub fn block_numbers(rect: Rect, level: u32) -> Rect {
    Rect::from_fn(|axis: Axis| {
        let cells = rect.range(axis);
        cells.start >> level..((cells.end - 1) >> level) + 1
    })
}

/// The size of a rectangle of block numbers that is known to be no larger than a picture.
pub(super) fn size_of(numbers: Rect) -> Size {
    Size::new(numbers.width() as u32, numbers.height() as u32)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// A picture has a sample for each. On a board that [can tile](can_tile) they start on the
    /// board and may go round its seams, but are no more than it has.
    pub blocks: Blocks,
    pub colouring: Colouring,
    pub trails: bool,
    /// `None` for one that follows the densities in view.
    pub ramp: Option<Ramp>,
}

impl Look {
    /// All of `rect`, in at most 256 samples a side.
    pub fn overview(rect: Rect) -> Self {
        const SIDE: u64 = 256;
        let fits = |&level: &u32| {
            let numbers = block_numbers(rect, level);
            numbers.width().max(numbers.height()) <= SIDE
        };
        let level = (0..Blocks::MAX_LEVEL).find(fits).unwrap_or(Blocks::MAX_LEVEL);
        let numbers = block_numbers(rect, level);
        let blocks = Blocks { level, first: numbers.corner(), size: size_of(numbers) };
        Self { blocks, colouring: Colouring::State, trails: false, ramp: Some(USUAL_RAMP) }
    }

    /// Whether a board of this shape can be pictured so. A look may have been meant for another.
    pub fn suits(&self, topology: Topology) -> bool {
        let (board, numbers) =
            (block_numbers(topology.rect(), self.blocks.level), self.blocks.numbers());
        if can_tile(topology) {
            board.contains(numbers.corner()) && size_of(board).holds(self.blocks.size)
        } else {
            board.holds(numbers)
        }
    }

    /// The look, which must [suit](Self::suits) the board, cut at the seams.
    pub(super) fn pieces(&self, topology: Topology) -> Vec<Piece> {
        let Blocks { level, first, size } = self.blocks;
        if !can_tile(topology) {
            return vec![Piece { start: 0, blocks: self.blocks }];
        }
        // The blocks make a torus of their own, whose last row and column may be partly empty.
        let board = size_of(block_numbers(topology.rect(), level));
        let torus = Topology::Bounded { size: board, edges: Edges::Wrap };
        let parts = torus.locate_rect(self.blocks.numbers()).map(|(part, shift)| {
            let from_first = part.corner() - first;
            let start = (from_first.dy * i64::from(size.width) + from_first.dx) as usize;
            let first: Point = part.corner() + shift;
            Piece { start, blocks: Blocks { level, first, size: size_of(part) } }
        });
        parts.collect()
    }

    /// A value for each sample, row by row. `fetch` gives those of blocks that cross no seam.
    pub(super) fn gather<T: Copy + Default>(
        &self,
        topology: Topology,
        fetch: impl Fn(Blocks) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let pieces = self.pieces(topology);
        if let [whole] = &pieces[..] {
            return fetch(whole.blocks);
        }
        let mut values: Vec<T> = vec![T::default(); self.blocks.size.area() as usize];
        for Piece { start, blocks } in pieces {
            let starts = (start..).step_by(self.blocks.size.width as usize);
            for (start, row) in starts.zip(fetch(blocks)?.chunks(blocks.size.width as usize)) {
                values[start..][..row.len()].copy_from_slice(row);
            }
        }
        Ok(values)
    }

    /// The same part of the board, in blocks of twice the side.
    pub(super) fn coarser(self, topology: Topology) -> Self {
        let (level, numbers) = (self.blocks.level + 1, block_numbers(self.blocks.numbers(), 1));
        let board = block_numbers(topology.rect(), level);
        let [width, height] =
            Axis::BOTH.map(|axis: Axis| numbers.side(axis).min(board.side(axis)) as u32);
        Self {
            blocks: Blocks { level, first: numbers.corner(), size: Size::new(width, height) },
            ..self
        }
    }
}
