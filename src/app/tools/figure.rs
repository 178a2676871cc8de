//! The figures that are dragged out from one corner to the other.

use crate::error::{Error, Result};
use crate::rule::CellKind;
use crate::space::{Cells, Pattern, Rect};
use crate::universe::edit::brush::Brush;
use crate::universe::edit::{MOST_CELLS_AT_ONCE, Stamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Line,
    Rectangle,
    Ellipse,
}

/// The outline of a rectangle or of the ellipse in it, as thick as the brush.
pub fn outline(brush: Brush, rect: Rect, is_round: bool) -> Result<Stamp> {
    if rect.area() > MOST_CELLS_AT_ONCE {
        return Err(Error::Usage(
            "a figure can be at most 16384 × 16384 cells; zoom in to draw".into(),
        ));
    }
    let mut cells = Cells::new(rect.size()?, 1)?;
    let [across, down] = cells.size().sides().map(|side: u32| f64::from(side) / 2.0);
    for y in 0..cells.size().height {
        for (inset, state) in [(0.0, 1), (f64::from(brush.diameter), 0)] {
            let height = (f64::from(y) + 0.5 - down).abs() / (down - inset);
            let half =
                (across - inset) * if is_round { (1.0 - height * height).sqrt() } else { 1.0 };
            if (0.0..1.0).contains(&height) && inset < down && half > 0.0 {
                let first = (across - half).round().min((across - 0.5).floor()) as u32;
                cells.fill(first..rect.width() as u32 - first, y, state);
            }
        }
    }
    let pattern = Pattern::dense(CellKind::BINARY, rect.corner(), cells)?;
    Ok(Stamp { pattern, blend: brush.blend, wraps: brush.wraps })
}

#[test]
fn figures_touch_their_sides_and_are_as_thick_as_the_brush() {
    use crate::space::{CellMap, Point, Size};
    let drawn = |diameter, size: Size, is_round| {
        let (blend, lattice) =
            (crate::universe::edit::Blend::Paint(1), crate::rule::Lattice::Square);
        let brush = Brush { diameter, blend, spray: None, lattice, wraps: false };
        let rect = Rect::at(Point::new(-3, 2), size);
        let mut rows = Vec::new();
        outline(brush, rect, is_round).unwrap().pattern.read(rect).unwrap().each_row(|_, row| {
            rows.push(String::from_iter(row.iter().map(|&state| ['.', 'X'][state as usize])))
        });
        rows.join(" ")
    };
    assert_eq!(drawn(1, Size::new(4, 3), false), "XXXX X..X XXXX");
    assert_eq!(drawn(2, Size::new(6, 5), false), "XXXXXX XXXXXX XX..XX XXXXXX XXXXXX");
    assert_eq!(drawn(1, Size::new(7, 5), true), ".XXXXX. XX...XX X.....X XX...XX .XXXXX.");
    assert_eq!(drawn(1, Size::new(1, 3), true), "X X X");
}
