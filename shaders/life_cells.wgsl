// Life's cells, as survey.wgsl asks for them.

fn plane_cells(column: u32, y: u32, plane: u32) -> vec4u {
    return fetch(column, stored(y), plane);
}

fn occupied_cells(column: u32, y: u32) -> vec4u {
    var cells = plane_cells(column, y, 0u);
    for (var plane = 1u; plane < PLANES; plane++) {
        cells |= plane_cells(column, y, plane);
    }
    return cells;
}

fn populated_cells(column: u32, y: u32) -> vec4u {
    return occupied_cells(column, y);
}

fn cell_word(cell: vec2u) -> u32 {
    var state = 0u;
    for (var plane = 0u; plane < PLANES; plane++) {
        let word = plane_cells(cell.x / 128u, cell.y, plane)[cell.x / 32u % 4u];
        state |= ((word >> (cell.x % 32u)) & 1u) << plane;
    }
    return state;
}

