//! The board, as a tool sees it.

use crate::live::{Remote, Status};
use crate::space::{Offset, Point};

/// What a tool works on.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub status: &'a Status,
    pub remote: &'a Remote,
    pub tiled: bool,
}

impl Target<'_> {
    /// How far the copy of a tiled torus that holds `cell` lies from the board itself.
    pub fn tile_of(&self, cell: Point) -> Offset {
        self.on_board(cell).map_or(Offset::ZERO, |own: Point| cell - own)
    }

    /// The board's own cell that is shown at `cell`.
    pub fn on_board(&self, cell: Point) -> Option<Point> {
        self.status.world.topology.locate(cell).filter(|&own| self.tiled || own == cell)
    }

    /// The cell's state, if it is on the board and pictured from close by.
    pub fn state(&self, cell: Point) -> Option<u8> {
        self.status.pictures.first()?.state(self.on_board(cell)?)
    }
}
