//! A small pattern as a list of its cells.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use crate::error::Result;
use crate::rule::{CellKind, Lattice};
use crate::space::{CellMap, Offset, Pattern, Point, Rect};
use crate::universe::edit::symmetry::Orientation;

/// Cells are sorted in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub y: i32,
    pub x: i32,
    pub state: u8,
}

impl Cell {
    pub fn point(self) -> Point {
        Point::new(self.x.into(), self.y.into())
    }

    pub fn shifted(self, by: Offset) -> Self {
        Self { x: self.x + by.dx as i32, y: self.y + by.dy as i32, ..self }
    }
}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (x, y) = (u64::from(self.x as u32), u64::from(self.y as u32));
        hasher.write_u64(y << 40 ^ x << 8 ^ u64::from(self.state));
    }
}

/// Cells in reading order, with the top left of their bounding box at the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape(Vec<Cell>);

/// The bounding box of at least one cell.
pub fn bounds(cells: &[Cell]) -> Rect {
    Rect::hull(cells.iter().map(|cell| Rect::cell(cell.point()))).expect("there is a cell")
}

/// Sorts at least one cell, and moves their top left to the origin. Says where it was.
pub fn normalise(cells: &mut [Cell]) -> Offset {
    let corner = bounds(cells).corner().offset();
    for cell in cells.iter_mut() {
        *cell = cell.shifted(-corner);
    }
    cells.sort_unstable();
    corner
}

/// The cells of a small pattern, counted from its top left. Each gets the state that `restate`
/// gives for its own, and is left out if that is 0.
pub fn cells_of(pattern: &Pattern, restate: impl Fn(u8) -> u8) -> Result<Vec<Cell>> {
    let Some(extent) = pattern.extent() else { return Ok(Vec::new()) };
    let cell = |(point, state): (Point, u64)| {
        Cell { x: 0, y: 0, state: restate(state as u8) }.shifted(point - extent.corner())
    };
    Ok(pattern.cells()?.into_iter().map(cell).filter(|cell| cell.state > 0).collect())
}

impl Shape {
    /// The shape of at least one cell, and where its top left was.
    pub fn of(mut cells: Vec<Cell>) -> (Self, Offset) {
        let corner = normalise(&mut cells);
        (Self(cells), corner)
    }

    /// The shape of a small pattern with at most 256 states, without any marks; `None` if it is empty.
    pub fn of_pattern(pattern: &Pattern) -> Result<Option<Self>> {
        let marks = pattern.kind().marks();
        let cells = cells_of(pattern, |state| marks.map_or(state, |it| it.is_alive(state).into()))?;
        Ok((!cells.is_empty()).then(|| Self::of(cells).0))
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    pub fn bounds(&self) -> Rect {
        bounds(&self.0)
    }

    pub fn turned(&self, orientation: Orientation, lattice: Lattice) -> Self {
        let image = |cell: &Cell| {
            let Point { x, y } = orientation.map(cell.point(), lattice);
            Cell { x: x as i32, y: y as i32, state: cell.state }
        };
        Self::of(self.0.iter().map(image).collect()).0
    }

    pub fn pattern(&self, kind: CellKind) -> Result<Pattern> {
        Pattern::from_cells(kind, self.0.iter().map(|cell| (cell.point(), cell.state.into())))
    }
}

/// A map for keys that are looked up once for each object, where the standard hash would take
/// longer than all the rest.
pub type QuickMap<K, V> = HashMap<K, V, foldhash::fast::FixedState>;
