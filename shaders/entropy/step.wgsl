// A generation of Entropy of Life: `count`, `live`, `warm` if groups can divorce, and `settle`.
// Only `settle` changes what a read of the board shows. Within a dispatch, invocations share
// nothing but atomics, and none ever waits for another.

// Two words a head: the distinct units around its group, dead and then alive. 0 between generations.
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;

// What the kernels of one generation hand on about a block, as masks of its cells.
struct Note {
    // For each direction, the contacts that are in the table of pairs.
    claims: vec4u,
    // Alive next, before any marriage or divorce. `count` knows that only of lone cells.
    next: u32,
    // The nodes whose words in `parents` may not be 0.
    touched: atomic<u32>,
}

struct Notes {
    // Set when a loop runs out of rounds, which makes the board worthless.
    fault: atomic<u32>,
    of_blocks: array<Note>,
}

@group(0) @binding(8) var<storage, read_write> notes: Notes;

fn give_up() {
    atomicStore(&notes.fault, 1u);
}

// Lavapipe silently ends an invocation's loops after 65,535 rounds in all, and lets each later
// loop go round only once. So every kernel ends with a loop that must go round more often.
fn check_rounds() {
    var rounds = 0u;
    while rounds < 2u + board.is_hex {
        rounds += 1u;
    }
    if rounds < 2u {
        give_up();
    }
}

fn add_neighbours(group: u32, state: u32, amount: u32) {
    if amount != 0u {
        atomicAdd(&counts[2u * (group >> 2u) + state], amount);
    }
}

// The positions that a block answers for: its own, and those of its halo that are off the board.
fn territory(block: Block) -> Mask {
    let has_edges = vec2(1u - board.wraps);
    let is_last = vec2u(block.corner) + block.size == vec2(board.width, board.height);
    let first = 1u - (vec2u(block.corner == vec2(0)) & has_edges);
    return rectangle(first, block.size + 1u + (vec2u(is_last) & has_edges));
}

// For each forward direction, those of `cells` whose neighbour that way is among `others`.
fn contacts(cells: Mask, others: Mask) -> vec4u {
    let south_west = cells & north(east(others)) & when(board.is_hex == 0u);
    return vec4(to_word(cells & west(others)), to_word(cells & north(others)), to_word(cells & north(west(others))), to_word(south_west));
}

// Only the first of some contacts.
fn first_contact(all: vec4u) -> vec4u {
    let earlier = vec4(0u, all.x, all.x | all.y, all.x | all.y | all.z);
    return all & (vec4(0u) - all) & (vec4(0u) - vec4u(earlier == vec4(0u)));
}

// As the table of pairs numbers it.
fn contact_number(block: Block, contact: vec4u) -> u32 {
    let direction = u32(contact.y != 0u) + 2u * u32(contact.z != 0u) + 3u * u32(contact.w != 0u);
    return 4u * first_own_cell(block, contact.x | contact.y | contact.z | contact.w) + direction;
}

// Makes the groups that meet in `touching` count each other. Returns the contacts that did so.
fn count_pairs(block: Block, window: Window, touching: vec4u) -> vec4u {
    var claims = vec4(0u);
    var left = touching;
    while any(left != vec4(0u)) {
        let contact = first_contact(left);
        let number = contact_number(block, contact);
        let pair = pair_at(number);
        if claim(number, pair) {
            claims |= contact;
            add_neighbours(pair.x, pair.y & ALIVE, 1u);
            add_neighbours(pair.y, pair.x & ALIVE, 1u);
        }
        let both = piece_of(window, pair.x) | piece_of(window, pair.y);
        left &= ~(contact | contacts(both, both));
    }
    return claims;
}

fn count(index: u32) {
    let block = block_at(index);
    let window = load_window(block);
    let alive = cells_where(window, ALIVE, ALIVE);
    let grouped = cells_where(window, GROUPED, GROUPED);
    let lone = WINDOW & ~grouped;
    let answered = lone & territory(block);
    let own = own_cells(block);

    var all = neighbours_among(lone);
    var living = neighbours_among(lone & alive);
    var touching = vec4(0u);
    for (var left = grouped; !is_empty(left);) {
        let group = unit_at(first_cell(block, left));
        let piece = piece_of(window, group) | first_of(left);
        let around = neighbours_of(piece);
        all = plus(all, around);
        living = plus(living, around & when((group & ALIVE) != 0u));
        add_neighbours(group, 0u, count_of(around & answered & ~alive));
        add_neighbours(group, ALIVE, count_of(around & answered & alive));
        touching |= contacts(piece & own, grouped & ~piece);
        left &= ~piece;
    }

    let inside = own & ~piece_of(window, OUTSIDE);
    let next = to_word(lone_cells_next(alive, living, all) & lone & inside);
    notes.of_blocks[index].next = next;
    notes.of_blocks[index].claims = count_pairs(block, window, touching);
    for (var left = atomicExchange(&notes.of_blocks[index].touched, 0u); left != 0u; left &= left - 1u) {
        atomicStore(&parents[first_own_cell(block, left)], 0u);
    }
    check_rounds();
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

// The unit that the first of `cells` belongs to: its node, and all that the window holds of it.
struct Member {
    node: u32,
    cells: Mask,
}

fn first_member(block: Block, window: Window, cells: Mask) -> Member {
    let cell = first_cell(block, cells);
    let unit = unit_at(cell);
    let piece = piece_of(window, unit) & when(is_grouped(unit));
    return Member(select(cell, unit >> 2u, is_grouped(unit)), piece | first_of(cells));
}

// Groups live or die, and the cells that are born with enough entropy marry.
fn live(index: u32) {
    let block = block_at(index);
    for (var left = notes.of_blocks[index].claims; any(left != vec4(0u));) {
        let contact = first_contact(left);
        release(contact_number(block, contact));
        left &= ~contact;
    }

    let window = load_window(block);
    let own = own_cells(block);
    var next = to_mask(notes.of_blocks[index].next);
    for (var left = cells_where(window, GROUPED, GROUPED) & own; !is_empty(left);) {
        let group = unit_at(first_cell(block, left));
        let piece = piece_of(window, group) | first_of(left);
        let dead = atomicLoad(&counts[2u * (group >> 2u)]);
        let living = atomicLoad(&counts[2u * (group >> 2u) + 1u]);
        next |= piece & own & when(lives((group & ALIVE) != 0u, living, dead + living));
        left &= ~piece;
    }
    notes.of_blocks[index].next = to_word(next);

    let born = to_word(next & ~cells_where(window, ALIVE, ALIVE));
    let marrying = to_mask(born & heat_at_least(heated(load_heat(block), born), board.marriage));
    let inside = ~piece_of(window, OUTSIDE);
    for (var suitors = marrying; !is_empty(suitors);) {
        let suitor = first_member(block, window, suitors);
        var node = suitor.node;
        for (var left = at_sides(suitor.cells & marrying) & inside & ~suitor.cells; !is_empty(left);) {
            let spouse = first_member(block, window, left);
            note_touched(block, spouse.node);
            node = marry(node, spouse.node);
            left &= ~spouse.cells;
        }
        note_touched(block, suitor.node);
        suitors &= ~suitor.cells;
    }
    atomicOr(&notes.of_blocks[index].touched, touched_here);
    check_rounds();
}

// The entropy that a block has at the generation's end, given the cells that are alive `next`.
fn next_heat(block: Block, words: Words, next: u32) -> Heat {
    return cooled(heated(load_heat(block), next & ~own_where(words, ALIVE, ALIVE)));
}

// As a `Member`, among a block's own cells.
struct OwnMember {
    node: u32,
    cells: u32,
}

fn first_own_member(block: Block, words: Words, cells: u32) -> OwnMember {
    let cell = first_own_cell(block, cells);
    let unit = unit_at(cell);
    let piece = select(0u, own_where(words, 0xffffffffu, unit), is_grouped(unit));
    return OwnMember(select(cell, unit >> 2u, is_grouped(unit)), piece | (cells & (0u - cells)));
}

// Marks the trees that have a cell with too much entropy for a divorce.
fn warm(index: u32) {
    let block = block_at(index);
    let words = load_own(block);
    let heat = next_heat(block, words, notes.of_blocks[index].next);
    for (var left = heat_at_least(heat, board.divorce) & units_that_may_change(block, words); left != 0u;) {
        let member = first_own_member(block, words, left);
        let root = root_of(member.node);
        if (root & WARM) == 0u {
            atomicOr(&parents[root >> 2u], WARM);
            note_touched(block, root >> 2u);
        }
        left &= ~member.cells;
    }
    atomicOr(&notes.of_blocks[index].touched, touched_here);
    check_rounds();
}

// The cells that are in a group, or may have married.
fn units_that_may_change(block: Block, words: Words) -> u32 {
    return own_where(words, GROUPED, GROUPED) | atomicLoad(&notes.of_blocks[block.index].touched);
}

// Gives `unit` to each of a block's `cells`.
fn show(block: Block, cells: u32, unit: u32) {
    for (var left = cells; left != 0u; left &= left - 1u) {
        textureStore(units, texel_of(first_own_cell(block, left)), vec4(unit));
    }
}

// Divorces, and shows the new generation. Only the cells that change are written.
fn settle(index: u32) {
    let block = block_at(index);
    let words = load_own(block);
    var next = notes.of_blocks[index].next;
    let heat = next_heat(block, words, next);
    let grouped = own_where(words, GROUPED, GROUPED);
    var lone = 0xffffffffu;
    for (var left = units_that_may_change(block, words); left != 0u;) {
        let member = first_own_member(block, words, left);
        let cells = member.cells;
        if member.node / 32u == index {
            atomicStore(&counts[2u * member.node], 0u);
            atomicStore(&counts[2u * member.node + 1u], 0u);
        }
        let root = root_of(member.node);
        let is_wedded = (root & WEDDED) != 0u;
        let is_group = is_wedded || (cells & grouped) != 0u;
        let divorces = is_group && board.divorce != 0u && (root & WARM) == 0u;
        let unit = (root & ~3u) | GROUPED | u32(is_wedded || (next & cells) != 0u);
        let kept = select(0u, cells, is_group && !divorces);
        show(block, kept & ~own_where(words, 0xffffffffu, unit), unit);
        lone &= ~kept;
        next = select(next, (next & ~cells) | (cells & heat_at_least(heat, 1u)), divorces);
        left &= ~cells;
    }
    let changed = lone & (grouped | (next ^ own_where(words, ALIVE, ALIVE)));
    show(block, changed & next, ALIVE);
    show(block, changed & ~next, 0u);
    heat_halves[2u * index] = heat[0];
    heat_halves[2u * index + 1u] = heat[1];
    check_rounds();
}
