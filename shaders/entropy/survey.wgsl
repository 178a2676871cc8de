// Reading, writing, numbering and counting an Entropy board.
//
// A write may replace a group's head and leave the rest of it. The head is then only a name that
// the group's cells share, which is all that these kernels need; `appoint_heads` mends it.
// A cell's rank is its place in the reading order of the board.

@group(0) @binding(2) var<storage, read_write> heat: array<atomic<u32>>;
// A word a head: its group's size, its number, or the complement of its first cell's rank.
@group(0) @binding(3) var<storage, read_write> by_head: array<atomic<u32>>;
// What goes to the host or comes from it.
@group(0) @binding(4) var<storage, read_write> transfer: array<atomic<u32>>;

fn set_unit(cell: u32, unit: u32) {
    textureStore(units, texel_of(cell), vec4(unit));
}

fn set_heat(cell: u32, entropy: u32) {
    atomicAnd(&heat[cell / 4u], ~(255u << (8u * (cell % 4u))));
    atomicOr(&heat[cell / 4u], entropy << (8u * (cell % 4u)));
}

fn cell_of_rank(rank: u32) -> u32 {
    return cell_at(i32(rank % board.width), i32(rank / board.width));
}

fn cell_of_sample(index: u32) -> u32 {
    let at = vec2(task.x + index % task.width, task.y + index / task.width) << vec2(task.level);
    return cell_at(i32(at.x), i32(at.y));
}

// Gives the state of each sample, in two words. The groups are numbered.
fn gather(index: u32) {
    let cell = cell_of_sample(index);
    let unit = unit_at(cell);
    var number = 0u;
    if is_grouped(unit) {
        number = atomicLoad(&by_head[unit >> 2u]);
    }
    let entropy = (atomicLoad(&heat[cell / 4u]) >> (8u * (cell % 4u))) & 255u;
    atomicStore(&transfer[2u * index], (unit & ALIVE) | (entropy << 1u) | (number << 9u));
    atomicStore(&transfer[2u * index + 1u], number >> 23u);
}

// The reverse of `gather`. A group gets the name that `name_by_number` gives it.
fn scatter(index: u32) {
    let cell = cell_of_sample(index);
    let low = atomicLoad(&transfer[2u * index]);
    let number = (low >> 9u) | (atomicLoad(&transfer[2u * index + 1u]) << 23u);
    if unit_at(cell) != OUTSIDE {
        set_unit(cell, select(0u, ((number - 1u) << 2u) | GROUPED, number != 0u) | (low & ALIVE));
        set_heat(cell, (low >> 1u) & 255u);
    }
}

// Gives the units of the 3 × 3 positions about the task's cell.
fn units_around(index: u32) {
    let at = wrapped(vec2i(vec2(task.x + index % 3u, task.y + index / 3u)) - 1);
    var unit = OUTSIDE;
    if all(vec2u(at) < vec2(board.width, board.height)) {
        unit = unit_at(cell_at(at.x, at.y));
    }
    atomicStore(&transfer[index], unit);
}

// Marks what lies outside each row's span, of which `transfer` has the start and the end.
fn fence(rank: u32) {
    let cell = cell_of_rank(rank);
    let x = rank % board.width;
    let y = rank / board.width;
    if x < atomicLoad(&transfer[2u * y]) || x >= atomicLoad(&transfer[2u * y + 1u]) {
        set_unit(cell, OUTSIDE);
        set_heat(cell, 0u);
    } else if unit_at(cell) == OUTSIDE {
        set_unit(cell, 0u);
    }
}

// Complements let a cleared `by_head` stand for "none yet", and are never mistaken for numbers.
fn find_firsts(block: u32) {
    let corner = vec2u(position_of(32u * block));
    var before = 0u;
    for (var place = 0u; place < 32u; place++) {
        let unit = unit_at(32u * block + place);
        let rank = (corner.y + place / 4u) * board.width + corner.x + place % 4u;
        if is_grouped(unit) && unit != before && atomicLoad(&by_head[unit >> 2u]) < ~rank {
            atomicMax(&by_head[unit >> 2u], ~rank);
        }
        before = unit;
    }
}

fn is_first(rank: u32, unit: u32) -> bool {
    return is_grouped(unit) && atomicLoad(&by_head[unit >> 2u]) == ~rank;
}

fn chunk_end(chunk: u32) -> u32 {
    return min((chunk + 1u) * CHUNK_CELLS, board.width * board.height);
}

// After `find_firsts`: how many groups start in each chunk of ranks.
fn count_firsts(chunk: u32) {
    var firsts = 0u;
    for (var rank = chunk * CHUNK_CELLS; rank < chunk_end(chunk); rank++) {
        firsts += u32(is_first(rank, unit_at(cell_of_rank(rank))));
    }
    atomicStore(&transfer[chunk], firsts);
}

// After `find_firsts`, given how many groups start before each chunk.
fn number_groups(chunk: u32) {
    var number = atomicLoad(&transfer[chunk]);
    for (var rank = chunk * CHUNK_CELLS; rank < chunk_end(chunk); rank++) {
        let unit = unit_at(cell_of_rank(rank));
        if is_first(rank, unit) {
            number += 1u;
            atomicStore(&by_head[unit >> 2u], number);
        }
    }
}

// After `find_firsts`.
fn appoint_heads(cell: u32) {
    let unit = unit_at(cell);
    if is_grouped(unit) {
        set_unit(cell, (cell_of_rank(~atomicLoad(&by_head[unit >> 2u])) << 2u) | (unit & 3u));
    }
}

// After `number_groups`.
fn name_by_number(cell: u32) {
    let unit = unit_at(cell);
    if is_grouped(unit) {
        set_unit(cell, ((atomicLoad(&by_head[unit >> 2u]) - 1u) << 2u) | (unit & 3u));
    }
}

// Counts the cells whose unit fits the task's pattern.
fn count_cells(block: u32) {
    var cells = 0u;
    for (var cell = 32u * block; cell < 32u * block + 32u; cell++) {
        cells += u32((unit_at(cell) & task.mask) == task.pattern);
    }
    if cells != 0u {
        atomicAdd(&transfer[0], cells);
    }
}

fn add_to_size(unit: u32, cells: u32) {
    if is_grouped(unit) {
        atomicAdd(&by_head[unit >> 2u], cells);
    }
}

fn find_sizes(block: u32) {
    var before = 0u;
    var cells = 0u;
    for (var cell = 32u * block; cell < 32u * block + 32u; cell++) {
        let unit = unit_at(cell);
        if unit != before {
            add_to_size(before, cells);
            before = unit;
            cells = 0u;
        }
        cells += 1u;
    }
    add_to_size(before, cells);
}

// After `find_sizes`: the number of groups, and the largest size.
fn tally(block: u32) {
    var groups = 0u;
    var largest = 0u;
    for (var head = 32u * block; head < 32u * block + 32u; head++) {
        let size = atomicLoad(&by_head[head]);
        groups += min(size, 1u);
        largest = max(largest, size);
    }
    if groups != 0u {
        atomicAdd(&transfer[0], groups);
        atomicMax(&transfer[1], largest);
    }
}
