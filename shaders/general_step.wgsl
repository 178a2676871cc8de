// What every kernel over general_board.wgsl needs to make the next generation.

@group(0) @binding(2) var<storage, read_write> next_board: array<u32>;
// For each row, its first cell that can hold life, and the one past its last.
@group(0) @binding(3) var<storage, read> spans: array<vec2i>;
// The rule, in a form that is the kernel's own.
@group(0) @binding(4) var<storage, read> rule: array<i32>;

// The lowest `count` bits.
fn first_bits(count: i32) -> u32 {
    if count >= 32 { return 0xffffffffu; }
    return (1u << u32(max(count, 0))) - 1u;
}

// A position on an axis of `side` cells whose ends are joined.
fn wrapped(at: i32, side: u32) -> u32 {
    if at < 0 { return side - 1u - u32(-1 - at) % side; }
    return u32(at) % side;
}

fn store_plane(column: u32, y: u32, plane: u32, bits: u32) {
    if plane < PLANES { next_board[(y * PLANES + plane) * task.stride + column] = bits; }
}

// Drops what lies off the board or outside the dish.
fn store(column: u32, y: u32, word: Word) {
    let span = spans[y] - i32(32u * column);
    let inside = vec4u(first_bits(span.y) & ~first_bits(span.x));
    let low = word.low & inside;
    let high = word.high & inside;
    store_plane(column, y, 0u, low.x);
    store_plane(column, y, 1u, low.y);
    store_plane(column, y, 2u, low.z);
    store_plane(column, y, 3u, low.w);
    store_plane(column, y, 4u, high.x);
    store_plane(column, y, 5u, high.y);
    store_plane(column, y, 6u, high.z);
    store_plane(column, y, 7u, high.w);
}

