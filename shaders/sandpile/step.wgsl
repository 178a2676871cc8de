// Up to HALO generations of a tile, as arithmetic on bit planes; the twin of
// engine/cpu/sandpile/kernel.rs. An invocation holds one row of the tile or its halo, a vec4u for
// each plane. The words form a ring, whose seam in the middle of w is where errors creep in:
//
//     |    x    |    y    |    z    |           w            |
//     |       the tile's row        | 16 right of it, 16 left |
//
// With k neighbours a pile is k · share + kept, and the largest share never grows. HEX picks the
// lattice. LOW_BITS is 1 or 2 if no share on the board has more, and otherwise 0.

const ROWS = TILE + 2u * HALO;
// The planes of what a cell keeps.
const KEPT = 2u + u32(HEX);

// Two sets of rows take turns, so that one barrier is enough for an exchange.
var<workgroup> exchanged: array<vec4u, 2u * ROWS>;

// Where an invocation's row lies.
struct Place {
    invocation: u32,
    // The first cell of the tile's row, and the first columns of the right and left halo.
    start: vec2u,
    right: u32,
    left: u32,
    // How many cells of the left halo exist.
    left_count: u32,
    // The cells that can hold grains.
    inside: vec4u,
    // The cells to store, if this is a row of the tile.
    own: vec3u,
}

// The bits of a sum's operands, or its carries. Squares use the first four.
alias Six = array<vec4u, 6>;

fn share_bits(rank: u32) -> u32 {
    let planes = rank >> 1u;
    return select(0u, planes - KEPT + (rank & u32(HEX)), planes >= KEPT);
}

// The highest rank of the tiles around one. A torus's last tile may be thinner than the halo, so
// the two beside it are neighbours too.
fn rank_around(tile: vec2u) -> u32 {
    let wraps = task.wraps != 0u;
    let centre = tile + 2u * task.grid;
    let before = select(min(tile, vec2u(1u)), 1u + vec2u(tile == vec2u()), wraps);
    let to_last = task.grid - 1u - tile;
    let after = select(min(to_last, vec2u(1u)), 1u + vec2u(to_last == vec2u(1u)), wraps);
    var rank = 0u;
    for (var y = centre.y - before.y; y <= centre.y + after.y; y++) {
        for (var x = centre.x - before.x; x <= centre.x + after.x; x++) {
            rank = max(rank, states[y % task.grid.y * task.grid.x + x % task.grid.x] & RANK);
        }
    }
    return rank;
}

fn place_of(corner: vec2u, invocation: u32) -> Place {
    // Above the board this wraps round to a number that is past it.
    let y = corner.y + invocation - HALO;
    let starts = vec4i(i32(corner.x)) + vec4i(0, 32, 64, 96);
    let own = select(vec3u(), between(starts, 0u, task.size.x).xyz, y < task.size.y);
    if task.wraps != 0u {
        let start = vec2u(corner.x, (y + HALO * task.size.y) % task.size.y);
        let right = (corner.x + TILE) % task.size.x;
        let left = (corner.x + HALO * task.size.x - HALO) % task.size.x;
        return Place(invocation, start, right, left, HALO, vec4u(0xffffffffu), own);
    }
    // A row off the board takes the cells of the last one, and gives none of their grains.
    let start = vec2u(corner.x, min(y, task.size.y - 1u));
    let span = select(vec2u(), spans[start.y], y < task.size.y);
    var inside = between(starts, span.x, span.y);
    inside.w = (inside.w & 0xffffu) | (between(starts - 32, span.x, span.y).x & 0xffff0000u);
    let left_count = min(corner.x, HALO);
    let left = corner.x - left_count;
    return Place(invocation, start, corner.x + TILE, left, left_count, inside, own & inside.xyz);
}

// Four planes of the row, from `first` on.
fn gather(place: Place, first: u32) -> array<vec4u, 4> {
    var columns = place.start.x + vec2u(32u, 64u);
    if task.wraps != 0u { columns %= task.size.x; }
    let x = cells(place.start, 32u, first);
    let y = cells(vec2u(columns.x, place.start.y), 32u, first);
    let z = cells(vec2u(columns.y, place.start.y), 32u, first);
    let left = cells(vec2u(place.left, place.start.y), place.left_count, first);
    let w = cells(vec2u(place.right, place.start.y), HALO, first) | (left << vec4u(HALO));
    return array(
        vec4u(x.x, y.x, z.x, w.x),
        vec4u(x.y, y.y, z.y, w.y),
        vec4u(x.z, y.z, z.z, w.z),
        vec4u(x.w, y.w, z.w, w.w),
    );
}

fn west(row: vec4u) -> vec4u {
    return (row << vec4u(1u)) | (row.wxyz >> vec4u(31u));
}

fn east(row: vec4u) -> vec4u {
    return (row >> vec4u(1u)) | (row.yzwx << vec4u(31u));
}

// Gives one plane of the row's shares, and returns that plane of each cell's neighbours.
fn around(place: Place, plane: vec4u, turn: u32) -> Six {
    let shares = plane & place.inside;
    let first = turn % 2u * ROWS;
    exchanged[first + place.invocation] = shares;
    workgroupBarrier();
    let above = exchanged[first + (place.invocation + ROWS - 1u) % ROWS];
    let below = exchanged[first + (place.invocation + 1u) % ROWS];
    return Six(above, below, west(shares), east(shares), west(above), east(below));
}

// Adds two bits to `sum`, and returns the carry.
fn full_add(sum: ptr<function, vec4u>, b: vec4u, c: vec4u) -> vec4u {
    let carry = (*sum & (b ^ c)) | (b & c);
    *sum ^= b ^ c;
    return carry;
}

// One plane of a sum. k full adders take in the `given` bits and the `carries` from the plane
// below, two at a time, and leave k carries for the plane above.
fn add(own: vec4u, given: Six, carries: ptr<function, Six>) -> vec4u {
    let below = *carries;
    var sum = own;
    (*carries)[0] = full_add(&sum, given[0], given[1]);
    (*carries)[1] = full_add(&sum, given[2], given[3]);
    if HEX { (*carries)[2] = full_add(&sum, given[4], given[5]); }
    (*carries)[KEPT] = full_add(&sum, below[0], below[1]);
    (*carries)[KEPT + 1u] = full_add(&sum, below[2], below[3]);
    if HEX { (*carries)[5] = full_add(&sum, below[4], below[5]); }
    return sum;
}

// A step of the long division of a halved pile by three.
struct Division {
    is_one: vec4u,
    is_two: vec4u,
    share: vec4u,
}

fn divide(is_one: vec4u, is_two: vec4u, digit: vec4u) -> Division {
    let next_is_two = (is_one & ~digit) | (is_two & digit);
    return Division((digit ^ is_two) & ~is_one, next_is_two, is_two | (is_one & digit));
}

fn is_in_tile(place: Place) -> bool {
    return place.invocation - HALO < TILE;
}

// Shares of one bit, or `two`, all in registers.
fn step_low(place: Place, two: bool, output: ptr<function, Output>) {
    var piles = gather(place, 0u);
    var fifth = vec4u();
    if HEX && two { fifth = gather(place, 4u)[0]; }
    for (var generation = 0u; generation < task.generations; generation++) {
        var upper = Division(piles[2], piles[3], piles[3]);
        var lower = Division(piles[1], vec4u(), piles[2]);
        if HEX {
            if two { upper = divide(piles[3], fifth, piles[2]); }
            lower = divide(upper.is_one, upper.is_two, piles[1]);
        }
        var carries = Six();
        var given = Six();
        piles[0] = add(piles[0], around(place, lower.share, select(generation, 0u, two)), &carries);
        if two { given = around(place, upper.share, 1u); }
        piles[1] = add(lower.is_one, given, &carries);
        piles[2] = add(lower.is_two, Six(), &carries);
        if HEX || two { piles[3] = add(vec4u(), Six(), &carries); }
        if HEX && two { fifth = add(vec4u(), Six(), &carries); }
    }
    if is_in_tile(place) {
        put(output, piles[0].xyz & place.own);
        put(output, piles[1].xyz & place.own);
        put(output, piles[2].xyz & place.own);
        if HEX || two { put(output, piles[3].xyz & place.own); }
        if HEX && two { put(output, fifth.xyz & place.own); }
    }
}

// Shares of any number of bits, a plane at a time.
fn step_high(place: Place, bits: u32, output: ptr<function, Output>) {
    var piles: array<vec4u, PLANES + 4u>;
    for (var first = 0u; first < bits + KEPT; first += 4u) {
        let four = gather(place, first);
        piles[first] = four[0];
        piles[first + 1u] = four[1];
        piles[first + 2u] = four[2];
        piles[first + 3u] = four[3];
    }
    for (var generation = 0u; generation < task.generations; generation++) {
        // This leaves what is kept in the lowest planes and the share above it, as on squares.
        if HEX {
            var split = Division(piles[bits + 1u], piles[bits + 2u], vec4u());
            for (var digit = bits; digit > 0u; digit--) {
                split = divide(split.is_one, split.is_two, piles[digit]);
                piles[digit + 2u] = split.share;
            }
            piles[1] = split.is_one;
            piles[2] = split.is_two;
        }
        var carries = Six();
        var kept = array(piles[0], piles[1], select(vec4u(), piles[2], HEX));
        for (var bit = 0u; bit < bits; bit++) {
            let given = around(place, piles[bit + KEPT], generation * bits + bit);
            piles[bit] = add(kept[0], given, &carries);
            kept = array(kept[1], kept[2], vec4u());
        }
        piles[bits] = add(kept[0], Six(), &carries);
        piles[bits + 1u] = add(kept[1], Six(), &carries);
        if HEX { piles[bits + 2u] = add(vec4u(), Six(), &carries); }
    }
    if is_in_tile(place) {
        for (var plane = 0u; plane < min(bits + KEPT, PLANES); plane++) {
            put(output, piles[plane].xyz & place.own);
        }
    }
}

@compute @workgroup_size(ROWS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let tile = listed[group.x];
    let position = vec2u(tile % task.grid.x, tile / task.grid.x);
    let bits = share_bits(rank_around(position));
    if bits == 0u && task.sleeps != 0u {
        if invocation == 0u { next_states[tile] = states[tile]; }
        return;
    }
    // The first exchange's barrier comes between this and `finish`.
    if invocation == 0u {
        atomicStore(&tile_rank, 0u);
        atomicStore(&tile_population, 0u);
    }
    let place = place_of(position * TILE, invocation);
    var output = output_for(tile, invocation - HALO);
    if LOW_BITS == 1u || LOW_BITS == 2u || bits <= 2u {
        step_low(place, LOW_BITS != 1u, &output);
    } else {
        step_high(place, bits, &output);
    }
    finish(tile, invocation, output);
}
