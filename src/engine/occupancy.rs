//! Where an arena's cells are, from an engine's knowledge of which of its tiles are empty.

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

#[cfg(test)]
mod tests {
    use super::*;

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
}
