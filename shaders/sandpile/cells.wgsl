// A sandpile's cells, as survey.wgsl asks for them.

fn plane_word(x: u32, y: u32, plane: u32) -> u32 {
    if x >= task.size.x { return 0u; }
    return load(vec2u(x, y), plane).x;
}

fn plane_cells(column: u32, y: u32, plane: u32) -> vec4u {
    let x = 128u * column + vec4u(0u, 32u, 64u, 96u);
    return vec4u(plane_word(x.x, y, plane), plane_word(x.y, y, plane), plane_word(x.z, y, plane), plane_word(x.w, y, plane));
}

fn occupied_word(x: u32, y: u32) -> u32 {
    if x >= task.size.x { return 0u; }
    var words = vec4u();
    for (var first = 0u; first < planes_of(states[tile_at(vec2u(x, y))]); first += 4u) {
        words |= load(vec2u(x, y), first);
    }
    return words.x | words.y | words.z | words.w;
}

fn occupied_cells(column: u32, y: u32) -> vec4u {
    let x = 128u * column + vec4u(0u, 32u, 64u, 96u);
    return vec4u(occupied_word(x.x, y), occupied_word(x.y, y), occupied_word(x.z, y), occupied_word(x.w, y));
}

fn populated_cells(column: u32, y: u32) -> vec4u {
    return occupied_cells(column, y);
}

fn cell_word(cell: vec2u) -> u32 {
    var grains = 0u;
    for (var first = 0u; first < planes_of(states[tile_at(cell)]); first += 4u) {
        let bits = (load(cell, first) >> vec4u(cell.x % 32u)) & vec4u(1u);
        grains |= dot(bits, vec4u(1u, 2u, 4u, 8u)) << first;
    }
    return grains;
}

