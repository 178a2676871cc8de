// An Entropy board's cells, as survey.wgsl asks for them. board.wgsl says where they are kept.
// The planes are whether a cell is alive, the 8 bits of its entropy, and whether it is in a group.

@group(0) @binding(1) var units: texture_2d<u32>;
@group(0) @binding(2) var<storage, read> heat: array<u32>;

// A group's head stands in for its number, which would take passes over the whole board to find.
fn cell_word(cell: vec2u) -> u32 {
    let index = cell_at(i32(cell.x), i32(cell.y));
    let unit = textureLoad(units, texel_of(index), 0).x;
    let group = select(0u, (unit >> 2u) % GROUP_LIMIT + 1u, (unit & 2u) != 0u);
    return (unit & 1u) | (((heat[index / 4u] >> (8u * (index % 4u))) & 255u) << 1u) | (group << 9u);
}

// Which of 32 cells from `x` on have a word with any of `bits`.
fn word_with(x: u32, y: u32, bits: u32) -> u32 {
    var cells = 0u;
    for (var at = x; at < min(x + 32u, board.width); at++) {
        cells |= u32((cell_word(vec2u(at, y)) & bits) != 0u) << (at - x);
    }
    return cells;
}

fn cells_with(column: u32, y: u32, bits: u32) -> vec4u {
    let x = 128u * column + vec4u(0u, 32u, 64u, 96u);
    return vec4u(word_with(x.x, y, bits), word_with(x.y, y, bits), word_with(x.z, y, bits), word_with(x.w, y, bits));
}

fn plane_cells(column: u32, y: u32, plane: u32) -> vec4u {
    return cells_with(column, y, select(1u, 0xffffffffu, plane == 9u) << plane);
}

fn populated_cells(column: u32, y: u32) -> vec4u {
    return cells_with(column, y, 1u);
}

fn occupied_cells(column: u32, y: u32) -> vec4u {
    return cells_with(column, y, 0xffffffffu);
}

