// One slab of the packed board, as every compute shader sees it. This text goes before each of them.
//
// A texel holds 128 cells of one bit plane, *interleaved*: cell x is bit x / 4 of word x % 4. So most
// of a cell's neighbours are the same bit of another word, and stepping needs few shifts.
//
//     word x    cells 0 4  8 ... 124
//     word y    cells 1 5  9 ... 125
//     word z    cells 2 6 10 ... 126
//     word w    cells 3 7 11 ... 127
//
// `fetch` and `store` have the cells in order instead: cell x is bit x % 32 of word x / 32. The cells
// past the end of a row are always 0. A plane that is wider or taller than a layer of the texture is
// cut into a grid of layers, and the planes follow each other in the layers.

struct Board {
    width: u32,
    height: u32,
    // Texels in a row of the board.
    texels: u32,
    is_dish: u32,
    // The slab's own rows end here. Its textures hold `stored_rows` rows from `origin` on.
    end_row: u32,
    origin: i32,
    stored_rows: u32,
    // A layer holds 2^column_shift texels by 2^row_shift rows.
    column_shift: u32,
    row_shift: u32,
    layers_across: u32,
    layers_per_plane: u32,
    // As PLANES, for a kernel that serves any number of them.
    planes: u32,
}

@group(0) @binding(0) var<uniform> board: Board;
@group(0) @binding(1) var front: texture_2d_array<u32>;
@group(0) @binding(2) var back: texture_storage_2d_array<rgba32uint, write>;
// For a dish: each row's first cell inside it, and the first cell past it.
@group(0) @binding(3) var<storage, read> dish: array<vec2<i32>>;

// Which of the slab's stored rows is row y of the board. The functions below take such a `row`.
fn stored(y: u32) -> u32 {
    return u32(i32(y) - board.origin);
}

fn in_layer(column: u32, row: u32) -> vec2<u32> {
    return vec2(column & ((1u << board.column_shift) - 1u), row & ((1u << board.row_shift) - 1u));
}

fn layer(column: u32, row: u32, plane: u32) -> u32 {
    let first = plane * board.layers_per_plane + (column >> board.column_shift);
    return first + (row >> board.row_shift) * board.layers_across;
}

fn fetch_interleaved(column: u32, row: u32, plane: u32) -> vec4<u32> {
    return textureLoad(front, in_layer(column, row), layer(column, row, plane), 0);
}

fn store_interleaved(column: u32, row: u32, plane: u32, words: vec4<u32>) {
    textureStore(back, in_layer(column, row), layer(column, row, plane), words);
}

// Exchanges the bits of the last two words in `mask` with those of the first two that are `by` places
// above them. That exchanges a bit of the word's number with a bit of the place in the word.
fn exchanged(words: vec4<u32>, by: u32, mask: u32) -> vec4<u32> {
    let differences = ((words.xy >> vec2(by)) ^ words.zw) & vec2(mask);
    return vec4(words.xy ^ (differences << vec2(by)), words.zw ^ differences);
}

fn fetch(column: u32, row: u32, plane: u32) -> vec4<u32> {
    var words = exchanged(fetch_interleaved(column, row, plane).xzyw, 1u, 0x55555555u);
    words = exchanged(words.xzyw, 2u, 0x33333333u);
    words = exchanged(words.xzyw, 4u, 0x0f0f0f0fu);
    words = exchanged(words.xzyw, 8u, 0x00ff00ffu);
    return exchanged(words.xzyw, 16u, 0x0000ffffu);
}

fn interleaved(cells: vec4<u32>) -> vec4<u32> {
    var words = exchanged(cells, 16u, 0x0000ffffu).xzyw;
    words = exchanged(words, 8u, 0x00ff00ffu).xzyw;
    words = exchanged(words, 4u, 0x0f0f0f0fu).xzyw;
    words = exchanged(words, 2u, 0x33333333u).xzyw;
    return exchanged(words, 1u, 0x55555555u).xzyw;
}

fn store(column: u32, row: u32, plane: u32, cells: vec4<u32>) {
    store_interleaved(column, row, plane, interleaved(cells));
}

// The lowest `count` bits. WGSL takes a shift modulo 32, so this shifts in two halves.
fn low_bits(count: i32) -> u32 {
    let n = u32(clamp(count, 0, 32));
    return ~((0xffffffffu << (n >> 1u)) << (n - (n >> 1u)));
}

// Which of the 32 cells from x on lie within `span`.
fn span_mask(span: vec2<i32>, x: i32) -> u32 {
    return low_bits(span.y - x) & ~low_bits(span.x - x);
}

// Which cells of a texel in row y can hold life, in order.
fn inside(column: u32, y: u32) -> vec4<u32> {
    var span = vec2(0, i32(board.width));
    if board.is_dish != 0u {
        span = dish[y];
    }
    let x = 128 * i32(column);
    return vec4(span_mask(span, x), span_mask(span, x + 32), span_mask(span, x + 64), span_mask(span, x + 96));
}
