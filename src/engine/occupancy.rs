//! Where an arena's cells are, from an engine's knowledge of which of its tiles are empty.

use crate::error::Result;
use crate::space::{Region, Size};

/// The answer to [`Engine::occupied`](super::Engine::occupied) for an arena of `size` whose cells
/// lie in `tiles`, which do not overlap. A tile is joined to the one before it if it carries on
/// that one's rows.
pub fn regions(tiles: impl IntoIterator<Item = Region>, size: Size) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    let mut area = 0;
    for tile in tiles {
        area += tile.size.area();
        if area > size.area() / 2 {
            return vec![size.region()];
        }
        let edge = (tile.x, tile.y, tile.bottom());
        match regions.last_mut() {
            Some(last) if (last.right(), last.y, last.bottom()) == edge => *last = last.union(tile),
            _ => regions.push(tile),
        }
    }
    regions
}

/// The bounding box of the cells in `tiles`, which are parts of the squares of one grid.
/// `measure` finds a region's box by reading it, and is given only the outermost rows and columns
/// of tiles.
pub fn bounding_box(
    mut tiles: Vec<Region>,
    measure: impl Fn(Region) -> Result<Option<Region>>,
) -> Result<Option<Region>> {
    // How far a region goes up, down, left and right.
    let sides: [fn(Region) -> i64; 4] = [
        |region| -i64::from(region.y),
        |region| region.bottom().into(),
        |region| -i64::from(region.x),
        |region| region.right().into(),
    ];
    let mut found: Option<Region> = None;
    for reach in sides {
        // A tile may turn out to be empty, and then the next row or column is the outermost.
        while let Some(furthest) = tiles.iter().copied().map(reach).max()
            && found.is_none_or(|found| reach(found) < furthest)
        {
            let rim = tiles.extract_if(.., |tile| reach(*tile) == furthest).reduce(Region::union);
            let part = measure(rim.expect("some tile is the furthest"))?;
            found = found.into_iter().chain(part).reduce(Region::union);
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::space::{Cells, Source};

    fn tiles() -> Vec<Region> {
        (0..100).map(|n| Region::new(n % 10 * 8, n / 10 * 8, 8, 8)).collect()
    }

    #[test]
    fn tiles_in_a_row_are_joined_and_most_of_an_arena_is_all_of_it() {
        let size = Size::new(80, 80);
        let some = [0, 1, 3, 14].map(|index| tiles()[index]);
        assert_eq!(regions(some, size), [Region::new(0, 0, 16, 8), some[2], some[3]]);
        assert_eq!(regions(tiles().drain(..50), size).len(), 5);
        assert_eq!(regions(tiles().drain(..51), size), [size.region()]);
    }

    #[test]
    fn only_the_rim_is_read_and_empty_tiles_mislead_no_one() {
        for (points, reads) in [([[3, 2], [77, 78]], 4), ([[20, 41], [35, 12]], 17)] {
            let mut cells = Cells::new(Size::new(80, 80), 1).unwrap();
            points.into_iter().for_each(|[x, y]| cells.set(x, y, 1));
            let count = Cell::new(0);
            let found = bounding_box(tiles(), |region| {
                count.set(count.get() + 1);
                cells.bounding_box_in(region)
            });
            assert_eq!(found.unwrap(), cells.bounding_box());
            assert!(count.get() <= reads, "{}", count.get());
        }
    }
}
