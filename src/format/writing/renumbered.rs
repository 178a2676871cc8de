//! An endless board's groups with the numbers that a file gives them, whatever an engine's are.

use crate::error::Result;
use crate::format::fault::{Fault, Outcome};
use crate::rule::CellKind;
use crate::space::groups::{Numbering, Numbers};
use crate::space::{CellMap, Cells, Header, Rect, each_tile};

pub struct Renumbered<'a> {
    cells: &'a dyn CellMap,
    numbers: Numbers,
}

impl<'a> Renumbered<'a> {
    /// `None` if the numbers are right as they are. On a bounded board they are in reading order
    /// already, but an endless one may be laid out in any.
    pub fn new(header: &Header, cells: &'a dyn CellMap) -> Outcome<Option<Self>> {
        if !cells.kind().has_groups() || !header.world.topology.is_endless() {
            return Ok(None);
        }
        let mut numbering = Numbering::default();
        each_tile(cells, Rect::EVERYWHERE, |corner, tile| {
            numbering.note(corner, &tile);
            Ok(())
        })?;
        let numbers = numbering.finish().map_err(|mixed| Fault::new(mixed.to_string()))?;
        Ok((!numbers.change_nothing()).then_some(Self { cells, numbers }))
    }
}

impl CellMap for Renumbered<'_> {
    fn kind(&self) -> CellKind {
        self.cells.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        self.numbers.apply(&self.cells.read(rect)?)
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.cells.occupied(within)
    }
}
