//! The scenes of the rules in WGSL that are no soups.

use crate::error::Result;
use crate::rule::CellKind;
use crate::space::{Arena, Board, Cells, Pattern, Point, Soup, Source};

fn board(arena: Arena, mut state: impl FnMut(i64, i64) -> u64) -> Result<Board> {
    let kind = CellKind::States(4);
    let cells = Cells::from_rows(arena.size, kind.planes(), |y, states| {
        (0..).zip(states).for_each(|(x, it)| *it = state(x, y.into()));
    })?;
    Board::new(arena.into(), &Pattern::dense(kind, Point::ORIGIN, cells)?)
}

/// Spouts above a funnel, some ledges and pegs, and a floor with drains.
pub fn sand_falls(arena: Arena) -> Result<Board> {
    const WALL: u64 = 2;
    const SPOUT: u64 = 3;
    /// In hundredths of the board: a wall's left end, its right end, and its height at each.
    const WALLS: [[i64; 4]; 7] = [
        [28, 48, 12, 42],
        [52, 72, 42, 12],
        [6, 24, 40, 40],
        [76, 94, 48, 48],
        [4, 30, 96, 96],
        [34, 66, 96, 96],
        [70, 96, 96, 96],
    ];
    let [width, height] = arena.size.sides().map(i64::from);
    board(arena, |x, y| {
        let is_on = |&[left, right, first, last]: &[i64; 4]| {
            let (left, right) = (left * width / 100, right * width / 100);
            let along = (last - first) * height * (x - left) / (100 * (right - left).max(1));
            (left..=right).contains(&x) && (0..3).contains(&(y - first * height / 100 - along))
        };
        let is_among_pegs =
            (30..70).contains(&(100 * x / width)) && (52..72).contains(&(100 * y / height));
        let is_peg = is_among_pegs && y % 6 == 0 && (x + y / 6 * 4) % 8 < 2;
        let is_spout = y == 2 && [15, 38, 62, 85].iter().any(|at| (x - at * width / 100).abs() < 3);
        if is_spout { SPOUT } else { WALL * u64::from(is_peg || WALLS.iter().any(is_on)) }
    })
}

/// A dish full of food, with a few bacteria. The seed alone places them.
pub fn fed_dish(arena: Arena, seed: u64) -> Result<Board> {
    const FOOD: u64 = 1;
    const FOUNDERS: f64 = 12.0;
    let founders = Soup::new((FOUNDERS / arena.size.area() as f64).min(1.0), seed)
        .read(arena.size.region())?;
    board(arena, |x, y| FOOD + founders.get(x as u32, y as u32))
}
