// The cells of general_board.wgsl, as survey.wgsl asks for them. MARKS is 1 where the odd states
// are the population, 2 where only state 1 is, and else 0.

// A row may end in the middle of a column.
fn within_row(column: u32, cells: vec4u) -> vec4u {
    return cells * vec4u(4u * column + vec4u(0u, 1u, 2u, 3u) < vec4u(task.stride));
}

fn plane_cells(column: u32, y: u32, plane: u32) -> vec4u {
    let words = min(4u * column + vec4u(0u, 1u, 2u, 3u), vec4u(task.stride - 1u));
    return within_row(column, vec4u(
        plane_word(words.x, y, plane), plane_word(words.y, y, plane), plane_word(words.z, y, plane), plane_word(words.w, y, plane),
    ));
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
    let word = load(cell.x / 32u, cell.y);
    let low = ((word.low >> vec4u(cell.x % 32u)) & vec4u(1u)) << vec4u(0u, 1u, 2u, 3u);
    let high = ((word.high >> vec4u(cell.x % 32u)) & vec4u(1u)) << vec4u(4u, 5u, 6u, 7u);
    return any_plane(low | high);
}

