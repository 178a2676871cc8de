//! The scenes of the built-in rule tables.

use crate::error::Result;
use crate::rule::CellKind;
use crate::space::{Pattern, Point};

const HEAD: u64 = 1;
const TAIL: u64 = 2;
const WIRE: u64 = 3;

/// Langton's ant, facing north on an empty board.
pub fn ant() -> Result<Pattern> {
    Pattern::from_cells(CellKind::States(10), [(Point::ORIGIN, 2)])
}

/// Eight clocks of different periods. Each is a ring with one electron, and sends a copy of it
/// through a diode and down a wire at every turn. Every second diode faces the wrong way.
pub fn clocks() -> Result<Pattern> {
    const DIODES: [[&str; 3]; 2] = [[".##.", "##.#", ".##."], [".##.", "#.##", ".##."]];
    const LENGTH: i64 = 64;
    let mut cells: Vec<(Point, u64)> = Vec::new();
    for clock in 0..8 {
        let (y, ring, diode) = (6 * clock, 4 + 2 * clock, 28);
        let mut lay = |x: i64, dy: i64, state: u64| cells.push((Point::new(x, y + dy), state));
        lay(-ring - 1, 0, WIRE);
        for x in -ring..0 {
            lay(x, -1, [TAIL, HEAD].get((x + ring) as usize).copied().unwrap_or(WIRE));
            lay(x, 1, WIRE);
        }
        (0..diode).chain(diode + 4..LENGTH).for_each(|x| lay(x, 0, WIRE));
        for (dy, row) in (-1..).zip(DIODES[clock as usize % 2]) {
            row.match_indices('#').for_each(|(x, _)| lay(diode + x as i64, dy, WIRE));
        }
    }
    Pattern::from_cells(CellKind::States(4), cells)
}
