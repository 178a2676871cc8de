//! A sandpile or an Entropy board as a picture needs it: with a shade for each cell's state.

use super::bands::each_stretch;
use crate::error::Result;
use crate::rule::entropy::Cell;
use crate::rule::{CellKind, MAX_STATES, Rule};
use crate::space::{CellMap, Cells, Lineage, Point, Rect, shade};

pub struct Shaded<'a> {
    cells: &'a dyn CellMap,
    rule: &'a Rule,
    lineage: &'a Lineage,
}

/// The place and the group of each of `states`, which lie in a row from `start` on.
fn groups(start: Point, states: &[u64]) -> Vec<(Point, u32)> {
    let group = |(x, &state): (i64, &u64)| (Point::new(x, start.y), Cell::from(state).group);
    (start.x..).zip(states).map(group).collect()
}

impl<'a> Shaded<'a> {
    /// `lineage` carries the groups' colours from one picture of `frame` to the next.
    pub fn new(
        cells: &'a dyn CellMap,
        rule: &'a Rule,
        frame: Rect,
        lineage: &'a mut Lineage,
    ) -> Result<Self> {
        if rule.kind().has_groups() {
            lineage.follow(|visit| {
                let shown = each_stretch(cells, frame, |start, cells, row| {
                    let mut states = vec![0; cells.size().width as usize];
                    cells.unpack_wide_row(row, &mut states);
                    visit(&groups(start, &states));
                    Ok(())
                });
                shown.map_err(|fault| fault.writing("the picture"))
            })?;
        }
        Ok(Self { cells, rule, lineage })
    }
}

impl CellMap for Shaded<'_> {
    fn kind(&self) -> CellKind {
        CellKind::States(MAX_STATES)
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let cells = self.cells.read(rect)?;
        let mut names = vec![0; cells.size().width as usize];
        Cells::from_rows(cells.size(), self.kind().planes(), |y, states| {
            cells.unpack_wide_row(y, states);
            if self.rule.kind().has_groups() {
                let start = Point::new(rect.left, rect.top + i64::from(y));
                names = self.lineage.names(&groups(start, states)).collect();
            }
            for (state, &name) in states.iter_mut().zip(&names) {
                *state = shade::of(self.rule, *state, name).into();
            }
        })
    }

    /// State 0 has shade 0.
    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.cells.occupied(within)
    }
}
