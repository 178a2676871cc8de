// Steps a Life-like or Generations board by DEPTH generations, from the front texture to the back.
//
// An invocation owns a tile TEXELS texels wide and marches down it. Each row that it loads goes
// through DEPTH copies of the rule's circuit, all in registers: a stage is fed the row that the
// stage before it has just made, and trails it by one row. DEPTH extra rows above and below
// warm the stages up.
//
// Sideways, one more word, the halo, holds the 16 cells beyond each side and closes the row into
// a ring. What is false about the ring starts in the middle of the halo and spreads by one cell a
// generation, so for 16 generations it stays out of the tile:
//
//     .-> word 0 - word 1 - ... - last word -> [ 16 on the right | 16 on the left ] -.
//     '------------------------------------------------------------------------------'
//
// src/engine/gpu/life.rs defines the constants, and writes the unrolled code in `main`.

struct Band {
    first_row: u32,
    end_row: u32,
    tile_rows: u32,
    unused: u32,
}

@group(1) @binding(0) var<uniform> band: Band;

const LOW_HALF: u32 = 0x0000ffffu;
const TILE_WIDTH: i32 = i32(TEXELS) * 128;

// The halo of the tile that starts at `column`, taking the texture's sides as joined.
fn load_halo(column: u32, y: u32, plane: u32) -> u32 {
    let left = fetch(select(column, board.texels, column == 0u) - 1u, y, plane);
    let right = fetch(select(column + TEXELS, 0u, column + TEXELS == board.texels), y, plane);
    return (left.w & ~LOW_HALF) | (right.x & LOW_HALF);
}

// Which cells of the halo of the tile at x lie within `span`.
fn halo_mask(span: vec2<i32>, x: i32) -> u32 {
    return (span_mask(span, x - 32) & ~LOW_HALF) | (span_mask(span, x + TILE_WIDTH) & LOW_HALF);
}

// All ones if row y is on the board.
fn row_mask(y: i32) -> u32 {
    return select(0u, 0xffffffffu, u32(y) < board.height);
}

fn dish_span(y: i32) -> vec2<i32> {
    return dish[min(u32(y), board.height - 1u)] & vec2(i32(row_mask(y)));
}

// The next three serve a torus whose seam falls inside a tile. There the row is continued past
// its end with its own first cells.

// The row's first 32 cells, going round as often as it takes.
fn load_head(y: u32, plane: u32) -> u32 {
    var head = fetch(0u, y, plane).x;
    if board.width < 32u {
        for (var length = board.width; length < 32u; length *= 2u) {
            head |= head << length;
        }
    }
    return head;
}

// The part of `head` that lands in the word at x.
fn continuation(head: u32, x: i32) -> u32 {
    let before_seam = i32(board.width) - x;
    let shifted = (head << u32(clamp(before_seam, 0, 31))) >> u32(clamp(-before_seam, 0, 31));
    return shifted & ~low_bits(before_seam);
}

fn load_seam_halo(column: u32, y: u32, plane: u32, head: u32) -> u32 {
    let x = column * 128u;
    // The 16 cells on the left start anywhere in a word, and may end in the next texel.
    let start = (x + 16u * board.width - 16u) % board.width;
    let end = min(start + 15u, board.width - 1u);
    let first = fetch(start / 128u, y, plane)[(start / 32u) % 4u];
    let second = fetch(end / 128u, y, plane)[(end / 32u) % 4u];
    let joined = (first >> (start % 32u)) | ((second << (31u - start % 32u)) << 1u);
    let left = select(joined, head >> start, board.width < 16u);

    let beyond = i32(x) + TILE_WIDTH;
    let stored = fetch(min(column + TEXELS, board.texels - 1u), y, plane).x;
    let right = (stored & low_bits(i32(board.width) - beyond)) | continuation(head, beyond);
    return (left << 16u) | (right & LOW_HALF);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let tiles_across = board.texels / TEXELS;
    let column = (id.x % tiles_across) * TEXELS;
    let x = i32(column * 128u);
    let top = i32(band.first_row + (id.x / tiles_across) * band.tile_rows);
    let bottom = min(top + i32(band.tile_rows), i32(band.end_row));
    if top >= bottom {
        return;
    }
    let whole_row = vec2(0, i32(board.width));
    // `y` is the row being loaded, and runs off the board; `stored_y` goes round instead.
    var y = top - DEPTH;
    var stored_y = u32(y + DEPTH * i32(board.height)) % board.height;
    //@ STATE
    while y < bottom + DEPTH {
        //@ ROWS
    }
}
