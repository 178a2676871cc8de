//! Rectangles that go round a torus.

use crate::engine::Engine;
use crate::error::Result;
use crate::space::{Cells, Edges, Placed, Region, Size, Source};

/// Cuts the rectangle of `size` at `corner` at the seams of a torus of size `board`.
/// Gives each piece's place in the rectangle, and its region on the board.
pub fn pieces(
    corner: [i64; 2],
    size: Size,
    board: Size,
) -> impl Iterator<Item = ([u32; 2], Region)> {
    let runs = move |axis: usize| {
        let (side, mut done) = (board.sides()[axis], 0);
        std::iter::from_fn(move || {
            let start = (corner[axis] + i64::from(done)).rem_euclid(side.into()) as u32;
            let length = (size.sides()[axis] - done).min(side - start);
            done += length;
            (length > 0).then_some((done - length, start, length))
        })
    };
    runs(1).flat_map(move |(to_y, y, height)| {
        runs(0).map(move |(to_x, x, width)| ([to_x, to_y], Region::new(x, y, width, height)))
    })
}

/// The cells in a rectangle that may reach off the board: round a torus, and else dead.
pub fn read_anywhere(engine: &dyn Engine, corner: [i64; 2], size: Size) -> Result<Cells> {
    let (world, planes) = (engine.world(), engine.world().rule.planes());
    if world.edges != Edges::Wrap {
        let board = Placed { cells: engine, size: world.size, planes, origin: [0, 0] };
        return board.seen_from(corner).read(size.region());
    }
    let mut cells = Cells::new(size, planes)?;
    // A small torus gives the same few pieces many times over.
    let mut known: Vec<(Region, Cells)> = Vec::new();
    for ([x, y], region) in pieces(corner, size, world.size) {
        let index = known.iter().position(|(read, _)| *read == region).unwrap_or(known.len());
        if index == known.len() {
            known.push((region, engine.read(region)?));
        }
        cells.copy_from(x, y, &known[index].1, region.size.region());
    }
    Ok(cells)
}
