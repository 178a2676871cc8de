//! Steps a pattern that is a list of its cells, as scripts hold them.

use std::cell::RefCell;

use super::plane::{Cell, PlainRule, Plane};
use crate::big::Big;
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Board, Header, Pattern, Point, Rect, Topology};
use crate::universe::{Run, Universe};

/// Past these, an engine is worth starting.
const MOST_CELLS: usize = 1 << 14;
const LONGEST_SIDE: u64 = 1 << 20;
const MOST_GENERATIONS: u64 = 1 << 12;

/// `cells`, which lie on a board with this `header`, after so many `generations`, in reading order.
pub fn evolved(
    header: &Header,
    cells: &[(Point, u64)],
    generations: &Big,
    progress: &Progress,
) -> Result<Vec<(Point, u64)>> {
    let world = &header.world;
    let extent = Rect::hull(cells.iter().map(|&(point, _)| Rect::cell(point)));
    if let Some(extent) = extent.filter(|it| it.width().max(it.height()) <= LONGEST_SIDE)
        && Rect::EVERYWHERE.holds(extent.grown(MOST_GENERATIONS as u32))
        && world.topology == Topology::Plane
        && world.rule.kind().marks().is_none()
        && cells.len() <= MOST_CELLS
        && *generations <= MOST_GENERATIONS
        && let Ok(rule) = PlainRule::of(&world.rule)
    {
        return on_a_light_plane(rule, cells, extent, generations.saturating_u64(), progress);
    }
    let pattern = world.adopt(&Pattern::from_cells(world.rule.kind(), cells.iter().copied())?)?;
    let board = Board { header: header.clone(), pattern };
    let backend = EngineKind::Auto.open_for(&EngineOptions::default(), &board, generations)?;
    let mut run = Run::new(&backend, &board, generations)?;
    run.step(generations, progress)?;
    run.ask(Universe::board)?.pattern.cells()
}

fn on_a_light_plane(
    rule: PlainRule,
    cells: &[(Point, u64)],
    extent: Rect,
    generations: u64,
    progress: &Progress,
) -> Result<Vec<(Point, u64)>> {
    const MOST_TILES_KEPT: usize = 256;
    thread_local!(static SPARE: RefCell<Option<(PlainRule, Plane)>> = const { RefCell::new(None) });
    let spare = SPARE.take().filter(|(known, _)| *known == rule);
    let mut plane = spare.map_or_else(|| Plane::new(rule), |(_, plane)| plane);
    let local = |&(point, state): &(Point, u64)| {
        Cell { x: 0, y: 0, state: state as u8 }.shifted(point - extent.corner())
    };
    plane.load(&Vec::from_iter(cells.iter().map(local)));
    plane.step_watched(generations, progress)?;
    let mut stepped = plane.cells();
    stepped.sort_unstable();
    if plane.tiles() <= MOST_TILES_KEPT {
        SPARE.set(Some((rule, plane)));
    }
    let placed = |cell: Cell| (cell.point() + extent.corner().offset(), cell.state.into());
    Ok(stepped.into_iter().map(placed).collect())
}
