// The packed board, as every compute shader sees it. This text goes before each of them.
//
// A texel holds 128 cells of one bit plane: cell x is bit x % 32 of word x / 32. Rows run down
// the texture and on into further layers, and the planes follow each other in the layers.
// The bits past the last cell of a row are always 0.

struct Board {
    width: u32,
    height: u32,
    // The texture's width.
    texels: u32,
    planes: u32,
    // A layer holds 2^layer_shift rows.
    layer_shift: u32,
    layers_per_plane: u32,
    is_dish: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> board: Board;
@group(0) @binding(1) var front: texture_2d_array<u32>;
@group(0) @binding(2) var back: texture_storage_2d_array<rgba32uint, write>;
// For a dish: each row's first cell inside it, and the first cell past it.
@group(0) @binding(3) var<storage, read> dish: array<vec2<i32>>;

fn row_in_layer(y: u32) -> u32 {
    return y & ((1u << board.layer_shift) - 1u);
}

fn layer(y: u32, plane: u32) -> u32 {
    return (y >> board.layer_shift) + plane * board.layers_per_plane;
}

fn fetch(column: u32, y: u32, plane: u32) -> vec4<u32> {
    return textureLoad(front, vec2(column, row_in_layer(y)), layer(y, plane), 0);
}

fn store(column: u32, y: u32, plane: u32, words: vec4<u32>) {
    textureStore(back, vec2(column, row_in_layer(y)), layer(y, plane), words);
}

// The cells of a texel whose state is not 0.
fn occupied(column: u32, y: u32) -> vec4<u32> {
    var cells = fetch(column, y, 0u);
    for (var plane = 1u; plane < PLANES; plane++) {
        cells |= fetch(column, y, plane);
    }
    return cells;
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
