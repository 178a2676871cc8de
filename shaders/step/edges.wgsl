// The edges, for every kernel that steps a board by a circuit or a diagram. Each goes from the front
// texture to the back, and works on interleaved texels throughout. In all of its generations
// together, a change spreads by SPREAD cells.
//
// march.wgsl or stack.wgsl follows this. src/engine/gpu/driver/source defines the constants, and
// writes the code that stands for each `//@`.

const HIGHEST: u32 = 0x80000000u;

// All ones if row y is on the board.
fn row_mask(y: i32) -> u32 {
    return select(0u, 0xffffffffu, u32(y) < board.height);
}

fn dish_span(y: i32) -> vec2<i32> {
    return dish[min(u32(y), board.height - 1u)] & vec2(i32(row_mask(y)));
}

// Which cells of the texel at x lie within `span`.
fn texel_mask(span: vec2<i32>, x: i32) -> vec4<u32> {
    let from_x = span - x;
    return vec4(
        span_mask((from_x + 3) >> vec2(2u), 0),
        span_mask((from_x + 2) >> vec2(2u), 0),
        span_mask((from_x + 1) >> vec2(2u), 0),
        span_mask(from_x >> vec2(2u), 0),
    );
}

// A texel of one of a circuit's inputs. After the state's planes come two that say whether x is odd, and y.
fn fetch_input(column: u32, row: u32, plane: u32) -> vec4<u32> {
    if plane < PLANES {
        return fetch_interleaved(column, row, plane);
    }
    let y = u32(board.origin + i32(row + board.height)) % board.height;
    let is_odd = select(vec4(y % 2u), vec4(0u, 1u, 0u, 1u), plane == PLANES);
    return is_odd * texel_mask(vec2(0, i32(board.width)), 128 * i32(column));
}

// A column up to two texels off the board, taking the board's sides as joined.
fn joined(column: i32) -> u32 {
    return (u32(column) + 2u * board.texels) % board.texels;
}

// The stored row for a row that may be up to SPREAD above the slab, or any way below it.
fn row_going_round(y: i32) -> u32 {
    return u32(y - board.origin + SPREAD * i32(board.stored_rows)) % board.stored_rows;
}

// The halo is one more word. It holds the 16 cells beyond each side of a tile, in order, and closes
// the row into a ring. What is false about the ring starts in the middle of the halo, so it stays
// out of the tile until it has spread by 16 cells:
//
//     .-> first texel - last texel -> [ 16 on the right | 16 on the left ] -.
//     '---------------------------------------------------------------------'
fn halo(before: vec4<u32>, after: vec4<u32>) -> u32 {
    let right = (after & vec4(15u)) << vec4(0u, 4u, 8u, 12u);
    let left = (before >> vec4(28u)) << vec4(16u, 20u, 24u, 28u);
    // Each half now has a word's four cells in each nibble, and is transposed.
    var cells = right.x | right.y | right.z | right.w | left.x | left.y | left.z | left.w;
    var moved = (cells ^ (cells >> 3u)) & 0x0a0a0a0au;
    cells ^= moved ^ (moved << 3u);
    moved = (cells ^ (cells >> 6u)) & 0x00cc00ccu;
    return cells ^ moved ^ (moved << 6u);
}

// Which cells of the halo of the tile at x lie within `span`.
fn halo_mask(span: vec2<i32>, x: i32) -> u32 {
    return (span_mask(span, x - 32) & 0xffff0000u) | (span_mask(span, x + 128 * i32(TEXELS)) & 0xffffu);
}

// The rest serves a torus whose seam falls inside a tile. There the row is continued at each end
// with the cells from its other end, of which 16 are enough.

// The words of `texel` from `first` on, going round.
fn words_from(texel: vec4<u32>, first: u32) -> vec4<u32> {
    let halves = select(texel, texel.zwxy, (first & 2u) != 0u);
    return select(halves, halves.yzwx, (first & 1u) != 0u);
}

// The cells, up to 128 places further right. WGSL takes a shift modulo 32, so this shifts in two halves.
fn moved_right(texel: vec4<u32>, places: u32) -> vec4<u32> {
    let by = (places + vec4(3u, 2u, 1u, 0u)) / 4u;
    return (words_from(texel, 128u - places) << (by / 2u)) << (by - by / 2u);
}

fn moved_left(texel: vec4<u32>, places: u32) -> vec4<u32> {
    let by = (places + vec4(0u, 1u, 2u, 3u)) / 4u;
    return (words_from(texel, places) >> (by / 2u)) >> (by - by / 2u);
}

// The texel before a row, what fills up its last, and the one after that.
struct Seam {
    before: vec4<u32>,
    filling: vec4<u32>,
    after: vec4<u32>,
}

fn seam_of(row: u32, plane: u32) -> Seam {
    let last = board.texels - 1u;
    let in_last = board.width - 128u * last;
    let last_but_one = select(vec4(0u), fetch_input(max(last, 1u) - 1u, row, plane), last > 0u);
    var tail = moved_left(last_but_one, in_last) | moved_right(fetch_input(last, row, plane), 128u - in_last);
    var head = fetch_input(0u, row, plane);
    if board.width < 16u {
        for (var length = board.width; length < 16u; length *= 2u) {
            head |= moved_right(head, length);
            tail |= moved_left(tail, length);
        }
    }
    return Seam(tail, moved_right(head, in_last), moved_left(head, 128u - in_last));
}

// The texel at `column`, given what the texture has there.
fn across(seam: Seam, column: i32, fetched: vec4<u32>) -> vec4<u32> {
    let last = i32(board.texels) - 1;
    let within = select(fetched, fetched | seam.filling, column == last);
    return select(select(within, seam.after, column > last), seam.before, column < 0);
}
