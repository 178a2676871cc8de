// Goes over a part of an arena of any family, for pictures and counts.
//
// Before this text come the family's group 0 and its functions, whose columns are 128 cells wide:
//
//     plane_cells(column, y, plane) -> vec4u     one bit of each cell's state
//     populated_cells(column, y) -> vec4u        the cells that count in the population
//     occupied_cells(column, y) -> vec4u         the cells whose state is not 0
//     cell_word(cell) -> u32                     a cell, as a picture's word
//
// After it comes a `kernel` that calls one of the functions at the end. ALIGNED says that
// `job.first` starts a column, and COUNTS that the kernel wants populated cells and not a plane's.

struct SurveyJob {
    // The arena's cell at the top left of the invocations' grid. It may lie outside the part.
    first: vec2i,
    // The part's first cell, and the one past its last.
    low: vec2i,
    high: vec2i,
    // From the corner of the block whose result is at `start`, to `first`.
    skip: vec2i,
    // The lowest bits of the board's own position of `first`.
    place: vec2u,
    start: u32,
    // Words from one row of results to the next.
    pitch: u32,
    // A block is 2^level cells a side.
    level: u32,
    // The rows that an invocation takes.
    rows: u32,
    planes: u32,
    // What a fingerprint is multiplied by: 1, or -1 to take it away.
    factor: u32,
}

@group(1) @binding(0) var<uniform> job: SurveyJob;
@group(1) @binding(1) var<storage, read_write> results: array<atomic<u32>>;

const WORD_STARTS = vec4i(0, 32, 64, 96);

// The lowest `count` bits. WGSL takes a shift modulo 32, so this shifts in two halves.
fn lowest(count: vec4i) -> vec4u {
    let n = vec4u(clamp(count, vec4i(0), vec4i(32)));
    return ~((vec4u(0xffffffffu) << (n >> vec4u(1u))) << (n - (n >> vec4u(1u))));
}

// An invocation's 128 columns, in some rows.
struct Strip {
    x: i32,
    // Its rows that are in the part.
    top: i32,
    bottom: i32,
    // Its columns that are.
    inside: vec4u,
    // From `job.first`.
    offset: vec2i,
}

fn strip_of(id: vec2u) -> Strip {
    let offset = vec2i(id * vec2u(128u, job.rows));
    let corner = job.first + offset;
    let starts = corner.x + WORD_STARTS;
    let inside = lowest(job.high.x - starts) & ~lowest(job.low.x - starts);
    let bottom = select(0, min(corner.y + i32(job.rows), job.high.y), corner.x < job.high.x);
    return Strip(corner.x, max(corner.y, job.low.y), bottom, inside, offset);
}

fn column_cells(x: i32, y: i32, plane: u32) -> vec4u {
    let column = u32(clamp(x, job.low.x, job.high.x - 1)) / 128u;
    if COUNTS { return populated_cells(column, u32(y)); }
    return plane_cells(column, u32(y), plane);
}

fn strip_cells(strip: Strip, y: i32, plane: u32) -> vec4u {
    var near = column_cells(strip.x, y, plane);
    if ALIGNED { return near & strip.inside; }
    var next = column_cells(strip.x + 128, y, plane);
    let skip = u32(strip.x);
    if (skip & 64u) != 0u {
        near = vec4u(near.zw, next.xy);
        next = next.zwzw;
    }
    if (skip & 32u) != 0u {
        near = vec4u(near.yzw, next.x);
        next = next.yyyy;
    }
    let bits = vec4u(skip & 31u);
    let following = vec4u(near.yzw, next.x) << vec4u(1u);
    return ((near >> bits) | (following << (31u - bits))) & strip.inside;
}

fn add_at(index: vec4i, amounts: vec4u) {
    if amounts.x != 0u { atomicAdd(&results[index.x], amounts.x); }
    if amounts.y != 0u { atomicAdd(&results[index.y], amounts.y); }
    if amounts.z != 0u { atomicAdd(&results[index.z], amounts.z); }
    if amounts.w != 0u { atomicAdd(&results[index.w], amounts.w); }
}

// Adds to the blocks that hold bit `bit` of each of the strip's words.
fn add_to_blocks(strip: Strip, bit: u32, amounts: vec4u) {
    let way = strip.offset + job.skip;
    let row = i32(job.start) + (way.y >> job.level) * i32(job.pitch);
    add_at(row + ((way.x + i32(bit) + WORD_STARTS) >> vec4u(job.level)), amounts);
}

// Every other field of 2^level bits, from the lowest on.
fn even_fields(level: u32) -> u32 {
    if level >= 5u { return 0xffffffffu; }
    return 0xffffffffu / ((1u << (1u << level)) + 1u);
}

fn pairs_added(fields: vec4u, level: u32, mask: u32) -> vec4u {
    if level >= job.level { return fields; }
    return (fields & vec4u(mask)) + ((fields >> vec4u(1u << level)) & vec4u(mask));
}

// The cells, bit plane after bit plane in each row.
fn planes(id: vec2u) {
    let strip = strip_of(id);
    if strip.top >= strip.bottom { return; }
    for (var plane = 0u; plane < job.planes; plane++) {
        let first = job.start + (id.y * job.planes + plane) * job.pitch + 4u * id.x;
        add_at(i32(first) + vec4i(0, 1, 2, 3), strip_cells(strip, strip.top, plane));
    }
}

// The population of each block. A word is a row of fields, each as wide as a block, or 32 bits.
// A block's count needs twice that room, so the even and the odd fields are summed apart.
fn counts(id: vec2u) {
    let strip = strip_of(id);
    let width = 1u << min(job.level, 5u);
    let mask = vec4u(even_fields(job.level));
    var even = vec4u();
    var odd = vec4u();
    for (var y = strip.top; y < strip.bottom; y++) {
        var fields = pairs_added(strip_cells(strip, y, 0u), 0u, 0x55555555u);
        fields = pairs_added(fields, 1u, 0x33333333u);
        fields = pairs_added(fields, 2u, 0x0f0f0f0fu);
        fields = pairs_added(fields, 3u, 0x00ff00ffu);
        fields = pairs_added(fields, 4u, 0x0000ffffu);
        even += fields & mask;
        odd += (fields & ~mask) >> vec4u(width % 32u);
    }
    if all((even | odd) == vec4u()) { return; }
    let sum = lowest(vec4i(2 * i32(width)));
    for (var bit = 0u; bit < 32u; bit += 2u * width) {
        add_to_blocks(strip, bit, (even >> vec4u(bit)) & sum);
        add_to_blocks(strip, bit + width, (odd >> vec4u(bit)) & sum);
    }
}

// As in src/space/presence.rs.
const LISTED = 24u;

// Notes that the `cells` of one of the strip's words have this state.
fn note_state(strip: Strip, word: i32, cells: u32, state: u32) {
    let way = strip.offset + job.skip;
    let row = i32(job.start) + (way.y >> job.level) * i32(job.pitch);
    let width = 1u << min(job.level, 5u);
    var rest = cells;
    while rest != 0u {
        let bit = firstTrailingBit(rest) & ~(width - 1u);
        let index = u32(row + ((way.x + 32 * word + i32(bit)) >> job.level));
        if state > LISTED {
            raise(index, state << LISTED);
        } else if (atomicLoad(&results[index]) & (1u << (state - 1u))) == 0u {
            atomicOr(&results[index], 1u << (state - 1u));
        }
        rest &= ~((0xffffffffu >> (32u - width)) << bit);
    }
}

// Takes the states of each word off it one by one, and notes the listed ones or else the others.
fn states(id: vec2u, listed: bool) {
    let strip = strip_of(id);
    var rows: array<vec4u, 8>;
    for (var y = strip.top; y < strip.bottom; y++) {
        var occupied = vec4u();
        for (var plane = 0u; plane < job.planes; plane++) {
            rows[plane] = strip_cells(strip, y, plane);
            occupied |= rows[plane];
        }
        for (var word = 0; word < 4; word++) {
            var rest = occupied[word];
            while rest != 0u {
                var state = 0u;
                var cells = rest;
                for (var plane = 0u; plane < job.planes; plane++) {
                    let bit = (rows[plane][word] >> firstTrailingBit(rest)) & 1u;
                    state |= bit << plane;
                    cells &= rows[plane][word] ^ (bit - 1u);
                }
                if (state <= LISTED) == listed { note_state(strip, word, cells, state); }
                rest &= ~cells;
            }
        }
    }
}

fn listed_states(id: vec2u) { states(id, true); }

fn highest_state(id: vec2u) { states(id, false); }

// An odd number for each word of the board.
fn keys_of(x: vec4u, y: u32, salt: u32) -> vec4u {
    var keys = x * 0x9e3779b1u + (y * 0x85ebca6bu + salt * 0x27d4eb2fu);
    keys = (keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du;
    keys = (keys ^ (keys >> vec4u(12u))) * 0x297a2d39u;
    return (keys ^ (keys >> vec4u(15u))) | vec4u(1u);
}

// For each block, a sum with a term for every bit that is set. So it is the same however a board is
// cut into parts, and one board's less another's is 0 where they agree.
fn fingerprints(id: vec2u) {
    let strip = strip_of(id);
    let width = 1u << min(job.level, 5u);
    let x = job.place.x + vec4u(strip.offset.x + WORD_STARTS);
    var whole_words = vec4u();
    for (var y = strip.top; y < strip.bottom; y++) {
        let row = job.place.y + u32(y - job.first.y);
        for (var plane = 0u; plane < job.planes; plane++) {
            let words = strip_cells(strip, y, plane);
            let low_keys = keys_of(x, row, 2u * plane) * job.factor;
            if width == 32u {
                let high_keys = keys_of(x, row, 2u * plane + 1u) * job.factor;
                whole_words += (words & vec4u(0xffffu)) * low_keys + (words >> vec4u(16u)) * high_keys;
            } else if any(words != vec4u()) {
                for (var bit = 0u; bit < 32u; bit += width) {
                    add_to_blocks(strip, bit, ((words >> vec4u(bit)) & vec4u((1u << width) - 1u)) * low_keys);
                }
            }
        }
    }
    add_to_blocks(strip, 0u, whole_words);
}

// The first cell of each block.
fn samples(id: vec2u) {
    if any(id > (vec2u(job.high - 1 - job.first) >> vec2u(job.level))) { return; }
    let word = cell_word(vec2u(job.first) + (id << vec2u(job.level)));
    atomicStore(&results[job.start + id.y * job.pitch + id.x], word);
}

fn raise(index: u32, value: u32) {
    if atomicLoad(&results[index]) < value { atomicMax(&results[index], value); }
}

// Six words: the population, low and high; the complements of the least x and y that are occupied;
// and one more than the greatest.
fn measure(id: vec2u) {
    let strip = strip_of(id);
    var populations = vec4u();
    var columns = vec4u();
    var rows = vec2u();
    for (var y = u32(strip.top); i32(y) < strip.bottom; y++) {
        populations += countOneBits(populated_cells(u32(strip.x) / 128u, y) & strip.inside);
        let words = occupied_cells(u32(strip.x) / 128u, y) & strip.inside;
        columns |= words;
        if any(words != vec4u()) { rows = max(rows, vec2u(~y, y + 1u)); }
    }
    if rows.y == 0u { return; }
    let population = populations.x + populations.y + populations.z + populations.w;
    if atomicAdd(&results[job.start], population) > ~population {
        atomicAdd(&results[job.start + 1u], 1u);
    }
    let starts = vec4u(strip.x + WORD_STARTS);
    let is_used = vec4u(columns != vec4u());
    let lefts = ~(starts + firstTrailingBit(columns)) * is_used;
    let rights = (starts + firstLeadingBit(columns) + 1u) * is_used;
    raise(job.start + 2u, max(max(lefts.x, lefts.y), max(lefts.z, lefts.w)));
    raise(job.start + 3u, rows.x);
    raise(job.start + 4u, max(max(rights.x, rights.y), max(rights.z, rights.w)));
    raise(job.start + 5u, rows.y);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    kernel(id.xy);
}
