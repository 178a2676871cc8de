//! Builds a tree from the top row down, writing each node as soon as it is complete. That takes
//! little memory however large a bounded board is, and gives a tiny pattern a root to match.

use std::collections::BTreeMap;

use super::lines::{Leaf, Lines};
use super::{CENTRE, LEAF_LEVEL};
use crate::format::fault::Outcome;
use crate::format::writing::bands::{self, Part};
use crate::format::writing::extract::Extract;
use crate::space::{Axis, Cells, Point, Rect, Size};

/// The row of nodes of one level that is still gathering its children.
#[derive(Default)]
struct OpenRow {
    row: u64,
    by_column: BTreeMap<u64, [u64; 4]>,
}

struct Builder<'a> {
    lines: Lines<'a>,
    /// By level, up to the root's.
    open: Vec<OpenRow>,
}

pub fn write(lines: Lines<'_>, extract: &Extract) -> Outcome {
    let centre = CENTRE + extract.header.world.topology.middle().offset();
    let rect = extract.rect - centre.offset();
    let reach = |axis: Axis| (-rect.range(axis).start).max(rect.range(axis).end);
    let half = (reach(Axis::X).max(reach(Axis::Y)).max(8) as u64).next_power_of_two();
    let root = Point::from_fn(|axis| centre[axis] - half as i64);
    let open = (0..=half.ilog2() + 1).map(|_| OpenRow::default()).collect();
    let mut builder = Builder { lines, open };

    let mut leaves = Vec::new();
    bands::each_band(extract.cells, extract.rect, centre.y, |rows, parts| {
        for row in (rows.start - root.y) / 8..=(rows.end - 1 - root.y) / 8 {
            leaves.clear();
            for part in parts {
                cut_leaves(part, root, row, &mut leaves)?;
            }
            builder.add_row(&mut leaves, row as u64)?;
        }
        Ok(())
    })?;
    (LEAF_LEVEL + 1..builder.open.len() as u8).try_for_each(|level| builder.close(level))
}

/// Adds what `part` holds of one `row` of leaves to `leaves`, each with its column. Both count
/// from the `root`'s top left.
fn cut_leaves(part: &Part, root: Point, row: i64, leaves: &mut Vec<(u64, Leaf)>) -> Outcome {
    let rect = part.rect - root.offset();
    if rect.bottom <= 8 * row || 8 * (row + 1) <= rect.top {
        return Ok(());
    }
    // The strip is shifted so that each byte of a word is a row of one leaf.
    let place = Rect { top: 8 * row, bottom: 8 * (row + 1), ..rect.aligned(8) };
    let mut strip = Cells::new(Size::new(place.width() as u32, 8), part.cells.planes())?;
    strip.paste(rect.corner() - place.corner(), &part.cells);
    let mut occupied = vec![0; strip.stride()];
    for y in 0..8 {
        for (any, word) in occupied.iter_mut().zip(strip.occupied(y)) {
            *any |= word;
        }
    }
    let columns = (0..).zip(occupied.into_iter().flat_map(u64::to_le_bytes));
    for (column, _) in columns.filter(|&(_, any)| any != 0) {
        let mut leaf = Leaf::default();
        for (plane, rows) in (0..strip.planes()).zip(&mut leaf) {
            *rows = std::array::from_fn(|y| {
                strip.row(plane, y as u32)[column / 8].to_le_bytes()[column % 8]
            });
        }
        leaves.push((place.left as u64 / 8 + column as u64, leaf));
    }
    Ok(())
}

impl Builder<'_> {
    /// A leaf that lies in several parts comes once for each.
    fn add_row(&mut self, leaves: &mut [(u64, Leaf)], row: u64) -> Outcome {
        leaves.sort_unstable_by_key(|&(column, _)| column);
        for shares in leaves.chunk_by(|a, b| a.0 == b.0) {
            let (column, mut leaf) = shares[0];
            for (_, share) in &shares[1..] {
                for (bits, more) in leaf.as_flattened_mut().iter_mut().zip(share.as_flattened()) {
                    *bits |= more;
                }
            }
            let number = self.lines.leaf(&leaf)?;
            self.adopt(LEAF_LEVEL + 1, column, row, number)?;
        }
        Ok(())
    }

    /// Hands the node at `column` and `row` of its own level to its parent, of `level`.
    fn adopt(&mut self, level: u8, column: u64, row: u64, child: u64) -> Outcome {
        let index = usize::from(level);
        if index == self.open.len() {
            return Ok(());
        }
        if self.open[index].row != row / 2 {
            self.close(level)?;
            self.open[index].row = row / 2;
        }
        let children = self.open[index].by_column.entry(column / 2).or_default();
        children[(row % 2 * 2 + column % 2) as usize] = child;
        Ok(())
    }

    fn close(&mut self, level: u8) -> Outcome {
        let OpenRow { row, by_column } = std::mem::take(&mut self.open[usize::from(level)]);
        by_column.into_iter().try_for_each(|(column, children)| {
            let number = self.lines.branch(level.into(), children)?;
            self.adopt(level + 1, column, row, number)
        })
    }
}
