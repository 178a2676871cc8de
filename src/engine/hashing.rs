//! The plain way to [hash tiles](crate::space::tile_hash), for an engine that has no better.

use crate::error::Result;
use crate::space::tile_hash::{self, SIDE, TileHash};
use crate::space::{Point, Rect, Region, Source, TILE, tile_hulls};

/// Reads those of the whole `tiles` that reach into what is `occupied`, a few at a time.
pub fn by_reading(
    source: &(impl Source + ?Sized),
    occupied: Vec<Region>,
    tiles: Region,
) -> Result<Vec<TileHash>> {
    const { assert!(TILE.width.is_multiple_of(SIDE) && TILE.height.is_multiple_of(SIDE)) };
    let parts = occupied.into_iter().filter_map(|part: Region| part.intersection(tiles));
    let mut hashes = Vec::new();
    for hull in tile_hulls(parts.map(Rect::from), TILE) {
        let whole = hull.aligned(SIDE).region_from(Point::ORIGIN);
        let region = whole.intersection(tiles).expect("both hold the hull");
        hashes.extend(tile_hash::of_cells(&source.read(region)?, region.corner()));
    }
    Ok(hashes)
}
