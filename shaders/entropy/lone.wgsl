// What becomes of the cells that are in no group, for a whole window at once.

// A number from 0 to 15 for each cell, as its binary digits from the lowest.
alias Counter = array<Mask, 4>;

fn plus(counter: Counter, cells: Mask) -> Counter {
    let twos = counter[0] & cells;
    let fours = counter[1] & twos;
    return Counter(counter[0] ^ cells, counter[1] ^ twos, counter[2] ^ fours, counter[3] | (counter[2] & fours));
}

// How many of each cell's neighbours are among `cells`.
fn neighbours_among(cells: Mask) -> Counter {
    let on_squares = when(board.is_hex == 0u);
    let beside = plus(plus(Counter(), east(cells)), west(cells));
    let above = plus(plus(plus(beside, south(cells)), south(east(cells))), south(west(cells)) & on_squares);
    return plus(plus(plus(above, north(cells)), north(west(cells))), north(east(cells)) & on_squares);
}

fn counts_at_least(counter: Counter, least: u32) -> Mask {
    // From the lowest digit up: where `least` has a 1 the count needs one too, and else a 1 is enough.
    var found = counter[0] | when((least & 1u) == 0u);
    found = (counter[1] & found) | ((counter[1] | found) & when((least & 2u) == 0u));
    found = (counter[2] & found) | ((counter[2] | found) & when((least & 4u) == 0u));
    return (counter[3] & found) | ((counter[3] | found) & when((least & 8u) == 0u));
}

// The cells whose `living` are from `low` up to `high` percent of `total`.
fn share_within(living: Counter, total: u32, low: u32, high: u32) -> Mask {
    return counts_at_least(living, (low * total + 99u) / 100u) & ~counts_at_least(living, (high * total + 99u) / 100u);
}

fn lone_cells_next(alive: Mask, living: Counter, all: Counter) -> Mask {
    var next = Mask(0u);
    for (var total = 1u; total <= 8u; total++) {
        let survive = share_within(living, total, board.survival_low, board.survival_high);
        let are_born = share_within(living, total, board.birth_low, board.birth_high);
        let have_total = counts_at_least(all, total) & ~counts_at_least(all, total + 1u);
        next |= have_total & ((alive & survive) | (~alive & are_born));
    }
    return next;
}
