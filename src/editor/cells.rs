//! Cells as scripts and the library have them: in lists, and in arrays with a number for each.

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::rule::{CellKind, Rule};
use crate::space::{CellMap, Cells, Dense, Pattern, Point, Rect, Size, World, memory, tile_hulls};
use crate::universe::edit::{Blend, Edit};

/// Refuses a cell that is off the board, or in a state that the rule lacks.
pub fn check(world: &World, cells: &[(Point, u64)]) -> Result<()> {
    for &(cell, state) in cells {
        if !world.contains(cell) {
            return Err(Error::Usage(format!("the cell at {cell} is off the board")));
        }
        world.rule.check_state(state, || format!("the cell at {cell}"))?;
    }
    Ok(())
}

/// The edits that give each of `cells` its state.
pub fn setting(world: &World, cells: Vec<(Point, u64)>) -> Result<Vec<Edit>> {
    check(world, &cells)?;
    let mut edits: Vec<Edit> = Vec::new();
    if cells.iter().any(|&(_, state)| state == 0) {
        // A pattern holds no dead cells, so a stencil first kills all that are named.
        let stencil = Pattern::from_cells(CellKind::BINARY, cells.iter().map(|&(at, _)| (at, 1)))?;
        edits.push(Edit::stamp(stencil, Blend::Paint(0)));
    }
    edits.push(Edit::stamp(Pattern::from_cells(world.rule.kind(), cells)?, Blend::Over));
    Ok(edits)
}

/// The edits that replace the cells from `corner` on.
pub fn overwriting(world: &World, corner: Point, cells: Cells) -> Result<Vec<Edit>> {
    let board = world.topology.rect();
    let rect = Some(corner).filter(|&it| board.contains(it)).map(|it| Rect::at(it, cells.size()));
    let Some(rect) = rect.filter(|&rect: &Rect| board.holds(rect)) else {
        let cause = format!("{} cells from {corner} on reach off the board", cells.size());
        return Err(Error::Usage(cause));
    };
    world.rule.check_state(cells.highest_state(), || "the array".into())?;
    if world.topology.rim().is_some_and(|edges| edges.is_masked()) {
        let mut inside = cells.clone();
        world.clip(&mut inside, corner);
        if inside != cells {
            return Err(Error::Usage("the array has live cells outside the dish".into()));
        }
    }
    let pattern = Pattern::dense(world.rule.kind(), corner, cells)?;
    Ok(vec![Edit::Clear(rect), Edit::stamp(pattern, Blend::Over)])
}

/// Fills `states` with those of `rect`, row by row.
pub fn read_dense<T: Dense>(map: &dyn CellMap, rect: Rect, states: &mut [T]) -> Result<()> {
    let (size, mut rest) = (rect.size()?, states);
    for band in size.region().bands_of(map.kind().planes()) {
        let rows = rest.split_off_mut(..band.size.area() as usize).expect("there is room for all");
        map.read(Rect::from(band) + rect.corner().offset())?.states_of(map.kind())?.to_dense(rows);
    }
    Ok(())
}

/// The cells whose state is not 0, in reading order.
pub fn listed(pattern: &Pattern) -> Result<Vec<(Point, u64)>> {
    if pattern.kind().has_groups() {
        return World::plane(Rule::life()).adopt(pattern)?.cells();
    }
    pattern.cells()
}

/// `places`, each with the state that it has in `map`.
pub fn states_at(map: &dyn CellMap, places: &[(Point, u64)]) -> Result<Vec<(Point, u64)>> {
    const PAGE: Size = Size::new(256, 256);
    let mut occupied: HashMap<Point, u64> = HashMap::new();
    for part in tile_hulls(places.iter().map(|&(place, _)| Rect::cell(place)), PAGE) {
        occupied.extend(listed(&Pattern::copy(map, part)?)?);
    }
    Ok(places.iter().map(|&(at, _)| (at, occupied.get(&at).copied().unwrap_or(0))).collect())
}

/// A list as [commands](super::Command) have it.
pub fn to_bytes(cells: &[(Point, u64)]) -> Vec<u8> {
    let numbers = cells.iter().flat_map(|&(Point { x, y }, state)| [x, y, state as i64]);
    numbers.flat_map(i64::to_ne_bytes).collect()
}

pub fn from_bytes(bytes: &[u8]) -> Result<Vec<(Point, u64)>> {
    let numbers: Vec<[i64; 3]> = bytemuck::pod_collect_to_vec(bytes);
    let cell = |[x, y, state]: [i64; 3]| match u64::try_from(state) {
        Ok(state) if Rect::EVERYWHERE.contains(Point::new(x, y)) => Ok((Point::new(x, y), state)),
        Ok(_) => Err(Error::Usage(format!("{x}, {y} is more than 10¹⁸ cells from the origin"))),
        Err(_) => Err(Error::Usage(format!("no rule has a state {state}"))),
    };
    numbers.into_iter().map(cell).collect()
}

/// An array as commands have it.
pub fn read_to_bytes(map: &dyn CellMap, rect: Rect) -> Result<Vec<u8>> {
    let what = || format!("a copy of {rect} cells");
    memory::check(rect.size()?.area() * 2 * size_of::<u32>() as u64, what)?;
    let mut states: Vec<u32> = memory::zeroed(rect.size()?.area(), what)?;
    read_dense(map, rect, &mut states)?;
    Ok(bytemuck::cast_slice(&states).to_vec())
}

pub fn dense_from_bytes(rect: Rect, bytes: &[u8]) -> Result<Cells> {
    let states: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
    Cells::from_dense(rect.size()?.holding(states.len())?, &states)
}
