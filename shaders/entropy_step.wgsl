// A generation of Entropy of Life: `count`, `live`, `warm` if groups can divorce, and `settle`.
// Only `settle` changes what a read of the board shows. Within a dispatch, invocations share
// nothing but atomics, and none ever waits for another.

// Two words a head: the distinct units around its group, and the live ones. 0 between generations.
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;
// This generation's marriages, as a forest of heads and lone cells: parent << 2 | WARM | WEDDED.
@group(0) @binding(4) var<storage, read_write> parents: array<atomic<u32>>;
// The pairs of groups that touch: a hash set with linear probing, empty between generations. An
// entry is 1 + a contact (cell × 4 + direction) between the two. A cell has 4 contacts at most,
// and the table has 6 slots for each cell. It is in three parts because a binding is limited.
@group(0) @binding(5) var<storage, read_write> pairs_0: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> pairs_1: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> pairs_2: array<atomic<u32>>;
// Set when a loop below runs out of rounds, which makes the board worthless.
@group(0) @binding(8) var<storage, read_write> fault: atomic<u32>;

const WEDDED: u32 = 1u;
const WARM: u32 = 2u;

// What `count` and `live` leave in a cell's word of `heat`:
//
//     31      24    20   19    16   15   12   11   8   7      0
//     next entropy  NEXT  claims      live      all     entropy
//
// `all` and `live` are a lone cell's counts, and `claims` its contacts that are in the table.
const CLAIMS: u32 = 16u;
const NEXT: u32 = 1u << 20u;

// Lavapipe silently ends an invocation's loops after 65,535 rounds in all. These limits come
// first, and are far out of reach: at the table's fullest, 1 probe in 10^30 is this long, and
// a tree of a billion cells is about 60 deep.
const MOST_PROBES: u32 = 1024u;
const MOST_CLIMBS: u32 = 256u;
const_assert STRIP_ROWS * (32u + 4u * MOST_PROBES + 6u * MOST_CLIMBS) < 65535u;

const NO_CELL: u32 = 0xffffffffu;

// The finaliser of Austin Appleby's MurmurHash3. No two inputs give the same output.
fn scramble(input: u32) -> u32 {
    var x = (input ^ (input >> 16u)) * 0x85ebca6bu;
    x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
    return x ^ (x >> 16u);
}

// The cell at a position on the board or near it.
fn cell_near(position: vec2<i32>) -> u32 {
    let size = vec2(i32(board.width), i32(board.height));
    var at = position;
    if board.wraps != 0u {
        at += (size & (at >> vec2(31u))) - (size & ((size - 1 - at) >> vec2(31u)));
    }
    return select(NO_CELL, cell_at(at.x, at.y), all(vec2<u32>(at) < vec2<u32>(size)));
}

fn unit_of(cell: u32) -> u32 {
    if cell == NO_CELL {
        return OUTSIDE;
    }
    return units[cell];
}

fn three_units(x: i32, y: i32) -> vec3<u32> {
    return vec3(
        unit_of(cell_near(vec2(x - 1, y))),
        unit_of(cell_near(vec2(x, y))),
        unit_of(cell_near(vec2(x + 1, y))),
    );
}

fn head_of(cell: u32, unit: u32) -> u32 {
    return select(cell, unit >> 2u, is_grouped(unit));
}

// East, south, south-east and south-west: half of the neighbours, so each contact is seen once.
fn forward(direction: u32) -> vec2<i32> {
    return vec2(vec4(1, 0, 1, -1)[direction], i32(direction != 0u));
}

fn ordered(a: u32, b: u32) -> vec2<u32> {
    return vec2(min(a, b), max(a, b));
}

fn pair_at(contact: u32) -> vec2<u32> {
    let cell = contact >> 2u;
    let at = vec2(i32(cell % board.width), i32(cell / board.width));
    return ordered(units[cell], unit_of(cell_near(at + forward(contact & 3u))));
}

fn home_slot(pair: vec2<u32>) -> u32 {
    return scramble(scramble(pair.x) + pair.y) % (3u * board.part_slots);
}

fn next_slot(slot: u32) -> u32 {
    return select(slot + 1u, 0u, slot + 1u == 3u * board.part_slots);
}

struct Swap {
    found: u32,
    // An exchange may fail although it found what it expected.
    succeeded: bool,
}

fn swap(slot: u32, expected: u32, entry: u32) -> Swap {
    let part = board.part_slots;
    if slot < part {
        let result = atomicCompareExchangeWeak(&pairs_0[slot], expected, entry);
        return Swap(result.old_value, result.exchanged);
    }
    if slot < 2u * part {
        let result = atomicCompareExchangeWeak(&pairs_1[slot - part], expected, entry);
        return Swap(result.old_value, result.exchanged);
    }
    let result = atomicCompareExchangeWeak(&pairs_2[slot - 2u * part], expected, entry);
    return Swap(result.old_value, result.exchanged);
}

// Whether this contact is the one that enters its pair in the table.
fn claim(contact: u32, pair: vec2<u32>) -> bool {
    var slot = home_slot(pair);
    for (var probe = 0u; probe < MOST_PROBES; probe++) {
        let result = swap(slot, 0u, contact + 1u);
        if result.succeeded {
            return true;
        }
        if result.found != 0u {
            if all(pair_at(result.found - 1u) == pair) {
                return false;
            }
            slot = next_slot(slot);
        }
    }
    atomicStore(&fault, 1u);
    return false;
}

// Takes a claim out again, which spares a sweep over the whole table.
fn release(contact: u32) {
    var slot = home_slot(pair_at(contact));
    for (var probe = 0u; probe < MOST_PROBES; probe++) {
        let result = swap(slot, contact + 1u, 0u);
        if result.succeeded {
            return;
        }
        if result.found != contact + 1u {
            slot = next_slot(slot);
        }
    }
    atomicStore(&fault, 1u);
}

// Neighbours of one group that are yet to be added to `counts`.
var<private> owed_to: u32;
var<private> owed: vec2<u32>;

fn pay() {
    if owed.x != 0u {
        atomicAdd(&counts[2u * (owed_to >> 2u)], owed.x);
    }
    if owed.y != 0u {
        atomicAdd(&counts[2u * (owed_to >> 2u) + 1u], owed.y);
    }
    owed = vec2(0u);
}

fn report(group: u32, neighbour: u32) {
    if group != owed_to {
        pay();
        owed_to = group;
    }
    owed += vec2(1u, neighbour & ALIVE);
}

fn sum(v: vec4<u32>) -> u32 {
    return v.x + v.y + v.z + v.w;
}

// Reports a lone position to each group around it once, and returns its own counts as in `heat`.
fn count_lone(unit: u32, behind: vec4<u32>, ahead: vec4<u32>) -> u32 {
    // From here on, only the groups that are yet to be met.
    var a = behind & (0u - ((behind >> vec4(1u)) & vec4(1u)));
    var b = ahead & (0u - ((ahead >> vec4(1u)) & vec4(1u)));
    var total = 8u - 2u * board.is_hex - sum(min(a, vec4(1u)) + min(b, vec4(1u)));
    var living = sum(((behind - a) & vec4(ALIVE)) + ((ahead - b) & vec4(ALIVE)));
    loop {
        let most = max(a, b);
        let group = max(max(most.x, most.y), max(most.z, most.w));
        if group == 0u {
            break;
        }
        report(group, unit);
        total += 1u;
        living += group & ALIVE;
        a &= vec4<u32>(a == vec4(group)) - 1u;
        b &= vec4<u32>(b == vec4(group)) - 1u;
    }
    return (total << 8u) | (living << 12u);
}

// The pair that this invocation last looked up: a border repeats it many times.
var<private> last_pair: vec2<u32>;

// Makes a cell's group and those ahead of it count each other, and returns its claims.
fn count_pairs(cell: u32, unit: u32, ahead: vec4<u32>) -> u32 {
    var claims = 0u;
    if all((ahead == vec4(unit)) | ((ahead & vec4(GROUPED)) == vec4(0u))) {
        return claims;
    }
    for (var direction = 0u; direction < 4u; direction++) {
        let other = ahead[direction];
        let pair = ordered(unit, other);
        if is_grouped(other) && other != unit && any(pair != last_pair) {
            last_pair = pair;
            if claim(4u * cell + direction, pair) {
                claims |= 1u << (CLAIMS + direction);
                report(other, unit);
                report(unit, other);
            }
        }
    }
    return claims;
}

fn count(index: u32) {
    var strip = padded_strip(index);
    if board.wraps != 0u {
        strip = strip_on_board(index);
    }
    var above = three_units(strip.x, strip.top - 1);
    var level = three_units(strip.x, strip.top);
    for (var y = strip.top; y < strip.bottom; y++) {
        let below = three_units(strip.x, y + 1);
        // A hexagon lacks two neighbours, which pass for dead and are left out of the total.
        let corners = select(vec2(above.z, below.x), vec2(0u), board.is_hex != 0u);
        let ahead = vec4(level.z, below.y, below.z, corners.y);
        let cell = cell_at(strip.x, y);
        var found: u32;
        if is_grouped(level.y) {
            found = count_pairs(cell, level.y, ahead);
        } else {
            found = count_lone(level.y, vec4(above.xy, corners.x, level.x), ahead);
        }
        if level.y != OUTSIDE {
            heat[cell] = (heat[cell] & 255u) | found;
            atomicStore(&parents[cell], cell << 2u);
        }
        above = level;
        level = below;
    }
    pay();
}

// Whether count × percent ≥ other × other_percent, in halves, since a product needs 37 bits.
fn at_least(amount: u32, percent: u32, other: u32, other_percent: u32) -> bool {
    let amounts = vec2(amount, other);
    let percents = vec2(percent, other_percent);
    let low = (amounts & vec2(0xffffu)) * percents;
    let high = (amounts >> vec2(16u)) * percents + (low >> vec2(16u));
    return high.x > high.y || (high.x == high.y && (low.x & 0xffffu) >= (low.y & 0xffffu));
}

fn lives(alive: bool, living: u32, total: u32) -> bool {
    let low = select(board.birth_low, board.survival_low, alive);
    let high = select(board.birth_high, board.survival_high, alive);
    return at_least(living, 100u, total, low) && !at_least(living, 100u, total, high);
}

// Joins two trees. Which root goes under the other is as good as random, so the trees stay
// shallow for any shape of group and in any order of work.
fn marry(one: u32, other: u32) {
    var a = one;
    var b = other;
    for (var climb = 0u; climb < MOST_CLIMBS; climb++) {
        if a == b {
            return;
        }
        let lower = select(b, a, scramble(a) < scramble(b));
        let higher = a ^ b ^ lower;
        let seen = atomicLoad(&parents[lower]);
        a = seen >> 2u;
        b = atomicLoad(&parents[higher]) >> 2u;
        if a == lower && b == higher {
            let result = atomicCompareExchangeWeak(&parents[lower], seen, higher << 2u);
            if result.exchanged {
                atomicOr(&parents[higher], WEDDED);
                return;
            }
            a = result.old_value >> 2u;
        }
    }
    atomicStore(&fault, 1u);
}

// Live or die, heat, marry and cool.
fn live(index: u32) {
    let strip = strip_on_board(index);
    var counted = vec3(NO_CELL, 0u, 0u);
    for (var y = strip.top; y < strip.bottom; y++) {
        let cell = cell_at(strip.x, y);
        let unit = units[cell];
        if unit == OUTSIDE {
            continue;
        }
        let word = heat[cell];
        for (var claims = (word >> CLAIMS) & 15u; claims != 0u; claims &= claims - 1u) {
            release(4u * cell + countTrailingZeros(claims));
        }

        let head = head_of(cell, unit);
        var total = (word >> 8u) & 15u;
        var living = (word >> 12u) & 15u;
        if is_grouped(unit) {
            if head != counted.x {
                counted = vec3(head, atomicLoad(&counts[2u * head]), atomicLoad(&counts[2u * head + 1u]));
            }
            total = counted.y;
            living = counted.z;
        }
        let was_alive = (unit & ALIVE) != 0u;
        let alive = lives(was_alive, living, total);
        let born = alive && !was_alive;
        let entropy = min((word & 255u) + u32(born), 255u);
        heat[cell] = word | (NEXT * u32(alive)) | ((entropy - min(entropy, job.cools)) << 24u);

        if born && entropy >= board.marriage {
            for (var side = 0u; side < 4u + 2u * board.is_hex; side++) {
                let offset = forward(side >> 1u) * (1 - 2 * i32(side & 1u));
                let spouse = cell_near(vec2(strip.x, y) + offset);
                let other = unit_of(spouse);
                if other != OUTSIDE {
                    marry(head, head_of(spouse, other));
                }
            }
        }
    }
}

// The last node that this invocation climbed from, and its root. DirectX and OpenGL load an atomic
// by writing it, so all the cells of a flood would otherwise queue at one word.
var<private> climbed: vec2<u32> = vec2(NO_CELL, 0u);

// The root above a node, with its marks, as in `parents`.
fn root_of(start: u32) -> u32 {
    if start == climbed.x {
        return climbed.y;
    }
    var node = start;
    for (var climb = 0u; climb < MOST_CLIMBS; climb++) {
        let word = atomicLoad(&parents[node]);
        if (word >> 2u) == node {
            climbed = vec2(start, word);
            return word;
        }
        node = word >> 2u;
    }
    atomicStore(&fault, 1u);
    return start << 2u;
}

// Marks the groups that have a cell with too much entropy for a divorce.
fn warm(index: u32) {
    let strip = strip_on_board(index);
    for (var y = strip.top; y < strip.bottom; y++) {
        let cell = cell_at(strip.x, y);
        let unit = units[cell];
        if unit != OUTSIDE && (heat[cell] >> 24u) >= board.divorce {
            let root = root_of(head_of(cell, unit));
            if (root & WARM) == 0u && (is_grouped(unit) || (root & WEDDED) != 0u) {
                atomicOr(&parents[root >> 2u], WARM);
                climbed.y |= WARM;
            }
        }
    }
}

// Divorces, and shows the new generation.
fn settle(index: u32) {
    let strip = strip_on_board(index);
    for (var y = strip.top; y < strip.bottom; y++) {
        let cell = cell_at(strip.x, y);
        let unit = units[cell];
        if unit == OUTSIDE {
            continue;
        }
        if is_grouped(unit) && (unit >> 2u) == cell {
            atomicStore(&counts[2u * cell], 0u);
            atomicStore(&counts[2u * cell + 1u], 0u);
        }
        let word = heat[cell];
        let root = root_of(head_of(cell, unit));
        let is_wedded = (root & WEDDED) != 0u;
        var next = u32((word & NEXT) != 0u || is_wedded);
        if is_grouped(unit) || is_wedded {
            let divorces = board.divorce != 0u && (root & WARM) == 0u;
            next = select((root & ~3u) | GROUPED | next, min(word >> 24u, 1u), divorces);
        }
        units[cell] = next;
        heat[cell] = word >> 24u;
    }
}
