// An invocation steps a block of 4 × 8 cells as masks of bits. So a group costs it one round of a
// loop, however many of the block's cells it has, and cells in no group cost what Life's do.
//
// A mask of a block's own cells is a word, with bit 4 × row + column. A mask of its window, which
// has a halo, is two words of 5 rows of 6 bits:
//
//     h h h h h h     x: bits 0 to 5
//     h o o o o h     x: bits 6 to 11, and three more such rows
//     h o o o o h     y: bits 0 to 5, and three more
//     h h h h h h     y: bits 24 to 29

alias Mask = vec2u;

// The entropy of half a block at a time.
@group(0) @binding(2) var<storage, read_write> heat_halves: array<vec4u>;

const WINDOW = Mask(0x3fffffffu);
const FIRST_COLUMN = Mask(0x01041041u);
const COLUMN_BITS = vec4u(1u, 2u, 4u, 8u);

struct Block {
    index: u32,
    corner: vec2i,
    // Less than 4 × 8 at the board's right and bottom. The halo lies right around these cells.
    size: vec2u,
}

fn block_at(index: u32) -> Block {
    let corner = position_of(32u * index);
    return Block(index, corner, min(vec2(4u, 8u), vec2(board.width, board.height) - vec2u(corner)));
}

// The units of the `first` cell in a block's row, and of the three after it.
fn four_units(first: u32) -> vec4u {
    let at = texel_of(first);
    return vec4(
        textureLoad(units, at).x, textureLoad(units, at + vec2(1u, 0u)).x,
        textureLoad(units, at + vec2(2u, 0u)).x, textureLoad(units, at + vec2(3u, 0u)).x,
    );
}

// The mask's cells, each moved one place.
fn east(cells: Mask) -> Mask {
    return (cells << vec2(1u)) & (WINDOW & ~FIRST_COLUMN);
}

fn west(cells: Mask) -> Mask {
    return (cells & ~FIRST_COLUMN) >> vec2(1u);
}

fn south(cells: Mask) -> Mask {
    return ((cells << vec2(6u)) & WINDOW) | Mask(0u, cells.x >> 24u);
}

fn north(cells: Mask) -> Mask {
    return (cells >> vec2(6u)) | Mask((cells.y & 63u) << 24u, 0u);
}

fn when(condition: bool) -> Mask {
    return Mask(0u - u32(condition));
}

fn is_empty(cells: Mask) -> bool {
    return (cells.x | cells.y) == 0u;
}

fn count_of(cells: Mask) -> u32 {
    return countOneBits(cells.x) + countOneBits(cells.y);
}

// The cells that share a side with `cells`. A hexagon has two more such than a square.
fn at_sides(cells: Mask) -> Mask {
    let slanted = (south(east(cells)) | north(west(cells))) & when(board.is_hex != 0u);
    return east(cells) | west(cells) | south(cells) | north(cells) | slanted;
}

fn neighbours_of(cells: Mask) -> Mask {
    let slanted = (south(west(cells)) | north(east(cells))) & when(board.is_hex == 0u);
    return east(cells) | west(cells) | south(cells | east(cells)) | north(cells | west(cells)) | slanted;
}

// The window's columns and rows from `first` up to `end`.
fn rectangle(first: vec2u, end: vec2u) -> Mask {
    let columns = FIRST_COLUMN * ((1u << end.x) - (1u << first.x));
    let from_row = 6u * (clamp(vec2(first.y), vec2(0u, 5u), vec2(5u, 10u)) - vec2(0u, 5u));
    let to_row = 6u * (clamp(vec2(end.y), vec2(0u, 5u), vec2(5u, 10u)) - vec2(0u, 5u));
    return columns & ((Mask(1u) << to_row) - (Mask(1u) << from_row));
}

fn own_cells(block: Block) -> Mask {
    return rectangle(vec2(1u), block.size + 1u);
}

fn to_word(cells: Mask) -> u32 {
    let rows = cells >> vec2(7u, 1u);
    let packed = (rows & vec2(0xfu)) | ((rows >> vec2(2u)) & vec2(0xf0u))
        | ((rows >> vec2(4u)) & vec2(0xf00u)) | ((rows >> vec2(6u)) & vec2(0xf000u));
    return packed.x | (packed.y << 16u);
}

fn to_mask(cells: u32) -> Mask {
    let packed = vec2(cells, cells >> 16u);
    let rows = (packed & vec2(0xfu)) | ((packed & vec2(0xf0u)) << vec2(2u))
        | ((packed & vec2(0xf00u)) << vec2(4u)) | ((packed & vec2(0xf000u)) << vec2(6u));
    return rows << vec2(7u, 1u);
}

// A mask of only the first of `cells`.
fn first_of(cells: Mask) -> Mask {
    return cells & (Mask(0u) - cells) & Mask(0xffffffffu, 0u - u32(cells.x == 0u));
}

// The index of the cell at a `position` that leads onto the board.
fn cell_near(position: vec2i) -> u32 {
    let at = wrapped(position);
    return cell_at(at.x, at.y);
}

// The index of the first of `cells`, which is on the board.
fn first_cell(block: Block, cells: Mask) -> u32 {
    let bit = countTrailingZeros(cells.x | (cells.y & (0u - u32(cells.x == 0u))));
    let row = (bit * 43u) >> 8u;
    let place = vec2(bit - 6u * row, row + 5u * u32(cells.x == 0u));
    return cell_near(block.corner - 1 + vec2i(min(place, block.size + 1u)));
}

// The index of the first of a block's own `cells`.
fn first_own_cell(block: Block, cells: u32) -> u32 {
    return 32u * block.index + countTrailingZeros(cells);
}

struct Row {
    left: u32,
    own: vec4u,
    right: u32,
}

// The units of a window. Its rows are never indexed by a variable, which keeps them in registers.
alias Window = array<Row, 10>;

fn load_row(block: Block, row: i32) -> Row {
    let y = block.corner.y + min(row, i32(block.size.y));
    let left = wrapped(vec2(block.corner.x - 1, y));
    let right = wrapped(vec2(block.corner.x + i32(block.size.x), y));
    var found = Row(OUTSIDE, vec4(OUTSIDE), OUTSIDE);
    if u32(left.y) < board.height {
        found.own = four_units(cell_at(block.corner.x, left.y));
        if left.x >= 0 {
            found.left = unit_at(cell_at(left.x, left.y));
        }
        if u32(right.x) < board.width {
            found.right = unit_at(cell_at(right.x, right.y));
        }
    }
    let is_own = vec4(0u) - vec4u(vec4(0u, 1u, 2u, 3u) < vec4(block.size.x));
    found.own = (found.own & is_own) | (vec4(found.right) & ~is_own);
    return found;
}

fn load_window(block: Block) -> Window {
    return Window(
        load_row(block, -1), load_row(block, 0), load_row(block, 1), load_row(block, 2),
        load_row(block, 3), load_row(block, 4), load_row(block, 5), load_row(block, 6),
        load_row(block, 7), load_row(block, 8),
    );
}

// Four bits: which of `words` have `pattern` under `mask`.
fn four_where(words: vec4u, mask: u32, pattern: u32) -> u32 {
    let bits = (vec4(0u) - vec4u((words & vec4(mask)) == vec4(pattern))) & COLUMN_BITS;
    return bits.x | bits.y | bits.z | bits.w;
}

fn row_where(row: Row, mask: u32, pattern: u32) -> u32 {
    let ends = u32((row.left & mask) == pattern) | (u32((row.right & mask) == pattern) << 5u);
    return ends | (four_where(row.own, mask, pattern) << 1u);
}

// The cells whose units have `pattern` under `mask`.
fn cells_where(window: Window, mask: u32, pattern: u32) -> Mask {
    return Mask(row_where(window[0], mask, pattern), row_where(window[5], mask, pattern))
        | (Mask(row_where(window[1], mask, pattern), row_where(window[6], mask, pattern)) << vec2(6u))
        | (Mask(row_where(window[2], mask, pattern), row_where(window[7], mask, pattern)) << vec2(12u))
        | (Mask(row_where(window[3], mask, pattern), row_where(window[8], mask, pattern)) << vec2(18u))
        | (Mask(row_where(window[4], mask, pattern), row_where(window[9], mask, pattern)) << vec2(24u));
}

// A piece is all that a window holds of one group.
fn piece_of(window: Window, unit: u32) -> Mask {
    return cells_where(window, 0xffffffffu, unit);
}

// A word for each of a block's own cells.
alias Words = array<vec4u, 8>;

fn own_where(words: Words, mask: u32, pattern: u32) -> u32 {
    return four_where(words[0], mask, pattern) | (four_where(words[1], mask, pattern) << 4u)
        | (four_where(words[2], mask, pattern) << 8u) | (four_where(words[3], mask, pattern) << 12u)
        | (four_where(words[4], mask, pattern) << 16u) | (four_where(words[5], mask, pattern) << 20u)
        | (four_where(words[6], mask, pattern) << 24u) | (four_where(words[7], mask, pattern) << 28u);
}

fn load_own(block: Block) -> Words {
    let first = 32u * block.index;
    return Words(
        four_units(first), four_units(first + 4u), four_units(first + 8u), four_units(first + 12u),
        four_units(first + 16u), four_units(first + 20u), four_units(first + 24u), four_units(first + 28u),
    );
}

// The entropy of a block: a byte a cell, and a word a row.
alias Heat = array<vec4u, 2>;

const ROW_SHIFTS = vec4u(0u, 4u, 8u, 12u);

fn load_heat(block: Block) -> Heat {
    return Heat(heat_halves[2u * block.index], heat_halves[2u * block.index + 1u]);
}

fn half_at_least(rows: vec4u, least: u32) -> u32 {
    let byte = vec4(255u);
    let found = vec4u((rows & byte) >= vec4(least))
        | (vec4u(((rows >> vec4(8u)) & byte) >= vec4(least)) << vec4(1u))
        | (vec4u(((rows >> vec4(16u)) & byte) >= vec4(least)) << vec4(2u))
        | (vec4u((rows >> vec4(24u)) >= vec4(least)) << vec4(3u));
    let placed = found << ROW_SHIFTS;
    return placed.x | placed.y | placed.z | placed.w;
}

fn heat_at_least(heat: Heat, least: u32) -> u32 {
    return half_at_least(heat[0], least) | (half_at_least(heat[1], least) << 16u);
}

// A 1 in the byte of each of the first 16 `cells`. The product lays a row's 4 bits 8 places apart.
fn ones(cells: u32) -> vec4u {
    return (((vec4(cells) >> ROW_SHIFTS) & vec4(15u)) * 0x204081u) & vec4(0x01010101u);
}

fn heated(heat: Heat, born: u32) -> Heat {
    let cells = born & ~heat_at_least(heat, 255u);
    return Heat(heat[0] + ones(cells), heat[1] + ones(cells >> 16u));
}

fn cooled(heat: Heat) -> Heat {
    let cells = heat_at_least(heat, 1u) & (0u - task.cools);
    return Heat(heat[0] - ones(cells), heat[1] - ones(cells >> 16u));
}
