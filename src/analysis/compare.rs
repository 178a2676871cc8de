//! Where two boards differ.

use crate::error::Result;
use crate::rule::{entropy, sandpile};
use crate::space::{Cells, Region, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub generation: u64,
    /// The first cell that differs, in reading order.
    pub cell: [i64; 2],
    /// Its state on each side.
    pub states: [u64; 2],
    /// The planes that the states have, which tells their family.
    planes: u32,
    /// How many cells differ.
    pub cells: u64,
}

impl Difference {
    /// A sentence, given the names of the two sides.
    pub fn describe(&self, [a, b]: [&str; 2]) -> String {
        let Self { generation, cell: [x, y], states, planes, cells } = self;
        let [ours, theirs] = states.map(|state| match (*planes, entropy::Cell::from(state)) {
            (sandpile::PLANES, _) => format!("a pile of {state}"),
            (entropy::PLANES, entropy::Cell { alive, entropy, group }) => {
                format!("(alive {}, group {group}, entropy {entropy})", u8::from(alive))
            }
            _ => format!("state {state}"),
        });
        let cells = if *cells == 1 {
            "1 cell".into()
        } else {
            format!("{} cells", crate::units::count(*cells))
        };
        format!(
            "{a} and {b} differ at generation {generation} in {cells}, first at x = {x}, y = {y}: {a} has {ours}, {b} has {theirs}"
        )
    }

    pub fn moved(self, [dx, dy]: [i64; 2]) -> Self {
        Self { cell: [self.cell[0] + dx, self.cell[1] + dy], ..self }
    }
}

/// A board whose groups all have the number 1. One group more or less shifts the numbers of all
/// after it, which would make two boards that merely started alike differ nearly everywhere.
pub struct Unnumbered<'a>(pub &'a dyn Source);

impl Source for Unnumbered<'_> {
    fn read(&self, region: Region) -> Result<Cells> {
        let cells = self.0.read(region)?;
        if cells.planes() != entropy::PLANES {
            return Ok(cells);
        }
        Cells::from_rows(region.size, entropy::PLANES, |y, states| {
            cells.unpack_wide_row(y, states);
            for state in states {
                let cell = entropy::Cell::from(*state);
                *state = entropy::Cell { group: cell.group.min(1), ..cell }.into();
            }
        })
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

/// Compares every cell of `region`, at a generation that is only passed on.
pub fn difference(
    sides: [&dyn Source; 2],
    region: Region,
    generation: u64,
) -> Result<Option<Difference>> {
    let mut found: Option<Difference> = None;
    for band in region.bands() {
        let (a, b) = (sides[0].read(band)?, sides[1].read(band)?);
        if a == b {
            continue;
        }
        let marks = marks(&a, &b)?;
        let Some(extent) = marks.bounding_box() else { continue };
        let y = extent.y;
        let x =
            (extent.x..extent.right()).find(|&x| marks.get(x, y) == 1).expect("the box is tight");
        let cell = [i64::from(band.x + x), i64::from(band.y + y)];
        let states = [a.get(x, y), b.get(x, y)];
        let first = Difference { generation, cell, states, planes: a.planes(), cells: 0 };
        found.get_or_insert(first).cells += marks.population();
    }
    Ok(found)
}
