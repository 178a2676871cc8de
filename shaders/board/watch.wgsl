// Finds where the last pass changed each tile, by comparing the two textures. An invocation takes
// one tile, from its top and bottom inwards, and stops once the changes span most of it.

// The back texture, for reading.
@group(2) @binding(0) var earlier: texture_2d_array<u32>;
// For each tile 0, or a box around its changes: a bit for each of its 8 words across, then
// 12 bits each for the first and last row.
@group(2) @binding(1) var<storage, read_write> reports: array<u32>;

// A bit for each word of row y of the tile that has changed.
fn changed_words(tile: Tile, y: u32) -> u32 {
    let row = stored(tile.top + y);
    var words = 0u;
    for (var texel = 0u; texel < TEXELS; texel++) {
        let column = min(u32(tile.column) + texel, board.texels - 1u);
        var changes = vec4(0u);
        for (var plane = 0u; plane < PLANES; plane++) {
            let was = textureLoad(earlier, in_layer(column, row), layer(column, row, plane), 0);
            changes |= fetch_interleaved(column, row, plane) ^ was;
        }
        // Each byte of an interleaved word has cells of one word in order.
        let bytes = vec4(changes.x | changes.y | changes.z | changes.w) & (vec4(0xffu) << vec4(0u, 8u, 16u, 24u));
        let bits = vec4(1u, 2u, 4u, 8u) * min(bytes, vec4(1u));
        words |= (bits.x | bits.y | bits.z | bits.w) << (4u * (column - u32(tile.column)));
    }
    return words;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= band.tiles {
        return;
    }
    let tile = tile_at(i32(id.x));
    let last_word = min((board.width - 1u) / 32u - 4u * u32(tile.column), 4u * TEXELS - 1u);
    let sides = 1u | (1u << last_word);
    var words = 0u;
    var first = tile.rows;
    var last = 0u;
    for (var i = 0u; i < tile.rows; i++) {
        let y = select(i / 2u, tile.rows - 1u - i / 2u, i % 2u == 1u);
        let changed = changed_words(tile, y);
        words |= changed;
        first = select(first, min(first, y), changed != 0u);
        last = select(last, max(last, y), changed != 0u);
        if (words & sides) == sides && 2u * last >= 2u * first + tile.rows {
            first = 0u;
            last = tile.rows - 1u;
            break;
        }
    }
    reports[band.tiles_before + id.x] = select(0u, words | (first << 8u) | (last << 20u), words != 0u);
}
