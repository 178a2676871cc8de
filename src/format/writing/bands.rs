//! A board's cells from the top down, with the empty space left out.

use std::ops::Range;

use crate::format::fault::Outcome;
use crate::space::{CellMap, Cells, MAX_SIDE, Offset, Point, Rect, Size, TILE, tiles};

/// No band is cut lower than this, which is the side of a Macrocell leaf.
pub const LEAST_HEIGHT: u32 = 8;

/// A band with more bits than this is cut lower, so that it stays small beside a huge board.
const MOST_BITS: u128 = 1 << 24;

/// Dense cells, and where they lie.
pub struct Part {
    pub rect: Rect,
    pub cells: Cells,
}

impl Part {
    pub fn read(map: &dyn CellMap, rect: Rect) -> Outcome<Self> {
        Ok(Self { rect, cells: map.read(rect)? })
    }
}

/// Shows `visit` the bands of rows that hold the cells `within`, from the top. A band's parts come
/// from the left, and do not overlap. Bands are cut only at multiples of [`LEAST_HEIGHT`] rows
/// from row `anchor`.
pub fn each_band(
    map: &dyn CellMap,
    within: Rect,
    anchor: i64,
    mut visit: impl FnMut(Range<i64>, &[Part]) -> Outcome,
) -> Outcome {
    let shift = Offset::new(0, anchor);
    let occupied = map.occupied(within)?.into_iter().map(|rect| rect - shift);
    // Neighbours are joined before whole bands are, or one far cell would keep them all apart.
    let rects = tiles(tiles(occupied, TILE), Size::new(MAX_SIDE, TILE.height));
    let band_of = |rect: &Rect| rect.top.div_euclid(TILE.height.into());
    for band in rects.chunk_by(|a, b| band_of(a) == band_of(b)) {
        let mut band = band.to_vec();
        band.sort_unstable_by_key(|rect| rect.left);
        let hull = Rect::hull(band.iter().copied()).expect("a band is not empty");
        let area: u128 = band.iter().map(|rect| rect.area()).sum();
        let cuts = (area * u128::from(map.kind().planes())).div_ceil(MOST_BITS).next_power_of_two();
        let height = (u128::from(TILE.height) / cuts).max(LEAST_HEIGHT.into()) as u32;
        for rows in
            Rect::from_fn(|axis| axis.pick(0..1, hull.range(axis))).cut(Size::new(1, height))
        {
            let slice = Rect { top: rows.top, bottom: rows.bottom, ..hull };
            let parts = band.iter().filter_map(|rect| rect.intersection(slice));
            let parts: Vec<Part> =
                parts.map(|rect| Part::read(map, rect + shift)).collect::<Outcome<_>>()?;
            visit(rows.top + anchor..rows.bottom + anchor, &parts)?;
        }
    }
    Ok(())
}

/// Shows `visit` the stretches of rows that hold the cells `within`, in reading order: where each
/// starts, and the cells and the row of them that it is.
pub fn each_stretch(
    map: &dyn CellMap,
    within: Rect,
    mut visit: impl FnMut(Point, &Cells, u32) -> Outcome,
) -> Outcome {
    each_band(map, within, 0, |rows, parts| {
        for y in rows {
            for Part { rect, cells } in parts {
                if (rect.top..rect.bottom).contains(&y) {
                    let row = (y - rect.top) as u32;
                    if !cells.is_dead_row(row) {
                        visit(Point::new(rect.left, y), cells, row)?;
                    }
                }
            }
        }
        Ok(())
    })
}
