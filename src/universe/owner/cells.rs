//! Reading a running board. No read changes it, or makes an engine.

use super::Universe;
use crate::error::Result;
use crate::rule::CellKind;
use crate::space::tile_hash::TileHash;
use crate::space::{Blocks, CellMap, Cells, Rect, Tree};

impl CellMap for Universe {
    fn kind(&self) -> CellKind {
        self.world().rule.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let mut cells = self.state.cells()?.read(rect)?;
        self.idle.add_to(&mut cells, rect)?;
        Ok(cells)
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.idle.occupied_with(self.state.cells()?.occupied(within)?, within)
    }

    fn bounding_box_in(&self, within: Rect) -> Result<Option<Rect>> {
        let found =
            [self.state.cells()?.bounding_box_in(within)?, self.idle.bounding_box_in(within)?];
        Ok(Rect::hull(found.into_iter().flatten()))
    }

    fn population(&self) -> Result<u64> {
        self.state.cells()?.population()
    }

    fn tree(&self) -> Result<Option<Tree>> {
        self.state.cells()?.tree()
    }

    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        self.state.cells()?.density(blocks)
    }

    fn tile_hashes(&self, within: Rect) -> Result<Option<Vec<TileHash>>> {
        self.state.cells()?.tile_hashes(within)
    }

    fn sample(&self, blocks: Blocks) -> Result<Vec<u64>> {
        let mut samples = self.state.cells()?.sample(blocks)?;
        if !self.idle.is_empty() {
            samples
                .iter_mut()
                .zip(self.idle.sample(blocks)?)
                .for_each(|(state, idle)| *state |= idle);
        }
        Ok(samples)
    }
}
