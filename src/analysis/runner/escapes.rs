//! Takes gliders off the plane once nothing can catch them, so that they cost no more work.
//!
//! In Life, no pattern advances a diagonal front by more than one step in two generations, as
//! Conway showed. That is a glider's own speed. So one that is well ahead of all other cells in its
//! direction stays so for ever.

use crate::analysis::plane::{Cell, HALO, Plane, Shape, Spot, normalise};
use crate::space::Rect;

/// Cells share a neighbour up to 4 diagonal steps apart, and both fronts wobble.
const LEAD: i64 = 8;

/// The phases of a glider that flies to the lower right, as three rows with the left in bit 0.
const PHASES: [[u8; 3]; 4] =
    [[0b010, 0b100, 0b111], [0b101, 0b110, 0b010], [0b100, 0b101, 0b110], [0b001, 0b110, 0b011]];

pub fn glider() -> Shape {
    let cells = (0..9).map(|place: i32| Cell { x: place % 3, y: place / 3, state: 1 });
    Shape::of(cells.filter(|cell| PHASES[0][cell.y as usize] >> cell.x & 1 == 1).collect()).0
}

/// The signs of its direction, if these cells are a glider.
fn heading(mut cells: [Cell; 5]) -> Option<[i64; 2]> {
    normalise(&mut cells);
    if cells.iter().any(|cell| cell.x.max(cell.y) > 2) {
        return None;
    }
    [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter().find(|&[dx, dy]| {
        let mut rows = [0; 3];
        for cell in cells {
            rows[(1 + dy * i64::from(cell.y - 1)) as usize] |=
                1 << (1 + dx * i64::from(cell.x - 1));
        }
        PHASES.contains(&rows)
    })
}

/// Whether a tile has no cell at or past the diagonal where dx · x + dy · y is `line`.
fn is_behind(plane: &Plane, tile: usize, [dx, dy]: [i64; 2], line: i64) -> bool {
    let Rect { left, top, right, bottom } = plane.rect(tile);
    if (dx * left).max(dx * (right - 1)) + (dy * top).max(dy * (bottom - 1)) < line {
        return true;
    }
    let square = &plane.squares()[tile];
    (top..bottom).zip(HALO..).all(|(y, row)| {
        let row = square.row(row);
        let outermost = if dx > 0 { 63 - row.max(1).leading_zeros() } else { row.trailing_zeros() };
        row == 0 || dx * (left + i64::from(outermost) - i64::from(HALO)) + dy * y < line
    })
}

/// Removes the gliders that have a tile to themselves and have escaped, and says how many.
/// The plane's rule is Life, and its population has just been counted.
pub fn remove(plane: &mut Plane) -> u64 {
    let mut removed = 0;
    for tile in 0..plane.tiles() {
        if plane.population_of(tile) != 5 {
            continue;
        }
        let (mut cells, mut count) = ([Cell { x: 0, y: 0, state: 0 }; 5], 0);
        plane.squares()[tile].each_bit(|x, y| {
            cells[count] = plane.cell(Spot { tile, x, y }, 1);
            count += 1;
        });
        let Some([dx, dy]) = heading(cells) else { continue };
        let tail = cells.iter().map(|cell| dx * i64::from(cell.x) + dy * i64::from(cell.y)).min();
        let line = tail.expect("it has cells") - LEAD;
        let mut others = (0..plane.tiles())
            .rev()
            .filter(|&other| other != tile && plane.population_of(other) > 0);
        if others.all(|other| is_behind(plane, other, [dx, dy], line)) {
            plane.erase(tile);
            removed += 1;
        }
    }
    removed
}
