//! What the reference says a part of a board will be.
//!
//! A patch's future for n generations depends only on the cells within n reaches of it, its light
//! cone, so the reference need step no more than that.

use std::time::Duration;

use crate::engine::reference_for_part;
use crate::error::Result;
use crate::space::{Arena, CellMap, Cells, Edges, Header, Rect};

/// The cells of `patch`, `generations` after `cells`. The rule must be local.
pub fn forecast(
    header: &Header,
    cells: &dyn CellMap,
    patch: Rect,
    generations: u32,
) -> Result<Cells> {
    let world = &header.world;
    let (topology, wide) = (world.topology, patch.grown(generations * world.rule.reach()));
    // Where a dead edge cuts the cone off, the cone's own dead edge is the board's.
    let clipped = wide.intersection(topology.rect()).expect("it holds the patch");
    let mut cone = Rect::from_fn(|axis| match topology.circumference(axis) {
        Some(_) => wide.range(axis),
        None => clipped.range(axis),
    });
    let mut edges = Edges::Dead;
    match topology.twist() {
        Some(twist) if twist.suits(&world.rule) => cone = wide,
        // The copies past an edge would go their own way, so the cone is all of the board.
        Some(twist) if clipped != wide => {
            cone = topology.rect();
            edges = Edges::Twisted(twist);
        }
        Some(_) | None => {}
    }
    let (size, rule) = (cone.size()?, world.stepping_rule());
    let mut judge = reference_for_part(Arena { size, rule, edges }, topology, cone.corner())?;
    judge.write(0, 0, &topology.read_around(cells, cone)?)?;
    judge.set_generation(header.clock());
    let is_masked = world.arena().is_some_and(|arena| arena.edges.is_masked());
    for _ in 0..generations {
        judge.advance(1, Duration::MAX)?;
        if is_masked {
            let mut cells = judge.read(size.region())?;
            world.clip(&mut cells, cone.corner());
            judge.write(0, 0, &cells)?;
        }
    }
    judge.read(patch.region_from(cone.corner()))
}
