//! Window-sized pictures of a region of the board.

use super::labels::Label;
use super::tones::Colouring;
use crate::analysis::compare::{self, Unnumbered};
use crate::engine::Engine;
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Cells, Region, Size, Source};
use crate::universe::torus;

/// What the window wants to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// A sample is a block of 2^level cells a side.
    pub level: u32,
    /// In samples. On a torus the rectangle may go round the seams, but is no larger than the board.
    pub samples: Region,
    pub colouring: Colouring,
    pub trails: bool,
}

impl Look {
    /// A board's size in samples.
    pub fn extent(level: u32, board: Size) -> Size {
        Size::new(board.width.div_ceil(1 << level), board.height.div_ceil(1 << level))
    }

    /// The whole board in at most 256 samples a side.
    pub fn overview(board: Size) -> Self {
        let level = board.width.max(board.height).div_ceil(256).next_power_of_two().ilog2();
        Self {
            level,
            samples: Self::extent(level, board).region(),
            colouring: Colouring::State,
            trails: false,
        }
    }

    /// Each piece's offset among the samples, with its region on the board.
    pub(super) fn pieces(&self, board: Size) -> impl Iterator<Item = (usize, Region)> + use<> {
        let (extent, width) = (Self::extent(self.level, board), self.samples.size.width as usize);
        torus::pieces(self.samples.corner().map(i64::from), self.samples.size, extent)
            .map(move |([x, y], region)| (y as usize * width + x as usize, region))
    }
}

pub struct Picture {
    pub look: Look,
    pub board: Size,
    pub rule: Rule,
    pub generation: u64,
    /// Row by row: the tone, the tone at the generation pictured before, 255 where the other
    /// side of a comparison differs, and the state or the density. Outside the Life family a tone
    /// is a [shade](crate::space::shade), and the cells of a group have a state from 2 up that tells it from others.
    pub samples: Vec<[u8; 4]>,
    pub labels: Vec<Label>,
}

impl Picture {
    /// A cell's state, if the picture is near enough to tell.
    pub fn state(&self, [x, y]: [u32; 2]) -> Option<u8> {
        let region = self.look.samples;
        let from_corner = |at: u32, start: u32, side: u32| {
            (i64::from(at) - i64::from(start)).rem_euclid(side.into())
        };
        let [x, y] = region.size.cell([
            from_corner(x, region.x, self.board.width),
            from_corner(y, region.y, self.board.height),
        ])?;
        (self.look.level == 0).then(|| self.samples[(y * region.size.width + x) as usize][3])
    }

    /// Marks the samples in which `a` and `b` have a cell that differs.
    pub fn mark(pictures: &mut [Self], a: &dyn Engine, b: &dyn Engine) -> Result<()> {
        let (look, board) = (pictures[0].look, pictures[0].board);
        let (level, width) = (look.level, look.samples.size.width as usize);
        for (offset, blocks) in look.pieces(board) {
            let cells = Region::new(
                blocks.x << level,
                blocks.y << level,
                blocks.size.width << level,
                blocks.size.height << level,
            );
            for band in cells.intersection(board.region()).iter().flat_map(|part| part.bands()) {
                let marks: Cells =
                    compare::marks(&Unnumbered(a).read(band)?, &Unnumbered(b).read(band)?)?;
                for [x, y] in marks.positions() {
                    let index = offset
                        + ((band.y + y - cells.y) >> level) as usize * width
                        + (x >> level) as usize;
                    pictures.iter_mut().for_each(|picture| picture.samples[index][2] = u8::MAX);
                }
            }
        }
        Ok(())
    }
}
