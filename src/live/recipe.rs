//! Changes that depend on the cells that are there. Each comes to plain edits, which history keeps.

use crate::error::{Error, Result};
use crate::rule::{CellKind, Lattice};
use crate::space::{CellMap, Cells, Edges, Offset, Pattern, Point, Rect, Topology, World};
use crate::universe::edit::{Blend, Edit, MOST_CELLS_AT_ONCE};

/// A flood reaches at most so far from where it starts.
const FLOOD_REACH: u32 = 2048;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recipe {
    /// Paints the cells that have the state of the one `from` and are joined to it.
    Flood { from: Point, within: Rect, blend: Blend },
    /// Dead cells get this state, and all others die.
    Invert(Rect, u8),
    /// All but dead cells get this state.
    Restate(Rect, u8),
    /// Repeats the bounding box of the cells in a rectangle over all of that.
    Tile(Rect),
    /// The rectangle becomes the board, with its edges joined.
    Torus(Rect),
}

fn stamp(kind: CellKind, corner: Point, cells: Cells, blend: Blend) -> Result<Edit> {
    Ok(Edit::stamp(Pattern::dense(kind, corner, cells)?, blend))
}

impl Recipe {
    pub fn edits(self, board: &dyn CellMap, world: &World) -> Result<Vec<Edit>> {
        let on_board = |rect: Rect| match rect.intersection(world.topology.rect()) {
            Some(part) if part.area() <= MOST_CELLS_AT_ONCE => Ok(part),
            Some(part) => Err(Error::Usage(format!(
                "that is limited to 16384 × 16384 cells, but the selection is {part}"
            ))),
            None => Err(Error::Usage("that is off the board".into())),
        };
        let kind = board.kind();
        let not_dead = |rect: Rect| board.read(rect)?.states_of(kind)?.silhouette();
        match self {
            Self::Flood { from, .. } if !world.contains(from) => Ok(Vec::new()),
            Self::Flood { from, within, blend } => {
                let reach = Rect::cell(from).grown(FLOOD_REACH);
                let rect =
                    on_board(reach.grown(1).intersection(within).unwrap_or(Rect::cell(from)))?;
                let flooded =
                    flood(&board.read(rect)?, from - rect.corner(), world.rule.lattice())?;
                if flooded
                    .bounding_box()
                    .is_some_and(|it| !reach.holds(Rect::from(it) + rect.corner().offset()))
                {
                    let cause = format!(
                        "that region is not closed within {FLOOD_REACH} cells; select a part of it to fill"
                    );
                    return Err(Error::Usage(cause));
                }
                Ok(vec![stamp(CellKind::BINARY, rect.corner(), flooded, blend)?])
            }
            Self::Invert(rect, state) => {
                let rect = on_board(rect)?;
                let mut dead = Cells::new(rect.size()?, 1)?;
                (0..dead.size().height).for_each(|y: u32| dead.fill(0..rect.width() as u32, y, 1));
                let alive = not_dead(rect)?;
                dead.words_mut()
                    .iter_mut()
                    .zip(alive.words())
                    .for_each(|(word, alive)| *word ^= alive);
                Ok(vec![
                    Edit::Clear(rect),
                    stamp(CellKind::BINARY, rect.corner(), dead, Blend::Paint(state))?,
                ])
            }
            Self::Restate(rect, state) => {
                let rect = on_board(rect)?;
                Ok(vec![stamp(
                    CellKind::BINARY,
                    rect.corner(),
                    not_dead(rect)?,
                    Blend::Paint(state),
                )?])
            }
            Self::Tile(rect) => {
                let rect = on_board(rect)?;
                let nothing = || Error::Usage("the selection has no cells to repeat".into());
                let tile = board.bounding_box_in(rect)?.ok_or_else(nothing)?;
                Ok(vec![stamp(
                    kind,
                    rect.corner(),
                    tiled(board.read(tile)?, tile, rect)?,
                    Blend::Over,
                )?])
            }
            Self::Torus(rect) => {
                let rect = on_board(rect)?;
                let topology = Topology::bounded(rect.size()?, Edges::Wrap);
                world.clone().with_topology(topology).check()?;
                let cells = stamp(kind, Point::ORIGIN, board.read(rect)?, Blend::Over)?;
                Ok(vec![
                    Edit::ClearOutside(rect),
                    Edit::Clear(rect),
                    Edit::Topology(topology),
                    cells,
                ])
            }
        }
    }
}

/// The `cells` of a `tile`, over and over in `rect`. Each round doubles them.
fn tiled(cells: Cells, tile: Rect, rect: Rect) -> Result<Cells> {
    let mut all = Cells::new(rect.size()?, cells.planes())?;
    let (period, start) =
        (Offset::from_fn(|axis| tile.side(axis) as i64), tile.corner() - rect.corner());
    for [x, y] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
        all.paste(
            Offset::new(start.dx % period.dx - x * period.dx, start.dy % period.dy - y * period.dy),
            &cells,
        );
    }
    let mut done = cells.size();
    while done != all.size() {
        let part = all.crop(done.region())?;
        if done.width < all.size().width {
            all.paste(Offset::new(done.width.into(), 0), &part);
            done.width = all.size().width.min(2 * done.width);
        } else {
            all.paste(Offset::new(0, done.height.into()), &part);
            done.height = all.size().height.min(2 * done.height);
        }
    }
    Ok(all)
}

/// The cells that are joined to the one at `start` by sides, and have its state.
fn flood(cells: &Cells, start: Offset, lattice: Lattice) -> Result<Cells> {
    let (size, start) = (cells.size(), [start.dx as u32, start.dy as u32]);
    let (state, mut flooded) = (cells.get(start[0], start[1]), Cells::new(size, 1)?);
    let mut seeds: Vec<[u32; 2]> = vec![start];
    while let Some([x, y]) = seeds.pop() {
        if flooded.get(x, y) == 1 {
            continue;
        }
        let left = (0..x).rfind(|&x: &u32| cells.get(x, y) != state).map_or(0, |wall| wall + 1);
        let right = (x..size.width).find(|&x: &u32| cells.get(x, y) != state).unwrap_or(size.width);
        flooded.fill(left..right, y, 1);
        // A hexagon also touches the cells to its upper left and its lower right.
        let slant = u32::from(lattice == Lattice::Hex);
        let above = (y.wrapping_sub(1), left.saturating_sub(slant)..right);
        let below = (y + 1, left..size.width.min(right + slant));
        for (y, columns) in [above, below].into_iter().filter(|(y, _)| *y < size.height) {
            let mut is_in_run = false;
            for x in columns {
                let is_open = cells.get(x, y) == state && flooded.get(x, y) == 0;
                seeds.extend((is_open && !is_in_run).then_some([x, y]));
                is_in_run = is_open;
            }
        }
    }
    Ok(flooded)
}
