//! Where a group's number has most room.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::look::Look;
use super::place::Place;
use crate::error::Result;
use crate::rule::entropy::Cell;
use crate::space::{Axis, Blocks, CellMap, Offset, Rect, Topology};

const MOST_LABELS: usize = 400;
/// A number needs a good many pixels, so a large view is searched in coarser blocks than it shows.
const MOST_SAMPLES: u64 = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    pub group: u32,
    pub is_alive: bool,
    pub place: Place,
    /// The side of the square around that which the group fills, in cells.
    pub room: f64,
}

/// For the roomiest groups that `look` shows. It must [suit](Look::suits) the board.
pub fn find(cells: &dyn CellMap, topology: Topology, mut look: Look) -> Result<Vec<Label>> {
    while look.blocks.size.area() > MOST_SAMPLES && look.blocks.level < Blocks::MAX_LEVEL {
        look = look.coarser(topology);
    }
    let Blocks { level, first, size } = look.blocks;
    let states = look.gather(topology, |blocks: Blocks| cells.sample(blocks))?;
    let groups: Vec<u32> = states.iter().map(|&state| Cell::from(state).group).collect();
    let label = |Square { group, middle: [x, y], side }: Square| {
        let block = first + Offset::new(x.into(), y.into());
        let block = Rect::from_fn(|axis: Axis| block[axis] << level..(block[axis] + 1) << level);
        Label {
            group,
            is_alive: Cell::from(states[(y * size.width + x) as usize]).alive,
            place: Place::middle_of(block),
            room: f64::from(side) * f64::from(level).exp2(),
        }
    };
    Ok(squares(&groups, size.width as usize).into_iter().map(label).collect())
}

/// Samples that one group fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Square {
    group: u32,
    middle: [u32; 2],
    side: u32,
}

/// The largest square of each of the roomiest `groups`, which are in rows of `width`, with 0 for none.
fn squares(groups: &[u32], width: usize) -> Vec<Square> {
    // The side of the largest square of one group that ends at each sample of a row.
    let (mut above, mut sides) = (vec![0_u32; width], vec![0; width]);
    let mut best: HashMap<u32, Square> = HashMap::new();
    for (y, row) in groups.chunks(width).enumerate() {
        let mut start = 0;
        for run in row.chunk_by(u32::eq) {
            let (group, columns) = (run[0], start..start + run.len());
            start = columns.end;
            if group == 0 {
                continue;
            }
            let is_over = |x: usize| y > 0 && groups[(y - 1) * width + x] == group;
            let square = best.entry(group).or_insert(Square { group, middle: [0; 2], side: 0 });
            for x in columns.clone() {
                let extends_a_square = x > columns.start && is_over(x) && is_over(x - 1);
                sides[x] = if extends_a_square {
                    1 + sides[x - 1].min(above[x]).min(above[x - 1])
                } else {
                    1
                };
                // An odd side has a sample in its middle.
                let side = (sides[x] - 1) | 1;
                if side > square.side {
                    *square = Square { group, middle: [x, y].map(|at| at as u32 - side / 2), side };
                }
            }
        }
        std::mem::swap(&mut above, &mut sides);
    }
    let mut squares: Vec<Square> = best.into_values().collect();
    squares.sort_unstable_by_key(|square| (Reverse(square.side), square.group));
    squares.truncate(MOST_LABELS);
    squares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_goes_in_the_thickest_part_of_its_group() {
        #[rustfmt::skip]
        let groups = [
            1, 1, 1, 1, 1, 1,
            1, 2, 0, 1, 1, 1,
            1, 2, 2, 1, 1, 1,
        ];
        let expected = [
            Square { group: 1, middle: [4, 1], side: 3 },
            Square { group: 2, middle: [1, 1], side: 1 },
        ];
        assert_eq!(squares(&groups, 6), expected);
    }
}
