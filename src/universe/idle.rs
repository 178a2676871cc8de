//! Finds the parts of an Entropy board in which nothing can happen until life comes near.
//!
//! A spaceship leaves a trail of dead cells that hold entropy. Such cells are nobody's live
//! neighbours and in no group, so they can lie anywhere in an arena, with no margin.

use crate::error::Result;
use crate::space::{Pattern, Rect, Size, Topology, World, groups};

/// The side of the squares that are judged.
const SIDE: u32 = 64;

/// A board's cells, in two sets of rectangles.
pub struct Parts {
    pub busy: Vec<Rect>,
    pub idle: Vec<Rect>,
}

/// The parts of `pattern`, if it is a large one of which most is idle. It lies in `occupied`.
pub fn parts(world: &World, pattern: &Pattern, occupied: &[Rect]) -> Result<Option<Parts>> {
    /// A smaller board costs little as it is.
    const LARGE: u128 = 512 * 512;
    let kind = world.rule.kind();
    let hull = Rect::hull(occupied.iter().copied()).map_or(0, Rect::area);
    let area: u128 = occupied.iter().map(|rect| rect.area()).sum();
    let is_sparse = hull > LARGE && hull > 2 * area;
    if !(is_sparse && kind.has_groups() && world.topology == Topology::Plane) {
        return Ok(None);
    }
    let mut parts = Parts { busy: Vec::new(), idle: Vec::new() };
    pattern.each_piece(|corner, cells| {
        for square in Rect::at(corner, cells.size()).cut(Size::new(SIDE, SIDE)) {
            let cells = cells.crop(square.region_from(corner))?;
            let Some(found) = cells.bounding_box() else { continue };
            let is_busy = cells.population_of(kind) > 0 || groups::any(&cells);
            let list = if is_busy { &mut parts.busy } else { &mut parts.idle };
            list.push(Rect::from(found) + square.corner().offset());
        }
        Ok(())
    })?;
    Ok((parts.idle.len() > parts.busy.len()).then_some(parts))
}
