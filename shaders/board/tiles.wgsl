// The tiles of one dispatch: all of those in a band of rows, or those on a list.
// src/engine/gpu/driver/bands.rs makes both. A tile is TEXELS texels wide.

struct Band {
    first_row: u32,
    end_row: u32,
    tile_rows: u32,
    // With the ghosts, of which there are 0 or 1 at each end of a row.
    tiles_across: u32,
    ghosts: u32,
    tiles: u32,
    is_listed: u32,
    // How many tiles the bands before this one have.
    tiles_before: u32,
}

// A ghost has no rows of its own. It is stepped only to feed the tile beside it.
struct Tile {
    column: i32,
    top: u32,
    rows: u32,
}

@group(1) @binding(0) var<uniform> band: Band;
@group(1) @binding(1) var<storage, read> listed: array<Tile>;

// Any index is allowed: those outside the band give ghosts.
fn tile_at(index: i32) -> Tile {
    let within = u32(clamp(index, 0, i32(band.tiles) - 1));
    var tile: Tile;
    if band.is_listed != 0u {
        tile = listed[within];
    } else {
        tile.column = (i32(within % band.tiles_across) - i32(band.ghosts)) * i32(TEXELS);
        tile.top = band.first_row + within / band.tiles_across * band.tile_rows;
        let rows = min(band.tile_rows, band.end_row - tile.top);
        tile.rows = select(0u, rows, u32(tile.column) < board.texels);
    }
    tile.rows = select(0u, tile.rows, i32(within) == index);
    return tile;
}
