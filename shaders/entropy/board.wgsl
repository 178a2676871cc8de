// An Entropy board, and where its cells are kept. Every shader of the family starts with this.

struct Board {
    width: u32,
    height: u32,
    // The blocks in a row of the board, and the logarithm of those in a row of the texture.
    across: u32,
    texture_shift: u32,
    wraps: u32,
    is_hex: u32,
    birth_low: u32,
    birth_high: u32,
    survival_low: u32,
    survival_high: u32,
    marriage: u32,
    divorce: u32,
    // The slots in each of the pair table's three buffers.
    part_slots: u32,
}

@group(0) @binding(0) var<uniform> board: Board;

// Binding 1 has a unit, which is a word, for each cell. A group is named by its head, the index
// of any one of its cells, so all of its cells have the same word:
//
//     head << 2 | GROUPED | ALIVE     in a group
//                           ALIVE     lone
//     OUTSIDE                         not in the dish
const ALIVE: u32 = 1u;
const GROUPED: u32 = 2u;
const OUTSIDE: u32 = 4u;

// The board is cut into blocks of 4 × 8 cells, which are numbered in reading order. A cell's index
// is 32 × its block + 4 × its row + its column. Binding 2 has a byte of entropy for each index.
fn cell_at(x: i32, y: i32) -> u32 {
    return 32u * (u32(y >> 3u) * board.across + u32(x >> 2u)) + u32(4 * (y & 7) + (x & 3));
}

fn position_of(cell: u32) -> vec2i {
    let down = cell / 32u / board.across;
    let across = cell / 32u - down * board.across;
    return vec2i(vec2(4u * across + cell % 4u, 8u * down + cell / 4u % 8u));
}

// Units are a texture because a software driver reads a buffer ten times as slowly.
fn texel_of(cell: u32) -> vec2u {
    let down = (cell / 32u) >> board.texture_shift;
    let across = cell / 32u - (down << board.texture_shift);
    return vec2(4u * across + cell % 4u, 8u * down + cell / 4u % 8u);
}

fn is_grouped(unit: u32) -> bool {
    return (unit & GROUPED) != 0u;
}

// A position on the board or beside it, brought onto a torus.
fn wrapped(position: vec2i) -> vec2i {
    let size = vec2i(vec2(board.width, board.height));
    let way_back = (size & (position >> vec2(31u))) - (size & ((size - 1 - position) >> vec2(31u)));
    return position + way_back * i32(board.wraps);
}
