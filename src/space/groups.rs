//! The numbers of an Entropy board's groups.

use std::collections::HashMap;

use super::{Cells, Offset, Point};
use crate::error::Result;
use crate::rule::entropy::{Cell, LONE_PLANES, PLANES};

/// A group that is part alive and part dead, which no generation can make.
#[derive(Debug, thiserror::Error)]
#[error("group {group} is part alive and part dead: its cell at {cell} differs from its first")]
pub struct MixedGroup {
    group: u32,
    cell: Point,
}

/// Finds each group's first cell on a board that is shown in parts, in any order.
/// Cells with the same number are one group, however far apart.
#[derive(Default)]
pub struct Numbering {
    /// For each group, its first dead cell and its first live one.
    firsts: HashMap<u32, [Option<Point>; 2]>,
}

impl Numbering {
    /// Takes note of `cells`, whose top left is at `corner`.
    pub fn note(&mut self, corner: Point, cells: &Cells) {
        if !any(cells) {
            return;
        }
        cells.each_row(|y, states| {
            // Runs of one group are common, and need one look-up.
            let mut last = (0, false);
            for (x, &state) in (0..).zip(states) {
                let Cell { group, alive, .. } = state.into();
                if group != 0 && (group, alive) != last {
                    let here = corner + Offset::new(x, y.into());
                    let first = &mut self.firsts.entry(group).or_default()[usize::from(alive)];
                    *first = Some(first.map_or(here, |first| first.min(here)));
                    last = (group, alive);
                }
            }
        });
    }

    /// Numbers the groups 1, 2, 3… in the reading order of their first cells.
    pub fn finish(self) -> Result<Numbers, MixedGroup> {
        let mixed = self
            .firsts
            .iter()
            .filter_map(|(&group, &[dead, live])| Some((dead?.max(live?), group)));
        if let Some((cell, group)) = mixed.min() {
            return Err(MixedGroup { group, cell });
        }
        let mut order: Vec<(Option<Point>, u32)> =
            self.firsts.into_iter().map(|(group, [dead, live])| (dead.or(live), group)).collect();
        order.sort_unstable();
        Ok(Numbers(order.into_iter().map(|(_, group)| group).zip(1..).collect()))
    }
}

/// Each group's new number, by its old one.
pub struct Numbers(HashMap<u32, u32>);

impl Numbers {
    pub fn change_nothing(&self) -> bool {
        self.0.iter().all(|(old, new)| old == new)
    }

    /// `cells`, which have been [noted](Numbering::note), with the new numbers.
    pub fn apply(&self, cells: &Cells) -> Result<Cells> {
        let mut last = (0, 0);
        Cells::from_rows(cells.size(), PLANES, |y, states| {
            cells.unpack_wide_row(y, states);
            for state in states {
                let cell = Cell::from(*state);
                if cell.group != 0 {
                    if cell.group != last.0 {
                        last = (cell.group, self.0[&cell.group]);
                    }
                    *state = Cell { group: last.1, ..cell }.into();
                }
            }
        })
    }
}

/// Numbers the groups in `cells` as if they were the whole board.
pub fn renumber(cells: &mut Cells) -> Result<()> {
    let mut numbering = Numbering::default();
    numbering.note(Point::ORIGIN, cells);
    let numbers =
        numbering.finish().map_err(|mixed| crate::error::Error::Usage(mixed.to_string()))?;
    if !numbers.change_nothing() {
        *cells = numbers.apply(cells)?;
    }
    Ok(())
}

/// Whether any of an Entropy board's `cells` is in a group.
pub fn any(cells: &Cells) -> bool {
    cells.highest_used(LONE_PLANES..cells.planes()).is_some()
}
