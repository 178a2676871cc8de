//! The live cells of a board with marks, for the formats that hold nothing else.

use crate::error::Result;
use crate::rule::CellKind;
use crate::space::{CellMap, Cells, Rect};

pub struct Stripped<'a>(pub &'a dyn CellMap);

impl CellMap for Stripped<'_> {
    fn kind(&self) -> CellKind {
        CellKind::BINARY
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        self.0.read(rect)?.populated(self.0.kind())
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.0.occupied(within)
    }
}
