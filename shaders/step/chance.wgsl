// What a circuit reads of its draws, for a texel at a time. src/rule/chance.rs is the definition, and
// src/engine/cpu/kernel/chance.rs the twin. A texel's cells are in four streams.

// For this generation: each draw's three keys, and its threshold.
@group(2) @binding(0) var<uniform> draws: array<vec4<u32>, DRAWS>;

struct Streams {
    state: vec4<u32>,
    step: vec4<u32>,
}

fn mixed(seed: vec4<u32>) -> vec4<u32> {
    var x = (seed ^ (seed >> vec4(16u))) * 0x85ebca6bu;
    x = (x ^ (x >> vec4(13u))) * 0xc2b2ae35u;
    return x ^ (x >> vec4(16u));
}

fn first_digits(draw: vec4<u32>, texel: i32, y: i32) -> Streams {
    let column = mixed((4u * u32(texel) + vec4(0u, 1u, 2u, 3u)) ^ vec4(draw.x));
    let step = mixed((u32(y) ^ draw.y) + column);
    return Streams(mixed((column + step) ^ vec4(draw.z)), step);
}

fn next_digits(streams: Streams) -> Streams {
    let moved = streams.state * 0x9e3779b1u + streams.step;
    return Streams(moved ^ (moved >> vec4(16u)), streams.step);
}

fn digits(streams: Streams) -> vec4<u32> {
    return streams.state * 0x2c1b3c6du;
}

// A cell is open while its digits are the threshold's, of which `rest` has those that are left.
struct Comparison {
    streams: Streams,
    rest: u32,
    open: vec4<u32>,
    found: vec4<u32>,
}

fn compared(so_far: Comparison) -> Comparison {
    let digit = vec4(u32(i32(so_far.rest) >> 31u));
    let differs = so_far.open & (digits(so_far.streams) ^ digit);
    return Comparison(next_digits(so_far.streams), so_far.rest << 1u, so_far.open ^ differs, so_far.found | (differs & digit));
}

// The cells whose numbers are below the draw's threshold, in order.
fn below(draw: vec4<u32>, texel: i32, y: i32) -> vec4<u32> {
    var so_far = Comparison(first_digits(draw, texel, y), draw.w << 8u, vec4(0xffffffffu), vec4(0u));
    while so_far.rest != 0u && any(so_far.open != vec4(0u)) {
        so_far = compared(compared(compared(compared(so_far))));
    }
    return so_far.found;
}
