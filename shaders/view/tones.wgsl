// Turns a picture's values into tones, a fragment for each sample. It draws and does not compute,
// so that it runs on OpenGL ES 3.0. src/view/tests/statement.rs says the same in plain Rust.
//
// src/view/shading/job.rs adds far.wgsl, and sets WIDTH and the switches DENSITIES, STATES, GROUPS,
// WATCHED, HEAT, MARKED and MANY_PLANES. With none of the first three, a sample's tone is looked up
// by its value.

// How numbers are packed in a run of words. Distances are in numbers.
struct Packing {
    row_pitch: u32,
    plane_pitch: u32,
    planes: u32,
    // A number has 2^log_bits bits.
    log_bits: u32,
}

struct ShadingJob {
    values: Packing,
    occupancy: Packing,
    marks: Packing,
    size: vec2i,
    // From a sample to the same block's in the last picture, and that picture's size.
    to_past: vec2i,
    past_size: vec2i,
    // If the values are populations, a block has 2^log_area cells. It is 0 if they are shares.
    log_area: u32,
    // Generations since the last picture, and how far a trail fades in them.
    elapsed: u32,
    fading: u32,
    // The schedule's phase for a cell that is born now, and 1 if that is its colour.
    phase: u32,
    shows_phase: u32,
    // The tone of a lone object that the first cells of the blocks have missed.
    lone_tone: u32,
    // The lowest bits of the first block's number.
    origin: vec2u,
    // The ramp's ends, or 0 for both if it is to follow the picture.
    fixed_ramp: vec2u,
    level: u32,
    // The generation, modulo 6.
    beat: u32,
    // 1 if `past_traces` are those of watched blocks.
    has_traces: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> job: ShadingJob;
// Runs of words, folded into rows of WIDTH.
@group(0) @binding(1) var values: texture_2d<u32>;
@group(0) @binding(2) var occupancy: texture_2d<u32>;
@group(0) @binding(3) var marks: texture_2d<u32>;
// As `tones::tables` makes them.
@group(0) @binding(4) var tables: texture_2d<f32>;
// As `Shading::tones` gives them.
@group(0) @binding(5) var past_tones: texture_2d<f32>;
// A cell's age, the phase of its birth, its trail and its heat; or a block's `watch`.
@group(0) @binding(6) var past_traces: texture_2d<f32>;
// The occupied samples in each tile, though not far past MOST_ALONE.
@group(0) @binding(7) var tiles: texture_2d<f32>;
// As `take_gauge` makes it. In that pass it is the last picture's.
@group(0) @binding(8) var gauge: texture_2d<f32>;

// As in src/view/tones.rs.
const FIRST_LIVE_TONE = 64u;
const FRESH_TRAIL = 30u;
const MARRIED = 255u;
const PARTED = 254u;

const TILE = 8;
// With no more occupied samples in it and the eight tiles around, a tile holds a lone object.
const MOST_ALONE = 6u;

fn bytes_at(image: texture_2d<f32>, at: vec2i) -> vec4u {
    return vec4u(textureLoad(image, at, 0) * 255.0 + 0.5);
}

fn table(index: u32) -> vec4u {
    return bytes_at(tables, vec2(i32(index), 0));
}

fn number_at(words: texture_2d<u32>, packing: Packing, at: vec2i, plane: u32) -> u32 {
    let index = u32(at.y) * packing.row_pitch + plane * packing.plane_pitch + u32(at.x);
    let word = index >> (5u - packing.log_bits);
    let bits = textureLoad(words, vec2i(vec2u(word % WIDTH, word / WIDTH)), 0).r;
    return (bits >> ((index << packing.log_bits) & 31u)) & (0xffffffffu >> (32u - (1u << packing.log_bits)));
}

fn value_at(at: vec2i) -> u32 {
    var value = number_at(values, job.values, at, 0u);
    if MANY_PLANES {
        for (var plane = 1u; plane < job.values.planes; plane++) {
            value |= number_at(values, job.values, at, plane) << plane;
        }
    }
    return value;
}

fn mark_at(at: vec2i) -> u32 {
    if !MARKED { return 0u; }
    return select(0u, 255u, number_at(marks, job.marks, at, 0u) != 0u);
}

fn is_within(at: vec2i, size: vec2i) -> bool {
    return all(at >= vec2(0)) && all(at < size);
}

fn was_seen(at: vec2i) -> bool {
    return is_within(at + job.to_past, job.past_size);
}

fn past(image: texture_2d<f32>, at: vec2i) -> vec4u {
    let seen = was_seen(at);
    return select(vec4(0u), bytes_at(image, select(vec2(0), at + job.to_past, seen)), seen);
}

// Whether the last picture shows this sample at an earlier generation.
fn has_moved_on(at: vec2i) -> bool {
    return was_seen(at) && job.elapsed > 0u;
}

fn less(amount: u32, by: u32) -> u32 {
    return max(amount, by) - by;
}

fn warmed(heat: u32, has_changed: bool, at: vec2i) -> u32 {
    let next = select(less(heat, 1u + heat / 32u), min(heat + 1u + (255u - heat) / 6u, 255u), has_changed);
    return select(heat, next, has_moved_on(at));
}

// A sample, for all but cells that age.
fn sample_at(at: vec2i) -> vec4u {
    if DENSITIES || STATES { return block_at(at).sample; }
    var value = value_at(at);
    var tone: u32;
    if GROUPS {
        let is_alive = (value & 1u) == 1u;
        let name = value >> 9u;
        let shades = table(select(value >> 1u, name, name != 0u) & 255u);
        let pair = select(shades.rg, shades.ba, name != 0u);
        tone = select(pair.x, pair.y, is_alive);
        value = select(value & 1u, 2u + (name >> 8u) % 254u, name != 0u);
    } else {
        let shades = table(select(min(value >> 7u, 255u), value, value < 256u));
        tone = select(shades.g, shades.r, value < 256u);
        value = min(value, 255u);
    }
    let last = past(past_tones, at);
    var before = last.r;
    if GROUPS && (last.a >= 2u) != (value >= 2u) {
        before = select(PARTED, MARRIED, value >= 2u);
    }
    return vec4(tone, select(tone, before, has_moved_on(at)), mark_at(at), value);
}

fn occupancy_at(at: vec2i) -> u32 {
    let is_pictured = is_within(at, job.size);
    return select(0u, number_at(occupancy, job.occupancy, select(vec2(0), at, is_pictured), 0u), is_pictured);
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn samples(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(sample_at(vec2i(position.xy))) / 255.0;
}

struct Aged {
    @location(0) sample: vec4f,
    @location(1) trace: vec4f,
}

@fragment
fn ages(@builtin(position) position: vec4f) -> Aged {
    let at = vec2i(position.xy);
    let state = value_at(at);
    let last = past(past_tones, at);
    let trace = past(past_traces, at);
    // The age is 0 if the birth was not seen.
    var age = trace.x;
    var phase = trace.y;
    var trail = trace.z;
    let heat = warmed(trace.w, last.a != state, at);
    if state == 1u && last.a == 1u {
        age = select(0u, min(age + job.elapsed, 255u), age > 0u);
    } else if state == 1u {
        age = u32(was_seen(at));
        phase = job.phase;
    } else if last.a > 0u && job.elapsed == 0u {
        // An erased cell leaves no trail.
        trail = 0u;
    } else {
        trail = less(select(trail, FRESH_TRAIL, last.a == 1u), job.fading);
    }
    if MANY_PLANES && state > 1u {
        trail = table(state).g;
    }

    var tone: u32;
    if HEAT {
        tone = select(heat / 4u * 3u, max(heat, 48u), state == 1u);
    } else {
        let live = select(table(age).r, FIRST_LIVE_TONE + phase, job.shows_phase == 1u);
        tone = select(trail, live, state == 1u);
    }
    let sample = vec4(tone, select(tone, last.r, has_moved_on(at)), mark_at(at), state);
    return Aged(vec4f(sample) / 255.0, vec4f(vec4(age, phase, trail, heat)) / 255.0);
}

// From afar a lone object is a fraction of a pixel, so it is drawn as a spot of 3 × 3 samples.
// Only the tiles that hold one are shaded again for that.

@fragment
fn count_tiles(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let corner = vec2i(position.xy) * TILE;
    var count = 0u;
    for (var index = 0; index < TILE * TILE && count <= MOST_ALONE; index++) {
        count += u32(occupancy_at(corner + vec2(index % TILE, index / TILE)) != 0u);
    }
    return vec4(f32(count) / 255.0);
}

struct Spotted {
    @builtin(position) position: vec4f,
    // From the corner of the tile with a sample more on each side.
    @location(0) within: vec2f,
}

// A triangle over each tile, which has no area unless the tile holds a lone object.
@vertex
fn lone_tiles(@builtin(vertex_index) index: u32) -> Spotted {
    let size = (job.size + TILE - 1) / TILE;
    let tile = vec2(i32(index / 3u) % size.x, i32(index / 3u) / size.x);
    let own = bytes_at(tiles, tile).r;
    var near = 0u;
    if own > 0u && own <= MOST_ALONE {
        for (var other = 0; other < 9; other++) {
            let at = tile + vec2(other % 3, other / 3) - 1;
            near += bytes_at(tiles, clamp(at, vec2(0), size - 1)).r * u32(is_within(at, size));
        }
    }
    let side = select(0.0, f32(2 * (TILE + 2)), near > 0u && near <= MOST_ALONE);
    let within = side * vec2(f32((index % 3u) & 1u), f32((index % 3u) >> 1u));
    let place = (vec2f(tile * TILE - 1) + within) / vec2f(job.size);
    return Spotted(vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), within);
}

@fragment
fn spots(spotted: Spotted) -> @location(0) vec4f {
    if any(spotted.within > vec2(f32(TILE + 2))) { discard; }
    let at = vec2i(spotted.position.xy);
    var near = 0u;
    for (var other = 0; other < 9; other++) {
        near = max(near, occupancy_at(at + vec2(other % 3, other / 3) - 1));
    }
    var sample = sample_at(at);
    if near != 0u && DENSITIES {
        sample.r = max(sample.r, select(110u, 240u, sample.a > 0u));
    } else if near != 0u && STATES {
        let is_empty = sample.r == 0u;
        sample = vec4(select(sample.r, chosen_state(near, at).x, is_empty), select(255u, 128u, is_empty), sample.ba);
    } else if near != 0u && sample.a == 0u {
        sample = vec4(job.lone_tone, job.lone_tone, sample.ba);
    }
    return vec4f(sample) / 255.0;
}
