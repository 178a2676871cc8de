//! Where two boards differ.

use crate::big::Big;
use crate::error::Result;
use crate::rule::{CellKind, entropy};
use crate::space::tile_hash::{self, TileHash};
use crate::space::{BigPoint, CellMap, Cells, Offset, Point, Rect, TILE, Tree, tile_hulls};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub generation: Big,
    /// The first cell that differs, in reading order.
    pub cell: BigPoint,
    /// Its state on each side.
    pub states: [u64; 2],
    kind: CellKind,
    /// How many cells differ.
    pub cells: Big,
}

impl Difference {
    /// Its generation, its first cell and how many differ.
    #[cfg(test)]
    pub fn in_brief(&self) -> (u64, Point, u64) {
        (self.generation.saturating_u64(), self.cell.clamped(), self.cells.saturating_u64())
    }

    /// A state of this kind of cell, to follow "has".
    pub fn in_words(&self, state: u64) -> String {
        match self.kind {
            CellKind::States(_) | CellKind::Marked(_) => format!("state {state}"),
            CellKind::Grains => format!("a pile of {state}"),
            CellKind::Entropy => {
                let entropy::Cell { alive, entropy, group } = state.into();
                format!("(alive {}, group {group}, entropy {entropy})", u8::from(alive))
            }
        }
    }

    /// A sentence, given the names of the two sides.
    pub fn describe(&self, [a, b]: [&str; 2]) -> String {
        let Self { generation, cell, states, cells, .. } = self;
        let [ours, theirs] = states.map(|state: u64| self.in_words(state));
        let cells = if *cells == 1 {
            "1 cell".into()
        } else {
            format!("{} cells", crate::units::count(cells))
        };
        format!(
            "{a} and {b} differ at generation {generation} in {cells}, first at {cell}: {a} has {ours}, {b} has {theirs}"
        )
    }
}

/// A board whose groups all have the number 1. One group more or less shifts the numbers of all
/// after it, which would make two boards that merely started alike differ nearly everywhere.
pub struct Unnumbered<'a>(pub &'a dyn CellMap);

impl CellMap for Unnumbered<'_> {
    fn kind(&self) -> CellKind {
        self.0.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let cells = self.0.read(rect)?;
        if !self.kind().has_groups() {
            return Ok(cells);
        }
        Cells::from_rows(cells.size(), cells.planes(), |y, states| {
            cells.unpack_wide_row(y, states);
            for state in states {
                let cell = entropy::Cell::from(*state);
                *state = entropy::Cell { group: cell.group.min(1), ..cell }.into();
            }
        })
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.0.occupied(within)
    }

    fn tree(&self) -> Result<Option<Tree>> {
        self.0.tree()
    }

    fn tile_hashes(&self, within: Rect) -> Result<Option<Vec<TileHash>>> {
        if self.kind().has_groups() { Ok(None) } else { self.0.tile_hashes(within) }
    }
}

/// One plane with a cell alive wherever `a` and `b`, of one size, have different states.
pub fn marks(a: &Cells, b: &Cells) -> Result<Cells> {
    let mut marks = Cells::new(a.size(), 1)?;
    for y in 0..a.size().height {
        for plane in 0..a.planes().max(b.planes()) {
            let [a, b] =
                [a, b].map(|cells| if plane < cells.planes() { cells.row(plane, y) } else { &[] });
            for (index, mark) in marks.row_mut(0, y).iter_mut().enumerate() {
                *mark |= a.get(index).unwrap_or(&0) ^ b.get(index).unwrap_or(&0);
            }
        }
    }
    Ok(marks)
}

/// Rectangles `within` that hold every difference: the tiles whose hashes differ, or else all that
/// is occupied.
fn suspects(sides: [&dyn CellMap; 2], within: Rect) -> Result<Vec<Rect>> {
    // The second side is asked first, as a pattern at rest, which has no hashes, is given there.
    if let Some(theirs) = sides[1].tile_hashes(within)?
        && let Some(ours) = sides[0].tile_hashes(within)?
    {
        let tiles = tile_hash::differing([&ours, &theirs]).into_iter();
        return Ok(tiles.filter_map(|tile: Rect| tile.intersection(within)).collect());
    }
    Ok([sides[0].occupied(within)?, sides[1].occupied(within)?].concat())
}

/// Shows `visit` each tile `within` where the two sides differ: its top left, the [`marks`] of
/// the cells that differ, and both sides' cells.
pub fn each_difference(
    sides: [&dyn CellMap; 2],
    within: Rect,
    mut visit: impl FnMut(Point, &Cells, [&Cells; 2]),
) -> Result<()> {
    for tile in tile_hulls(suspects(sides, within)?, TILE) {
        let (a, b) = (sides[0].read(tile)?, sides[1].read(tile)?);
        if a != b {
            visit(tile.corner(), &marks(&a, &b)?, [&a, &b]);
        }
    }
    Ok(())
}

/// Compares every cell `within`, at a generation that is only passed on.
pub fn difference(
    sides: [&dyn CellMap; 2],
    within: Rect,
    generation: impl Into<Big>,
) -> Result<Option<Difference>> {
    let (generation, kind) = (generation.into(), sides[0].kind());
    if within == Rect::EVERYWHERE && sides[0].tree()?.or(sides[1].tree()?).is_some() {
        let trees = [Tree::of(sides[0])?, Tree::of(sides[1])?];
        let marks = trees[0].differences(&trees[1])?;
        let Some(cell) = marks.first_cell() else { return Ok(None) };
        let state = |tree: &Tree| -> Result<u64> {
            Ok(tree.about(&cell)?.read(Rect::cell(Point::ORIGIN))?.get(0, 0))
        };
        let states = [state(&trees[0])?, state(&trees[1])?];
        return Ok(Some(Difference { generation, cell, states, kind, cells: marks.population() }));
    }
    let (mut first, mut cells): (Option<(Point, [u64; 2])>, u64) = (None, 0);
    each_difference(sides, within, |corner, marks, both| {
        if let Some([x, y]) = marks.positions().next() {
            let here = (corner + Offset::new(x.into(), y.into()), both.map(|side| side.get(x, y)));
            first = Some(first.map_or(here, |first| first.min(here)));
            cells += marks.population();
        }
    })?;
    let cells = Big::from(cells);
    Ok(first.map(|(cell, states)| Difference {
        generation,
        cell: cell.into(),
        states,
        kind,
        cells,
    }))
}
