// Replaces a region with `data`. A workgroup rewrites a tile, and an invocation one of its rows.

// The 32 cells from column `x` on in a plane of the region's row, where they are in the region.
fn patch_word(x: i32, row: u32, plane: u32) -> u32 {
    let first = (row * task.planes + plane) * task.stride;
    let words = vec2u(vec2i(x >> 5u) + vec2i(0, 1));
    let held = first + min(words, vec2u(task.stride - 1u));
    let shift = u32(x) % 32u;
    // In two steps, since a shift by 32 is a shift by 0.
    return (data[held.x] >> shift) | ((data[held.y] << 1u) << (31u - shift));
}

@compute @workgroup_size(TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let tile = listed[group.x];
    let start = vec2u(tile % task.grid.x * TILE, tile / task.grid.x * TILE + invocation);
    let starts = vec4i(i32(start.x)) + vec4i(0, 32, 64, 96);
    let row = start.y - task.corner.y;
    let in_columns = between(starts, task.corner.x, task.corner.x + task.extent.x).xyz;
    let replaced = select(vec3u(), in_columns, row < task.extent.y);
    let x = starts - i32(task.corner.x);

    let state = states[tile];
    let texel = row_texel(tile, state, invocation);
    var output = output_for(tile, invocation);
    for (var plane = 0u; plane < max(planes_of(state), task.planes); plane++) {
        var words = vec3u();
        if plane < planes_of(state) {
            let at = texel.xy + vec2u(0u, 3u * plane);
            words = ~replaced & vec3u(
                tile_word(at, texel.z),
                tile_word(at + vec2u(0u, 1u), texel.z),
                tile_word(at + vec2u(0u, 2u), texel.z),
            );
        }
        if plane < task.planes && row < task.extent.y {
            words |= replaced & vec3u(
                patch_word(x.x, row, plane),
                patch_word(x.y, row, plane),
                patch_word(x.z, row, plane),
            );
        }
        put(&output, words);
    }
    finish(tile, invocation, output);
}
