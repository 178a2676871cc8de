// The pairs of groups that touch: a hash set with linear probing, empty between generations. An
// entry is 1 + a contact (cell × 4 + direction) between the two. A cell has 4 contacts at most,
// and the table has 6 slots for each cell. It is in three parts because a binding is limited.

@group(0) @binding(5) var<storage, read_write> pairs_0: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> pairs_1: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> pairs_2: array<atomic<u32>>;

// Far out of reach: at the table's fullest, 1 probe in 10^30 is this long.
const MOST_PROBES: u32 = 1024u;

// The finaliser of Austin Appleby's MurmurHash3. No two inputs give the same output.
fn scramble(input: u32) -> u32 {
    var x = (input ^ (input >> 16u)) * 0x85ebca6bu;
    x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
    return x ^ (x >> 16u);
}

// East, south, south-east and south-west: half of the neighbours, so each contact is seen once.
fn forward(direction: u32) -> vec2i {
    return vec2(i32((direction & 1u) == 0u) - i32(direction == 3u), i32(direction != 0u));
}

// The units of a contact's two cells, the lesser first.
fn pair_at(contact: u32) -> vec2u {
    let cell = contact >> 2u;
    let other = cell_near(position_of(cell) + forward(contact & 3u));
    let both = vec2(unit_at(cell), unit_at(other));
    return vec2(min(both.x, both.y), max(both.x, both.y));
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
    give_up();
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
    give_up();
}
