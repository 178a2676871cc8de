// One generation of a sandpile that is too high for a circuit. It loops over the planes, so one kernel
// serves every height. A cell's next pile is what it keeps plus its neighbours' shares, and the terms
// of that sum come a bit at a time, from the lowest.
//
// edges.wgsl goes before this, and overlap.wgsl after it. IS_HEX and WRAPS are defined with them.

// One plane of the cells that a texel's next generation depends on.
struct Block {
    above: vec4<u32>,
    own: vec4<u32>,
    below: vec4<u32>,
    // All ones or none, for the cell before `own`, after `own`, before `above` and after `below`.
    ends: vec4<u32>,
}

// Of a division by three.
struct Remainder {
    is_one: vec4<u32>,
    is_two: vec4<u32>,
}

// The texel at `column` of row y, which may be just off the board.
fn texel_at(column: u32, y: i32, plane: u32) -> vec4<u32> {
    let words = fetch_interleaved(column, row_going_round(y), min(plane, board.planes - 1u));
    return select(vec4(0u), words, plane < board.planes && (WRAPS || u32(y) < board.height));
}

// All ones if the cell at (x, y), which may be just off the board, has its bit set.
fn cell_at(x: i32, y: i32, plane: u32) -> u32 {
    let joined_x = (u32(x) + board.width) % board.width;
    let word = words_from(texel_at(joined_x / 128u, y, plane), joined_x).x;
    let is_set = ((word >> (joined_x / 4u % 32u)) & 1u) != 0u;
    return select(0u, 0xffffffffu, is_set && (WRAPS || u32(x) < board.width));
}

// The column that follows the last cell of a texel.
fn end_of(column: u32) -> i32 {
    return i32(min(128u * column + 128u, board.width));
}

fn block_at(column: u32, y: i32, plane: u32) -> Block {
    let before = 128 * i32(column) - 1;
    var ends = vec4(cell_at(before, y, plane), cell_at(end_of(column), y, plane), 0u, 0u);
    if IS_HEX {
        ends.z = cell_at(before, y - 1, plane);
        ends.w = cell_at(end_of(column), y + 1, plane);
    }
    return Block(texel_at(column, y - 1, plane), texel_at(column, y, plane), texel_at(column, y + 1, plane), ends);
}

// Long division by three goes down the planes. Each digit moves the remainder on:
//
//     remainder       0  0  1  1  2  2
//     digit           0  1  0  1  0  1
//     share's bit     0  0  0  1  1  1
//     new remainder   0  1  2  0  1  2
//
// The same digit also moves the new remainder back to the old one. So once all digits are taken, taking
// them again from the lowest up gives the share in that order, and this returns its bit.
fn take_digit(remainder: ptr<function, Remainder>, digit: vec4<u32>) -> vec4<u32> {
    let old = *remainder;
    *remainder = Remainder((digit ^ old.is_two) & ~old.is_one, (old.is_one & ~digit) | (old.is_two & digit));
    return digit ^ old.is_one;
}

// What adding a pair of terms carries from one bit of a sum to the next.
struct Carries {
    first: vec4<u32>,
    second: vec4<u32>,
}

// One bit of a sum, with two more terms.
fn add_pair(sum: vec4<u32>, a: vec4<u32>, b: vec4<u32>, carries: ptr<function, Carries>) -> vec4<u32> {
    let old = *carries;
    let partial = sum ^ a ^ old.first;
    *carries = Carries(majority(sum, a, old.first), majority(partial, b, old.second));
    return partial ^ b ^ old.second;
}

fn majority(a: vec4<u32>, b: vec4<u32>, c: vec4<u32>) -> vec4<u32> {
    return (a & b) | ((a ^ b) & c);
}

// For each cell of a texel, the one on its left.
fn west(cells: vec4<u32>, before: u32) -> vec4<u32> {
    return vec4((cells.w << 1u) | (before & 1u), cells.xyz);
}

// For each cell of a texel, the one on its right. `last` marks the cell that has `after` there.
fn east(cells: vec4<u32>, after: u32, last: vec4<u32>) -> vec4<u32> {
    return vec4(cells.yzw, cells.x >> 1u) | (last & vec4(after));
}

fn topple(column: u32, y: i32) {
    var above = Remainder();
    var own = Remainder();
    var below = Remainder();
    var ends = Remainder();
    if IS_HEX {
        for (var plane = board.planes - 1u; plane > 0u; plane--) {
            let digits = block_at(column, y, plane);
            take_digit(&above, digits.above);
            take_digit(&own, digits.own);
            take_digit(&below, digits.below);
            take_digit(&ends, digits.ends);
        }
    }
    // What the cells keep. Its bits move down as they are used.
    var kept = array(texel_at(column, y, 0u), texel_at(column, y, 1u), vec4(0u));
    if IS_HEX {
        kept = array(kept[0], own.is_one, own.is_two);
    }

    let last = texel_mask(end_of(column) - vec2(1, 0), 128 * i32(column));
    let on_board = interleaved(inside(column, u32(y)));
    var vertical = Carries();
    var horizontal = Carries();
    var diagonal = Carries();
    for (var plane = 0u; plane < board.planes; plane++) {
        var shares = block_at(column, y, plane + select(2u, 1u, IS_HEX));
        if IS_HEX {
            shares.above = take_digit(&above, shares.above);
            shares.own = take_digit(&own, shares.own);
            shares.below = take_digit(&below, shares.below);
            shares.ends = take_digit(&ends, shares.ends);
        }
        var sum = add_pair(kept[0], shares.above, shares.below, &vertical);
        sum = add_pair(sum, west(shares.own, shares.ends.x), east(shares.own, shares.ends.y, last), &horizontal);
        if IS_HEX {
            sum = add_pair(sum, west(shares.above, shares.ends.z), east(shares.below, shares.ends.w, last), &diagonal);
        }
        store_interleaved(column, stored(u32(y)), plane, sum & on_board);
        kept = array(kept[1], kept[2], vec4(0u));
    }
}

fn march(tile: Tile, lanes: vec2<u32>) {
    for (var y = tile.top; y < tile.top + tile.rows; y++) {
        topple(u32(tile.column), i32(y));
    }
}
