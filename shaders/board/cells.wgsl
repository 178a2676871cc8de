// The board's cells, as survey.wgsl asks for them. MARKS is 1 where the odd states are the population,
// 2 where only state 1 is, and else 0.

fn plane_cells(column: u32, y: u32, plane: u32) -> vec4u {
    return fetch(column, stored(y), plane);
}

fn above_first_plane(column: u32, y: u32) -> vec4u {
    var cells = vec4u();
    for (var plane = 1u; plane < PLANES; plane++) {
        cells |= plane_cells(column, y, plane);
    }
    return cells;
}

fn occupied_cells(column: u32, y: u32) -> vec4u {
    return plane_cells(column, y, 0u) | above_first_plane(column, y);
}

fn populated_cells(column: u32, y: u32) -> vec4u {
    if MARKS == 1u { return plane_cells(column, y, 0u); }
    if MARKS == 2u { return plane_cells(column, y, 0u) & ~above_first_plane(column, y); }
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

