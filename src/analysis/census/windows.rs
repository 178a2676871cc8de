//! Goes over a board of any size a piece at a time, on all threads.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::analysis::plane::{Bounds, Cell};
use crate::engine::cpu::Threads;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{CellMap, Cells, Offset, Point, Rect, Size, World, tiles};

/// The longest side of a window's core.
pub const SIDE: u32 = 2048;

/// The cells of a board, and which of them are asked about.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub cells: &'a dyn CellMap,
    pub world: &'a World,
    pub within: Rect,
}

/// A rectangle of the board, its *core*, with the cells all round it. Those go on across a seam.
/// No two cores overlap.
pub struct Window<'a> {
    pub cells: Cells,
    /// The way from the board's origin to the top left of `cells`.
    pub corner: Offset,
    /// Counted from that top left.
    pub core: Rect,
    world: &'a World,
    within: Rect,
}

/// The cell of the board that a position stands for, if that can hold life.
fn locate(world: &World, point: Point) -> Option<Point> {
    world.topology.locate(point).filter(|&cell| world.contains(cell))
}

impl Window<'_> {
    /// The board's dead edges, counted from the window's top left.
    pub fn bounds(&self) -> Bounds {
        let (world, corner) = (self.world.clone(), self.corner);
        Box::new(move |point| locate(&world, point + corner).is_some())
    }

    /// Whether it falls to this window to count these `cells`, which lie in `rect`. Other windows
    /// may see them too, and this one may see them again across a seam. They are counted where
    /// the first of them that is asked about lies.
    pub fn owns(&self, rect: Rect, cells: impl Iterator<Item = Cell>) -> bool {
        if self.core.holds(rect) || self.core.intersection(rect).is_none() {
            return self.core.holds(rect);
        }
        let located = cells.filter_map(|cell| {
            let on_board = self.world.topology.locate(cell.point() + self.corner)?;
            self.within.contains(on_board).then_some((on_board, cell.point()))
        });
        located.min().is_some_and(|(_, first)| self.core.contains(first))
    }

    /// Where a rectangle of the window lies on the board. Its top left is on the board, and the
    /// rest may reach over a seam.
    pub fn place(&self, rect: Rect) -> Rect {
        let rect = rect + self.corner;
        let corner = self.world.topology.locate(rect.corner()).unwrap_or(rect.corner());
        rect + (corner - rect.corner())
    }
}

impl Scope<'_> {
    /// Cores that hold every cell that is asked about, in a fixed order.
    pub fn cores(&self) -> Result<Vec<Rect>> {
        Ok(tiles(self.cells.occupied(self.within)?, Size::new(SIDE, SIDE)))
    }

    /// Has a worker `look` at each core with a `margin` round it, and gives `keep` the results in
    /// order. Only this thread reads the board, and only a few windows are held at a time.
    pub fn scan<W: Send, T: Send>(
        &self,
        (cores, margin): (&[Rect], u32),
        (threads, progress): (&Threads, &Progress),
        worker: impl Fn() -> W + Sync,
        look: impl Fn(&mut W, &Window) -> Result<T> + Sync,
        mut keep: impl FnMut(T),
    ) -> Result<()> {
        progress.begin(cores.len() as u64);
        let idle: Mutex<Vec<W>> = Mutex::default();
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let look = |window: &Window| {
            progress.check()?;
            let spare = idle().pop();
            let mut worker = spare.unwrap_or_else(&worker);
            let result = look(&mut worker, window);
            idle().push(worker);
            progress.add(1);
            result
        };
        for batch in cores.chunks((4 * threads.count()).min(128)) {
            let read = |&core: &Rect| {
                progress.check()?;
                let rect = core.grown(margin);
                let (cells, corner) =
                    (self.world.topology.read_around(self.cells, rect)?, rect.corner().offset());
                let kind = self.cells.kind();
                Ok(Window {
                    cells: if kind.marks().is_some() { cells.populated(kind)? } else { cells },
                    corner,
                    core: core - corner,
                    world: self.world,
                    within: self.within,
                })
            };
            let windows: Vec<Window> = batch.iter().map(read).collect::<Result<_>>()?;
            let results: Result<Vec<T>> = match &windows[..] {
                [only] => look(only).map(|result| vec![result]),
                all => threads.run(|| all.par_iter().with_max_len(1).map(look).collect())?,
            };
            results?.into_iter().for_each(&mut keep);
        }
        Ok(())
    }
}
