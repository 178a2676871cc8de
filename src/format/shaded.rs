//! A sandpile or an Entropy board as a picture needs it: with a shade for each cell's state.

use crate::error::Result;
use crate::rule::Rule;
use crate::rule::entropy::{Cell, PLANES};
use crate::space::{Cells, Lineage, Region, Source, shade};

pub struct Shaded<'a> {
    cells: &'a dyn Source,
    rule: &'a Rule,
    region: Region,
    lineage: Option<&'a Lineage>,
}

/// Where a cell lies in `region`, counted row by row.
fn index(region: Region, x: u32, y: u32) -> usize {
    (y - region.y) as usize * region.size.width as usize + (x - region.x) as usize
}

impl<'a> Shaded<'a> {
    /// `lineage` carries the groups' colours from one frame of `region` to the next.
    pub fn new(
        cells: &'a dyn Source,
        rule: &'a Rule,
        region: Region,
        lineage: &'a mut Option<Lineage>,
    ) -> Result<Self> {
        if matches!(rule, Rule::Entropy(_)) {
            let known = lineage.take().map_or_else(|| Lineage::new(region.size), Ok)?;
            lineage.insert(known).follow(|visit| {
                for band in region.bands_of(PLANES) {
                    cells.read(band)?.each_row(|y, states| {
                        let groups = states.iter().map(|&state| Cell::from(state).group);
                        visit(
                            &(index(region, band.x, band.y + y)..).zip(groups).collect::<Vec<_>>(),
                        );
                    });
                }
                Ok(())
            })?;
        }
        Ok(Self { cells, rule, region, lineage: lineage.as_ref() })
    }
}

impl Source for Shaded<'_> {
    fn read(&self, part: Region) -> Result<Cells> {
        let cells = self.cells.read(part)?;
        Cells::from_rows(part.size, 8, |y, states| {
            cells.unpack_wide_row(y, states);
            for (cell, state) in (index(self.region, part.x, part.y + y)..).zip(states) {
                let name = self.lineage.map_or(0, |lineage| lineage.name(cell));
                *state = shade::of(self.rule, *state, name).into();
            }
        })
    }
}
