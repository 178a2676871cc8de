// Larger than Life, in two kernels. `pad` copies what each cell counts for, with a rim of REACH
// cells from beyond the edges, so that `count` need not know of them. `count` sums runs of cells,
// 32 sums at a time, by counting bits.
//
// `rule` starts with four numbers for each of two turns: where its intervals for birth start and
// end, and where those for survival do. Then come RUNS runs of four numbers (dx, dy, length and
// weight), each state's factor, and the intervals.

@group(0) @binding(5) var<storage, read_write> padded: array<u32>;

const FIRST_RUN = 8u;
const FIRST_FACTOR = FIRST_RUN + 4u * RUNS;
const RIM_WORDS = (REACH + 31u) / 32u;

// The words of a padded row. The last is there to be read, and not used.
fn pitch() -> u32 {
    return task.stride + 2u * RIM_WORDS + 2u;
}

// The 32 cells from (x, y) on, wherever that is.
fn cells_from(x: i32, y: i32) -> Word {
    if task.wraps == 0u {
        if u32(x) >= task.size.x || u32(y) >= task.size.y { return Word(); }
        return load(u32(x) / 32u, u32(y));
    }
    var word = Word();
    let row = wrapped(y, task.size.y);
    for (var done = 0u; done < 32u;) {
        let at = wrapped(x + i32(done), task.size.x);
        let part = load(at / 32u, row);
        word.low |= (part.low >> vec4u(at % 32u)) << vec4u(done);
        word.high |= (part.high >> vec4u(at % 32u)) << vec4u(done);
        done += min(32u - at % 32u, task.size.x - at);
    }
    return word;
}

// The binary digits of each cell's factor.
fn factors(word: Word) -> vec4u {
    if DIGITS == 1u { return vec4u(in_state(word, 1u), 0u, 0u, 0u); }
    var digits = vec4u();
    for (var state = 0u; state < STATES; state++) {
        let factor = vec4u(u32(rule[FIRST_FACTOR + state]));
        digits |= ((factor >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u)) * in_state(word, state);
    }
    return digits;
}

fn pad(id: vec2u) {
    if id.x >= pitch() { return; }
    for (var y = 4u * id.y; y < min(4u * id.y + 4u, task.size.y + 2u * REACH); y++) {
        let digits = factors(cells_from(32 * (i32(id.x) - i32(RIM_WORDS)), i32(y) - i32(REACH)));
        for (var digit = 0u; digit < DIGITS; digit++) {
            padded[(y * DIGITS + digit) * pitch() + id.x] = digits[digit];
        }
    }
}

// The counts of a word's cells, four by four.
struct Counts {
    a: vec4i, b: vec4i, c: vec4i, d: vec4i, e: vec4i, f: vec4i, g: vec4i, h: vec4i,
}

// 32 bits of a padded row that starts at word `row`.
fn bits_from(row: u32, x: u32) -> u32 {
    let at = row + x / 32u;
    return (padded[at] >> (x % 32u)) | ((padded[at + 1u] << 1u) << (31u - x % 32u));
}

// The sums of a run for the four cells from `first` on. Moving it a cell to the right takes in a
// bit of `ends.y`, and leaves out one of `ends.x`.
fn slid(sum: u32, ends: vec2u, first: u32) -> vec4i {
    let passed = (vec4u(1u, 2u, 4u, 8u) << vec4u(first)) - 1u;
    return vec4i(sum + countOneBits(vec4u(ends.y) & passed) - countOneBits(vec4u(ends.x) & passed));
}

// Adds a run, which starts at the padded cell `start` for the word's first cell.
fn add_run(counts: Counts, start: vec2i, digit: u32, length: u32, weights: vec4i) -> Counts {
    let row = (u32(start.y) * DIGITS + digit) * pitch();
    let x = u32(start.x);
    let ends = vec2u(bits_from(row, x), bits_from(row, x + length));
    var sum = countOneBits(ends.x & first_bits(i32(length)));
    for (var done = 32u; done < length; done += 32u) {
        sum += countOneBits(bits_from(row, x + done) & first_bits(i32(length - done)));
    }
    return Counts(
        counts.a + weights * slid(sum, ends, 0u), counts.b + weights * slid(sum, ends, 4u),
        counts.c + weights * slid(sum, ends, 8u), counts.d + weights * slid(sum, ends, 12u),
        counts.e + weights * slid(sum, ends, 16u), counts.f + weights * slid(sum, ends, 20u),
        counts.g + weights * slid(sum, ends, 24u), counts.h + weights * slid(sum, ends, 28u),
    );
}

fn four_within(counts: vec4i, least: i32, span: u32, first: u32) -> u32 {
    return any_plane(vec4u(vec4u(counts - least) <= vec4u(span)) << (vec4u(0u, 1u, 2u, 3u) + first));
}

// The cells whose counts are in a list of intervals: 0 for birth, and 1 for survival.
fn listed(counts: Counts, list: u32) -> u32 {
    var cells = 0u;
    let header = 4u * task.turn + 2u * list;
    for (var at = rule[header]; at < rule[header + 1u]; at += 2) {
        let least = rule[at];
        let span = u32(rule[at + 1] - least);
        cells |= four_within(counts.a, least, span, 0u) | four_within(counts.b, least, span, 4u)
            | four_within(counts.c, least, span, 8u) | four_within(counts.d, least, span, 12u)
            | four_within(counts.e, least, span, 16u) | four_within(counts.f, least, span, 20u)
            | four_within(counts.g, least, span, 24u) | four_within(counts.h, least, span, 28u);
    }
    return cells;
}

// Adds 1 to the four-bit numbers where `carry` is set.
fn raised(planes: vec4u, carry: u32) -> vec4u {
    let two = carry & planes.x;
    let four = two & planes.y;
    return planes ^ vec4u(carry, two, four, four & planes.z);
}

// Every change is a step up by one, and round to 0 from the last state.
fn settle(column: u32, y: u32, counts: Counts) {
    let word = load(column, y);
    let changes = ~(in_state(word, 1u) & listed(counts, 1u)) & (occupied(word) | listed(counts, 0u));
    let stays = vec4u(~(changes & in_state(word, STATES - 1u)));
    let carry = changes & ~any_plane(~word.low);
    store(column, y, Word(raised(word.low, changes) & stays, raised(word.high, carry) & stays));
}

// A square moves down ROWS rows, with one run in and one out for each.
fn count_squares(column: u32, top: u32) {
    let left = i32(32u * (column + RIM_WORDS) - REACH);
    let side = 2u * REACH + 1u;
    var counts = Counts();
    for (var y = top; y < top + 2u * REACH; y++) {
        counts = add_run(counts, vec2i(left, i32(y)), 0u, side, vec4i(1));
    }
    for (var y = top; y < min(top + ROWS, task.bottom); y++) {
        counts = add_run(counts, vec2i(left, i32(y + 2u * REACH)), 0u, side, vec4i(1));
        settle(column, y, counts);
        counts = add_run(counts, vec2i(left, i32(y)), 0u, side, vec4i(-1));
    }
}

fn count_runs(column: u32, y: u32) {
    let own = vec2i(vec2u(32u * (column + RIM_WORDS), y + REACH));
    // On triangles, every other cell has the neighbourhood upside down.
    let upright = 1 - i32(ALTERNATES) * ((vec4i(0, 1, 0, 1) + i32(y)) & vec4i(1));
    var counts = Counts();
    for (var index = 0u; index < RUNS * DIGITS; index++) {
        let at = FIRST_RUN + 4u * (index / DIGITS);
        let digit = index % DIGITS;
        let offset = vec2i(rule[at], rule[at + 1u]);
        let length = u32(rule[at + 2u]);
        let weight = rule[at + 3u] << digit;
        counts = add_run(counts, own + offset, digit, length, weight * upright);
        if ALTERNATES {
            counts = add_run(counts, own + offset * vec2i(1, -1), digit, length, weight * (1 - upright));
        }
    }
    settle(column, y, counts);
}

fn count(id: vec2u) {
    let top = task.top + ROWS * id.y;
    if 32u * id.x >= task.size.x || top >= task.bottom { return; }
    if IS_SQUARE { count_squares(id.x, top); } else { count_runs(id.x, top); }
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if PADS { pad(id.xy); } else { count(id.xy); }
}
