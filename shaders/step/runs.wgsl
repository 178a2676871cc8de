// One generation of Larger than Life by sums of runs, in three kernels that each go over a band:
//
//     pad       copies what each cell counts for, with a rim of REACH cells from beyond the edges
//     count     sums runs of cells, 32 sums at a time, by counting bits; and judges the sums
//     settle    gives the cells their next states
//
// KERNEL says which this is. All have the cells of a word in order, and not interleaved.

// RUNS runs of four numbers (dx, dy, length and weight), each state's factor, and the ends of
// BIRTHS and then SURVIVALS intervals. A run takes every STRIDE-th cell of its length.
@group(2) @binding(0) var<storage, read> rule: array<i32>;
// For each row from REACH above the band, a row of words for each of the factors' DIGITS.
@group(2) @binding(1) var<storage, read_write> padded: array<u32>;
// For each word of the band, the cells that would be born, and those that would survive.
@group(2) @binding(2) var<storage, read_write> verdicts: array<vec2u>;

const FIRST_FACTOR = 4u * RUNS;
const FIRST_INTERVAL = FIRST_FACTOR + STATES;
const RIM_TEXELS = (REACH + 127u) / 128u;
// For four cells side by side, the bits that their runs take.
const TAKEN = vec4u(0x55555555u, 0xaaaaaaaau, 0x55555555u, 0xaaaaaaaau) | vec4u(0xffffffffu * (2u - STRIDE));

// The texels of a padded row. The last is there to be read, and not used.
fn padded_texels() -> u32 {
    return board.texels + 2u * RIM_TEXELS + 1u;
}

// A position on an axis of `side` cells whose ends are joined.
fn wrapped(at: i32, side: u32) -> u32 {
    if at < 0 { return side - 1u - u32(-1 - at) % side; }
    return u32(at) % side;
}

// The 32 cells from x on, going round a torus as often as it takes.
fn word_going_round(x: i32, row: u32, plane: u32) -> u32 {
    var word = 0u;
    for (var done = 0u; done < 32u;) {
        let at = wrapped(x + i32(done), board.width);
        word |= (fetch(at / 128u, row, plane)[at / 32u % 4u] >> (at % 32u)) << done;
        done += min(32u - at % 32u, board.width - at);
    }
    return word;
}

// The texel at `column` of row y, wherever that is.
fn texel_anywhere(column: i32, y: i32, plane: u32) -> vec4u {
    let row = wrapped(y - board.origin, board.stored_rows);
    if WRAPS && u32(column) >= board.width / 128u {
        var words = vec4u();
        for (var word = 0; word < 4; word++) {
            words = vec4u(words.yzw, word_going_round(128 * column + 32 * word, row, plane));
        }
        return words;
    }
    if u32(column) >= board.texels || (!WRAPS && u32(y) >= board.height) { return vec4u(); }
    return fetch(u32(column), row, plane);
}

// The cells of a texel that are in `state`.
fn in_state(planes: ptr<function, array<vec4u, PLANES>>, state: u32) -> vec4u {
    var cells = vec4u(0xffffffffu);
    for (var plane = 0u; plane < PLANES; plane++) {
        cells &= (*planes)[plane] ^ vec4u(((state >> plane) & 1u) - 1u);
    }
    return cells;
}

fn pad(texel: u32, row: u32) {
    if texel >= padded_texels() { return; }
    var planes: array<vec4u, PLANES>;
    for (var plane = 0u; plane < PLANES; plane++) {
        planes[plane] = texel_anywhere(i32(texel) - i32(RIM_TEXELS), i32(band.first_row + row) - i32(REACH), plane);
    }
    for (var digit = 0u; digit < DIGITS; digit++) {
        var cells = in_state(&planes, 1u);
        if DIGITS > 1u {
            cells = vec4u();
            for (var state = 0u; state < STATES; state++) {
                cells |= in_state(&planes, state) * ((u32(rule[FIRST_FACTOR + state]) >> digit) & 1u);
            }
        }
        let at = 4u * ((row * DIGITS + digit) * padded_texels() + texel);
        padded[at] = cells.x;
        padded[at + 1u] = cells.y;
        padded[at + 2u] = cells.z;
        padded[at + 3u] = cells.w;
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

// The sums of a run for the four cells from `first` on. Moving it to the right takes in a bit of
// `ends.y`, and leaves out one of `ends.x`.
fn slid(sums: vec4u, ends: vec2u, first: u32) -> vec4i {
    let passed = ((vec4u(1u, 2u, 4u, 8u) << vec4u(first)) - 1u) & TAKEN;
    return vec4i(sums + countOneBits(vec4u(ends.y) & passed) - countOneBits(vec4u(ends.x) & passed));
}

// Adds a run, which starts at the padded cell `start` for the word's first cell.
fn add_run(counts: Counts, start: vec2i, digit: u32, length: u32, weights: vec4i) -> Counts {
    let row = 4u * (u32(start.y) * DIGITS + digit) * padded_texels();
    let x = u32(start.x);
    let ends = vec2u(bits_from(row, x), bits_from(row, x + length));
    var sums = countOneBits(vec4u(ends.x & low_bits(i32(length))) & TAKEN);
    for (var done = 32u; done < length; done += 32u) {
        sums += countOneBits(vec4u(bits_from(row, x + done) & low_bits(i32(length - done))) & TAKEN);
    }
    return Counts(
        counts.a + weights * slid(sums, ends, 0u), counts.b + weights * slid(sums, ends, 4u),
        counts.c + weights * slid(sums, ends, 8u), counts.d + weights * slid(sums, ends, 12u),
        counts.e + weights * slid(sums, ends, 16u), counts.f + weights * slid(sums, ends, 20u),
        counts.g + weights * slid(sums, ends, 24u), counts.h + weights * slid(sums, ends, 28u),
    );
}

fn four_within(counts: vec4i, least: i32, span: u32, first: u32) -> u32 {
    let bits = vec4u(vec4u(counts - least) <= vec4u(span)) << (vec4u(0u, 1u, 2u, 3u) + first);
    return bits.x | bits.y | bits.z | bits.w;
}

// The cells whose counts are in the intervals from `first` up to `end`.
fn among(counts: Counts, first: u32, end: u32) -> u32 {
    var cells = 0u;
    for (var interval = first; interval < end; interval++) {
        let least = rule[FIRST_INTERVAL + 2u * interval];
        let span = u32(rule[FIRST_INTERVAL + 2u * interval + 1u] - least);
        cells |= four_within(counts.a, least, span, 0u) | four_within(counts.b, least, span, 4u)
            | four_within(counts.c, least, span, 8u) | four_within(counts.d, least, span, 12u)
            | four_within(counts.e, least, span, 16u) | four_within(counts.f, least, span, 20u)
            | four_within(counts.g, least, span, 24u) | four_within(counts.h, least, span, 28u);
    }
    return cells;
}

// Here and below, rows are counted from the band's first.
fn judge(word: u32, row: u32, counts: Counts) {
    verdicts[4u * row * board.texels + word] = vec2u(among(counts, 0u, BIRTHS), among(counts, BIRTHS, BIRTHS + SURVIVALS));
}

// A square moves down the rows, with one run in and one out for each.
fn count_squares(word: u32, top: u32, rows: u32) {
    let left = i32(32u * word + 128u * RIM_TEXELS - REACH);
    let side = 2u * REACH + 1u;
    var counts = Counts();
    for (var row = top; row < top + 2u * REACH; row++) {
        counts = add_run(counts, vec2i(left, i32(row)), 0u, side, vec4i(1));
    }
    for (var row = top; row < top + rows; row++) {
        counts = add_run(counts, vec2i(left, i32(row + 2u * REACH)), 0u, side, vec4i(1));
        judge(word, row, counts);
        counts = add_run(counts, vec2i(left, i32(row)), 0u, side, vec4i(-1));
    }
}

fn count_runs(word: u32, row: u32) {
    let own = vec2i(vec2u(32u * word + 128u * RIM_TEXELS, row + REACH));
    // On triangles, every other cell has the neighbourhood upside down.
    let upright = 1 - i32(ALTERNATES) * ((vec4i(0, 1, 0, 1) + i32(band.first_row + row)) & vec4i(1));
    var counts = Counts();
    for (var index = 0u; index < RUNS * DIGITS; index++) {
        let at = 4u * (index / DIGITS);
        let digit = index % DIGITS;
        let offset = vec2i(rule[at], rule[at + 1u]);
        let length = u32(rule[at + 2u]);
        let weight = rule[at + 3u] << digit;
        counts = add_run(counts, own + offset, digit, length, weight * upright);
        if ALTERNATES {
            counts = add_run(counts, own + offset * vec2i(1, -1), digit, length, weight * (1 - upright));
        }
    }
    judge(word, row, counts);
}

// Every change is a step up by one, and round to 0 from the last state.
fn settle(column: u32, row: u32) {
    let y = band.first_row + row;
    var planes: array<vec4u, PLANES>;
    for (var plane = 0u; plane < PLANES; plane++) {
        planes[plane] = fetch(column, stored(y), plane);
    }
    let at = 4u * (row * board.texels + column);
    let left = vec4u(verdicts[at], verdicts[at + 1u]);
    let right = vec4u(verdicts[at + 2u], verdicts[at + 3u]);
    let born = vec4u(left.xz, right.xz) & inside(column, y);
    var carry = ~(in_state(&planes, 0u) & ~born) & ~(in_state(&planes, 1u) & vec4u(left.yw, right.yw));
    let goes_round = carry & in_state(&planes, STATES - 1u);
    for (var plane = 0u; plane < PLANES; plane++) {
        store(column, stored(y), plane, (planes[plane] ^ carry) & ~goes_round);
        carry &= planes[plane];
    }
}

// To count, a tile has an invocation for each word of each row, or for a square of all its rows.
// To settle, it has one for each row.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if KERNEL == 0u {
        pad(id.x, id.y);
        return;
    }
    let tile = tile_at(i32(select(id.x, id.x / 4u, KERNEL == 1u)));
    if id.y >= tile.rows { return; }
    let word = 4u * u32(tile.column) + id.x % 4u;
    let row = tile.top - band.first_row + id.y;
    if KERNEL == 2u {
        settle(u32(tile.column), row);
    } else if IS_SQUARE {
        count_squares(word, row, tile.rows);
    } else {
        count_runs(word, row);
    }
}
