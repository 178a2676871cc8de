// A sandpile as tiles of bit planes. This goes before each of the other sandpile shaders.
//
// A tile is 96 cells a side, and has two sides in the texture that take turns. Its state says
// which side is current and how many planes of it count, so a sleeping tile is never copied and
// the planes above a tile's highest pile are never touched. A workgroup writes only its own tile's
// hidden side and next state, which nobody reads in the same dispatch.
//
// The textures come before this text, with `tile_word` and `set_tile_word` for a texel of a layer.

struct Task {
    size: vec2u,
    // In tiles.
    grid: vec2u,
    // The region to read or write.
    corner: vec2u,
    extent: vec2u,
    wraps: u32,
    sleeps: u32,
    generations: u32,
    // `data` holds a region row after row, and within a row plane after plane of `stride` words.
    planes: u32,
    stride: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> task: Task;
// A tile's state:  | population (24 bits) | side (1) | planes (6) | leading 11 (1) |
// The last two are its rank. "Leading 11" says that some pile has both of the top planes set.
@group(0) @binding(1) var<storage, read> states: array<u32>;
@group(0) @binding(2) var<storage, read_write> next_states: array<u32>;
// The tile of each workgroup.
@group(0) @binding(3) var<storage, read> listed: array<u32>;
// For each row, the first column that can hold grains, and the first past those.
@group(0) @binding(4) var<storage, read> spans: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> data: array<u32>;

var<workgroup> tile_rank: atomic<u32>;
var<workgroup> tile_population: atomic<u32>;

const PLANES = 32u;
const RANK = 127u;
const SIDE = 128u;

fn planes_of(state: u32) -> u32 {
    return (state & RANK) >> 1u;
}

fn tile_at(cell: vec2u) -> u32 {
    return cell.y / TILE * task.grid.x + cell.x / TILE;
}

// The texel and layer of the first word of a tile's row. Its other two words lie below it, and
// then the next plane's three.
fn row_texel(tile: u32, state: u32, row: u32) -> vec3u {
    let slot = tile / LAYER_COLUMNS % LAYER_ROWS * 2u + (state & SIDE) / SIDE;
    let layer = tile / (LAYER_COLUMNS * LAYER_ROWS);
    return vec3u(tile % LAYER_COLUMNS * TILE + row, slot * PLANES * 3u, layer);
}

// Four planes, from `first` on, of the word that holds a cell of the board.
fn load(cell: vec2u, first: u32) -> vec4u {
    let tile = tile_at(cell);
    let state = states[tile];
    let texel = row_texel(tile, state, cell.y % TILE);
    let at = texel.xy + vec2u(0u, 3u * first + cell.x % TILE / 32u);
    let planes = planes_of(state);
    var words = vec4u();
    if first < planes { words.x = tile_word(at, texel.z); }
    if first + 1u < planes { words.y = tile_word(at + vec2u(0u, 3u), texel.z); }
    if first + 2u < planes { words.z = tile_word(at + vec2u(0u, 6u), texel.z); }
    if first + 3u < planes { words.w = tile_word(at + vec2u(0u, 9u), texel.z); }
    return words;
}

// In words whose first cells are at `starts`, the cells of the columns from `first` up to `end`.
fn between(starts: vec4i, first: u32, end: u32) -> vec4u {
    return ones(vec4i(i32(end)) - starts) & ~ones(vec4i(i32(first)) - starts);
}

fn ones(count: vec4i) -> vec4u {
    let some = (vec4u(1u) << vec4u(clamp(count, vec4i(0), vec4i(31)))) - 1u;
    return some | (vec4u(0u) - vec4u(count >= vec4i(32)));
}

// Four planes, from `first` on, of up to 32 cells from a cell of the board on. Past the right edge
// a torus starts again, as often as it takes, and any other board is empty.
fn cells(start: vec2u, count: u32, first: u32) -> vec4u {
    var found = vec4u();
    var x = start.x;
    var done = 0u;
    while done < count && x < task.size.x {
        // The cells past the edge are 0 in the word.
        found |= (load(vec2u(x, start.y), first) >> vec4u(x % 32u)) << vec4u(done);
        let run = min(32u - x % 32u, task.size.x - x);
        done += run;
        x += run;
        if x == task.size.x && task.wraps != 0u { x = 0u; }
    }
    return found & ones(vec4i(i32(count)));
}

// One row of a tile, on its way to the hidden side.
struct Output {
    texel: vec3u,
    planes: u32,
    rank: u32,
    last: vec3u,
    occupied: vec3u,
}

fn output_for(tile: u32, row: u32) -> Output {
    return Output(row_texel(tile, states[tile] ^ SIDE, row), 0u, 0u, vec3u(), vec3u());
}

// Stores the next plane. Every row of a tile stores equally many.
fn put(output: ptr<function, Output>, words: vec3u) {
    let at = (*output).texel.xy + vec2u(0u, 3u * (*output).planes);
    let layer = (*output).texel.z;
    set_tile_word(at, layer, words.x);
    set_tile_word(at + vec2u(0u, 1u), layer, words.y);
    set_tile_word(at + vec2u(0u, 2u), layer, words.z);
    (*output).planes += 1u;
    if any(words != vec3u()) {
        (*output).rank = 2u * (*output).planes + u32(any((words & (*output).last) != vec3u()));
    }
    (*output).last = words;
    (*output).occupied |= words;
}

// Turns the tile over. The whole workgroup comes here.
fn finish(tile: u32, invocation: u32, output: Output) {
    if output.rank != 0u {
        let counts = countOneBits(output.occupied);
        atomicMax(&tile_rank, output.rank);
        atomicAdd(&tile_population, counts.x + counts.y + counts.z);
    }
    workgroupBarrier();
    if invocation == 0u {
        let side = ~states[tile] & SIDE;
        next_states[tile] = (atomicLoad(&tile_population) << 8u) | side | atomicLoad(&tile_rank);
    }
}
