//! The numbers of an Entropy board's groups.

use std::collections::HashMap;

use super::Cells;
use crate::rule::entropy::{Cell, LONE_PLANES, PLANES};

/// A group that is part alive and part dead, which no generation can make.
#[derive(Debug, thiserror::Error)]
#[error(
    "group {group} is part alive and part dead: its cell at x = {}, y = {} differs from its first",
    cell[0], cell[1]
)]
pub struct MixedGroup {
    group: u32,
    cell: [u32; 2],
}

/// Numbers the groups of a whole board 1, 2, 3… in the reading order of their first cells.
/// Cells with the same number are one group, however far apart.
pub fn renumber(cells: &mut Cells) -> Result<(), MixedGroup> {
    let mut firsts: HashMap<u32, Cell> = HashMap::new();
    let mut states = vec![0; cells.size().width as usize];
    // Runs of one group are common, and need no look-up.
    let mut last = (0, Cell::default());
    for y in 0..cells.size().height {
        cells.unpack_wide_row(y, &mut states);
        for (x, state) in (0..).zip(&mut states) {
            let cell = Cell::from(*state);
            if cell.group == 0 {
                continue;
            }
            if cell.group != last.0 {
                let group = firsts.len() as u32 + 1;
                last = (cell.group, *firsts.entry(cell.group).or_insert(Cell { group, ..cell }));
            }
            if cell.alive != last.1.alive {
                return Err(MixedGroup { group: cell.group, cell: [x, y] });
            }
            *state = Cell { group: last.1.group, ..cell }.into();
        }
        cells.pack_wide_row(y, &states);
    }
    Ok(())
}

/// Whether any of `cells`, of whatever family, is in a group.
pub fn any(cells: &Cells) -> bool {
    cells.planes() == PLANES && cells.highest_used(LONE_PLANES..PLANES).is_some()
}
