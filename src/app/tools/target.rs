//! The board, as a tool sees it.

use std::time::Duration;

use crate::live::{Remote, Status};
use crate::space::{CellMap, Offset, Point, Rect};
use crate::universe::explorer::Explorer;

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
        /// A board that is busy for longer does not hold the window up.
        const PATIENCE: Duration = Duration::from_millis(250);
        let picture = self.status.pictures.first().filter(|it| it.look.blocks.level == 0)?;
        let cell = self.on_board(cell)?;
        picture.state(cell).or_else(|| {
            let read = move |explorer: &Explorer| {
                let (board, kind) = (explorer.seen()?, explorer.universe().kind());
                let found = board.read(Rect::cell(cell))?;
                Ok(found.states_of(kind)?.get(0, 0))
            };
            let state: u64 = self.remote.ask(read).within(PATIENCE)?.ok()?;
            Some(state.min(255) as u8)
        })
    }
}
