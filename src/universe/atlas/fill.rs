//! Copies a board into an engine, as a layout says.

use crate::engine::Engine;
use crate::error::Result;
use crate::space::{CellMap, Cells, Offset, Point, Rect, RectIndex, Region, TILE, World};
use crate::space::{groups, tiles};
use crate::universe::layout::Plot;

/// Columns that a GPU writes without first reading those beside them.
const WORD: u32 = 128;

/// The cells to load: those of `source`, moved by `shift`, as `world` can hold them.
pub struct Load<'a> {
    pub world: &'a World,
    pub source: &'a dyn CellMap,
    pub shift: Offset,
}

impl Load<'_> {
    /// Writes them into `plots`, which are found by their slots in the arena. What is in the
    /// `stale` regions is replaced, and the rest of the arena must be empty.
    pub fn write(
        &self,
        engine: &mut dyn Engine,
        plots: &RectIndex<Plot>,
        stale: Vec<Region>,
    ) -> Result<()> {
        let mut due: Vec<Rect> = stale.into_iter().map(Rect::from).collect();
        for (_, plot) in plots.iter() {
            let occupied = self.source.occupied(plot.input - self.shift)?;
            due.extend(occupied.into_iter().map(|part| part + self.shift + plot.shift));
        }
        // A group's number holds only within one write.
        let is_one_write = self.world.rule.kind().has_groups();
        let rects =
            if is_one_write { Rect::hull(due).into_iter().collect() } else { tiles(due, TILE) };
        let width = i64::from(engine.arena().size.width);
        for rect in rects {
            let Rect { left, right, .. } = rect.aligned(WORD);
            let rect = Rect { left, right: right.min(width), ..rect };
            let mut cells = self.read(plots, rect)?;
            if is_one_write {
                groups::renumber(&mut cells)?;
            }
            let Region { x, y, .. } = rect.region_from(Point::ORIGIN);
            engine.write(x, y, &cells)?;
        }
        Ok(())
    }

    /// What belongs in `rect` of the arena.
    fn read(&self, plots: &RectIndex<Plot>, rect: Rect) -> Result<Cells> {
        let (size, kind) = (rect.size()?, self.world.rule.kind());
        let mut gathered: Option<Cells> = None;
        for (part, plot) in plots.parts_in(rect) {
            let Some(part) = (part - plot.shift).intersection(plot.input) else { continue };
            let found = self.source.read(part - self.shift)?;
            let mut found = found.converted(self.source.kind(), kind)?;
            self.world.clip(&mut found, part.corner());
            if found.size() == size {
                return Ok(found);
            }
            let mut cells = gathered.map_or_else(|| Cells::new(size, kind.planes()), Ok)?;
            cells.paste(part.corner() + plot.shift - rect.corner(), &found);
            gathered = Some(cells);
        }
        gathered.map_or_else(|| Cells::new(size, kind.planes()), Ok)
    }
}
