//! Stepping one part of a board by itself.

use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::CellKind;
use crate::space::{Board, CellMap, Pattern, PatternBuilder, Rect};
use crate::universe::Universe;

/// One side of a selection's border.
/// Snapshots hold the names of its variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Part {
    Inside,
    Outside,
}

impl Part {
    /// Rectangles that make up this part of the plane.
    pub fn rects(self, selection: Rect) -> Vec<Rect> {
        let (all, Rect { left, top, right, bottom }) = (Rect::EVERYWHERE, selection);
        let around = [
            Rect::from_ranges(all.left..all.right, all.top..top),
            Rect::from_ranges(all.left..left, top..bottom),
            Rect::from_ranges(right..all.right, top..bottom),
            Rect::from_ranges(all.left..all.right, bottom..all.bottom),
        ];
        match self {
            Self::Inside => vec![selection],
            Self::Outside => around.into_iter().flatten().collect(),
        }
    }
}

/// A copy of the cells in `rects`, which do not overlap.
fn copy(map: &dyn CellMap, rects: &[Rect]) -> Result<Pattern> {
    let mut builder = PatternBuilder::new(map.kind());
    for &rect in rects {
        crate::space::each_tile(map, rect, |corner, cells| builder.add(corner, cells))?;
    }
    Ok(builder.finish())
}

/// The cells of `board`, a generation on.
pub fn stepped(board: &Board) -> Result<Pattern> {
    let mut alone = Universe::for_run(&Backend::cpu(Default::default()), board, 1)?;
    alone.step(1, &Progress::default())?;
    Ok(alone.board()?.pattern)
}

/// Refuses cells of which a part cannot be stepped by itself.
pub fn check_divisible(kind: CellKind) -> Result<()> {
    if kind.has_groups() {
        let cause = "a group may lie on both sides of a selection, so an Entropy board is only stepped whole";
        return Err(Error::Usage(cause.into()));
    }
    Ok(())
}

/// What becomes of the cells in `rects` in a generation, if there are no others. Any that leave
/// them are lost.
pub(super) fn alone(universe: &Universe, rects: &[Rect]) -> Result<Pattern> {
    check_divisible(universe.kind())?;
    copy(
        &stepped(&Board { header: universe.header().clone(), pattern: copy(universe, rects)? })?,
        rects,
    )
}
